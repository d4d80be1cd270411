//! Draws all that the constraints imply from the trail, the cheapest kind of constraint first.
//!
//! Exclusions go before any clause. They are quick, and their reasons have one literal each, which
//! makes for short learnt clauses. Propagators run only when nothing else has more to say.

use super::clauses::Clauses;
use super::exclusions::Exclusions;
use super::linear::Linear;
use super::literal::Lit;
use super::propagator::Propagators;
use super::trail::{Conflict, Level, Reason, Trail};
use crate::control::Work;

/// What it costs to set a literal, look up its constraints and take it back.
const ASSIGNMENT_TICKS: Work = 10;

/// The constraints, and the assignment that they act on.
pub struct Network {
    pub trail: Trail,
    pub exclusions: Exclusions,
    pub clauses: Clauses,
    pub linear: Linear,
    pub propagators: Propagators,
    /// How many of the trail's literals every constraint has seen.
    pub propagated: usize,
    /// All the work so far.
    pub ticks: Work,
}

impl Network {
    /// After a conflict, the trail must be cut back to a lower level before the next call.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        let mut excluded = self.propagated;
        loop {
            self.exclude_from(excluded)?;
            let Self { trail, ticks, .. } = self;
            excluded = trail.lits().len();
            if let Some(&lit) = trail.lits().get(self.propagated) {
                self.propagated += 1;
                self.clauses.propagate(!lit, trail, ticks)?;
                self.linear.count(lit, trail, ticks)?;
                self.propagators.notify(lit);
            } else if !self.linear.check_next(trail, ticks)
                && !self.propagators.run_next(trail, ticks)?
            {
                return Ok(());
            }
        }
    }

    /// Sets a literal for a look ahead, and draws only what the exclusions imply from it.
    pub fn suppose(&mut self, lit: Lit) -> Result<(), Conflict> {
        let start = self.trail.lits().len();
        self.trail.imply(lit, Reason::Given)?;
        self.exclude_from(start)
    }

    #[inline]
    fn exclude_from(&mut self, mut next: usize) -> Result<(), Conflict> {
        while let Some(&lit) = self.trail.lits().get(next) {
            next += 1;
            self.ticks += ASSIGNMENT_TICKS;
            self.exclusions
                .propagate(lit, &mut self.trail, &mut self.ticks)?;
        }
        Ok(())
    }

    pub fn is_propagated(&self) -> bool {
        self.propagated == self.trail.lits().len()
    }

    pub fn backtrack(&mut self, level: Level) {
        if level >= self.trail.level() {
            return;
        }
        self.trail.backtrack(level);
        let length = self.trail.lits().len();
        self.propagated = self.propagated.min(length);
        self.linear.backtrack(length);
        self.propagators.backtrack(length);
    }

    /// Adds the true literals from which `reason` inferred `lit`.
    #[inline]
    pub fn explain(&mut self, lit: Lit, reason: Reason, antecedents: &mut Vec<Lit>) {
        match reason {
            Reason::Given => {}
            Reason::Cause(cause) => antecedents.push(cause),
            Reason::Clause(clause) => {
                let others = self.clauses.lits(clause).iter();
                antecedents.extend(others.filter(|&&other| other != lit).map(|&other| !other));
            }
            Reason::Rung(rung) => self.ticks += self.linear.explain(rung, &self.trail, antecedents),
            Reason::Inference(number) => {
                self.ticks += self.propagators.explain(number, &self.trail, antecedents);
            }
        }
    }

    /// Adds true literals that cannot all hold.
    pub fn explain_conflict(&mut self, conflict: Conflict, culprits: &mut Vec<Lit>) {
        culprits.push(!conflict.lit);
        self.explain(conflict.lit, conflict.reason, culprits);
    }
}
