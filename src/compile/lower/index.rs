//! Finds and adds the member of a family that an index names.

use crate::eval::{Evaluated, Index, Machine, Reference};
use crate::model::atoms::{Atom, Atoms, small};
use crate::model::family::Family;
use crate::model::names::Name;
use crate::source::{Diagnostic, Span, closest, plural};
use crate::value::Value;

impl Index {
    /// The member of the family that has this index.
    #[inline]
    pub fn find(&mut self, family: &Family, atoms: &Atoms) -> Option<u32> {
        self.atoms.clear();
        for value in &self.values {
            self.atoms.push(atoms.find(value)?);
        }
        family.find(&self.atoms)
    }

    /// The one member that a REF of numbers, strings and positions names. It stores no values, so
    /// anything else, and a member that is missing, is left to `expand`.
    #[inline(always)]
    pub fn find_plain(
        &mut self,
        machine: &mut Machine,
        reference: &Reference,
        family: &Family,
        atoms: &Atoms,
    ) -> Evaluated<Option<u32>> {
        self.atoms.clear();
        for node in &reference.index {
            let add = |_: &Machine, value: &Value| {
                match value {
                    Value::Int(..) | Value::Text(_) => self.atoms.push(atoms.find(value)?),
                    Value::Point(point) => {
                        for &part in point.coordinates() {
                            self.atoms.push(small(part.into())?);
                        }
                    }
                    _ => return None,
                }
                Some(())
            };
            if machine.with_value(node, add)?.is_none() {
                return Ok(None);
            }
        }
        machine.spend(1, reference.span)?;
        Ok(family.find(&self.atoms))
    }

    /// Makes the atoms of a new member, whose index must be as long as the others'.
    #[inline(always)]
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
    pub fn wrong_width(&self, family: &Family, span: Span, first: Span) -> Diagnostic {
        let [here, there] =
            [self.values.len(), family.width()].map(|count| plural(count as u64, "value"));
        let help = match self
            .values
            .iter()
            .any(|value| matches!(value, Value::Wildcard))
        {
            true => "`_` stands for one part, so a position takes `_, _`".into(),
            false if self.values.is_empty() => {
                let all = vec!["_"; family.width()].join(", ");
                format!(
                    "give an index; in a rule, `{}[{all}]` is all of them",
                    family.name
                )
            }
            false => {
                "give every member of a family as many; a tuple counts once for each of its parts"
                    .into()
            }
        };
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
        .help(help)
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
            if !known.contains(value) && !matches!(value, Value::Wildcard) {
                return advise(value.traced(error), value, &known);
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

fn advise(error: Diagnostic, value: &Value, known: &[Value]) -> Diagnostic {
    let twin = known
        .iter()
        .find(|other| other.to_text() == value.to_text());
    let near = value
        .as_str()
        .and_then(|typed| closest(typed, known.iter().filter_map(Value::as_str)));
    let numbers = Vec::from_iter(known.iter().filter_map(Value::as_int));
    let help = match (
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
        (_, Some(meant), ..) => format!("did you mean {}?", Value::from(meant).brief_beside(value)),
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
    };
    let typed = value.as_str().unwrap_or_default();
    match value.origin().filter(|_| twin.is_none()) {
        Some(origin) => error.slip_from(origin, typed, near).help(help),
        None => error.help(help),
    }
}
