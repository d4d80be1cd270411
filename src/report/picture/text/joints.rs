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

/// The character for a cell that lines pass, with some of its links `heavy`. `None` if they leave
/// by no side.
pub fn line_joint(links: u8, heavy: u8) -> Option<char> {
    let weights = [UP, DOWN, LEFT, RIGHT].map(|side| match links & side {
        0 => Weight::None,
        _ if heavy & side == 0 => Weight::Light,
        _ => Weight::Heavy,
    });
    Some(joint(weights)).filter(|&joint| joint != ' ')
}
