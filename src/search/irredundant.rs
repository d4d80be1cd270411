//! Irredundant covers: dancing links on each component, once a cover is known to exist.

use std::time::Duration;

use num_bigint::BigUint;

use super::enumerate::{self, Task};
use super::parallel::in_parallel;
use super::presolve::Reduction;
use super::product::Product;
use super::solutions::{Solutions, Visitor, first};
use super::{Settings, covers, dlx};
use crate::control::Stop;
use crate::matrix::{Goal, Problem};

/// A count that outlasts this is cut up for the threads.
const TIME_ALONE: Duration = Duration::from_millis(20);
const TASKS_PER_THREAD: usize = 32;

/// `None` if there is no cover, which the engines for all covers find out far sooner.
pub fn of(problem: &Problem, settings: &Settings) -> Result<Option<Product>, Stop> {
    let quiet = settings.unwatched();
    let mut any = problem.clone();
    any.goal = Goal::Any;
    let cover = match covers::of(&any, &quiet)? {
        Some(covers) => first(|visit| covers.list(&quiet, Some(1), visit))?,
        None => None,
    };
    let Some((whole, needed)) = cover.and_then(|_| Reduction::with_needed(problem)) else {
        return Ok(None);
    };
    let product = Product::new(whole, |part| Box::new(Irredundant(part)), settings);
    Ok(Some(product.posed(move |part, options| {
        let places = needed.iter().flat_map(|it| options.binary_search(it));
        part.goal = Goal::Irredundant;
        part.taken = places.map(|place| place as u32).collect();
    })))
}

struct Irredundant(Problem);

impl Solutions for Irredundant {
    fn list(&self, settings: &Settings, _: Option<u64>, visit: &mut Visitor) -> Result<(), Stop> {
        dlx::list(&self.0, &settings.control, visit)
    }

    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        let count = |problem, settings: &Settings| dlx::solutions(problem).count(settings);
        if settings.threads == 1 {
            return count(self.0.clone(), settings);
        }
        let mut briefly = settings.unwatched();
        briefly.control = briefly.control.within(TIME_ALONE);
        if !settings.tuning.eager
            && let Ok(total) = count(self.0.clone(), &briefly)
        {
            return Ok(total);
        }
        let wanted = TASKS_PER_THREAD * settings.threads;
        let tasks = enumerate::split(&self.0.matrix, vec![Task::root()], wanted, settings)?;
        let mut jobs = Vec::from_iter(tasks.iter().map(|(task, _)| (task, Ok(BigUint::ZERO))));
        in_parallel(
            &mut jobs,
            settings.threads,
            &settings.control,
            |(task, total)| {
                let (taken, left) = task.options();
                let mut narrowed = self.0.clone();
                narrowed.taken.extend(taken);
                narrowed.forbidden.extend(left);
                *total = count(narrowed, settings);
            },
        );
        jobs.into_iter().map(|(_, total)| total).sum()
    }
}
