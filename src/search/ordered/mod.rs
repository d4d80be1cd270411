//! Search in a fixed order of the items: cover the first that is open, with each option that fits.
//!
//! The earlier items are all covered, so only options that start at this one can fit, and no record
//! is kept of which are live. The tree is larger than that of `enumerate`, but a node costs some
//! nanoseconds. That wins on packings, and on large options.
//!
//! Every order gives the same covers, in trees of very different sizes. So orders are planned one by
//! one, in a share of the work, and the one whose sampled tree is smallest is kept.

mod earlier;
mod filter;
mod layout;
mod pieces;
mod plan;
mod queue;
mod rival;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;

use super::enumerate::{Outcome, Task};
use super::{Settings, orders};
use crate::control::{Stop, Work};
use crate::matrix::{Item, ItemId, Matrix};
use queue::{Queue, planning_work};
pub use rival::Rival;

/// No state holds the frontier of a larger matrix, and seldom of one with many items.
const MOST_ENTRIES: usize = 1 << 21;
const MANY_ITEMS: usize = 1024;
/// The first order is tried after so many times the work of that: with few items, and with many.
const PLANS_BEFORE: f64 = 1.5;
const PLANS_BEFORE_WITH_MANY: f64 = 40.0;
/// Planning takes no more than this share of the work that is left.
const SHARE_OF_LEFT: f64 = 0.15;
/// Nor this share of the work so far: as a rule, and where an order looks like winning.
const SHARE_OF_DONE: f64 = 0.04;
const WINNERS_SHARE_OF_DONE: f64 = 2.0;
/// Each task needs a plan. All may take these shares of the work that is left: for a few, and for many.
const FEW_TASKS: usize = 12;
const SHARE_FOR_FEW_TASKS: f64 = 0.5;
const SHARE_FOR_MANY_TASKS: f64 = 0.02;
/// An order looks like winning only if it has no more than so many times the work so far left.
const FORESEEABLE: f64 = 3e3;
/// A plan replaces the present one if it looks smaller by this factor.
const CLEARLY_LESS: f64 = 0.8;
/// Tasks that were offered are in the same order and should be less work, so they need only this.
const NOT_CLEARLY_MORE: f64 = 1.25;
/// Estimates use the first beam. Once the work so far is long, and is still only a small share,
/// every order is tried again with the second.
const BEAMS: [usize; 2] = [256, 8192];
const LONG_WORK: f64 = 5e8;
const SMALL_SHARE: f64 = 0.1;

/// Some tasks, and the covers that are in none of them.
#[derive(Clone)]
struct Origin {
    count: BigUint,
    tasks: Arc<[Task]>,
}

/// The best search so far, and the ones that are still to be tried.
pub struct Ordered<'a> {
    matrix: &'a Matrix,
    settings: &'a Settings,
    /// Each stands for all the covers. Orders are compared on the first.
    origins: Vec<Origin>,
    /// Empty until the first is tried. The best so far is first.
    orders: Vec<Arc<[ItemId]>>,
    /// By their origins.
    untried: VecDeque<(usize, Arc<[ItemId]>)>,
    beam: usize,
    /// The size of the first origin's tree in the best order, and the work of all the planning.
    least_size: f64,
    planned: f64,
    best: Option<Queue<'a>>,
    /// The work of the searches that were given up.
    earlier_work: Work,
}

impl<'a> Ordered<'a> {
    /// For the covers of some tasks, and `count` more. It does nothing until orders are tried.
    pub fn new(
        matrix: &'a Matrix,
        count: BigUint,
        tasks: Vec<Task>,
        settings: &'a Settings,
    ) -> Self {
        let is_once = |&item: &ItemId| matrix.item(item) == Item::EXACTLY_ONCE;
        let may_suit = settings.tuning.ordered
            && matrix.entry_count() <= MOST_ENTRIES
            && matrix.rows().iter().all(|items| items.iter().any(is_once));
        let tasks = tasks.into();
        Self {
            matrix,
            settings,
            origins: Vec::from_iter(may_suit.then_some(Origin { count, tasks })),
            orders: Vec::new(),
            untried: VecDeque::new(),
            beam: BEAMS[0],
            least_size: f64::INFINITY,
            planned: 0.0,
            best: None,
            earlier_work: 0,
        }
    }

    /// Other tasks that hold all the covers, and are probably less work.
    pub fn offer(&mut self, tasks: Vec<Task>) {
        if self.origins.is_empty() {
            return;
        }
        self.origins.push(Origin {
            count: BigUint::ZERO,
            tasks: tasks.into(),
        });
        self.follow_up();
    }

    /// Tries the best order so far on the tasks that were offered, before any other.
    fn follow_up(&mut self) {
        if self.best.is_some() && self.origins.len() > 1 {
            self.untried.retain(|&(origin, _)| origin == 0);
            self.untried
                .push_front((self.origins.len() - 1, self.orders[0].clone()));
        }
    }

