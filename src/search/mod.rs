//! The engines, behind one question each: list, count, optimise, sample.
//!
//! A cover is a list of options in increasing order, givens included. `Err(Stop)` means that the
//! answer is not known; `Control::progress` then says how far the search got.

mod columns;
mod dlx;
pub mod refute;
mod residual;
mod settings;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use columns::Columns;
pub use residual::Load;
pub use settings::{Cpu, Engine, Settings};

use crate::control::Stop;
use crate::matrix::{Cost, Goal, OptionId, Problem};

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

/// The problem with its optimum filled in, if its goal has one. `None` if there is no cover.
fn with_optimum(problem: &Problem, settings: &Settings) -> Result<Option<Problem>, Stop> {
    let mut problem = problem.clone();
    if problem.goal.has_cost() && problem.optimum.is_none() {
        let best = optimise(&problem, settings);
        best.stop.map_or(Ok(()), Err)?;
        let Some(cover) = best.cover else {
            return Ok(None);
        };
        problem.optimum = Some(problem.matrix.total_cost(&cover));
    }
    Ok(Some(problem))
}

/// Visits the goal's solutions, `limit` of them at most, in an order that threads and CPU do not change.
pub fn list(
    problem: &Problem,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    if limit == Some(0) {
        return Ok(());
    }
    let Some(problem) = with_optimum(problem, settings)? else {
        return Ok(());
    };
    let mut visited = 0;
    let visit: &mut Visitor = &mut |cover| {
        visited += 1;
        visit(cover)?;
        match limit == Some(visited) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    match (settings.engine, problem.goal) {
        (Engine::Dlx, _) => dlx::list(&problem, &settings.control, visit),
        (_, Goal::Any) => dlx::list(&problem, &settings.control, visit),

        (_, Goal::MinCost | Goal::MaxCost) => dlx::list(&problem, &settings.control, visit),
        (_, Goal::Irredundant) => dlx::list(&problem, &settings.control, visit),
    }
}

/// Counts the goal's solutions.
pub fn count(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    let Some(problem) = with_optimum(problem, settings)? else {
        return Ok(BigUint::ZERO);
    };
    match (settings.engine, problem.goal) {
        (Engine::Dlx, _) => count_by_listing(&problem, settings),
        (_, Goal::Any) => count_by_listing(&problem, settings),

        (_, Goal::MinCost | Goal::MaxCost) => count_by_listing(&problem, settings),
        (_, Goal::Irredundant) => count_by_listing(&problem, settings),
    }
}

fn count_by_listing(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    let mut count = 0u128;
    list(problem, settings, None, &mut |_| {
        count += 1;
        if count.is_multiple_of(64) {
            settings.control.progress().solutions = count as f64;
        }
        ControlFlow::Continue(())
    })?;
    Ok(count.into())
}

/// Finds a best cover under a cost goal.
pub fn optimise(problem: &Problem, settings: &Settings) -> Best {
    dlx::optimise(problem, &settings.control)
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
