//! Functions on numbers.

use super::Call;
use crate::data;
use crate::eval::Evaluated;
use crate::value::{Number, Value};

fn unary(call: &mut Call, apply: impl FnOnce(&Number) -> Number) -> Evaluated {
    let number = call.number(0)?;
    call.machine
        .checked_number(apply(&number), number.bits(), call.span)
}

pub fn abs(call: &mut Call) -> Evaluated {
    match call.values[0].as_int().and_then(i64::checked_abs) {
        Some(whole) => Ok(whole.into()),
        None => unary(call, |number| number.clone().max(-number)),
    }
}

pub fn floor(call: &mut Call) -> Evaluated {
    unary(call, Number::floor)
}

pub fn ceil(call: &mut Call) -> Evaluated {
    unary(call, Number::ceil)
}

pub fn round(call: &mut Call) -> Evaluated {
    unary(call, |number| number.ratio().round().into())
}

pub fn isqrt(call: &mut Call) -> Evaluated {
    match call.number(0)? {
        Number::Small(whole @ 0..) => Ok(whole.isqrt().into()),
        number if number < Number::ZERO => Err(call.values[0]
            .blamed(
                "out-of-range",
                "a negative number has no square root",
                call.nodes[0].span,
            )
            .help("use `abs` first")),
        _ => unary(call, |number| number.ratio().to_integer().sqrt().into()),
    }
}

pub fn number(call: &mut Call) -> Evaluated {
    let mark = call.optional_text(1)?;
    let value = data::number(&call.values[0], mark, &call.machine.sources)?;
    call.spend(call.values[0].bulk().size as usize * value.bulk().size as usize)?;
    Ok(value)
}

fn fold(
    call: &mut Call,
    start: i64,
    small: fn(i64, i64) -> Option<i64>,
    exact: fn(&Number, &Number) -> Number,
) -> Evaluated {
    let elements = call.walkable(0)?;
    let mut total = Value::int(start);
    call.machine.foresee(elements.seq().len(), call.span)?;
    for element in elements.iter() {
        call.spend(1)?;
        if let Some(whole) = total
            .as_int()
            .zip(element.as_int())
            .and_then(|(a, b)| small(a, b))
        {
            total = whole.into();
            continue;
        }
        let (a, b) = total
            .as_number()
            .zip(element.as_number())
            .ok_or_else(|| call.refuse("numbers", &element, 0))?;
        total = call
            .machine
            .checked_number(exact(&a, &b), b.bits(), call.span)?;
    }
    Ok(total)
}

pub fn sum(call: &mut Call) -> Evaluated {
    fold(call, 0, i64::checked_add, |a, b| a + b)
}

pub fn prod(call: &mut Call) -> Evaluated {
    fold(call, 1, i64::checked_mul, |a, b| a * b)
}
