//! Equality and hashing that look through a value's form and origin. Different kinds are unequal.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Seq, Value};

/// Only this many elements of a list are hashed, since a range may be vast.
pub(super) const HASHED_PREFIX: usize = 1 << 12;

impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a, _), Self::Int(b, _)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Point(a), Self::Point(b)) => a == b,
            (Self::None, Self::None) => true,
            (Self::None | Self::Int(..) | Self::Text(_), _) => false,
            _ => same_compound(self, other),
        }
    }
}

impl Eq for Value {}

fn same_compound(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Big(a, _), Value::Big(b, _)) => a.numer() == b.numer() && a.denom() == b.denom(),
        (Value::Grid(a), Value::Grid(b)) => a == b,
        (Value::List(a), Value::List(b)) if Arc::ptr_eq(a, b) => true,
        (Value::Tuple(a, _), Value::Tuple(b, _)) if a.is(b) => true,
        (Value::Map(a), Value::Map(b)) => {
            a.keys().len() == b.keys().len()
                && a.iter().all(|(key, value)| {
                    let place = b.keys().position(key);
                    place.is_some_and(|place| b.values()[place] == *value)
                })
        }
        _ if left.kind() != right.kind() => false,
        _ => match (left.as_seq(), right.as_seq()) {
            (Some(Seq::Values(a)), Some(Seq::Values(b))) => a == b,
            (Some(Seq::Range(a, m)), Some(Seq::Range(b, n))) => m == n && (m == 0 || a == b),
            (Some(a), Some(b)) => a.len() == b.len() && a.iter().eq(b.iter()),
            _ => false,
        },
    }
}

impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(n, _) => state.write_i64(*n),
            Self::Text(text) => text.hash(state),
            _ => hash_compound(self, state),
        }
    }
}

#[inline(never)]
fn hash_compound(value: &Value, state: &mut impl Hasher) {
    match value {
        Value::Bool(flag) => flag.hash(state),
        Value::Big(ratio, _) => (ratio.numer(), ratio.denom()).hash(state),
        Value::Grid(grid) => grid.cells().hash(state),
        // Equal maps may differ in order.
        Value::Map(map) => {
            use std::hash::BuildHasher;
            let pairs = map
                .iter()
                .map(|pair| rustc_hash::FxBuildHasher.hash_one(pair));
            state.write_u64(pairs.fold(0, u64::wrapping_add));
        }
        _ => {
            let Some(seq) = value.as_seq() else {
                return state.write_u8(2);
            };
            state.write_usize(seq.len());
            for place in 0..seq.len().min(HASHED_PREFIX) {
                seq.with(place, |element| element.hash(state));
            }
        }
    }
}
