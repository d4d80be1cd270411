//! The cells of one solution's picture.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::overlay::Overlay;
use super::tiling::Tiling;
use crate::eval::points_up;
use crate::model::{Axis, Lattice, Picture, Style};

/// The most cells that a picture may have.
const MAX_CELLS: usize = 1 << 22;
/// The same for hexagons and triangles, which take more drawing.
const MAX_TILES: usize = 1 << 16;

/// Walls run between cells whose regions differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Region {
    /// Off the board: no option could draw here.
    Outside,
    #[default]
    Open,
    /// Written with `region`.
    Named(u32),
    /// One mark on several positions.
    Piece(u32),
}

impl Region {
    pub fn is_piece(self) -> bool {
        matches!(self, Self::Piece(_))
    }

    pub fn is_enclosed(self) -> bool {
        matches!(self, Self::Named(_) | Self::Piece(_))
    }
}

/// What fills a cell, or could.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Chosen,
    Given,
    /// A `show` alone.
    Shown,
}

/// The place of a value in its picture's list of labels.
pub type LabelId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    Empty,
    One(LabelId),
    /// An index into the picture's lists.
    Several(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub content: Content,
    pub region: Region,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    /// Set if the text is one character that can be seen.
    pub letter: Option<char>,
}

/// Cleared and drawn again for each solution. Its labels are safe to print.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) layers: Option<Axis>,
    pub(super) rows: Axis,
    pub(super) columns: Axis,
    /// Layer after layer, row after row.
    pub(super) cells: Vec<Cell>,
    pub(super) labels: Vec<Label>,
    lists: Vec<Vec<LabelId>>,
    pub(super) overlay: Overlay,
    pub(super) tiling: Tiling,
    /// Set if the options, or without them `show`, draw nothing but lines.
    pub(super) dots: Option<Dots>,
}

/// Positions that are drawn as dots, and not as cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dots {
    Everywhere,
    /// At every second row and column, counted from these. The cells lie between them.
    AtCorners([usize; 2]),
}

impl Dots {
    fn of(picture: &Picture) -> Option<Self> {
        let strokes = match &picture.drawn.strokes[..] {
            [] => &picture.shown,
            drawn => drawn,
        };
        if strokes.iter().any(|stroke| stroke.style != Style::Line) {
            return None;
        }
        let mut parities = strokes.iter().map(|stroke| {
            let [_, row, column] = picture.places(stroke);
            [row % 2, column % 2]
        });
        let first = parities.next()?;
        Some(match parities.all(|own| own == first) {
            true => Self::AtCorners(first),
            false => Self::Everywhere,
        })
    }
}

impl Canvas {
    /// Gives `None` if there are too many cells.
    pub fn new(picture: &Picture) -> Option<Self> {
        let Picture {
            layers,
            rows,
            columns,
            lattice,
            ..
        } = picture;
        let depth = layers.as_ref().map_or(1, Axis::len);
        let cells = |width: usize| rows.len().checked_mul(width)?.checked_mul(depth);
        // Each row of hexagons starts half a cell further right.
        let (lean, most) = match lattice {
            Lattice::Square => (0, MAX_CELLS),
            Lattice::Hex => (rows.len() / 2, MAX_TILES),
            Lattice::Tri => (0, MAX_TILES),
        };
        if !(1..=most).contains(&cells(columns.len().checked_add(lean)?)?) {
            return None;
        }
        Some(Self {
            layers: layers.clone(),
            rows: rows.clone(),
            columns: columns.clone(),
            cells: vec![Cell::default(); cells(columns.len())?],
            labels: Vec::new(),
            lists: Vec::new(),
            overlay: Overlay::default(),
            tiling: Tiling {
                lattice: *lattice,
                is_flipped: !points_up(rows.first(), columns.first()),
            },
            dots: Dots::of(picture),
        })
    }

    /// A cell's layer, row and column.
    pub(super) fn position(&self, at: usize) -> [usize; 3] {
        let row = at / self.columns.len();
        [
            row / self.rows.len(),
            row % self.rows.len(),
            at % self.columns.len(),
        ]
    }

