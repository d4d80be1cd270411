//! Functions that list the ways to choose, as tuples.

use super::{Call, Walked};
use crate::eval::Evaluated;
use crate::value::Value;

/// Lists `count` tuples. `advance` steps from the places of one to those of the next.
fn listed(
    call: &mut Call,
    count: usize,
    mut places: Vec<usize>,
    pick: impl Fn(usize, usize) -> Value,
    mut advance: impl FnMut(&mut [usize]),
) -> Evaluated {
    call.machine.check_length(count, call.span)?;
    call.machine
        .foresee(count.saturating_mul(places.len()), call.span)?;
    let mut all = Vec::with_capacity(count);
    let mut parts = Vec::new();
    for _ in 0..count {
        call.spend(2 + places.len())?;
        parts.clear();
        parts.extend(
            places
                .iter()
                .enumerate()
                .map(|(axis, &place)| pick(axis, place)),
        );
        all.push(Value::tuple(&parts));
        advance(&mut places);
    }
    Ok(Value::list(all))
}

fn odometer<'a>(call: &mut Call, axes: usize, list: impl Fn(usize) -> &'a Walked) -> Evaluated {
    call.machine.allow_list(axes, call.span)?;
    let count = (0..axes)
        .map(|axis| list(axis).seq().len())
        .fold(1, usize::saturating_mul);
    listed(
        call,
        count,
        vec![0; axes],
        |axis, place| list(axis).seq().at(place),
        |places| {
            for (axis, place) in places.iter_mut().enumerate().rev() {
                *place = (*place + 1) % list(axis).seq().len();
                if *place > 0 {
                    break;
                }
            }
        },
    )
}

pub fn product(call: &mut Call) -> Evaluated {
    let lists = (0..call.values.len())
        .map(|at| call.walkable(at))
        .collect::<Evaluated<Vec<_>>>()?;
    odometer(call, lists.len(), |axis| &lists[axis])
}

pub fn tuples(call: &mut Call) -> Evaluated {
    let list = call.walkable(0)?;
    odometer(call, call.count(1)?, |_| &list)
}

pub fn combinations(call: &mut Call) -> Evaluated {
    let list = call.elements(0)?;
    let k = call.count(1)?;
    let n = list.seq().len();
    if k > n {
        return Ok(Value::list([]));
    }
    let count = (0..k.min(n - k)).try_fold(1usize, |count, at| {
        Some(count.checked_mul(n - at)? / (at + 1))
    });
    listed(
        call,
        count.unwrap_or(usize::MAX),
        (0..k).collect(),
        |_, place| list.seq().at(place),
        |places| {
            if let Some(axis) = (0..k).rfind(|&axis| places[axis] < n - k + axis) {
                let first = places[axis] + 1;
                places[axis..]
                    .iter_mut()
                    .zip(first..)
                    .for_each(|(place, next)| *place = next);
            }
        },
    )
}

pub fn permutations(call: &mut Call) -> Evaluated {
    let list = call.elements(0)?;
    let n = list.seq().len();
    let k = if call.values.len() > 1 {
        call.count(1)?
    } else {
        n
    };
    if k > n {
        return Ok(Value::list([]));
    }
    let count = (n - k + 1..=n).fold(1, usize::saturating_mul);
    let mut is_used = Vec::from_iter((0..n).map(|place| place < k));
    listed(
        call,
        count,
        (0..k).collect(),
        |_, place| list.seq().at(place),
        |places| {
            for axis in (0..k).rev() {
                is_used[places[axis]] = false;
                let Some(next) = (places[axis] + 1..n).find(|&place| !is_used[place]) else {
                    continue;
                };
                places[axis] = next;
                is_used[next] = true;
                let free = is_used
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, is_used)| !**is_used);
                for (place, (lowest, is_used)) in places[axis + 1..].iter_mut().zip(free) {
                    *place = lowest;
                    *is_used = true;
                }
                break;
            }
        },
    )
}
