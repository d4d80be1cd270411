//! Symmetry: finding it, and using it to count or to search fewer branches.
//!
//! `graph`, `partition`, `path` and `automorphisms` find a `Group`, and `canonical` and `conjugacy`
//! tell its sets and its elements apart. The others cut a search down with it.

mod automorphisms;
mod breaking;
mod canonical;
mod conjugacy;
mod counting;
mod graph;
mod group;
mod orbital;
mod partition;
mod path;
mod stabiliser;
mod subsets;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod transversal;

pub use breaking::dispensable;
pub use canonical::{Form, canonical};
pub use conjugacy::Conjugacy;
pub use counting::orbits;
pub use graph::Graph;
pub use group::{Group, Images};
pub use orbital::{Branch, Purpose, branches, orbits_meeting, unmet};
pub use subsets::by_subsets;
