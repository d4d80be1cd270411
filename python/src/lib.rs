//! `coverc._native`, which the Python package in `python/coverc` is built on.
//!
//! It passes plain values and handles to and from the library. The classes that users see, and
//! their documentation, are in Python. `coverc/_native.pyi` has the types of all that is here.
// The root's lints keep threads and clocks out of the core, and this is outside it.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod call;
mod errors;
mod matrix;
mod model;
mod results;
mod spec;
mod stream;
mod values;
mod words;

use std::ffi::OsString;
use std::panic::catch_unwind;

use pyo3::prelude::*;

/// What a Rust program exits with after a panic.
const PANIC_EXIT_CODE: i32 = 101;

/// Runs the `coverc` command, and ends the process.
#[pyfunction]
fn run_command_line(arguments: Vec<OsString>) {
    let _ = catch_unwind(|| coverc::run_command_line_with(arguments));
    std::process::exit(PANIC_EXIT_CODE)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        call::Call,
        matrix::{from_ones, from_options},
        model::Model,
        results::{Clues, Possible, Solution},
        run_command_line,
        spec::{Spec, example},
        stream::Stream,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
