//! Renames a name, if that changes no meaning.
//!
//! Nothing here knows the rules of scope. The renamed texts are resolved again, and every name in
//! them must stand for what it stood for before.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::uses::{Uses, uses_in};
use super::{Edit, Outline, Place, Position};
use crate::api::spec::Origin;
use crate::api::{Error, FileSystem, MemoryFiles, Settings};
use crate::eval::{Mention, Target, builtins};
use crate::source::{Diagnostic, FileId, Span, compose};
use crate::syntax::{self, Tokens, has_word};

fn refusal(message: String) -> Error {
    Error::of(Diagnostic::error("cannot-rename", message))
}

impl Outline {
    /// The name at this position, or why it cannot be renamed.
    pub fn renamable(&self, at: Position) -> Result<Place, Error> {
        Ok(self.atlas.place(self.to_rename(at)?.span))
    }

    /// The edits that rename the name at this position, here and in the specs at `others` that
    /// import it. A keyword is refused, as are a built-in and a name that would clash with another.
    pub fn rename(
        &self,
        at: Position,
        new_name: &str,
        others: &[PathBuf],
        settings: &Settings,
    ) -> Result<Vec<Edit>, Error> {
        let Mention { span, target, .. } = self.to_rename(at)?;
        let (old, new) = (self.text(span), &*compose(new_name));
        if old == new {
            return Ok(Vec::new());
        }
        require_free(new)?;
        let others = self.others_that_name(target, others, settings)?;
        let sharers = self.sharers(target, &others);
        let uses = uses_in(&sharers);
        for (outline, target) in sharers {
            outline.require_read(target, old)?;
            let renamed = outline.renamed(&uses, old, new, settings)?;
            if let Some(place) = outline.first_difference(&renamed) {
                let place = outline.atlas.sources.locate(place);
                let message = format!("`{new}` would clash with another name, at {place}");
                return Err(refusal(message));
            }
        }
        Ok(Vec::from_iter(uses.into_values().map(|found| Edit {
            place: found.place,
            text: new.into(),
        })))
    }

    fn to_rename(&self, at: Position) -> Result<Mention, Error> {
        let offset = self.atlas.offset(at);
        let (_, word) = self.cursor(offset);
        let name = self.text(word);
        match self.mention_at(offset) {
            Some(mention) if matches!(mention.target, Target::Builtin(_)) => {
                Err(refusal(format!("`{name}` is a built-in function")))
            }
            Some(mention) if !matches!(mention.target, Target::File(_)) => Ok(mention),
            _ if syntax::keyword(name).is_some() => Err(refusal(format!("`{name}` is a keyword"))),
            _ if self.mentions().unread.iter().any(|it| it.holds(word)) => {
                Err(refusal("mend this statement first".into()))
            }
            _ => Err(refusal("there is no declared name here".into())),
        }
    }

    /// A use in a statement that does not parse would be left behind.
    fn require_read(&self, target: Target, name: &str) -> Result<(), Error> {
        let may_use = |span: &&Span| match target {
            // A misspelt clause on a line of its own is cut off from the statement above it.
            Target::Local(variable, _) => {
                self.statements_around(variable)[2] == Some(**span)
                    && !Tokens::new(self.text(**span), 0)
                        .take(1)
                        .any(|it| it.starts_statement())
            }
            _ => true,
        };
        let mut unread = self.mentions().unread.iter().filter(may_use);
        match unread.find(|&&span| has_word(self.text(span), name)) {
            None => Ok(()),
            Some(&span) => {
                let place = self.atlas.sources.locate(span);
                Err(refusal(format!(
                    "mend the statement at {place} first, which may use `{name}`"
                )))
            }
        }
    }

    /// The outline that this spec would have after the rename.
    fn renamed(
        &self,
        uses: &Uses,
        old: &str,
        new: &str,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut spec = self.spec.clone();
        let mut edited = MemoryFiles::new();
        for (id, file) in self.atlas.sources.iter() {
            let path = &self.atlas.page(id).real_path;
            let mut text = String::new();
            let mut copied = 0;
            for &(_, start) in uses.keys().filter(|(file, _)| file == path) {
                let changed = || refusal(format!("{} has just changed", file.name));
                text += file.text.get(copied..start).ok_or_else(changed)?;
                text += new;
                copied = start + old.len();
            }
            text += file.text.get(copied..).unwrap_or_default();
            match (id, &mut spec.origin) {
                (FileId::FIRST, Origin::Text(own)) => *own = text,
                _ => edited = edited.file(path, text),
            }
        }
        let rest = spec.inputs.access.files.clone();
        spec.files(Edited { edited, rest }).outline(settings)
    }

    /// For each mention, the number of the first one that stands for the same thing.
    fn bindings(&self) -> impl Iterator<Item = usize> {
        let mut firsts = FxHashMap::default();
        let mentions = self.mentions().all.iter().enumerate();
        mentions.map(move |(at, mention)| *firsts.entry(mention.target).or_insert(at))
    }

    /// Where the renamed spec first means something else, or has a mistake that this one has not.
    fn first_difference(&self, renamed: &Self) -> Option<Span> {
        let mentions = &self.mentions().all;
        let pairs = self.bindings().zip(renamed.bindings());
        let alike = pairs.take_while(|(old, new)| old == new).count();
        let start = Span::new(FileId::FIRST, 0..0);
        if alike < mentions.len().max(renamed.mentions().all.len()) {
            let near = mentions.get(alike).or(mentions.last());
            return Some(near.map_or(start, |mention| mention.span));
        }
        let mut known = Vec::from_iter(self.parsed.errors().iter().map(|error| error.code));
        let new = renamed.parsed.errors().iter().find(|error| {
            let twin = known.iter().position(|&code| code == error.code);
            twin.map(|twin| known.swap_remove(twin)).is_none()
        })?;
        // The mentions pair off, so one of the renamed spec gives a place in this one.
        let mut pairs = renamed.mentions().all.iter().zip(mentions);
        let is_blamed = |span| new.labels.first().is_some_and(|it| it.span.holds(span));
        let blamed = pairs.find(|(mention, _)| is_blamed(mention.span));
        Some(blamed.map_or(start, |(_, mention)| mention.span))
    }
}

fn require_free(name: &str) -> Result<(), Error> {
    let problem = match name {
        _ if syntax::keyword(name).is_some() => "is a keyword",
        _ if builtins::find(name).is_some() => "is a built-in function",
        "_" => "stands for no name",
        _ if !syntax::is_name(name) => "is not a name, which has letters, digits and `_` alone",
        _ => return Ok(()),
    };
    Err(refusal(format!("`{name}` {problem}")))
}

/// Some files as they would be, and the rest as they are.
struct Edited {
    edited: MemoryFiles,
    rest: Arc<dyn FileSystem>,
}

impl FileSystem for Edited {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        let edited = self.edited.open(&self.real_path(path)?);
        edited.or_else(|_| self.rest.open(path))
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        self.rest.file_size(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.rest.real_path(path)
    }
}
