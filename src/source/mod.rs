//! Files, places in them, and the one diagnostic type.

mod diagnostic;
mod files;
mod suggest;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use files::{FileId, SourceFile, Sources, Span};
pub use suggest::closest;
