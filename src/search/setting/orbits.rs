//! Options that a symmetry exchanges are in equally many solutions, so one answers for its orbit.
//!
//! The symmetries are looked for once the questions have taken a while, and for a few times as long.

use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::{OptionId, Problem};
use crate::search::Settings;
use crate::search::symmetry::{Graph, Group};

/// The first look comes after this much work, and this much for each entry.
const DELAY: Work = 2 * MILLISECOND;
const DELAY_PER_ENTRY: Work = 500;
/// A look may take so many times the work before it. If that is too little, the next waits for as
/// many times its own.
const PATIENCE: Work = 4;

pub struct OrbitFinder {
    /// `None` once there is nothing to look for.
    due: Option<Work>,
}

impl OrbitFinder {
    pub fn new(problem: &Problem, settings: &Settings) -> Self {
        let matrix = &problem.matrix;
        let delay = match settings.tuning.eager {
            true => 0,
            false => DELAY + DELAY_PER_ENTRY * matrix.entry_count() as Work,
        };
        // The group knows nothing of connections.
        let is_usable = settings.tuning.symmetry && matrix.connections().is_empty();
        Self {
            due: is_usable.then_some(delay),
        }
    }

    /// Gives the orbits of the options that are no helpers, once. `work` is what the questions have taken.
    pub fn poll(
        &mut self,
        problem: &Problem,
        work: Work,
        settings: &Settings,
    ) -> Option<Vec<Vec<OptionId>>> {
        self.due.take_if(|due| *due <= work)?;
        let allowance = PATIENCE * work.max(DELAY);
        let budget = &mut Budget::new(allowance, &settings.control);
        let Some(group) = Group::of(&Graph::of_problem(problem, budget), budget) else {
            self.due = Some(PATIENCE * allowance);
            return None;
        };
        Some(group.orbits_among(super::own_options(&problem.matrix)))
    }
}
