//! Learns a clause from a conflict.
//!
//! The culprits are true literals that cannot all hold. Putting a literal's reason in its place
//! keeps that so, and it is done for the latest culprit until only one is left at the conflict's
//! level: the first unique implication point. The clause says that one culprit is false.

use super::clauses::ClauseRef;
use super::literal::{Lit, Var};
use super::minimise::Minimiser;
use super::propagate::Network;
use super::trail::{Level, ROOT, Reason};
use super::tuning::Tuning;
use crate::control::Work;

const ANTECEDENT_TICKS: Work = 4;

pub struct Analysis {
    /// The result. The first is the implication point, and the second is the latest of the rest.
    pub culprits: Vec<Lit>,
    /// The variables that took part.
    pub involved: Vec<Var>,
    /// For each variable, whether it is among `involved`.
    is_involved: Vec<bool>,
    /// How many culprits at the conflict's level are still to be resolved.
    pending: usize,
    antecedents: Vec<Lit>,
    minimiser: Minimiser,
    glue: Glue,
}

/// Counts the levels that some literals span.
#[derive(Default)]
struct Glue {
    /// For each level, the last count that met it.
    stamps: Vec<u64>,
    counts: u64,
}

impl Glue {
    fn of(&mut self, lits: &[Lit], network: &Network) -> u16 {
        self.counts += 1;
        self.stamps.resize(network.trail.level() as usize + 1, 0);
        let mut glue = 0u16;
        for lit in lits {
            let stamp = &mut self.stamps[network.trail.origin(lit.var()).level as usize];
            glue = glue.saturating_add(u16::from(*stamp != self.counts));
            *stamp = self.counts;
        }
        glue
    }
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Self {
            culprits: Vec::new(),
            involved: Vec::new(),
            is_involved: vec![false; variables],
            pending: 0,
            antecedents: Vec::new(),
            minimiser: Minimiser::new(variables),
            glue: Glue::default(),
        }
    }

    /// At least one of `conflicting` lies at the trail's last level. Returns the clause's glue.
    pub fn analyse(&mut self, conflicting: &[Lit], network: &mut Network, tuning: &Tuning) -> u16 {
        self.culprits.clear();
        self.involved.clear();
        let point = self.resolve(conflicting, network, tuning);
        for &var in &self.involved {
            self.is_involved[var] = false;
        }
        self.minimiser.minimise(&mut self.culprits, network, tuning);
        self.culprits.insert(0, point);
        let level = |&at: &usize| network.trail.origin(self.culprits[at].var()).level;
        if let Some(latest) = (1..self.culprits.len()).max_by_key(level) {
            self.culprits.swap(1, latest);
        }
        self.glue.of(&self.culprits, network)
    }

    /// The level at which the learnt clause implies its first literal.
    pub fn backjump_level(&self, network: &Network) -> Level {
        let second = self.culprits.get(1);
        second.map_or(ROOT, |lit| network.trail.origin(lit.var()).level)
    }

    /// Returns the implication point, and leaves the culprits of lower levels.
    fn resolve(&mut self, conflicting: &[Lit], network: &mut Network, tuning: &Tuning) -> Lit {
        let mut antecedents = std::mem::take(&mut self.antecedents);
        antecedents.extend_from_slice(conflicting);
        let mut position = network.trail.lits().len();
        let point = loop {
            network.ticks += ANTECEDENT_TICKS * antecedents.len() as Work;
            for lit in antecedents.drain(..) {
                self.involve(lit, network);
            }
            let earlier = &network.trail.lits()[..position];
            let latest = earlier.iter().rposition(|lit| self.is_involved[lit.var()]);
            position = latest.expect("a culprit is pending");
            let lit = earlier[position];
            self.pending -= 1;
            if self.pending == 0 {
                break lit;
            }
            let reason = network.trail.origin(lit.var()).reason;
            if let Reason::Clause(clause) = reason {
                self.note_use(clause, network, tuning);
            }
            network.explain(lit, reason, &mut antecedents);
        };
        self.antecedents = antecedents;
        point
    }

    #[inline]
    fn involve(&mut self, lit: Lit, network: &Network) {
        let level = network.trail.origin(lit.var()).level;
        if level == ROOT || std::mem::replace(&mut self.is_involved[lit.var()], true) {
            return;
        }
        self.involved.push(lit.var());
        if level == network.trail.level() {
            self.pending += 1;
        } else {
            self.culprits.push(lit);
        }
    }

    /// Prolongs the life of a learnt clause that led to a conflict.
    pub fn note_use(&mut self, clause: ClauseRef, network: &mut Network, tuning: &Tuning) {
        let mut status = network.clauses.status(clause);
        if status.glue > tuning.lasting_glue {
            let glue = self.glue.of(network.clauses.lits(clause), network);
            status.glue = status.glue.min(glue);
            status.lives = tuning.lives(status.glue);
            network.clauses.set_status(clause, status);
        }
    }
}
