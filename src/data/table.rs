//! Finds the table in a sheet of rows, and gives a map from heading to text for each row.

use std::ops::Range;
use std::sync::Arc;

use super::Builder;
use super::builder::distinct;
use super::field::{Field, Merged, SAMPLE, WIDEST, extent, filled};
use super::headings::{self, Doubt, Sampled};
use super::number::{Evidence, any_reading, evidence};
use crate::source::{DecimalMark, Diagnostic};
use crate::value::{Evaluated, Map, Number, Value};

/// Replaces a row with the next one. False when there is none.
pub type NextRow<'r, 'a> = &'r mut dyn FnMut(&mut Vec<Field<'a>>, &Builder) -> Evaluated<bool>;

pub struct Table {
    pub rows: Value,
    /// For each cell that needs its file to settle it.
    pub decimal_marks: Vec<DecimalMark>,
    /// What had to be assumed, and at which offset.
    pub doubts: Vec<(usize, &'static str)>,
}

/// The records so far.
#[derive(Default)]
struct Body<'a> {
    header: Vec<Field<'a>>,
    separator: u8,
    cells: Vec<Value>,
    /// Where each cell starts that a workbook holds as a number.
    numbers: Vec<u32>,
    /// The first row that lacks fields, and how many it has.
    short: Option<(Range<usize>, usize)>,
    doubts: Vec<(usize, &'static str)>,
}

pub fn read<'a>(
    builder: &mut Builder<'a>,
    next: NextRow<'_, 'a>,
    separator: u8,
) -> Evaluated<Table> {
    let sample = sample(builder, next)?;
    let found = headings::find(&sample, builder.text);
    let start = |row: usize| extent(&sample[row].fields).start;
    let doubt = found.doubt.map(|doubt| match doubt {
        Doubt::Title(row) => (
            start(row),
            "was taken for a title; if it holds the headings, name every column and put the \
             records right below it",
        ),
        Doubt::Headings => (
            start(found.row),
            "was taken for the headings; if it is a record, add headings above it",
        ),
    });
    let mut rows = sample.into_iter().skip(found.row).map(|row| row.fields);
    let mut body = Body {
        header: rows.next().unwrap_or_default(),
        separator,
        doubts: Vec::from_iter(doubt),
        ..Body::default()
    };
    keep_to_first_column(&mut body.header);
    for mut row in rows {
        body.add(builder, &mut row)?;
    }
    let mut row = Vec::new();
    while next(&mut row, builder)? {
        body.add(builder, &mut row)?;
    }
    body.finish(builder)
}

/// The first rows that are not blank. There is at least one.
fn sample<'a>(builder: &Builder, next: NextRow<'_, 'a>) -> Evaluated<Vec<Sampled<'a>>> {
    let mut sample = Vec::new();
    let mut row = Vec::new();
    let mut fields = 0;
    let mut after_gap = false;
    while sample.len() < SAMPLE && fields < WIDEST && next(&mut row, builder)? {
        if !is_blank(&row) {
            fields += row.len();
            let fields = row.clone();
            sample.push(Sampled { fields, after_gap });
        }
        after_gap = is_blank(&row);
    }
    if sample.is_empty() {
        let error = builder.error(0..0, "this table is empty", "no headings");
        return Err(error.help("the first row names the columns; the export may have failed"));
    }
    Ok(sample)
}

/// An empty row or a code fence.
fn is_blank(row: &[Field]) -> bool {
    matches!(row, [only] if only.text.starts_with("```")) || !row.iter().any(Field::is_filled)
}

/// Empties the further columns of the row's merged cells.
fn keep_to_first_column(row: &mut [Field]) {
    for field in row.iter_mut().filter(|f| f.merged == Some(Merged::Left)) {
        field.text = "".into();
    }
}

impl<'a> Body<'a> {
    fn doubt(&mut self, row: &[Field], assumed: &'static str) {
        if self.doubts.iter().all(|(_, known)| *known != assumed) {
            self.doubts.push((extent(row).start, assumed));
        }
    }

