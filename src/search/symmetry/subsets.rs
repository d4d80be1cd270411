//! Counts with all of a small group, where no item is kept by all of it.
//!
//! Every cover has an option of an unmet item. Take the first of that item's orbits that a cover
//! meets, and the subset of it that the cover holds. Symmetric subsets have as many covers, so one of
//! each class is searched.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::group::Group;
use super::orbital::{orbits_meeting, unmet};
use crate::control::Budget;
use crate::matrix::{Matrix, OptionId};
use crate::search::enumerate::Task;
use crate::search::presolve::Load;

/// So many items are tried as the one to branch on.
const CANDIDATE_ITEMS: usize = 3;
const LONGEST_ORBIT: usize = 48;
const MOST_SUBSETS: usize = 2000;
const WORK_PER_SUBSET: usize = 500;

/// Some plans. Each has tasks whose counts, each taken `times` times, add up to the matrix's, and
/// some task that is taken at least `least_times`.
pub fn by_subsets(matrix: &Matrix, least_times: u64, budget: &mut Budget) -> Vec<Vec<Task>> {
    if least_times > LONGEST_ORBIT as u64 {
        return Vec::new();
    }
    let graph = Graph::of_matrix(matrix, false, budget);
    let Some(group) =
        Group::of(&graph, budget).filter(|it| it.capped_order() as u64 >= least_times)
    else {
        return Vec::new();
    };
    let all = group.orbits_among(matrix.options());
    let columns = matrix.columns();
    let mut seen = FxHashSet::default();
    let items = unmet(matrix).filter(|&item| seen.insert(group.leader(graph.vertex_of(item))));
    let mut candidates =
        Vec::from_iter(items.map(|it| orbits_meeting(columns.ids(it), &group, &all)));
    candidates.retain(|orbits| orbits.iter().all(|orbit| orbit.len() <= LONGEST_ORBIT));
    candidates.sort_by_key(Vec::len);
    let plans = candidates.iter().take(CANDIDATE_ITEMS);
    let plans = plans.filter_map(|orbits| plan(matrix, &group, orbits, budget));
    plans
        .filter(|plan| plan.iter().any(|task| task.times >= least_times))
        .collect()
}

fn plan(
    matrix: &Matrix,
    group: &Group,
    orbits: &[&[OptionId]],
    budget: &mut Budget,
) -> Option<Vec<Task>> {
    let mut tasks = Vec::new();
    let mut earlier = Vec::new();
    let mut loads = Vec::from_iter(matrix.items().iter().map(|&item| Load::of(item)));
    for &orbit in orbits {
        let mut subsets = Vec::new();
        extend(matrix, orbit, &mut Vec::new(), &mut loads, &mut subsets)?;
        budget.spend(WORK_PER_SUBSET * subsets.len() * group.generators.len())?;
        let mut seen = FxHashSet::default();
        for subset in subsets {
            if !seen.contains(&subset) {
                let class = class_of(&subset, group);
                let others = orbit.iter().filter(|option| !subset.contains(option));
                let left = Vec::from_iter(earlier.iter().chain(others).copied());
                budget.charge(4 * left.len());
                tasks.push(Task::new(&subset, &left, class.len() as u64));
                seen.extend(class);
            }
        }
        earlier.extend(orbit);
    }
    Some(tasks)
}

/// Adds each subset that has `chosen`, one or more of `rest`, and no clash. `None` if they are many.
fn extend(
    matrix: &Matrix,
    rest: &[OptionId],
    chosen: &mut Vec<OptionId>,
    loads: &mut [Load],
    subsets: &mut Vec<Vec<OptionId>>,
) -> Option<()> {
    for (at, &option) in rest.iter().enumerate() {
        let uses = Vec::from_iter(
            matrix
                .entries(option)
                .map(|it| (it, loads[it.item as usize])),
        );
        if uses.iter().all(|&(entry, load)| load.admits(entry)) {
            chosen.push(option);
            subsets.push(chosen.clone());
            (subsets.len() <= MOST_SUBSETS).then_some(())?;
            (uses.iter()).for_each(|&(entry, load)| loads[entry.item as usize] = load.with(entry));
            extend(matrix, &rest[at + 1..], chosen, loads, subsets)?;
            (uses.iter()).for_each(|&(entry, load)| loads[entry.item as usize] = load);
            chosen.pop();
        }
    }
    Some(())
}

/// The images of a set, each in increasing order.
fn class_of(subset: &[OptionId], group: &Group) -> IndexSet<Vec<OptionId>> {
    let mut class = IndexSet::from([subset.to_vec()]);
    let mut at = 0;
    while let Some(member) = class.get_index(at).cloned() {
        for generator in &group.generators {
            let mut image = Vec::from_iter(member.iter().map(|&option| generator.image(option)));
            image.sort_unstable();
            class.insert(image);
        }
        at += 1;
    }
    class
}
