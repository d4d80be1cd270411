//! The dispatcher: settles what is asked, once, and picks the engines for it.
//!
//! Every path to a list, a count or a sample goes through a `Question`, so a checkpoint or a shard
//! cannot read a goal in another way than a plain run does.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::local::{self, Opening};
use super::solutions::{Best, Nothing, Solutions, Suffices, Visitor};
use super::{Engine, Settings, covers, dlx, irredundant, learning, optimise};
use crate::control::Stop;
use crate::matrix::{Cost, Goal, Item, Matrix, OptionId, Problem};

/// Draws are made a batch at a time, of about this many options in all, which bounds memory.
const OPTIONS_DRAWN_AT_ONCE: u64 = 1 << 23;

/// A problem whose goal is in its plainest form, and whose optimum is known if it has one.
#[derive(Clone)]
pub struct Question(Problem);

/// Finds a best cover. It may stop short of a proof once what it has `suffices`.
pub fn optimise_until(problem: &Problem, settings: &Settings, suffices: &Suffices) -> Best {
    let start = learning::near_start(problem, settings);
    let mut best = match engine_for(problem, settings) {
        Engine::Dlx => dlx::optimise(problem, &settings.control),
        Engine::Auto => optimise::best(problem, start.as_deref(), settings, suffices),
        Engine::Learn => match optimise::bound(problem, settings) {
            Some(bound) => learning::optimise(problem, start.clone(), bound, settings, suffices),
            None => Best::default(),
        },
    };
    // Of two that cost the same, the one from the start changes less.
    let covers = start.into_iter().chain(best.cover);
    best.cover = covers.min_by_key(|cover| problem.goal.sign() * problem.matrix.total_cost(cover));
    best
}

/// Only learning and dancing links know of connections, and only the latter beside redundancy.
fn engine_for(problem: &Problem, settings: &Settings) -> Engine {
    match settings.engine {
        engine if problem.matrix.connections().is_empty() => engine,
        Engine::Auto | Engine::Learn if problem.goal != Goal::Irredundant => Engine::Learn,
        _ => Engine::Dlx,
    }
}

impl Question {
    /// `None` if the search for the optimum shows that there is no cover.
    pub fn settle(problem: &Problem, settings: &Settings) -> Result<Option<Self>, Stop> {
        if !problem.goal.has_cost() || problem.optimum.is_some() {
            return Ok(Some(Self::with_optimum(problem, problem.optimum)));
        }
        let best = optimise_until(problem, settings, &|_, _| false);
        best.stop.map_or(Ok(()), Err)?;
        let optimum = best.cover.map(|cover| problem.matrix.total_cost(&cover));
        Ok(optimum.map(|optimum| Self::with_optimum(problem, Some(optimum))))
    }

    /// The same, where an earlier run found the optimum.
    pub fn with_optimum(problem: &Problem, optimum: Option<Cost>) -> Self {
        let mut problem = problem.clone();
        problem.optimum = optimum;
        // Where no item has slack, no option can be dropped from any cover.
        let has_slack = |item: &Item| matches!(item, Item::Primary { min, max } if min != max);
        if problem.goal == Goal::Irredundant && !problem.matrix.items().iter().any(has_slack) {
            problem.goal = Goal::Any;
        }
        Self(problem)
    }

    pub fn problem(&self) -> &Problem {
        &self.0
    }

    /// Whether the solutions are simply the covers of the items.
    pub fn is_pure_cover(&self) -> bool {
        self.0.goal == Goal::Any && self.0.matrix.connections().is_empty()
    }

    /// Whether the tree of `enumerate` is what searches it, so that its tasks can be handed out.
    pub fn is_enumerated(&self, settings: &Settings) -> bool {
        self.is_pure_cover() && settings.engine == Engine::Auto
    }

    /// Those of its solutions that hold all of `taken` and none of `left`.
    pub fn narrowed(&self, taken: &[OptionId], left: &[OptionId]) -> Self {
        let mut problem = self.0.clone();
        problem.taken.extend(taken);
        problem.forbidden.extend(left);
        Self(problem)
    }

    fn solutions(&self, settings: &Settings) -> Result<Box<dyn Solutions>, Stop> {
        let problem = &self.0;
        let product = match (engine_for(problem, settings), problem.goal) {
            (Engine::Dlx, _) => return Ok(dlx::solutions(problem.clone())),
            (Engine::Learn, _) => return Ok(learning::solutions(problem.clone())),
            (Engine::Auto, Goal::Any) => covers::of(problem, settings)?,
            (Engine::Auto, Goal::Irredundant) => irredundant::of(problem, settings)?,
            (Engine::Auto, Goal::MinCost | Goal::MaxCost) => optimise::ties(problem, settings)?,
        };
        Ok(product.map_or(Box::new(Nothing), |product| Box::new(product)))
    }

    pub fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        self.solutions(settings)?.count(settings)
    }

    pub fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let mut wanted = limit.unwrap_or(u64::MAX);
        let mut pass_on = |cover: &[OptionId]| {
            wanted -= 1;
            visit(cover)?;
            match wanted {
                0 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        };
        let may_start = self.0.goal != Goal::Irredundant;
        let mut start = may_start
            .then(|| learning::near_start(&self.0, settings))
            .flatten();
        if start.is_none() && self.is_enumerated(settings) && limit.is_some_and(|limit| limit > 0) {
            match local::open(&self.0, settings)? {
                Opening::Cover(cover) => start = Some(cover),
                Opening::Refuted => return Ok(()),
                Opening::Undecided => {}
            }
        }
        if limit == Some(0)
            || start
                .as_ref()
                .is_some_and(|cover| pass_on(cover).is_break())
        {
            return Ok(());
        }
        self.solutions(settings)?
            .list(settings, limit, &mut |cover| match &start {
                Some(start) if start == cover => ControlFlow::Continue(()),
                _ => pass_on(cover),
            })
    }

    pub fn sample(
        &self,
        settings: &Settings,
        mut draws: u64,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let mut solutions = self.solutions(settings)?;
        let mut rng = fastrand::Rng::with_seed(settings.seed);
        let at_once = (OPTIONS_DRAWN_AT_ONCE / (largest_cover(&self.0.matrix) + 16)).max(1);
        while draws > 0 {
            settings.control.check()?;
            let drawn = solutions.draw(draws.min(at_once) as usize, &mut rng, settings)?;
            if drawn.is_empty() || drawn.iter().try_for_each(|cover| visit(cover)).is_break() {
                break;
            }
            draws -= drawn.len() as u64;
        }
        Ok(())
    }
}

/// Givens aside, no cover holds more options, since each option uses some primary item.
fn largest_cover(matrix: &Matrix) -> u64 {
    let ceilings = matrix.items().iter().map(|item| match *item {
        Item::Primary { max, .. } => max,
        Item::Secondary => 0,
    });
    let uses = ceilings.fold(0, u64::saturating_add);
    uses.min(matrix.option_count() as u64)
}
