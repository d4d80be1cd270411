//! Operators and `if` on open values.

use std::sync::Arc;

use super::Truth;
use super::functions::Elements;
use crate::eval::{Evaluated, Machine, Node};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{Arithmetic, Comparison, Operator};
use crate::value::open::{Condition, Form, OpenList, Sum, Witness};
use crate::value::{Kind, List, Number, Value};

/// Both sides of an operator, at least one of which holds an open value.
#[derive(Clone, Copy)]
struct Sides<'a> {
    values: &'a [Value; 2],
    nodes: &'a [Node; 2],
    witness: Witness,
    span: Span,
}

fn is_list(value: &Value) -> bool {
    matches!(value.kind(), Kind::List | Kind::OpenList)
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Or => "or",
        Operator::And => "and",
        Operator::Compare(comparison) => comparison.symbol(),
        Operator::In => "in",
        Operator::NotIn => "not in",
        Operator::Through => "..",
        Operator::Below => "..<",
        Operator::Arithmetic(Arithmetic::Add) => "+",
        Operator::Arithmetic(Arithmetic::Subtract) => "-",
        Operator::Arithmetic(Arithmetic::Multiply) => "*",
        Operator::Arithmetic(Arithmetic::Divide) => "/",
        Operator::Arithmetic(Arithmetic::FloorDivide) => "//",
        Operator::Arithmetic(Arithmetic::Remainder) => "%",
        Operator::Arithmetic(Arithmetic::Power) => "**",
    }
}

impl Machine {
    /// The right side of an `and` or an `or` whose known left side has left the matter to it.
    #[inline(never)]
    pub(in crate::eval) fn admit_condition(&self, value: Value, span: Span) -> Evaluated {
        match value.kind() {
            Kind::Condition => Ok(value),
            _ => value.as_truth(span).map(|_| value),
        }
    }

    /// Evaluates what an open condition would have cut short, had it been known.
    fn eval_behind(&mut self, node: &Node) -> Evaluated {
        const NOTE: &str = "an open condition does not cut evaluation short; put a known one first";
        self.eval(node).map_err(|error| {
            let is_guardable = matches!(
                error.code,
                "unknown-option" | "out-of-range" | "missing-key" | "division-by-zero"
            );
            match is_guardable && !error.notes.iter().any(|note| note == NOTE) {
                true => error.note(NOTE),
                false => error,
            }
        })
    }

    /// `or` if `is_or`, and otherwise `and`, where the left side is no boolean.
    #[inline(never)]
    pub(in crate::eval) fn open_logic(
        &mut self,
        is_or: bool,
        left: Value,
        sides: &[Node; 2],
        span: Span,
    ) -> Evaluated {
        let left = self.admit_condition(left, sides[0].span)?;
        let right = self.eval_behind(&sides[1])?;
        if right == Value::Bool(!is_or) {
            return Ok(left);
        }
        let Truth::Open(first, witness) = left.as_truth(sides[0].span)? else {
            unreachable!("the caller has dealt with a boolean")
        };
        let both = [first, right.as_truth(sides[1].span)?.condition()];
        let joined = self.build(span, |graph| {
            Ok(if is_or {
                graph.any(both)
            } else {
                graph.all(both)
            })
        })?;
        Ok(witness.opens(Form::Condition(joined)))
    }

    #[inline(never)]
    pub(in crate::eval) fn open_if(
        &mut self,
        test: Condition,
        witness: Witness,
        [_, first, second]: &[Node; 3],
        span: Span,
    ) -> Evaluated {
        let yes = self.eval_behind(first)?;
        let no = self.eval_behind(second)?;
        if yes.is_condition() && no.is_condition() {
            let yes = yes.as_truth(first.span)?.condition();
            let no = no.as_truth(second.span)?.condition();
            let choice = self.build(span, |graph| Ok(graph.choose(test, yes, no)))?;
            return Ok(witness.opens(Form::Condition(choice)));
        }
        let Some((yes, no)) = yes.as_sum().zip(no.as_sum()) else {
            let message = "the branches of an open `if` are both numbers or both conditions";
            let error = Diagnostic::error("open-value", message)
                .label(first.span, format!("this is {}", yes.described()))
                .label(second.span, format!("this is {}", no.described()))
                .help("choose between numbers or conditions here; only `show` can choose between other values");
            return Err(self.label_witness(error, witness));
        };
        let mut total = Sum::clone(&no);
        self.build(span, |graph| {
            graph.add_when(&mut total, test, &yes.minus(&no))
        })?;
        self.open_number(total, witness, span)
    }

