//! Standard error: colour, messages, and the progress bar that they must not tear.

use std::io::{IsTerminal, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use indicatif::ProgressBar;

use crate::source::{Diagnostic, Report, Sources};

static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub fn set_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => ColorChoice::Never.write_global(),
    }
}

pub fn stdout_has_colour() -> bool {
    AutoStream::choice(&std::io::stdout()) != ColorChoice::Never
}

pub fn stderr_has_colour() -> bool {
    AutoStream::choice(&std::io::stderr()) != ColorChoice::Never
}

pub fn can_show_progress() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// The bar, which is on the screen from its first use until `remove_bar`.
pub fn bar() -> &'static ProgressBar {
    BAR.get_or_init(ProgressBar::no_length)
}

pub fn remove_bar() {
    BAR.get_or_init(ProgressBar::hidden).finish_and_clear();
}

/// Takes the bar off the screen while `write` runs.
pub fn above_bar<T>(write: impl FnOnce() -> T) -> T {
    match BAR.get() {
        Some(bar) if !bar.is_finished() => bar.suspend(write),
        _ => write(),
    }
}

/// Writes text that is safe to print. There is nowhere to report a failure.
pub fn print(text: &str) {
    let mut stderr = AutoStream::always(std::io::stderr());
    let _ = above_bar(|| stderr.write_all(text.as_bytes()));
}

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut text = Report::new(diagnostic.clone(), sources).render(stderr_has_colour());
    text.truncate(text.trim_end().len());
    text + "\n\n"
}

pub fn report(diagnostic: &Diagnostic, sources: &Sources) {
    print(&render(diagnostic, sources));
}
