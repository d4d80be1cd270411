//! A spec's names, found without running it.

use std::fmt;

use rustc_hash::FxHashMap;

use super::place::Atlas;
use super::{Position, Symbol};
use crate::api::{Error, Settings, Spec};
use crate::compile::{self, Inputs};
use crate::eval::{Mention, Mentions, Target};
use crate::source::{FileId, Span};

/// The names of a spec and its imports, with their definitions and uses. It comes from the parse
/// alone, so it is quick however slow the spec is, and a broken statement spoils only itself.
///
/// ```
/// use coverc::{Position, Settings, Spec};
///
/// let text = "param n = 8  # The side.\nitem row[1..n]\nlet half = ";
/// let settings = Settings::new();
/// let outline = Spec::from_text(text).outline(&settings)?;
/// let at = Position { line: 1, column: 12 };
///
/// let symbol = outline.symbol_at(at).unwrap();
/// assert_eq!((&*symbol.signature, &*symbol.comment), ("param n = 8", "The side."));
/// assert_eq!(outline.uses(at, &[], &settings)?.len(), 2);
/// assert_eq!(outline.rename(at, "side", &[], &settings)?[1].place.start, at);
/// assert_eq!(outline.completions(Position { line: 2, column: 11 })[0].name, "n");
/// # Ok::<(), coverc::Error>(())
/// ```
pub struct Outline {
    pub(super) spec: Spec,
    pub(super) parsed: compile::Spec,
    pub(super) atlas: Atlas,
    /// A family may have several. The first comes first.
    definitions: FxHashMap<Target, Vec<Span>>,
    /// For each imported file, the `import` that made it be read.
    imports: FxHashMap<FileId, Span>,
    /// In order of file and place.
    statements: Vec<Span>,
}

impl fmt::Debug for Outline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Outline").field(&self.spec).finish()
    }
}

impl Spec {
    /// Parses it for an editor. A mistake in it is no error: [`Outline::analyse`] gives those.
    /// It fails if the file cannot be read, or the settings stop it.
    pub fn outline(&self, settings: &Settings) -> Result<Outline, Error> {
        if self.matrix.is_some() {
            let error = Error::new("wrong-format", "a plain matrix has no names to look up");
            return Err(error.with_help("give a `.cover` spec"));
        }
        let inputs = Inputs {
            keeps_mentions: true,
            ..self.inputs_under(&settings.start(None).control)
        };
        let parsed = self.parse(&inputs).map_err(Error::of)?;
        if let Some(stop) = parsed.errors().iter().find_map(|error| error.stop) {
            return Err(stop.into());
        }
        let mentions = &parsed.scope().mentions;
        let mut definitions = FxHashMap::<_, Vec<_>>::default();
        let mut imports = FxHashMap::default();
        for mention in &mentions.all {
            if let Target::File(file) = mention.target {
                imports.entry(file).or_insert(mention.span);
            } else if mention.is_definition {
                (definitions.entry(mention.target).or_default()).push(mention.span);
            }
        }
        let mut statements = mentions.statements.clone();
        statements.sort_unstable();
        Ok(Outline {
            spec: self.clone(),
            atlas: Atlas::new(parsed.sources().clone(), inputs.access.files),
            parsed,
            definitions,
            imports,
            statements,
        })
    }
}

impl Outline {
    /// What the word at this position stands for, or the file that an `import` there names.
    pub fn symbol_at(&self, at: Position) -> Option<Symbol> {
        let offset = self.atlas.offset(at);
        let mention = self.mention_at(offset);
        let symbol = mention.and_then(|it| self.symbol(it.target, it.span));
        symbol.or_else(|| self.guess_symbol(offset))
    }

    /// The params, `let`s and families of the spec's own file, each at its first declaration.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut listed = Vec::from_iter(self.defined().filter(|(target, span)| {
            span.file == FileId::FIRST && !matches!(target, Target::Local(..))
        }));
        listed.sort_unstable_by_key(|(_, span)| *span);
        let symbol = |(target, span)| self.symbol(target, span);
        Vec::from_iter(listed.into_iter().filter_map(symbol))
    }

    pub(super) fn text(&self, span: Span) -> &str {
        self.atlas.sources.text(span)
    }

    pub(super) fn mentions(&self) -> &Mentions {
        &self.parsed.scope().mentions
    }

    /// The name that starts at, holds or ends at a byte of the spec's own file.
    pub(super) fn mention_at(&self, offset: usize) -> Option<Mention> {
        let point = Span::new(FileId::FIRST, offset..offset);
        let mut mentions = self.mentions().all.iter().copied();
        mentions.find(|mention| mention.span.holds(point))
    }

    pub(super) fn definitions(&self, target: Target) -> &[Span] {
        self.definitions.get(&target).map_or(&[], Vec::as_slice)
    }

    pub(super) fn defined(&self) -> impl Iterator<Item = (Target, Span)> {
        (self.definitions.iter()).map(|(&target, spans)| (target, spans[0]))
    }

    /// The last statement of its file that starts by this place, between those before and after it.
    pub(super) fn statements_around(&self, span: Span) -> [Option<Span>; 3] {
        let has_begun = |other: &Span| (other.file, other.start) <= (span.file, span.start);
        let next = self.statements.partition_point(has_begun);
        [2, 1, 0].map(|back| {
            let statement = self.statements.get(next.checked_sub(back)?).copied();
            statement.filter(|statement| statement.file == span.file)
        })
    }

    /// The string of the spec's own `import` through which a file came in.
    pub(super) fn import_of(&self, file: FileId) -> Option<Span> {
        let import = *self.imports.get(&file)?;
        match import.file {
            FileId::FIRST => Some(import),
            importer => self.import_of(importer),
        }
    }
}
