//! The engines, behind one question each: list, count, optimise, sample.
//!
//! A cover is a list of options in increasing order, givens included. `Err(Stop)` means that the
//! answer is not known; `Control::progress` then says how far the search got.

mod dlx;
mod exact;
mod irredundant;
pub mod learn;
pub mod ledger;
mod optimise;
mod parallel;
mod parts;
pub mod refute;
mod residual;
mod settings;
pub mod shard;
#[cfg(any(test, feature = "fuzzing"))]
pub mod testing;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use residual::Load;
pub use settings::{Cpu, Engine, Settings};

use crate::control::Stop;
use crate::matrix::{Cost, Goal, Item, OptionId, Problem};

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
pub fn with_optimum(problem: &Problem, settings: &Settings) -> Result<Option<Problem>, Stop> {
    let mut problem = problem.clone();
    // Where no item has slack, no option can be dropped.
    let is_tight = |item: &Item| !matches!(item, Item::Primary { min, max } if min != max);
    if (settings.engine, problem.goal) == (Engine::Auto, Goal::Irredundant)
        && problem.matrix.items().iter().all(is_tight)
    {
        problem.goal = Goal::Any;
    }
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
        (_, Goal::Any) => exact::presolved(&problem, settings)?.map_or(Ok(()), |residual| {
            exact::list(&residual, settings, limit, visit)
        }),

        (_, Goal::MinCost | Goal::MaxCost) => optimise::list(&problem, settings, limit, visit),
        (_, Goal::Irredundant) => irredundant::list(&problem, settings, limit, visit),
    }
}

/// Any one cover, whatever the goal.
pub fn any_cover(problem: &Problem, settings: &Settings) -> Result<Option<Vec<OptionId>>, Stop> {
    let mut found = None;
    list(
        &Problem {
            goal: Goal::Any,
            ..problem.clone()
        },
        settings,
        Some(1),
        &mut |cover| {
            found = Some(cover.to_vec());
            ControlFlow::Break(())
        },
    )?;
    Ok(found)
}

/// Counts the goal's solutions.
pub fn count(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    let Some(problem) = with_optimum(problem, settings)? else {
        return Ok(BigUint::ZERO);
    };
    match (settings.engine, problem.goal) {
        (Engine::Dlx, _) => dlx::count(&problem, &settings.control).map(BigUint::from),
        (_, Goal::Any) => {
            ledger::Ledger::new(&problem, settings)?.finish(&problem, settings, &mut |_| {})
        }

        (_, Goal::MinCost | Goal::MaxCost) => optimise::count(&problem, settings),
        (_, Goal::Irredundant) => irredundant::count(&problem, settings),
    }
}

/// Finds a best cover under a cost goal.
pub fn optimise(problem: &Problem, settings: &Settings) -> Best {
    optimise_until(problem, settings, &|_, _| false)
}

/// Judges a cover's cost and a bound.
pub type Suffices<'a> = dyn Fn(Cost, Cost) -> bool + 'a;

/// The same, but it may stop short of a proof, as if its time were up, once what it has `suffices`.
pub fn optimise_until(problem: &Problem, settings: &Settings, suffices: &Suffices) -> Best {
    match settings.engine {
        Engine::Dlx => dlx::optimise(problem, &settings.control),
        Engine::Auto => optimise::best(problem, settings, suffices),
    }
}

/// Visits `draws` solutions, each drawn uniformly and independently, or none if there are none.
pub fn sample(
    problem: &Problem,
    settings: &Settings,
    mut draws: u64,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let Some(problem) = with_optimum(problem, settings)? else {
        return Ok(());
    };
    if (settings.engine, problem.goal) == (Engine::Auto, Goal::Any) {
        return exact::presolved(&problem, settings)?.map_or(Ok(()), |residual| {
            exact::sample(&residual, settings, draws, visit)
        });
    }
    let (total, mut rng) = (
        count(&problem, settings)?,
        fastrand::Rng::with_seed(settings.seed),
    );
    while draws > 0 && total != BigUint::ZERO {
        let covers = exact::by_position(&total, draws.min(1 << 18), &mut rng, |visit| {
            list(&problem, settings, None, visit)
        })?;
        draws -= covers.len() as u64;
        if covers.iter().try_for_each(|cover| visit(cover)).is_break() {
            break;
        }
    }
    Ok(())
}

/// Answers a series of problems on one thread, keeping its tables while they share a matrix.
#[derive(Default)]
pub struct Batch {
    tabled: exact::Tabled,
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
        let Some(trip) = (settings.engine == Engine::Auto)
            .then(|| self.tabled.answer(problem, settings, Some(wanted)))
            .flatten()
        else {
            return list(problem, settings, limit, visit);
        };
        self.chosen
            .resize(problem.matrix.option_count().div_ceil(64), 0);
        let _ = trip
            .covers
            .iter()
            .take(wanted as usize)
            .try_for_each(|cover| {
                // Sorts, and drops repeated givens.
                cover
                    .iter()
                    .for_each(|&option| self.chosen[option as usize / 64] |= 1 << (option % 64));
                self.cover.clear();
                exact::each_bit(&self.chosen, |option| self.cover.push(option as OptionId));
                self.chosen.fill(0);
                visit(&self.cover)
            });
        Ok(())
    }

    pub fn count(&mut self, problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
        let trip = (settings.engine == Engine::Auto)
            .then(|| self.tabled.answer(problem, settings, None))
            .flatten();
        trip.map_or_else(|| count(problem, settings), |trip| Ok(trip.count.into()))
    }
}
