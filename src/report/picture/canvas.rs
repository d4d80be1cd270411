//! The cells of one solution's picture.

use std::borrow::Cow;

use super::overlay::Overlay;
use crate::model::{Axis, Picture, Style};

/// The most cells that a picture may have.
pub const MAX_CELLS: usize = 1 << 22;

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
    pub given: bool,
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
    /// Whether the options draw nothing but lines. Positions are then dots, and not cells.
    pub(super) is_lattice: bool,
}

impl Canvas {
    /// Gives `None` past `MAX_CELLS`.
    pub fn new(picture: &Picture) -> Option<Self> {
        let Picture {
            layers,
            rows,
            columns,
            ..
        } = picture;
        let strokes = &picture.drawn.strokes;
        let area = rows.len().checked_mul(columns.len())?;
        let size = area.checked_mul(layers.as_ref().map_or(1, Axis::len))?;
        (1..=MAX_CELLS).contains(&size).then(|| Self {
            layers: layers.clone(),
            rows: rows.clone(),
            columns: columns.clone(),
            cells: vec![Cell::default(); size],
            labels: Vec::new(),
            lists: Vec::new(),
            overlay: Overlay::default(),
            is_lattice: !strokes.is_empty()
                && strokes.iter().all(|stroke| stroke.style == Style::Line),
        })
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
        self.cells.iter().any(|cell| cell.given)
    }

    /// Whether all walls run from edge to edge, between regions that the spec names.
    pub(super) fn is_ruled(&self) -> bool {
        let height = self.rows.len();
        let width = self.columns.len();
        let is_piece = |cell: &Cell| matches!(cell.region, Region::Piece(_));
        !self.cells.iter().any(is_piece)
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
