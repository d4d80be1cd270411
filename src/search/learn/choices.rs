//! The items that take one option at most, as the matrix has them.
//!
//! The exclusions and clauses enforce them. This view is for techniques that reason about an item
//! as a whole.

use super::literal::Lit;
use crate::matrix::Lists;

#[derive(Default)]
pub struct Choices {
    /// Those of which exactly one literal is true.
    pub exact: Lists,
    /// Those of which at most one is.
    pub optional: Lists,
}

impl Choices {
    pub fn add(&mut self, members: impl Iterator<Item = Lit>, is_exact: bool) {
        let live = members.filter(|&lit| lit != Lit::FALSE).map(|lit| lit.0);
        match is_exact {
            true => self.exact.push(live),
            false => self.optional.push(live),
        }
    }

    /// The members of each, and whether it is exact.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], bool)> {
        let exact = self.exact.iter().map(|members| (members, true));
        exact.chain(self.optional.iter().map(|members| (members, false)))
    }

    pub fn entry_count(&self) -> usize {
        self.exact.entry_count() + self.optional.entry_count()
    }
}
