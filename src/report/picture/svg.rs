//! A picture for print.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, Region};
use super::drawing::{Drawing, GUTTER, INK, PADDING, TABLE_ROW, TABLE_WALL, TEXT_FONT, text_width};
use super::fill::PALETTE;
use super::panel::{Panel, Role, Square};

const CELL: usize = 40;
const BOARD_WALL: f32 = 2.5;
const BOARD_FONT: usize = 22;
/// Layers wrap past this width.
const PAGE_WIDTH: usize = 1000;
const ANSWER_INK: &str = "#1f5fbf";
const SHADE: &str = "#eceff2";
/// A shaded cell with text in it, and one with none.
const LIGHT_SHADE: &str = "#b4bcc5";
const DARK_SHADE: &str = "#3a424c";
const NOTE_FONT: usize = 12;
const SMALLEST_FONT: usize = 6;
const NOTE_INSET: usize = 4;
/// A line between dots is drawn in ink. One across cells is broad and pale, under their text.
const LATTICE_LINE: usize = 4;
const BROAD_LINE: usize = 12;
const DOT: usize = 6;
/// A named line begins with a bulb, which shows its direction.
const BULB: usize = 30;

impl Canvas {
    pub fn drawing(&self) -> Drawing {
        let panels = self.panels();
        let layout = Layout::new(&panels, self.has_givens());
        let layers = panels.iter().map(|panel| match &panel.caption {
            Some(caption) => Drawing::of_caption(caption).above(&layout.draw(panel)),
            None => layout.draw(panel),
        });
        let layers: Vec<_> = layers.collect();
        let picture = Drawing::in_rows(&layers, PAGE_WIDTH / (layers[0].width + GUTTER));
        let keys = layout.line_names.iter().filter(|name| !name.is_empty());
        keys.fold(picture, |picture, name| {
            picture.above(&Drawing::of_key(name, layout.line_colour(name)))
        })
    }
}

struct Layout {
    /// The left edge of each column, and the right edge of the last.
    edges: Vec<usize>,
    row_height: usize,
    font: usize,
    has_givens: bool,
    /// In order of first appearance.
    line_names: IndexSet<String>,
}

impl Layout {
    fn new(panels: &[Panel], has_givens: bool) -> Self {
        let columns = panels[0].width;
        let is_table = panels[0].is_table;
        let squares = || panels.iter().flat_map(|panel| &panel.squares);
        let is_short = squares().all(|square| square.text.width() <= 2);
        let font = match is_short && !is_table {
            true => BOARD_FONT,
            false => TEXT_FONT,
        };
        let mut widths = vec![CELL; columns];
        for (at, square) in squares().enumerate().filter(|_| font == TEXT_FONT) {
            let width = &mut widths[at % columns];
            *width = (text_width(&square.text, font) + 2 * PADDING).max(*width);
        }
        if !is_table {
            let widest = widths.iter().copied().max().unwrap_or(CELL);
            widths.fill(widest);
        }
        let trails = panels.iter().flat_map(|panel| &panel.lines);
        let mut edges = vec![0];
        for width in widths {
            edges.push(edges[edges.len() - 1] + width);
        }
        Self {
            edges,
            row_height: if is_table { TABLE_ROW } else { CELL },
            font,
            has_givens,
            line_names: trails.map(|trail| trail.name.into()).collect(),
        }
    }

