//! Runs the library on a thread of its own, while Python's thread waits without the GIL.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So the waiting thread
//! wakes now and then to ask, and Ctrl-C takes effect at once whatever the library is doing.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use coverc::{Error, Progress, Settings};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::values::Plain;
use crate::words::ENGINES;

const TICK: Duration = Duration::from_millis(50);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// One call's settings. Its time runs from when it is made.
#[pyclass(frozen, module = "coverc._native")]
pub struct Call {
    settings: Settings,
    on_progress: Option<Py<PyAny>>,
    /// The latest report, until `on_progress` has had it.
    progress: Arc<Mutex<Option<Progress>>>,
}

#[pymethods]
impl Call {
    #[new]
    fn new(
        timeout: Option<f64>,
        threads: Option<usize>,
        seed: u64,
        engine: &str,
        memory: Option<usize>,
        on_progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut settings = Settings::new().seed(seed).engine(ENGINES.read(engine)?);
        // A time too long to represent is no limit.
        if let Some(Ok(timeout)) = timeout.map(Duration::try_from_secs_f64) {
            settings = settings.overall_timeout(timeout);
        }
        if let Some(threads) = threads {
            settings = settings.threads(threads);
        }
        if let Some(bytes) = memory {
            settings = settings.memory(bytes);
        }
        let progress = Arc::default();
        if on_progress.is_some() {
            let latest = Arc::clone(&progress);
            settings = settings.on_progress(move |report| *lock(&latest) = Some(report.clone()));
        }
        Ok(Self {
            settings,
            on_progress,
            progress,
        })
    }
}

impl Call {
    /// Does the work, and gives its result.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Settings) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        self.start(move |settings| drop(sender.send(work(settings))))?;
        self.receive(py, &mut receiver)?.map_err(raise)
    }

    /// Starts the work. Nothing joins its thread, which ends by itself soon after `cancel`.
    pub fn start(&self, work: impl FnOnce(&Settings) + Send + 'static) -> PyResult<()> {
        let settings = self.settings.clone();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || work(&settings))?;
        Ok(())
    }

    /// Waits for what the work sends next.
    pub fn receive<T: Send>(&self, py: Python, receiver: &mut Receiver<T>) -> PyResult<T> {
        loop {
            // A receiver may be lent to another thread only by a unique borrow.
            let lent = &mut *receiver;
            let received = py.detach(move || lent.recv_timeout(TICK));
            self.attend(py).inspect_err(|_| self.cancel())?;
            match received {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let error = Error::new("internal-error", "the work ended in a panic");
                    return Err(raise(error.with_help("this is a bug: please report it")));
                }
            }
        }
    }

    pub fn cancel(&self) {
        self.settings.canceller().cancel();
    }

    /// Runs the signal handlers and the progress callback, either of which may raise.
    fn attend(&self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        let latest = lock(&self.progress).take();
        if let Some((listen, report)) = self.on_progress.as_ref().zip(latest) {
            let [best, bound] = [report.best, report.bound].map(|cost| cost.map(Plain::from));
            let (nodes, found, fraction) = (report.nodes, report.found, report.fraction);
            listen.call1(py, (report.engine, nodes, found, fraction, best, bound))?;
        }
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
