//! `--format grid` and `--format line`: for scripts and judges.

use super::picture::Painter;
use super::printer::{Format, Layout, Page, Shown, Writer};
use super::words::{Memo, short_label};
use crate::model::Model;
use crate::source::{Diagnostic, printable};

const BETWEEN_GRIDS: &str = "---\n";

/// With no picture, the options' names stand in for its rows.
pub struct Bare {
    painter: Option<Painter>,
    labels: Memo,
}

impl Bare {
    pub fn new(model: &Model) -> Self {
        Self {
            painter: Painter::new(model),
            labels: Memo::default(),
        }
    }

    fn write_names(&mut self, shown: &Shown, separator: char, out: &mut String) {
        for (at, &option) in shown.cover.iter().enumerate() {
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
        let (is_grid, out) = (shown.layout.format == Format::Grid, &mut page.text);
        if is_grid && (shown.record > 1 || shown.number > 1) {
            out.push_str(BETWEEN_GRIDS);
        }
        match (&mut self.painter, is_grid) {
            (Some(painter), true) => painter.sketch(shown.model, shown.cover).write_grid(out),
            (Some(painter), false) => painter.sketch(shown.model, shown.cover).write_line(out),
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