    fn line_colour(&self, name: &str) -> &'static str {
        let place = self.line_names.get_index_of(name).unwrap_or(0);
        PALETTE[(place + 1) % PALETTE.len()].1
    }

    fn centre(&self, [row, column]: [usize; 2]) -> (usize, usize) {
        let x = self.edges[column].midpoint(self.edges[column + 1]);
        (x, row * self.row_height + self.row_height / 2)
    }

    fn draw(&self, panel: &Panel) -> Drawing {
        let mut drawing = Drawing {
            width: self.edges[panel.width],
            height: panel.height() * self.row_height,
            body: String::new(),
        };
        self.draw_fills(panel, &mut drawing);
        self.draw_trails(panel, &mut drawing);
        self.draw_walls(panel, &mut drawing);
        let label_places = label_places(panel);
        for (at, square) in panel.squares.iter().enumerate() {
            let is_labelled = label_places
                .get(&square.region)
                .is_none_or(|&only| only == at);
            if is_labelled && !square.text.is_empty() {
                self.draw_label(panel, at, &mut drawing);
            }
            if !square.note.is_empty() {
                self.draw_note(panel, at, &mut drawing);
            }
        }
        drawing
    }

    /// One path for each colour, so that no seams show between cells.
    fn draw_fills(&self, panel: &Panel, drawing: &mut Drawing) {
        let mut paths = IndexMap::<&str, String>::new();
        for (at, square) in panel.squares.iter().enumerate() {
            let Some(colour) = fill_colour(square) else {
                continue;
            };
            let (row, column) = (at / panel.width, at % panel.width);
            let (left, right) = (self.edges[column], self.edges[column + 1]);
            let height = self.row_height;
            let top = row * height;
            let path = paths.entry(colour).or_default();
            let _ = write!(path, "M{left} {top}H{right}v{height}H{left}z");
        }
        for (colour, path) in &paths {
            drawing.path(path, format_args!("fill=\"{colour}\""));
        }
    }

    fn draw_trails(&self, panel: &Panel, drawing: &mut Drawing) {
        let spot = |point| {
            let (x, y) = self.centre(point);
            format!("M{x} {y}h0")
        };
        let mut strokes = IndexMap::<(&str, usize), String>::new();
        for trail in &panel.lines {
            let colour = self.line_colour(trail.name);
            let pen = match (panel.is_lattice, trail.name) {
                (true, "") => (ANSWER_INK, LATTICE_LINE),
                _ => (colour, BROAD_LINE),
            };
            let steps = strokes.entry(pen).or_default();
            steps.push_str(&spot(trail.points[0]));
            for (x, y) in trail.points[1..].iter().map(|&point| self.centre(point)) {
                let _ = write!(steps, "L{x} {y}");
            }
            if !trail.name.is_empty() && !panel.is_lattice {
                let bulbs = strokes.entry((colour, BULB.min(self.row_height - NOTE_INSET)));
                bulbs.or_default().push_str(&spot(trail.points[0]));
            }
        }
        for (at, square) in panel.squares.iter().enumerate() {
            if panel.is_lattice
                && square.region != Region::Outside
                && square.text.is_empty()
                && square.role != Role::Heading
            {
                let dots = strokes.entry((INK, DOT)).or_default();
                dots.push_str(&spot([at / panel.width, at % panel.width]));
            }
        }
        for ((colour, weight), steps) in strokes {
            drawing.strokes(&steps, colour, weight);
        }
    }

    fn draw_note(&self, panel: &Panel, at: usize, drawing: &mut Drawing) {
        let square = &panel.squares[at];
        let column = at % panel.width;
        let room = self.edges[column + 1] - self.edges[column] - NOTE_INSET;
        let mut fonts = (SMALLEST_FONT..=NOTE_FONT).rev();
        let font = fonts.find(|&font| text_width(&square.note, font) <= room);
        let font = font.unwrap_or(SMALLEST_FONT);
        let x = self.edges[column] + NOTE_INSET - 1;
        let y = at / panel.width * self.row_height + NOTE_INSET + font / 2;
        drawing.text(&square.note, (x, y), font, "");
    }

    fn draw_walls(&self, panel: &Panel, drawing: &mut Drawing) {
        let mut hairlines = String::new();
        let mut walls = String::new();
        let on_board = |row, column| panel.region(row, column) != Region::Outside;
        for (is_wall, path) in [(false, &mut hairlines), (true, &mut walls)] {
            let wanted = |wall: bool, row, column| match is_wall {
                true => wall,
                false => !wall && on_board(row, column),
            };
            for row in 0..=panel.height() {
                let has_line = |column| wanted(panel.wall_above(row, column), row, column);
                for (start, end) in runs(panel.width, has_line) {
                    let (left, right) = (self.edges[start], self.edges[end]);
                    let _ = write!(path, "M{left} {}H{right}", row * self.row_height);
                }
            }
            for (column, x) in self.edges.iter().enumerate() {
                let has_line = |row| wanted(panel.wall_left(row, column), row, column);
                for (start, end) in runs(panel.height(), has_line) {
                    let (top, bottom) = (start * self.row_height, end * self.row_height);
                    let _ = write!(path, "M{x} {top}V{bottom}");
                }
            }
        }
        drawing.hairlines(&hairlines);
        drawing.walls(
            &walls,
            if panel.is_table {
                TABLE_WALL
            } else {
                BOARD_WALL
            },
        );
    }

    fn draw_label(&self, panel: &Panel, at: usize, drawing: &mut Drawing) {
        let square = &panel.squares[at];
        let (row, column) = (at / panel.width, at % panel.width);
        let (x, mut attributes) = match (panel.is_table, column) {
            (true, 0) => (PADDING, String::new()),
            _ => (
                self.edges[column].midpoint(self.edges[column + 1]),
                " text-anchor=\"middle\"".into(),
            ),
        };
        if matches!(square.role, Role::Given | Role::Heading) {
            attributes.push_str(" font-weight=\"bold\"");
        } else if self.has_givens && square.fill.is_none() {
            let _ = write!(attributes, " fill=\"{ANSWER_INK}\"");
        }
        let y = row * self.row_height + self.row_height / 2;
        drawing.text(&square.text, (x, y), self.font, &attributes);
    }
}

