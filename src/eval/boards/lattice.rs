//! Which positions share a side.

use rustc_hash::FxHashSet;

use super::{Position, add, position, positions, value, wrong};
use crate::source::{Limits, closest};
use crate::syntax::ast::Lattice;
use crate::value::{Evaluated, Kind, Value};

/// Which way the triangle at a position points. One that points up has its base on the row below.
pub fn points_up(row: i64, col: i64) -> bool {
    (row + col) % 2 == 0
}

impl Lattice {
    fn named(name: Option<&str>, axes: usize) -> Evaluated<Self> {
        match (name.unwrap_or("square"), axes) {
            ("square", _) => Ok(Self::Square),
            ("hex", 2) => Ok(Self::Hex),
            ("tri", 2) => Ok(Self::Tri),
            (flat @ ("hex" | "tri"), _) => Err(wrong(format!("the \"{flat}\" lattice is flat"))
                .help("give positions as `(row, column)`")),
            (other, _) => {
                let meant = closest(other, ["square", "hex", "tri"]);
                let help = match meant {
                    Some(meant) => format!("did you mean \"{meant}\"?"),
                    None => "the lattices are \"square\", \"hex\" and \"tri\"".into(),
                };
                let error = wrong(format!("{} is not a lattice", Value::from(other).brief()));
                Err(error.slip(other, meant).help(help))
            }
        }
    }

    /// The positions that share a side with one, in order.
    pub fn around(self, centre: Position, axes: usize) -> impl Iterator<Item = Position> {
        const UP: Position = [0, -1, 0];
        const LEFT: Position = [0, 0, -1];
        const RIGHT: Position = [0, 0, 1];
        const DOWN: Position = [0, 1, 0];
        let steps: &[Position] = match self {
            Self::Square if axes == 2 => &[UP, LEFT, RIGHT, DOWN],
            Self::Square => &[[-1, 0, 0], UP, LEFT, RIGHT, DOWN, [1, 0, 0]],
            Self::Hex => &[UP, [0, -1, 1], LEFT, RIGHT, [0, 1, -1], DOWN],
            Self::Tri if points_up(centre[1], centre[2]) => &[LEFT, RIGHT, DOWN],
            Self::Tri => &[UP, LEFT, RIGHT],
        };
        steps.iter().map(move |&step| add(centre, step))
    }
}

/// Each pair of positions that share a side, the lesser first, in order.
pub fn adjacent(board: &Value, lattice: Option<&str>, limits: &Limits) -> Evaluated {
    let (board, axes) = positions(board, "board", limits)?;
    let axes = axes.unwrap_or(2);
    let lattice = Lattice::named(lattice, axes)?;
    let on_board = FxHashSet::from_iter(&board);
    let mut pairs = Vec::new();
    for &p in &board {
        let later = lattice
            .around(p, axes)
            .filter(|q| p < *q && on_board.contains(q));
        pairs.extend(later.map(|q| Value::tuple(&[value(p, axes), value(q, axes)])));
        if pairs.len() > limits.list_len {
            return Err(Limits::exceeded("this list", limits.list_len, "elements"));
        }
    }
    Ok(Value::list(pairs))
}

/// A spec asks this of every position, so it looks each neighbour up and never walks the board.
pub fn neighbours(
    centre: &Value,
    board: &Value,
    lattice: Option<&str>,
    limits: &Limits,
) -> Evaluated {
    let Some((at, axes)) = position(centre) else {
        let help = "give the position first, as in `neighbours((r, c), board)`";
        return Err(wrong(format!("{} is not a position", centre.brief())).help(help));
    };
    let around = Lattice::named(lattice, axes)?.around(at, axes);
    let list = match board {
        Value::List(list) if list.first().is_some_and(|p| p.kind() == Kind::Tuple) => Some(list),
        _ => None,
    };
    // The first position stands for all in showing how many axes the board has.
    let first = list.map(|list| Value::list(&list[..1]));
    let (checked, board_axes) = positions(first.as_ref().unwrap_or(board), "board", limits)?;
    if let Some(board_axes) = board_axes.filter(|&own| own != axes) {
        let message = format!(
            "{} has {axes} parts, and the board's positions have {board_axes}",
            centre.brief()
        );
        return Err(wrong(message).help("give a position of the same kind as the board's"));
    }
    let is_on_board = |p: &Position| match list {
        Some(list) => list.position(&value(*p, axes)).is_some(),
        None => checked.binary_search(p).is_ok(),
    };
    Ok(around.filter(is_on_board).map(|p| value(p, axes)).collect())
}
