//! The cells of a table with a row for each chosen option, for CSV and for workbooks.

use super::printer::{Layout, Shown};
use super::words::short_label;
use crate::matrix::OptionId;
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

pub fn headings(layout: &Layout) -> Vec<Cell> {
    // A loop variable keeps its name, and the fixed column gives way.
    let fixed = |name: &str| {
        let mut name = name.to_owned();
        while layout.columns.contains(&name) {
            name.push('_');
        }
        Cell::Text(name)
    };
    let mut cells = Vec::new();
    cells.extend(layout.batch.then(|| fixed("record")));
    cells.extend(layout.several.then(|| fixed("solution")));
    cells.push(fixed("option"));
    cells.extend(layout.columns.iter().map(|name| Cell::text(name)));
    cells.push(fixed("cost"));
    cells
}

/// An option's own cells, which follow the numbers of its record and its solution.
pub fn row(shown: &Shown, option: OptionId) -> Vec<Cell> {
    let model = shown.model;
    let vars = model.option_vars(option);
    let var = |column: &String| {
        let var = vars.iter().rfind(|(name, _)| name == column);
        var.map_or(Cell::Empty, |(_, value)| Cell::of(value))
    };
    let mut cells = vec![Cell::Text(short_label(model, option))];
    cells.extend(shown.layout.columns.iter().map(var));
    cells.push(Cell::Number(model.option_cost(option)));
    cells
}

/// The text with every control character but the line break written as an escape.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}
