//! Files, places in them, and the one diagnostic type.

mod diagnostic;
mod excerpt;
mod files;
mod location;
mod printable;
mod report;
mod suggest;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use files::{FileId, SourceFile, Sources, Span};
pub use location::Location;
pub use printable::printable;
pub use report::Report;
pub use suggest::closest;
