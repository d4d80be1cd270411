//! Standard error: colour, messages, and the progress bar that they must not tear.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use anstream::{AutoStream, ColorChoice};
use coverc::Error;
use indicatif::ProgressBar;

use super::files;

static BAR: OnceLock<ProgressBar> = OnceLock::new();
static WRITES_BEGUN: AtomicU64 = AtomicU64::new(0);
static WRITES_ENDED: AtomicU64 = AtomicU64::new(0);

pub fn set_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => {}
        clap::ColorChoice::Always => ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => ColorChoice::Never.write_global(),
    }
}

pub fn stdout_has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub fn stderr_has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

pub fn can_show_progress() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Whether the run will wait for a person to type its input.
pub fn is_typed_at() -> bool {
    files::reads_stdin() && io::stdin().is_terminal()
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
    let mut stderr = Stallable(AutoStream::always(io::stderr()));
    let _ = above_bar(|| stderr.write_all(text.as_bytes()));
}

pub fn report(error: &Error) {
    let text = error.render(stderr_has_colour());
    print(&format!("{}\n\n", text.trim_end()));
}

/// A path that cannot move the cursor.
pub fn printable(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, "?")
}

/// A stream whose reader may stop reading, and so hold a write up for ever.
pub struct Stallable<W>(pub W);

impl<W: Write> Write for Stallable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        counted(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        counted(|| self.0.flush())
    }
}

fn counted<T>(write: impl FnOnce() -> T) -> T {
    WRITES_BEGUN.fetch_add(1, Ordering::SeqCst);
    let result = write();
    WRITES_ENDED.fetch_add(1, Ordering::SeqCst);
    result
}

/// If a write to such a stream is under way, a number that stays the same until one ends.
pub fn pending_write() -> Option<u64> {
    let ended = WRITES_ENDED.load(Ordering::SeqCst);
    (WRITES_BEGUN.load(Ordering::SeqCst) > ended).then_some(ended)
}
