//! Draws the marks of a solution on a canvas.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, LabelId, Region};
use crate::compile::Referee;
use crate::matrix::OptionId;
use crate::model::{self, Mark, Model, Picture, Style};
use crate::source::printable;
use crate::value::{Evaluated, Value};

/// Serves the models that share one matrix.
#[derive(Default)]
pub struct Painter {
    /// It is kept from one solution to the next, unless `show` may change the picture's size.
    board: Option<Board>,
}

impl Painter {
    /// Draws the marks alone. `None` if there is none, or more cells than a page could show.
    /// An error comes from a `show`.
    pub fn sketch(&mut self, model: &Model, options: &[OptionId]) -> Evaluated<Option<&Canvas>> {
        self.draw(model, options, None)
    }

    /// Draws them on the board, with the `marked` options set apart.
    pub fn paint(
        &mut self,
        model: &Model,
        options: &[OptionId],
        marked: &[OptionId],
    ) -> Evaluated<Option<&Canvas>> {
        self.draw(model, options, Some(marked))
    }

    fn draw(
        &mut self,
        model: &Model,
        options: &[OptionId],
        marked: Option<&[OptionId]>,
    ) -> Evaluated<Option<&Canvas>> {
        let mut with_shows = None;
        if model.has_shows() {
            with_shows = Referee::new(model).picture(options)?;
            self.board = None;
        }
        let Some(picture) = with_shows.as_ref().or(model.picture()) else {
            return Ok(None);
        };
        if self.board.is_none() {
            self.board = Board::new(picture, model.own_options());
        }
        Ok(self.board.as_mut().map(|board| {
            board.sketch(picture, options);
            if let Some(marked) = marked {
                board.finish(picture, marked);
            }
            &board.canvas
        }))
    }
}

#[derive(Clone, Copy)]
struct Stroke {
    at: u32,
    label: LabelId,
    region: Region,
    style: Style,
    is_first: bool,
}

/// A canvas, and what each option draws on it.
struct Board {
    canvas: Canvas,
    /// Each option's strokes, from the first time that it is drawn. Until then it has none.
    spans: Vec<(u32, u32)>,
    strokes: Vec<Stroke>,
    /// The strokes of `show`.
    shown: Range<usize>,
    labels: FxHashMap<Value, LabelId>,
    backdrop: Option<Vec<Region>>,
}

impl Board {
    fn new(picture: &Picture, options: usize) -> Option<Self> {
        let mut board = Self {
            canvas: Canvas::new(picture)?,
            spans: vec![(0, 0); options],
            strokes: Vec::new(),
            shown: 0..0,
            labels: FxHashMap::default(),
            backdrop: None,
        };
        board.shown = board.learn(&mut picture.shown());
        Some(board)
    }

    fn sketch(&mut self, picture: &Picture, options: &[OptionId]) {
        self.canvas.clear();
        for &option in options {
            let strokes = self.strokes_of(picture, option);
            self.draw(strokes);
        }
        self.draw(self.shown.clone());
    }

    #[inline]
    fn draw(&mut self, strokes: Range<usize>) {
        for stroke in &self.strokes[strokes] {
            let at = stroke.at as usize;
            self.canvas.enclose(at, stroke.region);
            match stroke.style {
                Style::Plain | Style::Field => self.canvas.write(at, stroke.label),
                style => (self.canvas.overlay).add(style, at, stroke.label, stroke.is_first),
            }
        }
    }

    fn finish(&mut self, picture: &Picture, marked: &[OptionId]) {
        let own = self.spans.len();
        for &option in marked.iter().filter(|&&option| (option as usize) < own) {
            let strokes = self.strokes_of(picture, option);
            for stroke in &self.strokes[strokes] {
                self.canvas.cells[stroke.at as usize].given = true;
            }
        }
        let is_piece = |region| matches!(region, Region::Piece(_));
        if !self.canvas.is_table() && self.canvas.cells.iter().any(|cell| is_piece(cell.region)) {
            self.canvas.outline_single_cells(self.strokes.len() as u32);
        }
        if self.canvas.has_empty_cells() {
            let board = || bare_board(picture, own, &self.canvas);
            let backdrop = self.backdrop.get_or_insert_with(board);
            self.canvas.set_backdrop(backdrop);
        }
    }

    #[inline]
    fn strokes_of(&mut self, picture: &Picture, option: OptionId) -> Range<usize> {
        if self.spans[option as usize].1 == 0 {
            let strokes = self.learn(&mut picture.marks(option));
            self.spans[option as usize] = (strokes.start as u32, strokes.end as u32);
        }
        let (start, end) = self.spans[option as usize];
        start as usize..end as usize
    }

    #[cold]
    fn learn(&mut self, marks: &mut dyn Iterator<Item = Mark>) -> Range<usize> {
        let start = self.strokes.len();
        let mut pieces = FxHashMap::default();
        for mark in marks {
            let at = place(&self.canvas, &mark) as u32;
            let region = match mark.region {
                None => Region::Open,
                Some(model::Region::Named(number)) => Region::Named(number),
                // A piece goes by the place of its first stroke, which no other piece has.
                Some(own) => Region::Piece(*pieces.entry(own).or_insert(self.strokes.len() as u32)),
            };
            let add = |value: &Value| {
                let text = match value {
                    Value::None => String::new(),
                    _ => printable(&value.to_text()).into_owned(),
                };
                self.canvas.add_label(text)
            };
            self.strokes.push(Stroke {
                at,
                label: *self.labels.entry(mark.value).or_insert_with_key(add),
                region,
                style: mark.style,
                is_first: mark.is_first,
            });
        }
        start..self.strokes.len()
    }
}

fn place(canvas: &Canvas, mark: &Mark) -> usize {
    (mark.layer * canvas.rows.len() + mark.row) * canvas.columns.len() + mark.column
}

/// Where any option could draw, and in which region if all agree; and where `show` does.
fn bare_board(picture: &Picture, options: usize, canvas: &Canvas) -> Vec<Region> {
    let mut board = vec![Region::Outside; canvas.cells.len()];
    for mark in (0..options as OptionId).flat_map(|option| picture.marks(option)) {
        let region = match mark.region {
            Some(model::Region::Named(number)) => Region::Named(number),
            _ => Region::Open,
        };
        let known = &mut board[place(canvas, &mark)];
        *known = match *known == Region::Outside || *known == region {
            true => region,
            false => Region::Open,
        };
    }
    for mark in picture.shown() {
        let known = &mut board[place(canvas, &mark)];
        if *known == Region::Outside {
            *known = Region::Open;
        }
    }
    board
}
