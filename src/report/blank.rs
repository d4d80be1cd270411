//! A puzzle without its answer.

use super::picture::Painter;
use super::printer::{Format, Page, Printer};
use super::words::heading;
use super::{bare, sheet, text};
use crate::compile::Failure;
use crate::model::Model;
use crate::source::Diagnostic;

/// Refuses a format that has no pictures.
pub fn expect_pictures(format: Format) -> Result<(), Diagnostic> {
    match format {
        Format::Text | Format::Svg | Format::Grid | Format::Line => Ok(()),
        Format::Json | Format::Csv | Format::Xlsx => Err(Diagnostic::error(
            "wrong-format",
            "a blank puzzle is a picture, and this format has none",
        )
        .help("use `--format text`, `svg`, `grid` or `line`")),
    }
}

impl Printer {
    /// Writes the puzzle in place of an answer.
    pub fn blank(&self, model: &Model, page: &mut Page) -> Result<(), Failure> {
        let drawn = self.draw_blank(model, page);
        drawn.map_err(|error| Failure::new(error, &model.sources))
    }

    fn draw_blank(&self, model: &Model, page: &mut Page) -> Result<(), Diagnostic> {
        let Self { layout, case, .. } = self;
        expect_pictures(layout.format)?;
        let mut painter = Painter::default();
        let canvas = painter.puzzle(model, &model.problem.given)?;
        let canvas = canvas.ok_or_else(|| no_picture(model))?;
        let out = &mut page.text;
        match layout.format {
            Format::Svg => {
                sheet::add_answer(heading(layout, case), &[canvas.drawing()], None, page)?
            }
            Format::Grid | Format::Line => {
                bare::write_answer(layout, case, Some(canvas), &mut std::iter::empty(), out)
            }
            _ => {
                text::start_answer(layout, case, out);
                canvas.write_text(layout.colour, out);
            }
        }
        Ok(())
    }
}

fn no_picture(model: &Model) -> Diagnostic {
    let (message, help) = match model.picture() {
        Some(_) => (
            "this picture has too many cells to draw",
            "bring the positions of its marks closer together",
        ),
        None => (
            "there is nothing to draw without a solution",
            "end an `option` with a mark, such as `draw d at (r, c)`, or add a `show` that names no option",
        ),
    };
    Diagnostic::error("no-picture", message).help(help)
}
