//! Draws the marks of a solution, or of a puzzle without one, on a canvas.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Content, LabelId, Region, Source};
use crate::compile::Referee;
use crate::matrix::OptionId;
use crate::model::{self, Mark, Model, Picture, Style};
use crate::source::printable;
use crate::value::{Evaluated, Value};

/// Serves the models that share one matrix. It gives `None` where there is no mark, or more cells
/// than a page could show. An error comes from a `show`.
#[derive(Default)]
pub struct Painter {
    /// It is kept from one solution to the next, unless `show` may change the picture's size.
    board: Option<Board>,
}

/// What a picture holds.
#[derive(Clone, Copy, Default)]
struct Scene<'a> {
    chosen: &'a [OptionId],
    /// Those of the chosen that are set apart.
    marked: &'a [OptionId],
    candidates: &'a [OptionId],
    /// Whether the chosen are a whole solution, from which any `show` can be worked out.
    is_solved: bool,
    /// Whether to leave out the board under the marks.
    is_bare: bool,
}

impl Painter {
    /// A solution's marks alone.
    pub fn sketch(&mut self, model: &Model, options: &[OptionId]) -> Evaluated<Option<&Canvas>> {
        let scene = Scene {
            chosen: options,
            is_solved: true,
            is_bare: true,
            ..Scene::default()
        };
        self.draw(model, scene)
    }

    /// A solution on the board, with the `marked` options set apart.
    pub fn paint(
        &mut self,
        model: &Model,
        options: &[OptionId],
        marked: &[OptionId],
    ) -> Evaluated<Option<&Canvas>> {
        let scene = Scene {
            chosen: options,
            marked,
            is_solved: true,
            ..Scene::default()
        };
        self.draw(model, scene)
    }

    /// The board with these givens, and the marks of `show` that are not open.
    pub fn puzzle(&mut self, model: &Model, given: &[OptionId]) -> Evaluated<Option<&Canvas>> {
        let scene = Scene {
            chosen: given,
            marked: given,
            ..Scene::default()
        };
        self.draw(model, scene)
    }

    /// The puzzle with the options that are `always` chosen, and what the others may put in each cell.
    pub fn candidates(
        &mut self,
        model: &Model,
        always: &[OptionId],
        sometimes: &[OptionId],
    ) -> Evaluated<Option<&Canvas>> {
        let scene = Scene {
            chosen: always,
            marked: &model.problem.given,
            candidates: sometimes,
            ..Scene::default()
        };
        self.draw(model, scene)
    }

    fn draw(&mut self, model: &Model, scene: Scene) -> Evaluated<Option<&Canvas>> {
        let mut with_shows = None;
        if model.has_shows() {
            with_shows = match scene.is_solved {
                true => Referee::new(model).picture(scene.chosen)?,
                false => model.unsolved_picture()?,
            };
            self.board = None;
        }
        let Some(picture) = with_shows.as_ref().or(model.picture()) else {
            return Ok(None);
        };
        if self.board.is_none() {
            self.board = Board::new(picture, model.own_options());
        }
        Ok(self.board.as_mut().map(|board| {
            board.draw(picture, scene);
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

impl Stroke {
    fn is_text(&self) -> bool {
        matches!(self.style, Style::Plain | Style::Field)
    }

    #[inline]
    fn apply(&self, canvas: &mut Canvas) {
        let at = self.at as usize;
        match self.is_text() {
            true => canvas.write(at, self.label),
            false => (canvas.overlay).add(self.style, at, self.label, self.is_first),
        }
    }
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

    fn draw(&mut self, picture: &Picture, scene: Scene) {
        self.canvas.clear();
        for &option in scene.chosen {
            let strokes = self.strokes_of(picture, option);
            for stroke in &self.strokes[strokes] {
                self.canvas.enclose(stroke.at as usize, stroke.region);
                stroke.apply(&mut self.canvas);
            }
        }
        if scene.is_bare {
            return self.draw_shown();
        }
        self.set_apart(picture, scene.marked);
        self.pencil_in(picture, scene.candidates);
        let has_pieces = self.outline_single_cells();
        if self.canvas.has_empty_cells() {
            let board = || bare_board(picture, self.spans.len(), &self.canvas);
            let backdrop = self.backdrop.get_or_insert_with(board);
            self.canvas.set_backdrop(backdrop);
        }
        self.draw_shown();
        if !has_pieces && !self.shown.is_empty() {
            self.outline_single_cells();
        }
        self.canvas.rank_regions();
    }

    fn draw_shown(&mut self) {
        for stroke in &self.strokes[self.shown.clone()] {
            let at = stroke.at as usize;
            let is_shaded = self.canvas.overlay.shades.contains_key(&at);
            let cell = &mut self.canvas.cells[at];
            let is_first_text = cell.content == Content::Empty && stroke.is_text();
            if cell.region == Region::Outside || is_first_text && cell.source == Source::Chosen {
                cell.source = Source::Shown;
            }
            self.canvas.enclose_or_cage(at, stroke.region);
            stroke.apply(&mut self.canvas);
            if stroke.style == Style::Shade && !is_shaded {
                self.canvas.overlay.shown_shades.insert(at);
            }
        }
    }

    fn set_apart(&mut self, picture: &Picture, marked: &[OptionId]) {
        let own = self.spans.len();
        for &option in marked.iter().filter(|&&option| (option as usize) < own) {
            let strokes = self.strokes_of(picture, option);
            for stroke in &self.strokes[strokes] {
                if stroke.style != Style::Line {
                    self.canvas.cells[stroke.at as usize].source = Source::Given;
                }
            }
        }
    }

    /// A note is drawn only once it is sure.
    fn pencil_in(&mut self, picture: &Picture, candidates: &[OptionId]) {
        for &option in candidates {
            let strokes = self.strokes_of(picture, option);
            for stroke in &self.strokes[strokes] {
                let at = stroke.at as usize;
                let is_free = self.canvas.cells[at].content == Content::Empty;
                if stroke.style == Style::Line {
                    (self.canvas.overlay).add_candidate_line(at, stroke.label, stroke.is_first);
                } else if is_free && (stroke.is_text() || stroke.style == Style::Shade) {
                    self.canvas.overlay.add_candidate(at, stroke.label);
                }
            }
        }
    }

    /// Says whether there are pieces.
    fn outline_single_cells(&mut self) -> bool {
        let canvas = &mut self.canvas;
        let has_pieces = !canvas.is_table() && canvas.cells.iter().any(|it| it.region.is_piece());
        if has_pieces {
            canvas.outline_single_cells(self.strokes.len() as u32);
        }
        has_pieces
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
