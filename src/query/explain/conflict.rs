//! A small set of items, givens and forbids that cannot hold together.

use indexmap::IndexSet;

use super::core::{Constraint, Core};
use super::phrases::{items, label_items, label_settled, listing, options, unsolvable};
use super::shrink::shrink;
use crate::matrix::ItemId;
use crate::model::Model;
use crate::search::Settings;
use crate::source::{Diagnostic, plural};

pub struct Conflict {
    /// `None` if nothing could be dropped in the time.
    core: Option<Core>,
    pub is_minimal: bool,
}

/// The model has no cover, and no given is forbidden.
pub fn smallest(model: &Model, settings: &Settings) -> Conflict {
    let problem = &model.problem;
    let given = problem.given.iter().copied().map(Constraint::Given);
    let forbidden = problem.forbidden.iter().copied().map(Constraint::Forbid);
    let items = (0..problem.matrix.item_count() as ItemId).map(Constraint::Item);
    let all = IndexSet::<Constraint>::from_iter(given.chain(forbidden).chain(items));
    let count = all.len();
    let (kept, is_minimal) = shrink(model, all.into_iter().collect(), settings);
    Conflict {
        core: (is_minimal || kept.len() < count).then(|| Core::from_iter(kept)),
        is_minimal,
    }
}

pub fn describe(model: &Model, conflict: &Conflict) -> Diagnostic {
    let Some(core) = &conflict.core else {
        return unsolvable("the search ruled out every combination of options")
            .note("no smaller reason was found in the time")
            .help("`coverc explain` with a long `--timeout` looks further");
    };
    let [ids, given, forbidden] =
        [&core.items, &core.given, &core.forbidden].map(|ids| Vec::from_iter(ids.iter().copied()));
    let kinds = [
        (ids.len(), "item", "items", items(model, &ids)),
        (given.len(), "given", "given", options(model, &given)),
        (
            forbidden.len(),
            "forbidden option",
            "forbidden",
            options(model, &forbidden),
        ),
    ];
    let kinds = Vec::from_iter(kinds.into_iter().filter(|kind| kind.0 > 0));
    let counts = kinds
        .iter()
        .map(|&(count, noun, ..)| plural(count as u64, noun));
    let mut error = unsolvable(format!("{} cannot all hold", listing(counts, kinds.len())));
    for (.., title, names) in &kinds {
        error = error.note(format!("{title}: {names}"));
    }
    error = error.note(match conflict.is_minimal {
        true => {
            "this set is minimal: it has no solution by itself, and without any one of them it has"
        }
        false => {
            "this set has no solution by itself; time ran out before it could be made any smaller"
        }
    });
    error = label_settled(error, model, &given, &forbidden);
    label_items(error, model, &ids)
        .help("relax one of these, or add an option for one of the items")
}
