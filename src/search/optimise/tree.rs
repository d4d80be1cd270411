//! The lanes of a branch and bound, of whichever kind suits the program.

use std::sync::Arc;

use super::certificate::Scale;
use super::meter::Meter;
use super::program::Program;
use super::relax::{Estimate, Relaxation};
use super::{linear_tree, priced_tree};
use crate::matrix::{Cost, OptionId};

#[derive(Clone)]
enum Kind {
    Linear(Box<linear_tree::Lane>),
    Priced(priced_tree::Lane),
}

/// One worker's open nodes.
#[derive(Clone)]
pub struct Tree {
    kind: Kind,
    pub nodes: u64,
}

/// Takes every other node but the one that is next.
fn half<T>(open: &mut Vec<T>) -> Vec<T> {
    let mut is_given = false;
    let takes = |_: &mut T| {
        is_given = !is_given;
        is_given
    };
    open.extract_if(..open.len() - 1, takes).collect()
}

impl Tree {
    /// Many cheap nodes win where the relaxation falls well short, and exact ones where it is close.
    pub fn new(
        program: &Arc<Program>,
        scale: Scale,
        relaxation: &Relaxation,
        ceiling: Cost,
    ) -> Self {
        let is_loose = ceiling as f64 + 1.0 - relaxation.value > 0.004 * relaxation.value
            && program.item_count() <= 1200
            && program.option_count() <= 20_000;
        let priced = is_loose
            .then(|| priced_tree::Lane::new(program, scale.granule, &relaxation.best_prices))
            .flatten();
        Self {
            kind: priced.map_or_else(
                || Kind::Linear(linear_tree::Lane::new(program.clone(), scale).into()),
                Kind::Priced,
            ),
            nodes: 0,
        }
    }

    /// Another lane of the same tree, with no nodes yet.
    pub fn vacant(&self) -> Self {
        let mut kind = self.kind.clone();
        match &mut kind {
            Kind::Linear(lane) => lane.open.clear(),
            Kind::Priced(lane) => lane.open.clear(),
        }
        Self { kind, nodes: 0 }
    }

    pub fn len(&self) -> usize {
        match &self.kind {
            Kind::Linear(lane) => lane.open.len(),
            Kind::Priced(lane) => lane.open.len(),
        }
    }

    /// The bound and the depth of each open node.
    pub fn open(&self) -> Vec<(Cost, usize)> {
        match &self.kind {
            Kind::Linear(lane) => lane
                .open
                .iter()
                .map(|node| (node.bound, node.path.len()))
                .collect(),
            Kind::Priced(lane) => lane
                .open
                .iter()
                .map(|node| (lane.bound(node), node.depth))
                .collect(),
        }
    }

    /// Replaces its open nodes by half of another lane's.
    pub fn share(&mut self, other: &mut Self) {
        match (&mut self.kind, &mut other.kind) {
            (Kind::Linear(lane), Kind::Linear(other)) => lane.adopt(half(&mut other.open)),
            (Kind::Priced(lane), Kind::Priced(other)) => lane.open = half(&mut other.open),
            _ => unreachable!("a tree's lanes are of one kind"),
        }
    }

    /// The relaxation at the root, if it has just been solved exactly.
    pub fn take_root(&mut self) -> Option<Estimate> {
        match &mut self.kind {
            Kind::Linear(lane) => lane.root.take(),
            Kind::Priced(_) => None,
        }
    }

    /// Gives the best cover that it finds within `ceiling`.
    pub fn run(&mut self, ceiling: Cost, meter: &mut Meter) -> Option<Vec<OptionId>> {
        let (found, nodes) = match &mut self.kind {
            Kind::Linear(lane) => lane.run(ceiling, meter),
            Kind::Priced(lane) => lane.run(ceiling, meter),
        };
        self.nodes += nodes;
        found
    }
}
