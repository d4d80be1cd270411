//! A picture for print.

mod frame;
mod labels;
mod walls;

use std::borrow::Cow;
use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use super::canvas::Canvas;
use super::drawing::{Drawing, GUTTER, INK};
use super::fill::Fill;
use super::panel::{Panel, Role, Square};
use frame::Frame;

/// Layers wrap past this width.
const PAGE_WIDTH: usize = 1000;
const ANSWER_INK: &str = "#1f5fbf";
const GIVEN_SHADE: &str = "#eceff2";
/// Shaded cells where some have text in them, and where none has.
const LIGHT_SHADE: &str = "#b4bcc5";
const DARK_SHADE: &str = "#3a424c";
/// A line between dots is drawn in ink. One across cells is broad and pale, under their text.
const LATTICE_LINE: usize = 4;
const BROAD_LINE: usize = 12;
const CANDIDATE_LINE: usize = 2;
const DOT: usize = 6;
/// A named line begins with a bulb, which shows its direction.
const BULB: usize = 30;
const BULB_MARGIN: usize = 4;

impl Canvas {
    pub fn drawing(&self) -> Drawing {
        let keys = self.candidate_keys();
        let panels = self.panels(&keys);
        let layout = Layout::new(&panels, self.has_givens());
        let layers = panels.iter().map(|panel| match &panel.caption {
            Some(caption) => Drawing::of_caption(caption).above(&layout.draw(panel)),
            None => layout.draw(panel),
        });
        let layers: Vec<_> = layers.collect();
        let picture = Drawing::in_rows(&layers, PAGE_WIDTH / (layers[0].width + GUTTER));
        let names = layout.line_names.iter().filter(|name| !name.is_empty());
        let lines = names.map(|name| Drawing::of_key(name, &layout.line_colour(name)));
        let letters = keys.legend().map(|key| Drawing::of_caption(&key));
        (lines.chain(letters)).fold(picture, |picture, key| picture.above(&key))
    }
}

/// What the panels of a picture have in common.
struct Layout<'a> {
    frame: Frame,
    has_givens: bool,
    shade: &'static str,
    /// In order of first appearance.
    line_names: IndexSet<&'a str>,
    pencil_marks: Vec<&'a str>,
}

impl<'a> Layout<'a> {
    fn new(panels: &[Panel<'a>], has_givens: bool) -> Self {
        let squares = panels.iter().flat_map(|panel| &panel.squares);
        let mut shaded = squares.filter(|square| square.is_shaded);
        let trails = panels.iter().flat_map(|panel| &panel.lines);
        let pencil_marks = labels::pencil_marks(panels);
        Self {
            frame: Frame::new(panels, !pencil_marks.is_empty()),
            has_givens,
            shade: match shaded.any(Square::has_words) {
                true => LIGHT_SHADE,
                false => DARK_SHADE,
            },
            line_names: trails
                .filter(|trail| trail.is_sure)
                .map(|trail| trail.name)
                .collect(),
            pencil_marks,
        }
    }

    fn line_colour(&self, name: &str) -> Cow<'static, str> {
        let place = self.line_names.get_index_of(name).unwrap_or(0);
        Fill::of_palette(place + 1).for_print()
    }

    fn fill_colour(&self, square: &Square) -> Option<Cow<'static, str>> {
        match (square.fill, square.role) {
            _ if square.is_shaded => Some(self.shade.into()),
            (Some(fill), _) => Some(fill.for_print()),
            (None, Role::Given | Role::Heading) => Some(GIVEN_SHADE.into()),
            (None, _) if square.is_note_alone() => Some(GIVEN_SHADE.into()),
            (None, _) => square.is_blot().then_some(INK.into()),
        }
    }

    fn draw(&self, panel: &Panel) -> Drawing {
        let [width, height] = self.frame.size();
        let mut drawing = Drawing {
            width,
            height,
            body: String::new(),
        };
        self.draw_fills(panel, &mut drawing);
        self.draw_trails(panel, &mut drawing);
        walls::draw(panel, &self.frame, &mut drawing);
        self.draw_labels(panel, &mut drawing);
        drawing
    }

    /// One path for each colour, so that no seams show between cells.
    fn draw_fills(&self, panel: &Panel, drawing: &mut Drawing) {
        let mut paths = IndexMap::<Cow<str>, String>::new();
        for (cell, square) in panel.board() {
            let Some(colour) = self.fill_colour(square) else {
                continue;
            };
            let path = paths.entry(colour).or_default();
            let corners = self.frame.corners(cell);
            if panel.tiling.is_square() {
                let [left, top] = corners[0];
                let [right, bottom] = corners[2];
                let _ = write!(path, "M{left} {top}H{right}v{}H{left}z", bottom - top);
                continue;
            }
            for (at, [x, y]) in corners.into_iter().enumerate() {
                let _ = write!(path, "{}{x} {y}", if at == 0 { 'M' } else { 'L' });
            }
            path.push('z');
        }
        for (colour, path) in &paths {
            drawing.path(path, format_args!("fill=\"{colour}\""));
        }
    }

    fn draw_trails(&self, panel: &Panel, drawing: &mut Drawing) {
        let spot = |cell| {
            let [x, y] = self.frame.centre(cell);
            format!("M{x} {y}h0")
        };
        let mut strokes = IndexMap::<(Cow<str>, usize), String>::new();
        let (sure, candidates): (Vec<_>, Vec<_>) = panel.lines.iter().partition(|it| it.is_sure);
        for trail in candidates.into_iter().chain(sure) {
            let colour = self.line_colour(trail.name);
            let pen = match (panel.dots, trail.name) {
                _ if !trail.is_sure => (LIGHT_SHADE.into(), CANDIDATE_LINE),
                (Some(_), "") => (ANSWER_INK.into(), LATTICE_LINE),
                _ => (colour.clone(), BROAD_LINE),
            };
            let start = trail.points[0];
            let steps = strokes.entry(pen).or_default();
            steps.push_str(&spot(start));
            for [x, y] in trail.points[1..]
                .iter()
                .map(|&cell| self.frame.centre(cell))
            {
                let _ = write!(steps, "L{x} {y}");
            }
            if trail.is_sure && !trail.name.is_empty() && panel.dots.is_none() {
                let [_, height] = self.frame.room(start);
                let bulbs = strokes.entry((colour, BULB.min(height - BULB_MARGIN)));
                bulbs.or_default().push_str(&spot(start));
            }
        }
        for (cell, square) in panel.board().filter(|_| panel.dots.is_some()) {
            let is_bare = !square.has_words() && !square.is_shaded;
            if is_bare && square.role != Role::Heading {
                let dots = strokes.entry((INK.into(), DOT)).or_default();
                dots.push_str(&spot(cell));
            }
        }
        for ((colour, weight), steps) in strokes {
            drawing.strokes(&steps, &colour, weight as f32);
        }
    }
}
