//! Counts by search, with symmetry to shorten it and a frontier sweep to race it.

use std::ops::ControlFlow;

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::frontier::{Rival, Sweep, Swept};
use super::listing::rounds;
use super::pool::{Pool, Round, estimate};
use super::sparse::Tables;
use super::symmetry;
use super::tree::{MILLISECOND, Task, Work};
use super::walker::Walker;
use crate::control::Stop;
use crate::matrix::Matrix;
use crate::search::Settings;
use crate::search::refute::Doubt;

/// A count in progress: the covers so far, and the tasks that hold the others.
pub struct Counted {
    pub count: BigUint,
    pub pending: Vec<Task>,
}

/// Works until nothing is pending. `paused` sees the state now and then, and on a stop.
///
/// If `is_whole`, the state stands for all the matrix's covers, so any way to count those will do.
pub fn count_tasks(
    matrix: &Matrix,
    start: Counted,
    is_whole: bool,
    settings: &Settings,
    paused: &mut dyn FnMut(&dyn Fn() -> Counted),
) -> Result<BigUint, Stop> {
    let (tuning, control) = (settings.tuning, &settings.control);
    let tables = Tables::new(matrix);
    let mut walker = Walker::new(&tables, settings);
    let mut may_start_over = is_whole
        && tuning.symmetry
        && matches!(&start.pending[..], [only] if only.shared == 0 && only.last.is_none());
    let (mut count, mut pool) = (start.count, Pool::new(start.pending, None));
    let (mut doubt, mut sweep, mut may_sweep) =
        (Doubt::new(matrix), None, is_whole && tuning.frontier);
    for length in rounds() {
        let outcome = match tuning.eager && (may_start_over || may_sweep && sweep.is_none()) {
            true => Ok(Round::Paused),
            false => pool.round(&mut walker, settings, length, &mut |trip, times| {
                count += u128::from(trip.count) * u128::from(times);
                control.progress().solutions = count.to_f64().unwrap_or(f64::MAX);
                ControlFlow::Continue(())
            }),
        };
        if outcome == Ok(Round::Finished)
            || count == BigUint::ZERO && doubt.is_proved(matrix, control)
        {
            break;
        }
        let mut pause = |count: &BigUint, pool: &Pool| {
            paused(&|| Counted {
                count: count.clone(),
                pending: pool.tasks().cloned().collect(),
            })
        };
        pause(&count, &pool);
        outcome?;
        // The first guesses are the dearest, so a short search says little about the rest.
        let work_per_guess =
            (pool.work as f64 / pool.guesses.max(1) as f64).min(60.0 + pool.work as f64 / 2e4);
        let mut work_left = pool.report_fraction(&mut walker, settings, length) * work_per_guess;
        if may_start_over
            && (tuning.eager
                || (work_left / 20.0).max(pool.work as f64) > 400.0 * matrix.entry_count() as f64)
        {
            may_start_over = false;
            let budget = if tuning.eager {
                Work::MAX
            } else {
                (work_left.min(4e9) as Work / 10)
                    .max(2500 * matrix.entry_count() as Work)
                    .min(1 << 30)
            };
            if let Some(tasks) = symmetry::representatives(matrix, budget, work_left, control) {
                work_left = work_per_guess
                    * estimate(
                        &mut walker,
                        &Vec::from_iter(&tasks),
                        MILLISECOND / 4,
                        &mut Rng::with_seed(0),
                    );
                (count, pool) = (BigUint::ZERO, Pool::new(tasks, None));
            }
        }
        // Estimates of a tree tend to fall short, so the work so far counts too.
        let rival = if tuning.eager {
            f64::INFINITY
        } else {
            (work_left / settings.threads as f64).max(2.0 * pool.work as f64)
        };
        if may_sweep && rival > 2000.0 * matrix.entry_count() as f64 {
            let sweeping = sweep.get_or_insert_with(|| Sweep::new(matrix, settings.cache_bytes));
            loop {
                match sweeping.advance(
                    Rival {
                        done: pool.work as f64,
                        left: rival,
                    },
                    control,
                ) {
                    Swept::Done(count) => {
                        control.progress().engine = "frontier";
                        return Ok(count);
                    }
                    Swept::Busy if count == BigUint::ZERO && doubt.is_proved(matrix, control) => {
                        return Ok(count);
                    }
                    Swept::Busy if control.check().is_ok() => pause(&count, &pool),
                    Swept::Busy | Swept::Outrun => break,
                    Swept::TooWide => {
                        (may_sweep, sweep) = (false, None);
                        break;
                    }
                }
            }
        }
    }
    Ok(count)
}

/// The count, if the tree is vast and a sweep of fixed size finds it. No setting changes the outcome.
pub fn count_if_narrow(matrix: &Matrix, settings: &Settings) -> Result<Option<BigUint>, Stop> {
    let tables = Tables::new(matrix);
    if estimate(
        &mut Walker::new(&tables, settings),
        &[&Task::root()],
        2 * MILLISECOND,
        &mut Rng::with_seed(0),
    ) < 1e11
    {
        return Ok(None);
    }
    let mut sweep = Sweep::new(matrix, 512 << 20);
    loop {
        match sweep.advance(
            Rival {
                done: 0.0,
                left: 1e12,
            },
            &settings.control,
        ) {
            Swept::Done(count) => return Ok(Some(count)),
            Swept::Busy => settings.control.check()?,
            Swept::Outrun | Swept::TooWide => return settings.control.check().map(|()| None),
        }
    }
}
