//! The nearest problems that do have a solution.

use std::time::Duration;

use super::briefly;
use super::phrases::items;
use crate::matrix::{Entry, Goal, Item, ItemId, Matrix, Problem, UNBOUNDED};
use crate::model::{Mode, Model};
use crate::search::{self, Settings, any_cover};
use crate::source::{Diagnostic, plural};

pub fn suggest(
    mut reason: Diagnostic,
    model: &Model,
    settings: &Settings,
    budget: Duration,
) -> Diagnostic {
    if let Some((left, is_proved)) =
        fewest_uncovered(&model.problem, &briefly(settings, budget * 2 / 3))
    {
        let claim = if is_proved {
            "and no fewer will do"
        } else {
            "though fewer may do"
        };
        reason = reason.note(format!(
            "nearest fix: leave {} uncovered, {claim}: {}",
            plural(left.len() as u64, "item"),
            items(model, &left)
        ));
    }
    match solves_in_repeat_mode(model, &briefly(settings, budget / 3)) {
        Some(true) => reason.note("repeat mode, in which items may be covered more than once, would solve it: `--mode repeat`"),
        Some(false) => reason.note("covering items more than once would not help"),
        None => reason,
    }
}

/// The items, and whether they are proved fewest. Each floor gets an option that meets it at a cost of 1.
fn fewest_uncovered(problem: &Problem, settings: &Settings) -> Option<(Vec<ItemId>, bool)> {
    let (whole, mut matrix) = (&*problem.matrix, Matrix::default());
    whole
        .items()
        .iter()
        .for_each(|&item| _ = matrix.add_item(item));
    // A floor above 1 is set apart from its ceiling, so that the item may fall short by any amount.
    let floor = |(id, &item): (ItemId, &Item)| match item {
        Item::Primary { min: 0, .. } | Item::Secondary => None,
        Item::Primary { min, max } if min == 1 && max > 0 || max == UNBOUNDED => Some((id, min)),
        Item::Primary { min, max } => {
            matrix.set_item(id, Item::Primary { min: 0, max });
            Some((
                matrix.add_item(Item::Primary {
                    min,
                    max: UNBOUNDED,
                }),
                min,
            ))
        }
    };
    let floors = Vec::from_iter((0..).zip(whole.items()).map(floor));
    for option in whole.options() {
        let apart = whole.entries(option).filter_map(|entry| {
            Some(
                entry.on(floors[entry.item as usize]
                    .filter(|floor| floor.0 != entry.item)?
                    .0),
            )
        });
        matrix.add_option(whole.entries(option).chain(apart), 0);
    }
    let mut excused = Vec::new();
    for (item, (floor, min)) in (0..)
        .zip(floors)
        .filter_map(|(item, floor)| Some((item, floor?)))
    {
        matrix.add_option([Entry::weighted(floor, min)], 1);
        excused.push(item);
    }
    let best = search::optimise(
        &Problem {
            matrix: matrix.into(),
            goal: Goal::MinCost,
            ..problem.clone()
        },
        settings,
    );
    let left = best
        .cover?
        .into_iter()
        .filter_map(|option| Some(excused[(option as usize).checked_sub(whole.option_count())?]));
    Some((left.collect(), best.stop.is_none()))
}

/// `None` if the mode makes no difference, or time ran out.
fn solves_in_repeat_mode(model: &Model, settings: &Settings) -> Option<bool> {
    let mut matrix = (*model.problem.matrix).clone();
    for item in 0..matrix.item_count() as ItemId {
        let follows_mode = model.follows_mode(item) == Some(Mode::Exact)
            || model.is_plain() && matrix.item(item) == Item::EXACTLY_ONCE;
        if let (true, Item::Primary { min, .. }) = (follows_mode, matrix.item(item)) {
            matrix.set_item(
                item,
                Item::Primary {
                    min,
                    max: UNBOUNDED,
                },
            );
        }
    }
    (matrix != *model.problem.matrix).then_some(())?;
    any_cover(
        &Problem {
            matrix: matrix.into(),
            ..model.problem.clone()
        },
        settings,
    )
    .ok()
    .map(|cover| cover.is_some())
}
