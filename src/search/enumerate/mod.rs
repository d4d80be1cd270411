//! Walking all the covers of a presolved matrix, whatever they cost.
//!
//! `tree` defines one search tree. `dfs` walks it on the `sparse` engine and hands subtrees to
//! `bits` and `lanes`; `pool` shares it among threads.

mod bits;
pub(super) mod cpu;
mod dfs;
mod estimate;
pub mod lanes;
mod pool;
mod restarts;
mod sparse;
mod split;
mod tasks;
mod tree;

pub use bits::each_bit;
pub use dfs::Dfs;
pub use estimate::{Forecast, guesses_by_depth, guesses_in, work_per_guess};
pub use pool::{Pool, Round, rounds};
pub use restarts::{Outcome, Restarts};
pub use sparse::{State, Tables};
pub use split::split;
pub use tasks::list_tasks;
pub use tree::{Decision, Slice, Task};
