//! Prices for the items by a first-order method, which needs only passes over the matrix.
//!
//! This is the primal-dual hybrid gradient method on the Lagrangian, with Halpern's anchoring.
//! Each epoch prices every option, and then iterates on a core of the promising ones.

use crate::control::Budget;
use crate::matrix::OptionId;
use crate::search::linear::{Demand, LinearForm};
use crate::search::presolve::Reduction;

/// Steps follow the present values, with these shares of a typical one added.
const PRICE_FLOOR: f64 = 0.5;
const USAGE_FLOOR: f64 = 0.1;
const LOAD_FLOOR: f64 = 0.3;
/// The relative gap at which the relaxation counts as solved.
const CLOSE_ENOUGH: f64 = 1e-3;
/// It also counts as solved once the last third of so many epochs has gained less than this share.
const EPOCHS_TO_STALL: usize = 16;
const LEAST_GAIN: f64 = 2e-4;
const MOST_EPOCHS: usize = 200;
/// Early epochs are short, since their cores are poor.
const FIRST_ITERATIONS: usize = 10;
const MOST_ITERATIONS: usize = 60;

/// An approximate solution of the linear relaxation.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// How much of each option is used, from 0 to 1.
    pub usage: Vec<f64>,
    pub prices: Vec<f64>,
}

impl Estimate {
    /// Prices each item at the least that any of its options pays for a unit of weight.
    pub fn new(form: &LinearForm) -> Self {
        let mut prices = vec![f64::INFINITY; form.item_count()];
        let is_needed = form.demands.iter().map(|d| f64::from(d.min > 0));
        let is_needed: Vec<f64> = is_needed.collect();
        for (option, cost) in (0..).zip(&form.rough_costs) {
            let rate = cost.max(0.0) / form.items_of.dot(option, &is_needed).max(1.0);
            for &item in form.items_of.ids(option) {
                prices[item as usize] = prices[item as usize].min(rate);
            }
        }
        for (price, is_needed) in prices.iter_mut().zip(is_needed) {
            *price = if price.is_finite() {
                *price * is_needed
            } else {
                0.0
            };
        }
        let usage = vec![0.0; form.option_count()];
        Self { usage, prices }
    }

    /// The same estimate for a reduction of the form.
    pub fn within(&self, rest: &Reduction<LinearForm>) -> Self {
        let usage = rest.options.iter().map(|&id| self.usage[id as usize]);
        let items = rest.items.iter().zip(&rest.inner.demands);
        let prices = items.map(|(&item, demand)| match self.prices[item as usize] {
            price if price < 0.0 && !demand.has_ceiling() => 0.0,
            price if price > 0.0 && demand.min == 0 => 0.0,
            price => price,
        });
        Self {
            usage: usage.collect(),
            prices: prices.collect(),
        }
    }

    /// The options that are more used than not.
    pub fn rounded(&self) -> Vec<OptionId> {
        let used = (0..).zip(&self.usage).filter(|&(_, &usage)| usage > 0.5);
        used.map(|(option, _)| option).collect()
    }
}

/// An option of the core during an epoch.
struct Primal {
    option: OptionId,
    cost: f64,
    step: f64,
    anchor: f64,
    usage: f64,
}

/// An item during an epoch.
struct Dual {
    min: f64,
    max: f64,
    step: f64,
    anchor: f64,
}

#[derive(Clone, Debug)]
pub struct Relaxation {
    pub estimate: Estimate,
    /// Each option's cost less the prices of its items, by `estimate`.
    pub reduced_costs: Vec<f64>,
    /// The highest bound so far, not yet certified, and the prices that gave it.
    pub value: f64,
    pub best_prices: Vec<f64>,
    /// Whether more epochs would gain little.
    pub is_settled: bool,
    /// The value after each epoch.
    history: Vec<f64>,
}

impl Relaxation {
    pub fn new(form: &LinearForm, estimate: Estimate, budget: &mut Budget) -> Self {
        let mut relaxation = Self {
            best_prices: estimate.prices.clone(),
            reduced_costs: vec![0.0; form.option_count()],
            value: f64::NEG_INFINITY,
            is_settled: false,
            history: Vec::new(),
            estimate,
        };
        relaxation.price(form, budget);
        relaxation
    }

    fn price(&mut self, form: &LinearForm, budget: &mut Budget) {
        let prices = &self.estimate.prices;
        let mut value = 0.0;
        for (demand, &price) in form.demands.iter().zip(prices) {
            value += price * if price > 0.0 { demand.min } else { demand.max } as f64;
        }
        let costs = self.reduced_costs.iter_mut().zip(&form.rough_costs);
        for (option, (reduced, cost)) in (0..).zip(costs) {
            *reduced = cost - form.items_of.dot(option, prices);
            value += reduced.min(0.0);
        }
        if value > self.value {
            self.value = value;
            self.best_prices.clone_from(prices);
        }
        budget.charge(form.size() + 8 * form.option_count());
    }

    /// What the estimate's usage costs, with any violation bought at the items' prices.
    pub fn primal_value(&self, form: &LinearForm) -> f64 {
        let mut totals = vec![0.0; form.item_count()];
        let mut value = 0.0;
        for (option, &usage) in (0..).zip(&self.estimate.usage) {
            if usage > 0.0 {
                form.items_of.spread(option, usage, &mut totals);
                value += usage * form.rough_costs[option as usize];
            }
        }
        let items = form.demands.iter().zip(&self.estimate.prices);
        for ((demand, price), total) in items.zip(totals) {
            let violation = (demand.min as f64 - total).max(total - demand.max as f64);
            value += price.abs() * violation.max(0.0);
        }
        value
    }

