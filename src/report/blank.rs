//! A puzzle without its answer.

use anstyle::Style;

use super::bare;
use super::picture::{Drawing, Painter};
use super::printer::{Case, Format, Layout, Page};
use super::sheet::check_room;
use super::text::write_line;
use super::words::title;
use crate::model::Model;
use crate::source::Diagnostic;

/// Refuses a format that has no pictures.
pub fn expect_format(format: Format) -> Result<(), Diagnostic> {
    match format {
        Format::Text | Format::Svg | Format::Grid | Format::Line => Ok(()),
        Format::Json | Format::Csv | Format::Xlsx => Err(Diagnostic::error(
            "wrong-format",
            "a blank puzzle is a picture, and this format has none",
        )
        .help("use `--format text`, `svg`, `grid` or `line`")),
    }
}

pub fn write(
    layout: &Layout,
    case: &Case,
    model: &Model,
    page: &mut Page,
) -> Result<(), Diagnostic> {
    expect_format(layout.format)?;
    let mut painter = Painter::default();
    let Some(canvas) = painter.puzzle(model, &model.problem.given)? else {
        return Err(no_picture(model));
    };
    let caption = layout.batch.then(|| title(layout, case));
    let out = &mut page.text;
    match layout.format {
        Format::Svg => {
            let drawing = match caption {
                Some(caption) => Drawing::of_caption(&caption).above(&canvas.drawing()),
                None => canvas.drawing(),
            };
            page.drawings.push(drawing);
        }
        Format::Line => canvas.write_line(out),
        Format::Grid => {
            if case.record > 1 {
                out.push_str(bare::BETWEEN_GRIDS);
            }
            canvas.write_grid(out);
        }
        _ => {
            if case.record > 1 {
                out.push('\n');
            }
            if let Some(caption) = caption {
                write_line(layout, &caption, Style::new().bold(), out);
            }
            canvas.write_text(layout.colour, out);
        }
    }
    check_room(page)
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
