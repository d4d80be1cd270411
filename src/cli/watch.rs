//! A thread that minds the run: signals, time, memory and the progress bar.
//!
//! It asks the run to stop through `Control`, and ends the process if the run does not listen.
//! Nothing ever waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::progress::{Activity, Meter};
use super::{Abort, terminal};
use crate::control::{Control, Stop, lock, resident_bytes};

const TICK: Duration = Duration::from_millis(25);
/// Memory can grow by megabytes in a millisecond.
const MEMORY_TICK: Duration = Duration::from_millis(4);
/// How long a run may take to notice that it should stop.
const GRACE: Duration = Duration::from_millis(700);
/// The same for a run that has a cover to print or progress to save.
const LONG_GRACE: Duration = Duration::from_secs(15);
/// Tools such as `timeout` send one signal twice, so only a later one means "at once".
const ECHO: Duration = Duration::from_millis(300);

#[derive(Default)]
struct State {
    activity: Activity,
    has_work_to_save: bool,
    is_finishing: bool,
}

#[derive(Clone)]
pub struct Watch {
    pub control: Control,
    pub started: Instant,
    memory: Option<usize>,
    state: Arc<Mutex<State>>,
}

impl Watch {
    pub fn start(timeout: Option<Duration>, memory: Option<usize>) -> Self {
        let started = Instant::now();
        let control = match timeout {
            Some(timeout) => Control::default().within(timeout),
            None => Control::default(),
        };
        let watch = Self {
            control,
            started,
            memory,
            state: Arc::default(),
        };
        let signalled = Arc::new(AtomicBool::new(false));
        let (minder, flag) = (watch.clone(), signalled.clone());
        // With no thread to read the flag, the signals keep their usual meaning.
        if std::thread::Builder::new()
            .spawn(move || minder.mind(&flag))
            .is_ok()
        {
            for signal in [SIGINT, SIGTERM] {
                let _ = signal_hook::flag::register(signal, signalled.clone());
            }
        }
        watch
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

    /// What `--memory` leaves for the search.
    pub fn spare_memory(&self) -> Option<usize> {
        self.memory.map(|cap| cap.saturating_sub(resident_bytes()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn mind(&self, signalled: &AtomicBool) {
        let mut meter = terminal::can_show_progress().then(Meter::default);
        let mut stopped_at = None;
        let mut signalled_at = None;
        loop {
            std::thread::sleep(self.memory.map_or(TICK, |_| MEMORY_TICK));
            if signalled.swap(false, Ordering::Relaxed) {
                self.control.stop(Stop::Interrupted);
                if signalled_at.get_or_insert_with(Instant::now).elapsed() > ECHO {
                    force_exit(Stop::Interrupted);
                }
            }
            self.mind_memory();
            match (self.control.check(), &mut meter) {
                (Err(stop), _) => {
                    let waited = stopped_at.get_or_insert_with(Instant::now).elapsed();
                    if self.grace().is_some_and(|grace| waited > grace) {
                        force_exit(stop);
                    }
                }
                (Ok(()), Some(meter)) => {
                    let activity = self.state().activity;
                    let progress = self.control.progress().clone();
                    meter.update(self.started.elapsed(), &activity, &progress);
                }
                (Ok(()), None) => {}
            }
        }
    }

    fn mind_memory(&self) {
        let Some(cap) = self.memory else { return };
        let resident = resident_bytes();
        if resident > cap {
            self.control.stop(Stop::Memory);
        }
        // Printing the best cover so far takes a little more.
        if resident > cap.saturating_add(cap / 8 + (8 << 20)) {
            force_exit(Stop::Memory);
        }
    }

    fn grace(&self) -> Option<Duration> {
        let has_cover = self.control.progress().best.is_some();
        let state = self.state();
        match (state.is_finishing, state.has_work_to_save || has_cover) {
            (true, _) => None,
            (false, true) => Some(LONG_GRACE),
            (false, false) => Some(GRACE),
        }
    }
}

/// The most that the process has held where the system keeps a record, or else what it holds now.
pub fn peak_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = peak.and_then(|text| text.split_whitespace().next()?.parse::<usize>().ok());
    kibibytes.map_or_else(resident_bytes, |kibibytes| kibibytes << 10)
}

fn force_exit(stop: Stop) -> ! {
    terminal::remove_bar();
    super::end(Abort::from(stop).report())
}