    /// The options in use, and those whose reduced cost is the smallest share of their cost.
    fn core(&self, form: &LinearForm) -> Vec<OptionId> {
        let rank = |option: usize| match self.estimate.usage[option] > 0.0 {
            true => f64::NEG_INFINITY,
            false => self.reduced_costs[option] / (form.rough_costs[option].abs() + 1e-9),
        };
        let in_use = self.estimate.usage.iter().filter(|&&usage| usage > 0.0);
        let size = 2 * form.item_count() + in_use.count() + 16;
        let mut limit = 0.5f64;
        if size < form.option_count() {
            let mut ranks: Vec<f64> = (0..form.option_count()).map(rank).collect();
            limit = limit.min(*ranks.select_nth_unstable_by(size, f64::total_cmp).1);
        }
        let is_free = |option: usize| form.rough_costs[option] == 0.0;
        let belongs = |&id: &OptionId| rank(id as usize) <= limit || is_free(id as usize);
        form.options().filter(belongs).collect()
    }

    /// Steps in proportion to the current values, and small enough to converge.
    fn steps(&self, form: &LinearForm) -> (Vec<Primal>, Vec<Dual>) {
        let Estimate { usage, prices } = &self.estimate;
        let items = || form.demands.iter().zip(prices);
        let worth: f64 = items()
            .map(|(d, price)| price.abs() * d.heaviest as f64)
            .sum();

        let mean = match worth / form.item_count() as f64 {
            0.0 => form.typical_cost(),
            mean => mean.max(1e-9),
        };

        let size =
            |(d, price): (&Demand, &f64)| price.abs() + PRICE_FLOOR * mean / d.heaviest as f64;
        let sizes: Vec<f64> = items().map(size).collect();
        let loads = form.demands.iter().map(|d| LOAD_FLOOR * d.heaviest as f64);
        let mut loads: Vec<f64> = loads.collect();

        let primal = |option: OptionId| {
            let usage = usage[option as usize];
            let size = usage + USAGE_FLOOR;
            form.items_of.spread(option, size, &mut loads);
            Primal {
                option,
                cost: form.rough_costs[option as usize],
                step: size / form.items_of.dot(option, &sizes).max(1e-9),
                anchor: usage,
                usage,
            }
        };
        let primals = self.core(form).into_iter().map(primal).collect();
        let duals = items().zip(sizes.iter().zip(loads));
        let duals = duals.map(|((demand, &price), (size, load))| Dual {
            min: if demand.min > 0 {
                demand.min as f64
            } else {
                f64::NEG_INFINITY
            },
            max: if demand.has_ceiling() {
                demand.max as f64
            } else {
                f64::INFINITY
            },
            step: size / load,
            anchor: price,
        });
        (primals, duals.collect())
    }

    /// Runs epochs until the budget is spent, the value passes `ceiling`, or it settles.
    pub fn settle(&mut self, form: &LinearForm, ceiling: f64, budget: &mut Budget) {
        while !self.is_settled && self.value <= ceiling + 1e-3 {
            let epochs = self.history.len();
            self.improve(
                form,
                (FIRST_ITERATIONS + 3 * epochs).min(MOST_ITERATIONS),
                budget,
            );
            self.history.push(self.value);
            let primal = self.primal_value(form);
            let scale = self.value.abs().max(1e-9);
            let is_close = epochs >= 3 && (primal - self.value).abs() < CLOSE_ENOUGH * scale;
            self.is_settled = is_close
                || epochs >= EPOCHS_TO_STALL
                    && self.value - self.history[epochs * 2 / 3] < LEAST_GAIN * scale
                || epochs > MOST_EPOCHS;
            if budget.is_spent() {
                break;
            }
        }
    }

    /// Runs one epoch.
    pub fn improve(&mut self, form: &LinearForm, iterations: usize, budget: &mut Budget) {
        let (mut primals, duals) = self.steps(form);
        let entries = primals.iter().map(|p| form.items_of.ids(p.option).len());
        let work = entries.sum::<usize>() * 3 / 2 + 10 * primals.len() + 3 * duals.len();
        let prices = &mut self.estimate.prices;
        let mut totals = vec![0.0; duals.len()];
        for iteration in 1..=iterations {
            let is_last =
                iteration == iterations || (work > 100_000 && budget.control.check().is_err());
            let pull = 1.0 / (iteration + 1) as f64;
            let blend = |old: f64, new: f64, anchor: f64| match is_last {
                true => new,
                false => (1.0 - pull) * (2.0 * new - old) + pull * anchor,
            };
            for primal in &mut primals {
                let reduced = primal.cost - form.items_of.dot(primal.option, prices);
                let usage = (primal.usage - primal.step * reduced).clamp(0.0, 1.0);
                let ahead = 2.0 * usage - primal.usage;
                if ahead != 0.0 {
                    form.items_of.spread(primal.option, ahead, &mut totals);
                }
                primal.usage = blend(primal.usage, usage, primal.anchor);
            }
            for ((price, dual), total) in prices.iter_mut().zip(&duals).zip(&mut totals) {
                let raised = *price + dual.step * (dual.min - *total);
                let lowered = *price + dual.step * (dual.max - *total);
                *price = blend(*price, raised.max(0.0) + lowered.min(0.0), dual.anchor);
                *total = 0.0;
            }
            budget.charge(work);
            if is_last {
                break;
            }
        }
        // Where there is no cover the prices grow without end.
        prices.iter_mut().for_each(|p| *p = p.clamp(-1e60, 1e60));
        for primal in primals {
            self.estimate.usage[primal.option as usize] = primal.usage;
        }
        budget.charge(2 * work + 10 * form.option_count());
        self.price(form, budget);
    }
}
