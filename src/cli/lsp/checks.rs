//! Starts the compiles that are due, and keeps them from taking over the machine.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use coverc::Stop;

use super::{Event, Revision, in_background};
use crate::cli::watch::resident_bytes;

/// How far the process may grow during a compile.
const MEMORY_LIMIT: usize = 1 << 30;
/// The spec that was touched last may run beside these.
const MOST_AT_ONCE: usize = 2;
/// Keys that come this close together cost one compile.
const PAUSE: Duration = Duration::from_millis(40);

struct Running {
    revision: Arc<Revision>,
    resident_before: usize,
}

pub struct Checks {
    events: Sender<Event>,
    /// The most recent comes last.
    due: Vec<Arc<Revision>>,
    running: Vec<Running>,
}

impl Checks {
    pub fn new(events: Sender<Event>) -> Self {
        Self {
            events,
            due: Vec::new(),
            running: Vec::new(),
        }
    }

    pub fn add(&mut self, revision: Arc<Revision>) {
        self.due.push(revision);
    }

    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn end(&mut self, revision: &Arc<Revision>) {
        (self.running).retain(|running| !Arc::ptr_eq(&running.revision, revision));
    }

    /// `latest` is the spec that the user has opened or edited last.
    pub fn tend(&mut self, latest: Option<&Arc<Revision>>) {
        self.due.retain(|revision| !revision.is_cancelled());
        for at in (0..self.due.len()).rev() {
            let revision = &self.due[at];
            let is_latest = latest.is_some_and(|latest| Arc::ptr_eq(latest, revision));
            let mut running = self.running.iter().map(|it| &it.revision.buffer.uri);
            if (is_latest || running.len() < MOST_AT_ONCE)
                && running.all(|uri| *uri != revision.buffer.uri)
            {
                let revision = self.due.remove(at);
                self.start(revision);
            }
        }
        for running in &self.running {
            if resident_bytes() > running.resident_before + MEMORY_LIMIT {
                running.revision.canceller().stop(Stop::Memory);
            }
        }
    }

    fn start(&mut self, revision: Arc<Revision>) {
        self.running.push(Running {
            revision: revision.clone(),
            resident_before: resident_bytes(),
        });
        let (events, ended) = (self.events.clone(), Event::CheckEnded(revision.clone()));
        let check = move || {
            std::thread::sleep(PAUSE);
            revision.check(|| _ = events.send(Event::Analysed(revision.clone())));
            return_freed_memory();
        };
        let events = self.events.clone();
        in_background(check, move |_| _ = events.send(ended));
    }
}

/// glibc would keep what a large compile has freed for as long as the editor is open.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only the allocator's free pages, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
