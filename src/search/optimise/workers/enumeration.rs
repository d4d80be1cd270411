//! Walks all the covers where they are few, and keeps the cheapest. Once it has seen them all,
//! that is a proof. Where they are many it looks for any one, with restarts.

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{MILLISECOND, Work};
use crate::search::enumerate::{Dfs, Outcome, Restarts, Slice, Tables, Task, guesses_in};
use crate::search::presolve::Reduction;
use crate::search::solutions::Cover;

/// A tree of up to so many guesses is walked in seconds.
const SMALL: f64 = 3e7;
/// Estimates scatter so widely that one this large may yet turn out small.
const IN_DOUBT: f64 = 1e3 * SMALL;
/// This bounds the covers that are held at once.
const LONGEST_SLICE: Work = 10 * MILLISECOND;
const SHARE_WALKING: f64 = 3.0;
const SHARE_LOOKING: f64 = 0.3;
const SHARE_IN_DOUBT: f64 = 0.05;

#[derive(Default)]
pub struct Enumeration {
    matrix: Option<Reduction>,
    /// The first to do is last.
    pending: Vec<Task>,
    /// The guesses left, by the latest estimates.
    size: Option<f64>,
}

impl Worker for Enumeration {
    fn share(&self, board: &Blackboard, _: f64) -> f64 {
        match self.size {
            Some(size) if size < SMALL => SHARE_WALKING,
            _ if board.best.is_none() => SHARE_LOOKING,
            None if !board.is_early() => SHARE_LOOKING,
            Some(size) if size < IN_DOUBT => SHARE_IN_DOUBT,
            _ => 0.0,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let rest = self.matrix.get_or_insert_with(|| {
            let rest = Reduction::of(&board.form().to_matrix(), &[], &[]);
            self.pending.extend(rest.is_some().then(Task::root));
            rest.unwrap_or_default()
        });
        let matrix = &rest.inner;
        let fuel = turn.budget.left();
        let tables = Tables::new(matrix);
        let mut dfs = Dfs::new(&tables, turn.settings);
        turn.budget
            .charge(15 * matrix.entry_count() + fuel as usize / 8);
        let latest = guesses_in(&self.pending, &mut dfs, fuel / 8, turn.seed).max(1.0);
        // Each estimate only halves the distance in scale.
        let size = *self
            .size
            .insert(self.size.map_or(latest, |old| (old * latest).sqrt()));
        let mut best: Option<Cover> = None;
        let mut walk = |task: &Task, wanted, turn: &mut Turn| {
            let mut slice = Slice::new(turn.budget.left().min(LONGEST_SLICE), Some(wanted));
            let rest = dfs.run(task, &mut slice);
            let covers = slice.covers.iter().chain(best.as_deref());
            best = covers
                .min_by_key(|cover| matrix.total_cost(cover))
                .map(Vec::from);
            turn.budget.charge(slice.work as usize + 100);
            rest
        };
        if size < SMALL {
            while let Some(task) = self.pending.pop() {
                self.pending.extend(walk(&task, u64::MAX, turn));
                if turn.budget.is_spent() {
                    break;
                }
            }
        } else {
            match Restarts::new(&tables, turn.seed).search(fuel, turn.budget.control) {
                Outcome::Found(tasks) => _ = walk(&tasks[0], 1, turn),
                Outcome::Exhausted => self.pending.clear(),
                Outcome::Open => turn.budget.charge(fuel as usize),
            }
        }
        Findings {
            is_exhausted: self.pending.is_empty(),
            ..board.found(best.map(|cover| rest.lift(&cover)))
        }
    }
}
