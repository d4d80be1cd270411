//! Answers many questions about one problem: is there a cover with these options and without those?
//!
//! Where lanes suit the matrix, their tables are built once. Otherwise one learner takes each
//! question as assumptions, and keeps what it learns. It gets about the work that a search from
//! scratch has been taking, and then leaves the question to such a search.
//!
//! Which cover comes back may depend on the threads. Whether there is one does not, so a caller
//! whose result rests only on that is repeatable.

use super::reordered::Reordered;
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Cost, Goal, Literal, Problem};
use crate::search::enumerate::lanes;
use crate::search::learn::{Assumption, Outcome, Solver};
use crate::search::solutions::{Cover, first};
use crate::search::{Batch, Engine, Settings, learning, optimise_until};

/// The learner's allowance for a question, until a search from scratch has been measured.
const FIRST_ALLOWANCE: Work = 5 * MILLISECOND;
const FIRST_ALLOWANCE_PER_ENTRY: Work = 2000;
/// About what a search from scratch costs for each entry, and for each of its nodes.
const WORK_PER_ENTRY: Work = 30;
const WORK_PER_NODE: Work = 100;
/// The allowance grows so many times when such a search is won by a learner of its own.
const GROWTH_FOR_LEARNING: Work = 4;
/// What the progress calls the learning engine.
const LEARNER: &str = "learn";

pub enum Reply {
    Cover(Cover),
    Impossible,
    /// It takes a search from scratch.
    Hard,
}

pub struct Oracle<'a> {
    /// With all that has been settled.
    problem: Problem,
    watched: &'a Settings,
    settings: Settings,
    method: Method<'a>,
    wishes: Vec<Literal>,
    /// About what the questions have taken. Lanes count for nothing.
    pub work: Work,
}

enum Method<'a> {
    Lanes(&'a mut Batch),
    Learner(Box<Solver>, Work),
    FromScratch,
}

