//! `coverc lsp`: a language server on standard input and output.
//!
//! The main loop only keeps the books. Each check and each request has a thread, so that nothing
//! waits for a slow spec.

mod buffer;
mod checks;
mod describe;
mod diagnostics;
mod editor;
mod edits;
mod navigate;
mod overlay;
mod requests;
mod revision;
mod server;
mod transport;
mod uri;

use std::io::IsTerminal;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use clap::Args;
use coverc::Error;
use lsp_server::Message;

use super::{Exit, terminal};
use revision::Revision;

#[derive(Args)]
pub struct LspArgs {
    /// Talk on standard input and output, as it always does; some editors pass this
    #[arg(long)]
    stdio: bool,
}

/// What wakes the main loop.
enum Event {
    Message(Message),
    EndOfInput,
    /// A revision has new problems to show.
    Analysed(Arc<Revision>),
    CheckEnded(Arc<Revision>),
    RequestAnswered,
}

pub fn run() -> Result<Exit, Error> {
    if std::io::stdin().is_terminal() {
        terminal::print("note: this waits for an editor to speak to it; Ctrl-D ends it\n");
    }
    let (events, inbox) = mpsc::channel();
    transport::listen(events.clone());
    Ok(server::serve(&inbox, events))
}

/// Runs `work` on a thread of its own, and then `after` with its result, or `None` if it panicked.
fn in_background<T>(
    work: impl FnOnce() -> T + Send + 'static,
    after: impl FnOnce(Option<T>) + Send + 'static,
) {
    std::thread::spawn(move || after(catch_unwind(AssertUnwindSafe(work)).ok()));
}
