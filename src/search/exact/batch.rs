//! Tables that are kept from one problem to the next, while only the givens change.

use std::sync::Arc;

use super::lanes::{self, Lanes};
use super::tree::{MILLISECOND, Trip};
use crate::matrix::{Goal, Matrix, Problem};
use crate::search::Settings;

#[derive(Default)]
pub struct Tabled {
    matrix: Option<Arc<Matrix>>,
    engine: Option<Box<dyn Lanes>>,
    trip: Trip,
    nodes: u64,
}

impl Tabled {
    /// Counts the covers, or keeps `wanted` of them. `None` unless the tables answer it quickly.
    pub fn answer(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        wanted: Option<u64>,
    ) -> Option<&Trip> {
        (problem.goal == Goal::Any && problem.taken.is_empty() && settings.tuning.lanes)
            .then_some(())?;
        if !self
            .matrix
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &problem.matrix))
        {
            self.engine =
                lanes::suits(&problem.matrix).then(|| lanes::build(&problem.matrix, settings.cpu));
            self.matrix = Some(problem.matrix.clone());
        }
        let mut covers = std::mem::take(&mut self.trip.covers);
        covers.clear();
        self.trip = Trip {
            covers,
            ..Trip::new(10 * MILLISECOND, wanted)
        };
        let is_finished =
            self.engine
                .as_mut()?
                .solve(&problem.given, &problem.forbidden, &mut self.trip);
        self.nodes += self.trip.guesses + 1;
        if self.nodes > 1 << 10 {
            let mut progress = settings.control.progress();
            (progress.engine, progress.nodes) =
                ("lanes", progress.nodes + std::mem::take(&mut self.nodes));
        }
        (is_finished || wanted.is_some_and(|wanted| self.trip.count >= wanted))
            .then_some(&self.trip)
    }
}
