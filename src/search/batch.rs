//! Many small problems that differ only in their givens, such as a file of puzzles.
//!
//! Building the lanes engine's masks costs more than one such search, so they are kept. A problem
//! that they do not answer quickly goes the usual way.

use std::sync::Arc;

use num_bigint::BigUint;

use super::enumerate::{Slice, each_bit, lanes};
use super::{Engine, Settings, Visitor};
use crate::control::{MILLISECOND, Stop, Work};
use crate::matrix::{Goal, Matrix, OptionId, Problem};

/// A search that takes longer may need learning or restarts.
const FUEL: Work = 10 * MILLISECOND;
/// The run's progress is behind a lock that all threads share.
const NODES_BETWEEN_REPORTS: u64 = 1 << 10;

/// Answers a series of problems on one thread.
#[derive(Default)]
pub struct Batch {
    matrix: Option<Arc<Matrix>>,
    engine: Option<lanes::Series>,
    slice: Slice,
    nodes: u64,
    /// A bit for each option, all clear between covers.
    chosen: Vec<u64>,
    cover: Vec<OptionId>,
}

impl Batch {
    pub fn list(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let wanted = limit.unwrap_or(u64::MAX);
        if !self.search(problem, settings, Some(wanted)) {
            return super::list(problem, settings, limit, visit);
        }
        self.chosen
            .resize(problem.matrix.option_count().div_ceil(64), 0);
        for cover in self.slice.covers.iter().take(wanted as usize) {
            // Sorts, and drops repeated givens.
            for &option in cover {
                self.chosen[option as usize / 64] |= 1 << (option % 64);
            }
            self.cover.clear();
            each_bit(&self.chosen, |option| self.cover.push(option as OptionId));
            self.chosen.fill(0);
            if visit(&self.cover).is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn count(&mut self, problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
        match self.search(problem, settings, None) {
            true => Ok(self.slice.count.into()),
            false => super::count(problem, settings),
        }
    }

    /// Counts the covers, or keeps `wanted` of them. Says whether `slice` now holds the answer.
    fn search(&mut self, problem: &Problem, settings: &Settings, wanted: Option<u64>) -> bool {
        let matrix = &problem.matrix;
        let is_pure_cover = problem.goal == Goal::Any && matrix.connections().is_empty();
        let may_use_lanes = settings.engine == Engine::Auto && settings.tuning.lanes;
        if !is_pure_cover || !may_use_lanes || !problem.taken.is_empty() {
            return false;
        }
        if !self
            .matrix
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, matrix))
        {
            self.engine = lanes::suits(matrix).then(|| lanes::Series::new(matrix, settings.cpu));
            self.matrix = Some(matrix.clone());
        }
        let Some(engine) = &mut self.engine else {
            return false;
        };
        self.slice.restart(FUEL, wanted);
        let is_finished = engine.solve(&problem.given, &problem.forbidden, &mut self.slice);
        self.nodes += self.slice.guesses + 1;
        if self.nodes > NODES_BETWEEN_REPORTS {
            let mut progress = settings.control.progress();
            progress.engine = "lanes";
            progress.nodes += std::mem::take(&mut self.nodes);
        }
        is_finished || wanted.is_some_and(|wanted| self.slice.count >= wanted)
    }
}
