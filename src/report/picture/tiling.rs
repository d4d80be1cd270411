//! Where hexagons and triangles lie.
//!
//! Points are whole numbers. A step across is half a cell's width, and a step down is a third of
//! the distance between rows. On both lattices the shapes are regular if the first is √3 times
//! the second.

use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::canvas::Region;
use super::panel::Panel;
use crate::eval::points_up;
use crate::model::Lattice;

/// Across and down.
pub type Point = [usize; 2];
/// Clockwise.
pub type Corners = SmallVec<[Point; 6]>;

pub const STEPS_PER_ROW: usize = 3;

/// Cells are known by their row and column, from 0.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub lattice: Lattice,
    /// Whether the first triangle points down.
    pub is_flipped: bool,
}

impl Tiling {
    pub fn is_square(self) -> bool {
        self.lattice == Lattice::Square
    }

    /// The cells that share a side with one. A place before the first is `usize::MAX`.
    pub fn around(self, [row, column]: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let shift = i64::from(self.is_flipped);
        let around = self
            .lattice
            .around([0, row as i64 + shift, column as i64], 2);
        around.map(move |[_, row, column]| [(row - shift) as usize, column as usize])
    }

    pub fn points_down(self, [row, column]: [usize; 2]) -> bool {
        self.lattice == Lattice::Tri && points_up(row as i64, column as i64) == self.is_flipped
    }

    pub fn centre(self, cell @ [row, column]: [usize; 2]) -> Point {
        let top = STEPS_PER_ROW * row;
        match self.lattice {
            Lattice::Hex => [2 * column + row + 1, top + 2],
            _ if self.points_down(cell) => [column + 1, top + 1],
            _ => [column + 1, top + 2],
        }
    }

    pub fn corners(self, cell: [usize; 2]) -> Corners {
        let [x, y] = self.centre(cell);
        match self.lattice {
            Lattice::Hex => smallvec![
                [x, y - 2],
                [x + 1, y - 1],
                [x + 1, y + 1],
                [x, y + 2],
                [x - 1, y + 1],
                [x - 1, y - 1],
            ],
            _ if self.points_down(cell) => smallvec![[x - 1, y - 1], [x + 1, y - 1], [x, y + 2]],
            _ => smallvec![[x, y - 2], [x + 1, y + 1], [x - 1, y + 1]],
        }
    }
}

/// Each corner with the next.
pub fn sides(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

/// The least box that holds the boards of all the panels, which starts at the top.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Bounds {
    pub fn of(panels: &[Panel]) -> Self {
        let corners = || {
            panels
                .iter()
                .flat_map(|panel| (panel.board()).flat_map(|(cell, _)| panel.tiling.corners(cell)))
        };
        Self {
            left: corners().map(|[x, _]| x).min().unwrap_or(0),
            right: corners().map(|[x, _]| x).max().unwrap_or(0),
            bottom: corners().map(|[_, y]| y).max().unwrap_or(0),
        }
    }
}

/// What lies on the two sides of an edge.
pub struct Edge {
    pub regions: [Region; 2],
    pub cages: [Region; 2],
}

impl Edge {
    pub fn is_wall(&self) -> bool {
        self.regions[0] != self.regions[1]
    }
}

impl Panel<'_> {
    /// The sides of the board's cells, by their ends, the upper or else the left one first.
    pub fn edges(&self) -> IndexMap<[Point; 2], Edge> {
        let mut edges = IndexMap::<_, Edge>::new();
        for (cell @ [row, column], square) in self.board() {
            let region = self.region(row, column);
            if region == Region::Outside {
                continue;
            }
            for mut ends in sides(&self.tiling.corners(cell)) {
                ends.sort_by_key(|&[x, y]| (y, x));
                let edge = edges.entry(ends).or_insert(Edge {
                    regions: [Region::Outside; 2],
                    cages: [Region::Outside; 2],
                });
                edge.regions = [region, edge.regions[0]];
                edge.cages = [square.cage, edge.cages[0]];
            }
        }
        edges
    }
}
