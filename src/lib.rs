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
//! [`assert_holds`] makes a spec's `expect` lines a test.
#![warn(missing_docs)]

mod api;
mod check;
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

pub use api::{
    Answer, Builder, Canceller, Checked, Choice, Count, Error, Goal, Mode, Model, Number,
    OptionBuilder, Settings, Solution, Solutions, Spec, assert_holds,
};
#[doc(hidden)]
pub use cli::run_command_line;
pub use query::Status;
