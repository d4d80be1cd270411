//! One view of the elements of any tuple or list.

use std::ops::Range;

use super::Value;

const MOST_AXES: usize = 4;

/// A tuple of small whole numbers, held without allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    len: u32,
    coordinates: [i32; MOST_AXES],
}

impl Point {
    #[inline]
    pub fn pair(row: i32, column: i32) -> Self {
        Self {
            len: 2,
            coordinates: [row, column, 0, 0],
        }
    }

    /// `None` if there are too many numbers, or one is missing or too large.
    #[inline]
    pub fn new(numbers: impl IntoIterator<Item = Option<i64>>) -> Option<Self> {
        let mut len = 0;
        let mut coordinates = [0; MOST_AXES];
        for number in numbers {
            *coordinates.get_mut(len as usize)? = number?.try_into().ok()?;
            len += 1;
        }
        Some(Self { len, coordinates })
    }

    /// Numbers that know their origin are left in an ordinary tuple, which keeps it.
    #[inline]
    pub(super) fn of_values(values: &[Value]) -> Option<Self> {
        Self::new(values.iter().map(|value| match value {
            Value::Int(n, None) => Some(*n),
            _ => None,
        }))
    }

    #[inline]
    pub fn coordinates(&self) -> &[i32] {
        &self.coordinates[..self.len as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Seq<'a> {
    Values(&'a [Value]),
    Ints(&'a [i32]),
    Range(i64, usize),
}

impl<'a> Seq<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Ints(ints) => ints.len(),
            Self::Range(_, len) => len,
        }
    }

    /// The element at a place below `len`.
    #[inline]
    pub fn at(self, place: usize) -> Value {
        match self {
            Self::Values(values) => values[place].clone(),
            Self::Ints(ints) => Value::int(ints[place].into()),
            Self::Range(start, _) => Value::int(start + place as i64),
        }
    }

    /// Sets `target` to an element. Written in place, it is not read back in pieces of other sizes,
    /// which would stall.
    #[inline(always)]
    pub fn copy_to(self, place: usize, target: &mut Value) {
        let (number, origin) = match self {
            Self::Ints(ints) => (ints[place].into(), None),
            Self::Range(start, _) => (start + place as i64, None),
            Self::Values(values) => match (&values[place], &mut *target) {
                (&Value::Int(number, origin), _) => (number, origin),
                (&Value::Point(point), Value::Point(own)) => return *own = point,
                (Value::Text(text), Value::Text(own)) => return own.clone_from(text),
                (other, _) => return *target = other.clone(),
            },
        };
        match target {
            Value::Int(own, own_origin) => (*own, *own_origin) = (number, origin),
            _ => *target = Value::Int(number, origin),
        }
    }

    /// Looks at an element without cloning it.
    #[inline]
    pub fn with<T>(self, place: usize, look: impl FnOnce(&Value) -> T) -> T {
        match self {
            Self::Values(values) => look(&values[place]),
            _ => look(&self.at(place)),
        }
    }

    pub fn slice(self, places: Range<usize>) -> Self {
        match self {
            Self::Values(values) => Self::Values(&values[places]),
            Self::Ints(ints) => Self::Ints(&ints[places]),
            Self::Range(start, _) => {
                Self::Range(start.wrapping_add(places.start as i64), places.len())
            }
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |place| self.at(place))
    }
}
