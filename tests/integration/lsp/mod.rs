//! `coverc lsp`, as an editor speaks to it.

mod client;
mod diagnostics;
mod names;
mod session;
