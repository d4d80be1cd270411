//! The marks that are no cell's content: notes, shades, lines, cages and candidates.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::canvas::{Canvas, LabelId, Region};
use super::keys::Keys;
use super::panel::title;
use crate::model::Style;

/// The neighbours that lines join a cell to.
pub const UP: u8 = 1;
pub const DOWN: u8 = 2;
pub const LEFT: u8 = 4;
pub const RIGHT: u8 = 8;
pub const UP_LEFT: u8 = 16;
pub const UP_RIGHT: u8 = 32;
/// Set on every cell of a line, whatever it is joined to.
pub const ON_LINE: u8 = 64;

const WIDEST_CANDIDATE: usize = 2;

/// Cells are known by their places on the canvas.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub notes: FxHashMap<usize, Vec<LabelId>>,
    pub shades: FxHashMap<usize, LabelId>,
    /// Those of the shades that come from `show`.
    pub shown_shades: FxHashSet<usize>,
    pub lines: Vec<Line>,
    /// A second set of regions, drawn more lightly than the walls.
    pub cages: FxHashMap<usize, Region>,
    /// What options that may or may not be chosen would draw.
    pub candidates: FxHashMap<usize, FxHashSet<LabelId>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub label: LabelId,
    pub cells: Vec<usize>,
    /// False for a candidate.
    pub is_sure: bool,
}

impl Overlay {
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
            && self.shades.is_empty()
            && self.lines.is_empty()
            && self.cages.is_empty()
            && self.candidates.is_empty()
    }

    /// `is_first` says that the cell is the first of its mark's.
    pub fn add(&mut self, style: Style, at: usize, label: LabelId, is_first: bool) {
        match (style, self.lines.last_mut()) {
            (Style::Note, _) => {
                let notes = self.notes.entry(at).or_default();
                if !notes.contains(&label) {
                    notes.push(label);
                }
            }
            (Style::Shade, _) => _ = self.shades.entry(at).or_insert(label),
            (Style::Line, Some(line)) if !is_first => line.cells.push(at),
            (Style::Line, _) => self.lines.push(Line {
                label,
                cells: vec![at],
                is_sure: true,
            }),
            (Style::Plain | Style::Field, _) => {
                debug_assert!(false, "a plain mark is a cell's content")
            }
        }
    }

    /// As `add`, for a line that may or may not be there.
    pub fn add_candidate_line(&mut self, at: usize, label: LabelId, is_first: bool) {
        self.add(Style::Line, at, label, is_first);
        if let Some(line) = self.lines.last_mut() {
            line.is_sure = false;
        }
    }

    pub fn add_candidate(&mut self, at: usize, label: LabelId) {
        self.candidates.entry(at).or_default().insert(label);
    }

    /// Whether shades differ in their values, which must then be shown.
    pub fn has_several_shades(&self) -> bool {
        let mut labels = self.shades.values();
        labels
            .next()
            .is_some_and(|first| labels.any(|other| other != first))
    }
}

impl Canvas {
    /// A cell's candidates, the shorter first, so that numbers are in order.
    pub(super) fn candidates<'a>(&'a self, at: usize, keys: &'a Keys) -> Vec<&'a str> {
        let labels = self.overlay.candidates.get(&at).into_iter().flatten();
        let mut texts =
            Vec::from_iter(labels.map(|&label| keys.shorten(self.label_text(label).trim())));
        texts.sort_unstable_by_key(|text| (text.len(), *text));
        texts.dedup();
        texts
    }

    /// On a board, candidates are letters if any is longer than a short number.
    pub(super) fn candidate_keys(&self) -> Keys {
        let labels = FxHashSet::<&LabelId>::from_iter(self.overlay.candidates.values().flatten());
        let texts = Vec::from_iter(labels.iter().map(|&&label| self.label_text(label).trim()));
        if self.is_table() || texts.iter().all(|text| text.width() <= WIDEST_CANDIDATE) {
            return Keys::default();
        }
        let (long, short) = texts.into_iter().partition(|text| text.width() > 1);
        Keys::new(long, short)
    }

    /// The step from one cell to the next along a row, a column or a diagonal of one layer, as
    /// rows and columns. Box-drawing characters can draw no other stretch.
    fn step(&self, from: usize, to: usize) -> Option<[isize; 2]> {
        let [from, to] = [from, to].map(|at| self.position(at));
        let [layers, rows, columns] = [0, 1, 2].map(|axis| to[axis] as isize - from[axis] as isize);
        let is_straight = rows == 0 || columns == 0 || rows.abs() == columns.abs();
        (layers == 0 && is_straight && self.tiling.is_square())
            .then_some([rows.signum(), columns.signum()])
    }

    /// For each cell that a line passes, what it is joined to, with or without the candidates.
    pub(super) fn links(&self, has_candidates: bool) -> FxHashMap<usize, u8> {
        let mut links = FxHashMap::default();
        let mut join = |at: usize, step: [isize; 2]| {
            *links.entry(at).or_insert(ON_LINE) |= match step {
                [-1, 0] => UP,
                [1, 0] => DOWN,
                [0, -1] => LEFT,
                [0, 1] => RIGHT,
                [-1, -1] => UP_LEFT,
                [-1, 1] => UP_RIGHT,
                _ => ON_LINE,
            }
        };
        let lines = self.overlay.lines.iter();
        for line in lines.filter(|line| line.is_sure || has_candidates) {
            line.cells.iter().for_each(|&at| join(at, [0, 0]));
            for &[mut at, end] in line.cells.array_windows() {
                let Some([down, right]) = self.step(at, end) else {
                    continue;
                };
                while at != end {
                    join(at, [down, right]);
                    at = at.wrapping_add_signed(down * self.columns.len() as isize + right);
                    join(at, [-down, -right]);
                }
            }
        }
        links
    }

    /// A line in words, for each that has a name or that characters cannot draw.
    pub(super) fn legend(&self) -> Vec<String> {
        let place = |&at: &usize| {
            let [layer, row, column] = self.position(at);
            let layer = self.layers.iter().map(|axis| title(axis, layer));
            let parts = layer.chain([title(&self.rows, row), title(&self.columns, column)]);
            format!("({})", Vec::from_iter(parts).join(", "))
        };
        let is_drawn = |&[from, to]: &[usize; 2]| match self.tiling.is_square() {
            true => self.step(from, to).is_some(),
            false => self.position(from)[0] == self.position(to)[0],
        };
        let words = |line: &Line| {
            let name = match self.label_text(line.label) {
                "" if line.cells.array_windows().all(is_drawn) => return None,
                "" => "line",
                name => name,
            };
            let places = Vec::from_iter(line.cells.iter().map(place));
            Some(format!("{name}: {}", places.join(" → ")))
        };
        let sure = self.overlay.lines.iter().filter(|line| line.is_sure);
        sure.filter_map(words).collect()
    }
}

/// Candidates as one word. A lone one has a `?`, lest it read as sure.
pub fn pencilled(candidates: &[&str]) -> String {
    let named = Vec::from_iter(candidates.iter().copied().filter(|text| !text.is_empty()));
    match named[..] {
        [] => "?".into(),
        [only] => format!("{only}?"),
        _ if named.iter().all(|text| text.chars().count() == 1) => named.concat(),
        _ => named.join(","),
    }
}
