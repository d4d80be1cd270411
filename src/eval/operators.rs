//! Arithmetic, comparison and range operators.

use num_traits::{Pow, Signed};

use super::code::Node;
use super::compare::{self, Mismatch};
use super::{Evaluated, Machine};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{Arithmetic, Comparison, Operator};
use crate::value::{Kind, Number, Point, Seq, Value};

/// The common cases that cannot fail. `None` leaves the rest to `Machine::binary`.
#[inline(always)]
pub fn quick(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    match (operator, left, right) {
        (Operator::Arithmetic(operation), &Value::Int(a, _), &Value::Int(b, _)) => {
            on_ints(operation, a, b).map(Value::int)
        }
        (Operator::Compare(comparison), Value::Int(a, _), Value::Int(b, _)) => {
            Some(comparison.holds(a.cmp(b)).into())
        }
        _ => quick_compound(operator, left, right),
    }
}

/// `None` if the result is no small whole number, or is an error.
#[inline(always)]
pub fn on_ints(operation: Arithmetic, a: i64, b: i64) -> Option<i64> {
    match operation {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
        Arithmetic::Remainder => (b > 0).then(|| a.rem_euclid(b)),
        Arithmetic::Power => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
        Arithmetic::Divide => None,
    }
}

#[inline]
fn quick_compound(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    let is_plain = || {
        matches!(
            (left, right),
            (Value::None, _)
                | (_, Value::None)
                | (Value::Text(_), Value::Text(_))
                | (Value::Point(_), Value::Point(_))
        )
    };
    match (operator, left, right) {
        (Operator::Compare(Comparison::Equal), ..) if is_plain() => Some((left == right).into()),
        (Operator::Compare(Comparison::NotEqual), ..) if is_plain() => Some((left != right).into()),
        (Operator::In | Operator::NotIn, ..)
            if left.bulk().size < 16
                && !(left.holds_open() || right.holds_open())
                && !matches!(right, Value::Tuple(parts, _) if parts.len() > 16) =>
        {
            Some((compare::holds(right, left)?.ok()? == (operator == Operator::In)).into())
        }
        (
            Operator::Arithmetic(operation @ (Arithmetic::Add | Arithmetic::Subtract)),
            Value::Point(a),
            Value::Point(b),
        ) => {
            let a = a.coordinates();
            let b = b.coordinates();
            let sign = if operation == Arithmetic::Add { 1 } else { -1 };
            let sums = a
                .iter()
                .zip(b)
                .map(|(&x, &y)| Some(i64::from(x) + sign * i64::from(y)));
            Point::new(sums)
                .filter(|_| a.len() == b.len())
                .map(Value::Point)
        }
        _ => None,
    }
}

pub fn too_many_bits(span: Span) -> Diagnostic {
    Diagnostic::error(
        "number-too-large",
        format!("this number needs more than {} bits", Number::MAX_BITS),
    )
    .label(span, "too large")
    .help("use smaller numbers, or `round` a fraction")
}

pub fn negate(value: &Value, span: Span) -> Evaluated {
    let wrong = || {
        value
            .blamed("wrong-kind", "only a number can be negated", span)
            .help("use `not` on a condition, and `number(...)` on text")
    };
    Ok((-&value.as_number().ok_or_else(wrong)?).into())
}

/// Both sides of an operator, for its errors.
struct Sides<'a> {
    values: &'a [Value; 2],
    nodes: &'a [Node; 2],
    span: Span,
}

