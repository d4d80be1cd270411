//! The engines, behind one function for each question: list, count, sample, optimise.
//!
//! A cover is a list of options in increasing order, givens included. `Err(Stop)` means that the
//! answer is not known; `Control::progress` then says how far the search got.
//!
//! Calls run one way. `batch`, `resumable` and `shard` pose a `Question`; `question` picks the
//! engines; and those use only the modules below them.

mod batch;
mod circuit;
mod count;
mod covers;
mod distinct;
mod dlx;
mod enumerate;
mod folding;
mod irredundant;
pub mod learn;
mod learning;
mod linear;
mod listing;
mod local;
mod optimise;
mod ordered;
mod orders;
mod parallel;
mod presolve;
mod product;
mod question;
mod race;
pub mod refute;
pub mod resumable;
pub mod setting;
mod settings;
pub mod shard;
mod solutions;
mod symmetry;
#[cfg(any(test, feature = "fuzzing"))]
pub mod testing;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

pub use batch::Batch;
pub use distinct::Symmetries;
pub use presolve::{Load, Reduction, components};
use question::Question;
pub use question::optimise_until;
pub use settings::{Cpu, Engine, Settings};
pub use solutions::{Best, Visitor};

use crate::control::Stop;
use crate::matrix::{Goal, OptionId, Problem};

/// Visits the goal's solutions, `limit` of them at most, in an order that threads and CPU do not change.
pub fn list(
    problem: &Problem,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let question = Question::settle(problem, settings)?;
    question.map_or(Ok(()), |question| question.list(settings, limit, visit))
}

/// Counts the goal's solutions.
pub fn count(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    let question = Question::settle(problem, settings)?;
    question.map_or(Ok(BigUint::ZERO), |question| question.count(settings))
}

/// Visits `draws` solutions, each drawn uniformly and independently, or none if there are none.
pub fn sample(
    problem: &Problem,
    settings: &Settings,
    draws: u64,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let question = Question::settle(problem, settings)?;
    question.map_or(Ok(()), |question| question.sample(settings, draws, visit))
}

/// Finds a best cover under a cost goal.
pub fn optimise(problem: &Problem, settings: &Settings) -> Best {
    optimise_until(problem, settings, &|_, _| false)
}

/// Any one cover, whatever the goal.
pub fn any_cover(problem: &Problem, settings: &Settings) -> Result<Option<Vec<OptionId>>, Stop> {
    let mut problem = problem.clone();
    problem.goal = Goal::Any;
    solutions::first(|visit| list(&problem, settings, Some(1), visit))
}

/// The problem with its optimum filled in, if its goal has one. `None` if there is no cover.
pub fn with_optimum(problem: &Problem, settings: &Settings) -> Result<Option<Problem>, Stop> {
    let question = Question::settle(problem, settings)?;
    Ok(question.map(|question| question.problem().clone()))
}
