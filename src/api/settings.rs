//! How a question is answered, and how to watch it or stop it.

use std::fmt;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Cpu, Engine, Host, Model, Number, Stop};
use crate::compile::Failure;
use crate::control::{self, Control, lock};
use crate::source::printable;
use crate::{model, report, search};

const MOST_THREADS: usize = 1024;

/// Threads, seed, engine and limits. None of them changes which covers are solutions.
///
/// ```
/// use std::time::Duration;
/// use coverc::{Engine, Settings, Spec};
///
/// let settings = Settings::new().threads(2).seed(7).timeout(Duration::from_secs(60));
/// let model = Spec::from_text("item a\noption pick[k] for k in 1..3 { a }").compile()?;
/// assert_eq!(model.count(&settings)?.to_u64(), Some(3));
/// assert_eq!(model.count(&settings.engine(Engine::Dlx).memory(1 << 26))?.to_u64(), Some(3));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Settings {
    threads: Option<usize>,
    seed: u64,
    engine: Engine,
    cpu: Cpu,
    memory: Option<usize>,
    timeout: Option<Duration>,
    on_progress: Option<Listener<Progress>>,
    on_note: Option<Listener<str>>,
    /// What all calls share: the host, the canceller's stop and the overall deadline.
    pub(super) control: Control,
}

struct Listener<T: ?Sized>(Arc<dyn Fn(&T) + Send + Sync>);

impl<T: ?Sized> Clone for Listener<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> fmt::Debug for Listener<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Listener")
    }
}

// A call works on a copy of the settings, and a stop is set in one step.
impl UnwindSafe for Settings {}
impl RefUnwindSafe for Settings {}
impl UnwindSafe for Canceller {}
impl RefUnwindSafe for Canceller {}

impl Settings {
    /// All cores, seed 0 and no time limit, with the operating system's clock and threads.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same with the caller's own clock and threads. [`Host`] has an example.
    pub fn with_host(host: impl Host + 'static) -> Self {
        Self {
            control: Control::new(Arc::new(host)),
            ..Self::default()
        }
    }

    /// How many threads to use.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.clamp(1, MOST_THREADS));
        self
    }

    /// Where random choices start.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How to search.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The widest vector instructions to use.
    pub fn cpu(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// How many bytes a search may spend on what it remembers. With fewer it is slower, and no
    /// less exact. The model comes on top.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// How long each call may take.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// How long all calls may take together, counting from now.
    pub fn overall_timeout(mut self, timeout: Duration) -> Self {
        self.control = self.control.within(timeout);
        self
    }

    /// Tells `listen` how far a call has got, up to twenty times a second and once more as it ends.
    /// It runs on the search's own threads, so it should be quick. [`Progress`] has an example.
    pub fn on_progress(mut self, listen: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Listener(Arc::new(listen)));
        self
    }

    /// Tells `listen`, once each, what a reader had to assume, such as a file's encoding. These
    /// notes are no warnings, and they come whether or not the spec compiles.
    pub fn on_note(mut self, listen: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let told = Mutex::new(FxHashSet::default());
        self.on_note = Some(Listener(Arc::new(move |note: &str| {
            if lock(&told).insert(note.to_owned()) {
                listen(&printable(note));
            }
        })));
        self
    }

    /// A handle that stops every call with these settings, or with a clone of them.
    pub fn canceller(&self) -> Canceller {
        Canceller(self.control.clone())
    }

    /// How many threads a call will use.
    pub fn thread_count(&self) -> usize {
        let usual = || self.control.host().threads().max(1);
        self.threads.unwrap_or_else(usual)
    }

    /// Passes on the notes of the files that a compile read.
    pub(super) fn pass_on_notes(&self, compiled: Result<&model::Model, &Failure>) {
        let sources = compiled.map_or_else(|failure| &failure.sources, |model| &model.sources);
        sources.notes().for_each(|note| self.note(note));
    }

    pub(super) fn note(&self, note: &str) {
        if let Some(Listener(listen)) = &self.on_note {
            listen(note);
        }
    }

    /// Settings for the steps of one call: they share its timeout, and can be stopped alone.
    pub(super) fn for_one_call(&self) -> Self {
        let control = self.control.child();
        Self {
            control: match self.timeout {
                Some(timeout) => control.within(timeout),
                None => control,
            },
            timeout: None,
            ..self.clone()
        }
    }

    /// Starts a call that has no progress to report.
    pub(super) fn start_unwatched(&self) -> Call {
        let unwatched = Self {
            on_progress: None,
            ..self.clone()
        };
        unwatched.start(None)
    }

    /// Starts a call. Its progress gives costs in the model's units.
    pub(super) fn start(&self, model: Option<&Model>) -> Call {
        let mut control = self.for_one_call().control;
        if let Some(Listener(listen)) = self.on_progress.clone() {
            let model = model.cloned();
            control.observe(move |progress| listen(&Progress::new(progress, model.as_ref())));
        }
        let usual = search::Settings::default();
        Call(search::Settings {
            engine: self.engine,
            cpu: self.cpu,
            threads: self.thread_count(),
            seed: self.seed,
            start: model.map(Model::start).unwrap_or_default().into(),
            // A table that doubles holds its old and new selves at once.
            cache_bytes: self.memory.map_or(usual.cache_bytes, |bytes| bytes / 2),
            control,
            ..usual
        })
    }
}

/// The settings of a call under way, which reports its last progress when it is dropped.
pub(super) struct Call(search::Settings);

impl Deref for Call {
    type Target = search::Settings;

    fn deref(&self) -> &search::Settings {
        &self.0
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.0.control.report_progress();
        }
    }
}

/// How far a call has got.
///
/// ```
/// use std::sync::mpsc;
/// use coverc::{Settings, Spec};
///
/// let (sender, reports) = mpsc::channel();
/// let settings = Settings::new().on_progress(move |progress| _ = sender.send(progress.clone()));
/// Spec::from_path("specs/queens.cover").compile()?.count(&settings)?;
/// assert!(reports.try_iter().last().unwrap().nodes > 0);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The name of the engine at work, or empty if none was needed yet.
    pub engine: &'static str,
    /// The nodes of the search so far.
    pub nodes: u64,
    /// The solutions so far, or the records of a batch or the results of a check. A large number
    /// is rounded.
    pub found: f64,
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub fraction: Option<f64>,
    /// Under a cost goal, what the best cover so far costs.
    pub best: Option<Number>,
    /// No cover is better than this.
    pub bound: Option<Number>,
    /// The distance between those two, as a percentage of the larger.
    pub gap: Option<f64>,
}

impl Progress {
    fn new(inner: &control::Progress, model: Option<&Model>) -> Self {
        let [best, bound] = [inner.best, inner.bound].map(|units| Some(model?.0.cost(units?)));
        let range = best.as_ref().zip(bound.as_ref());
        Self {
            engine: inner.engine,
            nodes: inner.nodes,
            found: inner.solutions,
            fraction: inner.fraction,
            gap: range.map(|(best, bound)| report::gap(best, bound)),
            best: best.map(Number),
            bound: bound.map(Number),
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
        self.stop(Stop::Interrupted);
    }

    /// The same, for a reason that they then give. The first reason stands.
    pub fn stop(&self, reason: Stop) {
        self.0.stop(reason);
    }

    /// Why calls are being ended, if they are. That includes the overall timeout.
    pub fn stopped(&self) -> Option<Stop> {
        self.0.check().err()
    }
}
