//! A picture in characters.

mod joints;
mod squares;
mod tiles;

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub use joints::line_joint;

use super::canvas::{Canvas, Region};
use super::panel::{Role, Square};

/// Layers stand side by side within this many columns, on any terminal.
const PAGE_WIDTH: usize = 100;
const GUTTER: usize = 3;
const BLACK: Ansi256Color = Ansi256Color(16);
const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Canvas {
    /// Givens are bold in colour, and stand in brackets without it.
    pub fn write_text(&self, colour: bool, out: &mut String) {
        let keys = self.candidate_keys();
        let panels = self.panels(&keys);
        let pen = Pen {
            colour,
            has_givens: self.has_givens(),
        };
        let (mut blocks, mut legend) = match self.tiling.is_square() {
            true => (squares::blocks(self, &panels, pen), Vec::new()),
            false => tiles::blocks(&panels, pen),
        };
        for (block, panel) in blocks.iter_mut().zip(&panels) {
            if let Some(caption) = &panel.caption {
                block.insert(0, Line::default());
                pen.push(&mut block[0], caption, Style::new().bold());
            }
        }
        let lines = blocks.iter().flatten();
        let pitch = lines.map(|line| line.width).max().unwrap_or(0) + GUTTER;
        for (at, band) in blocks.chunks((PAGE_WIDTH / pitch).max(1)).enumerate() {
            if at > 0 {
                out.push('\n');
            }
            write_side_by_side(band, pitch, out);
        }
        legend.extend(keys.legend().chain(self.legend()));
        for line in legend {
            let _ = writeln!(out, "{line}");
        }
    }
}

fn write_side_by_side(blocks: &[Vec<Line>], pitch: usize, out: &mut String) {
    for row in 0..blocks.iter().map(Vec::len).max().unwrap_or(0) {
        for block in blocks {
            let line = block.get(row);
            out.push_str(line.map_or("", |line| &line.text));
            out.push_str(&" ".repeat(pitch - line.map_or(0, |line| line.width)));
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}

#[derive(Default)]
struct Line {
    text: String,
    /// In terminal columns.
    width: usize,
}

#[derive(Clone, Copy)]
struct Pen {
    colour: bool,
    has_givens: bool,
}

impl Pen {
    fn push(self, line: &mut Line, text: &str, style: Style) {
        let style = if self.colour { style } else { Style::new() };
        let _ = write!(line.text, "{style}{text}{style:#}");
        line.width += text.width();
    }

    fn style(self, square: &Square) -> Style {
        let style = background(Some(square));
        match square.role {
            Role::Given if square.fill.is_some() => style.bold().underline(),
            Role::Given | Role::Heading => style.bold(),
            Role::Empty if square.is_shaded || square.links != 0 || !square.note.is_empty() => {
                style
            }
            Role::Empty | Role::Undecided => style.dimmed(),
            Role::Chosen if self.has_givens && square.fill.is_none() => {
                AnsiColor::Cyan.on_default()
            }
            Role::Chosen | Role::Shown => style,
        }
    }

    fn brackets(self, square: &Square) -> bool {
        square.role == Role::Given && !self.colour
    }
}

fn background(square: Option<&Square>) -> Style {
    let fill = square.and_then(|square| square.fill);
    fill.map_or(Style::new(), |fill| {
        BLACK.on(Ansi256Color(fill.for_terminal()))
    })
}

/// What a shaded square is filled with: it is paler around words.
fn shade(square: &Square) -> Option<&'static str> {
    (square.is_shaded).then_some(if square.has_words() { "▒" } else { "█" })
}

/// What goes before a square's text: its note, raised if it is a number, and else in brackets.
fn note<'a>(square: &'a Square) -> Cow<'a, str> {
    let note = &square.note;
    let raised = (note.chars()).map(|digit| Some(RAISED_DIGITS[digit.to_digit(10)? as usize]));
    match raised.collect::<Option<String>>() {
        _ if square.is_note_alone() => note.into(),
        Some(raised) => raised.into(),
        None if square.text.is_empty() => note.into(),
        None => format!("({note}) ").into(),
    }
}

/// What stands for a square that has no text.
fn sign(square: &Square) -> &'static str {
    match (square.role, square.region) {
        _ if square.is_note_alone() => "",
        _ if square.is_shaded => shade(square).unwrap_or_default(),
        _ if square.is_blot() => "■",
        (Role::Empty, Region::Outside) => "",
        (Role::Empty, _) => "·",
        _ => "",
    }
}
