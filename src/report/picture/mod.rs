//! A solution's marks laid out on a board, and the ways of showing it.

mod canvas;
mod drawing;
mod fill;
mod keys;
mod overlay;
mod painter;
mod panel;
mod plain;
mod svg;
mod text;
mod tiling;

pub use canvas::Canvas;
pub use drawing::{Drawing, write_sheet};
pub use painter::Painter;
