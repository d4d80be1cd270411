//! What a failed claim shows.

use crate::matrix::{Fault, Goal, OptionId, Problem, Verifier};
use crate::model::Model;
use crate::query::explain::{SHORT_BUDGET, briefly, items, listing, options};
use crate::report::marked_picture;
use crate::search::{self, Settings};
use crate::source::{Diagnostic, plural};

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
    let mut error = error.note(format!("for example: {}", options(model, cover)));
    error.notes.extend(marked_picture(model, cover, marked));
    error
}

pub fn two_solutions(model: &Model, one: &[OptionId], other: &[OptionId]) -> Diagnostic {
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

/// `None` if the options are a cover.
pub fn of_cover(model: &Model, chosen: &[OptionId], settings: &Settings) -> Option<Diagnostic> {
    let (mut missed, mut doubled, mut wrong) = (
        Vec::new(),
        Vec::new(),
        indexmap::IndexMap::<&str, Vec<OptionId>>::new(),
    );
    let tally = |item, total: u64| match (model.bounds(item), total) {
        (Some(bounds), 1..) => format!(
            "{} (has {}, takes {bounds})",
            model.item_name(item),
            model.weight(item, total)
        ),
        _ => items(model, &[item]),
    };
    for &fault in Verifier::default().cover_faults(&model.problem, chosen) {
        match fault {
            Fault::TooLittle { item, total } => missed.push((item, total)),
            Fault::TooMuch { item, total } => doubled.push((item, total)),
            Fault::Clash { item } => doubled.push((item, 0)),
            Fault::GivenMissing(option) => {
                wrong.entry("given, but left out").or_default().push(option)
            }
            Fault::Forbidden(option) => wrong.entry("forbidden").or_default().push(option),
            Fault::NoPrimaryItem(option) => wrong
                .entry("with no primary item")
                .or_default()
                .push(option),
            Fault::Disconnected(_) => _ = wrong.entry("not connected").or_default(),
            Fault::NoSuchOption(_)
            | Fault::ChosenTwice(_)
            | Fault::Redundant(_)
            | Fault::WrongCost(_) => {
                unreachable!("a claim names real options once, and has no goal")
            }
        }
    }
    let mut error = failed("these options are not a cover");
    for (title, own) in [("missed", &missed), ("covered too often", &doubled)]
        .into_iter()
        .filter(|(_, own)| !own.is_empty())
    {
        error = error.note(format!(
            "{title}: {}",
            listing(own.iter().map(|&(item, total)| tally(item, total)), 50)
        ));
    }
    error.notes.extend(
        wrong
            .iter()
            .map(|(title, own)| format!("{title}: {}", options(model, own))),
    );
    (!error.notes.is_empty()).then(|| error.help(completion(model, chosen, settings)))
}

fn completion(model: &Model, chosen: &[OptionId], settings: &Settings) -> String {
    let mut matrix = (*model.problem.matrix).clone();
    matrix.set_costs(Vec::new());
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
            added.retain(|option| !chosen.contains(option));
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
