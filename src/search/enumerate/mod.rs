//! Walking all the covers of a presolved matrix, whatever they cost.
//!
//! `tree` defines one search tree. `dfs` walks it on the `sparse` engine and hands subtrees to
//! `bits` and `lanes`; `pool` shares it among threads; `listing` races it against its rivals.

mod bits;
mod cpu;
mod dfs;
mod estimate;
pub mod lanes;
mod listing;
mod pool;
mod restarts;
mod sparse;
mod split;
mod tree;

pub use bits::each_bit;
pub use dfs::Dfs;
pub use estimate::{forecast, guesses_in, work_per_guess};
pub use listing::{list, list_tasks};
pub use pool::{Pool, Round, rounds};
pub use restarts::{Outcome, Restarts};
pub use sparse::{State, Tables};
pub use split::split;
pub use tree::{Decision, Slice, Task};
