//! `--format xlsx`: the least that makes an Excel workbook. Each cell has a type, so text is never
//! taken for a number, a date or a formula.

use std::fmt::Write as _;
use std::io::{self, Cursor, Write as _};

use quick_xml::escape::escape;
use unicode_width::UnicodeWidthStr;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::printer::{Page, Shown, Writer};
use super::table::{self, Cell};
use crate::source::{Diagnostic, grouped};
use crate::value::Number;

/// Excel's limits.
const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_TEXT: usize = 32_767;
/// Excel keeps 15 digits, so a whole number from here up is written as text.
const FIRST_ROUNDED: f64 = 1e15;
/// The widths of columns, in characters.
const NARROWEST: usize = 10;
const WIDEST: usize = 60;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const SHEET_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

pub struct Workbook;

impl Writer for Workbook {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let options = shown.found.options.iter();
        let rows = match shown.layout.has_fields {
            true => table::records(shown),
            false => options
                .map(|&option| table::row(shown.layout, shown.model, option))
                .collect(),
        };
        for row in rows {
            page.rows
                .push(table::place(shown).into_iter().chain(row).collect());
        }
        check_room(page)
    }
}

pub fn check_room(page: &Page) -> Result<(), Diagnostic> {
    within(page.rows.len(), MOST_ROWS, "rows")
}

fn within(count: usize, limit: usize, things: &str) -> Result<(), Diagnostic> {
    if count <= limit {
        return Ok(());
    }
    let message = format!(
        "a workbook holds at most {} {things}",
        grouped(limit as u64)
    );
    Err(Diagnostic::error("sheet-too-large", message).help("write CSV, which has no such limit"))
}

/// The first row holds the headings.
pub fn write(rows: &[Vec<Cell>]) -> Result<Vec<u8>, Diagnostic> {
    within(rows[0].len(), MOST_COLUMNS, "columns")?;
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/xl/workbook.xml" ContentType="{SHEET_TYPE}.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="{SHEET_TYPE}.worksheet+xml"/></Types>"#
    );
    let workbook = format!(
        r#"<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"><sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let parts = [
        ("[Content_Types].xml", types),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", workbook),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", worksheet(rows)?),
    ];
    pack(&parts).map_err(|error| {
        Diagnostic::error("cannot-write", format!("cannot make the workbook: {error}"))
    })
}

fn pack(parts: &[(&str, String)]) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        // The date is a fixed one, so that the same results give the same bytes.
        archive.start_file(name, SimpleFileOptions::DEFAULT)?;
        archive.write_all(b"<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n")?;
        archive.write_all(xml.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

fn worksheet(rows: &[Vec<Cell>]) -> Result<String, Diagnostic> {
    let mut widths = vec![NARROWEST; rows[0].len()];
    let mut data = String::new();
    for (row, cells) in (1..).zip(rows) {
        let _ = write!(data, r#"<row r="{row}">"#);
        for (column, cell) in cells.iter().enumerate() {
            let place = format!("{}{row}", column_name(column));
            let text = match cell {
                Cell::Empty => continue,
                Cell::Number(number) if keeps_its_digits(number) => {
                    let _ = write!(data, r#"<c r="{place}"><v>{}</v></c>"#, number.to_f64());
                    continue;
                }
                Cell::Number(number) => number.to_string(),
                Cell::Text(text) => table::printable_lines(text),
            };
            let length = text.encode_utf16().count();
            within(length, LONGEST_TEXT, "characters in a cell")?;
            widths[column] = widths[column].max(text.width() + 2).min(WIDEST);
            let _ = write!(
                data,
                r#"<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#,
                cell_text(&text)
            );
        }
        data.push_str("</row>");
    }
    let columns = String::from_iter((1..).zip(widths).map(|(column, width): (usize, _)| {
        format!(r#"<col min="{column}" max="{column}" width="{width}" customWidth="1"/>"#)
    }));
    Ok(format!(
        r#"<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><cols>{columns}</cols><sheetData>{data}</sheetData></worksheet>"#
    ))
}

fn keeps_its_digits(number: &Number) -> bool {
    number.to_f64().abs() < FIRST_ROUNDED
}

/// A, B, ..., Z, AA and so on, from 0.
fn column_name(column: usize) -> String {
    let before = (column / 26).checked_sub(1);
    let mut name = before.map_or_else(String::new, column_name);
    name.push(char::from(b'A' + (column % 26) as u8));
    name
}

/// Excel reads `_x0041_` as `A`, unless its first mark is written that way too.
fn cell_text(text: &str) -> String {
    let is_code = |rest: &[u8]| match rest {
        [b'x', digits @ .., b'_'] => digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    let mut guarded = String::new();
    for (at, character) in text.char_indices() {
        guarded.push(character);
        if character == '_' && text.as_bytes().get(at + 1..at + 7).is_some_and(is_code) {
            guarded.push_str("x005F_");
        }
    }
    escape(guarded).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_excel() {
        let names = [0, 25, 26, 701, 702].map(column_name);
        assert_eq!(names, ["A", "Z", "AA", "ZZ", "AAA"]);
    }

    #[test]
    fn text_that_looks_like_an_escape_stays_text() {
        assert_eq!(cell_text("a_x0041_<_x"), "a_x005F_x0041_&lt;_x");
    }
}