impl Sides<'_> {
    #[cold]
    fn blame(&self, mut error: Diagnostic) -> Diagnostic {
        for (value, node) in self.values.iter().zip(self.nodes) {
            error = error.label(node.span, value.described());
        }
        self.values[1].traced(self.values[0].traced(error))
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        values: &[Value; 2],
        nodes: &[Node; 2],
        span: Span,
    ) -> Evaluated {
        let [left, right] = values;
        let sides = &Sides {
            values,
            nodes,
            span,
        };
        if (left.holds_open() || right.holds_open())
            && let Some(value) = self.open_binary(operator, values, nodes, span)?
        {
            return Ok(value);
        }
        let unlike = |mismatch: Box<Mismatch>| sides.blame(mismatch.diagnostic());
        match operator {
            Operator::Arithmetic(operation) => {
                let value = self.arithmetic(operation, left, right, sides)?;
                self.admit(value, span)
            }
            Operator::Compare(comparison) => {
                self.spend(left.bulk().size.min(right.bulk().size) as usize, span)?;
                Ok(Value::Bool(match comparison {
                    Comparison::Equal | Comparison::NotEqual => {
                        compare::alike(left, right).map_err(unlike)?;
                        (left == right) == (comparison == Comparison::Equal)
                    }
                    _ => comparison.holds(compare::order(left, right).map_err(unlike)?),
                }))
            }
            Operator::In | Operator::NotIn => {
                let scanned = if let Value::Tuple(parts, _) = right {
                    parts.len()
                } else {
                    0
                };
                self.spend(left.bulk().size as usize + scanned, span)?;
                let found = compare::holds(right, left)
                    .ok_or_else(|| nothing_to_look_in(right, nodes[1].span))?;
                let found =
                    found.map_err(|mismatch| sides.blame(compare::sought_in_vain(&mismatch)))?;
                Ok((found == (operator == Operator::In)).into())
            }
            _ => range(operator == Operator::Through, sides),
        }
    }

    fn arithmetic(
        &mut self,
        operation: Arithmetic,
        left: &Value,
        right: &Value,
        sides: &Sides,
    ) -> Evaluated {
        let span = sides.span;
        if let (Some(a), Some(b)) = (left.as_number(), right.as_number()) {
            let result = on_numbers(operation, &a, &b, sides)?;
            return self.checked_number(result, a.bits().max(b.bits()), span);
        }
        let elements = left
            .as_seq()
            .zip(right.as_seq())
            .filter(|_| left.kind() == right.kind());
        match (
            operation,
            left.kind(),
            elements,
            left.as_str().zip(right.as_str()),
        ) {
            (Arithmetic::Add, _, _, Some((a, b))) => {
                self.allow_text(a.len() + b.len(), span)?;
                Ok(crate::source::compose(&[a, b].concat()).as_ref().into())
            }
            (Arithmetic::Add, Kind::List, Some((a, b)), _) => {
                self.allow_list(a.len().saturating_add(b.len()), span)?;
                Ok(a.iter().chain(b.iter()).collect())
            }
            (Arithmetic::Subtract, Kind::List, Some((a, _)), _) => self.without(a, right, sides),
            (Arithmetic::Add | Arithmetic::Subtract, Kind::Tuple, Some((a, b)), _)
                if a.len() == b.len() =>
            {
                self.spend(a.len(), span)?;
                let parts = a.iter().zip(b.iter()).map(|(x, y)| match x.kind() {
                    Kind::Number | Kind::Tuple => self.arithmetic(operation, &x, &y, sides),
                    _ => Err(sides.blame(inapplicable(operation, left, right))),
                });
                Ok(Value::tuple(&parts.collect::<Evaluated<Vec<_>>>()?))
            }
            _ => Err(sides.blame(inapplicable(operation, left, right))),
        }
    }

    /// Pays for a result by the size of the numbers that it took, and refuses one too large.
    pub(super) fn checked_number(
        &mut self,
        result: Number,
        operand_bits: u64,
        span: Span,
    ) -> Evaluated {
        let bits = result.bits().max(operand_bits) as usize;
        self.spend(
            if bits < 63 {
                4
            } else {
                bits + bits * bits / 512
            },
            span,
        )?;
        match result.bits() > Number::MAX_BITS {
            true => Err(too_many_bits(span)),
            false => Ok(result.into()),
        }
    }

    /// Checks the size of a string before it is made, and pays for it.
    pub(super) fn allow_text(&mut self, bytes: usize, span: Span) -> Evaluated<()> {
        if bytes > self.limits.data_bytes {
            let label = format!("it reaches {}", crate::source::grouped(bytes as u64));
            return Err(crate::source::Limits::exceeded(
                "this string",
                self.limits.data_bytes,
                "bytes",
            )
            .label(span, label));
        }
        self.spend(bytes / 8, span)
    }

    fn without(&mut self, elements: Seq, unwanted: &Value, sides: &Sides) -> Evaluated {
        self.allow_list(elements.len(), sides.span)?;
        self.spend(sides.values[0].bulk().size as usize, sides.span)?;
        let mut kept = Vec::new();
        let mut any_alike = false;
        let mut first_mismatch = None;
        for element in elements.iter() {
            match compare::holds(unwanted, &element).unwrap_or(Ok(false)) {
                Ok(true) => any_alike = true,
                Ok(false) => {
                    any_alike |= !matches!(element, Value::None);
                    kept.push(element);
                }
                Err(mismatch) => {
                    self.spend(unwanted.bulk().size as usize, sides.span)?;
                    first_mismatch.get_or_insert(mismatch);
                    kept.push(element);
                }
            }
        }
        let Some(mismatch) = first_mismatch.filter(|_| !any_alike) else {
            return Ok(Value::list(kept));
        };
        let left = mismatch.0.kind();
        let right = mismatch.1.kind();
        let error = Diagnostic::error(
            "kind-mismatch",
            format!("{} are compared with {}", left.many(), right.many()),
        );
        Err(sides.blame(error.help(compare::conversion(left, right))))
    }
}

