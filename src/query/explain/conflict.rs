//! A small set of items, givens and forbids that cannot hold together.
//!
//! Constraints are dropped for as long as the rest have no solution. Dropping one only adds
//! solutions, so a constraint that is needed once is needed in every smaller set.

use std::time::Duration;

use indexmap::IndexSet;

use super::briefly;
use super::core::Core;
use super::phrases::{items, label_items, label_settled, listing, options, unsolvable};
use crate::matrix::{ItemId, OptionId, Problem};
use crate::model::Model;
use crate::search::{Settings, any_cover};
use crate::source::{Diagnostic, plural};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Constraint {
    Given(OptionId),
    Forbid(OptionId),
    Item(ItemId),
}

pub struct Conflict {
    /// `None` if nothing could be dropped in the time.
    core: Option<Core>,
    pub is_minimal: bool,
}

fn core_of(constraints: &[Constraint]) -> Core {
    let mut core = Core::default();
    for &constraint in constraints {
        match constraint {
            Constraint::Given(option) => core.given.insert(option),
            Constraint::Forbid(option) => core.forbidden.insert(option),
            Constraint::Item(item) => core.items.insert(item),
        };
    }
    core
}

/// Drops constraints, many at a time and then one by one. Says whether each that is left was
/// shown to be needed.
fn shrink(problem: &Problem, kept: &mut Vec<Constraint>, settings: &Settings) -> bool {
    let mut size = kept.len().div_ceil(2);
    let mut patience = Duration::from_millis(20);
    let mut needed = IndexSet::new();
    loop {
        let mut start = 0;
        let mut is_sure = true;
        while start < kept.len() {
            if settings.control.check().is_err() {
                return false;
            }
            let end = (start + size).min(kept.len());
            if size == 1 && needed.contains(&kept[start]) {
                start = end;
                continue;
            }
            let rest = [&kept[..start], &kept[end..]].concat();
            match any_cover(&core_of(&rest).alone(problem), &briefly(settings, patience)) {
                Ok(None) => *kept = rest,
                outcome => {
                    is_sure &= outcome.is_ok();
                    needed.extend((size == 1 && outcome.is_ok()).then_some(kept[start]));
                    start = end;
                }
            }
        }
        match (size, is_sure) {
            (..=1, true) => return true,
            (1, false) => patience *= 8,
            _ => size = size.div_ceil(2).min(kept.len().div_ceil(2)),
        }
    }
}

/// The model has no cover, and no given is forbidden.
pub fn smallest(model: &Model, settings: &Settings) -> Conflict {
    let problem = &model.problem;
    let given = problem.given.iter().copied().map(Constraint::Given);
    let forbidden = problem.forbidden.iter().copied().map(Constraint::Forbid);
    let items = (0..problem.matrix.item_count() as ItemId).map(Constraint::Item);
    let all = IndexSet::<Constraint>::from_iter(given.chain(forbidden).chain(items));
    let mut kept = Vec::from_iter(all.iter().copied());
    let settings = Settings {
        threads: 1,
        ..settings.clone()
    };
    let is_minimal = shrink(problem, &mut kept, &settings);
    Conflict {
        core: (is_minimal || kept.len() < all.len()).then(|| core_of(&kept)),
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
