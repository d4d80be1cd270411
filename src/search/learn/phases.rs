//! Which value to try first. Any choice is sound.
//!
//! The search aims at the longest trail that had no conflict since the last restart, so that it
//! keeps what it has solved while it mends the rest. A guide, such as the best cover so far, takes
//! precedence, which makes the search look near it.

use super::literal::{Lit, Var};

pub struct Phases {
    /// For each variable, its value on the longest trail that set it.
    target: Vec<bool>,
    longest: usize,
    /// For each variable, or empty.
    guide: Vec<Option<bool>>,
}

impl Phases {
    pub fn new(initial: Vec<bool>) -> Self {
        Self {
            target: initial,
            longest: 0,
            guide: Vec::new(),
        }
    }

    pub fn choose(&self, var: Var) -> Lit {
        let guided = self.guide.get(var).copied().flatten();
        Lit::positive(var).signed(guided.unwrap_or(self.target[var]))
    }

    /// Takes note of a trail that had no conflict.
    pub fn offer(&mut self, trail: &[Lit]) {
        if trail.len() > self.longest {
            self.longest = trail.len();
            for lit in trail {
                self.target[lit.var()] = lit.is_positive();
            }
        }
    }

    /// Lets the next trail become the target, however short it is.
    pub fn restart(&mut self) {
        self.longest = 0;
    }

    pub fn guide(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.guide.clear();
        self.guide.resize(self.target.len(), None);
        for lit in lits {
            self.guide[lit.var()] = Some(lit.is_positive());
        }
    }
}
