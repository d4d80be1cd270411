//! Expressions and built-in functions.

mod boards;
mod builtins;
mod code;
mod compare;
mod lookup;
mod loops;
mod machine;
mod operators;
mod resolve;
mod scope;

pub use code::{Clauses, Needs, Node};
pub use machine::Machine;
pub use resolve::Resolver;
pub use scope::{Meaning, Scope};

pub use crate::value::Evaluated;
