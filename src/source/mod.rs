//! Files, places in them, and the one diagnostic type.

mod access;
mod archive;
mod decode;
mod diagnostic;
mod excerpt;
mod files;
mod limits;
mod lines;
mod location;
mod printable;
mod report;
mod suggest;

pub use access::{Access, read_file, read_stream, unreadable};
pub use archive::Archive;
pub use decode::{Encoding, compose, decode, normalise};
pub use diagnostic::{Diagnostic, Label, Severity};
pub use files::{DecimalMark, FileId, SourceFile, Sources, Span};
pub use limits::{Limits, grouped, plural};
pub use lines::Lines;
pub use location::Location;
pub use printable::{is_hidden, printable};
pub use report::Report;
pub use suggest::closest;
