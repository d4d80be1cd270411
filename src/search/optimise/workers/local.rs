//! Local search, with the ceiling on the cost as one more rule.
//!
//! It finds the first cover where many conditions must be met at once, and goes on for as long as
//! it improves on the others.

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{Budget, Work};
use crate::search::circuit::Circuit;
use crate::search::local::{self, LocalSearch, SET_UP_PER_ENTRY};

/// It waits until the others have done so many times what setting it up costs.
const WAIT: Work = 4;
const SHARE_FOR_FIRST_COVER: f64 = 1.0;
const SHARE_OF_FAVOUR: f64 = 2.0;
const LEAST_SHARE: f64 = 0.05;
/// Where most options are gates, its shares are so many times larger.
const AMONG_GATES: f64 = 10.0;

#[derive(Default)]
pub enum Local {
    #[default]
    Waiting,
    Searching(Box<LocalSearch>),
    Declined,
}

impl Local {
    fn start(board: &Blackboard, turn: &mut Turn) -> Option<Box<LocalSearch>> {
        let form = board.form();
        let matrix = form.to_matrix();
        turn.budget.charge(form.size());
        (board.is_eager || local::may_pay(&matrix)).then_some(())?;
        turn.budget
            .charge(SET_UP_PER_ENTRY as usize * matrix.entry_count());
        let circuit = Circuit::new(&matrix, &mut Budget::unlimited(turn.budget.control))?;
        let mut search = LocalSearch::with_costs(circuit, &form.costs, turn.seed)?;
        if let Some(guide) = board.guide() {
            search.move_to(&guide);
        }
        Some(search.into())
    }
}

impl Worker for Local {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        let form = board.form();
        let is_due =
            board.work > WAIT * SET_UP_PER_ENTRY * form.size() as Work && !board.is_early();
        let share = match board.best {
            None => SHARE_FOR_FIRST_COVER,
            Some(_) => LEAST_SHARE + SHARE_OF_FAVOUR * favour,
        };
        match self {
            Self::Declined => 0.0,
            _ if board.is_eager => 1.0,
            Self::Searching(search) if search.is_mostly_gates() => AMONG_GATES * share,
            _ if !is_due || board.best.is_some() && board.is_proof_likely() => 0.0,
            _ => share,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        if let Self::Waiting = self {
            *self = Self::start(board, turn).map_or(Self::Declined, Self::Searching);
        }
        let Self::Searching(search) = self else {
            return Findings::default();
        };
        let mut found = None;
        search.bound_cost(board.ceiling());
        while let Some(cover) = search.run(&mut turn.budget) {
            search.bound_cost(board.form().total_cost(&cover) - 1);
            found = Some(cover);
        }
        board.found(found)
    }
}
