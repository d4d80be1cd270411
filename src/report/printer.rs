//! Sends each part of an answer to the writer of the chosen format.

use std::fmt::Write;
use std::sync::Arc;

use super::bare::{self, Bare};
use super::csv::{self, Csv};
use super::json::{self, Json};
use super::picture::{Drawing, write_sheet};
use super::sheet::{self, Sheet};
use super::text::{self, Text};
use crate::matrix::{Matrix, OptionId};
use crate::model::Model;
use crate::query::{Outcome, Tally, Verdict};
use crate::source::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people: a picture, a table or a list of options
    #[default]
    Text,
    /// One object, or one a line under `--each`
    Json,
    /// A row for each chosen option
    Csv,
    /// The picture's bare rows, with `---` between answers
    Grid,
    /// One answer a line
    Line,
    /// A picture to print; several solutions make a sheet
    Svg,
}

impl Format {
    /// Whether the format has words for "there is no solution".
    pub fn can_say_none(self) -> bool {
        !matches!(self, Self::Csv | Self::Svg)
    }
}

/// What is settled before the first answer.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub format: Format,
    pub colour: bool,
    /// Whether an answer may hold more than one solution.
    pub several: bool,
    /// Whether there is an answer for each record of a file.
    pub batch: bool,
    /// The loop variables that get a column in CSV.
    pub columns: Vec<String>,
}

impl Layout {
    /// What comes before all solutions.
    pub fn heading(&self) -> String {
        match self.format {
            Format::Csv => csv::heading(self),
            _ => String::new(),
        }
    }

    /// What comes before all counts.
    pub fn count_heading(&self) -> &'static str {
        match (self.format, self.batch) {
            (Format::Csv, true) => "record,count\n",
            (Format::Csv, false) => "count\n",
            _ => "",
        }
    }
}

/// Output that has not been passed on yet.
#[derive(Default)]
pub struct Page {
    pub text: String,
    /// These wait until the end, when the size of the sheet is known.
    pub(super) drawings: Vec<Drawing>,
}

impl Page {
    /// Takes over the other's drawings.
    pub fn gather(&mut self, other: &mut Self) -> Result<(), Diagnostic> {
        self.drawings.append(&mut other.drawings);
        sheet::check_room(self)
    }

    /// The text that is left, with the drawings as one sheet.
    pub fn into_text(mut self) -> String {
        if !self.drawings.is_empty() {
            write_sheet(&self.drawings, &mut self.text);
        }
        self.text
    }
}

/// One solution and its place in the output. Records and solutions count from 1.
pub(super) struct Shown<'a> {
    pub layout: &'a Layout,
    pub model: &'a Model,
    pub verdict: &'a Verdict,
    pub cover: &'a [OptionId],
    pub record: u64,
    pub number: u64,
}

/// Writes solutions of the models that share one matrix.
pub(super) trait Writer {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic>;
}

pub struct Printer {
    layout: Layout,
    writer: Option<(Arc<Matrix>, Box<dyn Writer>)>,
    record: u64,
    shown: u64,
}

impl Printer {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            writer: None,
            record: 1,
            shown: 0,
        }
    }

    /// Starts the answer to a record.
    pub fn turn_to(&mut self, record: u64) {
        (self.record, self.shown) = (record, 0);
    }

    pub fn solution(
        &mut self,
        model: &Model,
        verdict: &Verdict,
        cover: &[OptionId],
        page: &mut Page,
    ) -> Result<(), Diagnostic> {
        let matrix = &model.problem.matrix;
        self.writer
            .take_if(|(known, _)| !Arc::ptr_eq(known, matrix));
        let (_, writer) = self.writer.get_or_insert_with(|| {
            let writer: Box<dyn Writer> = match self.layout.format {
                Format::Text => Box::new(Text::new(model)),
                Format::Json => Box::new(Json::default()),
                Format::Csv => Box::new(Csv::default()),
                Format::Grid | Format::Line => Box::new(Bare::new(model)),
                Format::Svg => Box::new(Sheet::new(model)),
            };
            (matrix.clone(), writer)
        });
        self.shown += 1;
        let shown = Shown {
            layout: &self.layout,
            model,
            verdict,
            cover,
            record: self.record,
            number: self.shown,
        };
        writer.write(&shown, page)
    }

    /// Ends an answer, after its solutions if it has any. A run stopped early has no model.
    pub fn end(&self, model: Option<&Model>, outcome: &Outcome, page: &mut Page) {
        let (layout, record) = (&self.layout, self.record);
        match layout.format {
            Format::Json => json::end(layout, record, model, outcome, &mut page.text),
            Format::Text if outcome.found > 0 => text::end(layout, model, outcome, &mut page.text),
            _ if outcome.found > 0 => {}
            _ if outcome.stop.is_some() && !layout.batch => {}
            _ if outcome.stop.is_some() => self.in_place_of_answer("unknown", page),
            Format::Grid | Format::Line => self.in_place_of_answer("impossible", page),
            _ => self.in_place_of_answer("no solution", page),
        }
    }

    /// Stands in for the answer to a bad record, so that answers and records stay in step.
    pub fn error(&self, message: &str, page: &mut Page) {
        match self.layout.format {
            Format::Json => json::error(&self.layout, self.record, message, &mut page.text),
            _ => self.in_place_of_answer("error", page),
        }
    }

    pub fn count(&self, model: Option<&Model>, tally: &Tally, page: &mut Page) {
        match (self.layout.format, &tally.count) {
            (Format::Json, _) => {
                json::count(&self.layout, self.record, model, tally, &mut page.text)
            }
            (_, Ok(count)) => self.count_line(count, page),
            (_, Err(_)) if self.layout.batch => self.count_line("unknown", page),
            (_, Err(_)) => {}
        }
    }

    /// Stands in for the count of a bad record.
    pub fn count_error(&self, message: &str, page: &mut Page) {
        match self.layout.format {
            Format::Json => self.error(message, page),
            _ => self.count_line("error", page),
        }
    }

    fn count_line(&self, count: impl std::fmt::Display, page: &mut Page) {
        let _ = match self.layout.format == Format::Csv && self.layout.batch {
            true => writeln!(page.text, "{},{count}", self.record),
            false => writeln!(page.text, "{count}"),
        };
    }

    fn in_place_of_answer(&self, words: &str, page: &mut Page) {
        let (layout, record) = (&self.layout, self.record);
        match layout.format {
            Format::Text => text::in_place(layout, record, words, &mut page.text),
            Format::Grid | Format::Line => bare::in_place(layout, record, words, &mut page.text),
            Format::Svg if layout.batch => sheet::in_place(record, words, page),
            Format::Svg | Format::Csv | Format::Json => {}
        }
    }
}
