//! Lowers penalties and ranked goals to one cost.
//!
//! Each goal is multiplied by more than all the later ones can come to, so comparing costs
//! compares the goals in turn.

use num_integer::Integer;

use super::Rules;
use super::affine::Affine;
use super::assemble::cost_list;
use super::encoder::Encoder;
use crate::compile::{costs_too_fine, whole_costs};
use crate::eval::Evaluated;
use crate::matrix::{Goal, MAX_TOTAL_COST, Matrix};
use crate::model::RankedGoal;
use crate::model::goals::{Digit, Ranking};
use crate::model::names::SpecNames;
use crate::source::Diagnostic;
use crate::value::Number;
use crate::value::open::{Sum, Term};

/// What the matrix's costs are to add up to.
pub struct Objective {
    pub cost: Affine,
    /// The digit and the multiplier of each goal, first to last, if there are several.
    pub ranks: Vec<(Affine, i128)>,
    /// The place among the encoder's sizes of the statement that has it.
    pub statement: u32,
}

impl Encoder<'_> {
    /// `None` if the options' own costs serve as they are.
    pub fn objective(
        &mut self,
        rules: Rules,
        own: &Matrix,
        names: &mut SpecNames,
    ) -> Evaluated<Option<Objective>> {
        if rules.penalties.is_empty() && rules.goal.is_none() {
            return Ok(None);
        }
        let own_costs = cost_list(own.option_count(), |option| own.cost(option));
        let unit = names.cost_unit.clone().unwrap_or(Number::ONE);
        let mut cost = Sum::default();
        let priced = (0..).zip(&own_costs).filter(|(_, units)| **units != 0);
        cost.terms.extend(
            priced.map(|(option, &units)| (Term::option(option), &Number::from(units) * &unit)),
        );
        for (span, penalty) in rules.penalties {
            self.begin_statement(span, "penalty");
            self.add_priced(&mut cost, &penalty, false)?;
        }
        let cost = cost.tidied();
        let mut ranks = Vec::new();
        if let Some((span, measures)) = &rules.goal {
            self.begin_statement(*span, "goal");
            for measure in measures {
                let sum = match &measure.sum {
                    Some(sum) => {
                        let mut priced = Sum::default();
                        self.add_priced(&mut priced, sum, measure.goal.is_max)?;
                        priced.tidied()
                    }
                    None => cost.clone(),
                };
                ranks.push((measure.goal.clone(), sum));
            }
        } else {
            let text = Goal::MinCost.name().into();
            ranks.push((
                RankedGoal {
                    text,
                    is_max: false,
                },
                cost,
            ));
        }
        let (cost, ranks, digits) = self.combined(ranks)?;
        let ranks = ranks
            .into_iter()
            .zip(digits.iter().map(|it| it.multiplier))
            .collect();
        names.ranking = Some(Ranking { digits, own_costs });
        let statement = self.source.statement;
        Ok(Some(Objective {
            cost,
            ranks,
            statement,
        }))
    }

    /// Adds the sum to one over variables alone, each of which has been defined.
    fn add_priced(&mut self, priced: &mut Sum, sum: &Sum, is_max: bool) -> Evaluated<()> {
        priced.constant = &priced.constant + &sum.constant;
        for (term, factor) in &sum.terms {
            if (*factor < Number::ZERO) == is_max {
                self.shun(*term);
            }
            let mut expanded = Affine::default();
            self.add_term(&mut expanded, *term, 1)?;
            priced.constant = &priced.constant + &(factor * &expanded.constant.into());
            for (variable, weight) in expanded.terms {
                self.need(variable);
                priced.terms.push((variable, factor * &weight.into()));
            }
            self.define_helpers()?;
        }
        Ok(())
    }

    fn too_fine(&self) -> Diagnostic {
        costs_too_fine().label(self.span(), "the limit is passed here")
    }

    /// The sum in whole units, negated if it is to be great, and what one unit stands for.
    fn in_units(&self, sum: &Sum, is_max: bool) -> Evaluated<(Affine, Number)> {
        let factors = sum.terms.iter().map(|(_, factor)| factor);
        let numbers = Vec::from_iter(factors.chain([&sum.constant]).cloned());
        let (mut units, unit) = whole_costs(&numbers).map_err(|_| self.too_fine())?;
        let common = units.iter().fold(
            0,
            |common: i128, own| if common == 1 { 1 } else { common.gcd(own) },
        );
        let divisor = common.max(1) * if is_max { -1 } else { 1 };
        units.iter_mut().for_each(|own| *own /= divisor);
        let mut whole = Affine::constant(units[sum.terms.len()]);
        whole
            .terms
            .extend(sum.terms.iter().map(|(term, _)| *term).zip(units));
        Ok((whole, &unit.unwrap_or(Number::ONE) * &divisor.into()))
    }

    fn combined(
        &mut self,
        ranks: Vec<(RankedGoal, Sum)>,
    ) -> Evaluated<(Affine, Vec<Affine>, Vec<Digit>)> {
        let sign = if ranks[0].0.is_max { -1 } else { 1 };
        let mut cost = Affine::default();
        let is_ranked = ranks.len() > 1;
        let mut sums = Vec::new();
        let mut digits = Vec::new();
        let mut multiplier: i128 = 1;
        // A negated variable's cost is counted twice: on its helper, and in the constant.
        let mut room = MAX_TOTAL_COST / 2;
        for (place, (goal, mut sum)) in ranks.into_iter().enumerate().rev() {
            // The first digit is the goal itself. A later one counts up from the goal's best.
            let mut best = Number::ZERO;
            if place > 0 {
                std::mem::swap(&mut best, &mut sum.constant);
            }
            let (mut digit, step) = self.in_units(&sum, goal.is_max)?;
            drop(sum);
            let (least, most) = self.groups.extent(&digit);
            if place > 0 {
                digit.constant -= least;
                best = &best + &(&step * &least.into());
            }
            let size = digit
                .terms
                .iter()
                .map(|(_, weight)| weight.abs())
                .sum::<i128>()
                + digit.constant.abs();
            let size = size.checked_mul(multiplier).filter(|&size| size <= room);
            room -= size.ok_or_else(|| self.too_fine())?;
            cost.add(&digit, sign * multiplier);
            if is_ranked {
                sums.insert(0, digit);
            }
            digits.push(Digit {
                goal,
                best,
                step,
                multiplier,
            });
            multiplier *= most - least + 1;
        }
        digits.reverse();
        Ok((cost.tidied(), sums, digits))
    }
}
