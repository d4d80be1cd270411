//! Givens that leave one solution, none of which can be dropped.
//!
//! Givens only say what is chosen, so they cannot tell a solution from one that holds more. The
//! solution is therefore first grown until no other holds it. Then all its options are clues, and
//! each is dropped in turn if the others imply it: no cover that is as good has them and lacks it.
//! Fewer clues imply less, so one that is kept stays needed. The same test serves for irredundant
//! covers, since every cover thins out to one.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::oracle::Oracle;
use super::{holds, with, without};
use crate::control::Stop;
use crate::matrix::{Goal, OptionId, Problem};
use crate::search::presolve::settle;
use crate::search::solutions::Cover;
use crate::search::{Batch, Settings, list};

/// What an option is worth as a clue. Those that come first here are the first to be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It would not show in a picture.
    Hidden,
    Shown,
    /// It is chosen only while it is given, so it leaves the solution when it is dropped.
    Idle,
}

pub struct Puzzle {
    /// Its givens are the clues, in increasing order.
    pub problem: Problem,
    /// Its only one.
    pub solution: Cover,
    /// If there is one, some clues may not be needed.
    pub stop: Option<Stop>,
}

struct Setter<'a> {
    /// Its givens are the clues, the last of them the first to be dropped.
    problem: Problem,
    solution: Cover,
    role: &'a dyn Fn(OptionId) -> Role,
    settings: &'a Settings,
    batch: &'a mut Batch,
}

/// Sets a puzzle whose solution holds `solution`, but for idle givens. The problem's own givens
/// are the last to be dropped. Fails if the run is stopped before any clues leave just one solution.
pub fn set_puzzle(
    problem: &Problem,
    solution: Cover,
    role: &dyn Fn(OptionId) -> Role,
    settings: &Settings,
    batch: &mut Batch,
) -> Result<Puzzle, Stop> {
    let mut rng = Rng::with_seed(!settings.seed);
    let mut setter = Setter {
        problem: problem.clone(),
        solution,
        role,
        settings,
        batch,
    };
    setter.note_cost();
    if problem.goal != Goal::Irredundant {
        setter.grow(&mut rng)?;
    }
    let given = FxHashSet::from_iter(&problem.given);
    let mut clues = setter.own(&setter.solution).to_vec();
    rng.shuffle(&mut clues);
    clues.sort_by_key(|clue| std::cmp::Reverse((given.contains(clue), role(*clue))));
    setter.problem.given = clues;
    let stop = setter.thin_out().err();
    setter.problem.given.sort_unstable();
    Ok(Puzzle {
        problem: setter.problem,
        solution: setter.solution,
        stop,
    })
}

impl Setter<'_> {
    fn own<'c>(&self, cover: &'c [OptionId]) -> &'c [OptionId] {
        &cover[..cover.partition_point(|&option| !self.problem.matrix.is_helper(option))]
    }

    fn note_cost(&mut self) {
        let Problem { matrix, goal, .. } = &self.problem;
        self.problem.optimum = goal.has_cost().then(|| matrix.total_cost(&self.solution));
    }

    /// Adds each option that some solution has along with all those before it.
    fn grow(&mut self, rng: &mut Rng) -> Result<(), Stop> {
        let mut problem = self.problem.clone();
        problem.given = self.own(&self.solution).to_vec();
        let matrix = &self.problem.matrix;
        let (mut fitting, _) = settle(matrix, &problem.given, &problem.forbidden)
            .expect("the options of a solution do not clash");
        fitting.retain(|&option| !matrix.is_helper(option) && matrix.has_primary_item(option));
        if fitting.is_empty() {
            return Ok(());
        }
        rng.shuffle(&mut fitting);
        let mut oracle = Oracle::new(problem, self.settings, self.batch);
        for option in fitting {
            if !holds(&self.solution, option)
                && let Some(larger) = oracle.ask(&[with(option)])?
            {
                self.solution = larger;
            }
            oracle.settle(match holds(&self.solution, option) {
                true => with(option),
                false => without(option),
            });
        }
        Ok(())
    }

    /// A rule may make the loss of an idle clue narrow the solutions, so the rest are then tried again.
    fn thin_out(&mut self) -> Result<(), Stop> {
        self.drop_implied()?;
        while self.drop_idle()? {
            self.drop_implied()?;
        }
        Ok(())
    }

    fn drop_implied(&mut self) -> Result<(), Stop> {
        let clues = self.problem.given.iter();
        let (idle, mut untried): (Vec<_>, Vec<_>) =
            clues.partition(|&&clue| (self.role)(clue) == Role::Idle);
        let bare = Problem {
            given: idle,
            ..self.problem.clone()
        };
        let count = untried.len();
        let mut oracle = Oracle::new(bare, self.settings, self.batch);
        while let Some(clue) = untried.pop() {
            let others = untried.iter().copied().map(with);
            match oracle.ask(&Vec::from_iter(others.chain([without(clue)])))? {
                Some(_) => oracle.settle(with(clue)),
                None => self.problem.given.retain(|&other| other != clue),
            }
            oracle.report(count - untried.len());
        }
        Ok(())
    }

    /// Drops each idle clue without which the rest of the solution is the only one. Says whether any went.
    fn drop_idle(&mut self) -> Result<bool, Stop> {
        let clues = self.problem.given.clone();
        for &clue in clues.iter().rev() {
            if (self.role)(clue) != Role::Idle {
                continue;
            }
            let mut fewer = self.problem.clone();
            fewer.given.retain(|&other| other != clue);
            fewer.forbidden.push(clue);
            fewer.optimum = None;
            let mut solutions = Vec::new();
            list(&fewer, &self.settings.unwatched(), Some(2), &mut |cover| {
                solutions.push(cover.to_vec());
                std::ops::ControlFlow::Continue(())
            })?;
            let rest = self.own(&self.solution).iter().filter(|&&it| it != clue);
            if let Ok([only]) = <[Cover; 1]>::try_from(solutions)
                && self.own(&only).iter().eq(rest)
            {
                self.problem = fewer;
                self.solution = only;
                self.note_cost();
            }
        }
        Ok(self.problem.given.len() < clues.len())
    }
}
