//! The cells of a table with a row for each chosen option or record, for CSV and for workbooks.

use super::fields;
use super::printer::{Case, Layout, Shown};
use super::words::short_label;
use crate::matrix::OptionId;
use crate::model::Model;
use crate::source::printable;
use crate::value::{Number, Value};

pub enum Cell {
    Empty,
    Number(Number),
    Text(String),
}

impl Cell {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// The number of a record or of a solution.
    pub fn ordinal(number: u64) -> Self {
        Self::Number(i128::from(number).into())
    }

    fn of(value: &Value) -> Self {
        match (value, value.as_number()) {
            (Value::None, _) => Self::Empty,
            (_, Some(number)) => Self::Number(number),
            _ => Self::text(&value.to_text()),
        }
    }
}

/// The name, made to differ from those that are taken.
pub fn giving_way(name: &str, taken: &[&[String]]) -> Cell {
    let mut name = name.to_owned();
    while taken.iter().any(|names| names.contains(&name)) {
        name.push('_');
    }
    Cell::Text(name)
}

/// A loop variable keeps its name. A param gives way to it, and a fixed column to both.
pub fn headings(layout: &Layout) -> Vec<Cell> {
    let fixed = |name| giving_way(name, &[&layout.columns, &layout.params]);
    let mut cells = Vec::new();
    cells.extend(layout.batch.then(|| fixed("record")));
    cells.extend(
        layout
            .params
            .iter()
            .map(|name| giving_way(name, &[&layout.columns])),
    );
    cells.extend(layout.several.then(|| fixed("solution")));
    cells.extend((!layout.has_fields).then(|| fixed("option")));
    cells.extend(layout.columns.iter().map(|name| Cell::text(name)));
    cells.extend((!layout.has_fields).then(|| fixed("cost")));
    cells
}

pub fn count_headings(layout: &Layout) -> Vec<Cell> {
    let fixed = |name| giving_way(name, &[&layout.params]);
    let record = layout.batch.then(|| fixed("record"));
    let params = layout.params.iter().map(|name| Cell::text(name));
    record
        .into_iter()
        .chain(params)
        .chain([fixed("count")])
        .collect()
}

/// The cells that say what an answer is for.
pub fn case(layout: &Layout, case: &Case) -> Vec<Cell> {
    let record = layout.batch.then(|| Cell::ordinal(case.record));
    record
        .into_iter()
        .chain(case.values.iter().map(Cell::of))
        .collect()
}

/// The cells that start each row of a solution.
pub fn place(shown: &Shown) -> Vec<Cell> {
    let mut cells = case(shown.layout, shown.case);
    cells.extend(shown.layout.several.then(|| Cell::ordinal(shown.number)));
    cells
}

/// An option's own cells, which follow those of its `place`.
pub fn row(layout: &Layout, model: &Model, option: OptionId) -> Vec<Cell> {
    let vars = model.option_vars(option);
    let var = |column: &String| {
        let var = vars.iter().rfind(|(name, _)| name == column);
        var.map_or(Cell::Empty, |(_, value)| Cell::of(value))
    };
    let mut cells = vec![Cell::Text(short_label(model, option))];
    cells.extend(layout.columns.iter().map(var));
    cells.push(Cell::Number(model.option_cost(option)));
    cells
}

/// The same for each record, in a table of fields.
pub fn records(shown: &Shown) -> Vec<Vec<Cell>> {
    let row = |record: fields::Record| {
        let field = |column: &String| record.iter().find(|(name, _)| name == column);
        let fields = shown.layout.columns.iter().map(field);
        Vec::from_iter(fields.map(|field| field.map_or(Cell::Empty, |(_, value)| Cell::of(value))))
    };
    let records = fields::records(shown.model, &shown.found.options);
    records.into_iter().map(row).collect()
}

/// The text with every control character but the line break written as an escape.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}
