//! Lowers rules, penalties and goals to items, helper options and costs.
//!
//! The statements run first, and leave conditions and sums in the evaluator's graph. The encoder
//! turns those into rows over conditions, and `assemble` gives each condition its option. Every
//! helper is pinned to one value by the spec's own options, so counts do not change.

mod affine;
mod assemble;
mod clauses;
mod connections;
mod encoder;
mod goals;
mod groups;
mod maxima;
mod rows;
mod sums;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::lower::too_many;
use super::lower::vars::{Vars, naming};
use crate::eval::open::Demand;
use crate::eval::{Clauses, Evaluated, Machine, Node};
use crate::matrix::{Goal, Matrix, OptionId};
use crate::model::RankedGoal;
use crate::model::names::SpecNames;
use crate::model::rules::{RuleBatch, RuleId, RuleNames};
use crate::source::Span;
use crate::syntax::ast::Rank;
use crate::syntax::on_one_line;
use crate::value::open::{Condition, Sum};
use encoder::Encoder;

/// What the statements have asked for so far.
#[derive(Default)]
pub struct Rules {
    /// One for each rule.
    demands: Vec<Demand>,
    names: RuleNames,
    penalties: Vec<(Span, Sum)>,
    goal: Option<(Span, Vec<Measure>)>,
}

/// One rank of the goal. With no sum it is the options' costs and the penalties.
struct Measure {
    goal: RankedGoal,
    sum: Option<Arc<Sum>>,
}

impl Rules {
    pub fn add_require(
        &mut self,
        machine: &mut Machine,
        condition: &Node,
        clauses: &Clauses,
        span: Span,
    ) -> Evaluated<()> {
        let first_rule = self.demands.len() as RuleId;
        let mut vars = Vars::new(clauses);
        machine.each_guarded(clauses, |machine, guard| {
            let demand = machine.demand(condition, guard)?;
            if matches!(demand, Demand::Holds(Condition::TRUE)) {
                return Ok(());
            }
            if self.demands.len() == machine.limits.items {
                return Err(too_many("rules", machine.limits.items, clauses, span));
            }
            self.demands.push(demand);
            machine.keep(size_of::<Demand>());
            vars.add(machine, &mut self.names.atoms, naming);
            Ok(())
        })?;
        self.names.batches.push(RuleBatch {
            span,
            first_rule,
            var_names: clauses
                .variables
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
            vars: vars.atoms,
        });
        Ok(())
    }

    pub fn add_penalty(
        &mut self,
        machine: &mut Machine,
        amount: &Node,
        clauses: &Clauses,
        span: Span,
    ) -> Evaluated<()> {
        let mut total = Sum::default();
        machine.each_guarded(clauses, |machine, guard| {
            machine.add_amount(amount, guard, &mut total)
        })?;
        self.penalties.push((span, total.tidied()));
        Ok(())
    }

    pub fn set_goal(
        &mut self,
        machine: &mut Machine,
        ranks: &[Rank<Node>],
        span: Span,
    ) -> Evaluated<()> {
        let mut measures = Vec::new();
        for rank in ranks {
            let goal = RankedGoal {
                text: on_one_line(machine.sources.text(rank.span)),
                is_max: rank.is_max,
            };
            let sum = rank.measure.as_ref().map(|measure| machine.sum(measure));
            let sum = sum.transpose()?;
            measures.push(Measure { goal, sum });
        }
        self.goal = Some((span, measures));
        Ok(())
    }

    /// The matrix of the spec's own items and options, with the rules added. If it `is_separable`,
    /// no rule leans on an item or on another rule.
    pub fn lower(
        mut self,
        machine: &mut Machine,
        own: Matrix,
        names: &mut SpecNames,
        goal: Goal,
        is_separable: bool,
    ) -> Evaluated<Matrix> {
        if !goal.has_cost() {
            self.penalties.clear();
        }
        let mut encoder = Encoder::new(machine, &own, &self, is_separable);
        let ends = self
            .names
            .batches
            .iter()
            .skip(1)
            .map(|batch| batch.first_rule);
        let ends = ends.chain([self.demands.len() as RuleId]);
        for (batch, end) in self.names.batches.iter().zip(ends) {
            encoder.begin_statement(batch.span, "require");
            for rule in batch.first_rule..end {
                encoder.enforce(rule, &self.demands[rule as usize])?;
            }
        }
        self.demands = Vec::new();
        names.rules = std::mem::take(&mut self.names);
        let objective = encoder.objective(self, &own, names)?;
        let encoding = encoder.finish(objective);
        let mut matrix = encoding.assemble(machine, own, names)?;
        matrix.set_first_helper(names.own_options as OptionId);
        Ok(matrix)
    }
}
