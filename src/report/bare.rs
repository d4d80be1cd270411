//! `--format grid` and `--format line`: for scripts and judges.

use super::picture::{Canvas, Painter};
use super::printer::{Case, Format, Layout, Page, Shown, Writer};
use super::words::{Memo, short_label};
use crate::source::{Diagnostic, printable};

const BETWEEN_GRIDS: &str = "---\n";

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

/// Writes an answer that is no list of solutions: its picture, or else these names.
pub fn write_answer(
    layout: &Layout,
    case: &Case,
    canvas: Option<&Canvas>,
    names: &mut dyn Iterator<Item = String>,
    out: &mut String,
) {
    let is_grid = layout.format == Format::Grid;
    if is_grid && case.record > 1 {
        out.push_str(BETWEEN_GRIDS);
    }
    match canvas {
        Some(canvas) if is_grid => canvas.write_grid(out),
        Some(canvas) => canvas.write_line(out),
        None => {
            let names = Vec::from_iter(names.map(|name| printable(&name).into_owned()));
            out.extend([&names.join(if is_grid { "\n" } else { " " }), "\n"]);
        }
    }
}

pub fn in_place(layout: &Layout, record: u64, word: &str, out: &mut String) {
    if layout.format == Format::Grid && record > 1 {
        out.push_str(BETWEEN_GRIDS);
    }
    out.push_str(word);
    out.push('\n');
}
