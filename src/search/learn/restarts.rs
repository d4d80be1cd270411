//! When to drop the decisions and start again, and how to decide in the next run.
//!
//! No one way of deciding suits every matrix, so runs take turns. Their lengths follow Luby's
//! sequence 1, 1, 2, 1, 1, 2, 4, ... It grows without bound, so the search ends even though it
//! forgets clauses. Short runs that open with a dive come between them.

use super::tuning::Tuning;
use crate::control::Work;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Each variable gets its first phase, which is mostly "chosen". It fails soonest.
    Greedy,
    /// Each variable gets its value on the longest trail so far.
    Target,
    /// Each variable gets its value in the preferred cover.
    Guided,
    /// Decisions follow the beliefs up to the first conflict, and then aim at that trail.
    Dive,
}

pub struct Restarts {
    pub mode: Mode,
    /// How many more conflicts the run lasts.
    left: u64,
    /// Knuth's reluctant doubling: `term` doubles until it reaches the lowest bit of `round`.
    round: u64,
    term: u64,
    /// The work at which the run began.
    began: Work,
    /// The work of the runs that dived.
    diving: Work,
}

impl Restarts {
    pub fn new(tuning: &Tuning) -> Self {
        Self {
            mode: Mode::Target,
            left: tuning.short_run,
            round: 1,
            term: 1,
            began: 0,
            diving: 0,
        }
    }

    /// Starts the sequence afresh, with a run that follows a new guide.
    pub fn follow_guide(&mut self, tuning: &Tuning) {
        *self = Self {
            mode: Mode::Guided,
            left: tuning.guided_unit,
            ..Self::new(tuning)
        };
    }

    pub fn note_conflict(&mut self) {
        self.left = self.left.saturating_sub(1);
    }

    pub fn is_due(&self) -> bool {
        self.left == 0
    }

    /// Begins the next of the runs that have a guide. Some ignore it, lest the search stay too near.
    pub fn restart_guided(&mut self, tuning: &Tuning) {
        self.mode = match self.round % 2 {
            0 => Mode::Greedy,
            _ => Mode::Guided,
        };
        self.left = tuning.guided_unit * self.next_term();
    }

    /// Begins the next run. `dive_price` is `None` if a dive would be no use.
    pub fn restart(&mut self, now: Work, dive_price: Option<Work>, tuning: &Tuning) {
        if self.mode == Mode::Dive {
            self.diving += now - self.began;
        }
        self.began = now;
        let allowance = now / 100 * tuning.diving_percent;
        if dive_price.is_some_and(|price| self.diving + price < allowance) {
            self.mode = Mode::Dive;
            self.left = tuning.short_run;
            return;
        }
        self.mode = match self.round % 4 {
            0 | 1 => Mode::Greedy,
            _ => Mode::Target,
        };
        self.left = tuning.restart_unit * self.next_term();
    }

    fn next_term(&mut self) -> u64 {
        let term = self.term;
        if self.term == 1 << self.round.trailing_zeros() {
            self.round += 1;
            self.term = 1;
        } else {
            self.term *= 2;
        }
        term
    }
}
