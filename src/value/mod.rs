//! The values of the language. All are immutable and cheap to clone.

mod display;
mod held;
mod identity;
pub mod json;
mod list;
mod map;
mod number;
pub mod open;
mod seq;
mod text;

use std::sync::Arc;

use num_rational::BigRational;

pub use held::{Held, Parts};
pub use list::{Distinct, List};
pub use map::{Grid, Map};
pub use number::Number;
pub use seq::{Point, Seq};
pub use text::Text;

use crate::source::{Diagnostic, Span};

pub type Evaluated<T = Value> = Result<T, Diagnostic>;

/// Numbers and strings remember where they were read, which plays no part in `==` or hashing.
/// Numbers, tuples and lists each have two forms: read them with `as_number` and `as_seq`.
#[derive(Clone, Debug, Default)]
// A whole word for the tag keeps the fields aligned, so that moving a value does not stall.
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64, Option<Span>),
    /// A tuple of a few small whole numbers.
    Point(Point),
    /// A list of consecutive whole numbers: the first, and how many.
    Range(i64, usize),
    /// A fraction, or a whole number too large for `Int`.
    Big(Arc<BigRational>, Option<Span>),
    Text(Text),
    Tuple(Parts, Bulk),
    List(Arc<List>),
    Map(Map),
    Grid(Arc<Grid>),
    Open(open::Open),
    /// `_` in the index of a REF, which is the only place where it can be.
    Wildcard,
}

const _: () = assert!(size_of::<Value>() <= 32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    None,
    Bool,
    Number,
    Text,
    Tuple,
    List,
    Map,
    Grid,
    /// An open one. A known condition is a `Bool`.
    Condition,
    OpenNumber,
    OpenList,
}

impl Kind {
    /// As in "this is a number".
    pub fn one(self) -> &'static str {
        match self {
            Self::None => "`none`",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::Text => "a string",
            Self::Tuple => "a tuple",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Grid => "a grid",
            Self::Condition => "an open condition",
            Self::OpenNumber => "an open number",
            Self::OpenList => "an open list",
        }
    }

    pub fn many(self) -> &'static str {
        match self {
            Self::None => "`none`",
            Self::Bool => "booleans",
            Self::Number => "numbers",
            Self::Text => "strings",
            Self::Tuple => "tuples",
            Self::List => "lists",
            Self::Map => "maps",
            Self::Grid => "grids",
            Self::Condition => "open conditions",
            Self::OpenNumber => "open numbers",
            Self::OpenList => "open lists",
        }
    }
}

/// How much there is to visit in a value, counting a shared part each time it occurs.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub size: u32,
    pub depth: u16,
    /// Whether any of it is open.
    pub is_open: bool,
}

impl Bulk {
    fn leaf(size: usize) -> Self {
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        Self {
            size,
            depth: 0,
            is_open: false,
        }
    }

    fn around(values: &[Value]) -> Self {
        let empty = Self {
            depth: 1,
            ..Self::leaf(2)
        };
        values.iter().fold(empty, |total, value| {
            let inner = value.bulk();
            Self {
                size: total.size.saturating_add(inner.size),
                depth: total.depth.max(inner.depth.saturating_add(1)),
                is_open: total.is_open | inner.is_open,
            }
        })
    }
}

impl Value {
    #[inline]
    pub const fn int(n: i64) -> Self {
        Self::Int(n, None)
    }

    pub fn list(values: impl Into<Vec<Value>>) -> Self {
        Self::List(Arc::new(List::new(values.into())))
    }

    pub fn tuple(values: &[Value]) -> Self {
        match Point::of_values(values) {
            Some(point) => Self::Point(point),
            None => Self::Tuple(Parts::new(values), Bulk::around(values)),
        }
    }

    /// A tuple of whole numbers.
    pub fn position(coordinates: &[i64]) -> Self {
        match Point::new(coordinates.iter().map(|&n| Some(n))) {
            Some(point) => Self::Point(point),
            None => Self::tuple(&Vec::from_iter(coordinates.iter().map(|&n| Self::int(n)))),
        }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self {
            Self::None | Self::Wildcard => Kind::None,
            Self::Bool(_) => Kind::Bool,
            Self::Int(..) | Self::Big(..) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::Point(_) | Self::Tuple(..) => Kind::Tuple,
            Self::Range(..) | Self::List(_) => Kind::List,
            Self::Map(_) => Kind::Map,
            Self::Grid(_) => Kind::Grid,
            Self::Open(open) => open.kind(),
        }
    }

    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(n, _) => Some(*n),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<Number> {
        match self {
            Self::Int(n, _) => Some(Number::Small(*n)),
            Self::Big(ratio, _) => Some(Number::Big(ratio.clone())),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The elements of a tuple or a list.
    #[inline]
    pub fn as_seq(&self) -> Option<Seq<'_>> {
        match self {
            Self::Point(point) => Some(Seq::Ints(point.coordinates())),
            Self::Range(start, len) => Some(Seq::Range(*start, *len)),
            Self::Tuple(values, _) => Some(Seq::Values(values)),
            Self::List(list) => Some(Seq::Values(list)),
            _ => None,
        }
    }

    /// Where a number or a string was read.
    #[inline]
    pub fn origin(&self) -> Option<Span> {
        match self {
            Self::Int(_, origin) | Self::Big(_, origin) => *origin,
            Self::Text(text) => text.origin(),
            _ => None,
        }
    }

    /// Records where a number or a string was read. Other values stay as they are.
    #[inline]
    pub fn at(mut self, place: impl Into<Option<Span>>) -> Self {
        match &mut self {
            Self::Int(_, origin) | Self::Big(_, origin) => *origin = place.into(),
            Self::Text(text) => *text.origin_mut() = place.into(),
            _ => {}
        }
        self
    }

    /// The size is in units of one stored value.
    #[inline]
    pub fn bulk(&self) -> Bulk {
        const UNIT: usize = size_of::<Value>();
        match self {
            Self::None | Self::Wildcard | Self::Bool(_) | Self::Int(..) | Self::Point(_) => {
                Bulk::leaf(1)
            }
            Self::Range(_, len) => Bulk::leaf(1 + identity::HASHED_PREFIX.min(*len)),
            Self::Big(ratio, _) => {
                let bits = ratio.numer().bits() + ratio.denom().bits();
                Bulk::leaf(6 + bits as usize / (8 * UNIT))
            }
            Self::Text(text) => Bulk::leaf(1 + text.heap_bytes() / UNIT),
            Self::Tuple(_, bulk) => *bulk,
            Self::List(list) => list.bulk(),
            Self::Map(map) => map.bulk(),
            Self::Grid(grid) => Bulk::leaf(grid.cells().len() + 2),
            Self::Open(open) => open.bulk(),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(n: i64) -> Self {
        Self::int(n)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Small(n) => Self::int(n),
            Number::Big(ratio) => Self::Big(ratio, None),
        }
    }
}

impl From<&str> for Value {
    #[inline]
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Grid> for Value {
    fn from(grid: Grid) -> Self {
        Self::Grid(Arc::new(grid))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self::list(Vec::from_iter(values))
    }
}
