//! Every question answered by the learning engine alone. It is also the one fast engine for
//! connections.
//!
//! It lists by ruling out each cover that it finds, and optimises by demanding a better one until
//! none is left.

use std::ops::ControlFlow;

use super::Settings;
use super::learn::{Assumption, Outcome, Setup, Solver};
use super::solutions::{Best, Cover, Solutions, Suffices, Visitor};
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Cost, Goal, Item, Literal, Problem};

const WORK_BETWEEN_REPORTS: Work = 50 * MILLISECOND;
/// Each of the two tries at a cover near a start gets this much, and this much for each entry.
const WORK_NEAR_START: Work = 300 * MILLISECOND;
const WORK_NEAR_START_PER_ENTRY: Work = 500;

pub fn solver(problem: &Problem, settings: &Settings) -> Solver {
    let setup = Setup {
        seed: settings.seed,
        tuning: settings.tuning.learner,
        ..Setup::default()
    };
    Solver::new(problem, &setup)
}

fn next_cover(solver: &mut Solver, settings: &Settings) -> Result<Option<Cover>, Stop> {
    let control = &settings.control;
    loop {
        let before = solver.decisions();
        let outcome = solver.run(&[], &mut Budget::new(WORK_BETWEEN_REPORTS, control));
        let mut progress = control.progress();
        progress.engine = "learn";
        progress.nodes += solver.decisions() - before;
        match outcome {
            Outcome::Cover(cover) => return Ok(Some(cover)),
            Outcome::Core(_) => return Ok(None),
            Outcome::Unfinished => control.check()?,
        }
    }
}

pub fn solutions(problem: Problem) -> Box<dyn Solutions> {
    Box::new(Learning(problem))
}

struct Learning(Problem);

impl Solutions for Learning {
    fn list(&self, settings: &Settings, _: Option<u64>, visit: &mut Visitor) -> Result<(), Stop> {
        let problem = &self.0;
        let mut solver = solver(problem, settings);
        while let Some(mut cover) = next_cover(&mut solver, settings)? {
            let mut is_solution = true;
            if problem.goal == Goal::Irredundant {
                is_solution = drop_redundant(problem, &mut cover);
                // Any cover that holds all of this one is redundant, or is this one.
                solver.add_clause(cover.iter().map(|&option| Literal {
                    option,
                    chosen: false,
                }));
            } else {
                solver.exclude_cover();
            }
            settings.control.progress().solutions += f64::from(is_solution);
            if is_solution && visit(&cover) == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }
}

/// Drops options from a cover until each is needed, given or taken. Says whether the taken ones
/// are needed too.
pub fn drop_redundant(problem: &Problem, cover: &mut Cover) -> bool {
    let matrix = &problem.matrix;
    let mut totals = vec![0u64; matrix.item_count()];
    for entry in cover.iter().flat_map(|&option| matrix.entries(option)) {
        totals[entry.item as usize] += entry.weight();
    }
    let is_needed = |option, totals: &[u64]| {
        let is_short = |item: Item, total| matches!(item, Item::Primary { min, .. } if total < min);
        let mut entries = matrix.entries(option);
        entries.any(|it| is_short(matrix.item(it.item), totals[it.item as usize] - it.weight()))
            || problem.given.contains(&option)
    };
    cover.retain(|&option| {
        let is_kept = is_needed(option, &totals) || problem.taken.contains(&option);
        for entry in matrix.entries(option).filter(|_| !is_kept) {
            totals[entry.item as usize] -= entry.weight();
        }
        is_kept
    });
    problem
        .taken
        .iter()
        .all(|&option| is_needed(option, &totals))
}

/// Improves on `start`, if there is one. No cover is better than `bound`.
pub fn optimise(
    problem: &Problem,
    start: Option<Cover>,
    bound: Cost,
    settings: &Settings,
    suffices: &Suffices,
) -> Best {
    let mut solver = solver(problem, settings);
    let mut best = Best {
        cover: start,
        bound: Some(bound),
        stop: None,
    };
    settings.control.progress().bound = best.bound;
    loop {
        let cost = best
            .cover
            .as_ref()
            .map(|cover| problem.matrix.total_cost(cover));
        if let Some((cover, cost)) = best.cover.as_ref().zip(cost) {
            settings.control.progress().best = Some(cost);
            if cost == bound || suffices(cost, bound) {
                return best;
            }
            solver.prefer(cover);
            solver.bound_cost(cost - problem.goal.sign());
        }
        match next_cover(&mut solver, settings) {
            Ok(Some(cover)) => best.cover = Some(cover),
            Ok(None) => {
                return Best {
                    bound: cost,
                    ..best
                };
            }
            Err(stop) => {
                return Best {
                    stop: Some(stop),
                    ..best
                };
            }
        }
    }
}

/// A cover that keeps much of `settings.start`, if one is found soon. It assumes all of the start,
/// and gives up those parts that each contradiction rests on.
pub fn near_start(problem: &Problem, settings: &Settings) -> Option<Cover> {
    let is_known = |literal: &Literal| problem.matrix.options().contains(&literal.option);
    let start = Vec::from_iter(settings.start.iter().copied().filter(is_known));
    start.first()?;
    let mut solver = solver(problem, settings);
    let chosen = start.iter().filter(|literal| literal.chosen);
    solver.prefer(&Vec::from_iter(chosen.map(|literal| literal.option)));
    let work = WORK_NEAR_START + WORK_NEAR_START_PER_ENTRY * problem.matrix.entry_count() as Work;
    let mut budget = Budget::new(work, &settings.control);
    let mut kept = Vec::from_iter(start.into_iter().map(Assumption::Option));
    loop {
        match solver.run(&kept, &mut budget) {
            Outcome::Cover(cover) => return Some(cover),
            Outcome::Core(mut core) if !core.is_empty() => {
                core.sort_unstable();
                kept.retain(|assumption| core.binary_search(assumption).is_err());
            }
            Outcome::Unfinished if !kept.is_empty() => {
                kept.clear();
                budget = Budget::new(work, &settings.control);
            }
            Outcome::Core(_) | Outcome::Unfinished => return None,
        }
    }
}
