//! Sends each part of an answer to the writer of the chosen format.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::bare::{self, Bare};
use super::csv::{self, Csv};
use super::json::{self, Json};
use super::picture::{Drawing, write_sheet};
use super::sheet::{self, Sheet};
use super::table::{self, Cell};
use super::text::{self, Text};
use super::words::title;
use super::workbook::{self, Workbook};
use crate::compile::Failure;
use crate::matrix::Matrix;
use crate::model::Model;
use crate::query::{Found, Outcome, Tally};
use crate::source::Diagnostic;
use crate::value::{Number, Value};

/// How results are written. [`Printer`](crate::Printer) has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people: a picture, a table or a list of options.
    #[default]
    Text,
    /// One object, or in a batch one a line.
    Json,
    /// A row for each chosen option.
    Csv,
    /// The same rows as an Excel workbook.
    Xlsx,
    /// The picture's bare rows, with `---` between answers.
    Grid,
    /// One answer a line.
    Line,
    /// A picture to print. Several solutions make a sheet.
    Svg,
}

impl Format {
    /// Whether the format has words for "there is no solution".
    pub fn can_say_none(self) -> bool {
        !matches!(self, Self::Csv | Self::Xlsx | Self::Svg)
    }

    pub(crate) fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Xlsx)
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
    /// The params whose values each answer names.
    pub params: Vec<String>,
    /// The loop variables that get a column in a table.
    pub columns: Vec<String>,
    /// Whether the columns are fields instead, and the rows their records.
    pub has_fields: bool,
}

/// What one answer is for.
#[derive(Clone, Debug)]
pub struct Case {
    /// Counts from 1.
    pub record: u64,
    /// Beside the layout's params, unless no value was found.
    pub values: Vec<Value>,
    /// Better values of the only param, which a limit has left open.
    pub undecided: Vec<Value>,
    /// How many there are, if the answer is up to symmetry.
    pub symmetries: Option<BigUint>,
}

impl Case {
    pub const FIRST: Self = Self {
        record: 1,
        values: Vec::new(),
        undecided: Vec::new(),
        symmetries: None,
    };
}

impl Layout {
    /// Each param with its value in this case.
    pub(super) fn bindings(&self, case: &Case) -> Vec<(String, Value)> {
        (self.params.iter().cloned().zip(case.values.iter().cloned())).collect()
    }

    /// Writes what comes before all solutions.
    pub fn start_solutions(&self, page: &mut Page) {
        if self.format.is_table() {
            self.add_row(table::headings(self), page);
        }
    }

    /// Writes what comes before all counts.
    pub fn start_counts(&self, page: &mut Page) {
        if self.format.is_table() {
            self.add_row(table::count_headings(self), page);
        }
    }

    pub(super) fn add_row(&self, cells: Vec<Cell>, page: &mut Page) {
        match self.format {
            Format::Xlsx => page.rows.push(cells),
            _ => page.text.push_str(&csv::line(&cells)),
        }
    }
}

/// Output that has not been passed on yet.
#[derive(Default)]
pub struct Page {
    pub text: String,
    /// These wait until the end, when the size of the sheet is known.
    pub(super) drawings: Vec<Drawing>,
    /// So do the rows of a workbook.
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Page {
    /// Moves the other's content to the end of this one.
    pub fn gather(&mut self, mut other: Self) -> Result<(), Diagnostic> {
        self.text.push_str(&other.text);
        self.drawings.append(&mut other.drawings);
        self.rows.append(&mut other.rows);
        sheet::check_room(self).and_then(|()| workbook::check_room(self))
    }

    /// The text that is left, with the drawings as one sheet, or else the rows as a workbook.
    pub fn into_bytes(mut self) -> Result<Vec<u8>, Diagnostic> {
        if !self.rows.is_empty() {
            return workbook::write(&self.rows);
        }
        if !self.drawings.is_empty() {
            write_sheet(&self.drawings, &mut self.text);
        }
        Ok(self.text.into_bytes())
    }
}

/// One solution and its place in the output. Solutions count from 1.
pub(super) struct Shown<'a> {
    pub layout: &'a Layout,
    pub model: &'a Model,
    pub found: &'a Found<'a>,
    pub case: &'a Case,
    pub number: u64,
}

