//! One layer of a picture as squares and walls, for the text and SVG writers.

use std::borrow::Cow;

use super::canvas::{Canvas, Content, Dots, Region, Source};
use super::fill::{Fill, Parts};
use super::keys::Keys;
use super::overlay::{UP_LEFT, UP_RIGHT, pencilled};
use super::tiling::Tiling;
use crate::model::Axis;
use crate::source::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Empty,
    Chosen,
    Given,
    /// Only `show` draws here.
    Shown,
    /// Its text is its candidates.
    Undecided,
    Heading,
}

/// A cell or heading as it is shown.
#[derive(Default)]
pub struct Square<'a> {
    pub text: Cow<'a, str>,
    /// Whether a plain mark is here, even one with no text.
    pub is_written: bool,
    pub region: Region,
    pub cage: Region,
    pub fill: Option<Fill>,
    pub role: Role,
    pub note: String,
    pub is_shaded: bool,
    /// What lines join it to.
    pub links: u8,
    /// The same without the lines that are candidates.
    pub sure_links: u8,
    pub candidates: Vec<&'a str>,
}

impl Square<'_> {
    /// A note such as `16\23` that has its cell to itself is two numbers, on either side of a diagonal.
    pub fn split_note(&self) -> Option<[&str; 2]> {
        let halves = <[&str; 2]>::from(self.note.split_once('\\')?);
        let is_number = |half: &&str| half.bytes().all(|byte| byte.is_ascii_digit());
        (self.text.is_empty() && halves.iter().all(is_number)).then_some(halves)
    }

    /// Whether it holds only a note, and no option could add to that.
    pub fn is_note_alone(&self) -> bool {
        self.role == Role::Shown && self.text.is_empty() && !self.note.is_empty()
    }

    pub fn has_words(&self) -> bool {
        !(self.text.is_empty() && self.note.is_empty())
    }

    /// A mark with no text and no walls has only its ink to show.
    pub fn is_blot(&self) -> bool {
        matches!(self.role, Role::Chosen | Role::Shown)
            && self.is_written
            && self.text.is_empty()
            && self.region == Region::Open
    }
}

pub struct Panel<'a> {
    pub caption: Option<String>,
    pub width: usize,
    pub squares: Vec<Square<'a>>,
    /// The first row and column are then headings.
    pub is_table: bool,
    pub tiling: Tiling,
    /// The board then has no edge.
    pub dots: Option<Dots>,
    pub lines: Vec<Trail<'a>>,
}

/// As much of a line as lies in one layer.
pub struct Trail<'a> {
    pub name: &'a str,
    pub is_sure: bool,
    /// Rows and columns.
    pub points: Vec<[usize; 2]>,
}

impl<'a> Panel<'a> {
    fn with_headings(self, rows: &'a Axis, columns: &'a Axis) -> Self {
        let heading = |text| Square {
            text,
            role: Role::Heading,
            ..Square::default()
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

    /// The squares that are not outside, with their rows and columns.
    pub fn board(&self) -> impl Iterator<Item = ([usize; 2], &Square<'a>)> {
        let squares = self.squares.iter().enumerate();
        let squares = squares.filter(|(_, square)| square.region != Region::Outside);
        squares.map(|(at, square)| ([at / self.width, at % self.width], square))
    }

    /// Whether a row (axis 0) or a column (axis 1) is only the line between two of cells.
    pub fn is_thin(&self, axis: usize, at: usize) -> bool {
        matches!(self.dots, Some(Dots::AtCorners(first)) if at % 2 == first[axis])
    }

    pub fn cage(&self, row: usize, column: usize) -> Region {
        let square = self.square(row, column);
        square.map_or(Region::Open, |square| square.cage)
    }

    pub fn region(&self, row: usize, column: usize) -> Region {
        let square = self.square(row, column);
        match square.map_or(Region::Outside, |square| square.region) {
            Region::Open if self.dots.is_some() && !self.is_table => Region::Outside,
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
    pub(super) fn panels<'a>(&'a self, keys: &'a Keys) -> Vec<Panel<'a>> {
        let parts = Parts::of(self);
        let fills = parts.fills();
        let numbered = parts.numbered();
        let area = self.rows.len() * self.columns.len();
        let links = self.links(true);
        let sure_links = self.links(false);
        let names_shades = self.overlay.has_several_shades();
        let square = |at: usize| {
            let cell = self.cells[at];
            let shade = self.overlay.shades.get(&at);
            let notes = self.overlay.notes.get(&at).into_iter().flatten();
            let notes = notes.map(|&label| self.label_text(label));
            let candidates = self.candidates(at, keys);
            let text = match (cell.content, shade, numbered.get(&cell.region)) {
                (.., Some(name)) => name.clone().into(),
                (Content::Empty, Some(&label), _) if names_shades => self.label_text(label).into(),
                _ => self.text(cell, ", "),
            };
            let is_written = cell.content != Content::Empty;
            Square {
                role: match cell.source {
                    Source::Given => Role::Given,
                    _ if text.is_empty() && !candidates.is_empty() => Role::Undecided,
                    Source::Shown => Role::Shown,
                    Source::Chosen if is_written => Role::Chosen,
                    Source::Chosen => Role::Empty,
                },
                text: match (candidates.is_empty(), text.is_empty()) {
                    (true, _) => text,
                    (false, true) => pencilled(&candidates).into(),
                    (false, false) => text + "?",
                },
                is_written,
                region: cell.region,
                cage: self.overlay.cages.get(&at).copied().unwrap_or_default(),
                fill: fills.get(&cell.region).copied(),
                note: Vec::from_iter(notes.filter(|note| !note.is_empty())).join(" "),
                is_shaded: shade.is_some(),
                links: links.get(&at).copied().unwrap_or(0),
                sure_links: sure_links.get(&at).copied().unwrap_or(0),
                candidates,
            }
        };
        // Walls, headings and slanting lines need the room that thin rows and columns lack.
        let needs_room = || {
            self.is_table()
                || !self.tiling.is_square()
                || self.cells.iter().any(|cell| cell.region.is_enclosed())
                || links.values().any(|own| own & (UP_LEFT | UP_RIGHT) != 0)
        };
        let dots = (self.dots).map(|dots| if needs_room() { Dots::Everywhere } else { dots });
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
                tiling: self.tiling,
                dots,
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
                        is_sure: line.is_sure,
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
