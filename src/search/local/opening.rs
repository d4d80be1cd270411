//! A first try at a problem that is mostly gates, before anything is set up for a tree search.
//!
//! On a large one, presolving alone takes longer than local search needs for a cover.

use super::{LocalSearch, may_pay};
use crate::control::{Budget, Stop, Work};
use crate::matrix::{Problem, Verifier};
use crate::search::Settings;
use crate::search::circuit::Circuit;
use crate::search::presolve::Reduction;
use crate::search::refute::pigeonhole;
use crate::search::solutions::Cover;

/// A smaller matrix is left to the race, which costs it little.
const FEWEST_ENTRIES: usize = 2000;
/// The search ends after a turn of this much work for each entry that gains nothing.
const TURN_PER_ENTRY: Work = 300;

pub enum Opening {
    Cover(Cover),
    Refuted,
    Undecided,
}

/// Looks for a counting argument, and then for a cover. The goal is `Any`.
pub fn open(problem: &Problem, settings: &Settings) -> Result<Opening, Stop> {
    let matrix = &*problem.matrix;
    let is_due = matrix.entry_count() >= FEWEST_ENTRIES && Circuit::may_be_mostly_gates(matrix);
    let is_due = settings.tuning.eager || is_due && may_pay(matrix);
    if !is_due || !settings.tuning.local_search {
        return Ok(Opening::Undecided);
    }
    let settled = [&problem.given, &problem.taken, &problem.forbidden];
    let reduction = match settled.iter().all(|options| options.is_empty()) {
        true => None,
        false => match Reduction::new(problem) {
            None => return Ok(Opening::Refuted),
            reduction => reduction,
        },
    };
    let matrix = reduction.as_ref().map_or(matrix, |rest| &rest.inner);
    let control = &settings.control;
    let circuit = Circuit::new(matrix, &mut Budget::unlimited(control));
    control.check()?;
    let Some(circuit) = circuit.filter(|it| it.is_mostly_gates() || settings.tuning.eager) else {
        return Ok(Opening::Undecided);
    };
    if pigeonhole::find(&circuit).is_some() {
        control.progress().engine = "counting argument";
        return Ok(Opening::Refuted);
    }
    control.check()?;
    let turn = TURN_PER_ENTRY * matrix.entry_count() as Work;
    let Some(mut cover) = descend(LocalSearch::new(circuit, settings.seed), turn, settings)? else {
        return Ok(Opening::Undecided);
    };
    if let Some(reduction) = reduction {
        cover = reduction.lift(&cover);
    }
    debug_assert_eq!(Verifier::default().verify(problem, &cover), Ok(()));
    Ok(Opening::Cover(cover))
}

/// Searches for as long as ever fewer rules are broken.
fn descend(
    mut search: LocalSearch,
    turn: Work,
    settings: &Settings,
) -> Result<Option<Cover>, Stop> {
    let control = &settings.control;
    control.progress().engine = "local search";
    let mut patience = settings.patience;
    loop {
        let before = search.fewest_broken;
        let cover = search.run(&mut Budget::new(turn.min(patience), control));
        patience = patience.saturating_sub(turn);
        if cover.is_some() {
            return Ok(cover);
        }
        control.check()?;
        if search.fewest_broken == before {
            return Ok(None);
        }
    }
}
