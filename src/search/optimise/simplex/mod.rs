//! The dual simplex method for the linear relaxation. It only proposes prices, and never prunes.
//!
//! The variables are the options and then one slack for each item, which is minus the item's
//! total over its heaviest weight. Each has two finite bounds, so any basis can be made dual
//! feasible by putting the other variables at the right ones.

mod factors;
mod pivot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use factors::Factors;

use super::certificate::Scale;
use crate::control::Budget;
use crate::matrix::OptionId;
use crate::search::linear::{Domain, LinearForm};

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Optimal,
    /// The objective passed the cutoff.
    CutOff,
    /// These prices should show that there is no solution.
    Infeasible(Vec<f64>),
    /// The budget or the pivots ran out.
    Unfinished,
}

/// Which variables are basic, one bit each.
#[derive(Clone, Debug, Default)]
pub struct Basis(Vec<u64>);

/// What a pivot changes, but for the factors.
#[derive(Clone, Default)]
struct State {
    /// By row: the basic variable, its value and bounds, and its steepest-edge weight.
    basics: Vec<Basic>,
    /// By variable: 1 at its lower bound, -1 at its upper bound, 0 if it is basic.
    sides: Vec<i8>,
    /// By variable, and kept up only for those that can move.
    reduced: Vec<f64>,
    objective: f64,
}

#[derive(Clone, Copy)]
struct Basic {
    variable: u32,
    value: f64,
    lower: f64,
    upper: f64,
    weight: f64,
}

#[derive(Clone)]
pub struct Simplex {
    form: Arc<LinearForm>,
    /// The typical cost, in which the objective is measured.
    unit: f64,
    /// Slightly perturbed, which breaks ties.
    costs: Vec<f64>,
    tolerance: f64,
    row_scales: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    /// The variables whose bounds differ.
    movable: Vec<u32>,
    state: State,
    factors: Factors,
    scratch: pivot::Scratch,
}

impl Simplex {
    /// Starts from the basis of all slacks. `load` comes before `solve`.
    pub fn new(form: Arc<LinearForm>, scale: Scale) -> Self {
        let unit = form.typical_cost();
        let jitter = (1e-3 * scale.granule as f64 / unit).clamp(1e-11, 1e-6);
        let mut rng = fastrand::Rng::with_seed(1);
        let costs = form.rough_costs.iter();
        let costs = costs.map(|cost| cost / unit + jitter * (1.0 + rng.f64()));
        let row_scales = form.demands.iter().map(|d| 1.0 / d.heaviest as f64);
        let row_scales: Vec<f64> = row_scales.collect();
        let mut bounds = vec![(0.0, 1.0); form.option_count()];
        let slacks = form.demands.iter().zip(&row_scales);
        bounds.extend(slacks.map(|(d, scale)| (-d.max as f64 * scale, -d.min as f64 * scale)));
        let mut sides = vec![1; form.option_count()];
        sides.resize(bounds.len(), 0);
        let mut simplex = Self {
            unit,
            costs: costs.chain(form.items().map(|_| 0.0)).collect(),
            tolerance: jitter * 1e-3,
            scratch: pivot::Scratch::new(row_scales.len(), bounds.len()),
            state: State {
                sides,
                reduced: vec![0.0; bounds.len()],
                ..State::default()
            },
            movable: Vec::new(),
            factors: Factors::default(),
            row_scales,
            bounds,
            form,
        };
        simplex.factorise();
        simplex
    }

    pub fn basis(&self) -> Basis {
        let mut bits = vec![0; self.bounds.len().div_ceil(64)];
        for basic in &self.state.basics {
            bits[basic.variable as usize / 64] |= 1 << (basic.variable % 64);
        }
        Basis(bits)
    }

