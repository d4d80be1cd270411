//! The nearest problems that do have a solution.

use std::time::Duration;

use super::briefly;
use super::phrases::items;
use crate::matrix::{Cost, Entry, Goal, Item, ItemId, Matrix, Problem, UNBOUNDED};
use crate::model::{Mode, Model};
use crate::search::{self, Settings, any_cover};
use crate::source::{Diagnostic, plural};

/// Which fixes are worth telling.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The most items that one may leave uncovered.
    pub largest: usize,
    /// Set where the reason lies in one component, since a larger fix may name bystanders.
    pub only_fewest: bool,
}

/// Items whose floors stand in the way of a cover.
struct Uncovered {
    items: Vec<ItemId>,
    is_fewest: bool,
}

/// Adds the fixes that it finds. The model is separable, so its rules mean the same whatever
/// becomes of its items.
pub fn suggest(
    mut reason: Diagnostic,
    model: &Model,
    settings: &Settings,
    budget: Duration,
    wanted: Wanted,
) -> Diagnostic {
    if let Some(left) = fewest_uncovered(model, &briefly(settings, budget * 2 / 3), wanted) {
        let claim = match left.is_fewest {
            true => "and no fewer will do",
            false => "though fewer may do",
        };
        reason = reason.note(format!(
            "nearest fix: leave {} uncovered, {claim}: {}",
            plural(left.items.len() as u64, "item"),
            items(model, &left.items)
        ));
    }
    match solves_in_repeat_mode(model, &briefly(settings, budget / 3)) {
        Some(true) => reason.note(
            "repeat mode, in which items may be covered more than once, would solve it: \
             `--mode repeat`",
        ),
        Some(false) => reason.note("repeat mode would not help"),
        None => reason,
    }
}

/// Gives each floor an excuse: an option that meets it at a cost of 1.
fn fewest_uncovered(model: &Model, settings: &Settings, wanted: Wanted) -> Option<Uncovered> {
    let whole = &*model.problem.matrix;
    let mut matrix = Matrix::default();
    for &item in whole.items() {
        matrix.add_item(item);
    }
    let mut excuses = Vec::new();
    let mut floor_apart = vec![None; whole.item_count()];
    for (id, &item) in (0..).zip(&whole.items()[..model.own_items()]) {
        let Item::Primary {
            min: min @ 1..,
            max,
        } = item
        else {
            continue;
        };
        // An excuse must not use up the ceiling, or the item could not be partly covered.
        if max != UNBOUNDED && (min > 1 || max == 0) {
            matrix.set_item(id, Item::Primary { min: 0, max });
            let max = UNBOUNDED;
            floor_apart[id as usize] = Some(matrix.add_item(Item::Primary { min, max }));
        }
        let floor = floor_apart[id as usize].unwrap_or(id);
        excuses.push((id, Entry::weighted(floor, min)));
    }
    if excuses.is_empty() {
        return None;
    }
    for option in whole.options() {
        let entries = whole.entries(option);
        let copy = |entry: Entry| Some(entry.on(floor_apart[entry.item as usize]?));
        matrix.add_option(entries.clone().chain(entries.filter_map(copy)), 0);
    }
    for &(_, excuse) in &excuses {
        matrix.add_option([excuse], 1);
    }
    for connection in whole.connections() {
        matrix.add_connection(connection.clone());
    }
    let excused = Problem {
        matrix: matrix.into(),
        goal: Goal::MinCost,
        ..model.problem.clone()
    };
    let best = search::optimise_until(&excused, settings, &|_, bound| {
        bound > wanted.largest as Cost
    });
    let taken = best.cover?.into_iter();
    let taken = taken.filter_map(|option| (option as usize).checked_sub(whole.option_count()));
    let items = Vec::from_iter(taken.map(|excuse| excuses[excuse].0));
    let is_fewest = items.len() == 1 || best.bound == Some(items.len() as Cost);
    let is_wanted = items.len() <= wanted.largest && (is_fewest || !wanted.only_fewest);
    is_wanted.then_some(Uncovered { items, is_fewest })
}

/// `None` if the mode makes no difference, or time ran out.
fn solves_in_repeat_mode(model: &Model, settings: &Settings) -> Option<bool> {
    let mut matrix = (*model.problem.matrix).clone();
    for item in 0..matrix.item_count() as ItemId {
        let follows_mode = model.follows_mode(item) == Some(Mode::Exact);
        if follows_mode && let Item::Primary { min, .. } = matrix.item(item) {
            let max = UNBOUNDED;
            matrix.set_item(item, Item::Primary { min, max });
        }
    }
    if matrix == *model.problem.matrix {
        return None;
    }
    let repeating = Problem {
        matrix: matrix.into(),
        ..model.problem.clone()
    };
    Some(any_cover(&repeating, settings).ok()?.is_some())
}
