//! Where a name is used, in this spec and in others that share its file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Outline, Place, Position};
use crate::api::{Error, Settings};
use crate::eval::{Mention, Target};
use crate::source::FileId;
use crate::syntax::has_word;

/// One place where a name stands. [`Outline`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Use {
    /// The name itself.
    pub place: Place,
    /// Whether it is declared there.
    pub is_definition: bool,
}

/// A spec that has a name in sight, and what the name stands for in it.
pub(super) type Sharer<'a> = (&'a Outline, Target);

/// Uses by the real path of their file and their first byte, on which all specs agree.
pub(super) type Uses = BTreeMap<(PathBuf, usize), Use>;

impl Outline {
    /// Every place of the name at this position. A `let` is also looked for in the specs at
    /// `others`, which may import it.
    pub fn uses(
        &self,
        at: Position,
        others: &[PathBuf],
        settings: &Settings,
    ) -> Result<Vec<Use>, Error> {
        let Some(target) = self.symbol_at(at).and_then(|symbol| symbol.target) else {
            return Ok(Vec::new());
        };
        let others = self.others_that_name(target, others, settings)?;
        Ok(Vec::from_iter(
            uses_in(&self.sharers(target, &others)).into_values(),
        ))
    }

    /// Outlines those of the specs that have the target's name in their text.
    pub(super) fn others_that_name(
        &self,
        target: Target,
        others: &[PathBuf],
        settings: &Settings,
    ) -> Result<Vec<Outline>, Error> {
        let Target::Declared(name) = target else {
            return Ok(Vec::new());
        };
        let files = &self.spec.inputs.access.files;
        let mut seen = rustc_hash::FxHashSet::default();
        seen.insert(self.atlas.page(FileId::FIRST).real_path.clone());
        // An import reads only the definitions of a file, which may use them in other statements.
        let home = (name.file != FileId::FIRST).then(|| self.atlas.page(name.file).path.clone());
        let mut outlines = Vec::new();
        for path in home.iter().chain(others) {
            let spec = self.spec.clone().with_path(path);
            if files.real_path(path).is_ok_and(|real| seen.insert(real))
                && let Ok(file) = spec.read(spec.inputs.limits.source_bytes)
                && has_word(&file.text, self.text(name))
            {
                outlines.push(spec.outline(settings)?);
            }
        }
        Ok(outlines)
    }

    /// This spec, and those of the others that read the target's declaration.
    pub(super) fn sharers<'a>(&'a self, target: Target, others: &'a [Outline]) -> Vec<Sharer<'a>> {
        let mut sharers = vec![(self, target)];
        let Target::Declared(name) = target else {
            return sharers;
        };
        let home = self.atlas.page(name.file);
        for other in others {
            let twin = other.defined().find(|(_, span)| {
                span.start == name.start && other.atlas.page(span.file).real_path == home.real_path
            });
            sharers.extend(twin.map(|(target, _)| (other, target)));
        }
        sharers
    }

    pub(super) fn mentions_of(&self, target: Target) -> impl Iterator<Item = &Mention> {
        (self.mentions().all.iter()).filter(move |mention| mention.target == target)
    }
}

pub(super) fn uses_in(sharers: &[Sharer]) -> Uses {
    let mut uses = Uses::new();
    for &(outline, target) in sharers {
        for mention in outline.mentions_of(target) {
            let file = outline.atlas.page(mention.span.file).real_path.clone();
            let found = || Use {
                place: outline.atlas.place(mention.span),
                is_definition: mention.is_definition,
            };
            (uses.entry((file, mention.span.range().start))).or_insert_with(found);
        }
    }
    uses
}
