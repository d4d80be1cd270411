//! `--format csv`: a row for each chosen option or record, with no cell that a spreadsheet would run.

use super::printer::{Page, Shown, Writer};
use super::table::{self, Cell};
use super::words::Memo;
use crate::source::Diagnostic;
use crate::value::Number;

/// A cell that starts with one of these, in either width, is a formula.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Default)]
pub struct Csv {
    rows: Memo,
}

impl Writer for Csv {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let place = String::from_iter(table::place(shown).iter().map(|own| cell(own) + ","));
        if shown.layout.has_fields {
            for cells in table::records(shown) {
                page.text
                    .extend([&place, &line(&cells)].map(String::as_str));
            }
            return Ok(());
        }
        for &option in shown.found.options.iter() {
            page.text.push_str(&place);
            let row = || line(&table::row(shown.layout, shown.model, option));
            page.text.push_str(self.rows.get(option, row));
        }
        Ok(())
    }
}

pub fn line(cells: &[Cell]) -> String {
    Vec::from_iter(cells.iter().map(cell)).join(",") + "\n"
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(amount) => number(amount),
        Cell::Text(words) => text(words),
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
    let mut cell = table::printable_lines(text);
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
        assert_eq!(cell(&Cell::Number((-3i64).into())), "-3");
        assert_eq!(cell(&Cell::text("-3")), "'-3");
    }
}
