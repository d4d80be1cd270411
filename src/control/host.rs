//! The clock and the threads, which the core takes from its caller.

use std::time::Duration;

/// What a run needs from the machine that it runs on.
///
/// The clock serves only timeouts and the spacing of saves, and threads only speed. So a host
/// with neither gives the same answers.
///
/// ```
/// use std::time::Duration;
/// use coverc::{Host, Settings, Spec};
///
/// struct Bare;
///
/// impl Host for Bare {
///     fn now(&self) -> Duration {
///         Duration::ZERO
///     }
/// }
///
/// let settings = Settings::with_host(Bare);
/// let model = Spec::from_path("specs/queens.cover").compile_with(&settings)?;
/// assert_eq!(model.solutions(&settings).count(), 92);
/// # Ok::<(), coverc::Error>(())
/// ```
pub trait Host: Send + Sync {
    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// How many threads a run uses unless it is told otherwise.
    fn threads(&self) -> usize {
        1
    }

    /// Calls `own` on this thread while up to `helpers` other threads each call `helper`, and
    /// returns when all have. `own` can do the whole job, so a host may start fewer, or none.
    /// A helper's panic is passed on.
    fn beside(&self, helpers: usize, helper: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
        let _ = (helpers, helper);
        own();
    }

    /// Starts `job` on a thread of its own, and does not wait for it. False if it cannot.
    fn detach(&self, job: Box<dyn FnOnce() + Send>) -> bool {
        drop(job);
        false
    }
}

/// The operating system's clock and threads. Where there is none, time stands still.
pub struct System;

#[cfg(not(target_os = "unknown"))]
#[allow(clippy::disallowed_methods, clippy::disallowed_types)]
impl Host for System {
    fn now(&self) -> Duration {
        use std::time::Instant;
        static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn threads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    fn beside(&self, helpers: usize, helper: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
        std::thread::scope(|scope| {
            for _ in 0..helpers {
                // If the system refuses a thread, the others do its share.
                drop(std::thread::Builder::new().spawn_scoped(scope, helper));
            }
            own();
        });
    }

    fn detach(&self, job: Box<dyn FnOnce() + Send>) -> bool {
        std::thread::Builder::new().spawn(job).is_ok()
    }
}

#[cfg(target_os = "unknown")]
impl Host for System {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}
