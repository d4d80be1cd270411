//! Expressions and built-in functions.

mod boards;
pub mod builtins;
mod code;
mod compare;
mod index;
mod limits;
mod lookup;
mod loops;
mod machine;
mod mentions;
pub mod open;
mod operators;
mod quantifiers;
mod resolve;
mod scope;

pub use boards::points_up;
pub use code::{Clauses, Needs, Node, Reference};
pub use index::Index;
pub use loops::Guard;
pub use machine::Machine;
pub use mentions::{Mention, Mentions, Target};
pub use resolve::Resolver;
pub use scope::{FamilyName, Meaning, Scope};

pub use crate::value::Evaluated;
