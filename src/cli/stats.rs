//! `--stats`.

use std::fmt::{Display, Write};
use std::time::{Duration, Instant};

use coverc::{Cpu, Model, Progress, Settings};
use indicatif::HumanCount;

use super::choices::CPUS;
use super::{terminal, watch};

pub struct Stats {
    is_wanted: bool,
    started: Instant,
    compiled: Duration,
    text: String,
}

impl Stats {
    pub fn new(is_wanted: bool, started: Instant) -> Self {
        Self {
            is_wanted,
            started,
            compiled: Duration::ZERO,
            text: String::new(),
        }
    }

    pub fn add(&mut self, name: &str, value: impl Display) {
        if self.is_wanted {
            let _ = writeln!(self.text, "{name:10} {value}");
        }
    }

    pub fn compiled(&mut self, model: &Model) {
        self.compiled = self.started.elapsed();
        let size = model.size();
        self.add("items", HumanCount(size.items() as u64));
        self.add("options", HumanCount(size.options() as u64));
        self.add("entries", HumanCount(size.entries() as u64));
        self.add("goal", model.goal());
    }

    pub fn runs_with(&mut self, settings: &Settings, cpu: Cpu) {
        if self.is_wanted {
            self.add("threads", settings.thread_count());
            self.add("cpu", CPUS.word(cpu.in_use()));
        }
    }

    pub fn searched(&mut self, progress: &Progress) {
        let engine = Some(progress.engine).filter(|name| !name.is_empty());
        self.add("engine", engine.unwrap_or("none needed"));
        self.add("nodes", HumanCount(progress.nodes));
    }

    /// Prints them, with the time since compiling under the name of the `work` done in it.
    pub fn print(mut self, work: &str) {
        if !self.is_wanted {
            return;
        }
        let total = self.started.elapsed();
        for (name, time) in [
            ("compile", self.compiled),
            (work, total - self.compiled),
            ("total", total),
        ] {
            self.add(name, format_args!("{:.4} s", time.as_secs_f64()));
        }
        self.add(
            "memory",
            format_args!("{:.1} MiB", watch::peak_bytes() as f64 / f64::from(1 << 20)),
        );
        terminal::print(&self.text);
    }
}
