//! The engine that learns from its conflicts.
//!
//! It sets options one at a time and draws what follows. When it meets a contradiction it learns a
//! clause that names the cause, so that it never fails in the same way twice. `encode` states the
//! matrix as exclusions, clauses, linear rows and propagators, and `search` has the main loop.
//!
//! A [`Solver`] counts its work and never reads the clock. Its course depends on the problem, the
//! seed and the calls that change it, and not on how the work is cut into runs.

mod analyse;
mod assumptions;
mod beliefs;
mod choices;
mod clauses;
mod connected;
mod encode;
mod exclusions;
mod linear;
mod literal;
mod minimise;
mod order;
mod phases;
mod probe;
mod proof;
mod propagate;
mod propagator;
mod reduce;
mod restarts;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;
mod trail;
mod tuning;
mod wishes;

pub use assumptions::Assumption;
pub use proof::{Atom, Step};
pub use tuning::Tuning;

use crate::control::{Budget, Work};
use crate::matrix::{Cost, ItemId, Literal, OptionId, Problem};
use analyse::Analysis;
use assumptions::Assumptions;
use beliefs::Beliefs;
use choices::Choices;
use clauses::Status;
use encode::{Encoding, Names, Objective};
use literal::Lit;
use order::Order;
use phases::Phases;
use probe::Probing;
use proof::Tracer;
use propagate::Network;
use restarts::Restarts;
use search::{Dive, Schedule};
use symmetry::Symmetry;
use trail::{ASSUMED, ROOT, Reason};
use wishes::Wishes;

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    pub seed: u64,
    pub tuning: Tuning,
    /// Whether to keep a log for [`Solver::take_proof`].
    pub is_traced: bool,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Its options in increasing order, givens included.
    Cover(Vec<OptionId>),
    /// No cover that is left meets these assumptions. If it is empty, no cover is left at all.
    Core(Vec<Assumption>),
    /// The budget is spent, or the run was stopped. A run with the same assumptions goes on.
    Unfinished,
}

pub struct Solver {
    tuning: Tuning,
    names: Names,
    objective: Option<Objective>,
    network: Network,
    assumptions: Assumptions,
    analysis: Analysis,
    choices: Choices,
    probing: Probing,
    /// `None` if the choices are too small a part of the matrix to tell much.
    beliefs: Option<Beliefs>,
    wishes: Wishes,
    order: Order,
    phases: Phases,
    restarts: Restarts,
    schedule: Schedule,
    symmetry: Symmetry,
    tracer: Tracer,
    /// Whether no cover is left, under any assumptions.
    is_refuted: bool,
    /// The work that budgets have been charged for.
    charged: Work,
    scratch: Vec<Lit>,
}

impl Solver {
    /// Searches the problem's covers, redundant or not. Under a cost goal, they are those that are
    /// as good as `problem.optimum` and as each later [`bound_cost`](Self::bound_cost).
    pub fn new(problem: &Problem, setup: &Setup) -> Self {
        let mut solver = Self::of(encode::encode(problem, setup, None), problem, setup);
        if !setup.is_traced {
            solver.symmetry = Symmetry::Unexamined(problem.clone());
        }
        solver
    }

    /// A solver for finding what a contradiction rests on. The problem's givens and forbids, its
    /// connections, and the items that `is_switchable` picks hold only in runs that assume them.
    pub fn switchable(
        problem: &Problem,
        setup: &Setup,
        is_switchable: impl Fn(ItemId) -> bool,
    ) -> Self {
        debug_assert!(!setup.is_traced);
        let encoding = encode::encode(problem, setup, Some(&is_switchable));
        Self::of(encoding, problem, setup)
    }

    fn of(encoding: Encoding, problem: &Problem, setup: &Setup) -> Self {
        let entries = problem.matrix.entry_count();
        let has_beliefs =
            100 * encoding.choices.entry_count() >= setup.tuning.believable_percent * entries;
        let mut solver = Self {
            tuning: setup.tuning,
            names: encoding.names,
            objective: encoding.objective,
            analysis: Analysis::new(encoding.network.trail.variables()),
            network: encoding.network,
            assumptions: Assumptions::default(),
            choices: encoding.choices,
            probing: Probing::default(),
            beliefs: has_beliefs.then(|| Beliefs::new(setup.seed)),
            wishes: Wishes::default(),
            order: Order::new(encoding.scores),
            phases: Phases::new(encoding.phases),
            restarts: Restarts::new(&setup.tuning),
            schedule: Schedule::default(),
            symmetry: Symmetry::Unused,
            tracer: encoding.tracer,
            is_refuted: encoding.is_refuted,
            charged: 0,
            scratch: Vec::new(),
        };
        solver.reassume();
        if let Some(optimum) = problem.optimum.filter(|_| problem.goal.has_cost()) {
            solver.bound_cost(optimum);
        }
        solver
    }

