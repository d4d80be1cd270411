//! A fixed part of a search, which every machine works out alike.
//!
//! The tree is cut into disjoint tasks, which are dealt out by their estimated sizes. Planning uses
//! counted work and fixed seeds alone, so the shards agree on the plan without any contact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::enumerate::{self, Forecast, Task};
use super::presolve::{Reduction, components, presolved};
use super::resumable::{CountState, Cube, component};
use super::solutions::Cover;
use super::{Question, Settings, count, optimise_until, symmetry};
use crate::control::{Control, MILLISECOND, Stop, Work};
use crate::matrix::{Cost, Goal, Matrix, OptionId, Problem};

/// Many small tasks even out the errors in their estimates.
const TASKS_EACH: usize = 256;
const MOST_TASKS: usize = 1 << 17;
/// Outside a pure cover each task is a search of its own, with its own set-up.
const IRREDUNDANT_TASKS_EACH: usize = 16;
const COSTLY_TASKS_EACH: usize = 2;

/// A tree of less work is cut up with no pilot, since any way to search it is quick.
const WORTH_A_PILOT: f64 = 5e7;
/// The pilot's tree search gets this share of a shard's work, within these limits.
const PILOT_SHARE: f64 = 0.02;
const SHORTEST_PILOT: Work = 2 * MILLISECOND;
const LONGEST_PILOT: Work = 500 * MILLISECOND;
const LONGEST_PILOT_LIST: u64 = 1000;
const PILOT_CACHE_BYTES: usize = 512 << 20;
/// What the search for symmetry may take, and the size that it assumes for the count.
const SYMMETRY_WORK: Work = 20 * MILLISECOND;
const ASSUMED_WORK: f64 = 1e10;

/// Part `index` of `of`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

/// The whole search, cut up.
#[derive(Default)]
pub struct Plan {
    within: Reduction,
    /// In the order of the tree, each with the shard that does it, from 0.
    tasks: Vec<(Task, usize)>,
}

/// Settings for a short try at the whole job. The frontier sweep and the other rivals of the tree
/// cannot be cut up, and may end in moments what no share of the tree would. `None` if the tree is
/// small. Nothing that the user sets has a say, so every shard sees the same outcome.
fn pilot(matrix: &Matrix, shards: usize, settings: &Settings) -> Option<Settings> {
    let work = Forecast::of(matrix, settings).work();
    let patience = (PILOT_SHARE * work / shards as f64) as Work;
    (work > WORTH_A_PILOT).then(|| Settings {
        patience: patience.clamp(SHORTEST_PILOT, LONGEST_PILOT),
        cache_bytes: PILOT_CACHE_BYTES,
        cpu: settings.cpu,
        control: settings.control.clone(),
        ..Settings::default()
    })
}

/// Whether the pilot lists all that is wanted.
fn is_short_list(question: &Question, limit: Option<u64>, pilot: &Settings) -> bool {
    let mut covers = 0;
    let most = limit.unwrap_or(u64::MAX).min(LONGEST_PILOT_LIST);
    let listed = question.list(pilot, Some(most), &mut |_| {
        covers += 1;
        ControlFlow::Continue(())
    });
    listed.is_ok() && covers < LONGEST_PILOT_LIST
}

/// A shard for each task: the largest go first, each to the shard that has least.
fn balance(sizes: &[u64], shards: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&task| Reverse(sizes[task]));
    let idle = (0..shards.min(sizes.len())).map(|shard| Reverse((0u128, shard)));
    let mut loads = BinaryHeap::from_iter(idle);
    let mut owners = vec![0; sizes.len()];
    for task in order {
        if let Some(mut lightest) = loads.peek_mut() {
            let Reverse((load, shard)) = &mut *lightest;
            owners[task] = *shard;
            *load += u128::from(sizes[task]);
        }
    }
    owners
}

impl Plan {
    fn cut(
        within: Reduction,
        roots: Vec<Task>,
        shards: usize,
        tasks_each: usize,
        settings: &Settings,
    ) -> Result<Self, Stop> {
        let wanted = match shards {
            1 => 1,
            _ => shards
                .saturating_mul(tasks_each)
                .min(MOST_TASKS)
                .max(shards),
        };
        let pieces = enumerate::split(&within.inner, roots, wanted, settings)?;
        let (tasks, sizes): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        let tasks = tasks.into_iter().zip(balance(&sizes, shards)).collect();
        Ok(Self { within, tasks })
    }

    /// For listing up to `limit` solutions, or for finding the best cover.
    pub fn new(
        problem: &Problem,
        shards: usize,
        limit: Option<u64>,
        settings: &Settings,
    ) -> Result<Self, Stop> {
        let question = Question::with_optimum(problem, None);
        let problem = question.problem();
        let within = match question.is_pure_cover() {
            true => presolved(problem, settings)?,
            false => Reduction::new(problem),
        };
        let Some(mut within) = within else {
            return Ok(Self::default());
        };
        let mut tasks_each = TASKS_EACH;
        if question.is_pure_cover() {
            let pilot = pilot(&within.inner, shards, settings);
            if pilot.is_some_and(|pilot| is_short_list(&question, limit, &pilot)) {
                let tasks = vec![(Task::root(), 0)];
                return Ok(Self { within, tasks });
            }
        } else {
            // A cut in a small component would leave each task the whole of the largest.
            let matrix = &within.inner;
            let largest = components(matrix.rows(), matrix.item_count(), settings).pop();
            within = within.then(Reduction::of_components(
                matrix,
                &largest.unwrap_or_default(),
            ));
            tasks_each = match problem.goal == Goal::Irredundant {
                true => IRREDUNDANT_TASKS_EACH,
                false => COSTLY_TASKS_EACH,
            };
        }
        Self::cut(within, vec![Task::root()], shards, tasks_each, settings)
    }

