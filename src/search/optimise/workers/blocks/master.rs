//! The relaxation in which each block is a mixture of its paths, solved by an augmented Lagrangian.
//!
//! A link's price follows its activity, about a centre that drifts after it. Each round gives every
//! block its shortest path under the prices, which also gives a bound. Sweeps then move weight
//! from each block's dearest path to its cheapest.

use std::sync::Arc;

use super::diagram::{Diagram, Label};
use super::model::{Model, Path};
use crate::control::Budget;

const SWEEPS: usize = 10;
const MOST_IDLE_PATHS: usize = 3;
/// After each sweep a centre moves this far towards its price.
const DRIFT: f64 = 0.3;
/// Stiffness is in stakes. It eases each round, but grows while new paths gain little of the gap.
/// Prices have far to go at first, so its floor starts high and sinks.
const FIRST_STIFFNESS: f64 = 0.2;
const SINKING: f64 = 0.98;
const LEAST_STIFFNESS: f64 = 0.02;
const MOST_STIFFNESS: f64 = 10.0;
const EASING: f64 = 0.85;
const STIFFENING: f64 = 1.3;
const LITTLE_GAIN: f64 = 0.02;
const WORK_PER_EDGE: usize = 3;
const WORK_PER_FILTERED_EDGE: usize = 5;
const WORK_PER_PATH: usize = 600;
const WORK_PER_LINK: usize = 12;
const WORK_PER_MOVED_ENTRY: usize = 12;

/// Paths with weights that add up to 1.
pub type Mixture = Vec<(Arc<Path>, f64)>;

#[derive(Clone)]
pub struct Master {
    /// None is empty, and each has all the paths of its mixture.
    pub diagrams: Vec<Arc<Diagram>>,
    pub mixtures: Vec<Mixture>,
    activities: Vec<f64>,
    /// The prices, steadied.
    pub centres: Vec<f64>,
    prices: Vec<f64>,
    /// How far a price moves for each option that its link lacks.
    stiffness: f64,
    least_stiffness: f64,
    /// The best bound of any round, in floating point, and the prices that gave it.
    pub bound: f64,
    pub best_prices: Vec<f64>,
    /// About what the mixtures cost, which the bound cannot pass by much.
    pub value: f64,
}

impl Master {
    pub fn new(model: &Model, diagrams: Vec<Diagram>, budget: &mut Budget) -> Self {
        let zeros = vec![0.0; model.links.len()];
        let mut master = Self {
            diagrams: diagrams.into_iter().map(Arc::new).collect(),
            mixtures: vec![Vec::new(); model.blocks.len()],
            activities: zeros.clone(),
            centres: zeros.clone(),
            prices: zeros.clone(),
            stiffness: FIRST_STIFFNESS * model.stake,
            least_stiffness: FIRST_STIFFNESS * model.stake,
            bound: f64::NEG_INFINITY,
            best_prices: zeros,
            value: f64::INFINITY,
        };
        for block in 0..model.blocks.len() {
            master.confine(model, block, master.diagrams[block].clone(), budget);
        }
        master
    }

    /// Lets the mixtures move freely, for prices that are already about right.
    pub fn ease(&mut self, model: &Model) {
        self.stiffness = LEAST_STIFFNESS * model.stake;
        self.least_stiffness = self.stiffness;
    }

    /// Leaves a block only the paths whose labels are all allowed. There must be one.
    pub fn allow(
        &mut self,
        model: &Model,
        block: usize,
        allows: impl Fn(Label) -> bool,
        budget: &mut Budget,
    ) {
        let diagram = &self.diagrams[block];
        budget.charge(WORK_PER_FILTERED_EDGE * diagram.size());
        let diagram = diagram.filtered(|label, _| allows(label));
        self.confine(model, block, Arc::new(diagram), budget);
    }

