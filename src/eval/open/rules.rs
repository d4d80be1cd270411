//! What one binding of a `require`, a `penalty` or a goal comes to.

use std::sync::Arc;

use super::Conditions;
use crate::eval::{Evaluated, Guard, Machine, Node};
use crate::value::Value;
use crate::value::open::{Condition, Form, Open, OpenList, Sum};

/// What a binding of a `require` asks of a cover.
pub enum Demand {
    Holds(Condition),
    /// Where the guard holds, these nodes are connected by these links.
    Connected(Condition, Arc<[OpenList; 2]>),
}

impl Machine {
    pub fn demand(&mut self, node: &Node, guard: Guard) -> Evaluated<Demand> {
        let condition = match self.eval(node)? {
            Value::Open(Open {
                form: Form::Connected(lists),
                ..
            }) => return Ok(Demand::Connected(self.guard(guard), lists)),
            value => value.as_truth(node.span)?.condition(),
        };
        if self.guards(guard).is_empty() {
            return Ok(Demand::Holds(condition));
        }
        let excuses = self.guards(guard).iter().map(|&guard| !guard);
        let either = Conditions::from_iter(excuses.chain([condition]));
        self.build(node.span, |graph| Ok(Demand::Holds(graph.any(either))))
    }

    /// Adds a number to the total, as far as the binding counts.
    pub fn add_amount(&mut self, node: &Node, guard: Guard, total: &mut Sum) -> Evaluated<()> {
        let value = self.eval(node)?;
        let guard = self.guard(guard);
        let mut terms = 1;
        if let Some(amount) = value.as_number() {
            total.add_when(guard, amount);
            self.pay_for_gates(node.span)?;
        } else {
            let amount = (value.as_sum()).ok_or_else(|| self.not_a_number(&value, node.span))?;
            self.build(node.span, |graph| graph.add_when(total, guard, &amount))?;
            terms += amount.terms.len();
        }
        self.keep(terms * size_of::<(Condition, crate::value::Number)>());
        self.checked_number(total.constant.clone(), 0, node.span)
            .map(drop)
    }

    /// A number, known or open.
    pub fn sum(&mut self, node: &Node) -> Evaluated<Arc<Sum>> {
        let value = self.eval(node)?;
        value
            .as_sum()
            .ok_or_else(|| self.not_a_number(&value, node.span))
    }
}
