//! What the worker does once the blocks are compiled: rounds at the root for the bound, and dives
//! for covers.

use fastrand::Rng;

use super::bargain::Bargain;
use super::diagram::Diagram;
use super::dive::{Dive, Freedom, Progress};
use super::master::Master;
use super::model::Model;
use super::plan::Plan;
use super::proof::Proof;
use crate::control::{Budget, Work};
use crate::matrix::Cost;
use crate::search::optimise::workers::{Blackboard, Findings, Turn};
use crate::search::solutions::Cover;

/// The root has this many rounds at a time, and so many before the first dive unless it settles.
const ROUNDS_AT_A_TIME: usize = 10;
const FIRST_ROUNDS: usize = 60;
/// Later it gets this share of the work, while its bound may still rise.
const SHARE_OF_ROOT: f64 = 0.25;
/// The root has settled once its value is this close to its bound, in stakes.
const SETTLED: f64 = 1e-4;
/// The diagrams are pruned again once the gap has shrunk by this factor.
const GAP_TO_PRUNE: f64 = 0.7;
const FREEDOMS: [Freedom; 3] = [Freedom::Blocks, Freedom::Window, Freedom::Doubts];
/// How much of a plan is free. It grows when a dive lands, and shrinks when one is cut off.
const FIRST_SHARE: f64 = 0.3;
const SHARES: std::ops::Range<f64> = 0.02..0.8;
const GROWTH: f64 = 1.05;
const MOST_POLISHINGS: usize = 4;
/// One attempt in so many starts from the root.
const ATTEMPTS_PER_FRESH: usize = 30;
/// Where diagrams lack rows, such starts are bargains and dives in turn. A bargain is the first if
/// they lack so many each.
const MISFITS_TO_BARGAIN_FIRST: usize = 2;

/// A search for one more plan.
enum Attempt {
    /// With which of `FREEDOMS` it has.
    Dive(Dive, Option<usize>),
    Bargain(Bargain),
}

pub struct Search {
    model: Model,
    root: Master,
    rounds: usize,
    root_work: Work,
    work: Work,
    /// No cover within the ceiling costs less.
    pub bound: Cost,
    pruned_at_gap: f64,
    /// The plan that dives try to improve, and its cost.
    plan: Option<(Plan, f64)>,
    /// The least cost of a cover that is known here.
    best: Option<Cost>,
    attempt: Option<Attempt>,
    attempts: usize,
    shares: [f64; FREEDOMS.len()],
    rng: Rng,
}

impl Search {
    pub fn new(model: Model, diagrams: Vec<Diagram>, rng: Rng, budget: &mut Budget) -> Self {
        Self {
            root: Master::new(&model, diagrams, budget),
            rounds: 0,
            root_work: 0,
            work: 0,
            bound: model.form.least_cost(),
            pruned_at_gap: f64::INFINITY,
            plan: None,
            best: None,
            attempt: None,
            attempts: 0,
            shares: [FIRST_SHARE; FREEDOMS.len()],
            rng,
            model,
        }
    }

    /// Whether its first attempt is still to end.
    pub fn is_new(&self) -> bool {
        self.attempts <= 1
    }

    pub fn run(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let mut findings = Findings::default();
        self.adopt(board, &mut turn.budget);
        while self.best.is_none_or(|best| self.bound < best) && !turn.budget.is_spent() {
            let before = turn.budget.spent();
            let plan = if self.attempt.is_none() && self.is_root_due(board) {
                let plan = self.improve_root(board, &mut turn.budget);
                self.root_work += turn.budget.spent() - before;
                plan
            } else {
                self.go_on(board, &mut turn.budget)
            };
            let cover = plan.and_then(|plan| self.consider(plan, turn));
            findings.cover = cover.or(findings.cover);
            self.work += turn.budget.spent() - before;
        }
        findings.bound = Some(self.bound - board.offset);
        findings
    }

    /// Takes up another worker's better cover, or else the start.
    fn adopt(&mut self, board: &Blackboard, budget: &mut Budget) {
        let cost = board.best.as_ref().map(|it| board.whole.total_cost(it));
        let is_better = cost.is_some_and(|cost| self.best.is_none_or(|own| cost < own));
        let guide = board.best.as_ref().or(board.start.as_ref());
        if let Some(guide) = guide.filter(|_| is_better || self.plan.is_none()) {
            let plan = Plan::nearest(&self.model, &self.root.diagrams, guide, budget);
            let plan_cost = plan.cost(&self.model);
            self.plan = Some((plan, plan_cost));
            self.best = cost;
        }
    }

    fn gap(&self) -> f64 {
        (self.best).map_or(f64::INFINITY, |best| best as f64 - self.root.bound)
    }

    fn plan_cost(&self) -> f64 {
        self.plan.as_ref().map_or(f64::INFINITY, |(_, cost)| *cost)
    }

    fn is_root_due(&self, board: &Blackboard) -> bool {
        let doubt = (self.root.value - self.root.bound).abs();
        let may_rise = self.root.value > self.bound as f64 && doubt > SETTLED * self.model.stake;
        let first_rounds = if board.is_eager { 1 } else { FIRST_ROUNDS };
        let is_owed = (self.root_work as f64) < SHARE_OF_ROOT * self.work as f64;
        may_rise && (self.rounds < first_rounds || is_owed) || self.is_pruning_due()
    }

