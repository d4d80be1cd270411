//! Improves the items' prices, which the other workers and the bound rest on.

use super::{Blackboard, Findings, Turn, Worker};
use crate::search::optimise::greedy::greedy;

const SHARE: f64 = 3.0;

pub struct Pricing;

impl Worker for Pricing {
    fn share(&self, board: &Blackboard, _: f64) -> f64 {
        if board.is_priced { 0.0 } else { SHARE }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let mut relaxation = board.relaxation.clone();
        relaxation.settle(board.form(), board.ceiling() as f64, &mut turn.budget);
        let wants_cover = turn.settings.tuning.heuristics;
        let cover =
            wants_cover.then(|| greedy(board.form(), &relaxation.estimate, &mut turn.budget));
        Findings {
            relaxation: Some(relaxation),
            ..board.found(cover.flatten())
        }
    }
}
