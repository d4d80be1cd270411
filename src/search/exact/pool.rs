//! Shares a search among threads, and hands back its results in the order of the tree.
//!
//! Work is done in short trips. A task that outlasts one is cut along the path it had reached, so
//! a lopsided tree is cut finest where it is largest.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::tree::{MILLISECOND, Task, Trip, Work};
use super::walker::Walker;
use crate::control::{Stop, lock};
use crate::search::Settings;

const SHORTEST_TRIP: Work = MILLISECOND / 2;
const LONGEST_TRIP: Work = 20 * MILLISECOND;
/// How far each thread may run ahead of the results handed back, in stored options.
const BACKLOG: usize = 1 << 21;
/// What a finished trip weighs in the backlog, beside its covers.
const TRIP_WEIGHT: usize = 1 << 10;

enum Slot {
    Waiting(Task),
    Running(u64),
    Done { trip: Trip, times: u64 },
}

/// What is left of a search.
pub struct Pool {
    /// The part of the tree that comes first is last.
    slots: Vec<Slot>,
    /// How many covers a trip keeps. With `None` they are only counted, in any order.
    wanted: Option<u64>,
    backlog: usize,
    trips: u64,
    is_pausing: bool,
    pub work: Work,
    pub guesses: u64,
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
    end: Instant,
}

/// Ends the round for every thread, even if one of them panics.
struct PauseOnDrop<'a, 'b>(&'a Shared<'b>);

impl Drop for PauseOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().is_pausing = true;
        self.0.changed.notify_all();
    }
}

type Guard<'a, 'b> = MutexGuard<'a, &'b mut Pool>;

impl<'b> Shared<'b> {
    fn lock(&self) -> Guard<'_, 'b> {
        lock(&self.pool)
    }

    /// Makes one trip, or waits for something to change.
    fn work<'a>(&'a self, mut pool: Guard<'a, 'b>, walker: &mut Walker) -> Guard<'a, 'b> {
        let Some((task, id)) = pool.claim(self.settings.threads) else {
            return self
                .changed
                .wait(pool)
                .unwrap_or_else(PoisonError::into_inner);
        };
        let time_left = self
            .end
            .saturating_duration_since(Instant::now())
            .as_nanos() as Work;
        let fuel = match self.settings.tuning.eager {
            true => 150 * (id % 7) * (id % 5),
            false => (pool.work / 4)
                .min(time_left)
                .clamp(SHORTEST_TRIP, LONGEST_TRIP),
        };
        let mut trip = Trip::new(fuel, pool.wanted);
        drop(pool);
        let rest = walker.run(&task, &mut trip);
        let is_over = Instant::now() >= self.end || self.settings.control.check().is_err();
        let mut pool = self.lock();
        pool.finish(id, trip, task.times, rest);
        pool.is_pausing |= is_over;
        if self.settings.threads > 1 {
            self.changed.notify_all();
        }
        pool
    }
}

impl Pool {
    /// `tasks` are in the order of the tree.
    pub fn new(tasks: Vec<Task>, wanted: Option<u64>) -> Self {
        Self {
            slots: tasks.into_iter().rev().map(Slot::Waiting).collect(),
            wanted,
            backlog: 0,
            trips: 0,
            is_pausing: false,
            work: 0,
            guesses: 0,
        }
    }

    /// Between rounds, the tasks still to do, in the order of the tree.
    pub fn tasks(&self) -> impl DoubleEndedIterator<Item = &Task> {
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
        self.trips += 1;
        match std::mem::replace(&mut self.slots[at], Slot::Running(self.trips)) {
            Slot::Waiting(task) => Some((task, self.trips)),
            _ => None,
        }
    }

    fn finish(&mut self, id: u64, trip: Trip, times: u64, rest: Vec<Task>) {
        let is_own = |slot: &Slot| matches!(slot, Slot::Running(running) if *running == id);
        let at = self
            .slots
            .iter()
            .rposition(is_own)
            .expect("a claimed slot stays");
        self.work += trip.work;
        self.guesses += trip.guesses;
        self.backlog += trip.covers.size() + TRIP_WEIGHT;
        let after_rest = at + rest.len();
        self.slots
            .splice(at..=at, rest.into_iter().map(Slot::Waiting));
        let at = self.wanted.map_or(self.slots.len(), |_| after_rest);
        self.slots.insert(at, Slot::Done { trip, times });
    }

