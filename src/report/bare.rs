//! `--format grid` and `--format line`: for scripts and judges.

use super::picture::Painter;
use super::printer::{Format, Layout, Page, Shown, Writer};
use super::words::{Memo, short_label};
use crate::source::{Diagnostic, printable};

pub const BETWEEN_GRIDS: &str = "---\n";

/// With no picture, the options' names stand in for its rows.
#[derive(Default)]
pub struct Bare {
    painter: Painter,
    labels: Memo,
}

impl Bare {
    fn write_names(&mut self, shown: &Shown, separator: char, out: &mut String) {
        for (at, &option) in shown.found.options.iter().enumerate() {
            if at > 0 {
                out.push(separator);
            }
            let name = || printable(&short_label(shown.model, option)).into();
            out.push_str(self.labels.get(option, name));
        }
        out.push('\n');
    }
}

impl Writer for Bare {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let is_grid = shown.layout.format == Format::Grid;
        let out = &mut page.text;
        if is_grid && (shown.case.record > 1 || shown.number > 1) {
            out.push_str(BETWEEN_GRIDS);
        }
        match (
            self.painter.sketch(shown.model, &shown.found.options)?,
            is_grid,
        ) {
            (Some(canvas), true) => canvas.write_grid(out),
            (Some(canvas), false) => canvas.write_line(out),
            (None, true) => self.write_names(shown, '\n', out),
            (None, false) => self.write_names(shown, ' ', out),
        }
        Ok(())
    }
}

pub fn in_place(layout: &Layout, record: u64, word: &str, out: &mut String) {
    if layout.format == Format::Grid && record > 1 {
        out.push_str(BETWEEN_GRIDS);
    }
    out.push_str(word);
    out.push('\n');
}
