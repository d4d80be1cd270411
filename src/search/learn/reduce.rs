//! Forgets the learnt clauses that seem least useful, and clears out what the root has settled.
//!
//! A learnt clause follows from the problem, so dropping it loses no constraint. A clause is kept
//! if its glue is low, since such clauses propagate often, or if it led to a conflict lately.

use std::cmp::Reverse;

use super::Solver;
use super::clauses::ClauseRef;
use super::trail::ROOT;

impl Solver {
    /// The trail is at the root, and fully propagated.
    pub(super) fn reduce(&mut self) {
        debug_assert_eq!(self.network.trail.level(), ROOT);
        let mut doomed = self.least_useful().into_iter().peekable();
        let network = &mut self.network;
        let trail = &network.trail;
        let tracer = &mut self.tracer;
        tracer.learn_facts(trail);
        let mut before = Vec::new();
        let ticks = &mut network.ticks;
        network.clauses.rewrite(ticks, |clause, lits, status| {
            status.lives = status.lives.saturating_sub(1);
            let is_doomed = doomed.next_if_eq(&clause).is_some();
            if !is_doomed && lits.iter().all(|&lit| trail.is_open(lit)) {
                return;
            }
            before.clone_from(lits);
            if is_doomed || lits.iter().any(|&lit| trail.is_true(lit)) {
                lits.clear();
            }
            lits.retain(|&lit| trail.is_open(lit));
            if status.is_learnt() {
                if !lits.is_empty() {
                    tracer.learn(lits);
                }
                tracer.forget(&before);
            }
        });
        if trail.lits().len() > self.schedule.simplified_facts {
            self.schedule.simplified_facts = trail.lits().len();
            network.exclusions.simplify(trail, &mut network.ticks);
        }
    }

    /// The clauses to forget, the oldest first.
    fn least_useful(&self) -> Vec<ClauseRef> {
        let clauses = &self.network.clauses;
        let mut idle = Vec::from_iter(clauses.iter().filter(|&clause| {
            let status = clauses.status(clause);
            status.glue > self.tuning.lasting_glue && status.lives == 0
        }));
        idle.sort_by_key(|&clause| {
            Reverse((clauses.status(clause).glue, clauses.lits(clause).len()))
        });
        idle.truncate(idle.len() * self.tuning.forgotten_percent / 100);
        idle.sort_unstable();
        idle
    }
}
