//! Primary items and the cost, which are bounds on sums of options.

use super::super::linear::{Inequality, Weight};
use super::super::literal::Lit;
use super::Encoder;
use super::ladders::Ladders;
use super::objective::Objective;
use crate::matrix::{Goal, Item, UNBOUNDED};

impl Encoder<'_> {
    pub(super) fn add_primary_items(&mut self) {
        for (item, &kind) in (0..).zip(self.matrix.items()) {
            let Item::Primary { min, max } = kind else {
                continue;
            };
            let switch = self.switch(item);
            let terms = self.columns.tagged(item).map(|(option, tag)| {
                let lit = self.names.options[option as usize];
                (lit, Weight::from(tag.weight()))
            });
            if max == 1 && switch == Lit::TRUE {
                let members = terms.clone().map(|(lit, _)| lit);
                self.choices.add(members, min == 1);
            }
            if min > 0 {
                self.formula.at_least(switch, terms.clone(), min.into());
            }
            if max != UNBOUNDED {
                self.formula.at_most(switch, terms, max.into());
            }
        }
    }

    /// Restates the rows with ladders, and adds those for the goal's cost.
    pub(super) fn finish_rows(&mut self, goal: Goal) -> Option<Objective> {
        let formula = &mut self.formula;
        // It starts as "the signed cost is at most 0", so the limit keeps track of the constant.
        let mut cost = Inequality::default();
        if goal.has_cost() {
            let signed = |option| goal.sign() * self.matrix.cost(option);
            let lits = self.names.options.iter().copied();
            let sum = lits.zip(self.matrix.options().map(signed));
            cost.limit = -formula.merge(sum, &mut cost.terms);
        }
        // The proof's model has no thresholds.
        if !self.tracer.is_on() && (goal.has_cost() || !formula.rows.is_empty()) {
            let mut ladders = Ladders::new(&self.choices, formula.variables());
            for row in std::mem::take(&mut formula.rows) {
                let row = ladders.restate(row, formula);
                formula.add_row(row);
            }
            cost = ladders.restate(cost, formula);
        }
        goal.has_cost()
            .then(|| Objective::new(cost, goal.sign(), formula))
    }
}
