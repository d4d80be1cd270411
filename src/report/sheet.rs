//! `--format svg`: a drawing for each solution, with its caption.

use super::goals::{penalty_rows, standing};
use super::picture::{Drawing, Painter, write_sheet};
use super::printer::{Case, Layout, Page, Shown, Writer};
use super::text::List;
use super::words::{caption, title};
use crate::matrix::OptionId;
use crate::model::Model;
use crate::source::{Diagnostic, grouped};

/// A sheet is held in memory until its size is known.
const MOST_DRAWINGS: usize = 10_000;

pub struct Sheet {
    painter: Painter,
    list: List,
}

impl Sheet {
    pub fn new(model: &Model) -> Self {
        Self {
            painter: Painter::default(),
            list: List::new(model),
        }
    }
}

impl Writer for Sheet {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let Shown { model, found, .. } = shown;
        let canvas = self
            .painter
            .paint(model, &found.options, &model.problem.given)?;
        let mut list = || Drawing::of_list(&self.list.rows(shown));
        let mut drawing = match canvas {
            None => list(),
            // What only `show` draws may leave the options unsaid.
            Some(canvas) if model.picture().is_none() => {
                Drawing::in_rows(&[canvas.drawing(), list()], 1)
            }
            Some(canvas) => canvas.drawing(),
        };
        if let Some(caption) = caption(shown) {
            drawing = Drawing::of_caption(&caption).above(&drawing);
        }
        let penalties = penalty_rows(model, &found.penalties).into_iter();
        let penalties = penalties.map(|(amount, what)| format!("{amount} for {what}"));
        for captions in penalties.chain(standing(model, &found.verdict)) {
            for line in captions.lines() {
                drawing = drawing.above(&Drawing::of_caption(line));
            }
        }
        page.drawings.push(drawing);
        check_room(page)
    }
}

/// The SVG of these options with no caption, or `None` if the spec draws nothing for them.
pub fn picture_alone(model: &Model, options: &[OptionId]) -> Result<Option<String>, Diagnostic> {
    let mut painter = Painter::default();
    let canvas = painter.paint(model, options, &model.problem.given)?;
    Ok(canvas.map(|canvas| {
        let mut svg = String::new();
        write_sheet(&[canvas.drawing()], &mut svg);
        svg
    }))
}

/// Adds an answer that is no solution: its parts, between a title and a remark.
pub fn add_answer(
    title: Option<String>,
    parts: &[Drawing],
    remark: Option<String>,
    page: &mut Page,
) -> Result<(), Diagnostic> {
    let mut drawing = Drawing::in_rows(parts, 1);
    if let Some(title) = title {
        drawing = Drawing::of_caption(&title).above(&drawing);
    }
    if let Some(remark) = remark {
        drawing = drawing.above(&Drawing::of_caption(&remark));
    }
    page.drawings.push(drawing);
    check_room(page)
}

pub fn in_place(layout: &Layout, case: &Case, words: &str, page: &mut Page) {
    page.drawings.push(Drawing::of_caption(&format!(
        "{}: {words}",
        title(layout, case)
    )));
}

pub fn check_room(page: &Page) -> Result<(), Diagnostic> {
    if page.drawings.len() <= MOST_DRAWINGS {
        return Ok(());
    }
    let message = format!(
        "a sheet holds at most {} pictures",
        grouped(MOST_DRAWINGS as u64)
    );
    Err(Diagnostic::error("sheet-too-large", message)
        .help("ask for fewer with `--limit`, or use a format that streams, such as `line`"))
}
