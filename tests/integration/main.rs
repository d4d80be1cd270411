//! Runs the `coverc` binary and the library as users do.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod batches;
mod check;
mod ci_formats;
mod conformance;
mod data;
mod diagnostics;
mod explain;
mod exports;
mod files;
mod functions;
mod grids;
mod guides;
mod library;
mod limits;
mod long_runs;
mod matrices;
mod output;
mod paths;
mod pictures;
mod proofs;
mod rule_results;
mod rules;
mod run;
mod sweeps;
mod tables;
