//! Expands a REF into the flat indices that it stands for.

use super::{Evaluated, Machine, Reference};
use crate::source::{Diagnostic, Span};
use crate::value::{Kind, Value};

/// The most values, and the most lists, in one index.
const WIDEST: usize = 1000;

/// The index at hand. It is kept between uses for its memory.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub values: Vec<Value>,
    /// Room for the values as a family stores them.
    pub atoms: Vec<u32>,
    /// Whether the REF held a list or `_`, and so stands for any number of members.
    pub is_plural: bool,
    /// What is still to be spliced in, last first.
    pending: Vec<Value>,
}

type Visit<'a> = dyn FnMut(&mut Machine, &mut Index) -> Evaluated<()> + 'a;

impl Index {
    #[inline]
    pub fn expand(
        &mut self,
        machine: &mut Machine,
        reference: &Reference,
        mut visit: impl FnMut(&mut Machine, &mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        self.values.clear();
        self.is_plural = reference.has_wildcard;
        for (at, node) in reference.index.iter().enumerate() {
            let add = |_: &Machine, value: &Value| {
                match value {
                    &Value::Int(number, origin) => self.values.push(Value::Int(number, origin)),
                    Value::Text(_) => self.values.push(value.clone()),
                    Value::Point(point) => {
                        let parts = point.coordinates().iter();
                        self.values.extend(parts.map(|&n| Value::int(n.into())));
                    }
                    compound => return Some(compound.clone()),
                }
                None
            };
            if let Some(compound) = machine.with_value(node, add)? {
                self.pending.clear();
                self.pending
                    .push(machine.known(compound, "an index", node.span)?);
                for node in &reference.index[at + 1..] {
                    self.pending.push(machine.eval_known(node, "an index")?);
                }
                self.pending.reverse();
                return self.splice(machine, reference.span, 0, &mut visit);
            }
        }
        machine.spend(1, reference.span)?;
        visit(machine, self)
    }

    fn splice(
        &mut self,
        machine: &mut Machine,
        span: Span,
        lists: usize,
        visit: &mut Visit,
    ) -> Evaluated<()> {
        while let Some(value) = self.pending.pop() {
            machine.spend(1, span)?;
            if lists.max(self.values.len()) > WIDEST {
                let error = Diagnostic::error(
                    "too-deep",
                    format!("this index has more than {WIDEST} parts"),
                );
                return Err(error
                    .label(span, "here")
                    .help("number the things with `enumerate`, and index by the number"));
            }
            match (value.kind(), value.as_seq()) {
                (Kind::Tuple, Some(parts)) => self.pending.extend(parts.iter().rev()),
                (_, Some(elements)) => {
                    self.is_plural = true;
                    machine.foresee(elements.len(), span)?;
                    let width = self.values.len();
                    let rest = std::mem::take(&mut self.pending);
                    for element in elements.iter() {
                        self.values.truncate(width);
                        self.pending.clear();
                        self.pending.extend(rest.iter().cloned().chain([element]));
                        self.splice(machine, span, lists + 1, visit)?;
                    }
                    return Ok(());
                }
                (Kind::Number | Kind::Text | Kind::Bool, _) => self.values.push(value),
                _ if matches!(value, Value::Wildcard) => self.values.push(value),
                (kind, _) => {
                    let help = match kind {
                        Kind::Map => {
                            "index by one of its fields, as in `p.name`, or by `keys(map)`"
                        }
                        Kind::Grid => "index by its positions, `cells(grid)`",
                        _ => "leave `none` out first, as in `where x != none`",
                    };
                    let error = Diagnostic::error(
                        "wrong-kind",
                        "an index holds only numbers, strings and booleans",
                    );
                    return Err(error
                        .label(span, format!("this holds {}", value.described()))
                        .help(help));
                }
            }
        }
        visit(machine, self)
    }
}
