//! Shares a search among threads, and hands back its results in the order of the tree.
//!
//! Work is done in short slices. A task that outlasts one is cut along the path it had reached, so
//! a lopsided tree is cut finest where it is largest.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::dfs::Dfs;
use super::estimate::guesses_in;
use super::tree::{Slice, Task};
use crate::control::{MILLISECOND, Stop, Work, lock};
use crate::search::Settings;

const SHORTEST_SLICE: Work = MILLISECOND / 2;
const LONGEST_SLICE: Work = 20 * MILLISECOND;
/// A count is saved between rounds, so none is long.
const LONGEST_ROUND: Work = 700 * MILLISECOND;
/// How far each thread may run ahead of the results handed back, in stored options.
const BACKLOG: usize = 1 << 21;
/// What a finished slice weighs in the backlog, beside its covers.
const SLICE_WEIGHT: usize = 1 << 10;
/// Estimating takes one part in so many of a round's work, but at least this.
const ESTIMATE_PARTS: Work = 300;
const SHORTEST_ESTIMATE: Work = MILLISECOND / 8;

/// The lengths of a search's rounds, between which it looks up from its work.
pub fn rounds() -> impl Iterator<Item = Work> {
    std::iter::successors(Some(MILLISECOND), |last| {
        Some((last * 8 / 5).min(LONGEST_ROUND))
    })
}

enum Slot {
    Waiting(Task),
    Running(u64),
    Done(Slice),
}

/// What is left of a search.
#[derive(Default)]
pub struct Pool {
    /// The part of the tree that comes first is last.
    slots: Vec<Slot>,
    /// How many covers a slice keeps. With `None` they are only counted, in any order.
    wanted: Option<u64>,
    backlog: usize,
    slices: u64,
    is_pausing: bool,
    pub work: Work,
    pub guesses: u64,
    /// The shares of the slices that are done.
    share: f64,
}

/// Why a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    Paused,
    Finished,
    Broken,
}

struct Shared<'a> {
    pool: Mutex<&'a mut Pool>,
    changed: Condvar,
    settings: &'a Settings,
    /// The pool's work at which the round ends.
    end: Work,
}

/// Ends the round for every thread, even if one of them panics.
struct PauseOnDrop<'a, 'b>(&'a Shared<'b>);

impl Drop for PauseOnDrop<'_, '_> {
    fn drop(&mut self) {
        lock(&self.0.pool).is_pausing = true;
        self.0.notify();
    }
}

type Guard<'a, 'b> = MutexGuard<'a, &'b mut Pool>;

impl<'b> Shared<'b> {
    fn notify(&self) {
        if self.settings.threads > 1 {
            self.changed.notify_all();
        }
    }

    /// Does one slice, or waits for something to change.
    fn work<'a>(&'a self, mut pool: Guard<'a, 'b>, dfs: &mut Dfs) -> Guard<'a, 'b> {
        let threads = self.settings.threads;
        let Some((task, id)) = pool.claim(threads) else {
            return self
                .changed
                .wait(pool)
                .unwrap_or_else(PoisonError::into_inner);
        };
        let share = self.end.saturating_sub(pool.work) / threads as Work;
        let fuel = match self.settings.tuning.eager {
            true => 150 * (id % 7) * (id % 5),
            false => (pool.work / 4)
                .min(share)
                .clamp(SHORTEST_SLICE, LONGEST_SLICE),
        };
        let mut slice = Slice::new(fuel, pool.wanted);
        drop(pool);
        let rest = dfs.run(&task, &mut slice);
        let is_stopped = self.settings.control.check().is_err();
        let mut pool = lock(&self.pool);
        pool.finish(id, slice, rest);
        pool.is_pausing |= is_stopped || pool.work >= self.end;
        self.notify();
        pool
    }

    /// The calling thread's part: it works too, but first hands back whatever is ready.
    fn lead(&self, dfs: &mut Dfs, commit: &mut Commit) -> ControlFlow<()> {
        let _pause = PauseOnDrop(self);
        let mut pool = lock(&self.pool);
        while !pool.is_pausing && !pool.slots.is_empty() {
            let Some(slice) = pool.next_result() else {
                pool = self.work(pool, dfs);
                continue;
            };
            drop(pool);
            self.notify();
            commit(&slice)?;
            pool = lock(&self.pool);
        }
        ControlFlow::Continue(())
    }
}

type Commit<'a> = dyn FnMut(&Slice) -> ControlFlow<()> + 'a;

impl Pool {
    /// `tasks` are in the order of the tree.
    pub fn new(tasks: Vec<Task>, wanted: Option<u64>) -> Self {
        Self {
            slots: tasks.into_iter().rev().map(Slot::Waiting).collect(),
            wanted,
            ..Self::default()
        }
    }