    /// Whether the row is a comment, or the headings again at the top of a page.
    fn is_aside(&mut self, row: &[Field]) -> bool {
        let width = self.header.len();
        if let [only] = row
            && let Some(rest) = only.text.strip_prefix('#').filter(|_| width > 1)
        {
            if rest.starts_with(char::is_alphanumeric) && !rest.contains(' ') {
                self.doubt(
                    row,
                    "was taken for a comment; if it is a record, add its separators",
                );
            }
            return true;
        }
        if !row
            .iter()
            .map(|f| &f.text)
            .eq(self.header.iter().map(|f| &f.text))
        {
            return false;
        }
        // One word, or a row of numbers, may well come again as data.
        let has_word = row.iter().any(|f| f.text.contains(char::is_alphabetic));
        if width == 1 || !has_word {
            self.doubt(row, "repeats the headings, and was taken for a record");
        }
        width > 1 && has_word
    }

    fn add(&mut self, builder: &mut Builder<'a>, row: &mut Vec<Field<'a>>) -> Evaluated<()> {
        if is_blank(row) || self.is_aside(row) {
            return Ok(());
        }
        let width = self.header.len();
        let line = extent(row);
        builder.spend(width + 1, line.start)?;
        if let Some(surplus) = row.iter().skip(width).find(|field| field.is_filled()) {
            return Err(self.too_wide(builder, surplus));
        }
        if self.header.iter().skip(row.len()).any(Field::is_filled) {
            self.short.get_or_insert((line.clone(), row.len()));
        }
        // A banner across the table is not a value of each column.
        if row[row.len() - 1].merged == Some(Merged::Left) && filled(row) == 1 {
            keep_to_first_column(row);
        }
        row.resize(width, Field::trimmed("", line.end));
        for field in row.drain(..) {
            self.numbers
                .extend(field.is_number.then_some(field.place.start as u32));
            self.cells.push(builder.string(field.text, field.place));
        }
        Ok(())
    }

    fn too_wide(&self, builder: &Builder, surplus: &Field) -> Diagnostic {
        let message = "this row has more fields than there are headings";
        let help = match self.separator {
            b',' => "put a value that holds a comma in quotes, as in \"12,5\", or add a heading",
            _ => "put a value that holds the separator in quotes, or add a heading",
        };
        builder
            .error(surplus.place.clone(), message, "this has no heading")
            .label(builder.span(extent(&self.header)), "the headings")
            .help(help)
    }

    fn finish(mut self, builder: &mut Builder<'a>) -> Evaluated<Table> {
        if let Some((line, fields)) = self.short {
            let width = self.header.len();
            let message = format!("this row has {fields} of the table's {width} fields");
            let warning = Diagnostic::warning("short-row", message)
                .label(builder.span(line), "the rest are taken as empty")
                .help("add a separator for each empty field, or remove the row if it is not data");
            builder.warnings.push(warning);
        }
        let names = named_columns(builder, self.header, &mut self.cells);
        drop_totals(builder, &mut self.cells, names.len());
        let decimal_marks = decimal_marks(&self.cells, names.len(), &self.numbers, self.separator);
        let names = Arc::new(distinct(names.iter())?.into());
        Ok(Table {
            rows: Map::rows(names, self.cells),
            decimal_marks,
            doubts: self.doubts,
        })
    }
}

/// Drops the columns that have neither a heading nor a value, and names the rest.
fn named_columns<'a>(
    builder: &mut Builder<'a>,
    header: Vec<Field<'a>>,
    cells: &mut Vec<Value>,
) -> Vec<Value> {
    let width = header.len();
    let mut kept = vec![true; width];
    let mut names = Vec::new();
    for (
        column,
        Field {
            mut text, place, ..
        },
    ) in header.into_iter().enumerate()
    {
        if text.is_empty() {
            let mut values = cells.iter().skip(column).step_by(width);
            let Some(value) = values.find(|cell| cell.as_str() != Some("")) else {
                kept[column] = false;
                continue;
            };
            // A blank corner over a column of row names is usual.
            if !names.is_empty() {
                text = format!("column {}", column + 1).into();
                let warning = Diagnostic::warning("no-heading", format!("{text} has no heading"))
                    .label(
                        value.origin().unwrap_or(builder.span(place.clone())),
                        "but it has a value",
                    )
                    .help("give it one, or look for a separator inside a value on this row");
                builder.warnings.push(warning);
            }
        }
        names.push(builder.string(text, place));
    }
    if names.len() < width {
        let mut keep = kept.iter().cycle();
        cells.retain(|_| keep.next() == Some(&true));
    }
    names
}

