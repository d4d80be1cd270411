//! What options draw, and the space that they draw in.

use std::sync::Arc;

use super::atoms::{Atom, Atoms, FIRST_SPARE};
use super::{Lattice, Style};
use crate::matrix::OptionId;
use crate::source::Span;
use crate::value::Value;

pub const NO_REGION: Atom = u32::MAX;
/// The regions of an option's own count up from here.
pub const FIRST_OWN_REGION: Atom = FIRST_SPARE;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Consecutive whole numbers. There may be vastly more of them than marks.
    Numbers {
        first: i64,
        len: usize,
    },
    Headings(Vec<String>),
}

impl Axis {
    /// The number of its first place. Headings count from 0.
    pub fn first(&self) -> i64 {
        match self {
            Self::Numbers { first, .. } => *first,
            Self::Headings(_) => 0,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers { len, .. } => *len,
            Self::Headings(headings) => headings.len(),
        }
    }
}

/// Walls run between positions whose regions differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Region {
    /// From `region EXPR`: equal values have equal numbers.
    Named(u32),
    /// A piece: one mark of one option, drawn on a list of positions. For a mark of a `show`,
    /// the option is `OptionId::MAX`.
    Own(OptionId, u32),
}

/// One value at one position. Places count from 0 along each axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub value: Value,
    /// 0 in a flat picture.
    pub layer: usize,
    pub row: usize,
    pub column: usize,
    pub region: Option<Region>,
    pub style: Style,
    /// Whether this is the first position of its list, and so where a line starts.
    pub is_first: bool,
}

/// A mark as it is stored. A coordinate is the number itself, or the place of a heading.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub value: Atom,
    pub region: Atom,
    pub coordinates: [i32; 3],
    pub style: Style,
    pub is_first: bool,
}

/// What the options draw.
#[derive(Debug, Default)]
pub struct Drawn {
    pub strokes: Vec<Stroke>,
    /// Where each option's strokes end. Reaches only as far as the last option that draws.
    pub ends: Vec<u32>,
}

#[derive(Debug)]
pub struct Picture {
    /// `None` in a flat picture.
    pub layers: Option<Axis>,
    pub rows: Axis,
    pub columns: Axis,
    pub lattice: Lattice,
    /// The position that settled what kind each axis is.
    pub first_position: Span,
    pub atoms: Atoms,
    pub drawn: Arc<Drawn>,
    /// What `show` draws, in the picture of one solution.
    pub shown: Vec<Stroke>,
}

impl Picture {
    /// A stroke's layer, row and column, each from 0.
    pub fn places(&self, stroke: &Stroke) -> [usize; 3] {
        let first_layer = self.layers.as_ref().map_or(0, Axis::first);
        let firsts = [first_layer, self.rows.first(), self.columns.first()];
        [0, 1, 2].map(|axis| (i64::from(stroke.coordinates[axis]) - firsts[axis]) as usize)
    }

    pub fn marks(&self, option: OptionId) -> impl ExactSizeIterator<Item = Mark> + '_ {
        self.placed(self.strokes(option), option)
    }

    pub fn strokes(&self, option: OptionId) -> &[Stroke] {
        let Drawn { strokes, ends } = &*self.drawn;
        let end_before = |option: usize| match option.checked_sub(1) {
            Some(last) => ends.get(last).map_or(strokes.len(), |&end| end as usize),
            None => 0,
        };
        &strokes[end_before(option as usize)..end_before(option as usize + 1)]
    }

    /// The marks that belong to no option.
    pub fn shown(&self) -> impl ExactSizeIterator<Item = Mark> + '_ {
        self.placed(&self.shown, OptionId::MAX)
    }

    fn placed<'a>(
        &'a self,
        strokes: &'a [Stroke],
        option: OptionId,
    ) -> impl ExactSizeIterator<Item = Mark> + 'a {
        strokes.iter().map(move |stroke| {
            let [layer, row, column] = self.places(stroke);
            Mark {
                value: self.atoms.value(stroke.value),
                layer,
                row,
                column,
                region: match stroke.region {
                    NO_REGION => None,
                    own @ FIRST_OWN_REGION.. => Some(Region::Own(option, own - FIRST_OWN_REGION)),
                    named => Some(Region::Named(named)),
                },
                style: stroke.style,
                is_first: stroke.is_first,
            }
        })
    }
}
