//! What `--each` runs through: every combination of the values of its params.

use std::path::{Path, PathBuf};

use smallvec::SmallVec;

use super::Settings;
use crate::compile::{self, Elements, Failure, Inputs, Rebinder, Supply};
use crate::data::Records;
use crate::model::Model;
use crate::query::Feed;
use crate::report;
use crate::source::{Diagnostic, Limits};
use crate::value::Value;

/// A param, and a file of records or else a list expression.
pub(super) type Sweep = (String, PathBuf);

type Part = Result<Supply, Diagnostic>;

/// What each param is given, in order.
pub(super) struct Record {
    parts: SmallVec<[Part; 1]>,
    /// The same for people. Empty for the records of one file, which go by their numbers.
    pub values: Vec<Value>,
}

enum Axis {
    File(Box<Records>),
    List(Elements),
}

impl Iterator for Axis {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        match self {
            Self::File(records) => Some(records.next()?.map(Supply::Record)),
            Self::List(values) => Some(Ok(Supply::Value(values.next()?))),
        }
    }
}

/// The first param's values are streamed. The others' are held, and turn as an odometer does.
pub(super) struct Cases {
    /// The params, if answers are to say their values.
    pub labels: Vec<String>,
    first: Axis,
    held: Vec<Vec<Part>>,
    /// The first param's value and the others' places, unless that value has had all its turns.
    turn: Option<(Part, Vec<usize>)>,
    peeked: Option<Record>,
}

impl Cases {
    /// The spec made ready for the params, each of which has at least one value.
    pub fn open(
        spec: &compile::Spec,
        inputs: &Inputs,
        sweeps: &[Sweep],
    ) -> Result<(Rebinder, Self), Failure> {
        let params = Vec::from_iter(sweeps.iter().map(|(param, _)| param.as_str()));
        let mut rebinder = Rebinder::new(spec, inputs, &params)?;
        let mut axes = (sweeps.iter().enumerate())
            .map(|(at, (param, source))| open_axis(&mut rebinder, inputs, at, param, source));
        let first = axes.next().unwrap_or_else(|| {
            Err(Diagnostic::error("no-records", "no param is given any values").into())
        })?;
        let most = inputs.limits.list_len;
        let hold = |axis: Result<Axis, Failure>| match Vec::from_iter(axis?.take(most + 1)) {
            parts if parts.len() > most => {
                Err(Limits::exceeded("a later `--each`", most, "records").into())
            }
            parts => Ok(parts),
        };
        let held: Vec<_> = axes.map(hold).collect::<Result<_, Failure>>()?;
        let is_one_file = held.is_empty() && matches!(first, Axis::File(_));
        let labels = params.iter().filter(|_| !is_one_file);
        let cases = Self {
            labels: labels.map(|&param| param.into()).collect(),
            first,
            held,
            turn: None,
            peeked: None,
        };
        Ok((rebinder, cases))
    }

    /// A copy of the next record.
    pub fn peek(&mut self) -> Option<Record> {
        self.peeked = self.next();
        self.peeked.as_ref().map(|record| Record {
            parts: record.parts.clone(),
            values: record.values.clone(),
        })
    }

    fn combine(&mut self) -> Option<SmallVec<[Part; 1]>> {
        let (first, mut places) = match self.turn.take() {
            Some(turn) => turn,
            None => (self.first.next()?, vec![0; self.held.len()]),
        };
        let others = self.held.iter().zip(&places);
        let others = Vec::from_iter(others.map(|(parts, &place)| parts[place].clone()));
        let rolls_over = places
            .iter_mut()
            .zip(&self.held)
            .rev()
            .all(|(place, parts)| {
                *place = (*place + 1) % parts.len();
                *place == 0
            });
        if !rolls_over {
            self.turn = Some((first.clone(), places));
        }
        Some(std::iter::once(first).chain(others).collect())
    }
}

impl Iterator for Cases {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if self.peeked.is_some() {
            return self.peeked.take();
        }
        let parts = self.combine()?;
        let value = |part: &Part| match part {
            Ok(Supply::Value(value)) => value.clone(),
            Ok(Supply::Record(file)) => Value::from(file.text.trim_end()),
            Err(_) => Value::None,
        };
        let values = parts.iter().take(self.labels.len()).map(value).collect();
        Some(Record { parts, values })
    }
}

impl Feed for Cases {
    fn is_ready(&mut self) -> bool {
        match &self.first {
            Axis::File(records) if self.turn.is_none() => records.is_ready(),
            // The answer for one value may be long in coming, so each is shown at once.
            _ => false,
        }
    }
}

fn open_axis(
    rebinder: &mut Rebinder,
    inputs: &Inputs,
    at: usize,
    param: &str,
    source: &Path,
) -> Result<Axis, Failure> {
    let name = source.to_string_lossy();
    let stream = match inputs.access.open_named(source) {
        Ok(stream) => stream,
        Err(unopened) => {
            let has_range = name.contains("..") && !name.contains(['/', '\\']);
            return match rebinder.list(at, "--each", &name) {
                Ok(values) => Ok(Axis::List(values)),
                Err(failure) if has_range || name.contains(['[', '(', ',']) => Err(failure),
                Err(_) => {
                    let note = format!("nor is `{name}` a list, such as `1..8` or `[4, 6]`");
                    Err(unopened.note(note).into())
                }
            };
        }
    };
    let kind = rebinder.prepare_for_records(at)?;
    let mut records = Records::new(&name, param, stream, kind, inputs.encoding, &inputs.limits)?;
    if records.peek().is_none() {
        let error = Diagnostic::error("no-records", format!("there is no record in {name}"));
        let help = "give one a line, or for a grid a block of rows";
        return Err(error.help(help).into());
    }
    Ok(Axis::File(records.into()))
}

impl Record {
    /// Makes, when it is called, the note that says which record a message is about.
    pub fn whereabouts<'a>(
        &self,
        number: u64,
        labels: &'a [String],
    ) -> impl Fn() -> String + use<'a> {
        let place = match &self.parts[..] {
            [Ok(Supply::Record(file))] => Some((file.first_line, file.name.clone())),
            _ => None,
        };
        let values = self.values.clone();
        move || match &place {
            Some((line, name)) => format!("in record {number}, at line {line} of {name}"),
            None if values.is_empty() => format!("in record {number}"),
            None => {
                let bound = Vec::from_iter(labels.iter().cloned().zip(values.clone()));
                format!("with {}", report::bindings(&bound))
            }
        }
    }

    /// Compiles the spec for the record. Its errors say which record that is.
    pub fn bind<'a>(
        self,
        rebinder: &'a mut Rebinder,
        number: u64,
        labels: &[String],
        settings: &Settings,
    ) -> Result<&'a Model, Failure> {
        let note = self.whereabouts(number, labels);
        let mut bound = rebinder.bind(self.parts);
        settings.pass_on_notes(bound.as_ref().copied());
        if let Err(failure) = &mut bound {
            for error in &mut failure.diagnostics {
                error.notes.push(note());
            }
        }
        bound
    }
}
