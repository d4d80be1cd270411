//! A complete option family, as expressions and wildcards look through it.

use std::sync::Mutex;

use crate::control::lock;
use crate::eval::open::OptionFamily;
use crate::eval::{Evaluated, Index};
use crate::matrix::Lists;
use crate::model::Name;
use crate::model::atoms::Atoms;
use crate::model::family::Family;
use crate::source::{Diagnostic, Span};
use crate::value::Value;

/// So many patterns of wildcards keep their tables, which bounds the memory that those take.
const MOST_PROJECTIONS: usize = 16;

/// The members, gathered by the parts of the index that a pattern of wildcards leaves.
#[derive(Debug)]
struct Projection {
    is_wild: Vec<bool>,
    /// Its ids are places in `options`.
    keys: Family,
    options: Lists,
}

#[derive(Debug)]
pub struct NamedFamily {
    family: Family,
    atoms: Atoms,
    projections: Mutex<Vec<Projection>>,
}

fn is_wild(value: &Value) -> bool {
    matches!(value, Value::Wildcard)
}

impl NamedFamily {
    /// Takes a copy with atoms of its own, since the spec's go on growing.
    pub fn new(original: &Family, shared: &Atoms) -> Self {
        let mut family = Family::new(&original.name);
        family.arity = original.arity;
        let mut atoms = Atoms::default();
        let mut index = Vec::new();
        for (member, &option) in original.ids().iter().enumerate() {
            let values = original
                .index(member)
                .iter()
                .map(|&atom| shared.value(atom));
            index.clear();
            index.extend(values.map(|value| atoms.add(&value)));
            family.push(&index, option);
        }
        if family.width() > 0 {
            family.seal();
        }
        Self {
            family,
            atoms,
            projections: Mutex::default(),
        }
    }

    fn project(&self, is_wild: Vec<bool>, span: Span) -> Projection {
        let mut keys = Family::default();
        keys.arity = Some((is_wild.iter().filter(|is_wild| !**is_wild).count(), span));
        let mut key = Vec::new();
        let mut key_of_member = Lists::default();
        for member in 0..self.family.len() {
            let parts = self.family.index(member).iter().zip(&is_wild);
            key.clear();
            key.extend(
                parts
                    .filter(|(_, is_wild)| !**is_wild)
                    .map(|(&atom, _)| atom),
            );
            let next = keys.len() as u32;
            key_of_member.push([keys.insert(&key, next).unwrap_or(next)]);
        }
        keys.seal();
        let mut options = Lists::default();
        for members in key_of_member.transposed(keys.len()).iter() {
            options.push(
                members
                    .iter()
                    .map(|&member| self.family.ids()[member as usize]),
            );
        }
        Projection {
            is_wild,
            keys,
            options,
        }
    }

    fn matching_wildcards(
        &self,
        index: &mut Index,
        span: Span,
        found: &mut Vec<u32>,
    ) -> Option<()> {
        index.atoms.clear();
        for value in index.values.iter().filter(|value| !is_wild(value)) {
            index.atoms.push(self.atoms.find(value)?);
        }
        let pattern = index.values.iter().map(is_wild);
        let mut projections = lock(&self.projections);
        let fits = |known: &Projection| known.is_wild.iter().copied().eq(pattern.clone());
        let place = projections.iter().position(fits).unwrap_or_else(|| {
            projections.truncate(MOST_PROJECTIONS - 1);
            projections.push(self.project(pattern.clone().collect(), span));
            projections.len() - 1
        });
        let projection = &projections[place];
        found.extend(projection.options.ids(projection.keys.find(&index.atoms)?));
        Some(())
    }
}

impl OptionFamily for NamedFamily {
    fn matching(&self, index: &mut Index, span: Span, found: &mut Vec<u32>) -> Evaluated<()> {
        let Some((width, declared)) = self.family.arity else {
            return Ok(());
        };
        if width != index.values.len() {
            return Err(index.wrong_width(&self.family, span, declared));
        }
        super::select::refuse_ambiguous(&self.family, span)?;
        match index.values.iter().any(is_wild) {
            true => _ = self.matching_wildcards(index, span, found),
            false => found.extend(index.find(&self.family, &self.atoms)),
        }
        Ok(())
    }

    fn missing(&self, index: &Index, span: Span) -> Diagnostic {
        index.missing("option", &self.family, &self.atoms, span)
    }

    fn name(&self, option: u32) -> String {
        let member = self.family.ids().partition_point(|&id| id < option);
        let name = Name {
            family: &self.family.name,
            index: self.atoms.values(self.family.index(member)),
        };
        format!("{name:#}")
    }
}
