//! Settles forced and blocked options, and drops duplicate items. No cover is lost.

use rustc_hash::FxHashMap;

use super::sparse::{State, Tables};
use super::tree::{Decision, Work};
use crate::control::Stop;
use crate::matrix::{ItemId, Matrix, Problem};
use crate::search::Settings;
use crate::search::residual::Residual;

/// `None` if there is no cover.
pub fn presolved(problem: &Problem, settings: &Settings) -> Result<Option<Residual>, Stop> {
    let Some(residual) = Residual::new(problem) else {
        return Ok(None);
    };
    if !settings.tuning.presolve {
        return Ok(Some(residual));
    }
    settings.control.check()?;
    let Some(decisions) = settle(&residual.matrix) else {
        return Ok(None);
    };
    settings.control.check()?;
    let (taken, left) = Decision::sides(&decisions);
    let smaller = match decisions.is_empty() {
        true => Some(residual),
        false => Residual::of(&residual.matrix, &taken, &left).map(|inner| residual.then(inner)),
    };
    Ok(smaller.map(without_duplicate_items))
}

/// Takes each option in turn, within a budget, and leaves it for good if that is a dead end.
fn settle(matrix: &Matrix) -> Option<Vec<Decision>> {
    let tables = Tables::new(matrix);
    let mut state = State::new(&tables);
    state.propagate(0).ok()?;
    // Each blocked option pays for more tries, so the budget grows only where they succeed.
    let mut budget = state.work + 100_000 + 10 * matrix.entry_count() as Work;
    let (most, mut since_change, forced, live) =
        (budget + 20_000_000, 0, state.depth(), state.live_count());
    for option in matrix.options().cycle() {
        since_change += 1;
        if since_change > matrix.option_count() || state.work > budget.min(most) {
            break;
        }
        if !state.is_live(option) {
            continue;
        }
        let (depth, before) = (state.depth(), state.work);
        state.take(option);
        let is_blocked = state.propagate(depth).is_err();
        state.undo_to(depth);
        if is_blocked {
            state.leave(option);
            state.propagate(depth).ok()?;
            (budget, since_change) = (budget + 8 * (state.work - before), 0);
        }
    }
    // Work that is half done would hide the matrix's symmetries, so it must have gained much.
    let is_kept = since_change > matrix.option_count() || 4 * state.live_count() < 3 * live;
    Some(state.decisions()[..if is_kept { state.depth() } else { forced }].to_vec())
}

pub fn without_duplicate_items(residual: Residual) -> Residual {
    let matrix = &residual.matrix;
    let columns = matrix.columns();
    let mut first = FxHashMap::default();
    let tags = |item| {
        columns
            .tagged(item)
            .map(|(_, entry)| (entry.weight(), entry.colour()))
    };
    let is_new = |item: ItemId| {
        let twin = *first
            .entry((matrix.item(item), columns.ids(item)))
            .or_insert(item);
        twin == item || !tags(twin).eq(tags(item))
    };
    let kept = Vec::from_iter((0..matrix.item_count() as ItemId).map(is_new));
    if !kept.contains(&false) {
        return residual;
    }
    let mut smaller = Matrix::default();
    let ids = Vec::from_iter(
        matrix
            .items()
            .iter()
            .zip(kept)
            .map(|(&item, is_kept)| is_kept.then(|| smaller.add_item(item))),
    );
    for option in matrix.options() {
        smaller.add_option(
            matrix
                .entries(option)
                .filter_map(|entry| Some(entry.on(ids[entry.item as usize]?))),
            matrix.cost(option),
        );
    }
    Residual {
        matrix: smaller,
        ..residual
    }
}
