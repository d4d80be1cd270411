//! Irredundant covers: dancing links on each independent part, once a cover is known to exist.

use std::time::Duration;

use num_bigint::BigUint;

use super::ledger::Subproblem;
use super::parallel::in_parallel;
use super::residual::Residual;
use super::{Settings, Visitor, dlx, exact, parts};
use crate::control::Stop;
use crate::matrix::{Goal, Matrix, Problem};

/// A count that outlasts this is cut up for the threads.
const ALONE: Duration = Duration::from_millis(20);
const TASKS_PER_THREAD: usize = 32;

fn of(matrix: &Matrix) -> Problem {
    Problem::new(matrix.clone(), Goal::Irredundant)
}

/// `None` if there is no cover, which the exact engines find out far sooner.
fn residual(problem: &Problem, settings: &Settings) -> Result<Option<Residual>, Stop> {
    let cover = super::any_cover(problem, &settings.unwatched())?;
    Ok(cover.and_then(|_| Residual::new(problem)))
}

pub fn list(
    problem: &Problem,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let control = &settings.control;
    match residual(problem, settings)? {
        None => Ok(()),
        Some(residual) if !residual.required.is_empty() || !settings.tuning.parts => {
            dlx::list(problem, control, visit)
        }
        Some(residual) => parts::list_product(
            &residual,
            parts::groups(&residual.matrix),
            limit,
            control,
            visit,
            &mut |part, _, visit| dlx::list(&of(&part.matrix), control, visit),
        ),
    }
}

pub fn count(problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
    match residual(problem, settings)? {
        None => Ok(BigUint::ZERO),
        Some(residual) if !residual.required.is_empty() => {
            dlx::count(problem, &settings.control).map(BigUint::from)
        }
        Some(residual) => parts::groups(&residual.matrix)
            .into_iter()
            .map(|group| count_part(&parts::extract(&residual.matrix, group).matrix, settings))
            .product(),
    }
}

fn count_part(matrix: &Matrix, settings: &Settings) -> Result<BigUint, Stop> {
    let (problem, control) = (of(matrix), &settings.control);
    let patience = if settings.tuning.eager {
        Duration::ZERO
    } else {
        ALONE
    };
    let alone = if settings.threads > 1 {
        control.unwatched().within(patience)
    } else {
        control.clone()
    };
    if let Ok(count) = alone.check().and_then(|()| dlx::count(&problem, &alone)) {
        return Ok(count.into());
    }
    control.check()?;
    let (tasks, ids) = (
        exact::split(
            matrix,
            exact::Task::root(),
            TASKS_PER_THREAD * settings.threads,
            false,
            settings,
        )?,
        Vec::from_iter(matrix.options()),
    );
    let mut jobs = Vec::from_iter(
        tasks
            .iter()
            .map(|(task, _)| (Subproblem::of(task, &ids), Ok(0))),
    );
    in_parallel(&mut jobs, settings.threads, |(task, count)| {
        *count = dlx::count(&task.narrow(&problem), control)
    });
    jobs.into_iter()
        .map(|(_, count)| count.map(BigUint::from))
        .sum()
}
