//! Marks that are drawn `as field` make a solution a table, with a record for each picture row.

use std::collections::{BTreeMap, BTreeSet};

use crate::matrix::OptionId;
use crate::model::picture::{Axis, Picture};
use crate::model::{Model, Style};
use crate::value::Value;

/// Each field's name with its value, in the order of the picture's columns.
pub type Record = Vec<(String, Value)>;

fn heading(picture: &Picture, column: usize) -> String {
    match &picture.columns {
        Axis::Headings(headings) => headings[column].clone(),
        Axis::Numbers { first, .. } => (first + column as i64).to_string(),
    }
}

/// The name of every field that some option draws.
pub fn names(model: &Model) -> Vec<String> {
    let Some(picture) = model.picture() else {
        return Vec::new();
    };
    let mut strokes = picture.drawn.strokes.iter();
    let options = match strokes.any(|stroke| stroke.style == Style::Field) {
        true => 0..model.own_options() as OptionId,
        false => 0..0,
    };
    let marks = options.flat_map(|option| picture.marks(option));
    let fields = marks.filter(|mark| mark.style == Style::Field);
    let columns = BTreeSet::from_iter(fields.map(|mark| mark.column));
    columns
        .iter()
        .map(|&column| heading(picture, column))
        .collect()
}

/// Where several chosen options fill one field, its value is the list of theirs.
pub fn records(model: &Model, options: &[OptionId]) -> Vec<Record> {
    let Some(picture) = model.picture() else {
        return Vec::new();
    };
    let mut rows = BTreeMap::<_, BTreeMap<_, Vec<Value>>>::new();
    let marks = options.iter().flat_map(|&option| picture.marks(option));
    for mark in marks.filter(|mark| mark.style == Style::Field) {
        let row = rows.entry((mark.layer, mark.row)).or_default();
        row.entry(mark.column).or_default().push(mark.value);
    }
    let field = |(column, values): (usize, Vec<Value>)| match &values[..] {
        [only] => (heading(picture, column), only.clone()),
        _ => (heading(picture, column), Value::list(values)),
    };
    let record = |row: BTreeMap<_, _>| row.into_iter().map(field).collect();
    rows.into_values().map(record).collect()
}