    /// The cells that share a side or a face with one.
    pub(super) fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        let height = self.rows.len();
        let width = self.columns.len();
        let area = height * width;
        let [layer, row, column] = self.position(at);
        let beside = (self.tiling.around([row, column]))
            .filter(move |&[row, column]| row < height && column < width)
            .map(move |[row, column]| layer * area + row * width + column);
        let next = Some(at + area).filter(|&next| next < self.cells.len());
        beside.chain(at.checked_sub(area)).chain(next)
    }

    pub fn add_label(&mut self, text: String) -> LabelId {
        let mut letters = text.chars();
        let letter = letters.next().filter(|letter| !letter.is_whitespace());
        let letter = letter.filter(|_| letters.next().is_none());
        self.labels.push(Label { text, letter });
        self.labels.len() as LabelId - 1
    }

    pub fn clear(&mut self) {
        self.cells.fill(Cell::default());
        self.lists.clear();
        if !self.overlay.is_empty() {
            self.overlay = Overlay::default();
        }
    }

    /// The first region that a cell is given stands.
    #[inline]
    pub fn enclose(&mut self, at: usize, region: Region) {
        let cell = &mut self.cells[at];
        if cell.region == Region::Open {
            cell.region = region;
        }
    }

    /// The same for `show`, which adds the cell to the board. A second region is its cage.
    pub fn enclose_or_cage(&mut self, at: usize, region: Region) {
        let cell = &mut self.cells[at];
        if !cell.region.is_enclosed() {
            cell.region = region;
        } else if region.is_enclosed() && region != cell.region {
            self.overlay.cages.entry(at).or_insert(region);
        }
    }

    /// Of two sets of regions, the larger get the walls and the smaller are cages. Pieces keep
    /// their walls.
    pub fn rank_regions(&mut self) {
        let cages = &mut self.overlay.cages;
        if cages.is_empty() || self.cells.iter().any(|cell| cell.region.is_piece()) {
            return;
        }
        let mean_size = |regions: Vec<Region>| {
            regions.len() as f64 / FxHashSet::from_iter(&regions).len() as f64
        };
        let walled = self.cells.iter().map(|cell| cell.region);
        let walled = walled.filter(|region| region.is_enclosed());
        if mean_size(walled.collect()) >= mean_size(cages.values().copied().collect()) {
            return;
        }
        for (at, cell) in self.cells.iter_mut().enumerate() {
            if cell.region.is_enclosed() {
                cell.region = cages.insert(at, cell.region).unwrap_or(Region::Open);
            }
        }
    }

    /// Different values at one position are listed together.
    #[inline]
    pub fn write(&mut self, at: usize, label: LabelId) {
        let cell = &mut self.cells[at];
        let is_blank = |label: LabelId| self.labels[label as usize].text.is_empty();
        match cell.content {
            Content::Empty => cell.content = Content::One(label),
            _ if is_blank(label) => {}
            Content::One(old) if old == label || is_blank(old) => {
                cell.content = Content::One(label);
            }
            Content::One(old) => {
                cell.content = Content::Several(self.lists.len() as u32);
                self.lists.push(vec![old, label]);
            }
            Content::Several(list) => {
                let list = &mut self.lists[list as usize];
                if !list.contains(&label) {
                    list.push(label);
                }
            }
        }
    }

    pub fn has_empty_cells(&self) -> bool {
        self.cells.iter().any(|cell| cell.content == Content::Empty)
    }

    /// Gives each empty cell its region on the bare board.
    pub fn set_backdrop(&mut self, backdrop: &[Region]) {
        for (cell, &region) in self.cells.iter_mut().zip(backdrop) {
            if cell.content == Content::Empty && cell.region == Region::Open {
                cell.region = region;
            }
        }
    }

    /// Among pieces, a mark on one position is a piece too.
    pub fn outline_single_cells(&mut self, mut next_piece: u32) {
        for cell in &mut self.cells {
            if cell.content != Content::Empty && cell.region == Region::Open {
                cell.region = Region::Piece(next_piece);
                next_piece += 1;
            }
        }
    }

    pub(super) fn label_text(&self, label: LabelId) -> &str {
        &self.labels[label as usize].text
    }

    pub(super) fn text(&self, cell: Cell, separator: &str) -> Cow<'_, str> {
        let text = |&label: &LabelId| self.label_text(label);
        match cell.content {
            Content::Empty => "".into(),
            Content::One(label) => text(&label).into(),
            Content::Several(list) => {
                let texts: Vec<_> = self.lists[list as usize].iter().map(text).collect();
                texts.join(separator).into()
            }
        }
    }

    pub(super) fn is_table(&self) -> bool {
        matches!(self.rows, Axis::Headings(_)) || matches!(self.columns, Axis::Headings(_))
    }

    pub fn has_givens(&self) -> bool {
        self.cells.iter().any(|cell| cell.source == Source::Given)
    }

    /// Whether all walls run from edge to edge, between regions that the spec names.
    pub(super) fn is_ruled(&self) -> bool {
        let height = self.rows.len();
        let width = self.columns.len();
        self.tiling.is_square()
            && !self.cells.iter().any(|cell| cell.region.is_piece())
            && self.cells.chunks(height * width).all(|cells| {
                let differ = |a: usize, b: usize| cells[a].region != cells[b].region;
                (0..cells.len()).all(|at| {
                    let (row, column) = (at / width, at % width);
                    let start = row * width;
                    (column == 0 || differ(at, at - 1) == differ(column, column - 1))
                        && (row == 0 || differ(at, at - width) == differ(start, start - width))
                })
            })
    }
}
