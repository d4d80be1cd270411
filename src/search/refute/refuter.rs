//! Looks for a counting argument while a search finds nothing, in a small share of its work.

use super::pigeonhole;
use crate::control::{Control, MILLISECOND, Work};
use crate::matrix::{Goal, Matrix, Problem};

/// Setting up costs about this much for each entry, which a small matrix can afford at once.
const WORK_PER_ENTRY: Work = 100;
const FREE_ENTRIES: Work = 30_000;
/// It looks again each time that the search's work has grown so many times.
const GROWTH: Work = 4;
/// Each technique gets a few passes, and one part in so many of the search's work.
const PASSES: Work = 4;
const PARTS: Work = 30;

pub struct Refuter<'a> {
    matrix: &'a Matrix,
    due: Work,
    has_tried_holes: bool,
}

impl<'a> Refuter<'a> {
    pub fn new(matrix: &'a Matrix) -> Self {
        let due = WORK_PER_ENTRY * (matrix.entry_count() as Work).saturating_sub(FREE_ENTRIES);
        Self {
            matrix,
            due,
            has_tried_holes: false,
        }
    }

    /// Whether it is now proved that the matrix has no cover, after so much search in vain.
    pub fn refutes(&mut self, searched: Work, control: &Control) -> bool {
        if searched < self.due {
            return false;
        }
        self.due = (GROWTH * searched).max(2 * MILLISECOND);
        let work = MILLISECOND / 10 + PASSES * self.matrix.entry_count() as Work + searched / PARTS;
        let problem = Problem::new(self.matrix.clone(), Goal::Any);
        let is_first = !std::mem::replace(&mut self.has_tried_holes, true);
        let is_refuted = super::within(&problem, control, work).is_some()
            || is_first && pigeonhole::of_problem(&problem, control).is_some();
        if is_refuted {
            control.progress().engine = "counting argument";
        }
        is_refuted
    }
}
