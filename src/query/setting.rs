//! A setter's questions. Each solution that an answer rests on is verified like any other.

use std::ops::ControlFlow;

use super::{Found, Outcome, Solver, Status, Verdict, Viewer, Wanted, refereed, show_all};
use crate::compile::Failure;
use crate::matrix::{OptionId, Problem};
use crate::model::Model;
use crate::search::setting::{Presence, Role, presences, set_puzzle};
use crate::search::{Settings, Visitor};

/// Which solutions hold each option.
#[derive(Clone, Debug)]
pub struct Possible {
    /// It has found 1 if there is known to be a solution. After any stop its status is `Unknown`.
    pub outcome: Outcome,
    /// For each of the spec's own options.
    pub presences: Vec<Presence>,
}

/// Givens that leave one solution.
#[derive(Clone, Debug)]
pub struct Clues {
    /// Its status is `Feasible` if a stop came before each clue was shown to be needed.
    pub outcome: Outcome,
    /// In increasing order.
    pub options: Vec<OptionId>,
    pub solution: Option<Found<'static>>,
}

impl Possible {
    /// For a run that found no solution among so many options.
    pub fn empty(outcome: Outcome, options: usize) -> Self {
        let presence = outcome
            .stop
            .map_or(Presence::Never, |_| Presence::Undecided);
        let presences = vec![presence; options];
        Self { outcome, presences }
    }

    pub fn options(&self, presence: Presence) -> impl Iterator<Item = OptionId> {
        let options = (0..).zip(&self.presences);
        options.filter_map(move |(option, &own)| (own == presence).then_some(option))
    }
}

impl Clues {
    /// For a run that found no solution.
    pub fn empty(outcome: Outcome) -> Self {
        Self {
            outcome,
            options: Vec::new(),
            solution: None,
        }
    }
}

impl Solver {
    pub fn possible(&mut self, model: &Model, settings: &Settings) -> Result<Possible, Failure> {
        let (problem, known) = match self.first_solution(model, settings, Wanted::ONE)? {
            Ok(solved) => solved,
            Err(outcome) => return Ok(Possible::empty(outcome, model.own_options())),
        };
        let mut found = vec![Presence::Undecided; model.own_options()];
        let batch = self.batch.get_or_insert_default();
        let mut show = |view: &mut Viewer| {
            let search = |visit: &mut Visitor| {
                presences(&problem, &known, settings, batch, &mut found, visit)
            };
            show_all(&mut self.verifier, &problem, search, view)
        };
        let stop = refereed(model, &mut show, &mut |_| ControlFlow::Continue(()))?.stop;
        let verdict = match stop {
            None => Verdict::solved(problem.optimum),
            Some(_) => Outcome::empty(stop).verdict,
        };
        Ok(Possible {
            outcome: Outcome {
                verdict,
                found: 1,
                stop,
            },
            presences: found,
        })
    }

    pub fn clues(&mut self, model: &Model, settings: &Settings) -> Result<Clues, Failure> {
        let (problem, start) = match self.first_solution(model, settings, Wanted::Varied(1))? {
            Ok(solved) => solved,
            Err(outcome) => return Ok(Clues::empty(outcome)),
        };
        let role = |option| match model.draws(option) {
            _ if model.is_idle(option) => Role::Idle,
            true => Role::Shown,
            false => Role::Hidden,
        };
        let batch = self.batch.get_or_insert_default();
        let puzzle = match set_puzzle(&problem, start, &role, settings, batch) {
            Ok(puzzle) => puzzle,
            Err(stop) => return Ok(Clues::empty(Outcome::empty(Some(stop)))),
        };
        let mut show = |view: &mut Viewer| {
            let search = |visit: &mut Visitor| {
                let _ = visit(&puzzle.solution);
                puzzle.stop.map_or(Ok(()), Err)
            };
            show_all(&mut self.verifier, &puzzle.problem, search, view)
        };
        let mut solution = None;
        let mut outcome = refereed(model, &mut show, &mut |found| {
            solution = Some(found.into_owned());
            ControlFlow::Break(())
        })?;
        if outcome.stop.is_some() {
            outcome.verdict.status = Status::Feasible;
        }
        Ok(Clues {
            outcome,
            options: puzzle.problem.given,
            solution,
        })
    }

    /// The problem with its optimum and one solution, helpers included, or else why there is none to give.
    fn first_solution(
        &mut self,
        model: &Model,
        settings: &Settings,
        wanted: Wanted,
    ) -> Result<Result<(Problem, Vec<OptionId>), Outcome>, Failure> {
        let mut solution = Vec::new();
        let mut search = |view: &mut Viewer| {
            self.solve(&model.problem, settings, wanted, &mut |verdict, cover| {
                solution = cover.to_vec();
                view(verdict, cover)
            })
        };
        let outcome = refereed(model, &mut search, &mut |_| ControlFlow::Break(()))?;
        if !matches!(outcome.verdict.status, Status::Solved | Status::Optimal) {
            return Ok(Err(Outcome::empty(outcome.stop)));
        }
        let problem = Problem {
            optimum: outcome.verdict.cost,
            ..model.problem.clone()
        };
        Ok(Ok((problem, solution)))
    }
}
