//! A grid as files hold it: among titles, comments and ratings, or as JSON.

use super::grid::{self, FOLDED_LENGTHS, Piece};
use super::{Builder, Loader, json};
use crate::source::{Diagnostic, FileId, Span};
use crate::value::{Evaluated, Grid, Value};

/// A remark, and not a row that starts with a `#` cell.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim();
    let has_word = || {
        line.split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word.chars().count() >= 3)
    };
    let is_remark = line.strip_prefix(['#', '%', ';']).is_some_and(|rest| {
        let is_tag = rest.starts_with(char::is_alphabetic)
            && !rest.contains(['#', ';'])
            && !rest.contains("..");
        rest.is_empty()
            || has_word() && (rest.starts_with(' ') || is_tag)
            || line.starts_with('#') && folded_field(rest).is_some()
    });
    is_remark || line.starts_with("//") || line.starts_with("```") || line.starts_with("sep=")
}

/// A title or a note: it has a word, which a row of one-character cells has not.
pub fn is_prose(line: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().count() >= 3
            && word.chars().all(char::is_alphabetic)
            && word.chars().any(|letter| letter != 'x' && letter != 'X')
    };
    let line = line.trim();
    let is_bare_row =
        !line.contains([' ', ',', ';', ':', '[', '\t']) && line.contains(['.', '_', '?', '#', '-']);
    !is_bare_row
        && line
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| {
                is_word(word)
                    && (word.chars().any(char::is_lowercase)
                        || line.contains([' ', ':']) && !line.contains(['.', '|']))
            })
}

/// A rule with corners or joints of other marks, such as `*-----*` or `|:--|:--|`.
pub fn is_frame(line: &str) -> bool {
    line.contains("--")
        && line.contains(['*', '.', ':', '\''])
        && line.chars().all(|letter| "-=+|*.:' ".contains(letter))
        && line.matches('-').count() * 2 > line.trim().len()
}

/// The first field of a line that is a whole grid by itself.
pub fn folded_field(line: &str) -> Option<&str> {
    let mut fields = line.split([' ', '\t', ',', ';', '"', ':', '|']);
    fields.find(|field| {
        field.len() >= FOLDED_LENGTHS[0] && FOLDED_LENGTHS.contains(&field.chars().count())
    })
}

pub fn is_json(text: &str) -> bool {
    match text.trim_start().as_bytes() {
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [b'[' | b'"' | b'0'..=b'9', ..] | [b'n', b'u', b'l', b'l', ..]
        ),
        [b'{', rest @ ..] => rest.trim_ascii_start().starts_with(b"\""),
        _ => false,
    }
}

impl Loader<'_> {
    /// Reads a text as the value of the grid param `param`, whose default may be square.
    pub fn saved_grid(&mut self, file: FileId, param: &str, is_square: bool) -> Evaluated {
        let text = self.sources.file(file).text.clone();
        let whole = Piece {
            text: &text,
            span: Some(Span::new(file, 0..text.len())),
        };
        let is_cell = |byte: u8| matches!(byte, b'.' | b'0'..=b'9' | b'A'..=b'Z');
        if FOLDED_LENGTHS.contains(&text.len())
            && text.bytes().fold(true, |all, byte| all & is_cell(byte))
        {
            let cell = |(at, byte)| {
                if byte == b'.' {
                    Value::None
                } else {
                    Value::Text(crate::value::Text::letter(
                        byte,
                        Span::new(file, at..at + 1),
                    ))
                }
            };
            return Ok(grid::folded(text.bytes().enumerate().map(cell).collect()).into());
        }
        grid::check_size(&text, self.limits)?;
        if is_json(&text) {
            let value = json::read(&mut Builder::new(
                file,
                &text,
                self.limits,
                self.control,
                self.warnings,
            ))?;
            return self.grid_of_json(&value, param).unwrap_or_else(|| {
                let error = Diagnostic::error("bad-data", "this JSON is not a grid");
                Err(whole.blame(
                    error.help(format!(
                        "give a list of rows of one length, or an object with one under \"{param}\""
                    )),
                    "here",
                ))
            });
        }
        let read = among_remarks(whole);
        let is_odd = is_square
            && !read
                .as_ref()
                .is_ok_and(|grid| grid.rows() == grid.cols() && !has_title(grid));
        is_odd
            .then(|| in_sheet(whole))
            .flatten()
            .map_or(read, Ok)
            .map(Value::from)
    }

    fn grid_of_json(&self, value: &Value, param: &str) -> Option<Evaluated> {
        let cell = |value: &Value| match value {
            Value::None => Some(Value::None),
            Value::Text(_) | Value::Int(..) => Some(
                Piece {
                    text: &value.to_text(),
                    span: value.origin(),
                }
                .cell(),
            ),
            _ => None,
        };
        let cells = |row: &[Value]| row.iter().map(cell).collect::<Option<Vec<_>>>();
        let grid = match value {
            Value::Text(text) => {
                return Some(grid::grid(
                    text,
                    value.origin(),
                    None,
                    self.sources,
                    self.limits,
                ));
            }
            Value::Map(map) => {
                let mut lists = map
                    .values()
                    .iter()
                    .filter(|value| matches!(value, Value::List(_)));
                let only = lists.next().filter(|_| lists.next().is_none());
                return self.grid_of_json(map.get(&param.into()).or(only)?, param);
            }
            Value::List(rows) => match rows.first()? {
                Value::List(first) => {
                    let row = |row: &Value| match row {
                        Value::List(row) if row.len() == first.len() => cells(row),
                        _ => None,
                    };
                    Grid::new(
                        rows.len(),
                        first.len(),
                        rows.iter().map(row).collect::<Option<Vec<_>>>()?.concat(),
                    )
                }
                Value::Text(first) if first.len() > 2 => {
                    let lines = rows.iter().map(|row| {
                        row.as_str().map(|text| Piece {
                            text,
                            span: row.origin(),
                        })
                    });
                    return Some(grid::read(&lines.collect::<Option<Vec<_>>>()?).map(Value::from));
                }
                _ => grid::folded(cells(rows).filter(|cells| grid::is_square(cells.len()))?),
            },
            _ => return None,
        };
        Some(Ok(grid.into()))
    }
}

