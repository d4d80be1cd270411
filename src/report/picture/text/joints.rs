//! Box-drawing characters, by the strokes that meet in them.

use crate::report::picture::overlay::{DOWN, LEFT, RIGHT, UP};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    None,
    Light,
    Heavy,
}

/// A row for each weight upward and downward, and a column for each to the left and right.
const JOINTS: [&str; 9] = [
    " ╶╺╴─╼╸╾━",
    "╷┌┍┐┬┮┑┭┯",
    "╻┎┏┒┰┲┓┱┳",
    "╵└┕┘┴┶┙┵┷",
    "│├┝┤┼┾┥┽┿",
    "╽┟┢┧╁╆┪╅╈",
    "╹┖┗┚┸┺┛┹┻",
    "╿┞┡┦╀╄┩╃╇",
    "┃┠┣┨╂╊┫╉╋",
];

pub fn joint([up, down, left, right]: [Weight; 4]) -> char {
    let row = JOINTS[3 * up as usize + down as usize];
    let column = 3 * left as usize + right as usize;
    row.chars().nth(column).unwrap_or(' ')
}

/// The character for a cell that a line passes. `None` if it leaves by no side.
pub fn line_joint(links: u8, weight: Weight) -> Option<char> {
    let weights = [UP, DOWN, LEFT, RIGHT].map(|side| match links & side {
        0 => Weight::None,
        _ => weight,
    });
    Some(joint(weights)).filter(|&joint| joint != ' ')
}
