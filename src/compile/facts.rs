//! Compiles a spec for an editor, which wants all that can be learnt even if there is no model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{Build, State};
use super::program::Program;
use super::shape::Lost;
use super::{Failure, Inputs, Spec, on_deep_stack};
use crate::eval::{Meaning, Target};
use crate::model::family::Family;
use crate::model::names::SpecNames;
use crate::source::{Diagnostic, Sources, Span, plural};
use crate::syntax::has_word;
use crate::value::Value;

/// A data file can earn a warning on every line.
const MOST_PROBLEMS: usize = 200;
/// The most characters of a value that are shown.
const LONGEST_VALUE: usize = 400;
const MOST_ROWS: usize = 20;
const MOST_MEMBERS: usize = 4;

/// What a name came to when the spec was run. [`Analysis`](crate::Analysis) has an example.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Fact {
    /// Such as "a list of 81 elements" or "64 options".
    pub summary: String,
    /// The value, or a family's members, cut short if large. An open value has none to show.
    pub excerpt: String,
}

impl Fact {
    fn of_value(value: &Value) -> Self {
        let kind = value.kind().one();
        let sized = |len: usize, noun| format!("{kind} of {}", plural(len as u64, noun));
        let summary = match (value, value.as_seq()) {
            (Value::Grid(_), _) => value.to_string(),
            (Value::Map(map), _) => sized(map.keys().len(), "key"),
            (_, Some(parts)) => sized(parts.len(), "element"),
            _ => kind.into(),
        };
        let excerpt = match value {
            Value::Open(_) => String::new(),
            Value::Grid(grid) => {
                let rows = grid.each_row().take(MOST_ROWS);
                let rows = rows.map(|row| Value::list(row).clipped(LONGEST_VALUE / 4));
                let more = (grid.rows() > MOST_ROWS).then(|| "…".into());
                Vec::from_iter(rows.chain(more)).join("\n")
            }
            _ => value.clipped(LONGEST_VALUE),
        };
        Self { summary, excerpt }
    }

    fn of_family(family: &Family, noun: &str, names: &SpecNames) -> Self {
        let name = |member| {
            let index = names.member(family, member).index;
            format!("{}{}", family.name, Value::list(index).brief())
        };
        let listed = if family.width() == 0 { 0 } else { family.len() };
        let mut members = Vec::from_iter((0..listed.min(MOST_MEMBERS)).map(name));
        if listed > MOST_MEMBERS {
            members[MOST_MEMBERS - 2] = "…".into();
            members[MOST_MEMBERS - 1] = name(listed - 1);
        }
        Self {
            summary: plural(family.len() as u64, noun),
            excerpt: members.join(", "),
        }
    }
}

pub struct Findings {
    pub sources: Sources,
    /// The errors, and then the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The statement that was running when a limit ended the work.
    pub stopped_in: Option<Span>,
    pub facts: FxHashMap<Target, Fact>,
}

impl Spec {
    /// The spec must have been parsed with [`Inputs::keeps_mentions`].
    pub fn examine(&self, inputs: &Inputs) -> Result<Findings, Failure> {
        let program = &*self.program;
        on_deep_stack(|| {
            let mut build = Build::new(self, inputs)?;
            let mut stopped_at = None;
            let failure = build.try_to(|state, model| {
                let errors = state.update(model);
                stopped_at = errors.limit_place();
                errors
            });
            let (facts, of_data) = build.with_state(|state, _| {
                (state.facts(), std::mem::take(&mut state.machine.warnings))
            });
            let mut diagnostics = match failure {
                Ok(()) => build.model.warnings,
                Err(failure) => with_sound_warnings(failure.diagnostics, program, of_data),
            };
            diagnostics.truncate(MOST_PROBLEMS);
            let mut spans = program.statements.iter().map(|statement| statement.span);
            Ok(Findings {
                sources: build.model.sources,
                diagnostics,
                stopped_in: spans.find(|span| Some(span.start as usize) == stopped_at),
                facts,
            })
        })
    }
}

impl State {
    /// Called before the names go into the model, which a broken spec never gets.
    pub(super) fn note_families(&mut self, names: &SpecNames, lost: &Lost) {
        let mut note = |families: &[Family], lost: &FxHashSet<_>, noun, target: fn(_) -> _| {
            let whole = (families.iter().enumerate()).filter(|(at, _)| !lost.contains(at));
            let facts =
                whole.map(|(at, family)| (target(at), Fact::of_family(family, noun, names)));
            self.family_facts.extend(facts);
        };
        note(&names.item_families, &lost.items, "item", Target::Items);
        note(
            &names.option_families,
            &lost.options,
            "option",
            Target::Options,
        );
    }

    fn facts(&mut self) -> FxHashMap<Target, Fact> {
        let mut facts = FxHashMap::from_iter(self.family_facts.drain(..));
        for declared in self.program.scope.names.values() {
            // A failed `assert` loses the values that it read, which is when they matter most.
            if let Meaning::Global(global) = declared.meaning
                && !(self.is_lost[global] && self.is_stale[self.program.globals[global].statement])
            {
                let fact = Fact::of_value(&self.machine.globals[global]);
                facts.insert(Target::Declared(declared.span), fact);
            }
        }
        facts
    }
}

/// Adds the warnings that would stand whichever way the errors were mended.
fn with_sound_warnings(
    mut errors: Vec<Diagnostic>,
    program: &Program,
    of_data: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let sources = &program.sources;
    let slips = program.errors.iter().filter_map(|it| it.slip.as_ref());
    let meant = FxHashSet::from_iter(slips.map(|slip| slip.meant.as_str()));
    let may_be_used = |span: Span| {
        let name = sources.text(span).split('[').next().unwrap_or_default();
        let mut unread = program.scope.mentions.unread.iter();
        meant.contains(name) || unread.any(|&span| has_word(sources.text(span), name))
    };
    let is_sound = |warning: &&Diagnostic| match warning.code {
        "unused-name" | "unused-item" => !may_be_used(warning.labels[0].span),
        code => code != "empty-spec",
    };
    let warnings = program.warnings.iter().take(MOST_PROBLEMS);
    errors.extend(warnings.filter(is_sound).cloned());
    errors.extend(of_data);
    errors
}
