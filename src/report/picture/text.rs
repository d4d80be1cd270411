//! A picture in box-drawing characters.

use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Region};
use super::fill::PALETTE;
use super::panel::{Panel, Role, Square};

/// Layers stand side by side within this many columns, on any terminal.
const PAGE_WIDTH: usize = 100;
const GUTTER: usize = 3;
const BLACK: Ansi256Color = Ansi256Color(16);

/// Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
const JOINTS: [&str; 16] = [
    " ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼",
];

impl Canvas {
    /// Givens are bold in colour, and stand in brackets without it.
    pub fn write_text(&self, colour: bool, out: &mut String) {
        let panels = self.panels();
        let look = Look {
            colour,
            has_givens: self.has_givens(),
            is_compact: self.is_ruled(),
            widths: column_widths(&panels),
        };
        let blocks: Vec<_> = panels.iter().map(|panel| look.block(panel)).collect();
        let lines = blocks.iter().flatten();
        let pitch = lines.map(|line| line.width).max().unwrap_or(0) + GUTTER;
        for (at, band) in blocks.chunks((PAGE_WIDTH / pitch).max(1)).enumerate() {
            if at > 0 {
                out.push('\n');
            }
            write_side_by_side(band, pitch, out);
        }
    }
}

/// A table's columns are as wide as each needs; a board's are all alike.
fn column_widths(panels: &[Panel]) -> Vec<usize> {
    let mut widths = vec![1; panels[0].width];
    for panel in panels {
        for (at, square) in panel.squares.iter().enumerate() {
            let width = &mut widths[at % panel.width];
            *width = square.text.width().max(*width);
        }
    }
    if !panels[0].is_table {
        let widest = widths.iter().copied().max().unwrap_or(1);
        widths.fill(widest);
    }
    widths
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

struct Look {
    colour: bool,
    has_givens: bool,
    /// Whether to leave out the rules that have no wall on them.
    is_compact: bool,
    widths: Vec<usize>,
}

impl Look {
    fn block(&self, panel: &Panel) -> Vec<Line> {
        let has_wall_left = |column| (0..panel.height()).any(|row| wall_left(panel, row, column));
        let rules: Vec<_> = (0..=panel.width)
            .map(|column| !self.is_compact || has_wall_left(column))
            .collect();
        let mut lines = Vec::new();
        if let Some(caption) = &panel.caption {
            let mut line = Line::default();
            self.push(&mut line, caption, Style::new().bold());
            lines.push(line);
        }
        for row in 0..=panel.height() {
            if !self.is_compact || (0..panel.width).any(|column| panel.wall_above(row, column)) {
                lines.push(self.rule_above(panel, row, &rules));
            }
            if row < panel.height() {
                lines.push(self.row(panel, row, &rules));
            }
        }
        lines
    }

    fn rule_above(&self, panel: &Panel, row: usize, rules: &[bool]) -> Line {
        let mut line = Line::default();
        for (column, &has_rule) in rules.iter().enumerate() {
            let right = panel.wall_above(row, column);
            let inside = background(panel.square(row, column));
            if has_rule {
                let up = wall_left(panel, row.wrapping_sub(1), column);
                let down = wall_left(panel, row, column);
                let left = panel.wall_above(row, column.wrapping_sub(1));
                let walls = [right, left, down, up].into_iter();
                match walls.fold(0, |joint, wall| joint * 2 + usize::from(wall)) {
                    0 => self.push(&mut line, " ", inside),
                    joint => self.push(&mut line, JOINTS[joint], Style::new()),
                }
            }
            match self.widths.get(column) {
                Some(width) if right => self.push(&mut line, &"─".repeat(width + 2), Style::new()),
                Some(width) => self.push(&mut line, &" ".repeat(width + 2), inside),
                None => {}
            }
        }
        line
    }

    fn row(&self, panel: &Panel, row: usize, rules: &[bool]) -> Line {
        let mut line = Line::default();
        for (column, &has_rule) in rules.iter().enumerate() {
            let square = panel.square(row, column);
            if wall_left(panel, row, column) {
                self.push(&mut line, "│", Style::new());
            } else if has_rule {
                self.push(&mut line, " ", background(square));
            }
            if let Some(square) = square {
                let text = self.padded(panel, square, column);
                self.push(&mut line, &text, self.style(square));
            }
        }
        line
    }

    fn padded(&self, panel: &Panel, square: &Square, column: usize) -> String {
        let text = match (square.role, square.region) {
            (Role::Empty, Region::Outside) => "",
            (Role::Empty, _) => "·",
            (Role::Chosen, Region::Open) if square.text.is_empty() => "■",
            _ => &square.text,
        };
        let spare = self.widths[column].saturating_sub(text.width());
        let before = match (panel.is_table, column) {
            (true, 0) => 0,
            (true, _) => spare / 2,
            (false, _) => spare,
        };
        let (open, close) = match square.role {
            Role::Given if !self.colour => ('[', ']'),
            _ => (' ', ' '),
        };
        let (before, after) = (" ".repeat(before), " ".repeat(spare - before));
        format!("{before}{open}{text}{close}{after}")
    }

    fn style(&self, square: &Square) -> Style {
        let style = background(Some(square));
        match square.role {
            Role::Given if square.fill.is_some() => style.bold().underline(),
            Role::Given | Role::Heading => style.bold(),
            Role::Empty => style.dimmed(),
            Role::Chosen if self.has_givens && square.fill.is_none() => {
                AnsiColor::Cyan.on_default()
            }
            Role::Chosen => style,
        }
    }

    fn push(&self, line: &mut Line, text: &str, style: Style) {
        let style = if self.colour { style } else { Style::new() };
        let _ = write!(line.text, "{style}{text}{style:#}");
        line.width += text.width();
    }
}

/// A table has a rule between all its columns, except inside a region.
fn wall_left(panel: &Panel, row: usize, column: usize) -> bool {
    panel.wall_left(row, column) || (panel.is_table && panel.region(row, column) == Region::Open)
}

fn background(square: Option<&Square>) -> Style {
    let fill = square.and_then(|square| square.fill);
    fill.map_or(Style::new(), |fill| BLACK.on(Ansi256Color(PALETTE[fill].0)))
}
