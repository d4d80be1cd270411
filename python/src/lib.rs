//! `coverc._native`, which the Python package in `python/coverc` is built on.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `coverc` command, and ends the process.
#[pyfunction]
fn run_command_line(arguments: Vec<OsString>) {
    coverc::run_command_line_with(arguments)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::run_command_line;
}
