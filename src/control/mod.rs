//! Stopping a run from outside, and watching its progress.

mod budget;
mod host;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

pub use budget::{Budget, MILLISECOND, Work};
pub use host::{Host, System};

/// The least time between two reports to an observer.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// Why a run ended before its answer was known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// Its time ran out.
    Timeout,
    /// Its memory ran out.
    Memory,
    /// It was cancelled.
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
    stop: Arc<StopFlag>,
    /// By the host's clock.
    deadline: Option<Duration>,
    progress: Arc<Mutex<Progress>>,
    observer: Option<Arc<Observer>>,
}

#[derive(Debug, Default)]
struct StopFlag {
    reason: OnceLock<Stop>,
    /// The flag of a wider run that this one is a part of.
    outer: Option<Arc<StopFlag>>,
}

impl StopFlag {
    fn reason(&self) -> Option<Stop> {
        let own = self.reason.get().copied();
        own.or_else(|| self.outer.as_ref()?.reason())
    }
}

/// Hears of a run's progress from whichever thread looks for a stop, so it needs none of its own.
struct Observer {
    listen: Box<dyn Fn(&Progress) + Send + Sync>,
    /// The run's own, which a side search does not share.
    progress: Arc<Mutex<Progress>>,
    /// In milliseconds by the host's clock.
    due: AtomicU64,
}

impl Observer {
    fn poll(&self, now: Duration) {
        let due = self.due.load(Relaxed);
        let next = (now + REPORT_INTERVAL).as_millis() as u64;
        if now.as_millis() as u64 >= due
            && self
                .due
                .compare_exchange(due, next, Relaxed, Relaxed)
                .is_ok()
        {
            self.report();
        }
    }

    fn report(&self) {
        // This thread may be the one that holds the lock.
        let progress = self.progress.try_lock().ok().map(|held| held.clone());
        if let Some(progress) = progress {
            (self.listen)(&progress);
        }
    }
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
            deadline: None,
            progress: Arc::default(),
            observer: None,
        }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// The time since some fixed moment.
    pub fn now(&self) -> Duration {
        self.host.now()
    }

    /// `None` if there is no time limit.
    pub fn time_left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_sub(self.now()))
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
        let stop = StopFlag {
            reason: OnceLock::new(),
            outer: Some(self.stop.clone()),
        };
        Self {
            stop: Arc::new(stop),
            ..self.unwatched()
        }
    }

    /// Asks the whole run to end. The first reason stands.
    pub fn stop(&self, reason: Stop) {
        self.stop.reason.get_or_init(|| reason);
    }

    /// Reads the clock, so hot loops call it only every few thousand steps.
    pub fn check(&self) -> Result<(), Stop> {
        if let Some(observer) = &self.observer {
            observer.poll(self.now());
        }
        match (self.stop.reason(), self.deadline) {
            (Some(reason), _) => Err(reason),
            (None, Some(deadline)) if self.now() >= deadline => Err(Stop::Timeout),
            _ => Ok(()),
        }
    }

    /// From now on, `check` tells `listen` of this run's progress now and then.
    pub fn observe(&mut self, listen: impl Fn(&Progress) + Send + Sync + 'static) {
        self.observer = Some(Arc::new(Observer {
            listen: Box::new(listen),
            progress: self.progress.clone(),
            due: AtomicU64::new(0),
        }));
    }

    /// Tells it now.
    pub fn report_progress(&self) {
        self.observer.iter().for_each(|observer| observer.report());
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }
}

/// Locks a mutex, even one that a panicking thread held.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
