//! Rules out options whose covers all have a mirror image without them.
//!
//! If a symmetry keeps an exactly-once item and maps one of its options to another, each cover with
//! the first has an image with the second, at the same cost. So one option of each orbit is enough
//! to decide whether there is a cover. What is left of the matrix may have symmetries of its own.

use super::graph::Graph;
use super::stabiliser::Stabiliser;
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
        let Some(orbits) = next_orbits(&rest, items, problem.goal.has_cost(), budget) else {
            break;
        };
        if orbits.iter().all(|orbit| orbit.len() == 1) {
            break;
        }
        left.extend(orbits.iter().flat_map(|orbit| rest.outer_ids(&orbit[1..])));
        if let [only] = &orbits[..] {
            taken.extend(rest.outer_ids(&only[..1]));
        }
    }
    left.split_off(problem.forbidden.len())
}

/// The orbits of the options of the item whose options look most alike.
fn next_orbits(
    rest: &Reduction,
    items: &[ItemId],
    has_costs: bool,
    budget: &mut Budget,
) -> Option<Vec<Vec<OptionId>>> {
    let graph = Graph::of_matrix(&rest.inner, has_costs, budget);
    let whole = Stabiliser::new(&graph, budget)?;
    let columns = rest.inner.columns();
    let inner = items
        .iter()
        .filter_map(|item| rest.items.binary_search(item).ok());
    let item = inner
        .map(|item| item as ItemId)
        .filter(|&item| rest.inner.item(item) == Item::EXACTLY_ONCE)
        .filter(|&item| whole.ways(columns.ids(item)) < columns.ids(item).len())
        .min_by_key(|&item| whole.ways(columns.ids(item)))?;
    whole
        .of_item(item, budget)?
        .orbits(columns.ids(item), budget)
}
