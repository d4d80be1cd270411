//! How a round's work is shared among the methods.

use super::Contest;
use super::worker::{Method, Worker};

use crate::search::Settings;
use crate::search::optimise::tree::Tree;

const MOST_LANES: usize = 16;
/// One more lane of the tree is opened after each stretch of so much work.
const WORK_PER_LANE: u64 = 200_000_000;
/// Slow methods wait until a contest has taken this much.
const PATIENCE: u64 = 30_000_000;

impl Contest {
    pub(super) fn lanes(&self) -> impl Iterator<Item = &Tree> {
        self.workers
            .iter()
            .filter_map(|worker| match &worker.method {
                Method::Tree(lane) => Some(lane),
                _ => None,
            })
    }

    /// Opens lanes as the tree grows, and gives the idle ones some nodes.
    pub(super) fn staff_tree(&mut self, settings: &Settings) {
        let is_lane = |worker: &Worker| matches!(worker.method, Method::Tree(_));
        let Some(busiest) = self.lanes().max_by_key(|lane| lane.len()) else {
            let is_due = self.is_priced
                || settings.tuning.eager
                || self.work > 3000 * self.program.size() as u64;
            if let Some(relaxation) = self.relaxation.as_ref().filter(|_| is_due) {
                self.hire(Method::Tree(Tree::new(
                    &self.program,
                    self.scale,
                    relaxation,
                    self.ceiling - self.rest.offset,
                )));
            }
            return;
        };
        let spent: u64 = self
            .workers
            .iter()
            .filter(|worker| is_lane(worker))
            .map(|worker| worker.spent)
            .sum();
        let wanted = if settings.tuning.eager {
            3
        } else {
            MOST_LANES.min(1 + (spent / WORK_PER_LANE).isqrt() as usize)
        };
        if self.lanes().count() < wanted && busiest.len() > 2 && self.program.size() < 1 << 22 {
            self.hire(Method::Tree(busiest.vacant()));
        }
        let mut lanes =
            Vec::from_iter(
                self.workers
                    .iter_mut()
                    .filter_map(|worker| match &mut worker.method {
                        Method::Tree(lane) => Some(lane),
                        _ => None,
                    }),
            );
        lanes.sort_by_key(|lane| lane.len());
        while let [idle, .., busy] = &mut lanes[..]
            && idle.len() == 0
            && busy.len() > 1
        {
            idle.share(busy);
            lanes.sort_by_key(|lane| lane.len());
        }
    }

    /// Each worker's share of a round.
    pub(super) fn shares(&self, settings: &Settings) -> Vec<f64> {
        let undone: f64 = self
            .lanes()
            .flat_map(Tree::open)
            .map(|(_, depth)| 0.5f64.powi(depth as i32))
            .sum();
        let is_early = self.work < PATIENCE && !settings.tuning.eager;
        let is_promising = self.work < 20 * PATIENCE || undone < 0.6;
        let keen = if is_promising { 0.4 } else { 1.0 };
        let lanes = self.lanes().filter(|lane| lane.len() > 0).count().max(1) as f64;
        let is_covering = self
            .workers
            .iter()
            .any(|worker| matches!(worker.method, Method::Weighting(_)));
        let is_large = self.program.item_count() > 300 && self.program.option_count() > 3000;
        let share = |worker: &Worker| match &worker.method {
            Method::Prices if self.is_priced => 0.0,
            Method::Prices => 3.0,
            Method::Tree(lane) if lane.len() == 0 => 0.0,
            Method::Tree(_) if is_promising => 4.0 / lanes,
            Method::Tree(_) => (if is_covering { 0.3 } else { 0.5 }) / lanes,
            Method::Weighting(_) if !self.is_priced => 0.3,
            Method::Weighting(_) => (if is_promising { 0.5 } else { 2.0 }) + 2.0 * worker.favour,
            Method::Scout(scout) => match scout {
                Some(scout) if scout.is_small() => 3.0,
                _ if self.best.is_none() => 0.3,
                None if !is_early => 0.3,
                Some(scout) if scout.is_in_doubt() => 0.05,
                _ => 0.0,
            },
            _ if is_early || !self.is_priced && self.lanes().next().is_none() => 0.0,
            Method::Dives(_) if is_large => {
                keen * (if is_covering { 0.4 } else { 0.05 }) + 2.0 * worker.favour
            }
            Method::Dives(_) => 0.02 + 0.2 * worker.favour,
            Method::Neighbourhoods(_) if self.best.is_none() => 0.0,
            Method::Neighbourhoods(_) => {
                keen * (if is_covering { 0.1 } else { 1.0 }) + 2.0 * worker.favour
            }
        };
        self.workers.iter().map(share).collect()
    }
}
