//! Files, places in them, and the one diagnostic type.

mod access;
mod archive;
mod decode;
mod diagnostic;
mod disk;
mod excerpt;
mod file_system;
mod files;
mod form;
mod limits;
mod lines;
mod location;
mod printable;
mod report;
mod ruler;
mod suggest;

pub use access::{Access, unreadable};
pub use archive::Archive;
pub use decode::{Encoding, compose, normalise};
pub use diagnostic::{Diagnostic, Label, Severity, Slip};
pub use disk::{Disk, Draft};
pub use file_system::{FileSystem, MemoryFiles, plain_path};
pub use files::{DecimalMark, FileId, SourceFile, Sources, Span};
pub use form::Form;
pub use limits::{Limits, grouped, plural};
pub use lines::Lines;
pub use location::Location;
pub use printable::{is_hidden, printable};
pub use report::Report;
pub use ruler::Ruler;
pub use suggest::closest;
