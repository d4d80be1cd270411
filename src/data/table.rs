//! Finds the table in a sheet of rows, and gives a map from heading to text for each row.

use std::ops::Range;
use std::sync::Arc;

use super::Builder;
use super::builder::distinct;
use super::csv::{Field, Flaw, Rows, SAMPLE, WIDEST};
use super::number::{Evidence, any_reading, evidence};
use crate::source::{DecimalMark, Diagnostic};
use crate::value::{Map, Number, Value};

/// The rows, and the decimal mark of each cell that needs its file to settle it.
pub fn read(
    builder: &mut Builder,
    separator: Option<u8>,
) -> Result<(Value, Vec<DecimalMark>), Diagnostic> {
    let mut rows = Rows::new(builder.text, separator);
    let header = take_header(&mut rows, builder)?;
    let (width, mut cells, mut row) = (header.len(), Vec::new(), Vec::new());
    let mut short = None;
    while rows.read(&mut row).map_err(|flaw| flawed(flaw, builder))? {
        if is_aside(&row, width)
            || row
                .iter()
                .map(|f| &f.text)
                .eq(header.iter().map(|f| &f.text))
        {
            continue;
        }
        let line = extent(&row);
        builder.spend(width + 1, line.start)?;
        if let Some(surplus) = row.iter().skip(width).find(|field| !field.text.is_empty()) {
            return Err(too_wide(builder, surplus, &header, rows.separator));
        }
        if header
            .iter()
            .skip(row.len())
            .any(|field| !field.text.is_empty())
        {
            short.get_or_insert((line.clone(), row.len()));
        }
        let (text, place) = ("".into(), line.end..line.end);
        row.resize(width, Field { text, place });
        cells.extend(
            row.drain(..)
                .map(|field| builder.string(field.text, field.place)),
        );
    }
    if let Some((line, fields)) = short {
        let message = format!("this row has {fields} of the table's {width} fields");
        let warning = Diagnostic::warning("short-row", message)
            .label(builder.span(line), "the rest are taken as empty")
            .help("add a separator for each empty field, or remove the row if it is not data");
        builder.warnings.push(warning);
    }
    let headings = headings(builder, header, &mut cells);
    drop_totals(builder, &mut cells, headings.len());
    let marks = decimal_marks(&cells, headings.len(), rows.separator);
    let headings = Arc::new(distinct(headings.iter())?.into());
    Ok((Map::rows(headings, cells), marks))
}

fn extent(row: &[Field]) -> Range<usize> {
    let (first, last) = (row.first(), row.last());
    first.map_or(0, |field| field.place.start)..last.map_or(0, |field| field.place.end)
}

fn filled(row: &[Field]) -> usize {
    row.iter().filter(|field| !field.text.is_empty()).count()
}

/// An empty row, a comment or a code fence.
fn is_aside(row: &[Field], width: usize) -> bool {
    match row {
        [only] if only.text.starts_with("```") => true,
        [only] if width > 1 && only.text.starts_with('#') => true,
        _ => row.iter().all(|field| field.text.is_empty()),
    }
}

fn flawed(flaw: Flaw, builder: &Builder) -> Diagnostic {
    match flaw {
        Flaw::TooWide(at) => builder
            .error(
                builder.character(at),
                format!("this row has over {WIDEST} fields"),
                "here",
            )
            .help("put each record on a line of its own"),
        Flaw::Unclosed(at) => builder
            .error(at..at + 1, "this quote is never closed", "it opens here")
            .help("close it, and write a quote inside a quoted field as `\"\"`"),
    }
}

fn too_wide(builder: &Builder, surplus: &Field, header: &[Field], separator: u8) -> Diagnostic {
    let message = "this row has more fields than there are headings";
    let help = match separator {
        b',' => "put a value that holds a comma in quotes, as in \"12,5\", or add a heading",
        _ => "put a value that holds the separator in quotes, or add a heading",
    };
    let error = builder.error(surplus.place.clone(), message, "this has no heading");
    error
        .label(builder.span(extent(header)), "the headings")
        .help(help)
}

