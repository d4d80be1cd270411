//! What an editor asks about a spec, which may be half typed.

mod completion;
mod fix;
mod outline;
mod place;
mod problems;
mod rename;
mod symbol;
mod uses;

pub use completion::{Call, Completion};
pub use outline::Outline;
pub use place::{Edit, Place, Position};
pub use problems::{Analysis, Label, Problem, Severity};
pub use symbol::{Symbol, SymbolKind};
pub use uses::Use;

pub use crate::compile::Fact;
