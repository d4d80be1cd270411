//! Draws the marks of a cover's options on a canvas.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, LabelId, Region};
use crate::matrix::OptionId;
use crate::model::{self, Mark, Model, Picture};
use crate::source::printable;
use crate::value::Value;

#[derive(Clone, Copy)]
struct Stroke {
    at: u32,
    label: LabelId,
    region: Region,
}

/// Serves the models that share one matrix, and remembers what each option draws.
pub struct Painter {
    canvas: Canvas,
    /// Each option's strokes, from the first time that it is drawn. Until then it has none.
    spans: Vec<(u32, u32)>,
    strokes: Vec<Stroke>,
    labels: FxHashMap<Value, LabelId>,
    backdrop: Option<Vec<Region>>,
}

impl Painter {
    /// `None` if the model draws nothing, or more cells than a page could show.
    pub fn new(model: &Model) -> Option<Self> {
        Some(Self {
            canvas: Canvas::new(model.picture()?)?,
            spans: vec![(0, 0); model.problem.matrix.option_count()],
            strokes: Vec::new(),
            labels: FxHashMap::default(),
            backdrop: None,
        })
    }

    /// Draws the marks alone.
    pub fn sketch(&mut self, model: &Model, cover: &[OptionId]) -> &Canvas {
        self.canvas.clear();
        for &option in cover {
            let strokes = self.strokes_of(model, option);
            for stroke in &self.strokes[strokes] {
                self.canvas
                    .draw(stroke.at as usize, stroke.label, stroke.region);
            }
        }
        &self.canvas
    }

    /// Draws the marks on the board, with the givens set apart.
    pub fn paint(&mut self, model: &Model, cover: &[OptionId]) -> &Canvas {
        self.paint_marking(model, cover, &model.problem.given)
    }

    pub fn paint_marking(
        &mut self,
        model: &Model,
        cover: &[OptionId],
        marked: &[OptionId],
    ) -> &Canvas {
        self.sketch(model, cover);
        for &option in marked {
            let strokes = self.strokes_of(model, option);
            for stroke in &self.strokes[strokes] {
                self.canvas.cells[stroke.at as usize].given = true;
            }
        }
        let is_piece = |region| matches!(region, Region::Piece(_));
        if !self.canvas.is_table() && self.canvas.cells.iter().any(|cell| is_piece(cell.region)) {
            self.canvas.outline_single_cells(self.strokes.len() as u32);
        }
        if let Some(picture) = model.picture().filter(|_| self.canvas.has_empty_cells()) {
            let board = || bare_board(picture, self.spans.len(), &self.canvas);
            let backdrop = self.backdrop.get_or_insert_with(board);
            self.canvas.set_backdrop(backdrop);
        }
        &self.canvas
    }

    #[inline]
    fn strokes_of(&mut self, model: &Model, option: OptionId) -> Range<usize> {
        if self.spans[option as usize].1 == 0 {
            self.learn(model, option);
        }
        let (start, end) = self.spans[option as usize];
        start as usize..end as usize
    }

    #[cold]
    fn learn(&mut self, model: &Model, option: OptionId) {
        let start = self.strokes.len() as u32;
        let mut pieces = FxHashMap::default();
        for mark in model
            .picture()
            .into_iter()
            .flat_map(|picture| picture.marks(option))
        {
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
            let label = *self.labels.entry(mark.value).or_insert_with_key(add);
            self.strokes.push(Stroke { at, label, region });
        }
        self.spans[option as usize] = (start, self.strokes.len() as u32);
    }
}

fn place(canvas: &Canvas, mark: &Mark) -> usize {
    (mark.layer * canvas.rows.len() + mark.row) * canvas.columns.len() + mark.column
}

/// Where any option could draw, and in which region if all agree.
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
    board
}
