//! The main loop: propagate, and then learn from a conflict or make a decision.

use super::beliefs::Beliefs;
use super::clauses::Status;
use super::literal::Lit;
use super::propagate::Network;
use super::restarts::Mode;
use super::trail::{ASSUMED, Conflict, Level, ROOT, Reason, Value};
use super::{Outcome, Solver};
use crate::control::Work;

const BUMP_TICKS: Work = 10;

#[derive(Clone, Copy, Default)]
pub enum Dive {
    Due,
    Begun,
    #[default]
    Over,
}

/// When the periodic tasks are next due.
#[derive(Default)]
pub struct Schedule {
    pub conflicts: u64,
    pub decisions: u64,
    pub dive: Dive,
    reductions: u64,
    /// The count of conflicts at the last reduction.
    reduced_at: u64,
    /// How many literals the root had when the exclusions were last simplified.
    pub simplified_facts: usize,
}

impl Solver {
    /// Takes one step, and returns the outcome if that settles it.
    pub(super) fn step(&mut self) -> Option<Outcome> {
        if self.is_refuted {
            return Some(Outcome::Core(Vec::new()));
        }
        if let Err(conflict) = self.network.propagate() {
            return self.resolve(conflict);
        }
        if self.network.trail.level() == ROOT {
            self.leave_root();
        } else if let Some(&lit) = self.assumptions.lits.get(self.assumptions.placed) {
            self.assumptions.placed += 1;
            match self.network.trail.value(lit) {
                Value::True => {}
                Value::Open => self.network.trail.assign(lit, Reason::Given),
                Value::False => return Some(Outcome::Core(self.core(vec![!lit], Some(lit)))),
            }
        } else if self.restarts.is_due() {
            self.restart();
        } else if self.is_reduction_due() {
            self.backtrack(ROOT);
        } else {
            return self.decide();
        }
        None
    }

    fn is_reduction_due(&self) -> bool {
        let interval = self.tuning.reduce_interval;
        let wait = (interval * interval * (self.schedule.reductions + 1)).isqrt();
        self.schedule.conflicts >= self.schedule.reduced_at + wait
    }

    fn restart(&mut self) {
        if self.phases.is_guided() {
            self.restarts.restart_guided(&self.tuning);
        } else {
            let price = self.beliefs.as_ref().map(|_| Beliefs::price(&self.choices));
            self.restarts.restart(self.ticks(), price, &self.tuning);
        }
        self.phases.restart();
        self.schedule.dive = match self.restarts.mode {
            Mode::Dive => Dive::Due,
            Mode::Greedy | Mode::Target | Mode::Guided => Dive::Over,
        };
        self.backtrack(if self.is_probe_due() { ROOT } else { ASSUMED });
    }

    fn leave_root(&mut self) {
        if self.is_probe_due() {
            return self.probe();
        }
        if self.is_reduction_due() {
            self.reduce();
            self.schedule.reductions += 1;
            self.schedule.reduced_at = self.schedule.conflicts;
        }
        self.network.trail.open_level();
        self.assumptions.placed = 0;
    }

    fn decide(&mut self) -> Option<Outcome> {
        let Network { trail, ticks, .. } = &mut self.network;
        let planned = self
            .wishes
            .next(trail, ticks)
            .or_else(|| self.next_in_dive());
        let Some(lit) = planned.or_else(|| self.most_active()) else {
            return Some(Outcome::Cover(self.names.cover(&self.network.trail)));
        };
        self.schedule.decisions += 1;
        self.network.trail.open_level();
        self.network.trail.assign(lit, Reason::Given);
        None
    }

    fn next_in_dive(&mut self) -> Option<Lit> {
        let beliefs = self.beliefs.as_mut()?;
        let Network { trail, ticks, .. } = &mut self.network;
        match self.schedule.dive {
            Dive::Over => return None,
            Dive::Due => beliefs.start_dive(&self.choices, trail, ticks),
            Dive::Begun => {}
        }
        let next = beliefs.next(&self.choices, trail, ticks);
        self.schedule.dive = next.map_or(Dive::Over, |_| Dive::Begun);
        next
    }

    fn most_active(&mut self) -> Option<Lit> {
        let Network { trail, ticks, .. } = &mut self.network;
        let var = self.order.best(trail, ticks)?;
        Some(self.phases.choose(var, self.restarts.mode))
    }

    fn resolve(&mut self, conflict: Conflict) -> Option<Outcome> {
        if self.network.trail.level() == ROOT {
            self.is_refuted = true;
            return None;
        }
        self.schedule.conflicts += 1;
        self.schedule.dive = Dive::Over;
        self.wishes.lapse();
        self.restarts.note_conflict();
        let mut conflicting = std::mem::take(&mut self.scratch);
        conflicting.clear();
        self.network.explain_conflict(conflict, &mut conflicting);
        if let Reason::Clause(clause) = conflict.reason {
            self.analysis
                .note_use(clause, &mut self.network, &self.tuning);
        }
        // A propagator may notice a conflict some levels late.
        let trail = &self.network.trail;
        let levels = conflicting.iter().map(|lit| trail.origin(lit.var()).level);
        let level = levels.max().unwrap_or(ROOT);
        if level <= ASSUMED {
            return Some(Outcome::Core(self.core(conflicting, None)));
        }
        self.phases.offer(&trail.lits()[..trail.end_of(level - 1)]);
        self.backtrack(level);
        let glue = self
            .analysis
            .analyse(&conflicting, &mut self.network, &self.tuning);
        self.scratch = conflicting;
        self.learn(glue);
        None
    }

    /// Acts on the analysis of a conflict.
    fn learn(&mut self, glue: u16) {
        for &var in &self.analysis.involved {
            self.order.bump(var);
        }
        self.network.ticks += BUMP_TICKS * self.analysis.involved.len() as Work;
        self.order.decay(self.tuning.decay);
        self.backtrack(self.analysis.backjump_level(&self.network));
        let mut clause = std::mem::take(&mut self.scratch);
        clause.clear();
        clause.extend(self.analysis.culprits.iter().map(|&lit| !lit));
        self.tracer.learn(&clause);
        let status = Status {
            glue,
            lives: self.tuning.lives(glue),
        };
        self.assert_clause(&clause, status);
        self.scratch = clause;
    }

    /// Stores a clause and makes its first literal true. The others are false, and the second is
    /// at the trail's last level.
    pub(super) fn assert_clause(&mut self, lits: &[Lit], status: Status) {
        let mut store = || self.network.clauses.add(lits.iter().copied(), status);
        let reason = match *lits {
            [_] => Reason::Given,
            [_, other] => {
                store();
                Reason::Cause(!other)
            }
            _ => Reason::Clause(store()),
        };
        self.network.trail.assign(lits[0], reason);
    }

    pub(super) fn backtrack(&mut self, level: Level) {
        let trail = &self.network.trail;
        for lit in &trail.lits()[trail.end_of(level)..] {
            self.order.restore(lit.var());
        }
        self.network.backtrack(level);
    }
}
