//! A board of squares, or a table, in box-drawing characters.

use std::borrow::Cow;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::joints::{Weight, joint, line_joint};
use super::{Line, Pen, background, note, shade, sign};
use crate::report::picture::canvas::{Canvas, Dots, Region};
use crate::report::picture::overlay::{LEFT, RIGHT, UP, UP_LEFT, UP_RIGHT};
use crate::report::picture::panel::{Panel, Role, Square};

/// The room that a note needs on the left is matched on the right up to this.
const WIDEST_RIGHT_MARGIN: usize = 2;

/// The lines of each panel.
pub fn blocks(canvas: &Canvas, panels: &[Panel], pen: Pen) -> Vec<Vec<Line>> {
    let overlay = &canvas.overlay;
    let has_cages = !overlay.cages.is_empty();
    let mut look = Look {
        pen,
        has_cages,
        is_compact: match panels[0].dots {
            Some(dots) => dots != Dots::Everywhere,
            None => canvas.is_ruled() && overlay.lines.is_empty() && !has_cages,
        },
        fields: Vec::new(),
    };
    look.fields = look.measure(panels);
    panels.iter().map(|panel| look.block(panel)).collect()
}

/// The widths of a column's text, and of its margins, which hold notes and brackets.
#[derive(Clone, Copy)]
struct Field {
    left: usize,
    text: usize,
    right: usize,
}

impl Field {
    const LEAST: Self = Self {
        left: 1,
        text: 1,
        right: 1,
    };
    const THIN: Self = Self {
        left: 0,
        text: 1,
        right: 0,
    };

    fn width(self) -> usize {
        self.left + self.text + self.right
    }

    /// Where a text of this width starts.
    fn start(self, panel: &Panel, column: usize, width: usize) -> usize {
        let spare = self.text.saturating_sub(width);
        self.left
            + match (panel.is_table, column) {
                (true, 0) => 0,
                (true, _) => spare / 2,
                (false, _) => spare,
            }
    }
}

/// What a square says.
struct Words<'a> {
    note: Cow<'a, str>,
    text: Cow<'a, str>,
}

impl<'a> Words<'a> {
    /// In a table, a note is a part of the text.
    fn of(panel: &Panel, square: &'a Square) -> Self {
        let note = note(square);
        let text = match &*square.text {
            "" if panel.is_table && !note.is_empty() => "".into(),
            "" if square.links != 0 => {
                match line_joint(square.links, square.sure_links).unwrap_or('•') {
                    '─' => "╌".into(),
                    '│' => "╎".into(),
                    joint => joint.to_string().into(),
                }
            }
            "" => sign(square).into(),
            text => text.into(),
        };
        match panel.is_table {
            true => Self {
                text: note + text,
                note: "".into(),
            },
            false => Self { note, text },
        }
    }
}

/// A note that has its square to itself. The diagonal of a split one is in the middle.
fn lone_note(panel: &Panel, square: &Square) -> Option<String> {
    if panel.is_table || !square.is_note_alone() {
        return None;
    }
    let Some([below, above]) = square.split_note() else {
        return Some(square.note.clone());
    };
    let pad = |lack: usize| shade(square).unwrap_or(" ").repeat(lack);
    let before = pad(above.len().saturating_sub(below.len()));
    let after = pad(below.len().saturating_sub(above.len()));
    Some(format!("{before}{}{after}", square.note))
}

struct Look {
    pen: Pen,
    /// Walls are then heavy, and the cages light.
    has_cages: bool,
    /// Whether to leave out the rules that have no wall on them.
    is_compact: bool,
    fields: Vec<Field>,
}

impl Look {
    /// A table's columns are as wide as each needs; a board's are all alike.
    fn measure(&self, panels: &[Panel]) -> Vec<Field> {
        let first = &panels[0];
        let squares = |column: usize| {
            (panels.iter())
                .flat_map(move |panel| panel.squares[column..].iter().step_by(panel.width))
        };
        let columns = 0..first.width;
        if first.is_table {
            return Vec::from_iter(columns.map(|at| self.fit(first, squares(at).collect())));
        }
        let is_bare = |square: &Square| !square.has_words() && square.role != Role::Given;
        let common = self.fit(first, columns.clone().flat_map(squares).collect());
        let field = |at| match first.is_thin(1, at) && squares(at).all(is_bare) {
            true => Field::THIN,
            false => common,
        };
        columns.map(field).collect()
    }

    fn fit(&self, panel: &Panel, squares: Vec<&Square>) -> Field {
        let mut field = Field::LEAST;
        let mut before_end = 0;
        let mut whole = 0;
        for square in squares {
            if let Some(note) = lone_note(panel, square) {
                whole = whole.max(note.width() + if self.is_compact { 2 } else { 0 });
                continue;
            }
            let Words { note, text } = Words::of(panel, square);
            field.text = field.text.max(text.width());
            // With no rule before it, a note needs a gap.
            let gaps = [
                self.pen.brackets(square),
                self.is_compact && !note.is_empty(),
            ];
            let gaps = gaps.into_iter().filter(|&gap| gap).count();
            before_end = before_end.max(note.width() + gaps + text.width());
        }
        field.left = field.left.max(before_end.saturating_sub(field.text));
        field.right = field.left.min(WIDEST_RIGHT_MARGIN);
        let lack = whole.saturating_sub(field.width());
        field.left += lack / 2;
        field.right += lack - lack / 2;
        field
    }