    /// The plan for a count, and the shard's start.
    ///
    /// Of a pure cover's components only the largest is cut up, and every shard counts the others.
    pub fn to_count(
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
    ) -> Result<(Self, CountState), Stop> {
        let mut state = CountState::start(problem, settings)?;
        let question = Question::with_optimum(problem, state.optimum);
        let whole = state.reduction(&question);
        let largest = state.factors.last_mut().filter(|it| !it.pending.is_empty());
        let (Some(whole), Some(largest)) = (whole, largest) else {
            let state = if shard.index == 1 {
                state
            } else {
                CountState::of_nothing()
            };
            return Ok((Self::default(), state));
        };
        let plan = if question.is_pure_cover() {
            let part = component(&whole, &largest.options);
            let pilot = pilot(&part.inner, shard.of, settings);
            if let Some(Ok(count)) = pilot.map(|pilot| count::whole(&part.inner, &pilot)) {
                largest.counted = count * u8::from(shard.index == 1);
                Self::default()
            } else {
                // A stop must not change the plan, so this search is not told of one.
                let unstoppable = Control::default();
                let roots =
                    symmetry::orbits(&part.inner, SYMMETRY_WORK, ASSUMED_WORK, &unstoppable);
                settings.control.check()?;
                Self::cut(
                    part,
                    roots.unwrap_or(vec![Task::root()]),
                    shard.of,
                    TASKS_EACH,
                    settings,
                )?
            }
        } else {
            Self::new(problem, shard.of, None, settings)?
        };
        largest.is_whole = false;
        largest.pending = plan
            .own(shard)
            .map(|task| Cube::of(&task, &plan.within))
            .collect();
        Ok((plan, state))
    }

    /// Every task with its shard. Results can be joined only if these agree.
    pub fn outline(&self) -> impl Iterator<Item = (Cube, usize)> {
        let tasks = self.tasks.iter();
        tasks.map(|(task, shard)| (Cube::of(task, &self.within), *shard))
    }

    /// The shard's tasks, each with its place in the tree filled in.
    fn own(&self, shard: Shard) -> impl Iterator<Item = Task> {
        let tasks = self.tasks.iter().enumerate();
        let own = tasks.filter(move |(_, (_, owner))| owner + 1 == shard.index);
        own.map(|(place, (task, _))| Task {
            place,
            ..task.clone()
        })
    }

    fn narrowed(&self, question: &Question, task: &Task) -> Question {
        let cube = Cube::of(task, &self.within);
        question.narrowed(&cube.taken, &cube.left)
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
        let question = Question::with_optimum(problem, problem.optimum);
        let mut wanted = limit.unwrap_or(u64::MAX);
        let is_uncut = matches!(&self.tasks[..], [(only, _)] if only.is_root());
        if question.is_enumerated(settings) && !is_uncut {
            let tasks = self.own(shard).collect();
            return enumerate::list_tasks(
                &self.within.inner,
                tasks,
                settings,
                limit,
                &mut |place, cover| {
                    visit(place, &self.within.lift(cover));
                    wanted -= 1;
                    match wanted {
                        0 => ControlFlow::Break(()),
                        _ => ControlFlow::Continue(()),
                    }
                },
            );
        }
        for task in self.own(shard) {
            let narrowed = self.narrowed(&question, &task);
            narrowed.list(settings, limit.map(|_| wanted), &mut |cover| {
                visit(task.place, cover);
                wanted -= 1;
                ControlFlow::Continue(())
            })?;
        }
        Ok(())
    }

    /// The shard's best cover, with its task's place.
    pub fn best(
        &self,
        problem: &Problem,
        shard: Shard,
        settings: &Settings,
    ) -> Result<Option<(usize, Cover)>, Stop> {
        let question = Question::with_optimum(problem, None);
        let sign = problem.goal.sign();
        let mut record = None::<(usize, Cover)>;
        for task in self.own(shard) {
            let cost = record
                .as_ref()
                .map(|(_, cover)| problem.matrix.total_cost(cover));
            let is_beaten = |bound: Cost| cost.is_some_and(|cost| sign * bound >= sign * cost);
            let narrowed = self.narrowed(&question, &task);
            let best = optimise_until(narrowed.problem(), settings, &|_, bound| is_beaten(bound));
            if !best.bound.is_some_and(is_beaten) {
                best.stop.map_or(Ok(()), Err)?;
                record = best.cover.map(|cover| (task.place, cover)).or(record);
            }
        }
        Ok(record)
    }
}
