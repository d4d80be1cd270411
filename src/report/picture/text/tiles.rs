//! Hexagons and triangles in characters.
//!
//! ```text
//!  ╱ ╲ ╱ ╲         ·─────·
//! │ A │ B │       ╱ ╲ B ╱
//!  ╲ ╱ ╲ ╱       ╱ A ╲ ╱
//!               ·─────·
//! ```

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{Line, Pen, background, note, shade, sign};
use crate::model::Lattice;
use crate::report::picture::canvas::Region;
use crate::report::picture::keys::Keys;
use crate::report::picture::panel::{Panel, Square};
use crate::report::picture::tiling::{Bounds, Point, STEPS_PER_ROW, sides};

/// Cells grow to hold their text up to this size. A longer text gets a key.
const LARGEST_SIZE: usize = 3;

/// The lines of each panel, and what each key stands for.
pub fn blocks(panels: &[Panel], pen: Pen) -> (Vec<Vec<Line>>, Vec<String>) {
    let squares = || panels.iter().flat_map(|panel| &panel.squares);
    let mut scale = Scale {
        lattice: panels[0].tiling.lattice,
        bounds: Bounds::of(panels),
        size: 1,
    };
    // A piece is known by its walls, so its name is no reason to grow.
    let own_words = squares().filter(|square| !square.region.is_piece());
    let widest = own_words.map(|square| words(square, pen).width()).max();
    while scale.size < LARGEST_SIZE && widest > Some(scale.room()) {
        scale.size += 1;
    }
    let keys = keys(&Vec::from_iter(squares()), pen, scale.room());
    let block = |panel| {
        let mut raster = Raster::new(scale);
        raster.fill_cells(panel);
        raster.draw_edges(panel);
        raster.draw_lines(panel);
        raster.write_words(panel, pen, &keys);
        raster.into_lines(pen)
    };
    (panels.iter().map(block).collect(), keys.legend().collect())
}

fn words(square: &Square, pen: Pen) -> String {
    let text = match &*square.text {
        "" if !square.note.is_empty() => "",
        "" => sign(square),
        text => text,
    };
    match pen.brackets(square) {
        true => format!("{}[{text}]", note(square)),
        false => format!("{}{text}", note(square)),
    }
}

/// A text that is too wide gets a key. If a piece's name does, so do those of the other pieces.
fn keys(squares: &[&Square], pen: Pen, room: usize) -> Keys {
    let texts = squares
        .iter()
        .map(|square| (words(square, pen), square.region.is_piece()));
    let texts = Vec::from_iter(texts);
    let keys_pieces = (texts.iter()).any(|(text, is_piece)| *is_piece && text.width() > room);
    let mut long = Vec::new();
    let mut short = Vec::new();
    for (text, is_piece) in &texts {
        match text.width() > if *is_piece && keys_pieces { 1 } else { room } {
            true => long.push(text.as_str()),
            false => short.push(text.as_str()),
        }
    }
    Keys::new(long, short)
}

/// A line and a column.
type Spot = (usize, usize);

#[derive(Clone, Copy)]
struct Scale {
    lattice: Lattice,
    bounds: Bounds,
    /// From 1.
    size: usize,
}

impl Scale {
    fn is_hex(self) -> bool {
        self.lattice == Lattice::Hex
    }

    /// The widest text that a cell holds.
    fn room(self) -> usize {
        match self.is_hex() {
            true => 4 * self.size - 1,
            false => 2 * self.size + 1,
        }
    }

    /// A triangle's corner is a character. A hexagon's lies just above its line.
    fn corner(self, [x, y]: Point) -> Spot {
        let row = y / STEPS_PER_ROW;
        let across = x - self.bounds.left;
        match self.is_hex() {
            true => (
                (2 * row + y % STEPS_PER_ROW) * self.size,
                2 * self.size * across,
            ),
            false => (row * (self.size + 2), across * (self.size + 2)),
        }
    }

    /// Where a cell's text is centred: in the middle of a hexagon, and at a triangle's base.
    fn middle(self, panel: &Panel, cell: [usize; 2]) -> Spot {
        let [x, _] = panel.tiling.centre(cell);
        let (top, column) = self.corner([x, STEPS_PER_ROW * cell[0]]);
        let down = match self.is_hex() {
            true => self.size + (self.size - 1) / 2,
            false if panel.tiling.points_down(cell) => 1,
            false => self.size + 1,
        };
        (top + down, column)
    }

    /// The characters of an edge, between its corners.
    fn edge(self, ends: [Point; 2]) -> Vec<Spot> {
        let mut ends = ends.map(|end| self.corner(end));
        ends.sort_unstable();
        let [(top, from), (bottom, to)] = ends;
        if !self.is_hex() {
            return between(ends[0], ends[1]).collect();
        }
        let halves = 2 * (bottom - top);
        let spot = |line: usize| {
            let done = 2 * (line - top) + 1;
            (line, (from * (halves - done) + to * done) / halves)
        };
        (top..bottom).map(spot).collect()
    }
}

/// The spots on a straight way from one to another, without those two. There is one on each line
/// unless the way is level.
fn between(from: Spot, to: Spot) -> impl Iterator<Item = Spot> {
    let steps = match from.0.abs_diff(to.0) {
        0 => from.1.abs_diff(to.1),
        lines => lines,
    };
    let part =
        move |from: usize, to: usize, step| (from * (steps - step) + to * step + steps / 2) / steps;
    (1..steps).map(move |step| (part(from.0, to.0, step), part(from.1, to.1, step)))
}

