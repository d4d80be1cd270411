//! Compiling one spec for many values of some params.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::build::{Build, Setting};
use super::program::Action;
use super::spec::on_deep_stack;
use super::{Argument, Failure, Inputs, Spec};
use crate::control::Control;
use crate::data::RecordKind;
use crate::model::Model;
use crate::source::{Diagnostic, FileId, SourceFile, Span, normalise};
use crate::value::Value;

/// The values of a list, one at a time, since a range may be longer than memory.
pub struct Elements {
    list: Value,
    taken: usize,
}

impl Iterator for Elements {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let values = self.list.as_seq().filter(|it| self.taken < it.len())?;
        self.taken += 1;
        Some(values.at(self.taken - 1))
    }
}

/// What a param is given.
#[derive(Clone, Debug)]
pub enum Supply {
    /// Read as the kind of its default says.
    Record(SourceFile),
    Value(Value),
}

#[derive(Clone, Copy, Debug)]
struct Swept {
    global: usize,
    kind: RecordKind,
    /// Holds each record in turn.
    file: FileId,
}

/// One for each thread, which binds inside `on_deep_stack`. A clone shares the matrix so far.
#[derive(Clone, Debug)]
pub struct Rebinder {
    build: Build,
    params: Vec<Swept>,
}

impl Rebinder {
    /// Fails on any mistake that does not depend on the params.
    pub fn new(spec: &Spec, inputs: &Inputs, names: &[&str]) -> Result<Self, Failure> {
        on_deep_stack(|| {
            let mut build = Build::new(spec, inputs)?;
            let globals = Vec::from_iter(names.iter().map(|name| spec.program.find_param(name)));
            for &global in globals.iter().flatten() {
                build.with_state(|state, _| state.set(global, Setting::Awaited));
            }
            build.update()?;
            let mut params = Vec::<Swept>::new();
            for (global, name) in globals.into_iter().zip(names) {
                let global = global?;
                if params.iter().any(|earlier| earlier.global == global) {
                    let message = format!("`{name}` is given values twice");
                    let error = Diagnostic::error("duplicate-param", message);
                    return Err(error.help("join the two in one list or one file").into());
                }
                params.push(Swept {
                    global,
                    kind: RecordKind::Expression,
                    file: build.model.sources.add(SourceFile::new("", "")),
                });
            }
            Ok(Self { build, params })
        })
    }

    /// Says what kind of records the param at this place takes.
    pub fn prepare_for_records(&mut self, at: usize) -> Result<RecordKind, Failure> {
        let param = &mut self.params[at];
        let kind = on_deep_stack(|| {
            self.build
                .with_state(|state, _| state.kind_of(param.global))
        });
        param.kind = kind.map_err(|error| self.build.fail(error))?;
        Ok(param.kind)
    }

    /// The values of a list expression that `flag` gives for the param at this place.
    pub fn list(&mut self, at: usize, flag: &str, text: &str) -> Result<Elements, Failure> {
        self.read_list(at, flag, text, "list")
    }

    /// The same in increasing order, each once.
    pub fn sorted_list(
        &mut self,
        at: usize,
        flag: &str,
        text: &str,
    ) -> Result<Vec<Value>, Failure> {
        let mut values = Vec::from_iter(self.read_list(at, flag, text, "sorted")?);
        values.dedup();
        Ok(values)
    }

    fn read_list(
        &mut self,
        at: usize,
        flag: &str,
        text: &str,
        arrange: &str,
    ) -> Result<Elements, Failure> {
        let global = self.params[at].global;
        let read = on_deep_stack(|| {
            self.build.with_state(|state, _| {
                let name = state.program.globals[global].name.clone();
                let text = normalise(text);
                let source = SourceFile::new(format!("{flag} {name}"), &*text);
                let file = state.machine.sources.add(source);
                let whole = Span::new(file, 0..text.len());
                let help = format!("write a range or a list, as in `{flag} {name}=1..8` or `{flag} '{name}=[4, 6]'`");
                let list = state.read_expression(global, file, &help)?;
                if list.as_seq().is_none_or(|values| values.len() == 0) {
                    let error = Diagnostic::error("no-values", format!("`{flag}` needs a list of values"));
                    return Err(error.label(whole, format!("this is {}", list.brief())).help(help));
                }
                let list = state.machine.apply(arrange, list, whole)?;
                Ok(Elements { list, taken: 0 })
            })
        });
        read.map_err(|error| self.build.fail(error))
    }

    /// The loop variables that options may have, for a table of all records. Only a statement
    /// that makes options in the `first` model has shown which of its variables are plain.
    pub fn var_names(&self, first: Option<&Model>) -> Vec<String> {
        let batches = first.and_then(Model::spec_names).map(|it| &it.batches);
        let batches = batches.into_iter().flatten();
        let shown = batches.filter(|batch| !batch.vars.is_empty());
        let shown = FxHashMap::from_iter(shown.map(|batch| (batch.span, &batch.columns)));
        let state = self.build.model.state.iter();
        let mut names = IndexSet::new();
        for statement in state.flat_map(|state| &state.program.statements) {
            let Action::Options(options) = &statement.action else {
                continue;
            };
            let variables = options.clauses.variables.iter();
            match shown.get(&options.head) {
                Some(columns) => names.extend(columns.iter().map(|column| &column.name)),
                None => names.extend(variables.map(|(name, _)| name)),
            }
        }
        names.into_iter().cloned().collect()
    }

    /// Runs again only the statements whose values change. The matrix stays the same `Arc` unless
    /// an `item` or `option` statement is among them. A failure does no harm to later records.
    pub fn bind(
        &mut self,
        supplies: impl IntoIterator<Item = Result<Supply, Diagnostic>>,
    ) -> Result<&Model, Failure> {
        for (param, supply) in self.params.iter().zip(supplies) {
            let supply = supply?;
            let read = self.build.with_state(|state, _| {
                let setting = match supply {
                    Supply::Value(value) => Setting::Unread(Argument::Value(value)),
                    Supply::Record(record) => {
                        state.machine.sources.replace(param.file, record);
                        state.machine.begin_compile();
                        Setting::Set(state.read_text(param.global, param.kind, param.file)?)
                    }
                };
                state.set(param.global, setting);
                Ok(())
            });
            read.map_err(|error| self.build.fail(error))?;
        }
        self.build.update()?;
        Ok(&self.build.model)
    }

    /// A model of its own for one value of the only param, compiled under `control`.
    pub fn model_for(&self, supply: Supply, control: Control) -> Result<Model, Failure> {
        let mut copy = self.clone();
        copy.build
            .with_state(|state, _| state.machine.control = control);
        copy.bind([Ok(supply)])?;
        Ok(copy.build.model)
    }
}