    pub fn set_basis(&mut self, basis: &Basis, budget: &mut Budget) {
        for (variable, side) in self.state.sides.iter_mut().enumerate() {
            let is_basic = basis.0[variable / 64] >> (variable % 64) & 1 == 1;
            *side = if is_basic { 0 } else { *side | 1 };
        }
        self.factorise();
        budget.charge(self.factors.work);
    }

    /// Takes the options' bounds from the domain.
    pub fn load(&mut self, domain: &Domain, budget: &mut Budget) {
        for (option, bounds) in self.form.options().zip(&mut self.bounds) {
            *bounds = match domain.value(option) {
                None => (0.0, 1.0),
                Some(value) => (f64::from(value), f64::from(value)),
            };
        }
        let movable = (0..)
            .zip(&self.bounds)
            .filter(|(_, bounds)| bounds.0 < bounds.1);
        self.movable.clear();
        self.movable.extend(movable.map(|(variable, _)| variable));
        self.recompute(budget);
    }

    /// Adds `amount` times the variable's column to `values`.
    fn add_column(&self, variable: u32, amount: f64, values: &mut [f64]) {
        match (variable as usize).checked_sub(self.form.option_count()) {
            Some(row) => values[row] += amount,
            None => {
                for (item, weight) in self.form.items_of.weights(variable) {
                    values[item as usize] +=
                        amount * weight as f64 * self.row_scales[item as usize];
                }
            }
        }
    }

    fn factorise(&mut self) {
        let form = &*self.form;
        let state = &mut self.state;
        let (sides, slack_sides) = state.sides.split_at_mut(form.option_count());
        let has_slack: Vec<bool> = slack_sides.iter().map(|&side| side == 0).collect();
        let options = form.options().filter(|&id| sides[id as usize] == 0);
        let options: Vec<OptionId> = options.collect();
        let term = |(item, weight)| (item, weight as f64 * self.row_scales[item as usize]);
        let columns = options
            .iter()
            .map(|&id| form.items_of.weights(id).map(term));
        let (factors, rows) = Factors::new(&has_slack, columns);
        let mut variables: Vec<usize> = (form.option_count()..self.bounds.len()).collect();
        for (&option, row) in options.iter().zip(rows) {
            match row {
                Some(row) => variables[row as usize] = option as usize,
                None => sides[option as usize] = 1,
            }
        }
        let mut weights = vec![1.0; self.bounds.len()];
        for basic in state.basics.drain(..) {
            weights[basic.variable as usize] = basic.weight;
        }
        for variable in variables {
            state.sides[variable] = 0;
            state.basics.push(Basic {
                variable: variable as u32,
                value: 0.0,
                lower: 0.0,
                upper: 0.0,
                weight: weights[variable],
            });
        }
        self.factors = factors;
    }

    /// The value of a variable that is not basic.
    fn resting_value(&self, variable: usize) -> f64 {
        let (lower, upper) = self.bounds[variable];
        if self.state.sides[variable] < 0 {
            upper
        } else {
            lower
        }
    }

    /// The duals of the rows, if each variable costs `cost`.
    fn duals(&self, cost: impl Fn(usize) -> f64) -> Vec<f64> {
        let basics = self.state.basics.iter();
        let mut duals: Vec<f64> = basics.map(|basic| cost(basic.variable as usize)).collect();
        self.factors.solve_transposed(&mut duals);
        duals
    }

