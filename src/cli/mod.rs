//! The command line: arguments, the terminal, signals and exit codes.

mod args;
mod batch;
mod check;
mod compile;
mod count;
mod estimate;
mod example;
mod exit;
mod explain;
mod help;
mod input;
mod long_count;
mod manual;
mod output;
mod progress;
mod run;
mod shards;
mod solve;
mod stats;
mod terminal;
mod units;
mod watch;

use std::path::Path;

use clap::{Parser, ValueEnum};

use args::{Cli, Command};
use exit::{Abort, Exit};
use output::Output;
use progress::Activity;
use watch::Watch;

/// Runs the `coverc` command, and ends the process.
pub fn run_command_line() -> ! {
    let cli = Cli::parse();
    terminal::set_colour(cli.color);
    let result = match &cli.command {
        Command::Solve(args) => solve::solve(args),
        Command::Count(args) => count::run(args),
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Merge(args) => shards::merge(args),
        Command::Sample(args) => solve::sample(args),
        Command::Compile(args) => compile::run(args),
        Command::Example { name } => example::run(name.as_deref()),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::man(),
    };
    terminal::remove_bar();
    end(result.unwrap_or_else(|abort| abort.report()))
}

/// Ends the process from any thread, without waiting for the others or freeing memory.
fn end(exit: Exit) -> ! {
    terminal::remove_bar();
    output::remove_draft();
    std::process::exit(exit as i32)
}

/// The format whose name is the file's ending, such as `svg` for `board.svg`.
fn named_by_ending<T: ValueEnum>(path: &Path) -> Option<T> {
    T::from_str(path.extension()?.to_str()?, true).ok()
}
