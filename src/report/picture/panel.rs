//! One layer of a picture as squares and walls, for the text and SVG writers.

use std::borrow::Cow;

use super::canvas::{Canvas, Content, Region};
use super::fill;
use crate::model::Axis;
use crate::source::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Empty,
    Chosen,
    Given,
    Heading,
}

/// A cell or heading as it is shown.
pub struct Square<'a> {
    pub text: Cow<'a, str>,
    pub region: Region,
    pub fill: Option<usize>,
    pub role: Role,
}

pub struct Panel<'a> {
    pub caption: Option<String>,
    pub width: usize,
    pub squares: Vec<Square<'a>>,
    /// The first row and column are then headings.
    pub is_table: bool,
}

impl<'a> Panel<'a> {
    fn with_headings(self, rows: &'a Axis, columns: &'a Axis) -> Self {
        let heading = |text| Square {
            text,
            region: Region::Open,
            fill: None,
            role: Role::Heading,
        };
        let mut squares = vec![heading("".into())];
        squares.extend((0..columns.len()).map(|at| heading(title(columns, at))));
        for (at, mut square) in self.squares.into_iter().enumerate() {
            if at % self.width == 0 {
                squares.push(heading(title(rows, at / self.width)));
            }
            if square.region == Region::Outside {
                square.region = Region::Open;
            }
            squares.push(square);
        }
        let width = self.width + 1;
        Self {
            width,
            squares,
            ..self
        }
    }

    pub fn height(&self) -> usize {
        self.squares.len() / self.width
    }

    /// A place before the first row or column is written as `usize::MAX`.
    pub fn square(&self, row: usize, column: usize) -> Option<&Square<'a>> {
        (row < self.height() && column < self.width)
            .then(|| &self.squares[row * self.width + column])
    }

    pub fn region(&self, row: usize, column: usize) -> Region {
        let square = self.square(row, column);
        square.map_or(Region::Outside, |square| square.region)
    }

    pub fn wall_above(&self, row: usize, column: usize) -> bool {
        (self.is_table && row == 1 && column < self.width)
            || self.region(row, column) != self.region(row.wrapping_sub(1), column)
    }

    pub fn wall_left(&self, row: usize, column: usize) -> bool {
        (self.is_table && column == 1 && row < self.height())
            || self.region(row, column) != self.region(row, column.wrapping_sub(1))
    }
}

fn title(axis: &Axis, at: usize) -> Cow<'_, str> {
    match axis {
        Axis::Numbers { first, .. } => (first + at as i64).to_string().into(),
        Axis::Headings(headings) => printable(&headings[at]),
    }
}

impl Canvas {
    /// Each layer as a flat board or table, with its caption.
    pub(super) fn panels(&self) -> Vec<Panel<'_>> {
        let fills = fill::choose(self);
        let area = self.rows.len() * self.columns.len();
        let layers = self.cells.chunks(area).enumerate();
        let panels = layers.map(|(layer, cells)| {
            let squares = cells.iter().map(|&cell| Square {
                text: self.text(cell, ", "),
                region: cell.region,
                fill: fills.get(&cell.region).copied(),
                role: match (cell.content, cell.given) {
                    (Content::Empty, _) => Role::Empty,
                    (_, true) => Role::Given,
                    (_, false) => Role::Chosen,
                },
            });
            let panel = Panel {
                caption: self.layers.as_ref().map(|axis| match axis {
                    Axis::Numbers { .. } => format!("layer {}", title(axis, layer)),
                    Axis::Headings(_) => title(axis, layer).into_owned(),
                }),
                width: self.columns.len(),
                squares: squares.collect(),
                is_table: self.is_table(),
            };
            match panel.is_table {
                true => panel.with_headings(&self.rows, &self.columns),
                false => panel,
            }
        });
        panels.collect()
    }
}