    fn block(&self, panel: &Panel) -> Vec<Line> {
        let has_wall_left = |column| (0..panel.height()).any(|row| wall_left(panel, row, column));
        let rules: Vec<_> = (0..=panel.width)
            .map(|column| !self.is_compact || has_wall_left(column))
            .collect();
        let mut lines = Vec::new();
        for row in 0..=panel.height() {
            let is_bare_edge = panel.dots.is_some() && (row == 0 || row == panel.height());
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

    /// The stroke between two squares, and whether it is a wall that runs through a cage.
    fn stroke(&self, is_wall: bool, cages: [Region; 2]) -> (Weight, bool) {
        let parts_cages = cages[0] != cages[1];
        match is_wall {
            true if self.has_cages => (Weight::Heavy, !parts_cages && cages[0].is_enclosed()),
            false if !parts_cages => (Weight::None, false),
            _ => (Weight::Light, false),
        }
    }

    fn above(&self, panel: &Panel, row: usize, column: usize) -> (Weight, bool) {
        let cages = [row, row.wrapping_sub(1)].map(|row| panel.cage(row, column));
        self.stroke(panel.wall_above(row, column), cages)
    }

    fn left_of(&self, panel: &Panel, row: usize, column: usize) -> (Weight, bool) {
        let cages = [column, column.wrapping_sub(1)].map(|column| panel.cage(row, column));
        self.stroke(wall_left(panel, row, column), cages)
    }

    /// What is drawn at a square's top left corner.
    fn corner(&self, panel: &Panel, row: usize, column: usize) -> char {
        let falls = panel.links(row, column) & UP_LEFT != 0;
        let rises = panel.links(row, column.wrapping_sub(1)) & UP_RIGHT != 0;
        match (falls, rises) {
            (true, true) => '╳',
            (true, false) => '╲',
            (false, true) => '╱',
            (false, false) => joint([
                self.left_of(panel, row.wrapping_sub(1), column).0,
                self.left_of(panel, row, column).0,
                self.above(panel, row, column.wrapping_sub(1)).0,
                self.above(panel, row, column).0,
            ]),
        }
    }

    fn rule_above(&self, panel: &Panel, row: usize, rules: &[bool]) -> Line {
        let mut line = Line::default();
        for (column, &has_rule) in rules.iter().enumerate() {
            let inside = background(panel.square(row, column));
            if has_rule {
                let corner = self.corner(panel, row, column);
                let is_inside = matches!(corner, ' ' | '╳' | '╲' | '╱');
                let style = if is_inside { inside } else { Style::new() };
                self.pen
                    .push(&mut line, corner.encode_utf8(&mut [0; 4]), style);
            }
            let Some(&field) = self.fields.get(column) else {
                continue;
            };
            let (stroke, style) = match self.above(panel, row, column) {
                (Weight::None, _) => (" ", inside),
                (Weight::Light, _) => ("─", Style::new()),
                (Weight::Heavy, false) => ("━", Style::new()),
                (Weight::Heavy, true) => ("╍", Style::new()),
            };
            let mut stretch = vec![stroke; field.width()];
            if let Some(link) = link(panel.square(row, column), UP) {
                stretch[field.start(panel, column, 1)] = link;
            }
            self.pen.push(&mut line, &stretch.concat(), style);
        }
        line
    }

    fn row(&self, panel: &Panel, row: usize, rules: &[bool]) -> Line {
        let mut line = Line::default();
        for (column, &has_rule) in rules.iter().enumerate() {
            let square = panel.square(row, column);
            if has_rule {
                let (stroke, style) = match self.left_of(panel, row, column) {
                    (Weight::None, _) => (" ", background(square)),
                    (Weight::Light, _) => ("│", Style::new()),
                    (Weight::Heavy, false) => ("┃", Style::new()),
                    (Weight::Heavy, true) => ("╏", Style::new()),
                };
                match link(square, LEFT) {
                    Some(link) => self.pen.push(&mut line, link, background(square)),
                    None => self.pen.push(&mut line, stroke, style),
                }
            }
            if let Some(square) = square {
                let text = self.padded(panel, square, column);
                self.pen.push(&mut line, &text, self.pen.style(square));
            }
        }
        line
    }

    fn padded(&self, panel: &Panel, square: &Square, column: usize) -> String {
        let field = self.fields[column];
        let Words { mut note, mut text } = Words::of(panel, square);
        let mut start = field.start(panel, column, text.width());
        if let Some(alone) = lone_note(panel, square) {
            start = field.width().saturating_sub(alone.width()) / 2;
            note = "".into();
            text = alone.into();
        } else if self.pen.brackets(square) {
            start -= 1;
            text = format!("[{text}]").into();
        }
        let [left, right] =
            [LEFT, RIGHT].map(|side| link(Some(square), side).or(shade(square)).unwrap_or(" "));
        let before = left.repeat(start.saturating_sub(note.width()));
        let after = right.repeat(field.width().saturating_sub(start + text.width()));
        format!("{before}{note}{text}{after}")
    }
}

/// The stroke of a line that leaves a square by this side. A candidate is dashed.
fn link(square: Option<&Square>, side: u8) -> Option<&'static str> {
    let square = square.filter(|square| square.links & side != 0)?;
    Some(match (side, square.sure_links & side != 0) {
        (UP, true) => "┃",
        (UP, false) => "╎",
        (_, true) => "━",
        (_, false) => "╌",
    })
}

/// A table has a rule between all its columns, except inside a region.
fn wall_left(panel: &Panel, row: usize, column: usize) -> bool {
    panel.wall_left(row, column) || (panel.is_table && panel.region(row, column) == Region::Open)
}
