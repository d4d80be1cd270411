//! The places that need a known value, and what they say to an open one.

use crate::eval::{Evaluated, Machine, Node};
use crate::source::{Diagnostic, Span};
use crate::value::open::Witness;
use crate::value::{Kind, Value};

impl Machine {
    /// `role` is what the value is for, such as "an index".
    #[inline(always)]
    pub fn eval_known(&mut self, node: &Node, role: &str) -> Evaluated {
        let result = self.eval(node);
        match &result {
            Ok(value) if value.holds_open() => Err(self.must_be_known(value, role, node.span)),
            _ => result,
        }
    }

    #[inline]
    pub fn known(&self, value: Value, role: &str, span: Span) -> Evaluated {
        match value.holds_open() {
            true => Err(self.must_be_known(&value, role, span)),
            false => Ok(value),
        }
    }

    /// A condition that is known.
    pub fn test(&mut self, node: &Node, role: &str) -> Evaluated<bool> {
        match self.eval_known(node, role)? {
            Value::Bool(holds) => Ok(holds),
            other => Err(super::not_a_condition(&other, node.span)),
        }
    }

    #[cold]
    pub fn must_be_known(&self, value: &Value, role: &str, span: Span) -> Diagnostic {
        let help = match role {
            "an index" | "a key" => {
                "try each case, as in `sum(table[k] for k in cases where n == k)`"
            }
            "a bound" | "a weight" | "an `assert`" => "say it as a rule, with `require`",
            "a cost" => "say it with `penalty`",
            "a mark" => "`show` draws what is worked out from the solution",
            _ => "only `require`, `penalty`, `goal` and `show` can depend on what is chosen",
        };
        self.refuse_open(value, &format!("{role} must be known"), span)
            .help(help)
    }

    /// "`need`, and this depends on the option ...". The value is open, or holds one that is.
    #[cold]
    pub(super) fn refuse_open(&self, value: &Value, need: &str, span: Span) -> Diagnostic {
        let label = match value {
            Value::Open(_) => format!("this is {}", value.kind().one()),
            _ => format!("this is {} that holds an open value", value.kind().one()),
        };
        let witness = value.witness().expect("the value holds an open one");
        self.depends(witness, need, span, label)
    }

    #[cold]
    pub(in crate::eval) fn open_clause(
        &self,
        witness: Witness,
        owner: &str,
        span: Span,
    ) -> Diagnostic {
        let help = match owner {
            "`given`" => "use `require`, as in `require b where a`",
            "`forbid`" => "use `require`, as in `require not b where a`",
            "a map" | "`group`" => "keep every key, and put the condition in its value",
            "`draw`" => "`show` draws what is worked out from the solution",
            _ => "say it as a rule, with `require`",
        };
        let need = format!("the clauses of {owner} must be known");
        self.depends(witness, &need, span, "this is open".into())
            .help(help)
    }

    #[cold]
    fn depends(&self, witness: Witness, need: &str, span: Span, label: String) -> Diagnostic {
        let name = self.options.name(witness);
        let message = format!("{need}, and this depends on the option {name}");
        let error = Diagnostic::error("open-value", message).label(span, label);
        self.label_witness(error, witness)
    }

    #[cold]
    pub(super) fn label_witness(&self, error: Diagnostic, witness: Witness) -> Diagnostic {
        let span = self.options.span(witness);
        let label = format!("{} may be chosen or not", self.options.name(witness));
        match error.labels.iter().any(|label| label.span == span) {
            true => error,
            false => error.label(span, label),
        }
    }

    /// The error for a value that is no number, where an open one would do.
    #[cold]
    pub(super) fn not_a_number(&self, value: &Value, span: Span) -> Diagnostic {
        let text = self.sources.text(span);
        let text = if text.len() <= 40 { text } else { "CONDITION" };
        let help = match value.kind() {
            Kind::Bool | Kind::Condition => {
                let help = format!(
                    "use `where {text}`, or `if {text} then 1 else 0`; `count` counts a list of them"
                );
                return Diagnostic::error("wrong-kind", "a condition is not a number")
                    .label(span, "this is a condition")
                    .help(help);
            }
            Kind::List | Kind::OpenList => {
                "use `count` on a list of conditions, and `sum` on a list of numbers"
            }
            Kind::Text => "text is never taken for a number: use `number(...)`",
            _ => "give a number, such as 2 or `count(take[_])`",
        };
        value
            .blamed("wrong-kind", "a number is needed here", span)
            .help(help)
    }
}