fn on_numbers(operation: Arithmetic, a: &Number, b: &Number, sides: &Sides) -> Evaluated<Number> {
    let by_zero = || {
        sides.blame(
            Diagnostic::error("division-by-zero", "division by zero")
                .help("guard it with `where` or `if`"),
        )
    };
    Ok(match operation {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Power => {
            if !b.is_whole() {
                let error = Diagnostic::error("wrong-kind", "an exponent must be a whole number");
                return Err(sides.blame(error.help("`isqrt(n)` gives a square root, rounded down")));
            }
            if *a == Number::ZERO && *b < Number::ZERO {
                return Err(by_zero());
            }
            power(a, b).ok_or_else(|| too_many_bits(sides.span))?
        }
        _ if *b == Number::ZERO => return Err(by_zero()),
        Arithmetic::Divide => a / b,
        Arithmetic::FloorDivide => (a / b).floor(),
        Arithmetic::Remainder => a - &(b * &(a / b).floor()),
    })
}

fn power(base: &Number, exponent: &Number) -> Option<Number> {
    let exponent = exponent.ratio().to_integer();
    let exponent = match base.bits() {
        // Only the parity counts for 0, 1 and -1.
        ..=1 if exponent.is_positive() || exponent.is_negative() => 2 - i32::from(exponent.bit(0)),
        bits => i32::try_from(exponent)
            .ok()
            .filter(|n| bits.saturating_sub(1) * u64::from(n.unsigned_abs()) <= Number::MAX_BITS)?,
    };
    Some(Pow::pow(&*base.ratio(), exponent).into())
}

fn range(includes_end: bool, sides: &Sides) -> Evaluated {
    let end = |side: usize| {
        let value = &sides.values[side];
        value.as_int().ok_or_else(|| {
            let help = match value.as_number() {
                Some(number) if number.is_whole() => "the ends of a range must fit in 64 bits",
                Some(_) => "`/` is exact; `//` rounds down",
                None if value.kind() == Kind::Text => "convert text with `number(...)`",
                None if value.kind() == Kind::List => {
                    "give one number; `len` gives a list's length"
                }
                None => "give a whole number for each end",
            };
            value
                .blamed(
                    "wrong-kind",
                    "a range runs between whole numbers",
                    sides.nodes[side].span,
                )
                .help(help)
        })
    };
    let first = end(0)?;
    let last = end(1)?;
    let len = (i128::from(last) - i128::from(first) + i128::from(includes_end)).max(0);
    let too_long = |_| {
        let message = format!("this range has more than 2 ** {} numbers", isize::BITS - 1);
        sides.blame(Diagnostic::error("too-large", message).help("use a shorter range"))
    };
    Ok(Value::Range(
        first,
        isize::try_from(len).map_err(too_long)? as usize,
    ))
}

#[cold]
fn nothing_to_look_in(value: &Value, span: Span) -> Diagnostic {
    let help = match value.kind() {
        Kind::Text => {
            "look among its words with `x in words(text)`, or for any part with `contains(text, x)`"
        }
        Kind::Grid => "look in `symbols(grid)` for a value, or in `cells(grid)` for a position",
        _ => "give a list, a tuple or a map",
    };
    value
        .blamed(
            "wrong-kind",
            format!("`in` does not look in {}", value.kind().one()),
            span,
        )
        .help(help)
}

#[cold]
fn inapplicable(operation: Arithmetic, left: &Value, right: &Value) -> Diagnostic {
    let verb = match operation {
        Arithmetic::Add => "added",
        Arithmetic::Subtract => "subtracted",
        Arithmetic::Multiply => "multiplied",
        Arithmetic::Power => "raised to a power",
        _ => "divided",
    };
    let a = left.kind();
    let b = right.kind();
    let help = match (operation, a, b) {
        (Arithmetic::Add, Kind::Text, _) | (Arithmetic::Add, _, Kind::Text) => {
            "join text with `str(...)`, or add numbers with `number(...)`"
        }
        (Arithmetic::Add | Arithmetic::Subtract, Kind::Tuple, Kind::Tuple) => {
            "tuples of numbers, of one length, add place by place; to join them, use `tuple(list(a) + list(b))`"
        }
        (Arithmetic::Multiply, Kind::List, Kind::Number) => {
            "to repeat a value, write `[x for _ in 1..n]`"
        }
        (Arithmetic::Add | Arithmetic::Subtract, Kind::List, _) => {
            "put the value in a list: `xs + [x]`, `xs - [x]`"
        }
        (_, Kind::Text, _) | (_, _, Kind::Text) => {
            "text is never taken for a number: use `number(...)`"
        }
        _ => compare::conversion(a, b),
    };
    Diagnostic::error(
        "kind-mismatch",
        format!("{} and {} cannot be {verb}", a.one(), b.one()),
    )
    .help(help)
}