    fn is_pruning_due(&self) -> bool {
        self.attempts > 0 && self.gap() < GAP_TO_PRUNE * self.pruned_at_gap
    }

    /// Raises the bound. The first few times, it gives a rough plan to polish.
    fn improve_root(&mut self, board: &Blackboard, budget: &mut Budget) -> Option<Plan> {
        for _ in 0..ROUNDS_AT_A_TIME {
            self.root.round(&self.model, budget);
            budget.control.check().ok()?;
        }
        self.rounds += ROUNDS_AT_A_TIME;
        let proof = Proof::new(&self.model, &self.root, board.scale, budget);
        self.bound = self.bound.max(proof.bound());
        if let Some(best) = self.best.filter(|_| self.is_pruning_due()) {
            // Covers that tie with the best are kept, so that dives can move among them.
            if proof
                .prune(&self.model, &mut self.root, best, budget)
                .is_err()
            {
                self.bound = self.bound.max(best);
            }
            self.pruned_at_gap = self.gap();
        }
        match self.rounds / ROUNDS_AT_A_TIME {
            1 => Some(Plan::rounded(&self.model, &self.root)),
            ..=MOST_POLISHINGS => self.plan.as_ref().map(|(plan, _)| plan.clone()),
            _ => None,
        }
    }

    fn start_attempt(&mut self, budget: &mut Budget) -> Attempt {
        let model = &self.model;
        let is_fresh = self.attempts.is_multiple_of(ATTEMPTS_PER_FRESH);
        let is_first_kind = self.attempts.is_multiple_of(2 * ATTEMPTS_PER_FRESH);
        self.attempts += 1;
        let Some((plan, _)) = self.plan.as_ref().filter(|_| !is_fresh) else {
            let misfits: usize = model.blocks.iter().map(|block| block.misfits.len()).sum();
            let lacks_many = misfits >= MISFITS_TO_BARGAIN_FIRST * model.blocks.len();
            return match misfits > 0 && lacks_many == is_first_kind {
                true => Attempt::Bargain(Bargain::new(model, &self.root)),
                false => Attempt::Dive(Dive::from_root(model, &self.root), None),
            };
        };
        let kind = self.rng.usize(..FREEDOMS.len());
        let freedom = (FREEDOMS[kind], self.shares[kind]);
        let dive = Dive::near(
            &self.model,
            &self.root,
            plan,
            freedom,
            &mut self.rng,
            budget,
        );
        Attempt::Dive(dive, Some(kind))
    }

    /// Takes one step of an attempt, and gives its plan if it lands.
    fn go_on(&mut self, board: &Blackboard, budget: &mut Budget) -> Option<Plan> {
        match self
            .attempt
            .take()
            .unwrap_or_else(|| self.start_attempt(budget))
        {
            Attempt::Dive(dive, kind) => self.dive_deeper(dive, kind, board, budget),
            Attempt::Bargain(mut bargain) => {
                let plan = bargain.sweep(&self.model, &self.root, &mut self.rng, budget);
                self.attempt = plan.is_none().then_some(Attempt::Bargain(bargain));
                plan
            }
        }
    }

    fn dive_deeper(
        &mut self,
        mut dive: Dive,
        kind: Option<usize>,
        board: &Blackboard,
        budget: &mut Budget,
    ) -> Option<Plan> {
        let cutoff = self.plan_cost() + 0.5 * board.scale.granule as f64;
        let plan = match dive.step(&self.model, cutoff, &mut self.rng, budget) {
            Progress::Deeper => {
                self.attempt = Some(Attempt::Dive(dive, kind));
                return None;
            }
            Progress::CutOff => None,
            Progress::Landed(plan) => Some(plan),
        };
        if let Some(kind) = kind {
            let factor = if plan.is_none() {
                GROWTH.recip()
            } else {
                GROWTH
            };
            self.shares[kind] = (self.shares[kind] * factor).clamp(SHARES.start, SHARES.end);
        }
        plan
    }

    /// Keeps a plan that is no worse than the last, and gives its cover if that is the best yet.
    fn consider(&mut self, mut plan: Plan, turn: &mut Turn) -> Option<Cover> {
        let model = &self.model;
        let diagrams = &self.root.diagrams;
        if model.blocks.iter().any(|block| block.is_loose)
            && let Some(cover) = plan.completed(model, turn)
        {
            plan = Plan::nearest(model, diagrams, &cover, &mut turn.budget);
        }
        // A rough plan is polished a little at a time, so that there is a cover early.
        let times = if self.attempts == 0 {
            1
        } else {
            MOST_POLISHINGS
        };
        plan.polish(model, &self.root, times, &mut turn.budget);
        let cost = plan.cost(model);
        if cost > self.plan_cost() {
            return None;
        }
        let cover = plan.cover(model, &mut turn.budget);
        self.plan = Some((plan, cost));
        let cost = model.form.total_cost(cover.as_ref()?);
        if self.best.is_some_and(|best| best <= cost) {
            return None;
        }
        self.best = Some(cost);
        cover
    }
}
