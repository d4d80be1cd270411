//! Pieces that are drawn as text.

use super::{value, wrong};
use crate::source::Limits;
use crate::value::{Evaluated, Value};

/// The positions of the characters other than space and `.`. A `/` also ends a row. With three
/// axes, blank rows end a layer.
pub fn shape(picture: &str, axes: usize, limits: &Limits) -> Evaluated {
    let mut positions = Vec::new();
    let mut layer = 0;
    let mut row = 0;
    for line in picture.split(['\n', '/']) {
        if axes == 3 && is_blank(line) {
            layer += i64::from(row > 0);
            row = 0;
            continue;
        }
        for (col, mark) in (0..).zip(line.chars()) {
            if mark == '\t' {
                return Err(wrong("a tab in a shape has no sure width".into())
                    .help("write a `.` or a space for each gap"));
            }
            if mark != '.' && !mark.is_whitespace() {
                positions.push(value([layer, row, col], axes));
            }
            if positions.len() > limits.list_len {
                return Err(Limits::exceeded("this shape", limits.list_len, "positions"));
            }
        }
        row += 1;
    }
    Ok(Value::list(positions))
}

/// Whether a blank line lies between two that are not.
pub fn has_inner_blank_line(picture: &str) -> bool {
    picture.trim().lines().any(is_blank)
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}