    /// Between rounds, the tasks still to do, in the order of the tree.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.slots.iter().rev().filter_map(|slot| match slot {
            Slot::Waiting(task) => Some(task),
            _ => None,
        })
    }

    fn claim(&mut self, threads: usize) -> Option<(Task, u64)> {
        let at = self
            .slots
            .iter()
            .rposition(|slot| matches!(slot, Slot::Waiting(_)))?;
        if self.backlog > threads * BACKLOG && at + 1 < self.slots.len() {
            return None;
        }
        self.slices += 1;
        match std::mem::replace(&mut self.slots[at], Slot::Running(self.slices)) {
            Slot::Waiting(task) => Some((task, self.slices)),
            _ => None,
        }
    }

    fn finish(&mut self, id: u64, slice: Slice, rest: Vec<Task>) {
        let is_own = |slot: &Slot| matches!(slot, Slot::Running(running) if *running == id);
        let at = self
            .slots
            .iter()
            .rposition(is_own)
            .expect("a claimed slot stays");
        self.work += slice.work;
        self.guesses += slice.guesses;
        self.share += slice.share;
        self.backlog += slice.covers.entry_count() + SLICE_WEIGHT;
        let after_rest = at + rest.len();
        self.slots
            .splice(at..=at, rest.into_iter().map(Slot::Waiting));
        let at = self.wanted.map_or(self.slots.len(), |_| after_rest);
        self.slots.insert(at, Slot::Done(slice));
    }

    fn next_result(&mut self) -> Option<Slice> {
        let Slot::Done(slice) = self.slots.pop_if(|slot| matches!(slot, Slot::Done(_)))? else {
            return None;
        };
        self.backlog -= slice.covers.entry_count() + SLICE_WEIGHT;
        Some(slice)
    }

    /// Does about `length` of work on each thread, and passes each slice to `commit` on this one.
    /// When counting, every slice that was done is committed before this returns.
    pub fn round(
        &mut self,
        dfs: &mut Dfs,
        settings: &Settings,
        length: Work,
        commit: &mut Commit,
    ) -> Result<Round, Stop> {
        let control = &settings.control;
        control.check()?;
        if self.work > settings.patience {
            return Err(Stop::Timeout);
        }
        // A search that ends within its first round never pays for threads.
        let is_shared = self.work > 0 || settings.tuning.eager;
        let threads = if is_shared { settings.threads } else { 1 };
        let tables = dfs.state.tables;
        self.is_pausing = false;
        let shared = Shared {
            end: self.work + length * threads as Work,
            pool: Mutex::new(&mut *self),
            changed: Condvar::new(),
            settings,
        };
        let mut report = |slice: &Slice| {
            let mut progress = control.progress();
            progress.nodes += slice.guesses;
            progress.engine = slice.engine.unwrap_or(match progress.engine {
                "" => "sparse",
                known => known,
            });
            drop(progress);
            commit(slice)
        };
        let help = || {
            let _pause = PauseOnDrop(&shared);
            let mut dfs = Dfs::new(tables, settings);
            let mut pool = lock(&shared.pool);
            while !pool.is_pausing {
                pool = shared.work(pool, &mut dfs);
            }
        };
        let mut flow = ControlFlow::Continue(());
        control.host().beside(threads - 1, &help, &mut || {
            flow = shared.lead(dfs, &mut report)
        });
        while flow.is_continue()
            && let Some(slice) = self.next_result()
        {
            flow = report(&slice);
        }
        Ok(match flow {
            ControlFlow::Break(()) => Round::Broken,
            _ if self.slots.is_empty() => Round::Finished,
            _ => Round::Paused,
        })
    }

    /// The work that is left if each subtree is like its siblings that are done. Unlike random
    /// paths, this sees all of those, but it is far too high where the first siblings are the largest.
    pub fn work_left_by_share(&self) -> Option<f64> {
        let left: f64 = self.tasks().map(|task| task.share).sum();
        (self.share > 0.0).then(|| self.work as f64 * left / self.share)
    }

    /// Estimates the guesses still to make after a round of this length, and reports the progress.
    pub fn guesses_left(&self, dfs: &mut Dfs, settings: &Settings, round: Work) -> f64 {
        let budget = (round / ESTIMATE_PARTS).max(SHORTEST_ESTIMATE);
        let left = guesses_in(self.tasks(), dfs, budget, self.guesses);
        let done = self.guesses as f64;
        settings.control.progress().fraction = Some(done / (done + left).max(1.0));
        left
    }
}
