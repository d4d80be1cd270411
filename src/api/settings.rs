//! How a question is answered.

use std::time::Duration;

use crate::control::{Control, Stop};
use crate::search;

/// Threads, seed and limits. None of them changes which covers are solutions.
///
/// ```
/// use std::time::Duration;
/// use coverc::{Settings, Spec};
///
/// let settings = Settings::new().threads(2).seed(7).timeout(Duration::from_secs(60));
/// let model = Spec::from_text("item a\noption pick[k] for k in 1..3 { a }").compile()?;
/// assert_eq!(model.count(&settings)?.to_u64(), Some(3));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    threads: Option<usize>,
    seed: u64,
    timeout: Option<Duration>,
    canceller: Canceller,
}

impl Settings {
    /// All cores, seed 0 and no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads to use.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads.clamp(1, 1024)),
            ..self
        }
    }

    /// Where random choices start.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How long each call may take.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// A handle that stops every call with these settings, or with a clone of them.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// The settings of a call that starts now.
    pub(super) fn start(&self) -> search::Settings {
        let control = self.canceller.0.child();
        search::Settings {
            threads: self.threads.unwrap_or_else(|| control.host().threads()),
            seed: self.seed,
            control: self
                .timeout
                .map_or(control.clone(), |time| control.within(time)),
            ..search::Settings::default()
        }
    }
}

/// Stops calls from any thread.
///
/// ```
/// use coverc::{Settings, Spec, Status};
///
/// let model = Spec::from_text("item a\noption pick[k] for k in 1..3 { a }").compile()?;
/// let settings = Settings::new();
/// settings.canceller().cancel();
/// assert!(model.count(&settings).unwrap_err().is_stopped());
/// assert_eq!(model.solve(&settings)?.status(), Status::Unknown);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Canceller(Control);

impl Canceller {
    /// Ends the calls in progress, and any later ones at once.
    pub fn cancel(&self) {
        self.0.stop(Stop::Interrupted);
    }
}
