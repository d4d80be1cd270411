//! Results in each format. Nothing here reads or writes a file.

mod bare;
mod csv;
mod json;
mod picture;
mod printer;
mod sheet;
mod sizes;
mod table;
mod text;
mod words;
mod workbook;

pub use printer::{Format, Layout, Page, Printer};
pub use sizes::sizes;
pub use text::marked_picture;
pub use words::{gap, standing};
