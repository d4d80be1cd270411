//! The learning engine, asked for a cover within the ceiling. When it finds that none is left,
//! that is a proof.
//!
//! It finds the first cover where the constraints are hard to meet at all, and closes the gap where
//! the relaxation is too weak for branch and bound, as it is for most logical rules.

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{Budget, Work};
use crate::matrix::{Cost, Goal, Problem};
use crate::search::learn::{Outcome, Solver};
use crate::search::learning;

/// It waits until the others have done about what setting it up costs.
const PASSES_BEFORE_START: Work = 300;
/// A relaxation is weak if it falls short of the ceiling by this share.
const WEAK: f64 = 0.1;
/// Branch and bound is quick where it works at all. So a large share is reached only slowly, by the
/// square of the work in units of so many passes, or of this much if that is less.
const PASSES_TO_RISE: f64 = 1e4;
const LONGEST_RISE: f64 = 5e8;
const LEAST_RISE: f64 = 0.1;
/// Its ticks slow down as a form outgrows the caches: by one for each so many entries, up to a limit.
const ENTRIES_IN_CACHE: usize = 150_000;
const MOST_SLOWNESS: usize = 6;
const SHARE_WITHOUT_COVER: f64 = 20.0;
const SHARE_WEAK: f64 = 4.0;
const SHARE_STRONG: f64 = 0.3;
const SHARE_BESIDE_PROOF: f64 = 0.05;

#[derive(Default)]
pub struct Learning {
    solver: Option<Solver>,
    /// The one that the solver has been told of.
    ceiling: Option<Cost>,
}

impl Worker for Learning {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        let ceiling = board.ceiling() as f64;
        let scale = ceiling.abs().min((board.whole_ceiling as f64).abs());
        let is_weak = board.has_prices() && ceiling - board.relaxation.value > WEAK * scale;
        let unit = (PASSES_TO_RISE * board.whole.size() as f64).min(LONGEST_RISE);
        let set_up = PASSES_BEFORE_START * board.form().size() as Work;
        let rising = (board.work as f64 / unit).powi(2);
        match board.best {
            _ if board.is_eager => SHARE_WEAK,
            _ if rising < LEAST_RISE || board.work < set_up => 0.0,
            None if !board.is_nested => rising.min(SHARE_WITHOUT_COVER),
            _ if is_weak => rising.min(SHARE_WEAK + 2.0 * favour),
            _ if board.is_early() => 0.0,
            _ if board.is_proof_likely() => SHARE_BESIDE_PROOF,
            _ => SHARE_STRONG + 2.0 * favour,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let form = board.form();
        let start = || {
            learning::solver(
                &Problem::new(form.to_matrix(), Goal::MinCost),
                turn.settings,
            )
        };
        let solver = self.solver.get_or_insert_with(start);
        if self.ceiling.is_none_or(|known| board.ceiling() < known) {
            solver.bound_cost(*self.ceiling.insert(board.ceiling()));
            if let Some(guide) = board.guide() {
                solver.prefer(&guide);
            }
        }
        let before = solver.decisions();
        let slowness = (1 + form.size() / ENTRIES_IN_CACHE).min(MOST_SLOWNESS);
        let mut budget = Budget::new(turn.budget.left() / slowness as Work, turn.budget.control);
        let mut found = None;
        let is_exhausted = loop {
            match solver.run(&[], &mut budget) {
                Outcome::Unfinished => break false,
                Outcome::Core(_) => break true,
                Outcome::Cover(cover) => {
                    solver.bound_cost(*self.ceiling.insert(form.total_cost(&cover) - 1));
                    solver.prefer(found.insert(cover));
                }
            }
        };
        turn.budget.charge(slowness * budget.spent() as usize);
        Findings {
            is_exhausted,
            nodes: solver.decisions() - before,
            ..board.found(found)
        }
    }
}
