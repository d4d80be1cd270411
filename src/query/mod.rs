//! The questions that users ask of a model: each runs a search and verifies what it finds.

mod each;
pub mod explain;
mod outcome;
pub mod proof;
mod solve;

pub use each::{Desk, Feed, each};
pub use outcome::{Outcome, Status, Tally, Verdict};
pub use solve::{Solver, Wanted, show_all};