    /// Gives a block another diagram, and shares out the weight of the paths that it loses.
    pub fn confine(
        &mut self,
        model: &Model,
        block: usize,
        diagram: Arc<Diagram>,
        budget: &mut Budget,
    ) {
        debug_assert!(!diagram.is_empty());
        self.diagrams[block] = diagram;
        let mut mixture = std::mem::take(&mut self.mixtures[block]);
        budget.charge(WORK_PER_PATH * (1 + mixture.len()));
        for (path, weight) in &mixture {
            path.add_to(&mut self.activities, -weight);
        }
        mixture.retain(|(path, _)| self.diagrams[block].has(&path.labels));
        if mixture.iter().all(|it| it.1 == 0.0) {
            let (labels, _) = self.shortest(model, block, budget);
            mixture.push((model.blocks[block].path(labels), 1.0));
        }
        let total: f64 = mixture.iter().map(|(_, weight)| weight).sum();
        for (path, weight) in &mut mixture {
            *weight /= total;
            path.add_to(&mut self.activities, *weight);
        }
        self.mixtures[block] = mixture;
    }

    fn shortest(&self, model: &Model, block: usize, budget: &mut Budget) -> (Vec<Label>, f64) {
        let diagram = &self.diagrams[block];
        budget.charge(WORK_PER_PATH + WORK_PER_EDGE * diagram.size());
        diagram.shortest(|label| model.blocks[block].reduced_cost(label, &self.prices))
    }

    /// The weight of the paths that take each label of a block.
    pub fn usage(&self, model: &Model, block: usize) -> Vec<f64> {
        let mut usage = vec![0.0; model.blocks[block].costs.len()];
        for (path, weight) in &self.mixtures[block] {
            (path.labels.iter()).for_each(|&label| usage[label as usize] += weight);
        }
        usage
    }

    pub fn round(&mut self, model: &Model, budget: &mut Budget) {
        (0..model.links.len()).for_each(|link| self.reprice(model, link));
        let links = model.links.iter().zip(&self.prices);
        let mut bound: f64 = links.map(|(link, &price)| link.value(price)).sum();
        let mut gain = 0.0;
        for block in 0..model.blocks.len() {
            let paths = self.mixtures[block].iter();
            let held = paths.map(|(path, weight)| weight * path.reduced_cost(&self.prices));
            let held: f64 = held.sum();
            let least = match self.diagrams[block].has_one_path() {
                true => held,
                false => self.add_shortest(model, block, budget),
            };
            bound += least;
            gain += held - least;
        }
        if bound > self.bound {
            self.bound = bound;
            self.best_prices.clone_from(&self.prices);
        }
        let is_little = gain < LITTLE_GAIN * (self.cost(model) - bound);
        self.stiffness *= if is_little { STIFFENING } else { EASING };
        self.least_stiffness = (SINKING * self.least_stiffness).max(LEAST_STIFFNESS * model.stake);
        self.stiffness = (self.stiffness).clamp(self.least_stiffness, MOST_STIFFNESS * model.stake);
        for _ in 0..SWEEPS {
            self.sweep(model, budget);
        }
        (0..model.blocks.len()).for_each(|block| self.retire(block));
        self.value = self.cost(model);
    }

    /// Drops the dearest paths that have no weight. The cheapest may well be wanted again.
    fn retire(&mut self, block: usize) {
        let mixture = &mut self.mixtures[block];
        let idle = mixture.iter().filter(|it| it.1 == 0.0).count();
        for _ in MOST_IDLE_PATHS..idle {
            let paths = mixture.iter().enumerate().filter(|(_, it)| it.1 == 0.0);
            let costs = paths.map(|(place, it)| (place, it.0.reduced_cost(&self.prices)));
            if let Some((dearest, _)) = costs.max_by(|a, b| a.1.total_cmp(&b.1)) {
                mixture.remove(dearest);
            }
        }
    }