/// A last row named "Total" is left out if it does add up a column. Either way the user is told.
fn drop_totals(builder: &mut Builder, cells: &mut Vec<Value>, width: usize) {
    let Some(start) = cells
        .len()
        .checked_sub(width)
        .filter(|&start| start >= width)
    else {
        return;
    };
    let (body, last) = cells.split_at(start);
    let words = [
        "total",
        "totals",
        "grand total",
        "sum",
        "summe",
        "gesamt",
        "totaal",
        "totale",
    ];
    let name = last.iter().find(|cell| cell.as_str() != Some(""));
    let is_total = |text: &str| words.contains(&&*text.trim_end_matches(':').to_lowercase());
    let Some(place) = name
        .filter(|name| name.as_str().is_some_and(is_total))
        .and_then(Value::origin)
    else {
        return;
    };
    let amount = |cell: &Value| any_reading(cell.as_str()?);
    let adds_up = (0..width).any(|column| {
        let amounts = body.iter().skip(column).step_by(width).filter_map(amount);
        amount(&last[column]) == Some(amounts.fold(Number::ZERO, |sum, each| &sum + &each))
    });
    let (message, help) = if adds_up {
        cells.truncate(start);
        (
            "the last row holds totals, and is left out",
            "remove it from the file",
        )
    } else {
        (
            "the last row looks like totals, and is read as data",
            "remove it if it is not data",
        )
    };
    let warning = Diagnostic::warning("totals-row", message);
    builder
        .warnings
        .push(warning.label(place, "this row").help(help));
}

/// Settles `1,234` and `1.234` by the other numbers in the column, or else in the file.
///
/// `numbers` are the starts of the cells that a workbook holds as numbers, in order. They show
/// nothing about how its text cells were typed.
fn decimal_marks(
    cells: &[Value],
    width: usize,
    numbers: &[u32],
    separator: u8,
) -> Vec<DecimalMark> {
    let is_number = |cell: &Value| {
        let origin = cell.origin();
        origin.is_some_and(|origin| numbers.binary_search(&origin.start).is_ok())
    };
    let mut seen = vec![[false; 2]; width];
    let mut unsettled = Vec::new();
    for (cell, column) in cells.iter().zip((0..width).cycle()) {
        if !matches!(cell, Value::Text(text) if text.bytes().iter().any(|it| b".,".contains(it))) {
            continue;
        }
        match evidence(cell.as_str().unwrap_or_default()) {
            Evidence::Nothing => {}
            Evidence::Mark(_) if is_number(cell) => {}
            Evidence::Mark(mark) => seen[column][usize::from(mark == b',')] = true,
            Evidence::Ambiguous => unsettled.push((cell, column)),
        }
    }
    let in_file = [0, 1].map(|mark| seen.iter().any(|column| column[mark]));
    let settle = |(cell, column): (&Value, usize)| {
        let has_point = cell.as_str()?.contains('.');
        let mark = match (seen[column], in_file) {
            _ if is_number(cell) => Some(b'.'),
            ([true, false], _) | ([false, false], [true, false]) => Some(b'.'),
            ([false, true], _) => Some(b','),
            // Between commas, another column's "1,5" may as well be a list.
            ([false, false], [false, true]) if separator != b',' || !has_point => Some(b','),
            // Semicolons are a sign of a country where the point marks thousands.
            ([false, false], [_, false]) if has_point && separator != b';' => Some(b'.'),
            _ => None,
        };
        Some((cell.origin()?.start, mark))
    };
    unsettled.into_iter().filter_map(settle).collect()
}
