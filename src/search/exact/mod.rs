//! All the covers of a matrix, whatever they cost: listing, counting and sampling.

mod batch;
mod bits;
mod counting;
mod cpu;

mod frontier;
mod hunter;
mod lanes;
mod listing;
mod pool;
mod presolve;
mod sampling;
mod scout;
mod sparse;
mod split;
mod symmetry;
mod tree;
mod walker;

pub use batch::Tabled;
pub use bits::each_bit;
pub use counting::{Counted, count_if_narrow, count_tasks};
pub use listing::{list, list_tasks};
pub use presolve::{presolved, without_duplicate_items};
pub use sampling::{by_position, sample};
pub use scout::Scout;
pub use split::{balance, split};
pub use tree::{Covers, Task};
