//! What the worker does once the blocks are compiled: rounds at the root for the bound, and dives
//! for covers.

use fastrand::Rng;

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
/// One dive in so many starts from the root.
const DIVES_PER_FRESH: usize = 30;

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
    /// The dive under way, and which of `FREEDOMS` it has.
    dive: Option<(Dive, Option<usize>)>,
    dives: usize,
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
            dive: None,
            dives: 0,
            shares: [FIRST_SHARE; FREEDOMS.len()],
            rng,
            model,
        }
    }

    /// Whether its first dive is still to end.
    pub fn is_new(&self) -> bool {
        self.dives <= 1
    }

    pub fn run(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let mut findings = Findings::default();
        self.adopt(board, &mut turn.budget);
        while self.best.is_none_or(|best| self.bound < best) && !turn.budget.is_spent() {
            let before = turn.budget.spent();
            let plan = if self.dive.is_none() && self.is_root_due(board) {
                let plan = self.improve_root(board, &mut turn.budget);
                self.root_work += turn.budget.spent() - before;
                plan
            } else {
                self.dive_deeper(board, &mut turn.budget)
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
        self.dives > 0 && self.gap() < GAP_TO_PRUNE * self.pruned_at_gap
    }

    /// Raises the bound. The first time, it gives a rough plan, so that there is a cover early.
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
        (self.rounds == ROUNDS_AT_A_TIME).then(|| Plan::rounded(&self.model, &self.root))
    }

    fn start_dive(&mut self, budget: &mut Budget) -> (Dive, Option<usize>) {
        let is_fresh = self.dives.is_multiple_of(DIVES_PER_FRESH);
        self.dives += 1;
        let Some((plan, _)) = self.plan.as_ref().filter(|_| !is_fresh) else {
            return (Dive::from_root(&self.model, &self.root), None);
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
        (dive, Some(kind))
    }

    /// Takes one step of a dive, and gives its plan if it lands.
    fn dive_deeper(&mut self, board: &Blackboard, budget: &mut Budget) -> Option<Plan> {
        let (mut dive, kind) = self.dive.take().unwrap_or_else(|| self.start_dive(budget));
        let cutoff = self.plan_cost() + 0.5 * board.scale.granule as f64;
        let plan = match dive.step(&self.model, cutoff, &mut self.rng, budget) {
            Progress::Deeper => {
                self.dive = Some((dive, kind));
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
        plan.polish(model, diagrams, &mut turn.budget);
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
