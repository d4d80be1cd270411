//! A fixed part of a search, which every machine works out alike.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::ledger::{Ledger, Part, Subproblem};
use super::residual::Residual;
use super::{Best, Engine, Settings, exact, parts};
use crate::control::Stop;
use crate::matrix::{Goal, OptionId, Problem};

/// Many small tasks even out the errors in their estimates.
const TASKS_EACH: usize = 256;
const MOST_TASKS: usize = 1 << 17;
/// Under a cost goal each task is a search of its own, with its own set-up.
const COSTLY_TASKS_EACH: usize = 2;

/// Part `index` of `of`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

/// The whole search, cut up.
#[derive(Default)]
pub struct Plan {
    residual: Residual,
    /// In the order of the tree, each with the shard that does it, from 0.
    tasks: Vec<(exact::Task, usize)>,
}

impl Plan {
    fn of(
        residual: Residual,
        goal: Goal,
        shards: usize,
        use_symmetry: bool,
        settings: &Settings,
    ) -> Result<Self, Stop> {
        let each = if goal.has_cost() {
            COSTLY_TASKS_EACH
        } else {
            TASKS_EACH
        };
        let wanted = if shards == 1 {
            1
        } else {
            shards.saturating_mul(each).min(MOST_TASKS).max(shards)
        };
        let (tasks, sizes): (Vec<_>, Vec<_>) = exact::split(
            &residual.matrix,
            exact::Task::root(),
            wanted,
            use_symmetry,
            settings,
        )?
        .into_iter()
        .unzip();
        Ok(Self {
            tasks: tasks
                .into_iter()
                .zip(exact::balance(&sizes, shards))
                .collect(),
            residual,
        })
    }

    /// For listing, or for finding the best cover.
    pub fn new(problem: &Problem, shards: usize, settings: &Settings) -> Result<Self, Stop> {
        let residual = if problem.goal == Goal::Any {
            exact::presolved(problem, settings)?
        } else {
            Residual::new(problem)
        };
        residual.map_or(Ok(Self::default()), |residual| {
            Self::of(residual, problem.goal, shards, false, settings)
        })
    }

    /// The plan for a count, and the shard's start. Under a cost goal the optimum is known.
    ///
    /// Of independent parts only the largest is cut up, and every shard counts the others.
    pub fn to_count(
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
    ) -> Result<(Self, Ledger), Stop> {
        let (mut ledger, presolved) = Ledger::with_presolved(problem, settings)?;
        let Some(largest) = ledger.parts.pop_if(|part| !part.pending.is_empty()) else {
            return Ok((
                Self::default(),
                if shard.index == 1 {
                    ledger
                } else {
                    Ledger::of_nothing()
                },
            ));
        };
        let plan = match presolved {
            None => Self::new(problem, shard.of, settings)?,
            Some(whole) => {
                let part = whole.then_open(parts::extract(
                    &whole.matrix,
                    largest
                        .options
                        .iter()
                        .filter_map(|&option| whole.find(option))
                        .collect(),
                ));
                // What a sweep counts in moments would take a search for ever, however it was cut up.
                if let Some(count) = exact::count_if_narrow(&part.matrix, settings)? {
                    ledger.parts.push(Part {
                        counted: if shard.index == 1 {
                            count
                        } else {
                            BigUint::ZERO
                        },
                        pending: Vec::new(),
                        is_whole: false,
                        ..largest
                    });
                    return Ok((Self::default(), ledger));
                }
                Self::of(part, Goal::Any, shard.of, true, settings)?
            }
        };
        ledger.parts.push(Part {
            pending: plan
                .own(shard)
                .map(|(_, task)| plan.subproblem(task))
                .collect(),
            is_whole: false,
            ..largest
        });
        Ok((plan, ledger))
    }

    fn subproblem(&self, task: &exact::Task) -> Subproblem {
        Subproblem::of(task, &self.residual.origin)
    }

    /// Every task with its shard. Results can be joined only if these agree.
    pub fn outline(&self) -> impl Iterator<Item = (Subproblem, usize)> {
        self.tasks
            .iter()
            .map(|(task, shard)| (self.subproblem(task), *shard))
    }

    /// The shard's tasks, with their places in the tree.
    fn own(&self, shard: Shard) -> impl Iterator<Item = (usize, &exact::Task)> {
        self.tasks
            .iter()
            .enumerate()
            .filter(move |(_, (_, owner))| owner + 1 == shard.index)
            .map(|(place, (task, _))| (place, task))
    }

    /// Visits the shard's solutions, each with its task's place. Under a cost goal the optimum is known.
    pub fn list(
        &self,
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut dyn FnMut(usize, &[OptionId]),
    ) -> Result<(), Stop> {
        let mut wanted = limit.unwrap_or(u64::MAX);
        if (settings.engine, problem.goal) == (Engine::Auto, Goal::Any) {
            let (places, tasks): (Vec<_>, Vec<_>) = self
                .own(shard)
                .map(|(place, task)| (place, task.clone()))
                .unzip();
            return exact::list_tasks(
                &self.residual.matrix,
                tasks,
                settings,
                limit,
                &mut |at, cover| {
                    visit(places[at], &self.residual.lift(cover));
                    wanted -= 1;
                    if wanted == 0 {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                },
            );
        }
        for (place, task) in self.own(shard) {
            super::list(
                &self.subproblem(task).narrow(problem),
                settings,
                limit.map(|_| wanted),
                &mut |cover| {
                    visit(place, cover);
                    wanted -= 1;
                    ControlFlow::Continue(())
                },
            )?;
        }
        Ok(())
    }

    /// The shard's best cover, with its task's place.
    pub fn best(
        &self,
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
    ) -> Result<Option<(usize, Vec<OptionId>)>, Stop> {
        let (sign, mut best) = (problem.goal.sign(), None::<(usize, Vec<OptionId>)>);
        for (place, task) in self.own(shard) {
            let record = best
                .as_ref()
                .map(|(_, cover)| sign * problem.matrix.total_cost(cover));
            let is_beaten = |bound| record.is_some_and(|record| sign * bound >= record);
            match super::optimise_until(
                &self.subproblem(task).narrow(problem),
                settings,
                &|_, bound| is_beaten(bound),
            ) {
                Best {
                    bound: Some(bound), ..
                } if is_beaten(bound) => {}
                Best {
                    stop: Some(stop), ..
                } => return Err(stop),
                Best { cover, .. } => best = cover.map(|cover| (place, cover)).or(best),
            }
        }
        Ok(best)
    }
}