    pub(in crate::eval) fn open_negate(&mut self, value: &Value, span: Span) -> Evaluated {
        match value.as_sum().zip(value.witness()) {
            Some((sum, witness)) => self.open_number(sum.times(&Number::Small(-1)), witness, span),
            None => Err(self.not_a_number(value, span)),
        }
    }

    /// `None` if the operator only moves the open values, or does not look at them.
    #[inline(never)]
    pub(in crate::eval) fn open_binary(
        &mut self,
        operator: Operator,
        values: &[Value; 2],
        nodes: &[Node; 2],
        span: Span,
    ) -> Evaluated<Option<Value>> {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let [left, right] = values;
        let witness = left.witness().or_else(|| right.witness());
        let sides = Sides {
            values,
            nodes,
            witness: witness.expect("a side holds an open value"),
            span,
        };
        let is_scalar = |value: &Value| matches!(value.kind(), Kind::Condition | Kind::OpenNumber);
        let has_scalar = is_scalar(left) || is_scalar(right);
        let value = match operator {
            Operator::Arithmetic(Add)
                if left.kind() == Kind::List && right.kind() == Kind::List =>
            {
                return Ok(None);
            }
            Operator::In | Operator::NotIn if right.kind() == Kind::Map && !left.holds_open() => {
                return Ok(None);
            }
            Operator::Arithmetic(Add) if is_list(left) && is_list(right) => self.join(sides)?,
            Operator::Arithmetic(operation @ (Add | Subtract | Multiply | Divide))
                if has_scalar =>
            {
                self.open_arithmetic(operation, sides)?
            }
            Operator::Compare(comparison) if has_scalar => self.open_compare(comparison, sides)?,
            Operator::In | Operator::NotIn
                if left.kind() == Kind::OpenNumber
                    && (right.kind() == Kind::Map || !right.holds_open()) =>
            {
                let is_among = self.open_among(sides)?;
                let condition = is_among.negated_if(operator == Operator::NotIn);
                sides.witness.opens(Form::Condition(condition))
            }
            _ => return Err(self.refuse_operator(operator, sides)),
        };
        self.admit(value, span).map(Some)
    }

    #[cold]
    fn refuse_operator(&self, operator: Operator, sides: Sides) -> Diagnostic {
        let is_in = matches!(operator, Operator::In | Operator::NotIn);
        let side =
            usize::from(!sides.values[0].holds_open() || is_in && sides.values[1].holds_open());
        let value = &sides.values[side];
        let (wanted, help) = match operator {
            _ if is_in => ("known values", "write `any(x == y for y in list)`"),
            Operator::Compare(_) => (
                "known values to compare as a whole",
                "compare `count` or `sum` of a list, or compare place by place with `all` and `zip`",
            ),
            _ if value.kind() != Kind::OpenNumber => (
                "known values",
                "use `count` or `sum` on a list, or filter it with `where`",
            ),
            Operator::Through | Operator::Below => (
                "a known number",
                "walk all that it could be, as in `for k in 1..most where k <= n`",
            ),
            _ => (
                "a known number",
                "list the values that will do, as in `n in [0, 2, 4]`",
            ),
        };
        let need = format!("`{}` needs {wanted}", symbol(operator));
        self.refuse_open(value, &need, sides.nodes[side].span)
            .help(help)
    }

    fn sums(&self, sides: Sides) -> Evaluated<[Arc<Sum>; 2]> {
        let sum = |side: usize| {
            let value = &sides.values[side];
            (value.as_sum()).ok_or_else(|| self.not_a_number(value, sides.nodes[side].span))
        };
        Ok([sum(0)?, sum(1)?])
    }

