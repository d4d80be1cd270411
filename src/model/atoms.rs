//! Values as 32-bit codes, so that millions of names take little room.

use crate::value::{Distinct, Value};

/// A small whole number stands for itself, and keeps its order. Other values are numbered.
pub type Atom = u32;

const ZERO: i64 = 1 << 30;
const FIRST_NUMBERED: Atom = 1 << 31;
const FIRST_KEPT: Atom = 3 << 30;
/// Codes from here up stand for no value.
pub const FIRST_SPARE: Atom = u32::MAX - (1 << 24);

#[derive(Clone, Debug, Default)]
pub struct Atoms {
    numbered: Distinct,
    /// Values that are never looked up, and so need no hashing.
    kept: Vec<Value>,
}

#[inline]
pub fn small(n: i64) -> Option<Atom> {
    (-ZERO..ZERO).contains(&n).then(|| (n + ZERO) as Atom)
}

impl Atoms {
    #[inline]
    pub fn add(&mut self, value: &Value) -> Atom {
        let own = value.as_int().and_then(small);
        own.unwrap_or_else(|| FIRST_NUMBERED + self.numbered.insert(value).0 as Atom)
    }

    /// A new code for the value, which `find` will not give.
    pub fn keep(&mut self, value: Value) -> Atom {
        self.kept.push(value);
        FIRST_KEPT + self.kept.len() as Atom - 1
    }

    #[inline]
    pub fn find(&self, value: &Value) -> Option<Atom> {
        let own = value.as_int().and_then(small);
        own.or_else(|| Some(FIRST_NUMBERED + self.numbered.position(value)? as Atom))
    }

    #[inline]
    pub fn value(&self, atom: Atom) -> Value {
        match atom.checked_sub(FIRST_NUMBERED) {
            Some(_) if atom >= FIRST_KEPT => self.kept[(atom - FIRST_KEPT) as usize].clone(),
            Some(place) => self.numbered[place as usize].clone(),
            None => Value::int(i64::from(atom) - ZERO),
        }
    }

    pub fn values(&self, atoms: &[Atom]) -> Vec<Value> {
        atoms.iter().map(|&atom| self.value(atom)).collect()
    }
}
