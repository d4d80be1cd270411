//! Counts one of each set of symmetric branches.
//!
//! If a symmetry keeps an item and maps one of its options to another, both have as many covers.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::graph::{Colours, Graph};
use crate::control::{Budget, Control, Work};
use crate::matrix::{Item, ItemId, Matrix};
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
        let mut graph = Graph::new(&rest.inner, false, &mut budget);
        let best = best_item(&rest.inner, &mut graph);
        let orbits = best.map_or(Vec::new(), |(item, colours)| graph.orbits(item, &colours));
        let options: u64 = orbits.iter().map(|(_, members)| members).sum();
        if 4 * orbits.len() as u64 > 3 * options || orbits.is_empty() {
            tasks.push(Task::new(&taken, &[], times));
            continue;
        }
        for (option, members) in orbits {
            let taken = [&taken[..], &[rest.options[option as usize]]].concat();
            waiting.push_back((taken, times * members, size / options as f64));
        }
    }
    tasks.iter().any(|task| task.times > 1).then_some(tasks)
}

/// The exactly-once item that symmetry shrinks most, and the colours with it singled out.
fn best_item(matrix: &Matrix, graph: &mut Graph) -> Option<(ItemId, Colours)> {
    let colours = graph.colours()?;
    let mut classes = FxHashMap::<u64, (usize, usize, ItemId)>::default();
    let items = 0..matrix.item_count() as ItemId;
    for item in items.filter(|&item| matrix.item(item) == Item::EXACTLY_ONCE) {
        let first = (0, graph.columns.ids(item).len(), item);
        classes.entry(colours[item as usize]).or_insert(first).0 += 1;
    }
    let mut candidates = Vec::from_iter(classes.into_values());
    candidates.retain(|&(_, length, item)| graph.ways(item, &colours) < length);
    candidates.sort_unstable();
    let mut best: Option<(f64, ItemId, Colours)> = None;
    for (members, length, item) in candidates.into_iter().take(CANDIDATE_ITEMS) {
        let Some(own) = (if members == 1 {
            Some(colours.clone())
        } else {
            graph.singled_out(&colours, item as usize)
        }) else {
            break;
        };
        // An item with few orbits is also a good one to branch on.
        let ways = graph.ways(item, &own) as f64;
        let score = length as f64 / ways / ways.sqrt().sqrt();
        if ways < length as f64 && best.as_ref().is_none_or(|best| score > best.0) {
            best = Some((score, item, own));
        }
    }
    best.map(|(_, item, colours)| (item, colours))
}
