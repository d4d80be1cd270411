//! A grid in a spreadsheet, which may have titles, and empty rows and columns to spare.

use super::field::Field;
use super::grid::{self, Piece};
use super::saved_grid::{among_remarks, folded_field, is_comment, is_prose};
use super::sheet::Sheet;
use crate::source::{FileId, Span};
use crate::value::{Evaluated, Grid, Value};

/// Whether a grid is square, and its first row is no title.
pub fn is_bare_square(grid: &Grid) -> bool {
    let has_title = grid.cells()[..grid.cols()]
        .split_first()
        .is_some_and(|(first, rest)| first.as_str().is_some_and(is_prose) && is_empty(rest));
    grid.rows() == grid.cols() && !has_title
}

fn is_empty(cells: &[Value]) -> bool {
    cells.iter().all(|cell| matches!(cell, Value::None))
}

/// The square in a sheet that was saved as text.
pub fn in_export(whole: Piece) -> Option<Grid> {
    let separator = ['\t', ';', ',']
        .into_iter()
        .find(|&mark| whole.text.contains(mark))?;
    let lines = whole
        .lines()
        .filter(|line| !line.text.is_empty() && !is_comment(line.text));
    square_among(&Vec::from_iter(
        lines.map(|line| grid::fields(line, separator)),
    ))
}

/// `file` is the sheet's listing.
pub fn in_workbook(sheet: &Sheet, file: FileId, is_square: bool) -> Evaluated<Grid> {
    let rows = (0..sheet.height()).map(|row| Vec::from_iter(sheet.fields(row)));
    let rows = Vec::from_iter(rows);
    if let Some(texts) = typed_as_text(&rows) {
        let lines = texts
            .into_iter()
            .flat_map(|field| piece(field, file).lines());
        return among_remarks(&Vec::from_iter(lines));
    }
    let cells =
        |row: &Vec<Field>| Vec::from_iter(row.iter().map(|field| piece(field, file).cell()));
    let rows = Vec::from_iter(rows.iter().map(cells));
    let as_typed = match &rows[..] {
        [only] if grid::is_square(only.len()) => grid::folded(only.clone()),
        _ => Grid::new(rows.len(), rows[0].len(), rows.concat()),
    };
    let is_titled = rows
        .iter()
        .flatten()
        .any(|cell| cell.as_str().is_some_and(is_prose));
    let is_odd = is_square && (is_titled || !is_bare_square(&as_typed));
    Ok(is_odd
        .then(|| square_among(&rows))
        .flatten()
        .unwrap_or(as_typed))
}

fn piece<'a>(field: &'a Field, file: FileId) -> Piece<'a> {
    Piece {
        text: &field.text,
        span: Some(Span::new(file, field.place.clone())),
    }
}

/// The cells that hold the grid, if each holds a whole row of it or all of it.
fn typed_as_text<'a>(rows: &'a [Vec<Field<'a>>]) -> Option<Vec<&'a Field<'a>>> {
    let is_whole = |field: &&Field| folded_field(&field.text).is_some();
    let wholes = Vec::from_iter(rows.iter().filter_map(|row| row.iter().find(is_whole)));
    if !wholes.is_empty() {
        return Some(wholes);
    }
    // The last column is never empty, so this asks whether it is the only one in use.
    let is_alone = |row: &Vec<Field>| !row.iter().rev().skip(1).any(Field::is_filled);
    let last = rows.iter().filter_map(|row| row.last());
    rows.iter().all(is_alone).then(|| last.collect())
}

/// The square below the last title, if there is just one way to take it.
fn square_among(rows: &[Vec<Value>]) -> Option<Grid> {
    let is_title = |row: &Vec<Value>| {
        let mut texts = row.iter().filter_map(Value::as_str);
        texts.any(|text| is_prose(text) || text.len() > 1 && is_comment(text))
    };
    let start = rows.iter().rposition(is_title).map_or(0, |title| title + 1);
    let body = Vec::from_iter(rows[start..].iter().map(Vec::as_slice));
    let has_gap = start > 0 && body.first().is_some_and(|row| is_empty(row));
    let filled = Vec::from_iter(body.iter().copied().filter(|row| !is_empty(row)));
    let readings = [&body[..], &body[usize::from(has_gap)..], &filled];
    let mut squares = readings.into_iter().filter_map(|rows| {
        let side = rows.len();
        let fits = |row: &&[Value]| matches!(row.get(side..), Some([] | [Value::None]));
        let cells = rows.iter().flat_map(|row| &row[..side]).cloned();
        (side > 0 && rows.iter().all(fits)).then(|| grid::folded(cells.collect()))
    });
    squares
        .next()
        .filter(|first| squares.all(|other| other == *first))
}