    /// Tries as many orders as it can afford, beside a rival that has done and has left so much.
    pub fn try_orders(&mut self, rival_work: f64, rival_left: f64) {
        let is_eager = self.settings.tuning.eager;
        let price = planning_work(self.matrix);
        let done = rival_work + self.work() as f64;
        let plans_before = match self.matrix.item_count() > MANY_ITEMS {
            true => PLANS_BEFORE_WITH_MANY,
            false => PLANS_BEFORE,
        };
        let is_due = done > plans_before * price && SHARE_OF_LEFT * rival_left > price;
        if self.orders.is_empty() && !self.origins.is_empty() && (is_due || is_eager) {
            let orders = orders::candidates(self.matrix, &self.matrix.columns());
            self.orders = orders.into_iter().map(Arc::from).collect();
            self.try_all_again();
        }
        let left = self.work_left().min(rival_left);
        if self.beam == BEAMS[0]
            && self.best.is_some()
            && (LONG_WORK..SMALL_SHARE * left).contains(&done)
        {
            self.beam = BEAMS[1];
            self.least_size = f64::INFINITY;
            self.try_all_again();
        }
        while let Some(at) = self.affordable(done, rival_left) {
            self.try_order(at);
            if is_eager || self.settings.control.check().is_err() {
                break;
            }
        }
    }

    /// The place of the first untried order that is worth its planning.
    fn affordable(&self, done: f64, rival_left: f64) -> Option<usize> {
        let price = planning_work(self.matrix);
        let left = self.work_left().min(rival_left);
        let share = match self.work_left() < rival_left.min(FORESEEABLE * done) {
            true => WINNERS_SHARE_OF_DONE,
            false => SHARE_OF_DONE,
        };
        let allowance = (price + share * done).min(SHARE_OF_LEFT * left);
        self.untried.iter().position(|&(origin, _)| {
            let tasks = self.origins[origin].tasks.len();
            let share = match tasks > FEW_TASKS {
                true => SHARE_FOR_MANY_TASKS,
                false => SHARE_FOR_FEW_TASKS,
            };
            let is_allowed = origin > 0 || self.planned + price <= allowance;
            self.settings.tuning.eager || is_allowed && tasks as f64 * price < share * left
        })
    }

    fn try_all_again(&mut self) {
        self.untried = self.orders.iter().map(|it| (0, it.clone())).collect();
    }

    /// An order that does not suit is soon seen not to, and is not charged for.
    fn try_order(&mut self, at: usize) {
        let Some((origin, order)) = self.untried.remove(at) else {
            return;
        };
        let tasks = &self.origins[origin];
        let planned = Queue::new(self.matrix, tasks, order.clone(), self.beam, self.settings);
        let Ok(queue) = planned else {
            return;
        };
        self.planned += queue.planning_work();
        let size = queue.work_left();
        let factor = if origin == 0 {
            CLEARLY_LESS
        } else {
            NOT_CLEARLY_MORE
        };
        if size < factor * self.work_left() {
            self.give_up();
            self.best = Some(queue);
        }
        if origin == 0 && size < CLEARLY_LESS * self.least_size {
            self.least_size = size;
            self.orders.sort_by_key(|other| *other != order);
            self.follow_up();
        }
    }

    fn give_up(&mut self) {
        self.earlier_work += self.best.take().map_or(0, |queue| queue.work());
    }

    pub fn work(&self) -> Work {
        self.earlier_work + self.best.as_ref().map_or(0, Queue::work)
    }

    /// Infinite while it has no search.
    pub fn work_left(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, Queue::work_left)
    }

    /// The covers that are in none of `tasks`.
    pub fn count(&self) -> BigUint {
        self.best.as_ref().map(Queue::count).unwrap_or_default()
    }

    /// What its search has left, with the next first.
    pub fn tasks(&self) -> Vec<Task> {
        self.best.as_ref().map(Queue::tasks).unwrap_or_default()
    }

    pub fn is_finished(&self) -> bool {
        self.best.as_ref().is_some_and(Queue::is_empty)
    }

    /// Counts for about so long on each thread.
    pub fn round(&mut self, length: Work) -> Result<(), Stop> {
        if self.work() > self.settings.patience {
            return Err(Stop::Timeout);
        }
        if self
            .best
            .as_mut()
            .is_some_and(|it| it.round(length).is_err())
        {
            self.give_up();
        }
        self.settings.control.check()
    }

    /// Looks for a first cover of the whole matrix, until it has done so much work in all.
    fn find(&mut self, allowance: Work) -> Outcome {
        let own = allowance.saturating_sub(self.earlier_work);
        self.best.as_mut().map_or(Outcome::Open, |it| it.find(own))
    }
}
