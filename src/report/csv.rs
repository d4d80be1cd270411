//! `--format csv`: a row for each chosen option, with no cell that a spreadsheet would run.

use std::fmt::Write;

use super::printer::{Layout, Page, Shown, Writer};
use super::words::{Memo, short_label};
use crate::matrix::OptionId;
use crate::source::{Diagnostic, printable};
use crate::value::{Number, Value};

/// A cell that starts with one of these, in either width, is a formula.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Default)]
pub struct Csv {
    rows: Memo,
}

pub fn heading(layout: &Layout) -> String {
    // A loop variable keeps its name, and the fixed column gives way.
    let fixed = |name: &str| {
        let mut name = name.to_owned();
        while layout.columns.contains(&name) {
            name.push('_');
        }
        name
    };
    let mut cells = Vec::new();
    cells.extend(layout.batch.then(|| fixed("record")));
    cells.extend(layout.several.then(|| fixed("solution")));
    cells.push(fixed("option"));
    cells.extend(layout.columns.iter().map(|name| text(name)));
    cells.push(fixed("cost"));
    cells.join(",") + "\n"
}

impl Writer for Csv {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let mut place = String::new();
        if shown.layout.batch {
            let _ = write!(place, "{},", shown.record);
        }
        if shown.layout.several {
            let _ = write!(place, "{},", shown.number);
        }
        for &option in shown.cover {
            page.text.push_str(&place);
            page.text
                .push_str(self.rows.get(option, || row(shown, option)));
        }
        Ok(())
    }
}

fn row(shown: &Shown, option: OptionId) -> String {
    let model = shown.model;
    let vars = model.option_vars(option);
    let var = |column: &String| {
        let var = vars.iter().rfind(|(name, _)| name == column);
        var.map_or_else(String::new, |(_, held)| value(held))
    };
    let mut cells = vec![text(&short_label(model, option))];
    cells.extend(shown.layout.columns.iter().map(var));
    cells.push(number(&model.cost(model.problem.matrix.cost(option))));
    cells.join(",") + "\n"
}

fn value(held: &Value) -> String {
    match (held, held.as_number()) {
        (Value::None, _) => String::new(),
        (_, Some(amount)) => number(&amount),
        _ => text(&held.to_text()),
    }
}

/// A spreadsheet would take `1/3` for a date, and `-1/3` for a formula.
fn number(number: &Number) -> String {
    match number.is_whole() || number.decimal_places().is_some() {
        true => number.to_string(),
        false => format!("'{number}"),
    }
}

/// Also quotes semicolons, which end a cell in some locales.
fn text(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    let mut cell = lines.join("\n");
    if cell.trim_start().starts_with(FORMULA_MARKS) {
        cell.insert(0, '\'');
    }
    match cell.contains([',', ';', '"', '\n']) || cell.trim() != cell {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_never_becomes_a_formula() {
        assert_eq!(text("=1+1"), "'=1+1");
        assert_eq!(text(" @sum(a,\"b\")"), "\"' @sum(a,\"\"b\"\")\"");
        assert_eq!(text("\t=1"), "\\t=1");
        assert_eq!(text("a;=1"), "\"a;=1\"");
        assert_eq!(text("a=1"), "a=1");
    }

    #[test]
    fn a_negative_number_stays_a_number() {
        assert_eq!(value(&Value::int(-3)), "-3");
        assert_eq!(value(&"-3".into()), "'-3");
    }
}
