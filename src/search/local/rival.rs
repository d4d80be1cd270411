//! Local search as a rival of the tree search, for the first few covers.

use super::{LocalSearch, SET_UP_PER_ENTRY, may_pay};
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Goal, Matrix, Problem, Verifier};
use crate::search::Settings;
use crate::search::circuit::Circuit;
use crate::search::solutions::Cover;

/// Its work for each unit of the tree's. The learner may get ten.
const SHARE: f64 = 0.05;
const SHARE_UNTIL_KNOWN: f64 = 0.5;
const SHARE_AMONG_GATES: f64 = 20.0;
/// It does not start before it can afford this much.
const LEAST_SET_UP: Work = MILLISECOND / 2;
/// After a new cover it goes on until its work has grown so many times, since the rest may be a
/// proof that there is no other.
const PATIENCE: Work = 3;

enum Stage {
    Waiting,
    Searching(Box<LocalSearch>),
    Retired,
}

pub struct Rival<'a> {
    matrix: &'a Matrix,
    settings: &'a Settings,
    stage: Stage,
    allowance: f64,
    work: Work,
    /// The work at which it retires.
    limit: Work,
}

impl<'a> Rival<'a> {
    /// It takes no part if every cover is wanted, as the tree then has to reach them all anyway.
    pub fn new(matrix: &'a Matrix, settings: &'a Settings, wants_all: bool) -> Self {
        let tuning = &settings.tuning;
        let stage = match tuning.local_search && (tuning.eager || !wants_all) {
            true => Stage::Waiting,
            false => Stage::Retired,
        };
        let work = match tuning.eager {
            true => 0,
            false => LEAST_SET_UP + SET_UP_PER_ENTRY * matrix.entry_count() as Work,
        };
        Self {
            matrix,
            settings,
            stage,
            allowance: 0.0,
            work,
            limit: Work::MAX,
        }
    }

    pub fn retire(&mut self) {
        self.stage = Stage::Retired;
    }

    pub fn has_retired(&self) -> bool {
        matches!(self.stage, Stage::Retired)
    }

    /// Raises the allowance for so much more work of the tree.
    pub fn keep_pace(&mut self, step: f64) {
        let share = match &self.stage {
            _ if self.settings.tuning.eager => SHARE_AMONG_GATES,
            Stage::Searching(search) if search.is_mostly_gates() => SHARE_AMONG_GATES,
            Stage::Waiting if Circuit::may_be_mostly_gates(self.matrix) => SHARE_UNTIL_KNOWN,
            _ => SHARE,
        };
        self.allowance += share * step;
    }

    /// Says that a new cover has been visited. It retires once another engine finds them.
    pub fn note_cover(&mut self, is_own: bool) {
        if is_own {
            self.limit = PATIENCE * self.work;
        } else {
            self.retire();
        }
    }

    /// The next cover within the allowance. It may have given that one before.
    pub fn next(&mut self) -> Result<Option<Cover>, Stop> {
        if self.work >= self.limit {
            self.retire();
        }
        let left = (self.allowance as Work).saturating_sub(self.work);
        if left == 0 {
            return Ok(None);
        }
        let control = &self.settings.control;
        if let Stage::Waiting = self.stage {
            self.stage = self.start().map_or(Stage::Retired, Stage::Searching);
        }
        let Stage::Searching(search) = &mut self.stage else {
            return control.check().map(|()| None);
        };
        let mut budget = Budget::new(left, control);
        let cover = search.run(&mut budget);
        self.work += budget.spent();
        let Some(cover) = cover else {
            return control.check().map(|()| None);
        };
        search.kick();
        let problem = Problem::new(self.matrix.clone(), Goal::Any);
        let is_cover = Verifier::default().verify(&problem, &cover).is_ok();
        debug_assert!(is_cover, "a circuit's models are covers");
        self.work += self.matrix.entry_count() as Work;
        Ok(is_cover.then_some(cover))
    }

    fn start(&self) -> Option<Box<LocalSearch>> {
        (self.settings.tuning.eager || may_pay(self.matrix)).then_some(())?;
        let circuit = Circuit::new(self.matrix, &mut Budget::unlimited(&self.settings.control))?;
        // The opening has tried the run's own seed.
        Some(Box::new(LocalSearch::new(circuit, !self.settings.seed)))
    }
}
