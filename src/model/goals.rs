//! Reads the values of the spec's goals out of the matrix's one cost.
//!
//! Ranked goals are the digits of that cost, in a mixed radix with the first goal foremost.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::Model;
use crate::matrix::{Cost, Goal, OptionId};
use crate::value::Number;

/// One `min` or `max` of the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankedGoal {
    /// As it is written, such as `min cost`.
    pub text: String,
    pub is_max: bool,
}

/// A goal's value is `best + step * digit`, and a smaller digit is better.
#[derive(Debug)]
pub struct Digit {
    pub goal: RankedGoal,
    pub best: Number,
    pub step: Number,
    /// What one of this digit adds to the cost that is minimised.
    pub multiplier: Cost,
}

/// What the matrix's costs stand for, where they are not just the options' own.
#[derive(Debug)]
pub struct Ranking {
    pub digits: Vec<Digit>,
    /// Each own option's cost, in the spec's cost unit.
    pub own_costs: Vec<Cost>,
}

impl Ranking {
    fn values(&self, total: Cost) -> impl Iterator<Item = Number> {
        let mut rest = if self.digits[0].goal.is_max {
            -total
        } else {
            total
        };
        self.digits.iter().map(move |digit| {
            let count = Number::from(rest.div_euclid(digit.multiplier));
            rest = rest.rem_euclid(digit.multiplier);
            &digit.best + &(&digit.step * &count)
        })
    }
}

impl Model {
    fn ranking(&self) -> Option<&Ranking> {
        self.spec_names()?.ranking.as_ref()
    }

    /// Empty unless the goal is a `min` or a `max`.
    pub fn goals(&self) -> Vec<RankedGoal> {
        let goal = self.problem.goal;
        match self.ranking() {
            _ if !goal.has_cost() => Vec::new(),
            Some(ranking) => Vec::from_iter(ranking.digits.iter().map(|digit| digit.goal.clone())),
            None => vec![RankedGoal {
                text: goal.name().into(),
                is_max: goal == Goal::MaxCost,
            }],
        }
    }

    fn in_cost_units(&self, units: Cost) -> Number {
        match self.names.cost_unit() {
            Some(unit) => &Number::from(units) * unit,
            None => units.into(),
        }
    }

    /// What a cover's cost in the matrix, or a bound on it, says of the first goal.
    pub fn cost(&self, units: Cost) -> Number {
        let first = self
            .ranking()
            .and_then(|ranking| ranking.values(units).next());
        first.unwrap_or_else(|| self.in_cost_units(units))
    }

    /// The cost of one of the spec's own options, as the user wrote it.
    pub fn option_cost(&self, option: OptionId) -> Number {
        self.in_cost_units(match self.ranking() {
            Some(ranking) => ranking.own_costs[option as usize],
            None => self.problem.matrix.cost(option),
        })
    }

    /// The value of each goal, for a cover with this cost in the matrix.
    pub fn goal_values(&self, units: Cost) -> Vec<Number> {
        match self.ranking() {
            Some(ranking) => ranking.values(units).collect(),
            None => vec![self.in_cost_units(units)],
        }
    }

    /// For each goal, a value that the best covers do not beat, given a cover's cost and a bound.
    /// After a goal that is not settled, that is only the best that the goal could ever be.
    pub fn goal_bounds(&self, cost: Cost, bound: Cost) -> Vec<Number> {
        let mut bounds = self.goal_values(bound);
        let values = self.goal_values(cost);
        let settled = bounds
            .iter()
            .zip(&values)
            .take_while(|(a, b)| a == b)
            .count();
        let digits = self.ranking().map_or(&[][..], |ranking| &ranking.digits);
        for (bound, digit) in bounds.iter_mut().zip(digits).skip(settled + 1) {
            *bound = digit.best.clone();
        }
        bounds
    }

    /// How the optimum may compare with claimed values of the first goals, as tuples compare.
    pub fn cost_orders(
        &self,
        cost: Cost,
        bound: Cost,
        claimed: &[Number],
    ) -> RangeInclusive<Ordering> {
        let ends = self
            .goal_values(cost)
            .into_iter()
            .zip(self.goal_values(bound));
        for (place, ((value, limit), wanted)) in ends.zip(claimed).enumerate() {
            let mut orders = [value.cmp(wanted), limit.cmp(wanted)];
            orders.sort();
            match orders {
                [Ordering::Equal, Ordering::Equal] => {}
                // A tie here would leave it to goals of which nothing is known yet.
                [Ordering::Equal, _] | [_, Ordering::Equal] if place + 1 < claimed.len() => {
                    return Ordering::Less..=Ordering::Greater;
                }
                [least, most] => return least..=most,
            }
        }
        Ordering::Equal..=Ordering::Equal
    }
}