/// Reads past any titles, and the row of headings after them.
fn take_header<'a>(rows: &mut Rows<'a>, builder: &Builder) -> Result<Vec<Field<'a>>, Diagnostic> {
    let (mut ahead, mut row) = (rows.clone(), Vec::new());
    let (mut sample, mut fields, mut gap) = (Vec::new(), 0, false);
    while sample.len() < SAMPLE && fields < WIDEST {
        match ahead.read(&mut row) {
            Ok(true) if is_aside(&row, 0) => gap = true,
            Ok(true) => {
                fields += row.len();
                let (fields, rest) = (row.clone(), ahead.clone());
                sample.push(Sampled {
                    fields,
                    after_gap: std::mem::take(&mut gap),
                    rest,
                });
            }
            Err(flaw) if sample.is_empty() => return Err(flawed(flaw, builder)),
            _ => break,
        }
    }
    if sample.is_empty() {
        let error = builder.error(0..0, "this table is empty", "no headings");
        return Err(error.help("the first row names the columns; the export may have failed"));
    }
    let header = sample.swap_remove(header_place(&sample));
    *rows = header.rest;
    Ok(header.fields)
}

struct Sampled<'a> {
    fields: Vec<Field<'a>>,
    after_gap: bool,
    rest: Rows<'a>,
}

impl Sampled<'_> {
    fn has_number(&self, column: usize) -> bool {
        self.fields
            .get(column)
            .is_some_and(|field| any_reading(&field.text).is_some())
    }
}

/// The headings are the first row that is as full as the rows of data.
fn header_place(sample: &[Sampled]) -> usize {
    let mut counts = Vec::from_iter(sample.iter().map(|row| filled(&row.fields)));
    counts.sort_unstable();
    // The size of the row that holds the median cell.
    let mut left = counts.iter().sum::<usize>() / 2;
    let usual = counts.into_iter().find(|&count| {
        left = left.saturating_sub(count);
        left == 0
    });
    let is_full = |row: &Sampled| {
        let blank_corner = row.fields[0].text.is_empty() && !row.fields[1].text.is_empty();
        let remark = ["# ", "//"]
            .iter()
            .any(|mark| row.fields[0].text.starts_with(mark));
        let label = row.fields[0].text.ends_with(':') && filled(&row.fields) <= 2;
        let enough = Some(filled(&row.fields) + usize::from(blank_corner)) >= usual;
        enough && !remark && !label
    };
    let first = sample.iter().position(is_full).unwrap_or(0);
    // Details above the table may be as wide as it is. A gap ends them, and only then do words
    // stand over a column of numbers.
    let Some(next) = (first + 1..sample.len().min(first + 12)).find(|&at| sample[at].after_gap)
    else {
        return first;
    };
    let (above, below) = (&sample[first + 1..next], &sample[next + 1..]);
    let columns = 0..sample[next].fields.len();
    let heads_numbers = |column: usize| {
        !sample[next].fields[column].text.is_empty()
            && !below.is_empty()
            && below.iter().all(|row| row.has_number(column))
            && (sample[first].has_number(column) || above.iter().any(|row| !row.has_number(column)))
    };
    let all_words = !columns
        .clone()
        .any(|column| sample[next].has_number(column));
    let lone_title = usual == Some(1)
        && above.is_empty()
        && first == 0
        && sample[0].fields[0].text.contains(' ');
    if is_full(&sample[next]) && all_words && (lone_title || columns.into_iter().any(heads_numbers))
    {
        next
    } else {
        first
    }
}

/// Drops the columns that have neither a heading nor a value, and names the rest.
fn headings<'a>(
    builder: &mut Builder<'a>,
    header: Vec<Field<'a>>,
    cells: &mut Vec<Value>,
) -> Vec<Value> {
    let width = header.len();
    let (mut kept, mut names) = (vec![true; width], Vec::new());
    for (column, Field { mut text, place }) in header.into_iter().enumerate() {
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
fn decimal_marks(cells: &[Value], width: usize, separator: u8) -> Vec<DecimalMark> {
    let mut seen = vec![[false; 2]; width];
    let mut unsettled = Vec::new();
    for (cell, column) in cells.iter().zip((0..width).cycle()) {
        match evidence(cell.as_str().unwrap_or_default()) {
            Evidence::Nothing => {}
            Evidence::Mark(mark) => seen[column][usize::from(mark == b',')] = true,
            Evidence::Ambiguous => unsettled.push((cell, column)),
        }
    }
    let in_file = [0, 1].map(|mark| seen.iter().any(|column| column[mark]));
    let settle = |(cell, column): (&Value, usize)| {
        let has_point = cell.as_str()?.contains('.');
        let mark = match (seen[column], in_file) {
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
