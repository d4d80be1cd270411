//! The search in a fixed order as a rival for a list's first cover, or for the proof that there is
//! none. It runs only if it looks like ending before the tree, and its share grows as it nears its end.

use num_bigint::BigUint;

use super::Ordered;
use crate::control::Work;
use crate::matrix::Matrix;
use crate::search::Settings;
use crate::search::enumerate::{Outcome, Task};
use crate::search::race::Standing;

/// A cover may come at any moment, so only this part of the tree's work counts towards planning.
const PART_FOR_PLANNING: f64 = 0.25;
/// Its work for each unit of the tree's: at first, more for the share of it that is done, and at most.
const FIRST_RATIO: f64 = 0.3;
const RISE: f64 = 1000.0;
const FLOOD: f64 = 200.0;

pub struct Rival<'a> {
    search: Ordered<'a>,
    allowance: f64,
}

impl<'a> Rival<'a> {
    pub fn new(matrix: &'a Matrix, settings: &'a Settings) -> Self {
        Self {
            search: Ordered::new(matrix, BigUint::ZERO, vec![Task::root()], settings),
            allowance: 0.0,
        }
    }

    pub fn work_left(&self) -> f64 {
        self.search.work_left()
    }

    /// Keeps pace with a tree that has just done `step` more work.
    pub fn take_turn(&mut self, tree: Standing, step: f64) -> Outcome {
        let tree_left = tree.work_left.max(tree.work);
        self.search
            .try_orders(PART_FOR_PLANNING * tree.work, tree_left);
        let left = self.work_left();
        if left >= tree_left && !self.search.settings.tuning.eager {
            return Outcome::Open;
        }
        let done = self.search.work() as f64;
        let ratio = FIRST_RATIO + RISE * done / (done + left).max(1.0);
        self.allowance += step * ratio.min(FLOOD);
        let patience = self.search.settings.patience;
        self.search.find(patience.min(self.allowance as Work))
    }
}
