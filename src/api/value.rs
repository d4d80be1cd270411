//! Values as they cross the API: params, indices and loop variables.

use std::fmt::{self, Display};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::Number;
use crate::source::{compose, printable};
use crate::value::{self, Kind, List, Map};

/// A value of the language. It displays as `str` gives it.
///
/// ```
/// use coverc::{Settings, Spec, Value};
///
/// let text = "param hours = {}\nitem a\noption pick[p] for p in hours { a } cost hours[p]";
/// let hours = Value::Map(vec![("Ann \"A\" Lee".into(), 3.into()), ("Bob".into(), 8.into())]);
/// let answer = Spec::from_text(text).param_value("hours", hours).compile()?.solve(&Settings::new())?;
/// let choice = &answer.solution().unwrap().options()[0];
/// assert_eq!(choice.index_values(), [Value::from("Ann \"A\" Lee")]);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// `none`.
    None,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number or an exact fraction.
    Number(Number),
    /// A string.
    Text(String),
    /// A tuple, such as a position.
    Tuple(Vec<Value>),
    /// A list.
    List(Vec<Value>),
    /// Keys with their values, in order. Of two equal keys, the later value counts.
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// As it would be typed in a spec, so a string has its quotes.
    pub fn to_source(&self) -> String {
        printable(&self.to_inner().to_string()).into()
    }

    /// A grid is only described, as it is in a solution's loop variables.
    pub(super) fn of(inner: &value::Value) -> Self {
        Self::convert(inner, Self::of)
    }

    /// A grid becomes a list of rows.
    pub(super) fn in_full(inner: &value::Value) -> Self {
        let value::Value::Grid(grid) = inner else {
            return Self::convert(inner, Self::in_full);
        };
        let row = |cells: &[_]| Self::List(cells.iter().map(Self::of).collect());
        Self::List(grid.each_row().map(row).collect())
    }

    fn convert(inner: &value::Value, part_of: fn(&value::Value) -> Self) -> Self {
        if let Some(number) = inner.as_number() {
            return Self::Number(Number(number));
        }
        if let Some(parts) = inner.as_seq() {
            let parts = parts.iter().map(|part| part_of(&part)).collect();
            return match inner.kind() {
                Kind::Tuple => Self::Tuple(parts),
                _ => Self::List(parts),
            };
        }
        match inner {
            value::Value::None => Self::None,
            value::Value::Bool(flag) => Self::Bool(*flag),
            value::Value::Map(map) => {
                let entry = |(key, value)| (part_of(key), part_of(value));
                Self::Map(map.iter().map(entry).collect())
            }
            other => Self::Text(other.to_text().into()),
        }
    }

    pub(super) fn to_inner(&self) -> value::Value {
        let all = |parts: &[Self]| Vec::from_iter(parts.iter().map(Self::to_inner));
        match self {
            Self::None => value::Value::None,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => number.0.clone().into(),
            Self::Text(text) => (*compose(text)).into(),
            Self::Tuple(parts) => value::Value::tuple(&all(parts)),
            Self::List(parts) => value::Value::list(all(parts)),
            Self::Map(entries) => {
                let entry = |(key, value): &(Self, Self)| (key.to_inner(), value.to_inner());
                let distinct = IndexMap::<_, _>::from_iter(entries.iter().map(entry));
                let (keys, values) = distinct.into_iter().unzip();
                value::Value::Map(Map::new(Arc::new(List::new(keys)), values))
            }
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_inner().to_text())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Number(number) => number.serialize(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Tuple(parts) | Self::List(parts) => serializer.collect_seq(parts),
            Self::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key.to_string(), value)))
            }
        }
    }
}

macro_rules! from_whole {
    ($($whole:ty),*) => {$(
        impl From<$whole> for Value {
            fn from(whole: $whole) -> Self {
                Self::Number(Number((whole as i128).into()))
            }
        }
    )*};
}

from_whole!(i32, i64, u32, u64, usize);

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(parts: Vec<T>) -> Self {
        Self::List(parts.into_iter().map(Into::into).collect())
    }
}
