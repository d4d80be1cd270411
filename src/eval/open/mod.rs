//! Expressions that depend on which options are chosen.
//!
//! While a spec compiles, an option is an open condition, and what is computed from it becomes a
//! gate of one shared graph. Once there is a solution, an option is plain `true` or `false`, and
//! the same expressions run as any others do, with no graph.

mod functions;
mod graph;
mod known;
mod numbers;
mod operators;
mod options;
mod rules;
mod slices;
mod steps;
mod table;
mod template;

use std::sync::Arc;

pub use graph::{Conditions, Gate, Graph, Linear, Operand, are_distinct};
pub use numbers::too_precise;
pub(super) use options::Match;
pub use options::{OptionFamily, Options};
pub use rules::Demand;
pub use steps::Steps;
pub use table::Table;
pub(super) use template::Draft;

use super::machine::not_a_condition;
use super::{Evaluated, Machine, Node};
use crate::source::{Diagnostic, Span};
use crate::value::open::{Condition, Form, Open, Sum, Witness};
use crate::value::{Kind, Value};

#[derive(Clone, Copy)]
pub enum Truth {
    Known(bool),
    Open(Condition, Witness),
}

impl Truth {
    fn condition(self) -> Condition {
        match self {
            Self::Known(holds) => Condition::known(holds),
            Self::Open(condition, _) => condition,
        }
    }
}

impl Value {
    fn as_truth(&self, span: Span) -> Evaluated<Truth> {
        match self {
            Self::Bool(holds) => Ok(Truth::Known(*holds)),
            Self::Open(Open { form, witness }) => match form {
                Form::Condition(condition) => Ok(Truth::Open(*condition, *witness)),
                Form::Connected(_) => Err(connected_in_part(span)),
                _ => Err(not_a_condition(self, span)),
            },
            _ => Err(not_a_condition(self, span)),
        }
    }

    /// A known number or an open one.
    fn as_sum(&self) -> Option<Arc<Sum>> {
        match self {
            Self::Open(Open {
                form: Form::Number(sum),
                ..
            }) => Some(sum.clone()),
            _ => Some(Arc::new(self.as_number()?.into())),
        }
    }

    fn is_condition(&self) -> bool {
        matches!(self.kind(), Kind::Bool | Kind::Condition)
    }
}

impl Machine {
    #[inline]
    pub fn truth(&mut self, node: &Node) -> Evaluated<Truth> {
        match self.eval(node)? {
            Value::Bool(holds) => Ok(Truth::Known(holds)),
            other => other.as_truth(node.span),
        }
    }

    /// Adds to the graph, and pays for the work. An error gets the span as its place.
    fn build<T>(
        &mut self,
        span: Span,
        add: impl FnOnce(&mut Graph) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let built =
            add(Arc::make_mut(&mut self.graph)).map_err(|error| error.label(span, "here"))?;
        self.pay_for_gates(span)?;
        Ok(built)
    }

    /// Counts the work that the graph has done since the last call.
    #[inline]
    pub(super) fn pay_for_gates(&mut self, span: Span) -> Evaluated<()> {
        let paid = std::mem::replace(&mut self.paid_work, self.graph.work);
        self.spend(self.paid_work.saturating_sub(paid), span)
    }

    /// An open number, within the limits on numbers.
    pub(super) fn open_number(&mut self, sum: Sum, witness: Witness, span: Span) -> Evaluated {
        let sum = sum.tidied();
        let numbers = sum.terms.iter().map(|(_, factor)| factor);
        for number in numbers.chain([&sum.constant]) {
            match number {
                crate::value::Number::Small(_) => self.spend(1, span)?,
                large => _ = self.checked_number(large.clone(), 0, span)?,
            }
        }
        Ok(witness.opens(Form::Number(sum.into())))
    }
}

#[cold]
fn connected_in_part(span: Span) -> Diagnostic {
    let message = "an open `connected` must be the whole condition of a `require`";
    Diagnostic::error("connected-in-part", message)
        .label(span, "this is only a part")
        .help("to make it depend on something, write `require connected(...) where CONDITION`")
}
