//! A compiler and solver for exact cover and set cover problems.
#![allow(dead_code, unused_imports)]

mod cli;
mod control;
mod eval;
mod matrix;
mod model;
mod query;
mod report;
mod search;
mod source;
mod syntax;

pub use cli::run_command_line;
