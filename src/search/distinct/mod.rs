//! Solutions up to symmetry: one of each class, or how many classes there are.
//!
//! `orderly` finds a solution of each class, in time that follows the number of classes. `burnside`
//! counts classes without seeing them, in time that follows the number of kinds of symmetry. For a
//! count the two race. Either gives the exact number, so it does not matter which wins.

mod burnside;
mod components;
mod orderly;
mod pieces;
#[cfg(test)]
mod tests;
mod twins;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use self::burnside::Burnside;
use self::orderly::Orderly;
use self::pieces::Merged;
use self::twins::Twinless;
use super::question::Question;
use super::symmetry::{Graph, Group};
use super::{Settings, Visitor};
use crate::control::{Budget, Control, Stop, Work};
use crate::matrix::{Goal, Problem};

/// A group no larger has few enough conjugacy classes that no race is needed.
const SMALL_GROUP: usize = 400;
/// In a race, Burnside's work for each unit of the search's grows with the classes that have been seen.
const CLASSES_FOR_EQUAL_SHARE: f64 = 40.0;
const LEAST_SHARE: f64 = 0.5;
const GREATEST_SHARE: f64 = 8.0;

/// All the symmetries of a problem that has no connections.
pub struct Symmetries {
    graph: Graph,
    group: Group,
}

impl std::fmt::Debug for Symmetries {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Symmetries").field(&self.order()).finish()
    }
}

/// Does some work that only a stop can cut short, and adds it to `work`.
fn to_the_end<T>(
    control: &Control,
    work: &mut Work,
    job: impl FnOnce(&mut Budget) -> Option<T>,
) -> Result<T, Stop> {
    let mut budget = Budget::unlimited(control);
    let done = job(&mut budget);
    *work += budget.spent();
    done.ok_or_else(|| control.check().expect_err("only a stop ends the budget"))
}

/// Runs searches whose covers are not the run's solutions, though their nodes are its own.
fn aside<T>(settings: &Settings, search: impl FnOnce(&Settings) -> T) -> T {
    let quiet = settings.unwatched();
    let found = search(&quiet);
    let searched = quiet.control.progress().clone();
    let mut progress = settings.control.progress();
    progress.nodes += searched.nodes;
    if !searched.engine.is_empty() {
        progress.engine = searched.engine;
    }
    found
}

/// For searches that the user's start says nothing about.
fn unstarted(settings: &Settings) -> Settings {
    Settings {
        start: [].into(),
        ..settings.clone()
    }
}

/// `None` if a search ran out of patience, and the run itself goes on.
fn unless_impatient<T>(searched: Result<T, Stop>, settings: &Settings) -> Result<Option<T>, Stop> {
    match searched {
        Err(Stop::Timeout) => settings.control.check().map(|()| None),
        searched => searched.map(Some),
    }
}

/// Under a cost goal, `problem` below has its optimum filled in. Otherwise it is the one given here.
impl Symmetries {
    pub fn of(problem: &Problem, control: &Control) -> Result<Self, Stop> {
        Self::keeping(problem, &[], control)
    }

    /// Those that also keep a label on each option.
    fn keeping(problem: &Problem, labels: &[usize], control: &Control) -> Result<Self, Stop> {
        debug_assert!(problem.matrix.connections().is_empty() && problem.taken.is_empty());
        to_the_end(control, &mut 0, |budget| {
            let mut graph = Graph::of_problem(problem, budget);
            graph.label_options(labels);
            let group = Group::of(&graph, budget)?;
            Some(Self { graph, group })
        })
    }

    /// By what they do to the options.
    pub fn order(&self) -> BigUint {
        self.group.order()
    }

    /// Visits a solution of each class, `limit` at most, in an order that threads and CPU do not change.
    pub fn list(
        &self,
        problem: &Problem,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        if self.group.is_trivial() || limit.is_some_and(|limit| limit <= 1) {
            return super::list(problem, settings, limit, visit);
        }
        if let Some(merged) = Merged::of(problem).filter(|_| settings.tuning.merged_pieces) {
            let symmetries = Self::of(&merged.problem, &settings.control)?;
            let lifted = &mut |cover: &[_]| visit(&merged.lift(cover));
            return symmetries.list(&merged.problem, &unstarted(settings), limit, lifted);
        }
        self.without_twins(problem, settings, |symmetries, problem| {
            symmetries.list_whole(problem, settings, limit, visit)
        })
    }

    fn list_whole(
        &self,
        problem: &Problem,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        if self.group.is_trivial() {
            return super::list(problem, settings, limit, visit);
        }
        let mut found = 0;
        Orderly::new(self, problem, settings).run(&mut |cover, _| {
            let Some(cover) = cover else {
                return ControlFlow::Continue(());
            };
            found += 1;
            visit(cover)?;
            match Some(found) == limit {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })
    }

    /// Counts the classes.
    pub fn count(&self, problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
        let settings = &unstarted(settings);
        if self.group.is_trivial() {
            return super::count(problem, settings);
        }
        if let Some(merged) = Merged::of(problem).filter(|_| settings.tuning.merged_pieces) {
            return Self::of(&merged.problem, &settings.control)?.count(&merged.problem, settings);
        }
        if let Some(count) = components::count(problem, &self.group, settings)? {
            return Ok(count);
        }
        self.without_twins(problem, settings, |symmetries, problem| {
            symmetries.count_whole(problem, settings)
        })
    }

    fn without_twins<T>(
        &self,
        problem: &Problem,
        settings: &Settings,
        answer: impl FnOnce(&Self, &Problem) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match Twinless::of(problem).filter(|_| settings.tuning.merged_pieces) {
            Some(Twinless { problem, twins }) => answer(
                &Self::keeping(&problem, &twins, &settings.control)?,
                &problem,
            ),
            None => answer(self, problem),
        }
    }

    fn count_whole(&self, problem: &Problem, settings: &Settings) -> Result<BigUint, Stop> {
        let question = Question::with_optimum(problem, problem.optimum);
        let problem = question.problem();
        let mut burnside = Burnside::new(self, problem, settings);
        // Dropping one option is not dropping its whole cycle, so redundancy does not carry over.
        let suits_burnside = problem.goal != Goal::Irredundant && settings.tuning.burnside;
        let mut counted = Ok(None);
        if suits_burnside && self.group.capped_order() <= SMALL_GROUP && !settings.tuning.eager {
            counted = burnside.advance(Work::MAX);
        }
        let mut classes = 0u64;
        if counted == Ok(None) {
            Orderly::new(self, problem, settings).run(&mut |cover, work| {
                classes += u64::from(cover.is_some());
                if suits_burnside {
                    let share = (classes as f64 / CLASSES_FOR_EQUAL_SHARE)
                        .clamp(LEAST_SHARE, GREATEST_SHARE);
                    counted = burnside.advance((share * work as f64) as Work);
                }
                match counted {
                    Ok(None) => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            })?;
        }
        Ok(counted?.unwrap_or(classes.into()))
    }
}
