//! Visits covers in an order that depends only on the matrix, the limit and the seed.

use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;

use super::hunter::{Hunt, Hunter};
use super::pool::{Pool, Round, estimate};
use super::sparse::Tables;
use super::tree::{MILLISECOND, Task};
use super::walker::Walker;
use crate::control::Stop;
use crate::matrix::{Matrix, OptionId};
use crate::search::refute::Doubt;
use crate::search::residual::Residual;
use crate::search::{Settings, Visitor, parts};

/// No run will list a tree with more guesses, so only its first covers matter.
const ENDLESS: f64 = 1e15;

/// Visits the covers of a residual, lifted. The visitor breaks after `limit` of them.
pub fn list(
    residual: &Residual,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let groups = if settings.tuning.parts {
        parts::groups(&residual.matrix)
    } else {
        Vec::new()
    };
    if groups.len() > 1 {
        return parts::list_product(
            residual,
            groups,
            limit,
            &settings.control,
            visit,
            &mut |part, limit, visit| list_part(&part.matrix, settings, limit, visit),
        );
    }
    let mut lifted = Vec::new();
    list_part(&residual.matrix, settings, limit, &mut |cover| {
        residual.lift_into(cover, &mut lifted);
        visit(&lifted)
    })
}

/// Visits the covers of a residual's matrix, with their options in any order.
pub fn list_part(
    matrix: &Matrix,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let tables = Tables::new(matrix);
    let mut walker = Walker::new(&tables, settings);
    let hunts = settings.tuning.hunter
        && (limit.is_some()
            || settings.tuning.eager
            || estimate(
                &mut walker,
                &[&Task::root()],
                MILLISECOND / 10,
                &mut Rng::with_seed(0),
            ) > ENDLESS);
    let (mut hunter, mut hunt, mut guesses, mut has_found) = (None, Hunt::Open, 0, false);
    let mut race = |more: u64| {
        guesses += more;
        let allowance = if settings.tuning.eager {
            100 * guesses
        } else {
            Hunter::allowance(&tables, guesses)
        };
        if hunts && allowance > 0 {
            hunt = hunter
                .get_or_insert_with(|| Hunter::new(&tables, settings.seed))
                .hunt(allowance, &settings.control);
        }
        match hunt {
            Hunt::Open if allowance == 0 || settings.control.check().is_ok() => {
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        }
    };
    let (mut pool, mut doubt) = (
        Pool::new(vec![Task::root()], Some(limit.unwrap_or(u64::MAX))),
        Doubt::new(matrix),
    );
    for length in rounds() {
        let round = pool.round(&mut walker, settings, length, &mut |trip, _| {
            if !has_found {
                race(trip.guesses_to_first.unwrap_or(trip.guesses))?;
            }
            has_found |= trip.count > 0;
            settings.control.progress().solutions += trip.count as f64;
            trip.covers.iter().try_for_each(&mut *visit)
        })?;
        if round != Round::Paused || !has_found && doubt.is_proved(matrix, &settings.control) {
            break;
        }
        if limit.is_none() || !has_found {
            pool.report_fraction(&mut walker, settings, length);
        }
    }
    match hunt {
        Hunt::Found(tasks) => {
            settings.control.progress().engine = "restarts";
            visit_all(&mut walker, tasks, settings, limit, |_, cover| visit(cover))
        }
        Hunt::Open if !has_found && !pool.is_empty() => settings.control.check(),
        _ => Ok(()),
    }
}

/// The lengths of a search's rounds, between which it looks up from its work.
pub fn rounds() -> impl Iterator<Item = Duration> {
    std::iter::successors(Some(Duration::from_millis(1)), |last| {
        Some((*last * 3).min(Duration::from_millis(700)))
    })
}

/// Visits the covers of each task in turn, with the task's `times`.
fn visit_all(
    walker: &mut Walker,
    tasks: Vec<Task>,
    settings: &Settings,
    limit: Option<u64>,
    mut visit: impl FnMut(u64, &[OptionId]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let mut pool = Pool::new(tasks, Some(limit.unwrap_or(u64::MAX)));
    while Round::Paused
        == pool.round(
            walker,
            settings,
            Duration::from_secs(1),
            &mut |trip, times| {
                settings.control.progress().solutions += trip.count as f64;
                trip.covers.iter().try_for_each(|cover| visit(times, cover))
            },
        )?
    {}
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
    // A listed task stands only for itself, so `times` is free to carry its place.
    let tasks = (0..).zip(tasks).map(|(times, task)| Task { times, ..task });
    let mut walker = Walker::new(&tables, settings);
    visit_all(
        &mut walker,
        tasks.collect(),
        settings,
        limit,
        |place, cover| visit(place as usize, cover),
    )
}
