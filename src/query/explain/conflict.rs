//! A small set of items, rules, givens and forbids that cannot hold together.

use super::core::Core;
use super::phrases::{items, label_items, label_settled, listing, options, unsolvable};
use super::rules;
use super::shrink::shrink;
use crate::model::Model;
use crate::search::Settings;
use crate::source::{Diagnostic, plural};

pub struct Conflict {
    /// `None` if nothing could be dropped in the time.
    core: Option<Core>,
    pub is_minimal: bool,
}

/// Shrinks a core of a separable model.
pub fn smallest(model: &Model, core: &Core, settings: &Settings) -> Conflict {
    let all = Core::whole(model).constraints(model).len();
    let (kept, is_minimal) = shrink(model, core.constraints(model), settings);
    Conflict {
        core: (is_minimal || kept.len() < all).then(|| Core::from_iter(kept)),
        is_minimal,
    }
}

pub fn none_found() -> Diagnostic {
    unsolvable("the search ruled out every combination of options")
        .note("no smaller reason was found in the time")
        .help("`coverc explain` with a long `--timeout` looks further")
}

pub fn describe(model: &Model, conflict: &Conflict) -> Diagnostic {
    let Some(core) = &conflict.core else {
        return none_found();
    };
    let [ids, rules, given, barred] = [&core.items, &core.rules, &core.given, &core.forbidden]
        .map(|ids| Vec::from_iter(ids.iter().copied()));
    let (idle, forbidden): (Vec<_>, Vec<_>) =
        (barred.into_iter()).partition(|&option| rules::is_merely_idle(model, option));
    let counts = [
        (ids.len(), "item"),
        (rules.len(), "rule"),
        (given.len(), "given"),
        (forbidden.len(), "forbidden option"),
    ];
    let total: usize = counts.iter().map(|(count, _)| count).sum();
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let counts = Vec::from_iter(counts.map(|(count, noun)| plural(count as u64, noun)));
    let mut error = unsolvable(format!(
        "{} cannot {}hold",
        listing(counts.into_iter(), usize::MAX),
        if total == 1 { "" } else { "all " }
    ));
    if !ids.is_empty() {
        error = error.note(format!("items: {}", items(model, &ids)));
    }
    for statement in rules::names(model, &rules) {
        error = error.note(format!("rule: {statement}"));
    }
    let settled = [
        ("given", &given),
        ("forbidden", &forbidden),
        ("never chosen, for want of a primary item", &idle),
    ];
    for (title, own) in settled.into_iter().filter(|(_, own)| !own.is_empty()) {
        error = error.note(format!("{title}: {}", options(model, own)));
    }
    error = error.note(match conflict.is_minimal {
        true if total == 1 => "no choice of options meets it",
        true => {
            "this set is minimal: it has no solution by itself, and without any one of them it has"
        }
        false => {
            "this set has no solution by itself; time ran out before it could be made any smaller"
        }
    });
    error = label_settled(error, model, &given, &forbidden);
    error = rules::label(error, model, &rules);
    label_items(error, model, &ids).help(match (ids.is_empty(), total) {
        (true, 1) => "relax it, or add an option that meets it",
        (true, _) => "relax one of these",
        (false, _) => "relax one of these, or add an option for one of the items",
    })
}
