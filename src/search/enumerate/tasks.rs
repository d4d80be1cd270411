//! Lists the covers of some tasks, in the order of the tree.

use std::ops::ControlFlow;

use super::dfs::Dfs;
use super::pool::{Pool, Round, rounds};
use super::sparse::Tables;
use super::tree::Task;
use crate::control::Stop;
use crate::matrix::{Matrix, OptionId};
use crate::search::Settings;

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
