//! A thread that minds the run: signals, time, memory and the progress bar.
//!
//! It asks the run to stop through its `Canceller`, and ends the process if the run does not
//! listen. Nothing ever waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use coverc::{Canceller, Progress, Settings, Stop};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::progress::{Activity, StatusLine};
use super::{Exit, lock, terminal};

const TICK: Duration = Duration::from_millis(25);
/// Memory can grow by megabytes in a millisecond.
const MEMORY_TICK: Duration = Duration::from_millis(4);
/// How long a run may take to notice that it should stop.
const GRACE: Duration = Duration::from_millis(700);
/// The same for a run that has a cover to print or progress to save.
const LONG_GRACE: Duration = Duration::from_secs(15);
/// Tools such as `timeout` send one signal twice, so only a later one means "at once".
const ECHO: Duration = Duration::from_millis(300);
/// How long a forced exit waits for its message to be written.
const LAST_WORDS: Duration = Duration::from_millis(200);

#[derive(Default)]
struct State {
    activity: Activity,
    progress: Progress,
    has_work_to_save: bool,
    is_finishing: bool,
}

#[derive(Clone)]
pub struct Watch {
    pub started: Instant,
    /// With the run's time limit.
    settings: Settings,
    canceller: Canceller,
    memory: Option<usize>,
    wants_progress: bool,
    state: Arc<Mutex<State>>,
}

impl Watch {
    pub fn start(timeout: Option<Duration>, memory: Option<usize>) -> Self {
        let mut settings =
            Settings::new().on_note(|note| terminal::print(&format!("note: {note}\n")));
        if let Some(timeout) = timeout {
            settings = settings.overall_timeout(timeout);
        }
        let watch = Self {
            started: Instant::now(),
            canceller: settings.canceller(),
            settings,
            memory,
            wants_progress: true,
            state: Arc::default(),
        };
        let signalled = Arc::new(AtomicBool::new(false));
        let minder = watch.clone();
        let flag = signalled.clone();
        // With no thread to read the flag, the signals keep their usual meaning.
        if std::thread::Builder::new()
            .spawn(move || minder.mind(&flag))
            .is_ok()
        {
            for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
                let _ = signal_hook::flag::register(signal, signalled.clone());
            }
        }
        watch
    }

    /// The settings to compile with.
    pub fn compiling(&self) -> Settings {
        if terminal::is_typed_at() {
            self.show(Activity::Reading);
        }
        self.settings.clone()
    }

    /// The settings to search with, which get the memory that is left by now.
    pub fn searching(&self) -> Settings {
        let mut settings = self.settings.clone();
        if let Some(cap) = self.memory {
            settings = settings.memory(cap.saturating_sub(resident_bytes()));
        }
        if self.wants_progress {
            let state = self.state.clone();
            settings =
                settings.on_progress(move |progress| lock(&state).progress = progress.clone());
        }
        settings
    }

    pub fn ignore_progress(&mut self) {
        self.wants_progress = false;
    }

    /// The latest that a search has reported.
    pub fn progress(&self) -> Progress {
        self.state().progress.clone()
    }

    /// Chooses what the progress bar shows.
    pub fn show(&self, activity: Activity) {
        self.state().activity = activity;
    }

    /// Gives a stopped run longer to end by itself.
    pub fn allow_time_to_save(&self) {
        self.state().has_work_to_save = true;
    }

    /// The answer is known: the bar goes, and the time limit no longer cuts its printing short.
    pub fn finish(&self) {
        self.state().is_finishing = true;
        terminal::remove_bar();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn mind(&self, signalled: &AtomicBool) {
        let mut line = terminal::can_show_progress().then(StatusLine::default);
        let mut stopped_at = None;
        let mut signalled_at = None;
        let mut stall = Stall::default();
        loop {
            std::thread::sleep(self.memory.map_or(TICK, |_| MEMORY_TICK));
            if signalled.swap(false, Ordering::Relaxed) {
                self.canceller.cancel();
                if signalled_at.get_or_insert_with(Instant::now).elapsed() > ECHO {
                    force_exit(Stop::Interrupted);
                }
            }
            // A run that waits for its reader will never look for a stop.
            if signalled_at.is_some() && stall.length() > GRACE {
                force_exit(Stop::Interrupted);
            }
            self.mind_memory();
            match (self.canceller.stopped(), &mut line) {
                (Some(stop), _) => {
                    let waited = stopped_at.get_or_insert_with(Instant::now).elapsed();
                    if self.grace().is_some_and(|grace| waited > grace) {
                        force_exit(stop);
                    }
                }
                (None, Some(line)) => {
                    let activity = self.state().activity;
                    line.update(self.started.elapsed(), &activity, &self.progress());
                }
                (None, None) => {}
            }
        }
    }

    fn mind_memory(&self) {
        let Some(cap) = self.memory else { return };
        let resident = resident_bytes();
        if resident > cap {
            self.canceller.stop(Stop::Memory);
        }
        // Printing the best cover so far takes a little more.
        if resident > cap.saturating_add(cap / 8 + (8 << 20)) {
            force_exit(Stop::Memory);
        }
    }

    fn grace(&self) -> Option<Duration> {
        let state = self.state();
        let has_cover = state.progress.best.is_some();
        match (state.is_finishing, state.has_work_to_save || has_cover) {
            (true, _) => None,
            (false, true) => Some(LONG_GRACE),
            (false, false) => Some(GRACE),
        }
    }
}

/// The write that was last seen under way, and when it was first seen.
#[derive(Default)]
struct Stall(Option<(u64, Instant)>);

impl Stall {
    fn length(&mut self) -> Duration {
        let pending = terminal::pending_write();
        if self.0.map(|(write, _)| write) != pending {
            self.0 = pending.map(|write| (write, Instant::now()));
        }
        self.0.map_or(Duration::ZERO, |(_, since)| since.elapsed())
    }
}

/// SIGHUP, unless it is being ignored, as it is under `nohup`.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let old = unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut old);
        old
    };
    (old.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

/// The memory that the process holds now, or 0 if the system does not say.
pub fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}

/// The most that the process has held where the system keeps a record, or else what it holds now.
pub fn peak_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = peak.and_then(|text| text.split_whitespace().next()?.parse::<usize>().ok());
    kibibytes.map_or_else(resident_bytes, |kibibytes| kibibytes << 10)
}

fn force_exit(stop: Stop) -> ! {
    // Standard error may be the very stream that has stalled.
    let (written, is_written) = mpsc::channel::<()>();
    let _ = std::thread::Builder::new().spawn(move || {
        terminal::remove_bar();
        terminal::report(&stop.into());
        drop(written);
    });
    let _ = is_written.recv_timeout(LAST_WORDS);
    Exit::from(stop).now()
}