    /// Works out the reduced costs, the sides and the basic values afresh.
    fn recompute(&mut self, budget: &mut Budget) {
        let duals = self.duals(|variable| self.costs[variable]);
        let prices: Vec<f64> = duals
            .iter()
            .zip(&self.row_scales)
            .map(|(y, s)| y * s)
            .collect();
        for &variable in &self.movable {
            let at = variable as usize;
            let reduced = match at.checked_sub(self.form.option_count()) {
                _ if self.state.sides[at] == 0 => 0.0,
                Some(row) => -duals[row],
                None => self.costs[at] - self.form.items_of.dot(variable, &prices),
            };
            self.state.reduced[at] = reduced;
            if reduced * f64::from(self.state.sides[at]) < -10.0 * self.tolerance {
                self.state.sides[at] *= -1;
            }
        }
        let mut values = vec![0.0; duals.len()];
        let mut objective = 0.0;
        for variable in 0..self.bounds.len() {
            let value = self.resting_value(variable);
            if value != 0.0 && self.state.sides[variable] != 0 {
                self.add_column(variable as u32, -value, &mut values);
                objective += value * self.costs[variable];
            }
        }
        let work = self.factors.solve(&mut values);
        for (basic, value) in self.state.basics.iter_mut().zip(values) {
            (basic.lower, basic.upper) = self.bounds[basic.variable as usize];
            basic.value = value;
            objective += value * self.costs[basic.variable as usize];
        }
        self.state.objective = objective;
        budget.charge(2 * work + self.form.size() + 10 * self.bounds.len());
    }

    /// Pivots until there is an outcome. The objective only rises.
    pub fn solve(&mut self, cutoff: f64, pivots: &mut usize, budget: &mut Budget) -> Outcome {
        loop {
            if self.factors.is_stale() || self.scratch.is_inaccurate {
                self.scratch.is_inaccurate = false;
                self.factorise();
                budget.charge(self.factors.work);
                self.recompute(budget);
            }
            if let Some(outcome) = self.pivot(cutoff, budget) {
                return outcome;
            }
            *pivots = pivots.saturating_sub(1);
            if *pivots == 0 || budget.is_spent() {
                return Outcome::Unfinished;
            }
        }
    }

    /// How far the objective rises within a few pivots if a basic option is left, or taken.
    pub fn probe(
        &mut self,
        option: OptionId,
        pivots: usize,
        cutoff: f64,
        budget: &mut Budget,
    ) -> [f64; 2] {
        let saved = self.state.clone();
        let updates = self.factors.update_count();
        let bounds = self.bounds[option as usize];
        let start = self.objective();
        [0.0, 1.0].map(|value| {
            self.bounds[option as usize] = (value, value);
            for basic in self
                .state
                .basics
                .iter_mut()
                .filter(|b| b.variable == option)
            {
                basic.lower = value;
                basic.upper = value;
            }
            let reached = match (0..pivots).find_map(|_| self.pivot(cutoff, budget)) {
                Some(Outcome::Infeasible(_)) => cutoff,
                _ => self.objective().min(cutoff),
            };
            self.bounds[option as usize] = bounds;
            self.state.basics.clone_from(&saved.basics);
            self.state.sides.clone_from(&saved.sides);
            self.state.reduced.clone_from(&saved.reduced);
            self.state.objective = saved.objective;
            self.factors.rewind(updates);
            budget.charge(2 * self.bounds.len());
            (reached - start).max(0.0)
        })
    }

    /// More than the perturbation of the costs is likely to add to the objective.
    pub fn margin(&self) -> f64 {
        self.unit * self.tolerance * 4e3 * (self.state.basics.len() as f64 + 10.0)
    }

    pub fn objective(&self) -> f64 {
        self.state.objective * self.unit
    }

    /// The items' prices under the true costs.
    pub fn prices(&self) -> Vec<f64> {
        let costs = &self.form.rough_costs;
        let duals = self.duals(|variable| costs.get(variable).map_or(0.0, |cost| cost / self.unit));
        let scaled = duals.iter().zip(&self.row_scales);
        scaled
            .map(|(dual, scale)| dual * scale * self.unit)
            .collect()
    }

    /// How much of each option is used.
    pub fn usage(&self) -> Vec<f64> {
        let options = 0..self.form.option_count();
        let mut usage: Vec<f64> = options.map(|option| self.resting_value(option)).collect();
        for basic in &self.state.basics {
            if let Some(usage) = usage.get_mut(basic.variable as usize) {
                *usage = basic.value;
            }
        }
        usage
    }
}
