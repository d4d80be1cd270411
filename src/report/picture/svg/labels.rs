//! The text in cells: values, notes and candidates.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::frame::{Frame, Shape};
use super::walls::CAGE_INSET;
use super::{ANSWER_INK, Layout};
use crate::report::picture::drawing::{Drawing, PADDING, TEXT_FONT, text_width};
use crate::report::picture::panel::{Panel, Role, Square};

const CENTRED: &str = " text-anchor=\"middle\"";
const PENCIL: &str = " fill=\"#6e7781\"";
const NOTE_FONT: usize = 12;
const CAGED_NOTE_FONT: usize = 11;
const SMALLEST_FONT: usize = 6;
const NOTE_INSET: usize = 3;
/// With more different candidates than this, each cell lists its own as text.
const MOST_PENCIL_MARKS: usize = 36;

/// Every candidate of a board, in order, if they are few and short. Each then has the same spot
/// in every cell.
pub fn pencil_marks<'a>(panels: &[Panel<'a>]) -> Vec<&'a str> {
    let squares = panels.iter().flat_map(|panel| &panel.squares);
    let mut all = Vec::from_iter(squares.flat_map(|square| square.candidates.iter().copied()));
    all.sort_unstable_by_key(|text| (text.len(), *text));
    all.dedup();
    let is_short = |text: &&str| (1..=2).contains(&text.width());
    match !panels[0].is_table && all.len() <= MOST_PENCIL_MARKS && all.iter().all(is_short) {
        true => all,
        false => Vec::new(),
    }
}

impl Layout<'_> {
    pub(super) fn draw_labels(&self, panel: &Panel, drawing: &mut Drawing) {
        let repeats = repeated_names(panel);
        for (cell @ [row, column], square) in panel.board() {
            if square.role == Role::Undecided && !self.pencil_marks.is_empty() {
                self.draw_candidates(cell, square, drawing);
            } else if !square.text.is_empty() && !repeats[row * panel.width + column] {
                self.draw_value(panel, cell, square, drawing);
            }
            match square.split_note().filter(|_| panel.tiling.is_square()) {
                Some(halves) => draw_split_note(&self.frame, cell, halves, drawing),
                None if square.note.is_empty() => {}
                None => draw_note(&self.frame, cell, square, drawing),
            }
        }
    }

    fn draw_value(&self, panel: &Panel, cell: [usize; 2], square: &Square, drawing: &mut Drawing) {
        let [x, y] = self.frame.centre(cell);
        let (x, mut attributes) = match (panel.is_table, cell[1]) {
            (true, 0) => (PADDING, String::new()),
            _ => (x, CENTRED.into()),
        };
        match square.role {
            Role::Given | Role::Heading => attributes.push_str(" font-weight=\"bold\""),
            Role::Undecided => attributes.push_str(PENCIL),
            Role::Chosen if self.has_givens && square.fill.is_none() => {
                let _ = write!(attributes, " fill=\"{ANSWER_INK}\"");
            }
            _ => {}
        }
        // In a cage, a total is pushed inward.
        let y = if square.cage.is_enclosed() {
            y + CAGE_INSET - 1
        } else {
            y
        };
        drawing.text(&square.text, [x, y], self.frame.font, &attributes);
    }

    fn draw_candidates(&self, cell: [usize; 2], square: &Square, drawing: &mut Drawing) {
        let marks = &self.pencil_marks;
        let columns = (marks.len() - 1).isqrt() + 1;
        let rows = marks.len().div_ceil(columns);
        let [width, height] = self.frame.room(cell);
        // A note keeps the top of its cell.
        let noted = if square.note.is_empty() { 0 } else { NOTE_FONT };
        let side = width.min(height.saturating_sub(noted));
        let pitch = side.saturating_sub(2 * NOTE_INSET) / columns;
        let widest = marks.iter().map(|mark| mark.width()).max().unwrap_or(1);
        let font = (pitch * 4 / (widest + 3)).clamp(1, TEXT_FONT);
        let [x, y] = self.frame.centre(cell);
        let attributes = format!("{CENTRED}{PENCIL}");
        for (at, mark) in marks.iter().enumerate() {
            if square.candidates.contains(mark) {
                let x = x + at % columns * pitch - (columns - 1) * pitch / 2;
                let y = y + noted / 2 + at / columns * pitch - (rows - 1) * pitch / 2;
                drawing.text(mark, [x, y], font, &attributes);
            }
        }
    }
}

/// The largest font in which a note is no wider than `room`.
fn note_font(note: &str, room: usize) -> usize {
    let mut fonts = (SMALLEST_FONT..=NOTE_FONT).rev();
    let font = fonts.find(|&font| text_width(note, font) <= room);
    font.unwrap_or(SMALLEST_FONT)
}

/// At the top left of a square, the top of a hexagon, and the apex of a triangle.
fn draw_note(frame: &Frame, cell: [usize; 2], square: &Square, drawing: &mut Drawing) {
    let [width, _] = frame.room(cell);
    if let Shape::Tiles { tiling, unit, .. } = frame.shape {
        let [x, y] = frame.centre(cell);
        let y = match tiling.points_down(cell) {
            true => y + unit[1],
            false => y - unit[1],
        };
        let font = note_font(&square.note, width * 2 / 3);
        return drawing.text(&square.note, [x, y], font, CENTRED);
    }
    let (inset, largest) = match square.cage.is_enclosed() {
        true => (CAGE_INSET + NOTE_INSET - 1, CAGED_NOTE_FONT),
        false => (NOTE_INSET, NOTE_FONT),
    };
    let font = note_font(&square.note, width.saturating_sub(inset)).min(largest);
    let [left, top] = frame.corners(cell)[0];
    drawing.text(
        &square.note,
        [left + inset, top + inset + font / 2],
        font,
        "",
    );
}

fn draw_split_note(frame: &Frame, cell: [usize; 2], halves: [&str; 2], drawing: &mut Drawing) {
    let [left, top] = frame.corners(cell)[0];
    let [width, height] = frame.room(cell);
    drawing.walls(&format!("M{left} {top}l{width} {height}"), 1.0);
    // In tenths of the cell.
    for (half, [across, down]) in halves.into_iter().zip([[3, 7], [7, 3]]) {
        if !half.is_empty() {
            let spot = [left + width * across / 10, top + height * down / 10];
            drawing.text(half, spot, note_font(half, width / 2), CENTRED);
        }
    }
}

/// For each square, whether its text is left out. Each stretch of a piece that has one name shows
/// it once, in its best-connected cell.
fn repeated_names(panel: &Panel) -> Vec<bool> {
    let squares = &panel.squares;
    let joined = |at: usize| {
        let around = panel.tiling.around([at / panel.width, at % panel.width]);
        around
            .filter(move |&[row, column]| panel.region(row, column) == squares[at].region)
            .map(|[row, column]| row * panel.width + column)
    };
    let mut is_seen = vec![false; squares.len()];
    let mut repeats = vec![false; squares.len()];
    for first in (0..squares.len()).filter(|&at| squares[at].region.is_piece()) {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut stretch = vec![first];
        let mut next = 0;
        while let Some(&at) = stretch.get(next) {
            stretch.extend(joined(at).filter(|&side| !std::mem::replace(&mut is_seen[side], true)));
            next += 1;
        }
        if stretch
            .iter()
            .all(|&at| squares[at].text == squares[first].text)
        {
            let rank = |&&at: &&usize| (joined(at).count(), std::cmp::Reverse(at));
            let best = stretch.iter().max_by_key(rank);
            stretch
                .iter()
                .for_each(|at| repeats[*at] = Some(at) != best);
        }
    }
    repeats
}
