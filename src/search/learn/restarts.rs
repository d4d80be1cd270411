//! When to drop the decisions and start again, with the clauses, scores and phases kept.
//!
//! The runs between restarts follow Luby's sequence 1, 1, 2, 1, 1, 2, 4, ... It grows without
//! bound, so the search ends even though it forgets clauses.

pub struct Restarts {
    unit: u64,
    /// Knuth's reluctant doubling: `term` doubles until it reaches the lowest bit of `round`.
    round: u64,
    term: u64,
    conflicts: u64,
}

impl Restarts {
    pub fn new(unit: u64) -> Self {
        Self {
            unit,
            round: 1,
            term: 1,
            conflicts: 0,
        }
    }

    pub fn note_conflict(&mut self) {
        self.conflicts += 1;
    }

    /// Whether the present run is over. If so, the next begins.
    pub fn take_due(&mut self) -> bool {
        if self.conflicts < self.unit * self.term {
            return false;
        }
        self.conflicts = 0;
        if self.term == 1 << self.round.trailing_zeros() {
            self.round += 1;
            self.term = 1;
        } else {
            self.term *= 2;
        }
        true
    }
}
