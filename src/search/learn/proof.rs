//! A log of the clauses that are learnt and forgotten, for a proof of "no solution".
//!
//! Each learnt clause follows by unit propagation from the earlier ones and from this model:
//!
//! - a primary item's chosen weights lie within its bounds;
//! - a colour is true exactly if a chosen option gives it;
//! - of a secondary item's colours and uncoloured options, at most one is true;
//! - given and taken options are chosen. Forbidden ones are not, nor is any other with no primary
//!   item.
//!
//! Once the solver has found that there is no cover, the empty clause follows in the same way.
//! Techniques whose steps would not follow so are off while a log is kept. Connections, bounds on
//! cost and added clauses are not in the model.

use super::literal::Lit;
use super::trail::{ROOT, Trail};
use crate::matrix::{ItemId, OptionId};

/// A variable of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Option(OptionId),
    Colour { item: ItemId, colour: u32 },
}

/// A clause holds if one of its atoms has the value beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Learnt(Vec<(Atom, bool)>),
    /// A clause that was learnt, and that no later step needs.
    Forgotten(Vec<(Atom, bool)>),
}

/// The default keeps no log.
#[derive(Default)]
pub struct Tracer {
    is_on: bool,
    /// For each variable but the constant.
    atoms: Vec<Atom>,
    steps: Vec<Step>,
    /// How many of the root's literals are logged.
    facts: usize,
}

impl Tracer {
    pub fn new(is_on: bool) -> Self {
        Self {
            is_on,
            ..Self::default()
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Says what the next variable stands for.
    pub fn name(&mut self, atom: Atom) {
        if self.is_on {
            self.atoms.push(atom);
        }
    }

    pub fn learn(&mut self, clause: &[Lit]) {
        self.log(Step::Learnt, clause);
    }

    pub fn forget(&mut self, clause: &[Lit]) {
        self.log(Step::Forgotten, clause);
    }

    /// Logs the root's new literals, so that they outlive the clauses that implied them.
    pub fn learn_facts(&mut self, trail: &Trail) {
        let facts = &trail.lits()[..trail.end_of(ROOT)];
        for &lit in &facts[self.facts..] {
            self.learn(&[lit]);
        }
        self.facts = facts.len();
    }

    pub fn take(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    fn log(&mut self, step: fn(Vec<(Atom, bool)>) -> Step, clause: &[Lit]) {
        if self.is_on && !clause.contains(&Lit::TRUE) {
            let lits = clause.iter().filter(|&&lit| lit != Lit::FALSE);
            let named = lits.map(|lit| (self.atoms[lit.var() - 1], lit.is_positive()));
            self.steps.push(step(named.collect()));
        }
    }
}
