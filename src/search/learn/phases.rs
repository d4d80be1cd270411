//! Which value to try first. Any choice is sound.
//!
//! The target is the longest trail that had no conflict since the last restart. Aiming at it keeps
//! what is solved while the rest is mended. A guide, such as the best cover so far, makes the
//! search look near it.

use super::literal::{Lit, Var};
use super::restarts::Mode;

pub struct Phases {
    /// For each variable.
    first: Vec<bool>,
    /// For each variable, its value on the longest trail that set it.
    target: Vec<bool>,
    longest: usize,
    /// For each variable, or empty.
    guide: Vec<bool>,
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
        let phases = match mode {
            Mode::Guided => &self.guide,
            Mode::Greedy => &self.first,
            Mode::Target | Mode::Dive => &self.target,
        };
        Lit::positive(var).signed(phases[var])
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

    /// Variables that `lits` leaves out are guided to false, and later literals overrule earlier.
    pub fn guide(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.guide.clear();
        self.guide.resize(self.target.len(), false);
        for lit in lits {
            self.guide[lit.var()] = lit.is_positive();
        }
        self.target.clone_from(&self.guide);
    }

    pub fn is_guided(&self) -> bool {
        !self.guide.is_empty()
    }
}
