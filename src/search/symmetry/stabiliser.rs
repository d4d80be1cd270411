//! The symmetries that keep one item, and what they do to its options.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::group::Group;
use super::partition::{Cell, Partition, Rival};
use crate::control::Budget;
use crate::matrix::{ItemId, OptionId};

/// A graph's vertices in cells that the symmetries keep, with or without an item singled out.
#[derive(Clone)]
pub struct Stabiliser<'a>(Partition<'a>);

impl<'a> Stabiliser<'a> {
    /// Of nothing yet. `None` past the budget.
    pub fn new(graph: &'a Graph, budget: &mut Budget) -> Option<Self> {
        Partition::new(graph, &[], budget).map(Self)
    }

    pub fn of_item(&self, item: ItemId, budget: &mut Budget) -> Option<Self> {
        let mut partition = self.0.clone();
        let vertex = partition.graph.vertex_of(item);
        budget.spend(4 * partition.row.len())?;
        if partition.is_open(partition.cell_of(vertex)) {
            partition.single_out(vertex, Rival::NONE, budget)?;
        }
        Some(Self(partition))
    }

    /// It is the same for items that look alike.
    pub fn cell_of(&self, item: ItemId) -> Cell {
        self.0.cell_of(self.0.graph.vertex_of(item))
    }

    /// The options fall into at least so many orbits.
    pub fn ways(&self, options: &[OptionId]) -> usize {
        FxHashSet::from_iter(options.iter().map(|&option| self.0.cell_of(option))).len()
    }

    pub fn orbits(
        mut self,
        options: &[OptionId],
        budget: &mut Budget,
    ) -> Option<Vec<Vec<OptionId>>> {
        let group = Group::keeping(&mut self.0, budget)?;
        Some(group.orbits_among(options.iter().copied()))
    }
}
