//! The search of some tasks in one order. It can be paused, and saved as tasks again.

use std::sync::{Arc, Mutex};

use fastrand::Rng;
use num_bigint::BigUint;

use super::Origin;
use super::pieces::{Piece, Unsuited, Worked};
use crate::control::{Budget, MILLISECOND, Work, lock};
use crate::matrix::{ItemId, Matrix};
use crate::search::Settings;
use crate::search::enumerate::{Outcome, Task};
use crate::search::parallel::{in_parallel, threads_for};

/// What it costs to plan a task: so much, and so much for each entry.
const PLANNING: f64 = MILLISECOND as f64 / 3.0;
const PLANNING_PER_ENTRY: f64 = 30.0;
/// So many tasks are planned at once, and stand for the others.
const SAMPLED_TASKS: usize = 32;

pub fn planning_work(matrix: &Matrix) -> f64 {
    PLANNING + PLANNING_PER_ENTRY * matrix.entry_count() as f64
}

pub struct Queue<'a> {
    planner: Planner<'a>,
    pending: Pending,
}

struct Planner<'a> {
    matrix: &'a Matrix,
    settings: &'a Settings,
    order: Arc<[ItemId]>,
    beam: usize,
}

#[derive(Default)]
struct Pending {
    /// The next to search is last.
    pieces: Vec<Piece>,
    unplanned: Vec<Task>,
    /// The tasks that have been planned stand for the others: the sum of their sizes, and their number.
    sizes: f64,
    planned: f64,
    count: BigUint,
    work: Work,
}

impl<'a> Queue<'a> {
    /// Plans a sample of the tasks, which are estimated with this beam.
    pub(super) fn new(
        matrix: &'a Matrix,
        origin: &Origin,
        order: Arc<[ItemId]>,
        beam: usize,
        settings: &'a Settings,
    ) -> Result<Self, Unsuited> {
        let planner = Planner {
            matrix,
            settings,
            order,
            beam,
        };
        let mut pending = Pending {
            unplanned: origin.tasks.to_vec(),
            count: origin.count.clone(),
            ..Pending::default()
        };
        Rng::with_seed(0).shuffle(&mut pending.unplanned);
        while pending.pieces.len() < SAMPLED_TASKS
            && let Some(task) = pending.unplanned.pop()
        {
            pending.add(planner.plan(task)?);
        }
        Ok(Self { planner, pending })
    }

    pub fn planning_work(&self) -> f64 {
        self.pending.planned * planning_work(self.planner.matrix)
    }

    pub fn count(&self) -> BigUint {
        self.pending.count.clone()
    }

    pub fn work(&self) -> Work {
        self.pending.work
    }

    pub fn work_left(&self) -> f64 {
        let pending = &self.pending;
        let each = pending.sizes / pending.planned.max(1.0) + planning_work(self.planner.matrix);
        let pieces = pending.pieces.iter().map(|piece| piece.size);
        pieces.sum::<f64>() + each * pending.unplanned.len() as f64
    }

    pub fn tasks(&self) -> Vec<Task> {
        let pieces = self.pending.pieces.iter().rev().map(Piece::task);
        pieces.chain(self.pending.unplanned.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.pending.pieces.is_empty() && self.pending.unplanned.is_empty()
    }

    /// Counts for about so long on each thread. After a failure the queue is of no use.
    pub fn round(&mut self, length: Work) -> Result<(), Unsuited> {
        let settings = self.planner.settings;
        let threads = match settings.tuning.eager {
            true => settings.threads,
            false => threads_for(self.work_left() as Work, settings.threads),
        };
        let end = self.pending.work + length * threads as Work;
        let pending = Mutex::new(&mut self.pending);
        let mut outcomes = Vec::from_iter((0..threads).map(|_| Ok(())));
        in_parallel(&mut outcomes, threads, &settings.control, |outcome| {
            *outcome = self.planner.count_until(end, &pending);
        });
        outcomes.into_iter().collect()
    }

    /// Looks for a first cover of its one task, until it has done so much work in all.
    pub fn find(&mut self, allowance: Work) -> Outcome {
        debug_assert!(self.pending.unplanned.is_empty());
        let settings = self.planner.settings;
        while self.pending.work < allowance && settings.control.check().is_ok() {
            let pieces = &mut self.pending.pieces;
            let Some(piece) = pieces.pop() else {
                return Outcome::Exhausted;
            };
            let mut budget = Budget::unlimited(&settings.control);
            match piece.work(1, &mut budget, settings) {
                Worked::Counted(0) => {}
                Worked::Counted(_) if piece.is_leaf() => {
                    pieces.push(piece);
                    return Outcome::Found(self.tasks());
                }
                Worked::Counted(_) => pieces.extend(piece.children(&mut budget)),
                Worked::Cut(children) => pieces.extend(children),
            }
            self.pending.work += budget.spent();
        }
        Outcome::Open
    }
}

impl Pending {
    fn add(&mut self, planned: Option<Piece>) {
        self.sizes += planned.as_ref().map_or(0.0, |piece| piece.size);
        self.planned += 1.0;
        self.pieces.extend(planned);
    }
}

impl Planner<'_> {
    fn plan(&self, task: Task) -> Result<Option<Piece>, Unsuited> {
        Piece::plan(self.matrix, task, &self.order, self.beam, self.settings)
    }

    /// One thread's part of a round, which ends once the work of all reaches `end`.
    fn count_until(&self, end: Work, shared: &Mutex<&mut Pending>) -> Result<(), Unsuited> {
        let control = &self.settings.control;
        let mut pending = lock(shared);
        while pending.work < end && control.check().is_ok() {
            if let Some(piece) = pending.pieces.pop() {
                drop(pending);
                let mut budget = Budget::unlimited(control);
                let worked = piece.work(u64::MAX, &mut budget, self.settings);
                pending = lock(shared);
                pending.work += budget.spent();
                match worked {
                    Worked::Counted(count) => pending.count += piece.weigh(count),
                    Worked::Cut(children) => pending.pieces.extend(children),
                }
            } else if let Some(task) = pending.unplanned.pop() {
                drop(pending);
                let planned = self.plan(task)?;
                pending = lock(shared);
                pending.work += planning_work(self.matrix) as Work;
                pending.add(planned);
            } else {
                break;
            }
            if self.settings.tuning.eager {
                break;
            }
        }
        Ok(())
    }
}
