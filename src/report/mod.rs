//! Results in each format. Nothing here reads or writes a file.

mod bare;
mod blank;
mod clues;
mod csv;
pub mod fields;
mod goals;
mod json;
mod picture;
mod possible;
mod printer;
mod sheet;
mod sizes;
pub mod start;
mod table;
mod text;
mod words;
mod workbook;

pub use blank::expect_pictures;
pub use goals::{gap, scores, standing};
pub use printer::{Case, Format, Layout, Page, Printer};
pub use sheet::picture_alone;
pub use sizes::sizes;
pub use table::{column_names, row_values};
pub use text::marked_picture;
pub use words::{amount, bindings, statement, undecided};
