//! What a failed claim shows.

use indexmap::IndexMap;

use crate::compile::Referee;
use crate::matrix::{Cost, Fault, Goal, ItemId, OptionId, Problem, Verifier};
use crate::model::{Binding, Model};
use crate::query::explain::{SHORT_BUDGET, briefly, items, listing, options};
use crate::report::{bindings, marked_picture, statement};
use crate::search::{self, Settings};
use crate::source::{Diagnostic, Span, plural};
use crate::value::Evaluated;

const MOST_ITEMS_NAMED: usize = 50;
/// Of one statement.
const MOST_BINDINGS_NAMED: usize = 8;

pub fn failed(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("failed-claim", message)
}

/// Shows a solution, with the `marked` options in brackets if it has a picture.
pub fn example(
    error: Diagnostic,
    model: &Model,
    cover: &[OptionId],
    marked: &[OptionId],
) -> Diagnostic {
    let mut error = error.note(format!("for example: {}", options(model, model.own(cover))));
    error.notes.extend(marked_picture(model, cover, marked));
    error
}

pub fn two_solutions(model: &Model, one: &[OptionId], other: &[OptionId]) -> Diagnostic {
    let [one, other] = [one, other].map(|cover| model.own(cover));
    let mut error = failed("there is more than one solution");
    for (title, cover, rest) in [("first", one, other), ("second", other, one)] {
        let own = Vec::from_iter(
            cover
                .iter()
                .copied()
                .filter(|option| rest.binary_search(option).is_err()),
        );
        error = error.note(format!("only in the {title}: {}", options(model, &own)));
        error.notes.extend(marked_picture(model, cover, &own));
    }
    let shared = Vec::from_iter(
        one.iter()
            .copied()
            .filter(|option| other.binary_search(option).is_ok()),
    );
    error
        .note(format!("in both: {}", options(model, &shared)))
        .help("add a `given` or a `forbid` that tells them apart")
}

/// `None` if the spec's own options, with whatever helpers follow from them, are a cover.
pub fn of_cover(
    model: &Model,
    chosen: &[OptionId],
    settings: &Settings,
) -> Evaluated<Option<Diagnostic>> {
    let mut error = failed("these options are not a cover");
    error.notes = faults(model, chosen);
    let mut broken = IndexMap::<Span, Vec<Binding>>::new();
    for binding in Referee::new(model).broken_rules(chosen)? {
        broken.entry(binding.span).or_default().push(binding);
    }
    for (span, own) in broken {
        let mut note = format!("they break {}", statement(model, span));
        if !own[0].vars.is_empty() {
            let cases = own
                .iter()
                .map(|binding| format!("when {}", bindings(&binding.vars)));
            note += &format!(", {}", listing(cases, MOST_BINDINGS_NAMED));
        }
        error = error.note(note).label(span, "they break this rule");
    }
    Ok((!error.notes.is_empty()).then(|| error.help(completion(model, chosen, settings))))
}

/// What is wrong with the spec's own items and options. What the rules were lowered to plays no part.
fn faults(model: &Model, chosen: &[OptionId]) -> Vec<String> {
    let mut missed = Vec::new();
    let mut doubled = Vec::new();
    let mut wrong = IndexMap::<&str, Vec<OptionId>>::new();
    let is_own = |item: ItemId| (item as usize) < model.own_items();
    for &fault in Verifier::default().cover_faults(&model.problem, chosen) {
        let mut blame = |title, option| wrong.entry(title).or_default().push(option);
        match fault {
            Fault::TooLittle { item, total } if is_own(item) => missed.push((item, total)),
            Fault::TooMuch { item, total } if is_own(item) => doubled.push((item, total)),
            Fault::Clash { item } if is_own(item) => doubled.push((item, 0)),
            Fault::GivenMissing(option) if (option as usize) < model.own_options() => {
                blame("given, but left out", option)
            }
            Fault::Forbidden(option)
                if model.has_rules() && model.forbid_origin(option).is_none() =>
            {
                blame("with no primary item", option)
            }
            Fault::Forbidden(option) => blame("forbidden", option),
            Fault::NoPrimaryItem(option) => blame("with no primary item", option),
            _ => {}
        }
    }
    let tally = |&(item, total): &(ItemId, u64)| match (model.bounds(item), total) {
        (Some(bounds), 1..) => {
            let name = model.item_name(item);
            format!("{name} (has {}, takes {bounds})", model.weight(item, total))
        }
        _ => items(model, &[item]),
    };
    let mut notes = Vec::new();
    for (title, own) in [("missed", missed), ("covered too often", doubled)] {
        if !own.is_empty() {
            notes.push(format!(
                "{title}: {}",
                listing(own.iter().map(tally), MOST_ITEMS_NAMED)
            ));
        }
    }
    notes.extend(
        wrong
            .iter()
            .map(|(title, own)| format!("{title}: {}", options(model, own))),
    );
    notes
}

fn completion(model: &Model, chosen: &[OptionId], settings: &Settings) -> String {
    let mut matrix = (*model.problem.matrix).clone();
    let is_own = |option| (option as usize) < model.own_options();
    matrix.set_costs(
        matrix
            .options()
            .map(|option| Cost::from(is_own(option)))
            .collect(),
    );
    let problem = Problem {
        matrix: matrix.into(),
        goal: Goal::MinCost,
        taken: chosen.to_vec(),
        ..model.problem.clone()
    };
    let best = search::optimise(&problem, &briefly(settings, SHORT_BUDGET));
    match best
        .cover
        .filter(|cover| Verifier::default().verify(&problem, cover).is_ok())
    {
        Some(mut added) => {
            let chosen = rustc_hash::FxHashSet::from_iter(chosen);
            added.retain(|option| is_own(*option) && !chosen.contains(option));
            let claim = if best.stop.is_none() {
                "the fewest that complete it"
            } else {
                "which complete it, though fewer may"
            };
            format!(
                "add {}, {claim}: {}",
                plural(added.len() as u64, "option"),
                options(model, &added)
            )
        }
        None if best.stop.is_some() => "no way to complete it was found in the time".into(),
        None => "adding options cannot complete it: some of these must go".into(),
    }
}
