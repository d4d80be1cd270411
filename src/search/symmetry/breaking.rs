//! Rules out options whose covers all have a mirror image without them.
//!
//! If a symmetry keeps an exactly-once item and maps one of its options to another, each cover with
//! the first has an image with the second, at the same cost. So one option of each orbit is enough
//! to decide whether there is a cover. What is left of the matrix may have symmetries of its own.

use super::graph::Graph;
use crate::control::Budget;
use crate::matrix::{Item, ItemId, OptionId, Problem};
use crate::search::presolve::Reduction;

/// Options that can all be forbidden, and still leave a cover of each cost that there is.
/// They are options of `items`, and of the earlier ones where there is a choice.
pub fn dispensable(problem: &Problem, items: &[ItemId], budget: &mut Budget) -> Vec<OptionId> {
    if !problem.matrix.connections().is_empty() {
        return Vec::new();
    }
    let mut taken = [&problem.given[..], &problem.taken].concat();
    let mut left = problem.forbidden.clone();
    while let Some(rest) = Reduction::of(&problem.matrix, &taken, &left) {
        let mut graph = Graph::new(&rest.inner, problem.goal.has_cost(), budget);
        let Some((item, leaders)) = next_item(&rest, items, &mut graph) else {
            break;
        };
        let mut others = graph.columns.ids(item).to_vec();
        others.retain(|option| !leaders.contains(option));
        if others.is_empty() {
            break;
        }
        left.extend(rest.outer_ids(&others));
        if leaders.len() == 1 {
            taken.extend(rest.outer_ids(&leaders));
        }
    }
    left.split_off(problem.forbidden.len())
}

/// The inner item whose options look most alike, and one of them from each orbit.
fn next_item(
    rest: &Reduction,
    items: &[ItemId],
    graph: &mut Graph,
) -> Option<(ItemId, Vec<OptionId>)> {
    let colours = graph.colours()?;
    let inner = items
        .iter()
        .filter_map(|item| rest.items.binary_search(item).ok());
    let item = inner
        .map(|item| item as ItemId)
        .filter(|&item| rest.inner.item(item) == Item::EXACTLY_ONCE)
        .filter(|&item| graph.ways(item, &colours) < graph.columns.ids(item).len())
        .min_by_key(|&item| graph.ways(item, &colours))?;
    let colours = graph.singled_out(&colours, item as usize)?;
    let orbits = graph.orbits(item, &colours).into_iter();
    Some((item, orbits.map(|(leader, _)| leader).collect()))
}