    fn open_arithmetic(&mut self, operation: Arithmetic, sides: Sides) -> Evaluated {
        let [left, right] = self.sums(sides)?;
        let known = sides.values.each_ref().map(Value::as_number);
        let result = match (operation, known) {
            (Arithmetic::Add, _) => {
                let mut total = Sum::clone(&left);
                total.add(&right, &Number::ONE);
                total
            }
            (Arithmetic::Subtract, _) => left.minus(&right),
            (Arithmetic::Multiply, [Some(factor), _]) => right.times(&factor),
            (Arithmetic::Multiply, [_, Some(factor)]) => left.times(&factor),
            (Arithmetic::Multiply, _) => return Err(self.open_product(sides)),
            (_, [_, Some(Number::Small(0))]) => {
                return Err(Diagnostic::error("division-by-zero", "division by zero")
                    .label(sides.nodes[1].span, "this is 0")
                    .help("guard it with `where` or `if`"));
            }
            (_, [_, Some(divisor)]) => left.times(&(&Number::ONE / &divisor)),
            _ => {
                let error = self.refuse_open(
                    &sides.values[1],
                    "a divisor must be known",
                    sides.nodes[1].span,
                );
                return Err(error
                    .help("multiply out: `a / b >= 0.5` is `a >= 0.5 * b`, where b is positive"));
            }
        };
        self.open_number(result, sides.witness, sides.span)
    }

    #[cold]
    fn open_product(&self, sides: Sides) -> Diagnostic {
        let mut error =
            Diagnostic::error("open-value", "both factors depend on the choice of options");
        for (value, node) in sides.values.iter().zip(sides.nodes) {
            let name = self.options.name(value.witness().unwrap_or(sides.witness));
            error = error.label(node.span, format!("this depends on the option {name}"));
        }
        error.help("make one factor known, with `if` or `where`: `sum(n for c in conditions where c)` is n times their count")
    }

    fn open_compare(&mut self, comparison: Comparison, sides: Sides) -> Evaluated {
        let [left, right] = sides.values;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let condition = if is_equality && left.is_condition() && right.is_condition() {
            let left = left.as_truth(sides.nodes[0].span)?.condition();
            let right = right.as_truth(sides.nodes[1].span)?.condition();
            let differ = self.build(sides.span, |graph| Ok(graph.differ(left, right)))?;
            differ.negated_if(comparison == Comparison::Equal)
        } else if let Some(bound) = right.as_number()
            && let Some(sum) = left.as_sum()
        {
            self.build(sides.span, |graph| graph.compare(&sum, comparison, &bound))?
        } else {
            let [left, right] = self.sums(sides)?;
            self.build(sides.span, |graph| {
                graph.compare(&left.minus(&right), comparison, &Number::ZERO)
            })?
        };
        Ok(sides.witness.opens(Form::Condition(condition)))
    }

    fn open_among(&mut self, sides: Sides) -> Evaluated<Condition> {
        let [number, within] = sides.values;
        let span = sides.nodes[1].span;
        let sum = number.as_sum().expect("the left side is an open number");
        // A known number would be refused for the same reasons.
        self.binary(
            Operator::In,
            &[Value::int(0), within.clone()],
            sides.nodes,
            sides.span,
        )?;
        let candidates = match *within {
            Value::Range(_, 0) => return Ok(Condition::FALSE),
            Value::Range(first, len) => {
                let last = first + (len as i64 - 1);
                if let Some(between) = self.build(span, |graph| graph.between(&sum, first, last))? {
                    return Ok(between);
                }
                let [least, most] = self.graph.limits(&sum);
                let inside =
                    |end: Number| end.clamp(first.into(), last.into()).to_i128().unwrap_or(0);
                let first = inside(least.ceil());
                let len = inside(most.floor()) - first + 1;
                Value::Range(first as i64, len.max(0) as usize)
            }
            _ => self.walkable(within.clone(), span)?,
        };
        let candidates = candidates.as_seq().expect("`in` has taken it");
        self.allow_list(candidates.len(), span)?;
        let numbers = Vec::from_iter(candidates.iter().filter_map(|value| value.as_number()));
        self.build(span, |graph| graph.among(&sum, &numbers))
    }

    /// `+` of two lists, at least one of them open.
    fn join(&mut self, sides: Sides) -> Evaluated {
        let mut values = Vec::new();
        let mut guards = Vec::new();
        for list in sides.values {
            let elements = Elements::of(list).expect("both sides are lists");
            self.allow_list(values.len().saturating_add(elements.len()), sides.span)?;
            for (guard, value) in elements.iter() {
                guards.push(guard);
                values.push(value);
            }
        }
        let values = List::new(values);
        Ok(sides
            .witness
            .opens(Form::List(OpenList { values, guards }.into())))
    }
}
