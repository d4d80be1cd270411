//! Expands a REF into the flat indices that it stands for.

use crate::compile::program::Reference;
use crate::eval::{Evaluated, Machine};
use crate::model::atoms::{Atom, Atoms};
use crate::model::family::Family;
use crate::model::names::Name;
use crate::source::{Diagnostic, Span, closest, plural};
use crate::value::{Kind, Value};

/// The most values, and the most lists, in one index.
const WIDEST: usize = 1000;

/// The index at hand. It is kept between uses for its memory.
#[derive(Default)]
pub struct Index {
    pub values: Vec<Value>,
    pub atoms: Vec<Atom>,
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
        for (at, node) in reference.index.iter().enumerate() {
            match machine.eval(node)? {
                value @ (Value::Int(..) | Value::Text(_)) => self.values.push(value),
                Value::Point(point) => self
                    .values
                    .extend(point.coordinates().iter().map(|&n| Value::int(n.into()))),
                compound => {
                    self.pending.clear();
                    self.pending.push(compound);
                    for node in &reference.index[at + 1..] {
                        self.pending.push(machine.eval(node)?);
                    }
                    self.pending.reverse();
                    return self.splice(machine, reference.span, 0, &mut visit);
                }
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
                    machine.foresee(elements.len(), span)?;
                    let (width, rest) = (self.values.len(), std::mem::take(&mut self.pending));
                    for element in elements.iter() {
                        self.values.truncate(width);
                        self.pending.clear();
                        self.pending.extend(rest.iter().cloned().chain([element]));
                        self.splice(machine, span, lists + 1, visit)?;
                    }
                    return Ok(());
                }
                (Kind::Number | Kind::Text | Kind::Bool, _) => self.values.push(value),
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

    /// The member of the family that has this index.
    #[inline]
    pub fn find(&mut self, family: &Family, atoms: &Atoms) -> Option<u32> {
        self.atoms.clear();
        for value in &self.values {
            self.atoms.push(atoms.find(value)?);
        }
        family.find(&self.atoms)
    }

    /// Makes the atoms of a new member, whose index must be as long as the others'.
    #[inline]
    pub fn encode(&mut self, family: &mut Family, atoms: &mut Atoms, span: Span) -> Evaluated<()> {
        let (width, first) = *family.arity.get_or_insert((self.values.len(), span));
        if width != self.values.len() {
            return Err(self.wrong_width(family, span, first));
        }
        family.read_from.include(&self.values);
        self.atoms.clear();
        self.atoms
            .extend(self.values.iter().map(|value| atoms.add(value)));
        Ok(())
    }

    pub fn name<'a>(&self, family: &'a Family) -> Name<'a> {
        Name {
            family: &family.name,
            index: self.values.clone(),
        }
    }

    #[cold]
    fn wrong_width(&self, family: &Family, span: Span, first: Span) -> Diagnostic {
        let [here, there] =
            [self.values.len(), family.width()].map(|count| plural(count as u64, "value"));
        Diagnostic::error(
            "index-length",
            format!(
                "`{}` has an index of {there}, and {:#} has {here}",
                family.name,
                self.name(family)
            ),
        )
        .label(span, here)
        .label(first, format!("declared with {there}"))
        .help("give every member of a family as many; a tuple counts once for each of its parts")
    }

    /// Why the family has no such member, with a guess at what was meant.
    #[cold]
    pub fn missing(&self, noun: &str, family: &Family, atoms: &Atoms, span: Span) -> Diagnostic {
        let name = self.name(family);
        let mut error = match noun {
            "item" => Diagnostic::error("unknown-item", format!("{name:#} is not declared")),
            _ => Diagnostic::error("unknown-option", format!("there is no option {name:#}")),
        };
        error = error.label(span, format!("no such {noun}"));
        let Some((width, declared)) = family.arity else {
            return error.help(format!(
                "`{}` has no members; check its clauses",
                family.name
            ));
        };
        if width != self.values.len() {
            return self.wrong_width(family, span, declared);
        }
        error = error.label(declared, format!("`{}` is declared here", family.name));
        for (place, value) in self.values.iter().enumerate() {
            let known = indexmap::IndexSet::<Atom>::from_iter(
                (0..family.len()).map(|member| family.index(member)[place]),
            );
            let known = Vec::from_iter(known.into_iter().map(|atom| atoms.value(atom)));
            if !known.contains(value) {
                return value.traced(error).help(advice(value, &known));
            }
        }
        let error = self
            .values
            .iter()
            .fold(error, |error, value| value.traced(error));
        error.help(
            "each value is in use, but not together; check the clauses that declare the family",
        )
    }
}

fn advice(value: &Value, known: &[Value]) -> String {
    let twin = known
        .iter()
        .find(|other| other.to_text() == value.to_text());
    let near = value
        .as_str()
        .and_then(|typed| closest(typed, known.iter().filter_map(Value::as_str)));
    let numbers = Vec::from_iter(known.iter().filter_map(Value::as_int));
    match (
        twin,
        near,
        value.as_number(),
        numbers.iter().min().zip(numbers.iter().max()),
    ) {
        (Some(twin), ..) => format!(
            "it has {}, where this is {}; use `number(...)` or `str(...)`",
            twin.described(),
            value.kind().one()
        ),
        (_, Some(meant), ..) => format!("did you mean {}?", Value::from(meant).brief()),
        (_, _, Some(number), Some(_)) if !number.is_whole() => {
            "`/` is exact; `//` rounds down".into()
        }
        (_, _, Some(_), Some((least, most)))
            if value.as_int().is_none_or(|n| n < *least || n > *most) =>
        {
            format!(
                "{value} is outside {least}..{most}; leave this case out with `where`, or declare more"
            )
        }
        _ => format!(
            "{} is not among {}",
            value.brief(),
            Value::list(known).brief()
        ),
    }
}
