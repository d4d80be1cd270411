//! Decisions that the caller would like, for a cover that differs from those it has seen.
//!
//! Each wish is granted if it is still open when its turn comes. They lapse at the first conflict,
//! from where the search mends that trail in its usual way. Any decision is sound.

use super::Solver;
use super::literal::Lit;
use super::trail::{ROOT, Trail};
use crate::control::Work;
use crate::matrix::Literal;

#[derive(Default)]
pub struct Wishes {
    lits: Vec<Lit>,
    /// How many have had their turn in this run.
    passed: usize,
}

impl Wishes {
    pub fn renew(&mut self) {
        self.passed = 0;
    }

    pub fn lapse(&mut self) {
        self.passed = self.lits.len();
    }

    pub fn next(&mut self, trail: &Trail, ticks: &mut Work) -> Option<Lit> {
        while let Some(&lit) = self.lits.get(self.passed) {
            self.passed += 1;
            *ticks += 1;
            if trail.is_open(lit) {
                return Some(lit);
            }
        }
        None
    }
}

impl Solver {
    /// Makes these the first decisions, in order, of each run that has new assumptions.
    pub fn wish(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.backtrack(ROOT);
        let lits = literals.into_iter().map(|each| self.names.lit(each));
        self.wishes = Wishes {
            lits: lits.collect(),
            passed: 0,
        };
    }
}
