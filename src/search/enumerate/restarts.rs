//! Looks for one cover with restarts, branching on the items that fail most.
//!
//! An ordered search can spend for ever below one unlucky early choice. This one starts again from
//! the root on Luby's schedule, and prefers the options of its deepest recent path. The runs grow
//! without end and each is a complete search, so it also proves that there is no cover.

use std::sync::Arc;

use fastrand::Rng;

use super::sparse::{CLOSED, State, TIGHT, Tables};
use super::tree::{Decision, Task};
use crate::control::{Control, Work};
use crate::matrix::{ItemId, OptionId};

const FAILURES_PER_RUN: u64 = 100;
/// At a restart an item keeps this share of the weight that it has gained.
const WEIGHT_KEPT: f32 = 0.9;
/// With more items, looking at them all for each choice would cost more than the choice saves.
const MOST_ITEMS_WEIGHED: usize = 1 << 16;
const FAILURES_BETWEEN_POLLS: u64 = 16;

pub enum Outcome {
    Open,
    /// All of the tree that may hold a cover, with one in its first task.
    Found(Vec<Task>),
    Exhausted,
}

pub struct Restarts<'a> {
    state: State<'a>,
    rng: Rng,
    weights: Vec<f32>,
    /// Whether each option was taken on the deepest recent path.
    favoured: Vec<bool>,
    deepest: Vec<OptionId>,
    /// The depth of each choice whose other side is untried.
    guesses: Vec<usize>,
    settled: usize,
    runs: u64,
    failures: u64,
}

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., counting from 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

impl<'a> Restarts<'a> {
    pub fn new(tables: &'a Tables<'a>, seed: u64) -> Self {
        let matrix = tables.matrix;
        Self {
            state: State::new(tables),
            rng: Rng::with_seed(seed),
            weights: vec![1.0; matrix.item_count()],
            favoured: vec![false; matrix.option_count()],
            deepest: Vec::new(),
            guesses: Vec::new(),
            settled: 0,
            runs: 1,
            failures: 0,
        }
    }

    /// Goes on until its work in all reaches `allowance`.
    pub fn search(&mut self, allowance: Work, control: &Control) -> Outcome {
        while self.state.work < allowance
            && (!self.failures.is_multiple_of(FAILURES_BETWEEN_POLLS) || control.check().is_ok())
        {
            if let Err(item) = self.state.propagate(self.settled) {
                self.weights[item as usize] += 1.0;
                if !self.retreat() {
                    return Outcome::Exhausted;
                }
                continue;
            }
            let Some(item) = self.choose_item() else {
                return Outcome::Found(self.tasks());
            };
            let option = self.choose_option(item);
            self.settled = self.state.depth();
            self.guesses.push(self.settled);
            self.state.take(option);
        }
        Outcome::Open
    }

    /// Leaves the latest guess, and restarts when that is due. False if no guess is left.
    fn retreat(&mut self) -> bool {
        let Some(depth) = self.guesses.pop() else {
            return false;
        };
        let option = self.state.decisions()[depth].option();
        self.state.undo_to(depth);
        if self.state.taken().len() > self.deepest.len() {
            self.deepest.clear();
            self.deepest.extend(self.state.taken());
        }
        self.state.leave(option);
        self.settled = depth;
        self.failures += 1;
        if let Some(&first) = self
            .guesses
            .first()
            .filter(|_| self.failures >= FAILURES_PER_RUN * luby(self.runs))
        {
            self.state.undo_to(first);
            self.guesses.clear();
            self.favoured.fill(false);
            self.deepest
                .drain(..)
                .for_each(|option| self.favoured[option as usize] = true);
            self.weights
                .iter_mut()
                .for_each(|weight| *weight = 1.0 + (*weight - 1.0) * WEIGHT_KEPT);
            self.settled = first;
            self.failures = 0;
            self.runs += 1;
        }
        true
    }

    /// The open item with the least slack for its weight.
    fn choose_item(&mut self) -> Option<ItemId> {
        let margins = self.state.margins();
        if margins.len() > MOST_ITEMS_WEIGHED {
            return self.state.branch_item();
        }
        let start = self.rng.usize(..margins.len().max(1));
        let mut best = None;
        let mut score = f32::INFINITY;
        for item in (start..margins.len())
            .chain(0..start)
            .filter(|&item| margins[item] < CLOSED)
        {
            let ways = (margins[item] - TIGHT + 1) as i64 as f32;
            if ways < score * self.weights[item] {
                best = Some(item as ItemId);
                score = ways / self.weights[item];
            }
        }
        self.state.work += margins.len() as Work;
        best
    }

    fn choose_option(&mut self, item: ItemId) -> OptionId {
        self.state.work += 3 * self.state.tables.columns.ids(item).len() as Work;
        let mut options = self.state.live_options(item);
        let favourite = options
            .clone()
            .find(|&option| self.favoured[option as usize]);
        let place = self.rng.usize(..options.clone().count());
        favourite
            .or(options.nth(place))
            .expect("an open item has a live option")
    }

    /// The node reached, and then the other side of each guess, the latest first.
    fn tasks(&self) -> Vec<Task> {
        let path: Arc<[Decision]> = self.state.decisions().into();
        let piece = |shared, last| Task::root().part(&path, shared, last, 0);
        let latest_first = self.guesses.iter().rev();
        let others = latest_first.map(|&depth| piece(depth, Some(path[depth].opposite())));
        [piece(path.len(), None)]
            .into_iter()
            .chain(others)
            .collect()
    }
}
