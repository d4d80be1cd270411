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
    pub note: String,
    pub is_shaded: bool,
    /// What lines join it to.
    pub links: u8,
}

pub struct Panel<'a> {
    pub caption: Option<String>,
    pub width: usize,
    pub squares: Vec<Square<'a>>,
    /// The first row and column are then headings.
    pub is_table: bool,
    /// The board then has no edge.
    pub is_lattice: bool,
    pub lines: Vec<Trail<'a>>,
}

/// As much of a line as lies in one layer.
pub struct Trail<'a> {
    pub name: &'a str,
    /// Rows and columns.
    pub points: Vec<[usize; 2]>,
}

impl<'a> Panel<'a> {
    fn with_headings(self, rows: &'a Axis, columns: &'a Axis) -> Self {
        let heading = |text| Square {
            text,
            region: Region::Open,
            fill: None,
            role: Role::Heading,
            note: String::new(),
            is_shaded: false,
            links: 0,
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
        match square.map_or(Region::Outside, |square| square.region) {
            Region::Open if self.is_lattice && !self.is_table => Region::Outside,
            region => region,
        }
    }

    pub fn links(&self, row: usize, column: usize) -> u8 {
        self.square(row, column).map_or(0, |square| square.links)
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

pub(super) fn title(axis: &Axis, at: usize) -> Cow<'_, str> {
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
        let links = self.links();
        let names_shades = self.overlay.has_several_shades();
        let square = |at: usize| {
            let cell = self.cells[at];
            let shade = self.overlay.shades.get(&at);
            let notes = self.overlay.notes.get(&at).into_iter().flatten();
            let links = links.get(&at).copied().unwrap_or(0);
            Square {
                text: match (cell.content, shade) {
                    (Content::Empty, Some(&label)) if names_shades => self.label_text(label).into(),
                    _ => self.text(cell, ", "),
                },
                region: cell.region,
                fill: fills.get(&cell.region).copied(),
                role: match cell.content {
                    Content::Empty if !cell.given => Role::Empty,
                    _ if cell.given => Role::Given,
                    _ => Role::Chosen,
                },
                note: Vec::from_iter(notes.map(|&label| self.label_text(label))).join(" "),
                is_shaded: shade.is_some(),
                links,
            }
        };
        let panels = (0..self.cells.len() / area).map(|layer| {
            let squares = (layer * area..(layer + 1) * area).map(square);
            let panel = Panel {
                caption: self.layers.as_ref().map(|axis| match axis {
                    Axis::Numbers { .. } => format!("layer {}", title(axis, layer)),
                    Axis::Headings(_) => title(axis, layer).into_owned(),
                }),
                width: self.columns.len(),
                squares: squares.collect(),
                is_table: self.is_table(),
                is_lattice: self.is_lattice,
                lines: self.trails(layer),
            };
            match panel.is_table {
                true => panel.with_headings(&self.rows, &self.columns),
                false => panel,
            }
        });
        panels.collect()
    }

    fn trails(&self, layer: usize) -> Vec<Trail<'_>> {
        let headings = usize::from(self.is_table());
        let mut trails = Vec::new();
        for line in &self.overlay.lines {
            let positions = Vec::from_iter(line.cells.iter().map(|&at| self.position(at)));
            let stretches = positions.split(|&[own, ..]| own != layer);
            trails.extend(
                stretches
                    .filter(|stretch| !stretch.is_empty())
                    .map(|stretch| Trail {
                        name: self.label_text(line.label),
                        points: Vec::from_iter(
                            stretch
                                .iter()
                                .map(|[_, row, column]| [row + headings, column + headings]),
                        ),
                    }),
            );
        }
        trails
    }
}
