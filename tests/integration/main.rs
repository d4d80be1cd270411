//! Runs the `coverc` binary and the library as users do.

mod batches;
mod check;
mod ci_formats;
mod conformance;
mod data;
mod diagnostics;
mod explain;
mod exports;
mod functions;
mod grids;
mod guides;
mod limits;
mod long_runs;
mod matrices;
mod output;
mod proofs;
mod run;
mod tables;
