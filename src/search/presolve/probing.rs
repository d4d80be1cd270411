//! Probing: an option is taken on trial, and left for good if what that forces is a dead end.

use crate::control::{MILLISECOND, Work};
use crate::matrix::{Matrix, OptionId};
use crate::search::enumerate::{Decision, State, Tables};

/// Probing starts with this much work, and this much for each entry.
const BASE_WORK: Work = MILLISECOND / 10;
const WORK_PER_ENTRY: Work = 10;
/// A blocked option earns so many times its own work, so probing goes on only where it succeeds.
const REWARD: Work = 8;
const MOST_EARNED: Work = 20 * MILLISECOND;

/// Options that every cover takes, and some that every cover leaves. `None` if there is no cover.
pub fn decided(matrix: &Matrix) -> Option<(Vec<OptionId>, Vec<OptionId>)> {
    let tables = Tables::new(matrix);
    let mut state = State::new(&tables);
    state.propagate(0).ok()?;
    let forced = state.depth();
    let live = state.live_count();
    let allowance = state.work + BASE_WORK + WORK_PER_ENTRY * matrix.entry_count() as Work;
    let mut earned = 0;
    let mut since_change = 0;
    for option in matrix.options().cycle() {
        since_change += 1;
        if since_change > matrix.option_count() || state.work > allowance + MOST_EARNED.min(earned)
        {
            break;
        }
        if !state.is_live(option) {
            continue;
        }
        let depth = state.depth();
        let before = state.work;
        state.take(option);
        let is_blocked = state.propagate(depth).is_err();
        state.undo_to(depth);
        if is_blocked {
            state.leave(option);
            state.propagate(depth).ok()?;
            earned += REWARD * (state.work - before);
            since_change = 0;
        }
    }
    // Work that is half done would hide the matrix's symmetries, so it must have gained much.
    let is_kept = since_change > matrix.option_count() || 4 * state.live_count() < 3 * live;
    let depth = if is_kept { state.depth() } else { forced };
    Some(Decision::sides(&state.decisions()[..depth]))
}
