//! A path down the tree of individualisation and refinement: single out a vertex and refine, until
//! each vertex has a cell of its own.
//!
//! The vertices singled out are a base: only the identity keeps them all.

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::Vertex;
use super::partition::{Cell, Partition, Rival, Split};
use crate::control::Budget;

const WORK_PER_VERTEX: usize = 3;

pub struct Step {
    pub vertex: Vertex,
    /// The cell that it was in.
    pub cell: Cell,
    /// How many steps had been taken when a refinement last reached that cell.
    pub reached_at: usize,
    /// Those that it made, among the path's.
    pub splits: Range<usize>,
}

pub struct Path {
    pub steps: Vec<Step>,
    pub splits: Vec<Split>,
    /// The row at the end. Each cell along the way is still a stretch of it.
    pub leaf: Vec<Vertex>,
}

/// Large cells give short paths, and marked ones tell most about the marked set.
pub fn merit(partition: &Partition, cell: Cell) -> impl Ord + use<> {
    let is_marked = (cell as usize) < partition.marked;
    (is_marked, partition.range(cell).len(), Reverse(cell))
}

impl Path {
    /// Leaves the partition discrete. It keeps to the cells that the latest steps have reached, so
    /// that one independent part of the graph is settled before another is begun.
    pub fn descend(partition: &mut Partition, budget: &mut Budget) -> Option<Self> {
        budget.spend(WORK_PER_VERTEX * partition.row.len())?;
        let mut steps = Vec::new();
        let mut agenda = Vec::new();
        let mut reached = partition.open_cells();
        loop {
            reached.retain(|&cell| partition.is_open(cell));
            reached.sort_unstable_by_key(|&cell| merit(partition, cell));
            reached.dedup();
            agenda.extend(reached.iter().map(|&cell| (cell, steps.len())));
            while agenda.pop_if(|it| !partition.is_open(it.0)).is_some() {}
            let Some(&(cell, reached_at)) = agenda.last() else {
                return Some(Self {
                    steps,
                    splits: partition.splits.clone(),
                    leaf: partition.row.clone(),
                });
            };
            let vertex = partition.row[partition.range(cell).end - 1];
            let before = partition.splits.len();
            partition.single_out(vertex, Rival::NONE, budget)?;
            steps.push(Step {
                vertex,
                cell,
                reached_at,
                splits: before..partition.splits.len(),
            });
            reached.clone_from(&partition.reached);
        }
    }
}
