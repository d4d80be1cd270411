//! Stopping a run from outside, and watching its progress.

mod budget;
mod host;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

pub use budget::{Budget, MILLISECOND, Work};
pub use host::{Host, System};

/// Why a run ended before its answer was known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    Memory,
    Interrupted,
}

/// What a search has done so far.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub engine: &'static str,
    pub nodes: u64,
    /// For display only: a large count is rounded.
    pub solutions: f64,
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub fraction: Option<f64>,
    /// The cost of the best cover so far, in the matrix's units.
    pub best: Option<i128>,
    /// No cover is better than this.
    pub bound: Option<i128>,
}

/// A handle shared by every phase and thread of one run.
#[derive(Clone)]
pub struct Control {
    host: Arc<dyn Host>,
    stop: Arc<OnceLock<Stop>>,
    /// The stop of a wider run that this one is a part of.
    outer: Option<Arc<OnceLock<Stop>>>,
    /// By the host's clock.
    deadline: Option<Duration>,
    progress: Arc<Mutex<Progress>>,
}

impl Default for Control {
    fn default() -> Self {
        Self::new(Arc::new(System))
    }
}

impl std::fmt::Debug for Control {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Control");
        fields.field("stop", &self.stop).finish_non_exhaustive()
    }
}

impl Control {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            stop: Arc::default(),
            outer: None,
            deadline: None,
            progress: Arc::default(),
        }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// The time since some fixed moment.
    pub fn now(&self) -> Duration {
        self.host.now()
    }

    /// A control for one step of this run: it stops when the run does, or once `time` has passed.
    pub fn within(&self, time: Duration) -> Self {
        let deadline = self.now().saturating_add(time);
        Self {
            deadline: Some(self.deadline.map_or(deadline, |own| own.min(deadline))),
            ..self.clone()
        }
    }

    /// A control that stops with this one and keeps its progress to itself.
    pub fn unwatched(&self) -> Self {
        Self {
            progress: Arc::default(),
            ..self.clone()
        }
    }

    /// A run of its own, which stops with this one but can also be stopped alone.
    pub fn child(&self) -> Self {
        Self {
            outer: Some(self.stop.clone()),
            deadline: self.deadline,
            ..Self::new(self.host.clone())
        }
    }

    /// Asks the whole run to end. The first reason stands.
    pub fn stop(&self, reason: Stop) {
        self.stop.get_or_init(|| reason);
    }

    /// Reads the clock, so hot loops call it only every few thousand steps.
    pub fn check(&self) -> Result<(), Stop> {
        match (
            self.stop.get().or_else(|| self.outer.as_ref()?.get()),
            self.deadline,
        ) {
            (Some(&reason), _) => Err(reason),
            (None, Some(deadline)) if self.now() >= deadline => Err(Stop::Timeout),
            _ => Ok(()),
        }
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}

/// Locks a mutex, even one that a panicking thread held.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The memory that the process holds now, or 0 if the system does not say.
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
