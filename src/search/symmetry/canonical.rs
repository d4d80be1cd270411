//! A canonical form: the same for two graphs, with their marked sets, just when they are isomorphic.
//!
//! Each leaf of the tree of individualisation and refinement numbers the vertices. Of the children
//! of a node only those with the least splits count, and one of each orbit stands for the others.
//! Neither rule looks at the old numbers. The form is the least digest of the graph as a leaf numbers it.

use sha2::{Digest as _, Sha256};

use super::automorphisms::{Chain, Fork};
use super::graph::{Graph, Vertex};
use super::group::Group;
use super::partition::{Partition, Rival};
use super::path::merit;
use crate::control::Budget;

const WORK_PER_EDGE: usize = 15;

pub type Form = [u8; 32];

/// The form, and the group that keeps the marked set. `None` past the budget.
pub fn canonical(graph: &Graph, marked: &[Vertex], budget: &mut Budget) -> Option<(Form, Group)> {
    let mut partition = Partition::new(graph, marked, budget)?;
    let chain = Chain::of(&mut partition, budget)?;
    let group = chain.group.clone();
    Some((least_form(&mut partition, Some(chain), budget)?, group))
}

/// `chain` is the partition's, or `None` if that is known to have no symmetry.
fn least_form(
    partition: &mut Partition,
    mut chain: Option<Chain>,
    budget: &mut Budget,
) -> Option<Form> {
    loop {
        let fork = match chain {
            Some(chain) => follow(partition, chain, budget)?,
            None => Fork {
                leaders: best_cell(partition),
                is_rigid: true,
                ..Fork::default()
            },
        };
        let children = least_splitting(partition, fork.leaders, budget)?;
        let enter = |partition: &mut Partition, child, budget: &mut Budget| {
            partition.single_out(child, Rival::NONE, budget)?;
            match fork.is_rigid {
                true => Some(None),
                false => Chain::of(partition, budget).map(Some),
            }
        };
        let start = partition.splits.len();
        let Some((&last, others)) = children.split_last() else {
            return digest(partition, budget);
        };
        if others.is_empty() {
            chain = enter(partition, last, budget)?;
            continue;
        }
        let mut least = [u8::MAX; 32];
        for child in children {
            let chain = enter(partition, child, budget)?;
            least = least.min(least_form(partition, chain, budget)?);
            partition.undo_to(start);
        }
        return Some(least);
    }
}

/// Takes the steps at which every child is alike. If that is all of them, the fork has no children.
fn follow(partition: &mut Partition, chain: Chain, budget: &mut Budget) -> Option<Fork> {
    let steps = chain.path.steps;
    let forced = chain.fork.as_ref().map_or(steps.len(), |fork| fork.depth);
    for step in &steps[..forced] {
        partition.single_out(step.vertex, Rival::NONE, budget)?;
    }
    Some(chain.fork.unwrap_or_default())
}

fn best_cell(partition: &Partition) -> Vec<Vertex> {
    let cells = partition.open_cells().into_iter();
    let best = cells.max_by_key(|&cell| merit(partition, cell));
    best.map_or(Vec::new(), |cell| partition.members(cell).to_vec())
}

fn least_splitting(
    partition: &mut Partition,
    children: Vec<Vertex>,
    budget: &mut Budget,
) -> Option<Vec<Vertex>> {
    let start = partition.splits.len();
    let mut least = Vec::new();
    let mut splits = Vec::new();
    for child in children {
        let rival = match least.is_empty() {
            true => Rival::NONE,
            false => Rival {
                splits: &splits,
                ends: |order| order.is_gt(),
            },
        };
        let order = partition.single_out(child, rival, budget)?;
        if least.is_empty() || order.is_lt() {
            splits = partition.splits[start..].to_vec();
            least = vec![child];
        } else if order.is_eq() {
            least.push(child);
        }
        partition.undo_to(start);
    }
    Some(least)
}

/// Of the graph with each vertex numbered by its place.
fn digest(partition: &Partition, budget: &mut Budget) -> Option<Form> {
    let Graph {
        kinds, neighbours, ..
    } = partition.graph;
    budget.spend(WORK_PER_EDGE * (neighbours.entry_count() + kinds.len()))?;
    let mut bytes = Vec::from((partition.marked as u64).to_le_bytes());
    let mut edges = Vec::new();
    for (place, &vertex) in (0..).zip(&partition.row) {
        let others = neighbours.tagged(vertex);
        let others = others.map(|(other, tag)| (partition.place_of(other), tag));
        edges.clear();
        edges.extend(others.filter(|&(other, _)| other > place));
        edges.sort_unstable();
        bytes.extend(kinds[vertex as usize].to_le_bytes());
        bytes.extend((edges.len() as u32).to_le_bytes());
        for &(other, tag) in &edges {
            bytes.extend(other.to_le_bytes());
            if !neighbours.is_plain() {
                bytes.extend(tag.weight().to_le_bytes());
            }
        }
    }
    Some(Sha256::digest(bytes).into())
}
