//! A spec's mistakes and values, found by running it.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::place::Atlas;
use super::{Edit, Fact, Outline, Place, Symbol};
use crate::api::{Error, Settings, Stop};
use crate::eval::Target;
use crate::source::{self, Diagnostic, FileId, Report, Span};

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The spec does not compile.
    Error,
    /// It may not mean what it says, or needs higher limits.
    Warning,
    /// The analysis was stopped, which says nothing about the spec.
    Note,
}

/// A place that a [`Problem`] points at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// Where it is.
    pub place: Place,
    /// What is there. It may be empty.
    pub text: String,
    /// Whether to underline the problem here. That is so for the main label, and for the first in
    /// the spec's own file and in each data file.
    pub is_underlined: bool,
}

/// A diagnostic as data. [`Analysis`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The stable code, such as `unknown-name`.
    pub code: &'static str,
    /// What is wrong, with any context on further lines.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Never empty. The main one comes first.
    pub labels: Vec<Label>,
    /// The edit that its "did you mean" suggests.
    pub fix: Option<Edit>,
}

/// What running a spec shows. Nothing is solved, and no claim is judged.
///
/// ```
/// use coverc::{Position, Settings, Spec};
///
/// let settings = Settings::new();
/// let outline = Spec::from_text("let size = 2 * 4\nitem row[1..szie]").outline(&settings)?;
/// let analysis = outline.analyse(&settings)?;
/// assert_eq!(analysis.problems()[0].fix.as_ref().unwrap().text, "size");
///
/// let size = outline.symbol_at(Position { line: 0, column: 4 }).unwrap();
/// assert_eq!(analysis.fact(&size).unwrap().excerpt, "8");
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    problems: Vec<Problem>,
    facts: FxHashMap<Target, Fact>,
    stop: Option<Stop>,
}

impl Analysis {
    /// The errors and then the warnings, in the spec, its imports and its data.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The value or the size of a symbol of the same outline, if the run got that far.
    pub fn fact(&self, symbol: &Symbol) -> Option<&Fact> {
        self.facts.get(&symbol.target?)
    }

    /// What cut the run short, if anything did. What it found until then stands.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

impl Outline {
    /// Compiles the spec as far as it can, going on past each broken statement. It fails only for a
    /// param that the caller has set and the spec does not have.
    pub fn analyse(&self, settings: &Settings) -> Result<Analysis, Error> {
        let inputs = self.spec.inputs_under(&settings.start(None).control);
        let findings = self.parsed.examine(&inputs).map_err(Error::of)?;
        let atlas = Atlas::new(findings.sources, inputs.access.files);
        let (stops, mut diagnostics): (Vec<_>, Vec<_>) =
            (findings.diagnostics.into_iter()).partition(|it| it.stop.is_some());
        let stop = stops.first().and_then(|first| first.stop);
        diagnostics.extend(stop.map(|stop| unfinished(stop, findings.stopped_in, &atlas)));
        Ok(Analysis {
            problems: Vec::from_iter(diagnostics.into_iter().map(|it| self.problem(it, &atlas))),
            facts: findings.facts,
            stop,
        })
    }

    fn problem(&self, mut diagnostic: Diagnostic, atlas: &Atlas) -> Problem {
        let files = Vec::from_iter(diagnostic.labels.iter().map(|label| label.span.file));
        if files.is_empty() {
            diagnostic = diagnostic.label(Span::new(FileId::FIRST, 0..0), "");
        } else if !files.contains(&FileId::FIRST)
            && diagnostic.severity == source::Severity::Error
            && let Some(import) = files.iter().find_map(|&file| self.import_of(file))
        {
            diagnostic = diagnostic.label(import, "imported here");
        }
        let fix = self.fix(&diagnostic, atlas);
        let report = Report::new(diagnostic, &atlas.sources);
        let diagnostic = report.diagnostic();
        let mut seen = FxHashSet::default();
        let labels = diagnostic.labels.iter().enumerate().map(|(at, label)| {
            let file = label.span.file;
            Label {
                place: atlas.place(label.span),
                text: label.text.clone(),
                is_underlined: seen.insert(file) && (at == 0 || self.import_of(file).is_none()),
            }
        });
        Problem {
            severity: match diagnostic.severity {
                _ if diagnostic.stop.is_some() => Severity::Note,
                source::Severity::Error if !diagnostic.is_limit() => Severity::Error,
                _ => Severity::Warning,
            },
            code: diagnostic.code,
            message: report.to_string(),
            help: diagnostic.help.clone(),
            labels: labels.collect(),
            fix,
        }
    }
}

fn unfinished(stop: Stop, statement: Option<Span>, atlas: &Atlas) -> Diagnostic {
    let reason = match stop {
        Stop::Timeout => "takes too long",
        Stop::Memory => "takes too much memory",
        Stop::Interrupted => "was stopped",
    };
    let mut note = Diagnostic::from(stop).help("`coverc compile` checks the whole spec");
    note.message = format!("not checked to the end, since compiling {reason}");
    let Some(span) = statement else { return note };
    let first_line = atlas.sources.text(span).lines().next().unwrap_or_default();
    let start = span.range().start;
    note.label(Span::new(span.file, start..start + first_line.len()), "")
}
