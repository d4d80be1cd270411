//! The methods of the optimiser. Each is a `Worker` in a file of its own, and `team` lists them.
//!
//! A worker's covers are checked by the portfolio, so a heuristic cannot be wrong. Its bounds are
//! believed, so they must come from exact arithmetic.

mod blocks;
mod branch_and_bound;
mod diving;
mod enumeration;
mod flow;
mod learning;
mod levelling;
mod local;
mod neighbourhood;
mod pricing;
mod terms;
mod weighting;

use std::sync::Arc;

pub use branch_and_bound::{Forest, Searched};
use fastrand::Rng;

use super::certificate::Scale;
use super::relaxation::Relaxation;
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::Cost;
use crate::search::Settings;
use crate::search::linear::LinearForm;
use crate::search::presolve::Reduction;
use crate::search::solutions::Cover;

/// Most problems are proved within this much work, so slow heuristics wait until then.
const EARLY: Work = 30 * MILLISECOND;
/// A proof is hoped for until this much work, and after it only if less than this share of the
/// tree is undone.
const HOPEFUL: Work = 600 * MILLISECOND;
const MOST_UNDONE: f64 = 0.6;
/// Workers that need prices wait for them to settle, but no longer than so many passes.
const PASSES_FOR_PRICES: Work = 3000;

pub trait Worker: Send {
    /// Its claim on the next round, beside the others' claims. `favour`, from 0 to 1, says how
    /// lately it has improved the best cover.
    fn share(&self, board: &Blackboard, favour: f64) -> f64;

    /// Works until its budget is spent. It may depend on nothing but its arguments and itself.
    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings;

    /// How much of its favour is left after a turn with no gain.
    fn favour_kept(&self) -> f64 {
        0.7
    }

    /// Whether it searches `whole`, and so carries on when the others start again on a smaller form.
    fn outlasts_reductions(&self) -> bool {
        false
    }
}

/// The workers for the board's present form. Of two that offer prices, the later is preferred.
pub fn team(board: &Blackboard, rng: &mut Rng, settings: &Settings) -> Vec<Box<dyn Worker>> {
    let mut team: Vec<Box<dyn Worker>> = vec![Box::new(pricing::Pricing)];
    let is_covering = board.form().is_covering();
    if let Some(flow) = flow::Flow::new(board.form()).filter(|_| settings.tuning.flow) {
        team.push(Box::new(flow));
    }
    if settings.tuning.heuristics && is_covering {
        team.push(Box::<weighting::Weighting>::default());
    }
    if settings.tuning.heuristics && !board.is_nested {
        if !is_covering {
            team.push(Box::<enumeration::Enumeration>::default());
        }
        if board.is_unreduced()
            && let Some(levelling) = levelling::Levelling::new(&board.whole, settings.seed)
        {
            team.push(Box::new(levelling));
        }
        team.push(Box::new(diving::Diving(rng.fork())));
        team.push(Box::new(neighbourhood::Neighbourhoods::new(rng.u64(..))));
    }
    if settings.tuning.local_search && !is_covering && !board.is_nested {
        team.push(Box::<local::Local>::default());
    }
    if settings.tuning.learning && !is_covering {
        team.push(Box::<learning::Learning>::default());
    }
    if settings.tuning.blocks && !is_covering && !board.is_nested && board.is_unreduced() {
        team.push(Box::<blocks::Blocks>::default());
    }
    if !is_covering
        && !board.is_nested
        && board.is_unreduced()
        && let Some(terms) = terms::Terms::new(&board.whole, settings)
    {
        team.push(Box::new(terms));
    }
    team.push(Box::<branch_and_bound::BranchAndBound>::default());
    team
}

/// What the workers know in common. It does not change during a round.
pub struct Blackboard {
    pub whole: Arc<LinearForm>,
    /// The part of `whole` that may hold a better cover, and what its taken options cost.
    pub rest: Reduction<Arc<LinearForm>>,
    pub offset: Cost,
    pub scale: Scale,
    /// Of `rest`.
    pub relaxation: Relaxation,
    /// Whether the prices are about as good as they will get.
    pub is_priced: bool,
    /// A cover of `whole`.
    pub best: Option<Cover>,
    /// Options of `whole` to search near until there is a cover.
    pub start: Option<Cover>,
    /// Only covers of `whole` that cost no more are of interest.
    pub whole_ceiling: Cost,
    /// The share of the branch and bound that is still open, were every subtree alike.
    pub undone: f64,
    pub work: Work,
    /// Set for a subproblem, which gets only the quick workers.
    pub is_nested: bool,
    pub is_eager: bool,
}

impl Blackboard {
    /// What most workers search.
    pub fn form(&self) -> &Arc<LinearForm> {
        &self.rest.inner
    }

    /// The ceiling for covers of `form`.
    pub fn ceiling(&self) -> Cost {
        self.whole_ceiling - self.offset
    }

    /// The options of `form` to search near: those of the best cover, or else of the start.
    fn guide(&self) -> Option<Cover> {
        Some(
            self.rest
                .project(self.best.as_ref().or(self.start.as_ref())?),
        )
    }

    /// Reports a cover of `form`.
    fn found(&self, cover: Option<Cover>) -> Findings {
        Findings {
            cover: cover.map(|cover| self.rest.lift(&cover)),
            ..Findings::default()
        }
    }

    fn is_unreduced(&self) -> bool {
        Arc::ptr_eq(self.form(), &self.whole)
    }

    fn is_early(&self) -> bool {
        self.work < EARLY && !self.is_eager
    }

    fn has_prices(&self) -> bool {
        self.is_priced
            || self.is_eager
            || self.work > PASSES_FOR_PRICES * self.form().size() as Work
    }

    fn is_proof_likely(&self) -> bool {
        self.work < HOPEFUL || self.undone < MOST_UNDONE
    }

    /// Scales the claims of the slow heuristics, which give way while a proof is likely.
    fn need_for_covers(&self) -> f64 {
        if self.is_proof_likely() { 0.4 } else { 1.0 }
    }
}

pub struct Turn<'a> {
    pub budget: Budget<'a>,
    /// How many threads it may use. What it finds must not depend on this.
    pub threads: usize,
    pub seed: u64,
    pub settings: &'a Settings,
}

#[derive(Default)]
pub struct Findings {
    /// Of the whole form.
    pub cover: Option<Cover>,
    /// No cover of `form` that is within the ceiling costs less.
    pub bound: Option<Cost>,
    /// `form` has no cover within the ceiling that is cheaper than `cover`.
    pub is_exhausted: bool,
    pub relaxation: Option<Relaxation>,
    pub undone: Option<f64>,
    pub nodes: u64,
}