fn slope([[from, top], [to, bottom]]: [Point; 2]) -> &'static str {
    match from.cmp(&to) {
        _ if top == bottom => "─",
        std::cmp::Ordering::Less => "╲",
        std::cmp::Ordering::Equal => "│",
        std::cmp::Ordering::Greater => "╱",
    }
}

struct Raster {
    scale: Scale,
    /// A text that is wider than a column hides what follows it.
    texts: BTreeMap<Spot, (String, Style)>,
}

impl Raster {
    fn new(scale: Scale) -> Self {
        let texts = BTreeMap::new();
        Self { scale, texts }
    }

    fn put(&mut self, spot: Spot, text: &str, style: Style) {
        self.texts.insert(spot, (text.into(), style));
    }

    /// Writes on the colour that is there.
    fn put_over(&mut self, spot: Spot, text: &str) {
        self.texts.entry(spot).or_default().0 = text.into();
    }

    /// Colours each cell up to and with its rim, which its walls then hide.
    fn fill_cells(&mut self, panel: &Panel) {
        let is_filled = |square: &Square| square.fill.is_some() || square.is_shaded;
        for (cell, square) in panel.board().filter(|(_, square)| is_filled(square)) {
            let corners = panel.tiling.corners(cell);
            let mut rim = Vec::from_iter(sides(&corners).flat_map(|ends| self.scale.edge(ends)));
            if !self.scale.is_hex() {
                rim.extend(corners.iter().map(|&corner| self.scale.corner(corner)));
            }
            rim.sort_unstable();
            let style = background(Some(square));
            for spots in rim.chunk_by(|a, b| a.0 == b.0) {
                let (line, first) = spots[0];
                for column in first..=spots[spots.len() - 1].1 {
                    let shade = shade(square).filter(|_| !spots.contains(&(line, column)));
                    self.put((line, column), shade.unwrap_or(" "), style);
                }
            }
        }
    }

    /// Cells that are in no region show their own outlines, and those within one are dotted.
    fn draw_edges(&mut self, panel: &Panel) {
        let mut meeting = BTreeMap::<Spot, Vec<&str>>::new();
        for (ends, edge) in panel.edges() {
            let [region, _] = edge.regions;
            let is_drawn = edge.is_wall() || region == Region::Open;
            for spot in self.scale.edge(ends) {
                if is_drawn {
                    self.put(spot, slope(ends), Style::new());
                } else if edge.cages[0] != edge.cages[1] {
                    self.put_over(spot, "+");
                } else if !region.is_piece() {
                    self.put_over(spot, "·");
                }
            }
            for end in ends
                .into_iter()
                .filter(|_| is_drawn && !self.scale.is_hex())
            {
                let corner = self.scale.corner(end);
                meeting.entry(corner).or_default().push(slope(ends));
            }
        }
        for (corner, walls) in meeting {
            let text = match walls[..] {
                [one, other] if one == other => one,
                _ => "·",
            };
            self.put(corner, text, Style::new());
        }
    }

    fn draw_lines(&mut self, panel: &Panel) {
        let (sure, candidates): (Vec<_>, Vec<_>) = panel.lines.iter().partition(|it| it.is_sure);
        for trail in candidates.into_iter().chain(sure) {
            let [level, slanting] = if trail.is_sure {
                ["━", "•"]
            } else {
                ["╌", "◦"]
            };
            let points = trail.points.iter();
            let spots = Vec::from_iter(points.map(|&cell| self.scale.middle(panel, cell)));
            for &[from, to] in spots.array_windows() {
                let text = if from.0 == to.0 { level } else { slanting };
                between(from, to).for_each(|spot| self.put_over(spot, text));
            }
            spots
                .into_iter()
                .for_each(|spot| self.put_over(spot, slanting));
        }
    }

    fn write_words(&mut self, panel: &Panel, pen: Pen, keys: &Keys) {
        let on_lines = BTreeSet::from_iter(panel.lines.iter().flat_map(|trail| &trail.points));
        for (cell, square) in panel.board() {
            let words = words(square, pen);
            let is_bare = !square.has_words();
            // An outline says that a cell is there, as a dot does among squares.
            let is_idle = words == "·" && panel.dots.is_none();
            if words.width() == 0 || is_bare && (on_lines.contains(&cell) || is_idle) {
                continue;
            }
            let text = keys.shorten(&words);
            let (line, middle) = self.scale.middle(panel, cell);
            self.put((line, middle - text.width() / 2), text, pen.style(square));
        }
    }

    fn into_lines(self, pen: Pen) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut texts = self.texts.into_iter().peekable();
        while let Some(((at, column), (mut run, style))) = texts.next() {
            lines.resize_with(at + 1, Line::default);
            let line = &mut lines[at];
            let Some(gap) = column.checked_sub(line.width) else {
                continue;
            };
            // Neighbours of one style share their escape codes.
            let mut end = column + run.width();
            while let Some((_, (text, _))) =
                texts.next_if(|(spot, (_, own))| *spot == (at, end) && *own == style)
            {
                end += text.width();
                run += &text;
            }
            pen.push(line, &" ".repeat(gap), Style::new());
            pen.push(line, &run, style);
        }
        lines
    }
}
