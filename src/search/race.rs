//! The learning engine as a rival of the tree search, and how work is shared between the two.
//!
//! The tree is hundreds of times faster a node, and learning can save all but a few of the nodes.
//! So the learner gets a trickle while the tree looks like ending soon, or finds covers faster
//! than it does. Otherwise its share grows, the sooner the more hopeless the tree looks.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::Settings;
use super::enumerate::{Dfs, Pool, Round, Slice};
use super::learn::{Outcome, Solver};
use super::learning;
use super::parallel::in_parallel;
use super::solutions::Cover;
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Cost, Goal, Matrix, Problem};

/// The learner's work for each unit of the tree's, at the least and at the most.
const TRICKLE: f64 = 0.015;
const FLOOD: f64 = 16.0;
/// Beyond the trickle, it gets no more than this share of what the whole tree would take.
const GREATEST_STAKE: f64 = 0.015;
/// Against a tree of `LARGE_TREE`, its share grows by one for each `SLOWEST_RISE` of the tree's
/// work. That time is divided by the square of the orders of magnitude by which a tree is larger.
const LARGE_TREE: f64 = 1e10;
const SLOWEST_RISE: f64 = 1.5e7;
/// On a large matrix the rise is no quicker than this for each entry.
const QUICKEST_RISE_PER_ENTRY: f64 = 20.0;
/// Restarts of the tree search are good on a very large, plain one, but need some hundred passes.
const PLAIN_RISE_PER_ENTRY: f64 = 1000.0;
const VERY_LARGE: usize = 1 << 20;
/// Whatever the estimates say, after this much of the tree's work in vain it has an equal share.
const OVERDUE: f64 = 5e8;
/// Fewer covers say nothing about which engine finds them faster.
const TELLING_COVERS: f64 = 16.0;
/// The learner starts once it can afford about this much for each entry.
const SET_UP_PER_ENTRY: Work = 100;
/// On a larger matrix it would take many times the memory that the tree does.
const MOST_ENTRIES: usize = 1 << 25;

/// Side by side, each waits for the other to end its round, so rounds are short.
const LONGEST_SHARED_ROUND: Work = 30 * MILLISECOND;

/// What the learner has found, in the order of finding.
pub enum Event {
    Cover(Cover),
    /// There is no other cover.
    End,
}

/// How the tree search stands.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub work: f64,
    pub work_left: f64,
    pub covers: f64,
}

pub struct Learner<'a> {
    matrix: &'a Matrix,
    /// The goal and its optimum, where only the best covers count.
    goal: (Goal, Option<Cost>),
    settings: &'a Settings,
    solver: Option<Solver>,
    /// Each with the work at which it was found, which no way of running changes.
    events: VecDeque<(Work, Event)>,
    has_ended: bool,
    /// The covers that `next` has given.
    pub covers: u64,
    allowance: f64,
    ratio: f64,
    /// The tree's work when the allowance last grew.
    tree_work: f64,
}

impl<'a> Learner<'a> {
    pub fn new(matrix: &'a Matrix, settings: &'a Settings) -> Option<Self> {
        (settings.tuning.learning && matrix.entry_count() <= MOST_ENTRIES).then(|| Self {
            matrix,
            goal: (Goal::Any, None),
            settings,
            solver: None,
            events: VecDeque::new(),
            has_ended: false,
            covers: 0,
            allowance: 0.0,
            ratio: TRICKLE,
            tree_work: 0.0,
        })
    }

    /// For the best covers of a problem that has no givens.
    pub fn of_ties(problem: &'a Problem, settings: &'a Settings) -> Option<Self> {
        let goal = (problem.goal, problem.optimum);
        Self::new(&problem.matrix, settings).map(|learner| Self { goal, ..learner })
    }

