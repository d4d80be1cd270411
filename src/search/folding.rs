//! When a listing looks for symmetry, and the covers that its tree then stands for.
//!
//! The tree starts again from orbital branches, and each cover that it finds brings its images. That
//! shortens a proof that there is no cover, a wait for the first, and a list whose covers are far
//! between. Looking gets a share of the work so far, so it costs little where it finds nothing.

use std::rc::Rc;

use super::Settings;
use super::enumerate::{Dfs, Slice, Tables, Task, guesses_by_depth, guesses_in};
use super::symmetry::{self, Branch, Purpose};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::Matrix;

/// The first look comes after this much work, and this much for each entry.
const WORK_BEFORE: f64 = 3e6;
const WORK_BEFORE_PER_ENTRY: f64 = 1500.0;
/// It may take this share of the work so far. If that is not enough, it is tried again once the work
/// has grown so many times.
const SHARE: f64 = 0.25;
const GROWTH_BETWEEN_LOOKS: f64 = 4.0;
/// Making a cover's image is quicker than finding it only if that takes this much work.
const WORK_PER_COVER: f64 = 1500.0;
/// A search is taken to need at least so many times the work that it has had.
const LEAST_GROWTH: f64 = 10.0;

/// How the listing stands.
pub struct Effort {
    /// Of all the engines.
    pub work: f64,
    pub forecast: f64,
    pub covers: f64,
}

pub struct Folding {
    /// The tasks of the tree are these, by their places. Empty while the tree is whole.
    branches: Rc<[Branch]>,
    due: f64,
}

impl Folding {
    pub fn new(matrix: &Matrix, settings: &Settings) -> Self {
        let due = match settings.tuning {
            tuning if !tuning.symmetry => f64::INFINITY,
            tuning if tuning.eager => 0.0,
            _ => WORK_BEFORE + WORK_BEFORE_PER_ENTRY * matrix.entry_count() as f64,
        };
        Self {
            branches: Rc::default(),
            due,
        }
    }

    /// For when the tree starts again from tasks that hold every cover.
    pub fn give_up(&mut self) {
        self.branches = Rc::default();
        self.due = f64::INFINITY;
    }

    pub fn branches(&self) -> Rc<[Branch]> {
        self.branches.clone()
    }

    /// Estimates the guesses in the branches, if there are any, as `Forecast` does for a whole tree.
    pub fn guesses(&self, tables: &Tables, fuel: Work, settings: &Settings) -> Option<f64> {
        let tasks = self.tasks();
        let first = tasks.first()?;
        let mut dfs = Dfs::new(tables, settings);
        let open = dfs.run(first, &mut Slice::new(fuel, None)).len();
        Some(guesses_in(&tasks, &mut dfs, fuel, 0).max(guesses_by_depth(open)))
    }

    /// The tasks to start again from, if a look is due and finds more symmetry than is in use.
    pub fn look(
        &mut self,
        matrix: &Matrix,
        effort: Effort,
        settings: &Settings,
    ) -> Option<Vec<Task>> {
        let is_due = self.is_due(&effort, settings);
        (is_due && self.refold(matrix, false, &effort, settings)).then(|| self.tasks())
    }

    pub fn is_due(&self, effort: &Effort, settings: &Settings) -> bool {
        let are_covers_far = effort.covers * WORK_PER_COVER <= effort.work || settings.tuning.eager;
        effort.work >= self.due && are_covers_far
    }

    /// Looks for symmetry, and says whether that has changed the branches.
    pub fn refold(
        &mut self,
        matrix: &Matrix,
        has_costs: bool,
        effort: &Effort,
        settings: &Settings,
    ) -> bool {
        let is_eager = settings.tuning.eager;
        let (allowance, size) = match is_eager {
            true => (MILLISECOND, f64::INFINITY),
            false => (
                (SHARE * effort.work) as Work,
                effort.forecast.max(LEAST_GROWTH * effort.work),
            ),
        };
        let mut budget = Budget::new(allowance, &settings.control);
        let branches =
            symmetry::branches(matrix, Purpose::Listing { has_costs }, size, &mut budget);
        self.due = match budget.is_spent() && !is_eager {
            true => GROWTH_BETWEEN_LOOKS * effort.work,
            false => f64::INFINITY,
        };
        match branches {
            Some(branches) if branches.is_empty() || branches.len() != self.branches.len() => {
                self.branches = branches.into();
                true
            }
            _ => false,
        }
    }

    fn tasks(&self) -> Vec<Task> {
        let task = |(place, branch): (usize, &Branch)| Task {
            place,
            ..Task::new(&branch.taken, &branch.left, 1)
        };
        self.branches.iter().enumerate().map(task).collect()
    }
}
