//! Counts one of each set of symmetric branches.
//!
//! If a symmetry keeps an item and maps one of its options to another, both have as many covers.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::partition::Cell;
use super::stabiliser::Stabiliser;
use crate::control::{Budget, Control, Work};
use crate::matrix::{Item, ItemId, Matrix, OptionId};
use crate::search::enumerate::Task;
use crate::search::presolve::Reduction;

/// So many items are tried as the one to branch on.
const CANDIDATE_ITEMS: usize = 6;
/// A branch is searched for more symmetry only if it has this much work left for each entry.
const WORTH_FOLDING: f64 = 2000.0;
/// This keeps the product of the orbits' sizes far from overflowing.
const MOST_TIMES: u64 = 1 << 40;

/// Tasks whose counts, each taken `times` times, add up to the matrix's. `None` if it found no
/// symmetry. `size` is about the work of the whole count, of which little is spent here.
pub fn orbits(matrix: &Matrix, allowance: Work, size: f64, control: &Control) -> Option<Vec<Task>> {
    let mut waiting = VecDeque::from([(Vec::new(), 1u64, size)]);
    let mut tasks = Vec::new();
    let mut budget = Budget::new(allowance, control);
    while let Some((taken, times, size)) = waiting.pop_front() {
        let is_worthwhile = taken.is_empty() || size > WORTH_FOLDING * matrix.entry_count() as f64;
        if budget.is_spent() || !is_worthwhile || times > MOST_TIMES {
            tasks.push(Task::new(&taken, &[], times));
            continue;
        }
        let Some(rest) = Reduction::of(matrix, &taken, &[]) else {
            continue;
        };
        let orbits = best_orbits(&rest.inner, &mut budget).unwrap_or_default();
        let options: usize = orbits.iter().map(Vec::len).sum();
        if 4 * orbits.len() > 3 * options || orbits.is_empty() {
            tasks.push(Task::new(&taken, &[], times));
            continue;
        }
        for orbit in orbits {
            let taken = [&taken[..], &[rest.options[orbit[0] as usize]]].concat();
            waiting.push_back((taken, times * orbit.len() as u64, size / options as f64));
        }
    }
    tasks.iter().any(|task| task.times > 1).then_some(tasks)
}

/// The orbits of the options of the exactly-once item that symmetry shrinks most.
fn best_orbits(matrix: &Matrix, budget: &mut Budget) -> Option<Vec<Vec<OptionId>>> {
    let graph = Graph::of_matrix(matrix, false, budget);
    let whole = Stabiliser::new(&graph, budget)?;
    let columns = matrix.columns();
    let mut classes = FxHashMap::<Cell, (usize, usize, ItemId)>::default();
    let items = 0..matrix.item_count() as ItemId;
    for item in items.filter(|&item| matrix.item(item) == Item::EXACTLY_ONCE) {
        let first = (0, columns.ids(item).len(), item);
        classes.entry(whole.cell_of(item)).or_insert(first).0 += 1;
    }
    let mut candidates = Vec::from_iter(classes.into_values());
    candidates.retain(|&(_, length, item)| whole.ways(columns.ids(item)) < length);
    candidates.sort_unstable();
    let mut best: Option<(f64, ItemId, Stabiliser)> = None;
    for (_, length, item) in candidates.into_iter().take(CANDIDATE_ITEMS) {
        let own = whole.of_item(item, budget)?;
        // An item with few orbits is also a good one to branch on.
        let ways = own.ways(columns.ids(item)) as f64;
        let score = length as f64 / ways / ways.sqrt().sqrt();
        if ways < length as f64 && best.as_ref().is_none_or(|best| score > best.0) {
            best = Some((score, item, own));
        }
    }
    let (_, item, own) = best?;
    own.orbits(columns.ids(item), budget)
}
