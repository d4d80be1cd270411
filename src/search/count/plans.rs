//! Picks the way of using symmetry that leaves a count the smallest tree.

use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::Matrix;
use crate::search::enumerate::{Dfs, Task, guesses_in};
use crate::search::{Settings, symmetry};

/// Subsets of orbits are tried only for a count with this much work for each entry.
const WORTH_SUBSETS: f64 = 4000.0;
/// Each plan is measured for this share of the count's work, within these limits.
const SHARE_FOR_ESTIMATE: f64 = 0.004;
const SHORTEST_ESTIMATE: Work = MILLISECOND / 4;
const LONGEST_ESTIMATE: Work = 100 * MILLISECOND;
/// Estimates scatter, so subsets of orbits must use a group so many times larger than the plainer
/// plan does, and their tree must look this much smaller.
const LEAST_ADVANTAGE: u64 = 4;
const MARGIN: f64 = 0.75;

/// Tasks that stand for the whole count, and about how many guesses they take. `None` if symmetry
/// does not help. `size` is about the work of the whole count.
pub fn best(
    matrix: &Matrix,
    allowance: Work,
    size: f64,
    dfs: &mut Dfs,
    settings: &Settings,
) -> Option<(Vec<Task>, f64)> {
    let control = &settings.control;
    let by_items = symmetry::orbits(matrix, allowance, size, control);
    let saved = by_items.iter().flatten().map(|task| task.times).max();
    let least_times = saved.map_or(2, |times| LEAST_ADVANTAGE * times);
    let by_subsets = match size > WORTH_SUBSETS * matrix.entry_count() as f64 {
        true => symmetry::by_subsets(matrix, least_times, &mut Budget::new(allowance, control)),
        false => Vec::new(),
    };
    let probing = match by_subsets.is_empty() || settings.tuning.eager {
        true => SHORTEST_ESTIMATE,
        false => ((SHARE_FOR_ESTIMATE * size) as Work).clamp(SHORTEST_ESTIMATE, LONGEST_ESTIMATE),
    };
    let mut measured = |tasks: Vec<Task>| {
        let guesses = guesses_in(&tasks, dfs, probing, 0);
        (tasks, guesses)
    };
    let by_items = by_items.map(&mut measured);
    let by_subsets = by_subsets.into_iter().map(&mut measured);
    let Some(by_subsets) = by_subsets.min_by(|one, other| one.1.total_cmp(&other.1)) else {
        return by_items;
    };
    let plainer = by_items
        .as_ref()
        .map_or_else(|| measured(vec![Task::root()]).1, |it| it.1);
    match by_subsets.1 <= MARGIN * plainer {
        true => Some(by_subsets),
        false => by_items,
    }
}