    /// Searches under the assumptions until the budget is spent. What it learns is kept.
    ///
    /// The budget is also charged for the work since the last run, or for setting up.
    pub fn run(&mut self, assumptions: &[Assumption], budget: &mut Budget) -> Outcome {
        self.assume(assumptions);
        while !budget.is_spent() {
            self.break_symmetry_if_due(budget.control);
            let outcome = self.step();
            budget.charge((self.ticks() - self.charged) as usize);
            self.charged = self.ticks();
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
        Outcome::Unfinished
    }

    /// Keeps only the covers that are at least as good as `worst` under the problem's cost goal.
    pub fn bound_cost(&mut self, worst: Cost) {
        self.backtrack(ROOT);
        self.phases.restart();
        let objective = self.objective.as_ref().expect("the goal is a cost");
        self.is_refuted |= !objective.tighten(worst, &mut self.network.linear);
    }

    /// Rules out the cover that the last run has just found, and no other. No call that changes
    /// the solver may come between.
    ///
    /// The decisions and assumptions implied all the rest of it, so one clause on them is enough.
    pub fn exclude_cover(&mut self) {
        let trail = &self.network.trail;
        debug_assert!(trail.is_full());
        let level = trail.level();
        let decisions = (ASSUMED + 1..=level).rev().map(|at| trail.decision(at));
        let assumed = &trail.lits()[trail.end_of(ROOT)..trail.end_of(ASSUMED)];
        let is_assumption = |lit: &Lit| trail.origin(lit.var()).reason == Reason::Given;
        let assumptions = assumed.iter().copied().filter(is_assumption);
        let clause = Vec::from_iter(decisions.chain(assumptions).map(|lit| !lit));
        self.network.ticks += (trail.variables() + clause.len()) as Work;
        if level > ASSUMED && clause.len() > 1 {
            self.backtrack(level - 1);
            self.assert_clause(&clause, Status::PERMANENT);
        } else {
            self.add_at_root(clause);
        }
        self.give_up_symmetry();
    }

    /// Keeps only the covers in which one of the literals holds.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let lits = literals.into_iter().map(|each| self.names.lit(each));
        self.add_at_root(lits.collect());
        self.give_up_symmetry();
    }

    fn add_at_root(&mut self, mut lits: Vec<Lit>) {
        self.backtrack(ROOT);
        let Network { clauses, trail, .. } = &mut self.network;
        lits.retain(|&lit| !trail.is_false(lit));
        lits.sort_unstable();
        lits.dedup();
        let is_tautology = lits.windows(2).any(|pair| pair[0] == !pair[1]);
        if is_tautology || lits.iter().any(|&lit| trail.is_true(lit)) {
            return;
        }
        match *lits {
            [] => self.is_refuted = true,
            [only] => trail.assign(only, Reason::Given),
            _ => _ = clauses.add(lits, Status::PERMANENT),
        }
    }

    /// Makes the search look near this set of options, which need not be a cover.
    pub fn prefer(&mut self, options: &[OptionId]) {
        self.backtrack(ROOT);
        let network = &mut self.network;
        // Colours and thresholds are true where an option implies them. Clashes do no harm here.
        network.trail.open_level();
        for &option in options {
            let _ = network.suppose(self.names.options[option as usize]);
        }
        let implied = network.trail.lits().iter().copied();
        self.phases.guide(implied.chain(self.names.near(options)));
        network.backtrack(ROOT);
        network.ticks += network.trail.variables() as Work;
        self.restarts.follow_guide(&self.tuning);
        self.schedule.dive = Dive::Over;
    }

    /// The option's value, if the search has found that all covers that are left agree on it.
    pub fn fixed(&self, option: OptionId) -> Option<bool> {
        [true, false].into_iter().find(|&chosen| {
            let lit = self.names.lit(Literal { option, chosen });
            self.network.trail.is_fact(lit)
        })
    }

    /// The steps of the proof since the last call.
    pub fn take_proof(&mut self) -> Vec<Step> {
        self.tracer.take()
    }

    /// All the work so far, that of setting up included.
    pub fn ticks(&self) -> Work {
        self.network.ticks
    }

    pub fn conflicts(&self) -> u64 {
        self.schedule.conflicts
    }

    pub fn decisions(&self) -> u64 {
        self.schedule.decisions
    }
}
