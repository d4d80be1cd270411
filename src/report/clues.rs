//! The answer to `clues` in each format.

use super::json::Json;
use super::picture::{Drawing, Painter};
use super::printer::{Format, Page, Printer, Shown};
use super::words::{heading, label, short_label};
use super::{bare, json, sheet, text};
use crate::compile::Failure;
use crate::model::Model;
use crate::query::{Clues, Found};
use crate::source::{Diagnostic, plural, printable};

impl Printer {
    /// A run that was stopped early has no model.
    pub fn clues(
        &mut self,
        model: Option<&Model>,
        clues: &Clues,
        page: &mut Page,
    ) -> Result<(), Failure> {
        let solved = model.zip(clues.solution.as_ref());
        match (self.layout.format, solved) {
            (Format::Json, _) => self.write_clues_as_json(model, clues, &mut page.text),
            (_, None) => self.end(model, &clues.outcome, page),
            (Format::Csv | Format::Xlsx, Some((model, solution))) => {
                let rows = Found {
                    options: (&clues.options).into(),
                    ..solution.clone()
                };
                self.solution(model, &rows, page)?;
            }
            (_, Some((model, _))) => (self.draw_clues(model, clues, page))
                .map_err(|error| Failure::new(error, &model.sources))?,
        }
        Ok(())
    }

    fn write_clues_as_json(&self, model: Option<&Model>, clues: &Clues, out: &mut String) {
        let Self { layout, case, .. } = self;
        json::open(layout, case, model, &clues.outcome.verdict, out);
        json::options(layout, "clues", model, &clues.options, out);
        match model.zip(clues.solution.as_ref()) {
            None => json::field(layout, "solutions", "[]", out),
            Some((model, found)) => Json::new(model).write_only(
                &Shown {
                    layout,
                    model,
                    found,
                    case,
                    number: 1,
                },
                out,
            ),
        }
        json::close(layout, clues.outcome.stop, out);
    }

    /// Draws the clues, and lists those that the picture does not show.
    fn draw_clues(&self, model: &Model, clues: &Clues, page: &mut Page) -> Result<(), Diagnostic> {
        let Self { layout, case, .. } = self;
        let mut painter = Painter::default();
        let canvas = painter.puzzle(model, &clues.options)?;
        let unseen = (clues.options.iter()).filter(|&&it| canvas.is_none() || !model.draws(it));
        let row = |&clue| (printable(&label(model, clue)).into_owned(), String::new());
        let rows = Vec::from_iter(unseen.map(row));
        let is_settled = clues.outcome.stop.is_none();
        let out = &mut page.text;
        match layout.format {
            Format::Grid | Format::Line => {
                let mut names = clues.options.iter().map(|&it| short_label(model, it));
                bare::write_answer(layout, case, canvas, &mut names, out);
            }
            Format::Svg => {
                let list = (!rows.is_empty()).then(|| Drawing::of_list(&rows));
                let picture = canvas.map(|canvas| canvas.drawing());
                let parts = Vec::from_iter(picture.into_iter().chain(list));
                let summary = (!is_settled || parts.is_empty()).then(|| summary(clues));
                sheet::add_answer(heading(layout, case), &parts, summary, page)?;
            }
            _ => {
                text::start_answer(layout, case, out);
                text::write_rows(layout, &rows, out);
                if let Some(canvas) = canvas {
                    canvas.write_text(layout.colour, out);
                }
                text::write_summary(layout, &summary(clues), is_settled, out);
            }
        }
        Ok(())
    }
}

fn summary(clues: &Clues) -> String {
    let count = plural(clues.options.len() as u64, "clue");
    match (clues.outcome.stop, clues.options.len()) {
        (_, 0) => "no clues are needed: there is one solution without any".into(),
        (None, _) => format!("{count}, one solution, and no clue to spare"),
        (Some(_), _) => format!("stopped at {count}: one solution, but some clues may be spare"),
    }
}
