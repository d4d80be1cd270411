//! The engines try options in their order, so another order leads them to another cover.

use crate::control::Stop;
use crate::matrix::{OptionId, Problem};
use crate::search::solutions::{Cover, Visitor};
use crate::search::{Settings, list};

pub struct Reordered {
    pub problem: Problem,
    /// What each option was before.
    order: Vec<OptionId>,
}

impl Reordered {
    /// `arrange` is given the options that are no helpers.
    pub fn new(problem: &Problem, arrange: impl FnOnce(&mut [OptionId])) -> Self {
        let mut order = Vec::from_iter(problem.matrix.options());
        arrange(&mut order[..super::own_options(&problem.matrix).count()]);
        Self {
            problem: problem.reordered(&order),
            order,
        }
    }

    pub fn lift(&self, cover: &[OptionId]) -> Cover {
        let mut lifted = Vec::from_iter(cover.iter().map(|&option| self.order[option as usize]));
        lifted.sort_unstable();
        lifted
    }

    pub fn list(&self, settings: &Settings, limit: u64, visit: &mut Visitor) -> Result<(), Stop> {
        list(&self.problem, settings, Some(limit), &mut |cover| {
            visit(&self.lift(cover))
        })
    }
}
