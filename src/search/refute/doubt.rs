//! Looks for a counting argument while a search finds nothing, in a small share of its time.

use std::time::{Duration, Instant};

use crate::control::Control;
use crate::matrix::{Goal, Matrix, Problem};
use crate::search::refute;

pub struct Doubt {
    started: Instant,
    due: Duration,
}

impl Doubt {
    pub fn new(matrix: &Matrix) -> Self {
        Self {
            started: Instant::now(),
            due: Duration::from_nanos(100 * (matrix.entry_count() as u64).saturating_sub(30_000)),
        }
    }

    /// Whether it is now proved that the matrix has no cover.
    pub fn is_proved(&mut self, matrix: &Matrix, control: &Control) -> bool {
        let elapsed = self.started.elapsed();
        if elapsed < self.due {
            return false;
        }
        self.due = (4 * elapsed).max(Duration::from_millis(2));
        let work = 100_000 + 4 * matrix.entry_count() as u64 + elapsed.as_nanos() as u64 / 30;
        let is_proved =
            refute::within(&Problem::new(matrix.clone(), Goal::Any), control, work).is_some();
        if is_proved {
            control.progress().engine = "counting argument";
        }
        is_proved
    }
}
