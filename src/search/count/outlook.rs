//! How much work the tree search of a count has left. Every way to tell can be far out, and so each
//! rival goes by the figure that errs on the safe side for it.

use crate::search::enumerate::{Pool, guesses_by_depth, work_per_guess};

/// A search is overdue at so many times its first estimate, and is then taken to have so many
/// times its work left.
const OVERDUE: f64 = 2.0;
const LEFT_WHEN_OVERDUE: f64 = 4.0;
/// The shares that are done are trusted to foresee only so many times the work so far.
const MOST_BY_SHARE: f64 = 40.0;

pub struct Outlook {
    /// The tree's work since it last started.
    done: f64,
    work_per_guess: f64,
    /// By random paths, and by the shares that are done.
    by_paths: f64,
    by_share: f64,
    /// How many choices the first round left open.
    depth: Option<usize>,
    /// What the whole search first looked like taking: by paths, and by the larger figure.
    first_by_paths: Option<f64>,
    first_by_either: Option<f64>,
}

impl Outlook {
    pub const ENDLESS: Self = Self {
        done: 0.0,
        work_per_guess: 0.0,
        by_paths: f64::INFINITY,
        by_share: 0.0,
        depth: None,
        first_by_paths: None,
        first_by_either: None,
    };

    /// After a round, where random paths suggest so many more `guesses`.
    pub fn update(&mut self, pool: &Pool, guesses: f64) {
        self.done = pool.work as f64;
        self.work_per_guess = work_per_guess(pool.work, pool.guesses);
        self.by_paths = guesses * self.work_per_guess;
        self.by_share = pool.work_left_by_share().unwrap_or(0.0);
        self.by_share = self.by_share.min(MOST_BY_SHARE * self.done);
        self.depth.get_or_insert_with(|| pool.tasks().count());
        self.first_by_paths.get_or_insert(self.done + self.by_paths);
        (self.first_by_either).get_or_insert(self.done + self.by_paths.max(self.by_share));
    }

    /// For when the tree starts again, on tasks of about so many guesses.
    pub fn restart(&mut self, guesses: f64) {
        self.done = 0.0;
        self.by_paths = guesses * self.work_per_guess;
        self.by_share = 0.0;
        self.first_by_either = None;
    }

    /// A tree that has outlasted its first estimate will probably outlast the latest one too.
    pub fn likely(&self) -> f64 {
        match self.done > OVERDUE * self.first_by_paths.unwrap_or(self.done) {
            true => self.by_paths.max(LEFT_WHEN_OVERDUE * self.done),
            false => self.by_paths,
        }
    }

    /// For the learner, which wins on deep trees.
    pub fn if_deep(&self) -> f64 {
        let guesses = guesses_by_depth(self.depth.unwrap_or(0));
        self.by_paths.max(guesses * self.work_per_guess)
    }

    /// To set against a figure that is known well. It grows quickly once the tree is overdue.
    pub fn generous(&self) -> f64 {
        let lateness = self.done / self.first_by_either.unwrap_or(f64::INFINITY);
        let overdue = match lateness > OVERDUE {
            true => lateness.powi(2) * self.done,
            false => 0.0,
        };
        self.by_paths.max(self.by_share).max(overdue)
    }
}
