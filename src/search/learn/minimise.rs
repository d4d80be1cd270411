//! Shortens a learnt clause, in two ways.
//!
//! **The cause, not its victims.** Choosing one option kills many, and the clause often holds
//! several of the dead. Their common cause implies them all, so it can stand in their place.
//!
//! **Implied culprits.** A culprit that the others imply, by the reasons on the trail, adds nothing.

use super::literal::{Lit, Var};
use super::propagate::Network;
use super::trail::{ROOT, Reason, Trail};
use super::tuning::Tuning;
use crate::control::Work;

const STEP_TICKS: Work = 4;
/// Bounds the recursion.
const DEEPEST: u32 = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unknown,
    /// No culprit, but the cause of one.
    Cause,
    /// A culprit, or implied by the culprits.
    Implied,
    Independent,
}

pub struct Minimiser {
    /// For each variable.
    marks: Vec<Mark>,
    marked: Vec<Var>,
    /// For each level, the first place on the trail that holds a culprit.
    earliest: Vec<u32>,
    antecedents: Vec<Lit>,
}

impl Minimiser {
    pub fn new(variables: usize) -> Self {
        Self {
            marks: vec![Mark::Unknown; variables],
            marked: Vec::new(),
            earliest: Vec::new(),
            antecedents: Vec::new(),
        }
    }

    /// Leaves true literals that imply all of those in `culprits` now.
    pub fn minimise(&mut self, culprits: &mut Vec<Lit>, network: &mut Network, tuning: &Tuning) {
        network.ticks += STEP_TICKS * culprits.len() as Work;
        for lit in culprits.iter() {
            self.mark(lit.var(), Mark::Implied);
        }
        if tuning.learns_causes {
            self.add_common_causes(culprits, &network.trail);
        }
        self.earliest.clear();
        self.earliest
            .resize(network.trail.level() as usize + 1, u32::MAX);
        for lit in culprits.iter() {
            let origin = network.trail.origin(lit.var());
            let earliest = &mut self.earliest[origin.level as usize];
            *earliest = origin.position.min(*earliest);
        }
        culprits.retain(|&lit| !self.has_implied_reason(lit, 0, network));
        for var in self.marked.drain(..) {
            self.marks[var] = Mark::Unknown;
        }
    }

    fn mark(&mut self, var: Var, mark: Mark) {
        self.marks[var] = mark;
        self.marked.push(var);
    }

    /// Adds each literal that set two culprits or more. They are then implied, and so dropped.
    fn add_common_causes(&mut self, culprits: &mut Vec<Lit>, trail: &Trail) {
        let mut next = 0;
        while let Some(victim) = culprits.get(next) {
            next += 1;
            let Reason::Cause(cause) = trail.origin(victim.var()).reason else {
                continue;
            };
            match self.marks[cause.var()] {
                Mark::Unknown => self.mark(cause.var(), Mark::Cause),
                Mark::Cause => {
                    self.marks[cause.var()] = Mark::Implied;
                    culprits.push(cause);
                }
                Mark::Implied | Mark::Independent => {}
            }
        }
    }

    /// Whether the culprits imply everything in the literal's reason.
    fn has_implied_reason(&mut self, lit: Lit, depth: u32, network: &mut Network) -> bool {
        let origin = *network.trail.origin(lit.var());
        // A reason holds a literal of the same level, which only an earlier culprit can imply.
        if origin.position <= self.earliest[origin.level as usize] || depth > DEEPEST {
            return false;
        }
        match origin.reason {
            // A propagator's reason costs too much to work out for this.
            Reason::Given | Reason::Inference(_) => false,
            Reason::Cause(cause) => self.is_implied(cause, depth, network),
            Reason::Clause(clause) => (0..network.clauses.lits(clause).len()).all(|at| {
                let other = network.clauses.lits(clause)[at];
                other == lit || self.is_implied(!other, depth, network)
            }),
            Reason::Rung(_) => {
                let start = self.antecedents.len();
                network.explain(lit, origin.reason, &mut self.antecedents);
                let is_implied = (start..self.antecedents.len())
                    .all(|at| self.is_implied(self.antecedents[at], depth, network));
                self.antecedents.truncate(start);
                is_implied
            }
        }
    }

    #[inline]
    fn is_implied(&mut self, lit: Lit, depth: u32, network: &mut Network) -> bool {
        network.ticks += STEP_TICKS;
        match self.marks[lit.var()] {
            Mark::Implied => true,
            Mark::Independent => false,
            Mark::Unknown | Mark::Cause => {
                let is_implied = network.trail.origin(lit.var()).level == ROOT
                    || self.has_implied_reason(lit, depth + 1, network);
                let mark = match is_implied {
                    true => Mark::Implied,
                    false => Mark::Independent,
                };
                self.mark(lit.var(), mark);
                is_implied
            }
        }
    }
}
