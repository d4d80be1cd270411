//! A compiler and solver for exact cover and set cover problems.
//!
//! Compile a [`Spec`] or fill a [`Builder`] to get a [`Model`], and ask it questions.
//!
//! ```
//! use coverc::{Settings, Spec};
//!
//! let queens = "
//! param n = 8
//! item row[1..n], col[1..n]
//! secondary item up[2..2*n], down[1-n..n-1]
//! option queen[r, c] for r in 1..n, c in 1..n { row[r], col[c], up[r + c], down[r - c] }
//! ";
//! let model = Spec::from_text(queens).param("n", 6).compile()?;
//! assert_eq!(model.count(&Settings::new())?.to_string(), "4");
//!
//! let answer = model.solve(&Settings::new())?;
//! assert_eq!(answer.solution().unwrap().options().len(), 6);
//! # Ok::<(), coverc::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read a spec or a plain matrix, and set its params | [`Spec`], [`Value`], [`Example`] |
//! | Solve, count, list, sample, explain or export | [`Model`] |
//! | Choose threads, engine and limits; watch or stop a call | [`Settings`], [`Progress`], [`Canceller`] |
//! | Write text, JSON, CSV, workbooks and pictures | [`Printer`], [`Solution::render`] |
//! | Answer each record of a file | [`Batch`] |
//! | Judge claims, and report to CI | [`Check`], [`CheckReport`], [`assert_holds`] |
//! | Serve an editor: names, completions, renames and problems | [`Outline`], [`Analysis`] |
//! | Survive a kill, or spread a search over machines | [`Checkpoint`], [`Shard`], [`Merged`] |
//! | Supply the files, the clock and the threads | [`FileSystem`], [`MemoryFiles`], [`Host`] |
//!
//! The default feature, `cli`, is the `coverc` command, which uses nothing but what is here.
//! Without it the library also builds for `wasm32-unknown-unknown`. There it has no files, no clock
//! and one thread, until the caller supplies them.
#![warn(missing_docs)]
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

// The command line names the library as any other program would.
extern crate self as coverc;

mod api;
mod check;
#[cfg(all(feature = "cli", not(test)))]
mod cli;
mod compile;
mod control;
mod data;
mod eval;
mod formats;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod matrix;
mod model;
mod query;
mod report;
mod search;
mod source;
mod stored;
mod syntax;
mod value;

pub use api::*;
#[cfg(all(feature = "cli", not(test)))]
pub use cli::{run_command_line, run_command_line_with};
