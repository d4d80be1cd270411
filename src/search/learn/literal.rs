//! The engine's own variables and literals.

use std::ops::Not;

/// A Boolean variable, numbered from 0.
pub type Var = usize;

/// A variable or its negation. The code is twice the variable, plus 1 if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(pub u32);

impl Lit {
    /// Variable 0 is the constant.
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn positive(var: Var) -> Self {
        Self(2 * var as u32)
    }

    #[inline]
    pub fn var(self) -> Var {
        self.index() / 2
    }

    /// Its place in a table with a slot for each literal.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Itself if `sign` is true, and otherwise its negation.
    #[inline]
    pub fn signed(self, sign: bool) -> Self {
        Self(self.0 ^ u32::from(!sign))
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
