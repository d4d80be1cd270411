//! A picture in box-drawing characters.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{Ansi256Color, AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Region};
use super::fill::PALETTE;
use super::overlay::{LEFT, RIGHT, SIDES, UP, UP_LEFT, UP_RIGHT};
use super::panel::{Panel, Role, Square};

/// Layers stand side by side within this many columns, on any terminal.
const PAGE_WIDTH: usize = 100;
const GUTTER: usize = 3;
const BLACK: Ansi256Color = Ansi256Color(16);

/// Indexed by the walls that meet: 1 up, 2 down, 4 left, 8 right.
pub(super) const JOINTS: [&str; 16] = [
    " ", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼",
];
/// The same for lines, which are heavier than walls.
const LINE_JOINTS: [&str; 16] = [
    "•", "╹", "╻", "┃", "╸", "┛", "┓", "┫", "╺", "┗", "┏", "┣", "━", "┻", "┳", "╋",
];
const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

impl Canvas {
    /// Givens are bold in colour, and stand in brackets without it.
    pub fn write_text(&self, colour: bool, out: &mut String) {
        let panels = self.panels();
        let look = Look {
            colour,
            has_givens: self.has_givens(),
            is_compact: self.is_ruled() && self.overlay.lines.is_empty(),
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
        for line in self.legend() {
            let _ = writeln!(out, "{line}");
        }
    }
}

/// A table's columns are as wide as each needs; a board's are all alike.
fn column_widths(panels: &[Panel]) -> Vec<usize> {
    let mut widths = vec![1; panels[0].width];
    for panel in panels {
        for (at, square) in panel.squares.iter().enumerate() {
            let width = &mut widths[at % panel.width];
            *width = content(square).width().max(*width);
        }
    }
    if !panels[0].is_table {
        let widest = widths.iter().copied().max().unwrap_or(1);
        widths.fill(widest);
    }
    widths
}

/// A square's text, with its note before it: raised if it is a number, and else in brackets.
fn content<'a>(square: &'a Square) -> Cow<'a, str> {
    let Square { text, note, .. } = square;
    if note.is_empty() {
        return Cow::Borrowed(text);
    }
    let raised = note
        .chars()
        .map(|digit| Some(RAISED_DIGITS[digit.to_digit(10)? as usize]));
    match raised.collect::<Option<String>>() {
        Some(raised) => format!("{raised}{text}").into(),
        None if text.is_empty() => note.into(),
        None => format!("({note}) {text}").into(),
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
            let is_bare_edge = panel.is_lattice && (row == 0 || row == panel.height());
            let has_wall = (0..panel.width).any(|column| panel.wall_above(row, column));
            if has_wall || !(self.is_compact || is_bare_edge) {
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
                let falls = panel.links(row, column) & UP_LEFT != 0;
                let rises = panel.links(row, column.wrapping_sub(1)) & UP_RIGHT != 0;
                match (
                    falls,
                    rises,
                    walls.fold(0, |joint, wall| joint * 2 + usize::from(wall)),
                ) {
                    (true, true, _) => self.push(&mut line, "╳", inside),
                    (true, false, _) => self.push(&mut line, "╲", inside),
                    (false, true, _) => self.push(&mut line, "╱", inside),
                    (.., 0) => self.push(&mut line, " ", inside),
                    (.., joint) => self.push(&mut line, JOINTS[joint], Style::new()),
                }
            }
            let Some(&width) = self.widths.get(column) else {
                continue;
            };
            let mut stretch = vec![if right { "─" } else { " " }; width + 2];
            if panel.links(row, column) & UP != 0 {
                stretch[1 + indent(panel, column, width - 1)] = "┃";
            }
            self.push(
                &mut line,
                &stretch.concat(),
                if right { Style::new() } else { inside },
            );
        }
        line
    }

    fn row(&self, panel: &Panel, row: usize, rules: &[bool]) -> Line {
        let mut line = Line::default();
        for (column, &has_rule) in rules.iter().enumerate() {
            let square = panel.square(row, column);
            if panel.links(row, column) & LEFT != 0 {
                self.push(&mut line, "━", background(square));
            } else if wall_left(panel, row, column) {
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
        let content = content(square);
        let shade = if content.is_empty() { "█" } else { "▒" };
        let text = match (square.role, square.region) {
            _ if !content.is_empty() => &content,
            _ if square.links != 0 => LINE_JOINTS[usize::from(square.links & SIDES)],
            _ if square.is_shaded => shade,
            (Role::Empty, Region::Outside) => "",
            (Role::Empty, _) => "·",
            (Role::Chosen, Region::Open) => "■",
            _ => "",
        };
        let [left, right] = [LEFT, RIGHT].map(|side| match square.links & side {
            0 if square.is_shaded => shade,
            0 => " ",
            _ => "━",
        });
        let [open, close] = match square.role {
            Role::Given if !self.colour => ["[", "]"],
            _ => [left, right],
        };
        let spare = self.widths[column].saturating_sub(text.width());
        let before = indent(panel, column, spare);
        let after = right.repeat(spare - before);
        format!("{}{open}{text}{close}{after}", left.repeat(before))
    }

    fn style(&self, square: &Square) -> Style {
        let style = background(Some(square));
        match square.role {
            Role::Given if square.fill.is_some() => style.bold().underline(),
            Role::Given | Role::Heading => style.bold(),
            Role::Empty if square.is_shaded || square.links != 0 => style,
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

/// How much of a square's spare room comes before its text.
fn indent(panel: &Panel, column: usize, spare: usize) -> usize {
    match (panel.is_table, column) {
        (true, 0) => 0,
        (true, _) => spare / 2,
        (false, _) => spare,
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
