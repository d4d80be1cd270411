//! The questions that users ask of a model: each runs a search and verifies what it finds.

pub mod distinct;
mod each;
pub mod explain;
mod found;
mod outcome;
pub mod proof;
mod setting;
mod solve;
pub mod sweep;

pub use each::{Desk, Feed, each};
pub use found::{Found, refereed};
pub use outcome::{Outcome, Status, Tally, Verdict};
pub use setting::{Clues, Possible};
pub use solve::{Solver, Viewer, Wanted, show_all};