    fn add_shortest(&mut self, model: &Model, block: usize, budget: &mut Budget) -> f64 {
        let (labels, length) = self.shortest(model, block, budget);
        let mixture = &mut self.mixtures[block];
        if mixture.iter().all(|(path, _)| path.labels != labels) {
            mixture.push((model.blocks[block].path(labels), 0.0));
        }
        length
    }

    /// What the mixtures cost, with broken links at their prices.
    fn cost(&self, model: &Model) -> f64 {
        let paths = self.mixtures.iter().flatten();
        let links = model.links.iter().zip(&self.activities).zip(&self.prices);
        let penalties = links.map(|((link, &activity), price)| link.penalty(activity, price.abs()));
        paths.map(|(path, weight)| weight * path.cost).sum::<f64>() + penalties.sum::<f64>()
    }

    #[inline]
    fn stiffness_of(&self, model: &Model, link: usize) -> f64 {
        self.stiffness * model.links[link].softness
    }

    #[inline]
    fn reprice(&mut self, model: &Model, link: usize) {
        let stiffness = self.stiffness_of(model, link);
        let activity = self.activities[link];
        self.prices[link] = model.links[link].price(activity, self.centres[link], stiffness);
    }

    fn sweep(&mut self, model: &Model, budget: &mut Budget) {
        let mut difference = Vec::new();
        for block in 0..model.blocks.len() {
            if self.mixtures[block].len() > 1 {
                self.shift_weight(model, block, &mut difference, budget);
            }
        }

        for link in 0..model.links.len() {
            self.centres[link] += DRIFT * (self.prices[link] - self.centres[link]);
            self.reprice(model, link);
        }
        budget.charge(WORK_PER_LINK * model.links.len() + model.blocks.len());
    }

    /// Moves weight from the dearest path in use to the cheapest, until their prices could meet.
    fn shift_weight(
        &mut self,
        model: &Model,
        block: usize,
        difference: &mut Vec<(usize, f64)>,
        budget: &mut Budget,
    ) {
        let mixture = &self.mixtures[block];
        let mut cheapest = (0, f64::INFINITY);
        let mut dearest = (0, f64::NEG_INFINITY);
        for (place, (path, weight)) in mixture.iter().enumerate() {
            let cost = path.reduced_cost(&self.prices);
            budget.charge(2 * path.entries.len() + WORK_PER_LINK);
            if cost < cheapest.1 {
                cheapest = (place, cost);
            }
            if cost > dearest.1 && *weight > 0.0 {
                dearest = (place, cost);
            }
        }
        if dearest.1 <= cheapest.1 {
            return;
        }
        let [to, from] = [cheapest, dearest].map(|(place, _)| &mixture[place].0.entries);
        subtract(to, from, difference);
        budget.charge(WORK_PER_MOVED_ENTRY * (from.len() + difference.len()));
        let bend =
            |&(link, change): &(usize, f64)| self.stiffness_of(model, link) * change * change;
        let curvature: f64 = difference.iter().map(bend).sum();
        let step = ((dearest.1 - cheapest.1) / curvature.abs()).min(mixture[dearest.0].1);
        self.mixtures[block][dearest.0].1 -= step;
        self.mixtures[block][cheapest.0].1 += step;
        for &(link, change) in difference.iter() {
            self.activities[link] += step * change;
            self.reprice(model, link);
        }
    }
}

/// Writes the entries of `left - right` that are not zero. Both are sorted.
fn subtract(left: &[(usize, f64)], right: &[(usize, f64)], difference: &mut Vec<(usize, f64)>) {
    difference.clear();
    let mut right = right.iter().map(|&(link, it)| (link, -it)).peekable();
    for &(link, weight) in left {
        while let Some(earlier) = right.next_if(|other| other.0 < link) {
            difference.push(earlier);
        }
        let change = weight
            + right
                .next_if(|other| other.0 == link)
                .map_or(0.0, |it| it.1);
        if change != 0.0 {
            difference.push((link, change));
        }
    }
    difference.extend(right);
}
