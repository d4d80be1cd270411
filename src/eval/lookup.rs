//! Indexing, slicing and fields.

use super::code::Node;
use super::{Evaluated, Machine, compare};
use crate::source::{Diagnostic, Span, closest};
use crate::value::{Grid, Kind, Map, Seq, Value};

/// The common cases that cannot fail. `None` leaves the rest to `Machine::index`.
#[inline]
pub fn quick(base: &Value, key: &Value) -> Option<Value> {
    match (base, key) {
        (Value::Grid(grid), Value::Point(point)) => match *point.coordinates() {
            [row, column] => grid.get(row.into(), column.into()).cloned(),
            _ => None,
        },
        (Value::Grid(grid), Value::Text(field)) => match field.bytes() {
            b"rows" => Some(Value::int(grid.rows() as i64)),
            b"cols" => Some(Value::int(grid.cols() as i64)),
            _ => None,
        },
        (Value::Map(map), _) if key.bulk().size < 16 => entry(map, key),
        (Value::Text(text), &Value::Int(place, _)) => {
            text.ascii_at(place.try_into().ok()?).map(Value::Text)
        }
        (_, &Value::Int(place, _)) => base
            .as_seq()
            .filter(|all| (place as u64) < all.len() as u64)
            .map(|all| all.at(place as usize)),
        _ => None,
    }
}

/// A value with no origin of its own takes its key's, so that errors still reach the data.
#[inline]
fn entry(map: &Map, key: &Value) -> Option<Value> {
    Some(match map.get(key)? {
        &Value::Int(number, None) => Value::Int(number, key.origin()),
        value if value.origin().is_some() => value.clone(),
        value => value.clone().at(key.origin()),
    })
}

impl Machine {
    #[inline(never)]
    pub(super) fn index(&mut self, [base, key]: &[Value; 2], nodes: &[Node; 2]) -> Evaluated {
        let span = nodes[1].span;
        if key.holds_open() {
            return Err(self.must_be_known(key, "an index", span));
        }
        if let Value::Open(_) = base {
            return Err(self.must_be_known(base, "what is indexed", nodes[0].span));
        }
        match (base, base.as_seq()) {
            (Value::Map(map), _) => {
                self.spend(key.bulk().size as usize, span)?;
                entry(map, key).ok_or_else(|| missing_key(map, key, span))
            }
            (Value::Grid(grid), _) => cell(grid, key, span),
            (Value::Text(text), _) => {
                self.spend(text.len() / 32, span)?;
                let places = self.places(key, text.chars().count(), nodes)?;
                let offset = |place| {
                    if text.is_ascii() {
                        place
                    } else {
                        text.char_indices()
                            .nth(place)
                            .map_or(text.len(), |(at, _)| at)
                    }
                };
                Ok(Value::from(&text[offset(places.start)..offset(places.end)]).at(base.origin()))
            }
            (_, Some(elements)) => Ok(
                match elements.slice(self.places(key, elements.len(), nodes)?) {
                    Seq::Range(start, len) => Value::Range(start, len),
                    part => {
                        self.spend(part.len(), span)?;
                        let values = Vec::from_iter(part.iter());
                        if base.kind() == Kind::Tuple {
                            Value::tuple(&values)
                        } else {
                            Value::list(values)
                        }
                    }
                },
            ),
            _ => Err(base
                .blamed(
                    "wrong-kind",
                    format!("{} has no parts to pick from", base.kind().one()),
                    nodes[0].span,
                )
                .help("only a list, a tuple, a string, a map or a grid can be indexed")),
        }
    }

    /// The places that an index or a slice picks.
    fn places(
        &self,
        key: &Value,
        len: usize,
        [base, node]: &[Node; 2],
    ) -> Evaluated<std::ops::Range<usize>> {
        let (start, count, noun) = match *key {
            Value::Int(place, _) => (place, 1, "index"),
            Value::Range(start, count) => (start, count, "slice"),
            _ => {
                let help = match key.kind() {
                    Kind::Number => "`/` is exact; `//` rounds down",
                    Kind::Tuple => "index one level at a time: `xs[a][b]`",
                    Kind::Text => "only a map has named parts; convert digits with `number(...)`",
                    _ => "give a whole number, or a range such as `1..<3`",
                };
                return Err(key
                    .blamed(
                        "wrong-kind",
                        "an index must be a whole number or a range",
                        node.span,
                    )
                    .help(help));
            }
        };
        match usize::try_from(start) {
            Ok(start) if start.saturating_add(count) <= len => Ok(start..start + count),
            _ => {
                let help = match start {
                    ..0 => format!(
                        "places count from 0, and the last is at `len({}) - 1`",
                        self.sources.text(base.span)
                    ),
                    _ => "places count from 0, and `0..<n` stops before n".into(),
                };
                let error =
                    Diagnostic::error("out-of-range", format!("{noun} {key} is outside 0..<{len}"));
                Err(key.traced(error.label(node.span, "outside").help(help)))
            }
        }
    }
}

fn cell(grid: &Grid, key: &Value, span: Span) -> Evaluated {
    let pair = key
        .as_seq()
        .filter(|parts| parts.len() == 2 && key.kind() == Kind::Tuple);
    let Some((row, column)) = pair.and_then(|pair| pair.at(0).as_int().zip(pair.at(1).as_int()))
    else {
        return Err(key
            .blamed(
                "wrong-kind",
                "a grid is indexed by a row and a column",
                span,
            )
            .help("write `g[r, c]`, `g[p]`, `g.rows` or `g.cols`"));
    };
    grid.get(row, column).cloned().ok_or_else(|| {
        Diagnostic::error(
            "out-of-range",
            format!("{key} is outside a {}x{} grid", grid.rows(), grid.cols()),
        )
        .label(span, "outside")
        .help("rows and columns count from 0; guard it with `where p in cells(g)`")
    })
}

#[cold]
fn missing_key(map: &Map, key: &Value, span: Span) -> Diagnostic {
    let texts = map.keys().iter().filter_map(Value::as_str);
    let meant = key.as_str().and_then(|typed| closest(typed, texts));
    let shown = key.brief_beside(&meant.map_or(Value::None, Value::from));
    let help = match (compare::could_hold(map.keys(), key), meant) {
        (Err(mismatch), _) => compare::conversion(mismatch.0.kind(), mismatch.1.kind()).into(),
        (_, Some(meant)) => format!("did you mean {}?", Value::from(meant).brief_beside(key)),
        _ => format!(
            "the keys are {}; `get(map, key, default)` allows a missing one",
            Value::List(map.keys().clone()).brief()
        ),
    };
    // The key of a field has no origin but the field itself.
    let origin = key.origin().unwrap_or(span);
    key.traced(
        Diagnostic::error("missing-key", format!("there is no key {shown}"))
            .label(span, "not in the map")
            .slip_from(origin, key.as_str().unwrap_or_default(), meant)
            .help(help),
    )
}
