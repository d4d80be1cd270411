//! Where a panel's cells lie on the page, and how large their text is.

use smallvec::smallvec;
use unicode_width::UnicodeWidthStr;

use crate::model::Lattice;
use crate::report::picture::drawing::{PADDING, TABLE_ROW, TEXT_FONT, text_width};
use crate::report::picture::panel::{Panel, Role, Square};
use crate::report::picture::tiling::{Bounds, Corners, Point, Tiling};

const CELL: usize = 40;
/// A cell that has room for a note beside its value.
const NOTED_CELL: usize = 50;
/// A row or column of dots.
const THIN: usize = 4;
const BOARD_FONT: usize = 22;
/// Half of the width of each.
const HEXAGON: usize = 26;
const TRIANGLE: usize = 33;
/// Bold text is this much wider, in hundredths.
const BOLD_WIDTH: usize = 114;

pub struct Frame {
    pub shape: Shape,
    pub font: usize,
}

pub enum Shape {
    /// The edges of the columns, and of the rows.
    Squares { xs: Vec<usize>, ys: Vec<usize> },
    /// `unit` is a step across and one down.
    Tiles {
        tiling: Tiling,
        bounds: Bounds,
        unit: Point,
    },
}

impl Frame {
    /// `has_pencil_marks` says that candidates are drawn small, and need no room as text.
    pub fn new(panels: &[Panel], has_pencil_marks: bool) -> Self {
        let first = &panels[0];
        let is_text = |square: &Square| square.role != Role::Undecided || !has_pencil_marks;
        let squares = || panels.iter().flat_map(|panel| &panel.squares);
        let is_short = squares().all(|square| !is_text(square) || square.text.width() <= 2);
        let font = match is_short && !first.is_table {
            true => BOARD_FONT,
            false => TEXT_FONT,
        };
        let mut needs = vec![0; first.width];
        for (at, square) in squares().enumerate() {
            if font == TEXT_FONT && is_text(square) {
                let need = &mut needs[at % first.width];
                *need = (label_width(square, font) + 2 * PADDING).max(*need);
            }
        }
        let has_notes =
            squares().any(|square| !square.note.is_empty() && square.role != Role::Shown);
        let cell = if has_notes { NOTED_CELL } else { CELL };
        let widest = needs.iter().copied().max().unwrap_or(0);
        let shape = match first.tiling.lattice {
            Lattice::Square if first.is_table => Shape::Squares {
                xs: edges(needs.into_iter().map(|need| need.max(CELL))),
                ys: edges((0..first.height()).map(|_| TABLE_ROW)),
            },
            Lattice::Square => {
                let lengths = |axis, count, usual: usize| {
                    edges((0..count).map(|at| match first.is_thin(axis, at) {
                        true => THIN,
                        false if first.is_thin(axis, at + 1) => usual - THIN,
                        false => usual,
                    }))
                };
                Shape::Squares {
                    xs: lengths(1, first.width, cell.max(widest)),
                    ys: lengths(0, first.height(), cell),
                }
            }
            Lattice::Hex => Shape::tiles(panels, (HEXAGON * cell / CELL).max(widest / 2)),
            Lattice::Tri => Shape::tiles(panels, (TRIANGLE * cell / CELL).max(widest * 3 / 4)),
        };
        Self { shape, font }
    }

    pub fn size(&self) -> Point {
        match &self.shape {
            Shape::Squares { xs, ys } => [xs, ys].map(|edges| edges[edges.len() - 1]),
            Shape::Tiles { bounds, .. } => self.on_page([bounds.right, bounds.bottom]),
        }
    }

    /// A point of the tiling, or the corner of a column and a row of squares.
    pub fn on_page(&self, [x, y]: Point) -> Point {
        match &self.shape {
            Shape::Squares { xs, ys } => [xs[x], ys[y]],
            Shape::Tiles { bounds, unit, .. } => [(x - bounds.left) * unit[0], y * unit[1]],
        }
    }

    pub fn centre(&self, cell @ [row, column]: [usize; 2]) -> Point {
        match &self.shape {
            Shape::Squares { xs, ys } => [
                xs[column].midpoint(xs[column + 1]),
                ys[row].midpoint(ys[row + 1]),
            ],
            Shape::Tiles { tiling, .. } => self.on_page(tiling.centre(cell)),
        }
    }

    pub fn corners(&self, cell @ [y, x]: [usize; 2]) -> Corners {
        let corners = match &self.shape {
            Shape::Squares { .. } => smallvec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]],
            Shape::Tiles { tiling, .. } => tiling.corners(cell),
        };
        corners.into_iter().map(|at| self.on_page(at)).collect()
    }

    /// The width and height of a box about a cell's centre that lies within it.
    pub fn room(&self, [row, column]: [usize; 2]) -> Point {
        match &self.shape {
            Shape::Squares { xs, ys } => [xs[column + 1] - xs[column], ys[row + 1] - ys[row]],
            Shape::Tiles { tiling, unit, .. } if tiling.lattice == Lattice::Hex => {
                [unit[0] * 3 / 2; 2]
            }
            Shape::Tiles { unit, .. } => [unit[1] * 3 / 2; 2],
        }
    }
}

impl Shape {
    fn tiles(panels: &[Panel], half_width: usize) -> Self {
        let down = (half_width as f64 / 3_f64.sqrt()).round();
        Self::Tiles {
            tiling: panels[0].tiling,
            bounds: Bounds::of(panels),
            unit: [half_width, down as usize],
        }
    }
}

fn label_width(square: &Square, font: usize) -> usize {
    let width = text_width(&square.text, font);
    match square.role {
        Role::Given | Role::Heading => width * BOLD_WIDTH / 100,
        _ => width,
    }
}

/// Where each of these lengths starts, and where the last ends.
fn edges(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut edges = vec![0];
    for length in lengths {
        edges.push(edges[edges.len() - 1] + length);
    }
    edges
}
