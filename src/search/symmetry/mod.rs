//! Symmetry: finding it, and using it to count or to search fewer branches.

mod breaking;
mod counting;
mod graph;

pub use breaking::dispensable;
pub use counting::orbits;