impl<'a> Oracle<'a> {
    /// Its covers may be redundant. Under a cost goal they are at least as good as `problem.optimum`,
    /// and may be better.
    pub fn new(mut problem: Problem, settings: &'a Settings, batch: &'a mut Batch) -> Self {
        debug_assert!(problem.taken.is_empty());
        if problem.goal == Goal::Irredundant {
            problem.goal = Goal::Any;
        }
        let matrix = &problem.matrix;
        let learner = |allowance| {
            let solver = learning::solver(&problem, settings);
            Method::Learner(Box::new(solver), allowance)
        };
        let may_use_lanes = settings.tuning.lanes && problem.goal == Goal::Any;
        let method = match settings.engine {
            Engine::Dlx => Method::FromScratch,
            Engine::Learn => learner(Work::MAX),
            Engine::Auto if !matrix.connections().is_empty() => learner(Work::MAX),
            Engine::Auto if may_use_lanes && lanes::suits(matrix) => Method::Lanes(batch),
            Engine::Auto if !settings.tuning.learning => Method::FromScratch,
            Engine::Auto if settings.tuning.eager => learner(1),
            Engine::Auto => {
                learner(FIRST_ALLOWANCE + FIRST_ALLOWANCE_PER_ENTRY * matrix.entry_count() as Work)
            }
        };
        let mut own = settings.unwatched();
        own.start = Default::default();
        // Probing afresh for each question costs more than most of them do.
        own.tuning.presolve = false;
        Self {
            problem,
            watched: settings,
            settings: own,
            method,
            wishes: Vec::new(),
            work: 0,
        }
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Makes the literal hold in all later covers.
    pub fn settle(&mut self, literal: Literal) {
        narrow(&mut self.problem, literal);
        if let Method::Learner(solver, _) = &mut self.method {
            solver.add_clause([literal]);
        }
    }

    /// Asks for later covers to meet many of these literals, where that comes easily.
    pub fn wish(&mut self, literals: &[Literal]) {
        self.wishes = literals.to_vec();
        if let Method::Learner(solver, _) = &mut self.method {
            solver.wish(literals.iter().copied());
        }
    }

    /// A cover that meets all the literals. One that says "chosen" is about an option with a primary item.
    pub fn ask(&mut self, literals: &[Literal]) -> Result<Option<Cover>, Stop> {
        match self.ask_briefly(literals)? {
            Reply::Cover(cover) => Ok(Some(cover)),
            Reply::Impossible => Ok(None),
            Reply::Hard => self.search(&narrowed(&self.problem, literals)),
        }
    }

    pub fn ask_briefly(&mut self, literals: &[Literal]) -> Result<Reply, Stop> {
        let control = &self.settings.control;
        control.check()?;
        let (solver, allowance) = match &mut self.method {
            Method::Learner(solver, allowance) => (solver, *allowance),
            Method::FromScratch => return Ok(Reply::Hard),
            Method::Lanes(batch) => {
                let problem = narrowed(&self.problem, literals);
                let cover = first(|visit| batch.list(&problem, &self.settings, Some(1), visit))?;
                return Ok(cover.map_or(Reply::Impossible, Reply::Cover));
            }
        };
        let assumptions = Vec::from_iter(literals.iter().copied().map(Assumption::Option));
        let before = solver.decisions();
        let mut budget = Budget::new(allowance, control);
        let outcome = solver.run(&assumptions, &mut budget);
        self.work += budget.spent();
        control.progress().engine = LEARNER;
        control.progress().nodes += solver.decisions() - before;
        Ok(match outcome {
            Outcome::Cover(cover) => Reply::Cover(cover),
            Outcome::Core(_) => Reply::Impossible,
            Outcome::Unfinished => control.check().map(|()| Reply::Hard)?,
        })
    }

    /// Searches a narrower problem from scratch.
    pub fn search(&mut self, problem: &Problem) -> Result<Option<Cover>, Stop> {
        if let Some(worst) = problem.optimum.filter(|_| problem.goal.has_cost()) {
            return as_good_as(worst, problem, &self.settings);
        }
        let control = &self.settings.control;
        control.progress().engine = "";
        let before = control.progress().nodes;
        let wished_first = Reordered::new(problem, |options| {
            let mut ranks = vec![0; options.len()];
            for wish in &self.wishes {
                ranks[wish.option as usize] = if wish.chosen { -1 } else { 1 };
            }
            options.sort_by_key(|&option| ranks[option as usize]);
        });
        let cover = first(|visit| wished_first.list(&self.settings, 1, visit))?;
        let searched = control.progress();
        let set_up = WORK_PER_ENTRY * problem.matrix.entry_count() as Work;
        let work = set_up + WORK_PER_NODE * (searched.nodes - before);
        self.work += work;
        if let Method::Learner(_, allowance) = &mut self.method {
            *allowance = match searched.engine {
                LEARNER => allowance.saturating_mul(GROWTH_FOR_LEARNING),
                _ => allowance.midpoint(work),
            };
        }
        Ok(cover)
    }

    /// Shows the searches so far in the run's progress, and that so many things are done.
    pub fn report(&self, done: usize) {
        let mut searched = self.settings.control.progress();
        let mut progress = self.watched.control.progress();
        progress.engine = searched.engine;
        progress.nodes += std::mem::take(&mut searched.nodes);
        progress.solutions = done as f64;
        progress.fraction = None;
    }
}

/// Any cover whose cost is no worse than this.
fn as_good_as(worst: Cost, problem: &Problem, settings: &Settings) -> Result<Option<Cover>, Stop> {
    let is_good = |cost| problem.goal.sign() * (cost - worst) <= 0;
    let open = Problem {
        optimum: None,
        ..problem.clone()
    };
    let best = optimise_until(&open, settings, &|cost, bound| {
        is_good(cost) || !is_good(bound)
    });
    let cover = best.cover;
    match cover.filter(|cover| is_good(problem.matrix.total_cost(cover))) {
        None => best.stop.map_or(Ok(None), Err),
        cover => Ok(cover),
    }
}

fn narrow(problem: &mut Problem, literal: Literal) {
    match literal.chosen {
        true => problem.given.push(literal.option),
        false => problem.forbidden.push(literal.option),
    }
}

fn narrowed(problem: &Problem, literals: &[Literal]) -> Problem {
    let mut problem = problem.clone();
    for &literal in literals {
        narrow(&mut problem, literal);
    }
    problem
}
