//! Boards and the pieces that fill them. Every list of positions is in row-major order.

mod cells;
mod lattice;
mod moves;
mod polyforms;
mod shapes;

use rustc_hash::FxHashSet;

pub use cells::{cells, symbols};
pub use lattice::{adjacent, neighbours, points_up};
pub use moves::Moves;
pub use polyforms::polyforms;
pub use shapes::{has_inner_blank_line, shape};

use crate::control::Control;
use crate::source::{Diagnostic, Limits};
use crate::value::Value;

/// A flat position lies in layer 0.
type Position = [i64; 3];

/// Keeps every turn and slide of a position far from overflow.
const FARTHEST: i64 = 1 << 40;

fn wrong(message: String) -> Diagnostic {
    Diagnostic::error("bad-board", message)
}

/// All positions from 0 in a box of these sizes.
pub fn box_of(sizes: &[Value], limits: &Limits) -> Result<Value, Diagnostic> {
    let mut extent = [1; 3];
    for (axis, size) in extent.iter_mut().rev().zip(sizes.iter().rev()) {
        *axis = size.as_int().filter(|&n| n >= 0).ok_or_else(|| {
            wrong(format!("a box cannot have a side of {}", size.brief()))
                .help("give whole numbers from 0 up, as in `box(6, 10)`")
        })?;
    }
    let count = extent.into_iter().fold(1, i64::saturating_mul);
    if count as u64 > limits.list_len as u64 {
        return Err(Limits::exceeded("this box", limits.list_len, "positions"));
    }
    let [_, rows, cols] = extent;
    let position = |at| [at / cols / rows, at / cols % rows, at % cols];
    Ok((0..count)
        .map(|at| value(position(at), sizes.len()))
        .collect())
}

/// Each distinct list of board positions that a piece can fill.
pub fn placements(
    piece: &Value,
    board: &Value,
    moves: Option<&str>,
    limits: &Limits,
    control: &Control,
) -> Result<Value, Diagnostic> {
    let (piece, piece_axes) = positions(piece, "piece", limits)?;
    let (board, board_axes) = positions(board, "board", limits)?;
    let Some(piece_axes) = piece_axes else {
        return Err(wrong("the piece has no positions".into())
            .help("mark each of its cells, as in `shape(\"##/#.\")`"));
    };
    let axes = board_axes.unwrap_or(piece_axes);
    if piece_axes > axes {
        return Err(wrong("a solid piece cannot lie on a flat board".into())
            .help("give the board a layer, as in `box(1, 6, 10)`"));
    }
    let moves = Moves::named(moves, axes)?;
    let open: FxHashSet<Position> = board.iter().copied().collect();
    let mut found = Vec::new();
    let mut steps = 0;
    for cells in moves.orientations(piece) {
        let slides = board.iter().map(|&anchor| subtract(anchor, cells[0]));
        for slide in slides.filter(|&slide| moves.can_slide(slide)) {
            let slid = cells.iter().map(|&cell| add(cell, slide));
            let fitted = slid.clone().take_while(|cell| open.contains(cell)).count();
            if fitted == cells.len() {
                found.push(slid.map(|cell| value(cell, axes)).collect());
            }
            if found.len() * cells.len() > limits.list_len {
                let limit = limits.list_len;
                return Err(Limits::exceeded(
                    "this list of placements",
                    limit,
                    "positions",
                ));
            }
            let before = steps;
            steps += fitted + 1;
            if before >> 16 != steps >> 16 {
                control.check()?;
            }
            // A probe of the board takes as long as several steps of evaluation.
            let most = (limits.steps / 8) as usize;
            if steps > most {
                return Err(Limits::exceeded("placing this piece", most, "steps"));
            }
        }
    }
    Ok(Value::list(found))
}

fn value(position: Position, axes: usize) -> Value {
    Value::position(&position[3 - axes.min(3)..])
}

fn add(a: Position, b: Position) -> Position {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

fn subtract(a: Position, b: Position) -> Position {
    add(a, b.map(|axis| -axis))
}

/// The position that a value is, and how many axes it has.
fn position(value: &Value) -> Option<(Position, usize)> {
    let numbers = value.as_seq().filter(|seq| (2..=3).contains(&seq.len()))?;
    let mut position = [0; 3];
    for (axis, number) in position[3 - numbers.len()..].iter_mut().zip(numbers.iter()) {
        *axis = number
            .as_int()
            .filter(|n| (-FARTHEST..FARTHEST).contains(n))?;
    }
    Some((position, numbers.len()))
}

/// The distinct positions of a list in order, and how many axes they have if there are any.
fn positions(
    list: &Value,
    role: &str,
    limits: &Limits,
) -> Result<(Vec<Position>, Option<usize>), Diagnostic> {
    let refuse = |found: &Value, verb: &str| {
        let help = match found {
            Value::Text(_) => "turn a picture into positions with `shape(...)`",
            Value::Grid(_) => "take a grid's positions with `cells(...)`",
            _ => "give a list of positions, all `(row, column)` or all `(layer, row, column)`",
        };
        wrong(format!("the {role} {verb} {}", found.brief())).help(help)
    };
    let elements = list.as_seq().ok_or_else(|| refuse(list, "cannot be"))?;
    let mut all = Vec::with_capacity(elements.len().min(limits.list_len));
    let mut axes = None;
    for element in elements.iter() {
        let read = position(&element).filter(|(_, own)| *axes.get_or_insert(*own) == *own);
        all.push(read.ok_or_else(|| refuse(&element, "cannot hold"))?.0);
    }
    all.sort_unstable();
    all.dedup();
    Ok((all, axes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(picture: &str, sizes: &[i64], moves: Option<&str>) -> Result<usize, String> {
        let limits = Limits::default();
        let sizes = Vec::from_iter(sizes.iter().map(|&size| Value::int(size)));
        let piece = shape(picture, 2, &limits);
        let board = box_of(&sizes, &limits);
        let found = placements(
            &piece.unwrap(),
            &board.unwrap(),
            moves,
            &limits,
            &Control::default(),
        );
        let found = found.map_err(|error| error.help.clone().unwrap())?;
        Ok(found.as_seq().unwrap().len())
    }

    #[test]
    fn each_kind_of_move_gives_its_orientations() {
        assert_eq!(count("###/#..", &[3, 3], None), Ok(16));
        assert_eq!(count("###/#..", &[3, 3], Some("turn")), Ok(8));
        assert_eq!(count("###/#..", &[3, 3], Some("slide")), Ok(2));
        assert_eq!(count("###/#..", &[3, 3, 3], None), Ok(144));
        assert_eq!(count("##", &[2, 2], Some("hex")), Ok(5));
        assert_eq!(count("##", &[0, 2], None), Ok(0));
        assert_eq!(
            count("##", &[2, 2], Some("filp")),
            Err("did you mean \"flip\"?".into())
        );
    }

    #[test]
    fn a_vast_box_is_refused_before_it_is_built() {
        let sides = [Value::int(i64::MAX), Value::int(9)];
        assert_eq!(
            box_of(&sides, &Limits::default()).unwrap_err().code,
            "too-large"
        );
    }
}
