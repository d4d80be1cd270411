//! The command line: arguments, the terminal, signals and exit codes.
//!
//! It is one more user of the library, and names only what `coverc` exports.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod args;
mod batch;
mod blank;
mod check;
mod checkpoint;
mod choices;
mod compile;
mod count;
mod discover;
mod estimate;
mod eval;
mod example;
mod exit;
mod explain;
mod extreme;
mod files;
mod fmt;
mod help;
mod input;
mod lsp;
mod manual;
mod output;
mod progress;
mod run;
mod setting;
mod shards;
mod solve;
mod stats;
mod terminal;
mod units;
mod watch;

use std::ffi::OsString;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::Parser;

use args::{Cli, Command};
use exit::Exit;
use output::Output;
use progress::Activity;
use watch::Watch;

/// Runs the `coverc` command on the process's arguments, and ends the process.
pub fn run_command_line() -> ! {
    run_command_line_with(std::env::args_os())
}

/// The same on these arguments, of which the first is the program's name.
pub fn run_command_line_with(arguments: impl IntoIterator<Item = OsString>) -> ! {
    let cli = Cli::parse_from(arguments);
    terminal::set_colour(cli.color);
    let result = match &cli.command {
        Command::Solve(args) => solve::solve(args),
        Command::Count(args) => count::run(args),
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Merge(args) => shards::merge(args),
        Command::Sample(args) => solve::sample(args),
        Command::Possible(args) => setting::possible(args),
        Command::Clues(args) => setting::clues(args),
        Command::Compile(args) => compile::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Fmt(args) => fmt::run(args),
        Command::Example { name } => example::run(name.as_deref()),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Lsp(_) => lsp::run(),
        Command::Man => manual::man(),
    };
    terminal::remove_bar();
    result.unwrap_or_else(|error| Exit::report(&error)).now()
}

/// Locks a mutex, even one that a panicking thread held.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
