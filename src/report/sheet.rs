//! `--format svg`: a drawing for each solution, with its caption.

use super::picture::{Drawing, Painter};
use super::printer::{Page, Shown, Writer};
use super::text::List;
use super::words::{caption, standing};
use crate::model::Model;
use crate::source::{Diagnostic, grouped};

/// A sheet is held in memory until its size is known.
const MOST_DRAWINGS: usize = 10_000;

pub struct Sheet {
    painter: Option<Painter>,
    list: List,
}

impl Sheet {
    pub fn new(model: &Model) -> Self {
        Self {
            painter: Painter::new(model),
            list: List::new(model),
        }
    }
}

impl Writer for Sheet {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let mut drawing = match &mut self.painter {
            Some(painter) => painter.paint(shown.model, shown.cover).drawing(),
            None => Drawing::of_list(&self.list.rows(shown)),
        };
        if shown.layout.batch || shown.layout.several {
            drawing = Drawing::of_caption(&caption(shown)).above(&drawing);
        }
        if let Some(standing) = standing(shown.model, shown.verdict) {
            drawing = drawing.above(&Drawing::of_caption(&standing));
        }
        page.drawings.push(drawing);
        check_room(page)
    }
}

pub fn in_place(record: u64, words: &str, page: &mut Page) {
    page.drawings
        .push(Drawing::of_caption(&format!("record {record}: {words}")));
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
