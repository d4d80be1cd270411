//! Values, expressions, built-in functions and data readers.

mod value;

pub use value::{Distinct, Grid, Kind, List, Map, Number, Point, Seq, Text, Value};