/// Whether the first row holds only words, in its first cell.
fn has_title(grid: &Grid) -> bool {
    grid.cells()[..grid.cols()]
        .split_first()
        .is_some_and(|(first, rest)| {
            first.as_str().is_some_and(is_prose)
                && rest.iter().all(|cell| matches!(cell, Value::None))
        })
}

/// Lines are passed over only if the text is no square grid with them.
fn among_remarks(whole: Piece) -> Evaluated<Grid> {
    let lines = Vec::from_iter(whole.lines());
    let mut rows = lines.clone();
    rows.retain(|line| {
        !is_comment(line.text) && !is_frame(line.text) && !line.text.trim_matches(' ').is_empty()
    });
    let folded = Vec::from_iter(
        rows.iter()
            .filter_map(|line| Some(line.part(folded_field(line.text)?))),
    );
    match folded[..] {
        [only] => return Ok(grid::folded(only.characters().map(Piece::cell).collect())),
        [first, second, ..] if folded.len() != first.text.chars().count() => {
            let error = Diagnostic::error("several-grids", "this file holds several grids")
                .help("answer them all with `--each NAME=FILE`");
            return Err(second.blame(error, "the second"));
        }
        _ => {}
    }
    let as_typed = grid::read(&lines);
    if as_typed
        .as_ref()
        .is_ok_and(|grid| grid.rows() == grid.cols())
    {
        return as_typed;
    }
    // A row of headings that fits the table is part of it.
    let has_words = as_typed.is_ok()
        && rows
            .iter()
            .all(|line| line.text.trim().contains([' ', ',', ';', '\t']));
    let is_size = |line: &Piece| {
        rows.len() > 2
            && line.text.trim().parse() == Ok(rows.len() - 1)
            && line.text.trim().len() < rows[1].text.trim().len()
    };
    let start = rows
        .iter()
        .position(|line| has_words || !is_prose(line.text) && !is_size(line))
        .unwrap_or(0);
    let body = &rows[start..];
    let end = body
        .iter()
        .position(|line| !has_words && is_prose(line.text))
        .unwrap_or(body.len());
    let is_section =
        |line: &Piece| line.text.starts_with('[') || line.text.to_lowercase().contains("solution");
    let is_footnote =
        body.get(end).is_none_or(is_section) || body[end..].iter().all(|line| is_prose(line.text));
    match (grid::read(&body[..end]), as_typed) {
        (Ok(grid), as_typed)
            if end > 0 && is_footnote && (as_typed.is_err() || grid.rows() == grid.cols()) =>
        {
            Ok(grid)
        }
        (Err(error), Err(_)) if end > 0 => Err(error),
        (_, as_typed) => as_typed,
    }
}

/// The square in a spreadsheet's export, which may have titles, and empty rows and columns to spare.
fn in_sheet(whole: Piece) -> Option<Grid> {
    let separator = ['\t', ';', ',']
        .into_iter()
        .find(|&mark| whole.text.contains(mark))?;
    let is_empty = |line: &Piece| line.text.trim_matches([separator, ' ']).is_empty();
    let lines = Vec::from_iter(
        whole
            .lines()
            .filter(|line| !line.text.is_empty() && !is_comment(line.text)),
    );
    let body = &lines[lines
        .iter()
        .rposition(|line| is_prose(line.text))
        .map_or(0, |title| title + 1)..];
    let filled = Vec::from_iter(body.iter().copied().filter(|line| !is_empty(line)));
    let after_gap =
        &body[usize::from(body.len() < lines.len() && body.first().is_some_and(is_empty))..];
    let mut readings = [body, after_gap, &filled].into_iter().filter_map(|rows| {
        let grid = grid::read(rows)
            .ok()
            .filter(|grid| grid.rows() == rows.len() && grid.cols() > 0)?;
        let (side, rows) = (grid.rows(), grid.cells().chunks(grid.cols()));
        let is_spare = |row: &[Value]| matches!(row.get(side..), Some([] | [Value::None]));
        rows.clone()
            .all(is_spare)
            .then(|| grid::folded(rows.flat_map(|row| &row[..side]).cloned().collect()))
    });
    readings
        .next()
        .filter(|first| readings.all(|other| other == *first))
}
