//! A grid as files hold it: among titles, comments and ratings, or as JSON or a program's list.

use super::grid::{self, FOLDED_LENGTHS, Piece};
use super::sheet_grid::{in_export, is_bare_square};
use super::{Loader, decimal, json, literal};
use crate::source::{Diagnostic, FileId, Limits, Span};
use crate::value::{Evaluated, Grid, Value};

/// What people type in place of `|` between the blocks of a row.
const WALLS: [char; 4] = ['!', ':', '/', '\\'];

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
    let mut fields = line.split([' ', '\t', ',', ';', '"', '\'', ':', '|']);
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
        let json = is_json(&text).then(|| json::read(&mut self.builder(file, &text)));
        if let Some(Ok(value)) = &json {
            return self.grid_of_json(value, param).unwrap_or_else(|| {
                let help = format!(
                    "give a list of rows of one length, or an object with one under \"{param}\""
                );
                let error = Diagnostic::error("bad-data", "this JSON is not a grid").help(help);
                Err(whole.blame(error, "here"))
            });
        }
        if let Some(grid) = in_program(whole, self.limits) {
            return grid.map(|grid| without_points(&grid).unwrap_or(grid).into());
        }
        json.transpose()?;
        let lines = unquoted_lines(whole);
        let read = among_remarks(&lines);
        if is_square && let Some(grid) = between_walls(whole, &read) {
            return Ok(grid.into());
        }
        let is_odd = is_square && !read.as_ref().is_ok_and(is_bare_square);
        let other = || {
            in_export(whole).or_else(|| grid::square_of_tokens(&lines).filter(|_| read.is_err()))
        };
        let grid = is_odd.then(other).flatten();
        let grid = grid.map_or(read, Ok)?;
        let whole_numbers = is_square.then(|| without_points(&grid)).flatten();
        Ok(whole_numbers.unwrap_or(grid).into())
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

/// Lines are passed over only if the text is no square grid with them.
pub fn among_remarks(lines: &[Piece]) -> Evaluated<Grid> {
    let mut rows = lines.to_vec();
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
    let as_typed = grid::read(lines);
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

/// The grid that a program's list of rows holds. `None` if the text is no such list.
fn in_program(whole: Piece, limits: &Limits) -> Option<Evaluated<Grid>> {
    if !literal::is_literal(whole.text)
        || whole.text.lines().any(|line| folded_field(line).is_some())
    {
        return None;
    }
    let rows = match literal::rows(whole.text, literal::Flat::Grid, limits.list_len) {
        Ok(rows) => rows,
        // Brackets may also be cells of a grid, or a part of its title.
        Err(_)
            if !["[[", "((", "{{", "= "]
                .iter()
                .any(|sign| whole.text.contains(sign)) =>
        {
            return None;
        }
        Err(flaw) => {
            let error = Diagnostic::error("bad-data", flaw.message).help(literal::Flaw::HELP);
            return Some(Err(whole.part(flaw.part).blame(error, "here")));
        }
    };
    if rows.iter().all(|row| row.cells.len() == 1) {
        // A string for each row, unless these are cells in brackets.
        let lines = Vec::from_iter(rows.iter().map(|row| whole.part(row.cells[0])));
        return whole.text.contains(['"', '\'']).then(|| grid::read(&lines));
    }
    let cell = |text| match str::trim(text) {
        "None" | "null" | "nil" | "nan" | "NaN" => Value::None,
        other => whole.part(other).cell(),
    };
    let rows = rows.into_iter().map(|row| grid::Row {
        line: whole.part(row.text),
        cells: row.cells.into_iter().map(cell).collect(),
    });
    let rows = Vec::from_iter(rows);
    let is_grid = rows.len() > 1 || grid::is_square(rows[0].cells.len());
    is_grid.then(|| grid::fold_or_assemble(rows))
}

/// The lines of a text, or of the string that it is: one in triple quotes, or one for each line.
fn unquoted_lines(whole: Piece<'_>) -> Vec<Piece<'_>> {
    for quotes in ["\"\"\"", "'''"] {
        if let [_, inner, _] = Vec::from_iter(whole.text.split(quotes))[..] {
            return whole.part(inner).lines().collect();
        }
    }
    let lines = whole.lines().filter(|line| !line.text.trim().is_empty());
    let strings = lines.map(|line| {
        let quoted = line.text.trim().trim_end_matches(',');
        let inner = quoted.strip_prefix('"')?.strip_suffix('"')?;
        (inner.len() > 1 && !inner.contains('"')).then(|| line.part(inner))
    });
    let strings = strings
        .collect::<Option<Vec<_>>>()
        .filter(|rows| rows.len() > 1);
    strings.unwrap_or_else(|| whole.lines().collect())
}

/// numpy and pandas write every whole number as `5.` or `5.0` once a table has blanks or floats.
fn without_points(grid: &Grid) -> Option<Grid> {
    let whole = |cell: &Value| match cell.as_str() {
        None => Some(Value::None),
        Some(text) if text.contains('.') => {
            let number = decimal(text)?.as_int()?;
            Some(Value::from(number.to_string()).at(cell.origin()))
        }
        Some(_) => None,
    };
    let cells = grid.cells().iter().map(whole).collect::<Option<_>>()?;
    Some(Grid::new(grid.rows(), grid.cols(), cells))
}

/// The square that is left if a mark that every row has equally often is a wall, as `|` is.
fn between_walls(whole: Piece, as_typed: &Evaluated<Grid>) -> Option<Grid> {
    WALLS
        .into_iter()
        .filter(|&wall| whole.text.contains(wall))
        .find_map(|wall| {
            // The text keeps its length, so each cell keeps its place.
            let text = whole.text.replace(wall, "|");
            let is_rule =
                |line: &str| line.contains("--") && (grid::may_be_rule(line) || is_frame(line));
            let rows = whole.text.lines().zip(text.lines()).filter(|(_, line)| {
                !line.trim().is_empty() && !is_rule(line) && !is_comment(line) && !is_prose(line)
            });
            let mut counts = rows.map(|(row, _)| row.matches(wall).count());
            let count = counts.next().filter(|&count| count > 0)?;
            // A square with no rules in it may have the mark among its cells.
            let is_cell = as_typed.as_ref().is_ok_and(is_bare_square) && !text.lines().any(is_rule);
            if is_cell || counts.any(|other| other != count) {
                return None;
            }
            let walled = Piece {
                text: &text,
                span: whole.span,
            };
            among_remarks(&Vec::from_iter(walled.lines()))
                .ok()
                .filter(is_bare_square)
        })
}
