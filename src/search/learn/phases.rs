//! Which value to try first. Any choice is sound.
//!
//! The target is the longest trail that had no conflict since the last restart. Aiming at it keeps
//! what is solved while the rest is mended. A guide, such as the best cover so far, takes
//! precedence, which makes the search look near it.

use super::literal::{Lit, Var};
use super::restarts::Mode;

pub struct Phases {
    /// For each variable.
    first: Vec<bool>,
    /// For each variable, its value on the longest trail that set it.
    target: Vec<bool>,
    longest: usize,
    /// For each variable, or empty.
    guide: Vec<Option<bool>>,
}

impl Phases {
    pub fn new(first: Vec<bool>) -> Self {
        Self {
            target: first.clone(),
            first,
            longest: 0,
            guide: Vec::new(),
        }
    }

    pub fn choose(&self, var: Var, mode: Mode) -> Lit {
        let own = match mode {
            Mode::Greedy => self.first[var],
            Mode::Target | Mode::Dive => self.target[var],
        };
        let guided = self.guide.get(var).copied().flatten();
        Lit::positive(var).signed(guided.unwrap_or(own))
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

    pub fn is_guided(&self) -> bool {
        !self.guide.is_empty()
    }
}
