//! Values, expressions, built-in functions and data readers.

mod boards;
mod builtins;
mod code;
mod compare;
pub mod data;
pub mod json;
mod lookup;
mod loops;
mod machine;
mod operators;
mod resolve;
mod scope;
mod value;

pub use code::{Clauses, Needs, Node};
pub use machine::Machine;
pub use resolve::Resolver;
pub use scope::{Meaning, Scope};
pub use value::{Distinct, Grid, Kind, List, Map, Number, Point, Seq, Value};

pub type Evaluated<T = Value> = Result<T, crate::source::Diagnostic>;
