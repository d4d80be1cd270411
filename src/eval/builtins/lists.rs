//! Functions on lists and maps.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Call, Walked};
use crate::eval::loops::Groups;
use crate::eval::{Evaluated, compare};
use crate::source::Diagnostic;
use crate::value::{Distinct, Value};

fn order(left: &Value, right: &Value) -> Evaluated<Ordering> {
    compare::order(left, right)
        .map_err(|mismatch| mismatch.1.traced(mismatch.0.traced(mismatch.diagnostic())))
}

fn extreme(call: &mut Call, wanted: Ordering) -> Evaluated {
    let elements = match call.values {
        &[Value::Range(start, len @ 1..)] => Walked(Value::tuple(&[
            start.into(),
            (start + (len as i64 - 1)).into(),
        ])),
        [_] => call.elements(0)?,
        several => Walked(Value::tuple(several)),
    };
    call.spend(elements.0.bulk().size as usize)?;
    let mut rest = elements.iter();
    let first = rest.next().ok_or_else(|| {
        Diagnostic::error(
            "empty-list",
            format!("an empty list has no `{}`", call.builtin.name),
        )
        .help("add a value to fall back on, as in `max(xs + [0])`")
    })?;
    rest.try_fold(first, |best, next| {
        Ok(if order(&next, &best)? == wanted {
            next
        } else {
            best
        })
    })
}

pub fn min(call: &mut Call) -> Evaluated {
    extreme(call, Ordering::Less)
}

pub fn max(call: &mut Call) -> Evaluated {
    extreme(call, Ordering::Greater)
}

pub fn len(call: &mut Call) -> Evaluated {
    let len = match &call.values[0] {
        Value::Text(_) => call.text(0)?.chars().count(),
        Value::Map(map) => map.keys().len(),
        other => other
            .as_seq()
            .ok_or_else(|| call.needs("a list, a tuple, a string or a map", 0))?
            .len(),
    };
    Ok(Value::int(len as i64))
}

pub fn count(call: &mut Call) -> Evaluated {
    let mut count = 0;
    for element in call.elements(0)?.iter() {
        let Value::Bool(holds) = element else {
            let help =
                "`len` counts all of a list, and `count(x == y for x in xs)` those that match";
            return Err(call.refuse("conditions", &element, 0).help(help));
        };
        count += i64::from(holds);
    }
    Ok(count.into())
}

fn any_is(call: &mut Call, sought: bool) -> Evaluated<bool> {
    call.elements(0)?
        .iter()
        .try_fold(false, |found, element| match element {
            Value::Bool(flag) => Ok(found || flag == sought),
            _ => Err(call.refuse("booleans", &element, 0)),
        })
}

pub fn any(call: &mut Call) -> Evaluated {
    Ok(any_is(call, true)?.into())
}

pub fn all(call: &mut Call) -> Evaluated {
    Ok((!any_is(call, false)?).into())
}

pub fn sorted(call: &mut Call) -> Evaluated {
    let elements = call.elements(0)?;
    call.spend(
        elements.0.bulk().size as usize * (elements.seq().len().max(1).ilog2() as usize + 1) / 2,
    )?;
    let mut values = Vec::from_iter(elements.iter());
    values.sort_by(total_order);
    for pair in values.windows(2) {
        order(&pair[0], &pair[1])?;
    }
    Ok(Value::list(values))
}

/// Agrees with `compare::order` where that is defined, and leaves what has no order side by side.
fn total_order(left: &Value, right: &Value) -> Ordering {
    compare::order(left, right).unwrap_or_else(|mismatch| {
        let key = |value: &Value| (value.kind() as u8, value.brief());
        key(&mismatch.0)
            .cmp(&key(&mismatch.1))
            .then_with(|| left.to_string().cmp(&right.to_string()))
    })
}

pub fn reversed(call: &mut Call) -> Evaluated {
    Ok(call.elements(0)?.iter().rev().collect())
}

pub fn unique(call: &mut Call) -> Evaluated {
    let elements = call.elements(0)?;
    let mut distinct = Distinct::default();
    for element in elements.iter() {
        call.spend(4 + element.bulk().size as usize)?;
        distinct.insert(&element);
    }
    Ok(Value::List(Arc::new(distinct.into())))
}

pub fn list(call: &mut Call) -> Evaluated {
    match call.walkable(0)?.0 {
        list @ (Value::List(_) | Value::Range(..)) => Ok(list),
        _ => Ok(call.elements(0)?.iter().collect()),
    }
}

pub fn tuple(call: &mut Call) -> Evaluated {
    Ok(Value::tuple(&Vec::from_iter(call.elements(0)?.iter())))
}

/// A list of `len` tuples, made within the limits.
fn rows(call: &mut Call, len: usize, row: impl Fn(usize) -> Value) -> Evaluated {
    call.machine.check_length(len, call.span)?;
    (0..len)
        .map(|place| call.spend(2 + call.values.len()).map(|()| row(place)))
        .collect()
}

pub fn enumerate(call: &mut Call) -> Evaluated {
    let elements = call.walkable(0)?;
    rows(call, elements.seq().len(), |place| {
        Value::tuple(&[Value::int(place as i64), elements.seq().at(place)])
    })
}

pub fn zip(call: &mut Call) -> Evaluated {
    let lists = (0..call.values.len())
        .map(|at| call.walkable(at))
        .collect::<Evaluated<Vec<_>>>()?;
    let len = lists.iter().map(|list| list.seq().len()).min().unwrap_or(0);
    rows(call, len, |place| {
        Value::tuple(&Vec::from_iter(
            lists.iter().map(|list| list.seq().at(place)),
        ))
    })
}

pub fn flatten(call: &mut Call) -> Evaluated {
    let mut values = Vec::new();
    for element in call.elements(0)?.iter() {
        let inner = element
            .as_seq()
            .ok_or_else(|| call.refuse("lists within a list", &element, 0))?;
        call.machine
            .check_length(values.len().saturating_add(inner.len()), call.span)?;
        call.spend(inner.len())?;
        values.extend(inner.iter());
    }
    Ok(Value::list(values))
}

pub fn keys(call: &mut Call) -> Evaluated {
    Ok(Value::List(call.map(0)?.keys().clone()))
}

pub fn values(call: &mut Call) -> Evaluated {
    let values = call.map(0)?.values();
    call.spend(values.len())?;
    Ok(Value::list(values))
}

pub fn pairs(call: &mut Call) -> Evaluated {
    let map = call.map(0)?;
    rows(call, map.keys().len(), |place| {
        Value::tuple(&[map.keys()[place].clone(), map.values()[place].clone()])
    })
}

pub fn get(call: &mut Call) -> Evaluated {
    let map = call.map(0)?;
    let key = &call.values[1];
    call.spend(key.bulk().size as usize)?;
    if let Some(value) = map.get(key) {
        return Ok(value.clone());
    }
    compare::could_hold(map.keys(), key).map_err(|mismatch| {
        key.traced(compare::sought_in_vain(&mismatch).label(call.nodes[1].span, key.described()))
    })?;
    Ok(call.values[2].clone())
}

pub fn group(call: &mut Call) -> Evaluated {
    let mut groups = Groups::default();
    for element in call.elements(0)?.iter() {
        let pair = element
            .as_seq()
            .filter(|pair| pair.len() == 2)
            .ok_or_else(|| call.refuse("pairs of a key and a value", &element, 0))?;
        call.spend(pair.at(0).bulk().size as usize)?;
        groups.add(&pair.at(0), pair.at(1));
    }
    Ok(groups.into_map())
}