    fn next_result(&mut self) -> Option<(Trip, u64)> {
        match self
            .slots
            .pop_if(|slot| matches!(slot, Slot::Done { .. }))?
        {
            Slot::Done { trip, times } => {
                self.backlog -= trip.covers.size() + TRIP_WEIGHT;
                Some((trip, times))
            }
            _ => None,
        }
    }

    /// Searches for about `length`, passing each trip and its task's `times` to `commit` on this
    /// thread. When counting, every trip made is committed before this returns.
    pub fn round(
        &mut self,
        walker: &mut Walker,
        settings: &Settings,
        length: Duration,
        commit: &mut dyn FnMut(&Trip, u64) -> ControlFlow<()>,
    ) -> Result<Round, Stop> {
        settings.control.check()?;
        self.is_pausing = false;
        let tables = walker.state.tables;
        let mut helpers = settings.threads.saturating_sub(1);
        let shared = Shared {
            pool: Mutex::new(&mut *self),
            changed: Condvar::new(),
            settings,
            end: Instant::now() + length,
        };
        let mut report = |trip: Trip, times| {
            let mut progress = settings.control.progress();
            progress.nodes += trip.guesses;
            progress.engine = trip.engine.unwrap_or(match progress.engine {
                "" => "sparse",
                known => known,
            });
            drop(progress);
            commit(&trip, times)
        };
        let flow = std::thread::scope(|scope| {
            let _pause = PauseOnDrop(&shared);
            let mut pool = shared.lock();
            while !pool.is_pausing && !pool.slots.is_empty() {
                if let Some((trip, times)) = pool.next_result() {
                    drop(pool);
                    if settings.threads > 1 {
                        shared.changed.notify_all();
                    }
                    report(trip, times)?;
                    pool = shared.lock();
                    continue;
                }
                // A search that ends within its first trips never pays for threads.
                if pool.work > 2 * SHORTEST_TRIP || settings.tuning.eager {
                    for _ in 0..std::mem::take(&mut helpers) {
                        // If the system refuses a thread, the others do its share.
                        let _ = std::thread::Builder::new().spawn_scoped(scope, || {
                            let _pause = PauseOnDrop(&shared);
                            let mut walker = Walker::new(tables, settings);
                            let mut pool = shared.lock();
                            while !pool.is_pausing {
                                pool = shared.work(pool, &mut walker);
                            }
                        });
                    }
                }
                pool = shared.work(pool, walker);
            }
            ControlFlow::Continue(())
        });
        if flow.is_break() {
            return Ok(Round::Broken);
        }
        while let Some((trip, times)) = self.next_result() {
            if report(trip, times).is_break() {
                return Ok(Round::Broken);
            }
        }
        Ok(if self.slots.is_empty() {
            Round::Finished
        } else {
            Round::Paused
        })
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Estimates the guesses still to make, in a small share of the last round's length.
    pub fn report_fraction(
        &self,
        walker: &mut Walker,
        settings: &Settings,
        round: Duration,
    ) -> f64 {
        let budget = (round.as_nanos() as Work / 300).max(MILLISECOND / 5);
        let left = estimate(
            walker,
            &Vec::from_iter(self.tasks()),
            budget,
            &mut Rng::with_seed(self.guesses),
        );
        settings.control.progress().fraction =
            Some(self.guesses as f64 / (self.guesses as f64 + left).max(1.0));
        left
    }
}

/// Estimates the guesses in `tasks`. Where the budget cannot reach them all, a sample stands in.
pub fn estimate(walker: &mut Walker, tasks: &[&Task], budget: Work, rng: &mut Rng) -> f64 {
    let mut order: Vec<&Task> = tasks.to_vec();
    rng.shuffle(&mut order);
    let (mut total, mut probes, mut spent) = (0.0, 0, 0);
    for task in order.iter().cycle() {
        total += walker.probe(task, rng);
        probes += 1;
        spent += 200 + std::mem::take(&mut walker.state.work);
        let ends_a_pass = probes % order.len() == 0;
        if spent >= budget && (ends_a_pass || spent >= 2 * budget) {
            break;
        }
    }
    total * order.len() as f64 / probes.max(1) as f64
}
