//! Solutions that vary with the seed, for about the work of finding any.
//!
//! The engines try options in their order, so they are given the options shuffled. That can lead
//! to any exact cover. But where an option may as well be left out, an engine always does the
//! same with it. There the learner first has a short try, with each option wished in or out at random.

use std::ops::ControlFlow;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::own_options;
use super::reordered::Reordered;
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Goal, Item, Literal, Problem};
use crate::search::learn::Outcome;
use crate::search::solutions::{Best, Cover, Visitor, first};
use crate::search::{Engine, Settings, learning, optimise_until};

/// The learner's try gets this much work, and this much for each entry.
const WORK_FOR_WISHES: Work = 2 * MILLISECOND;
const WORK_FOR_WISHES_PER_ENTRY: Work = 300;

fn shuffled(problem: &Problem, rng: &mut Rng) -> Reordered {
    Reordered::new(problem, |options| rng.shuffle(options))
}

/// An optimum that is known need not be proved again.
fn optimise_shuffled(problem: &Problem, settings: &Settings, rng: &mut Rng) -> Best {
    let mut shuffled = shuffled(problem, rng);
    let optimum = shuffled.problem.optimum.take();
    let is_optimum = |cost, _| Some(cost) == optimum;
    let mut best = optimise_until(&shuffled.problem, &reseeded(settings, rng), &is_optimum);
    best.cover = best.cover.map(|cover| shuffled.lift(&cover));
    best
}

fn reseeded(settings: &Settings, rng: &mut Rng) -> Settings {
    Settings {
        seed: rng.u64(..),
        start: Default::default(),
        ..settings.clone()
    }
}

/// Finds a best cover under a cost goal, and one that varies among those that tie.
pub fn optimise_varied(problem: &Problem, settings: &Settings) -> Best {
    let mut rng = Rng::with_seed(settings.seed);
    let mut best = optimise_shuffled(problem, settings, &mut rng);
    if let (Some(cover), None) = (&best.cover, best.stop) {
        let ties = Problem {
            optimum: Some(problem.matrix.total_cost(cover)),
            ..problem.clone()
        };
        best.cover = wish_at_random(&ties, settings, &mut rng).or(best.cover);
    }
    best
}

/// Visits up to `limit` different solutions. Under a cost goal the problem has its optimum.
///
/// Each is drawn afresh until one comes twice. That shows them to be few, so the rest are listed.
pub fn list_varied(
    problem: &Problem,
    settings: &Settings,
    limit: u64,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let mut rng = Rng::with_seed(settings.seed);
    let mut seen = FxHashSet::default();
    while (seen.len() as u64) < limit {
        settings.control.check()?;
        let Some(cover) = draw(problem, settings, &mut rng)? else {
            break;
        };
        if seen.contains(&cover) {
            let mut wanted = limit - seen.len() as u64;
            return shuffled(problem, &mut rng).list(
                &reseeded(settings, &mut rng),
                limit,
                &mut |cover| {
                    if wanted == 0 || seen.contains(cover) {
                        return ControlFlow::Continue(());
                    }
                    wanted -= 1;
                    visit(cover)
                },
            );
        }
        if visit(&cover).is_break() {
            break;
        }
        seen.insert(cover);
    }
    Ok(())
}

fn draw(problem: &Problem, settings: &Settings, rng: &mut Rng) -> Result<Option<Cover>, Stop> {
    if let Some(cover) = wish_at_random(problem, settings, rng) {
        return Ok(Some(cover));
    }
    if !problem.goal.has_cost() {
        return first(|visit| shuffled(problem, rng).list(&reseeded(settings, rng), 1, visit));
    }
    let best = optimise_shuffled(problem, settings, rng);
    best.stop.map_or(Ok(best.cover), Err)
}

/// A solution, if shuffling would not do and the learner finds one soon.
fn wish_at_random(problem: &Problem, settings: &Settings, rng: &mut Rng) -> Option<Cover> {
    let matrix = &problem.matrix;
    let has_slack = |item: &Item| matches!(item, Item::Primary { min, max } if min != max);
    let has_helpers = matrix.options().any(|option| matrix.is_helper(option));
    let is_shuffling_enough = match problem.goal {
        Goal::Any => !has_helpers && !matrix.items().iter().any(has_slack),
        Goal::MinCost | Goal::MaxCost => false,
        Goal::Irredundant => true,
    };
    if is_shuffling_enough || settings.engine == Engine::Dlx {
        return None;
    }
    let mut wishes = Vec::from_iter(own_options(matrix).map(|option| Literal {
        option,
        chosen: rng.bool(),
    }));
    rng.shuffle(&mut wishes);
    let mut solver = learning::solver(problem, &reseeded(settings, rng));
    solver.wish(wishes);
    let work = WORK_FOR_WISHES + WORK_FOR_WISHES_PER_ENTRY * matrix.entry_count() as Work;
    match solver.run(&[], &mut Budget::new(work, &settings.control)) {
        Outcome::Cover(cover) => Some(cover),
        Outcome::Core(_) | Outcome::Unfinished => None,
    }
}
