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
pub fn giving_way(name: &str, taken: &[&[String]]) -> String {
    let mut name = name.to_owned();
    while taken.iter().any(|names| names.contains(&name)) {
        name.push('_');
    }
    name
}

/// A loop variable keeps its name. A param gives way to it, and a fixed column to both.
pub fn column_names(layout: &Layout) -> Vec<String> {
    let fixed = |name| giving_way(name, &[&layout.columns, &layout.params]);
    let mut names = Vec::new();
    names.extend(layout.batch.then(|| fixed("record")));
    names.extend(
        layout
            .params
            .iter()
            .map(|name| giving_way(name, &[&layout.columns])),
    );
    names.extend(layout.several.then(|| fixed("solution")));
    names.extend((!layout.has_fields).then(|| fixed("option")));
    names.extend(layout.columns.iter().cloned());
    names.extend((!layout.has_fields).then(|| fixed("cost")));
    names
}

pub fn headings(layout: &Layout) -> Vec<Cell> {
    column_names(layout).into_iter().map(Cell::Text).collect()
}

pub fn count_headings(layout: &Layout) -> Vec<Cell> {
    let fixed = |name| Cell::Text(giving_way(name, &[&layout.params]));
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
    cells(&option_values(layout, model, option))
}

/// The same for each record, in a table of fields.
pub fn records(shown: &Shown) -> Vec<Vec<Cell>> {
    let rows = row_values(shown.layout, shown.model, &shown.found.options);
    rows.iter().map(|row| cells(row)).collect()
}

/// A solution's rows, before their values are made into cells.
pub fn row_values(layout: &Layout, model: &Model, options: &[OptionId]) -> Vec<Vec<Value>> {
    if layout.has_fields {
        let records = fields::records(model, options);
        return Vec::from_iter(records.iter().map(|record| by_column(layout, record)));
    }
    let row = |&option| option_values(layout, model, option);
    options.iter().map(row).collect()
}

fn option_values(layout: &Layout, model: &Model, option: OptionId) -> Vec<Value> {
    let mut values = vec![short_label(model, option).as_str().into()];
    values.extend(by_column(layout, &model.option_vars(option)));
    values.push(model.option_cost(option).into());
    values
}

/// Of two values with one name, the later counts.
fn by_column(layout: &Layout, named: &[(impl AsRef<str>, Value)]) -> Vec<Value> {
    let value = |column: &String| {
        let found = named.iter().rfind(|(name, _)| name.as_ref() == column);
        found.map_or(Value::None, |(_, value)| value.clone())
    };
    layout.columns.iter().map(value).collect()
}

fn cells(values: &[Value]) -> Vec<Cell> {
    values.iter().map(Cell::of).collect()
}

/// The text with every control character but the line break written as an escape.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}
