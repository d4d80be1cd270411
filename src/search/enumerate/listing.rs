//! Visits covers in an order that depends only on the matrix, the limit and the seed.
//!
//! Restarts race the ordered search for the first cover. Their allowance follows that search's
//! guesses and not the clock, so the same one always wins.

use std::ops::ControlFlow;

use super::dfs::Dfs;
use super::estimate::guesses_in;
use super::pool::{Pool, Round, rounds};
use super::restarts::{Outcome, Restarts};
use super::sparse::Tables;
use super::tree::Task;
use crate::control::{MILLISECOND, Stop};
use crate::matrix::{Matrix, OptionId};
use crate::search::refute::Refuter;
use crate::search::{Settings, Visitor};

/// No run will list a tree with more guesses, so only its first covers matter.
const ENDLESS: f64 = 1e15;

/// Visits the covers of a presolved matrix, with their options in any order.
pub fn list(
    matrix: &Matrix,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let control = &settings.control;
    let tables = Tables::new(matrix);
    let mut dfs = Dfs::new(&tables, settings);
    let mut is_endless = || guesses_in([&Task::root()], &mut dfs, MILLISECOND / 10, 0) > ENDLESS;
    let races =
        settings.tuning.restarts && (limit.is_some() || settings.tuning.eager || is_endless());
    let mut restarts = None;
    let mut outcome = Outcome::Open;
    let mut guesses = 0;
    let mut has_found = false;
    let mut pool = Pool::new(vec![Task::root()], Some(limit.unwrap_or(u64::MAX)));
    let mut refuter = Refuter::new(matrix);
    for length in rounds() {
        let round = pool.round(&mut dfs, settings, length, &mut |slice| {
            guesses += slice.guesses_to_first.unwrap_or(slice.guesses);
            let allowance = match settings.tuning.eager {
                true => 100 * guesses,
                false => Restarts::allowance(&tables, guesses),
            };
            if races && !has_found && allowance > 0 {
                let restarts =
                    restarts.get_or_insert_with(|| Restarts::new(&tables, settings.seed));
                outcome = restarts.search(allowance, control);
                if !matches!(outcome, Outcome::Open) || control.check().is_err() {
                    return ControlFlow::Break(());
                }
            }
            has_found |= slice.count > 0;
            control.progress().solutions += slice.count as f64;
            slice.covers.iter().try_for_each(&mut *visit)
        })?;
        match (&mut outcome, round) {
            (Outcome::Found(tasks), _) => {
                control.progress().engine = "restarts";
                return list_tasks(
                    matrix,
                    std::mem::take(tasks),
                    settings,
                    limit,
                    &mut |_, cover| visit(cover),
                );
            }
            (Outcome::Open, Round::Broken) if !has_found => return control.check(),
            (_, Round::Broken | Round::Finished) => break,
            _ if !has_found && refuter.refutes(pool.work, control) => break,
            _ if limit.is_none() || !has_found => _ = pool.guesses_left(&mut dfs, settings, length),
            _ => {}
        }
    }
    Ok(())
}

/// Visits the covers of each task in turn, with the task's place.
pub fn list_tasks(
    matrix: &Matrix,
    tasks: Vec<Task>,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut dyn FnMut(usize, &[OptionId]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let tables = Tables::new(matrix);
    let mut dfs = Dfs::new(&tables, settings);
    let mut pool = Pool::new(tasks, Some(limit.unwrap_or(u64::MAX)));
    for length in rounds() {
        let round = pool.round(&mut dfs, settings, length, &mut |slice| {
            settings.control.progress().solutions += slice.count as f64;
            slice
                .covers
                .iter()
                .try_for_each(|cover| visit(slice.place, cover))
        })?;
        if round != Round::Paused {
            break;
        }
    }
    Ok(())
}
