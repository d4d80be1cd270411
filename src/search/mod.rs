//! The engines, behind one question each: list, count, optimise, sample.
//!
//! A cover is a list of options in increasing order, givens included. `Err(Stop)` means that the
//! answer is not known; `Control::progress` then says how far the search got.

mod settings;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use settings::{Cpu, Engine, Settings};

use crate::control::Stop;
use crate::matrix::{Cost, OptionId, Problem};

/// Receives each solution on the calling thread, and may end the search.
pub type Visitor<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

/// The result of a search for the best cover. With no cover and no stop, none exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Best {
    pub cover: Option<Vec<OptionId>>,
    /// No cover is better than this. It is the cover's cost if the search finished.
    pub bound: Option<Cost>,
    /// Why the search ended short of a proof.
    pub stop: Option<Stop>,
}

/// Visits the goal's solutions, `limit` of them at most, in an order that threads and CPU do not change.
pub fn list(
    _problem: &Problem,
    _settings: &Settings,
    _limit: Option<u64>,
    _visit: &mut Visitor,
) -> Result<(), Stop> {
    todo!()
}

/// Counts the goal's solutions.
pub fn count(_problem: &Problem, _settings: &Settings) -> Result<BigUint, Stop> {
    todo!()
}

/// Finds a best cover under a cost goal.
pub fn optimise(_problem: &Problem, _settings: &Settings) -> Best {
    todo!()
}

/// Visits `draws` solutions, each drawn uniformly and independently, or none if there are none.
pub fn sample(
    _problem: &Problem,
    _settings: &Settings,
    _draws: u64,
    _visit: &mut Visitor,
) -> Result<(), Stop> {
    todo!()
}

/// Answers a series of problems on one thread, keeping its tables while they share a matrix.
#[derive(Default)]
pub struct Batch {}

impl Batch {
    pub fn list(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        list(problem, settings, limit, visit)
    }

    pub fn count(&mut self, problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
        count(problem, settings)
    }
}