/// Writes solutions of the models that share one matrix.
pub(super) trait Writer {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic>;
}

pub struct Printer {
    pub(super) layout: Layout,
    writer: Option<(Arc<Matrix>, Box<dyn Writer>)>,
    pub(super) case: Case,
    shown: u64,
}

impl Printer {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            writer: None,
            case: Case::FIRST,
            shown: 0,
        }
    }

    /// Starts the answer to a record.
    pub fn turn_to(&mut self, case: Case) {
        self.case = case;
        self.shown = 0;
    }

    /// Says that the present answer is up to so many symmetries, if it is.
    pub fn note_symmetries(&mut self, order: Option<BigUint>) {
        self.case.symmetries = order;
    }

    pub fn solution(
        &mut self,
        model: &Model,
        found: &Found,
        page: &mut Page,
    ) -> Result<(), Failure> {
        let matrix = &model.problem.matrix;
        self.writer
            .take_if(|(known, _)| !Arc::ptr_eq(known, matrix));
        let (_, writer) = self.writer.get_or_insert_with(|| {
            let writer: Box<dyn Writer> = match self.layout.format {
                Format::Text => Box::new(Text::new(model)),
                Format::Json => Box::new(Json::new(model)),
                Format::Csv => Box::new(Csv::default()),
                Format::Xlsx => Box::new(Workbook),
                Format::Grid | Format::Line => Box::new(Bare::default()),
                Format::Svg => Box::new(Sheet::new(model)),
            };
            (matrix.clone(), writer)
        });
        self.shown += 1;
        let shown = Shown {
            layout: &self.layout,
            model,
            found,
            case: &self.case,
            number: self.shown,
        };
        let written = writer.write(&shown, page);
        written.map_err(|error| Failure::new(error, &model.sources))
    }

    /// Ends an answer, after its solutions if it has any. A run stopped early has no model.
    pub fn end(&self, model: Option<&Model>, outcome: &Outcome, page: &mut Page) {
        let layout = &self.layout;
        let case = &self.case;
        match layout.format {
            Format::Json => json::end(layout, case, model, outcome, &mut page.text),
            Format::Text if outcome.found > 0 => {
                text::end(layout, case, model, outcome, &mut page.text)
            }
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
            Format::Json => json::error(&self.layout, &self.case, message, &mut page.text),
            _ => self.in_place_of_answer("error", page),
        }
    }

    pub fn count(&self, model: Option<&Model>, tally: &Tally, page: &mut Page) {
        match (self.layout.format, &tally.count) {
            (Format::Json, _) => {
                json::count(&self.layout, &self.case, model, tally, &mut page.text)
            }
            (_, Ok(count)) => {
                let count = Number::from(BigInt::from(count.clone()));
                self.count_line(Cell::Number(count), page)
            }
            (_, Err(_)) if self.layout.batch => self.count_line(Cell::text("unknown"), page),
            (_, Err(_)) => {}
        }
    }

    /// Stands in for the count of a bad record.
    pub fn count_error(&self, message: &str, page: &mut Page) {
        match self.layout.format {
            Format::Json => self.error(message, page),
            _ => self.count_line(Cell::text("error"), page),
        }
    }

    fn count_line(&self, count: Cell, page: &mut Page) {
        let layout = &self.layout;
        let mut cells = Vec::new();
        if layout.format.is_table() {
            cells = table::case(layout, &self.case);
        } else if layout.format == Format::Text && !layout.params.is_empty() {
            page.text += &(title(layout, &self.case) + ": ");
        }
        cells.push(count);
        layout.add_row(cells, page);
    }

    fn in_place_of_answer(&self, words: &str, page: &mut Page) {
        let layout = &self.layout;
        let case = &self.case;
        match layout.format {
            Format::Text => text::in_place(layout, case, words, &mut page.text),
            Format::Grid | Format::Line => {
                bare::in_place(layout, case.record, words, &mut page.text)
            }
            Format::Svg if layout.batch => sheet::in_place(layout, case, words, page),
            Format::Svg | Format::Csv | Format::Xlsx | Format::Json => {}
        }
    }
}
