//! For forms that fall into blocks, which a few rows join: a rota has one for each person.
//!
//! Each block becomes a decision diagram of all the ways to fill it, so that its best answer to
//! any prices on the joining rows is a shortest path. That gives the Dantzig-Wolfe bound, which is
//! often far above the linear one, and dives guided by it find covers close to it.

mod bargain;
mod beam;
mod diagram;
mod dive;
mod draft;
mod layers;
mod link;
mod master;
mod model;
mod partition;
mod plan;
mod proof;
mod search;
mod slack;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::model::Compiler;
use self::search::Search;
use super::{Blackboard, Findings, Turn, Worker};
use crate::control::Work;

/// It looks for blocks once the others have done several times what looking costs.
const PASSES_BEFORE_START: Work = 200;
/// It leads while it is new, and then for as long as its bound closes this much of the gap that
/// the linear bound leaves.
const CLOSED_GAP: f64 = 0.1;
const SHARE_LEADING: f64 = 60.0;
const SHARE_TRAILING: f64 = 2.0;
const FAVOUR_KEPT: f64 = 0.85;

/// It searches the whole form, since its diagrams cost too much to build twice.
#[derive(Default)]
pub enum Blocks {
    #[default]
    Waiting,
    Compiling(Box<Compiler>),
    Searching(Box<Search>),
    Declined,
}

impl Worker for Blocks {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        let is_due =
            board.is_eager || board.work > PASSES_BEFORE_START * board.whole.size() as Work;
        match self {
            Self::Waiting if is_due => SHARE_TRAILING,
            Self::Waiting | Self::Declined => 0.0,
            Self::Compiling(compiler) if compiler.is_tangled && board.is_proof_likely() => 0.0,
            Self::Compiling(_) => SHARE_LEADING,
            Self::Searching(search) => {
                let linear = board.relaxation.value + board.offset as f64;
                let gap = board.whole_ceiling as f64 - linear;
                match search.is_new() || search.bound as f64 - linear > CLOSED_GAP * gap {
                    true => SHARE_LEADING,
                    false => SHARE_TRAILING + SHARE_LEADING * favour,
                }
            }
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let budget = &mut turn.budget;
        while !budget.is_spent() && self.share(board, 0.0) > 0.0 {
            *self = match std::mem::replace(self, Self::Declined) {
                Self::Waiting => Compiler::new(&board.whole, board.is_eager, budget)
                    .map_or(Self::Declined, |it| Self::Compiling(Box::new(it))),
                Self::Compiling(mut compiler) => match compiler.advance(budget) {
                    Ok(true) => Self::Compiling(compiler),
                    Ok(false) => {
                        let (model, diagrams) = compiler.finish(budget);
                        let rng = Rng::with_seed(turn.seed);
                        Self::Searching(Box::new(Search::new(model, diagrams, rng, budget)))
                    }
                    Err(_) => {
                        return Findings {
                            is_exhausted: true,
                            ..Findings::default()
                        };
                    }
                },
                Self::Searching(mut search) => {
                    let findings = search.run(board, turn);
                    *self = Self::Searching(search);
                    return findings;
                }
                Self::Declined => break,
            };
        }
        Findings::default()
    }

    fn favour_kept(&self) -> f64 {
        FAVOUR_KEPT
    }

    fn outlasts_reductions(&self) -> bool {
        true
    }
}