fn fill_colour(square: &Square) -> Option<&'static str> {
    match (square.fill, square.role) {
        _ if square.is_shaded && square.text.is_empty() && square.note.is_empty() => {
            Some(DARK_SHADE)
        }
        _ if square.is_shaded => Some(LIGHT_SHADE),
        (Some(fill), _) => Some(PALETTE[fill].1),
        (None, Role::Given | Role::Heading) => Some(SHADE),
        (None, Role::Chosen) if square.text.is_empty() && square.region == Region::Open => {
            Some(INK)
        }
        // A note that has its cell to itself is a clue.
        (None, Role::Empty) if !square.note.is_empty() => Some(SHADE),
        (None, _) => None,
    }
}

/// A piece that is in one part and has one name shows it once, in its best-connected cell.
fn label_places(panel: &Panel) -> FxHashMap<Region, usize> {
    let mut places = FxHashMap::<Region, (usize, usize)>::default();
    let mut scattered = Vec::new();
    for (at, square) in panel.squares.iter().enumerate() {
        if !matches!(square.region, Region::Piece(_)) {
            continue;
        }
        let (row, column) = (at / panel.width, at % panel.width);
        let walls = [
            panel.wall_above(row, column),
            panel.wall_above(row + 1, column),
            panel.wall_left(row, column),
            panel.wall_left(row, column + 1),
        ];
        let walls = walls.into_iter().filter(|&wall| wall).count();
        let best = places.entry(square.region).or_insert((walls, at));
        if walls == 4 || panel.squares[best.1].text != square.text {
            scattered.push(square.region);
        }
        *best = (walls, at).min(*best);
    }
    for region in &scattered {
        places.remove(region);
    }
    let places = places.into_iter();
    places.map(|(region, (_, at))| (region, at)).collect()
}

/// The stretches of `0..len` on which `holds` is true, as their starts and ends.
fn runs(len: usize, holds: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = (next..len).find(|&at| holds(at))?;
        next = (start..len).find(|&at| !holds(at)).unwrap_or(len);
        Some((start, next))
    })
}
