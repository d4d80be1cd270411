//! Equality, order and membership, where values of different kinds are an error.

use std::cmp::Ordering;

use crate::source::Diagnostic;
use crate::value::{Kind, List, Seq, Value};

/// The two innermost values that cannot be compared.
pub struct Mismatch(pub Value, pub Value);

type Compared<T> = Result<T, Box<Mismatch>>;

fn mismatch<T>(left: &Value, right: &Value) -> Compared<T> {
    Err(Box::new(Mismatch(left.clone(), right.clone())))
}

impl Mismatch {
    pub fn diagnostic(&self) -> Diagnostic {
        let left = self.0.kind();
        let right = self.1.kind();
        match left == right {
            true => Diagnostic::error("no-order", format!("{} has no order", left.one()))
                .help("compare with `==` or `!=`"),
            false => Diagnostic::error(
                "kind-mismatch",
                format!("{} is compared with {}", left.one(), right.one()),
            )
            .help(conversion(left, right)),
        }
    }
}

/// How to make two kinds alike.
pub fn conversion(left: Kind, right: Kind) -> &'static str {
    let is = |a, b| (left, right) == (a, b) || (left, right) == (b, a);
    if is(Kind::Number, Kind::Text) {
        "text is never taken for a number: convert one side with `number(...)` or `str(...)`"
    } else if is(Kind::Tuple, Kind::List) {
        "convert one side with `tuple(...)` or `list(...)`"
    } else if is(Kind::Bool, Kind::Number) {
        "write `if CONDITION then 1 else 0`"
    } else if left == Kind::None || right == Kind::None {
        "leave `none` out first, as in `where x != none`"
    } else {
        "make both sides the same kind of value"
    }
}

/// Checks that two values are of one kind at every depth that they share, or `none`.
pub fn alike(left: &Value, right: &Value) -> Compared<()> {
    if left.kind() != right.kind() {
        return match (left, right) {
            (Value::None, _) | (_, Value::None) => Ok(()),
            _ => mismatch(left, right),
        };
    }
    match (left, right, left.as_seq().zip(right.as_seq())) {
        (Value::Map(a), Value::Map(b), _) => a
            .iter()
            .try_for_each(|(key, value)| b.get(key).map_or(Ok(()), |other| alike(value, other))),
        (.., None | Some((Seq::Ints(_) | Seq::Range(..), Seq::Ints(_) | Seq::Range(..)))) => Ok(()),
        (.., Some((a, b))) => {
            (0..a.len().min(b.len())).try_for_each(|at| a.with(at, |x| b.with(at, |y| alike(x, y))))
        }
    }
}

pub fn order(left: &Value, right: &Value) -> Compared<Ordering> {
    match (left, right) {
        (Value::Int(a, _), Value::Int(b, _)) => return Ok(a.cmp(b)),
        (Value::Text(a), Value::Text(b)) => return Ok(a.bytes().cmp(b.bytes())),
        (Value::Point(a), Value::Point(b)) => return Ok(a.coordinates().cmp(b.coordinates())),
        (Value::Range(a, m @ 1..), Value::Range(b, n @ 1..)) => return Ok((a, m).cmp(&(b, n))),
        _ => {}
    }
    if let (Some(a), Some(b)) = (left.as_number(), right.as_number()) {
        return Ok(a.cmp(&b));
    }
    let Some((a, b)) = left
        .as_seq()
        .zip(right.as_seq())
        .filter(|_| left.kind() == right.kind())
    else {
        return mismatch(left, right);
    };
    for (x, y) in a.iter().zip(b.iter()).filter(|(x, y)| x != y) {
        let order = order(&x, &y)?;
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(a.len().cmp(&b.len()))
}

/// Whether a list holds the value. It is an error if none of its elements could.
#[inline]
pub fn list_holds(list: &List, sought: &Value) -> Compared<bool> {
    match list.position(sought) {
        Some(_) => Ok(true),
        None => could_hold(list, sought).map(|()| false),
    }
}

pub fn could_hold(elements: &[Value], sought: &Value) -> Compared<()> {
    let mut first = Ok(());
    for element in elements
        .iter()
        .filter(|element| !matches!(element, Value::None))
    {
        match alike(sought, element) {
            Ok(()) => return Ok(()),
            Err(error) => first = first.and(Err(error)),
        }
    }
    first
}

/// `None` if `within` is not something to look in.
#[inline]
pub fn holds(within: &Value, sought: &Value) -> Option<Compared<bool>> {
    let whole = sought.as_int();
    let among_numbers = |is_empty: bool, found: bool| match is_empty {
        true => Ok(false),
        false => alike(sought, &Value::int(0)).map(|()| found),
    };
    Some(match within {
        Value::List(list) => list_holds(list, sought),
        Value::Map(map) if map.get(sought).is_some() => Ok(true),
        Value::Map(map) => could_hold(map.keys(), sought).map(|()| false),
        Value::Tuple(values, _) if values.contains(sought) => Ok(true),
        Value::Tuple(values, _) => could_hold(values, sought).map(|()| false),
        Value::Range(start, len) => among_numbers(
            *len == 0,
            whole.is_some_and(|n| n >= *start && n.abs_diff(*start) < *len as u64),
        ),
        Value::Point(point) => among_numbers(
            point.coordinates().is_empty(),
            point.coordinates().iter().any(|&n| Some(n.into()) == whole),
        ),
        _ => return None,
    })
}

/// The error for a search among values of another kind.
pub fn sought_in_vain(Mismatch(sought, element): &Mismatch) -> Diagnostic {
    let message = format!(
        "{} is sought among {}",
        sought.kind().one(),
        element.kind().many()
    );
    Diagnostic::error("kind-mismatch", message).help(conversion(sought.kind(), element.kind()))
}

impl Value {
    /// Whether nothing can tell the two apart. Unlike `==`, it minds the order of a map, and
    /// whether a list is a range.
    pub fn is_same(&self, other: &Self) -> bool {
        let all = |a: &[Value], b: &[Value]| {
            a.len() == b.len() && a.iter().zip(b).all(|(x, y)| x.is_same(y))
        };
        match (self, other) {
            (Self::Map(a), Self::Map(b)) => all(a.keys(), b.keys()) && all(a.values(), b.values()),
            (Self::List(a), Self::List(b)) => std::sync::Arc::ptr_eq(a, b) || all(a, b),
            (Self::Tuple(a, _), Self::Tuple(b, _)) => all(a, b),
            (Self::Range(..), Self::List(_)) | (Self::List(_), Self::Range(..)) => false,
            _ => self == other,
        }
    }
}
