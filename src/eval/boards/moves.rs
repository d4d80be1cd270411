//! The ways in which a piece may be turned and slid.

use super::lattice::points_up;
use super::{Position, add, subtract, wrong};
use crate::source::closest;
use crate::syntax::ast::Lattice;
use crate::value::{Evaluated, Value};

type Move = fn(Position) -> Position;

const TURN: Move = |[layer, row, col]| [layer, col, -row];
const TIP: Move = |[layer, row, col]| [row, -layer, col];
/// A reflection of both the square and the hexagonal lattice.
const MIRROR: Move = |[layer, row, col]| [layer, col, row];
const HEX_TURN: Move = |[layer, row, col]| [layer, row + col, -row];
const TRI_MIRROR: Move = |[layer, row, col]| [layer, row, -col];
/// A sixth of a turn about the apex of `(0, 0)`. It moves the triangle's centre, which lies `col`
/// half sides across and `depth` thirds of a row down.
const TRI_TURN: Move = |[layer, row, col]| {
    let depth = 3 * row + if points_up(row, col) { 2 } else { 1 };
    [layer, (3 * col + depth).div_euclid(6), (col - depth) / 2]
};

#[derive(Clone, Copy)]
pub struct Moves {
    pub lattice: Lattice,
    /// Repeated, these give every orientation.
    pub generators: &'static [Move],
}

impl Moves {
    pub fn named(name: Option<&str>, axes: usize) -> Evaluated<Self> {
        let (lattice, generators): (_, &[Move]) = match (name, axes) {
            (Some("slide"), _) => (Lattice::Square, &[]),
            (Some("turn"), 2) => (Lattice::Square, &[TURN]),
            (Some("flip") | None, 2) => (Lattice::Square, &[TURN, MIRROR]),
            (Some("turn") | None, _) => (Lattice::Square, &[TURN, TIP]),
            (Some("flip"), _) => (Lattice::Square, &[TURN, TIP, MIRROR]),
            (Some("hex"), 2) => (Lattice::Hex, &[HEX_TURN, MIRROR]),
            (Some("tri"), 2) => (Lattice::Tri, &[TRI_TURN, TRI_MIRROR]),
            (Some(flat @ ("hex" | "tri")), _) => {
                return Err(wrong(format!("\"{flat}\" moves need a flat board"))
                    .help("give positions as `(row, column)`"));
            }
            (Some(other), _) => {
                let meant = closest(other, ["flip", "turn", "slide", "hex", "tri"]);
                let help = match meant {
                    Some(meant) => format!("did you mean \"{meant}\"?"),
                    None => r#"the moves are "flip", "turn", "slide", "hex" and "tri""#.into(),
                };
                let shown = Value::from(other).brief();
                let error = wrong(format!("{shown} is not a way to move a piece"));
                return Err(error.slip(other, meant).help(help));
            }
        };
        Ok(Self {
            lattice,
            generators,
        })
    }

    /// Whether a step keeps a piece's shape. On triangles, an odd one would turn each cell over.
    pub fn can_slide(self, [_, rows, cols]: Position) -> bool {
        self.lattice != Lattice::Tri || points_up(rows, cols)
    }

    /// Slides a piece so that `corner` comes to the origin, or failing that just right of it.
    pub fn slide_home(self, piece: &mut [Position], corner: Position) {
        let home = [0, 0, i64::from(!self.can_slide(corner))];
        let step = subtract(home, corner);
        piece.iter_mut().for_each(|cell| *cell = add(*cell, step));
    }

    /// Each distinct orientation, sorted, and with its first position slid home.
    pub fn orientations(self, piece: Vec<Position>) -> Vec<Vec<Position>> {
        let anchored = |mut cells: Vec<Position>| {
            cells.sort_unstable();
            let first = cells[0];
            self.slide_home(&mut cells, first);
            cells
        };
        let mut found = vec![anchored(piece)];
        let mut next = 0;
        while next < found.len() {
            for step in self.generators {
                let moved = anchored(found[next].iter().copied().map(step).collect());
                if !found.contains(&moved) {
                    found.push(moved);
                }
            }
            next += 1;
        }
        found
    }
}
