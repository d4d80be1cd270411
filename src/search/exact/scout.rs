//! Serves the optimiser, in counted stretches of work: it walks all the covers where they are few,
//! and otherwise hunts for any one.

use fastrand::Rng;

use super::hunter::{Hunt, Hunter};
use super::pool::estimate;
use super::sparse::Tables;
use super::tree::{Task, Trip, Work};
use super::walker::Walker;
use crate::matrix::{Matrix, OptionId};
use crate::search::Settings;
use crate::search::residual::Residual;

/// A tree of up to so many guesses is walked in seconds.
const SMALL: f64 = 3e7;

pub struct Scout {
    residual: Residual,
    /// The first to do is last.
    pending: Vec<Task>,
    /// The guesses left, by the latest estimates.
    size: Option<f64>,
}

impl Scout {
    pub fn new(matrix: &Matrix) -> Self {
        let residual = Residual::of(matrix, &[], &[]);
        Self {
            pending: Vec::from_iter(residual.as_ref().map(|_| Task::root())),
            residual: residual.unwrap_or_default(),
            size: None,
        }
    }

    /// Whether walking the rest looks likely to end.
    pub fn is_small(&self) -> bool {
        self.size.is_some_and(|size| size < SMALL)
    }

    /// Whether another estimate might find it small after all.
    pub fn is_in_doubt(&self) -> bool {
        self.size.is_none_or(|size| size < 1e3 * SMALL)
    }

    /// Whether every cover has been seen.
    pub fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Gives the cheapest cover that it met, and the work that it did.
    pub fn run(
        &mut self,
        fuel: Work,
        seed: u64,
        settings: &Settings,
    ) -> (Option<Vec<OptionId>>, Work) {
        let matrix = &self.residual.matrix;
        let tables = Tables::new(matrix);
        let (mut walker, mut work) = (
            Walker::new(&tables, settings),
            15 * matrix.entry_count() as Work + fuel / 8,
        );
        let size = estimate(
            &mut walker,
            &Vec::from_iter(&self.pending),
            fuel / 8,
            &mut Rng::with_seed(seed),
        )
        .max(1.0);
        // Estimates scatter widely, so each only halves the distance in scale.
        self.size = Some(self.size.map_or(size, |old| (old * size).sqrt()));
        let is_small = self.is_small();
        let mut best: Option<Vec<OptionId>> = None;
        let mut walk = |task: &Task, wanted, work: &mut Work| {
            let mut trip = Trip::new(fuel.saturating_sub(*work).min(10_000_000), Some(wanted));
            let rest = walker.run(task, &mut trip);
            let cheapest = trip
                .covers
                .iter()
                .chain(best.as_deref())
                .min_by_key(|cover| matrix.total_cost(cover));
            (best, *work) = (cheapest.map(Vec::from), *work + trip.work + 100);
            rest
        };
        if is_small {
            while let Some(task) = self.pending.pop() {
                self.pending.extend(walk(&task, u64::MAX, &mut work));
                if work > fuel || settings.control.check().is_err() {
                    break;
                }
            }
        } else {
            match Hunter::new(&tables, seed).hunt(fuel, &settings.control) {
                Hunt::Found(tasks) => _ = walk(&tasks[0], 1, &mut work),
                Hunt::Exhausted => self.pending.clear(),
                Hunt::Open => work += fuel,
            }
        }
        (best.map(|cover| self.residual.lift(&cover)), work)
    }
}