    /// Raises the allowance for the tree's work since the last call.
    pub fn keep_pace(&mut self, tree: Standing) {
        let step = (tree.work - self.tree_work).max(0.0);
        self.tree_work = tree.work;
        // Estimates of a tree tend to fall short, so the work so far counts too.
        let size = tree.work + tree.work_left.max(tree.work);
        let orders = 1.0 + (size / LARGE_TREE).log10().max(0.0);
        let entries = self.matrix.entry_count();
        let excess = entries.saturating_sub(VERY_LARGE) * usize::from(self.matrix.is_plain());
        let quickest =
            QUICKEST_RISE_PER_ENTRY * entries as f64 + PLAIN_RISE_PER_ENTRY * excess as f64;
        let rise = (SLOWEST_RISE / (orders * orders)).max(quickest);
        let is_slower = tree.covers >= TELLING_COVERS
            && tree.covers * self.allowance >= self.covers as f64 * tree.work;
        let room = (GREATEST_STAKE * size - self.allowance).max(0.0) / step.max(1.0);
        let middle = tree.work - step / 2.0;
        let overdue = (middle / OVERDUE).powi(2).min(1.0);
        self.ratio = match is_slower {
            _ if self.settings.tuning.eager => FLOOD,
            true => TRICKLE,
            false => TRICKLE + (middle / rise).min(FLOOD).min(room).max(overdue),
        };
        self.allowance += self.ratio * step;
    }

    /// Makes due whatever it has found by running ahead. That depends on the threads, so it is
    /// only for a count, where the order does not show.
    pub fn allow_work_done(&mut self) {
        if self.solver.is_some() {
            self.allowance = self.allowance.max(self.work() as f64 + 1.0);
        }
    }

    /// The work that it has been allowed so far.
    pub fn allowance(&self) -> f64 {
        self.allowance
    }

    /// For when it goes on with no rival.
    pub fn lift_limits(&mut self) {
        self.allowance = f64::INFINITY;
    }

    fn work(&self) -> Work {
        let set_up = if self.settings.tuning.eager {
            0
        } else {
            SET_UP_PER_ENTRY
        };
        let ticks = self.solver.as_ref().map_or(0, Solver::ticks);
        ticks.max(set_up * self.matrix.entry_count() as Work)
    }

    /// Whether `next` has nothing left to work for.
    pub fn has_caught_up(&self) -> bool {
        self.has_ended || self.work() as f64 >= self.allowance
    }

    /// Whether it has found that there is no cover, which counts however far ahead it has run.
    pub fn has_refuted(&self) -> bool {
        self.covers == 0 && matches!(self.events.front(), Some((_, Event::End)))
    }

    /// Works until there is an event, or for this long.
    fn run(&mut self, work: Work) {
        let control = &self.settings.control;
        let solver = self.solver.get_or_insert_with(|| {
            let mut problem = Problem::new(self.matrix.clone(), self.goal.0);
            problem.optimum = self.goal.1;
            learning::solver(&problem, self.settings)
        });
        let before = solver.decisions();
        let outcome = solver.run(&[], &mut Budget::new(work, control));
        control.progress().nodes += solver.decisions() - before;
        let event = match outcome {
            Outcome::Unfinished => return,
            Outcome::Core(_) => Event::End,
            Outcome::Cover(cover) => {
                solver.exclude_cover();
                Event::Cover(cover)
            }
        };
        self.has_ended = matches!(event, Event::End);
        self.events.push_back((self.work(), event));
    }

    /// The next event within the allowance.
    pub fn next(&mut self) -> Result<Option<Event>, Stop> {
        while self.events.is_empty() && !self.has_caught_up() {
            self.settings.control.check()?;
            self.run((self.allowance as Work - self.work()).clamp(1, LONGEST_SHARED_ROUND));
        }
        let due = self
            .events
            .pop_front_if(|(work, _)| (*work as f64) < self.allowance);
        self.covers += u64::from(matches!(due, Some((_, Event::Cover(_)))));
        Ok(due.map(|(_, event)| event))
    }

    /// Whether its share is worth a thread of its own.
    pub fn runs_beside(&self) -> bool {
        let threads = self.settings.threads;
        threads > 1
            && self.ratio * threads as f64 > 1.0
            && self.events.is_empty()
            && !self.has_ended
    }

    /// Runs a round of the tree, while the learner runs on one of the threads.
    pub fn run_beside(
        &mut self,
        pool: &mut Pool,
        dfs: &mut Dfs,
        length: Work,
        commit: &mut (dyn FnMut(&Slice) + Send),
    ) -> Result<Round, Stop> {
        let length = length.min(LONGEST_SHARED_ROUND);
        let mut settings = self.settings.clone();
        settings.threads -= 1;
        let mut round = Ok(Round::Paused);
        let mut search = || {
            round = pool.round(dfs, &settings, length, &mut |slice| {
                commit(slice);
                ControlFlow::Continue(())
            });
        };
        let mut jobs: [&mut (dyn FnMut() + Send); 2] = [&mut search, &mut || self.run(length)];
        in_parallel(&mut jobs, 2, &settings.control, |job| job());
        round
    }
}
