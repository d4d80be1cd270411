//! What may be typed at a position.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::symbol::About;
use super::{Outline, Position, SymbolKind};
use crate::eval::{Target, builtins};
use crate::source::{FileId, Span};
use crate::syntax::{self, Cursor, Namespace};

/// A word that fits at a position. [`Outline`] has an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The word.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// As a [`Symbol`](crate::Symbol)'s.
    pub signature: String,
    /// As a [`Symbol`](crate::Symbol)'s.
    pub comment: String,
}

/// A call whose arguments are being typed.
///
/// ```
/// use coverc::{Position, Settings, Spec};
///
/// let outline = Spec::from_text("let parts = split(\"a,b\", ").outline(&Settings::new())?;
/// let call = outline.call_at(Position { line: 0, column: 25 }).unwrap();
/// assert_eq!(call.parameters[call.argument], "separator");
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// The function's name.
    pub name: String,
    /// The names of its parameters, with `?` after one that may be left out.
    pub parameters: Vec<String>,
    /// Which argument the position is in, from 0.
    pub argument: usize,
    /// As a [`Symbol`](crate::Symbol)'s.
    pub comment: String,
}

impl Outline {
    /// The most names that [`completions`](Self::completions) gives.
    pub const MOST_COMPLETIONS: usize = 1000;

    /// The words that fit here, the likeliest first. The caller narrows them to what has been typed.
    /// Only if there are too many is that done here.
    pub fn completions(&self, at: Position) -> Vec<Completion> {
        let offset = self.atlas.offset(at);
        let (cursor, word) = self.cursor(offset);
        let mut names = self.in_sight(&cursor);
        if names.len() > Self::MOST_COMPLETIONS {
            let typed = &self.text(word)[..offset - cursor.word.start];
            names.retain(|(name, _)| name.starts_with(typed));
        }
        let names = names.into_iter().take(Self::MOST_COMPLETIONS);
        let names = names.filter_map(|(name, target)| Some((name, self.about(target)?)));
        let keywords = cursor.keywords.iter().map(|&word| {
            let bare = || About::new(SymbolKind::Keyword, word, "");
            let about = syntax::keyword(word).map_or_else(bare, About::keyword);
            (word, about)
        });
        let mut words = Vec::from_iter(names.chain(keywords));
        let mut seen = FxHashSet::default();
        words.retain(|(name, _)| seen.insert(*name));
        let is_param = |about: &About| about.kind == SymbolKind::Param;
        words.retain(|(_, about)| cursor.names != Namespace::Params || is_param(about));
        // After a whole value, a keyword is likelier than a name.
        if cursor.keywords.contains(&"where") && cursor.names == Namespace::Values {
            words.sort_by_key(|(_, about)| about.kind != SymbolKind::Keyword);
        }
        Vec::from_iter(words.into_iter().map(|(name, about)| Completion {
            name: name.into(),
            kind: about.kind,
            signature: about.signature,
            comment: about.comment,
        }))
    }

    /// The innermost call around this position, whose bracket need not be closed yet.
    pub fn call_at(&self, at: Position) -> Option<Call> {
        let (mut cursor, _) = self.cursor(self.atlas.offset(at));
        let (name, argument) = cursor.call?;
        cursor.names = Namespace::Values;
        let named = self.in_sight(&cursor).into_iter().filter(|it| it.0 == name);
        let function = named
            .filter_map(|(_, target)| self.about(target))
            .find(|about| matches!(about.kind, SymbolKind::Function | SymbolKind::Builtin))?;
        let (_, inside) = function.signature.split_once('(')?;
        let parameters = inside.split(')').next()?.split(',').map(str::trim);
        Some(Call {
            name: name.into(),
            parameters: Vec::from_iter(parameters.filter(|it| !it.is_empty()).map(String::from)),
            argument,
            comment: function.comment,
        })
    }

    /// Also gives the word that the cursor touches.
    pub(super) fn cursor(&self, offset: usize) -> (Cursor<'_>, Span) {
        let text = &self.atlas.sources.file(FileId::FIRST).text;
        let [_, own, next] = self.statements_around(Span::new(FileId::FIRST, offset..offset));
        let start = own.map_or(0, |own| own.range().start);
        let end = next.map_or(text.len(), |next| next.range().start);
        let cursor = Cursor::new(text, start..end, offset);
        let word = Span::new(FileId::FIRST, cursor.word.clone());
        (cursor, word)
    }

    /// The names that may be used at the cursor. One that hides another comes before it.
    pub(super) fn in_sight(&self, cursor: &Cursor) -> Vec<(&str, Target)> {
        let [_, own, _] = self.statements_around(Span::new(FileId::FIRST, cursor.word.clone()));
        // Where a new statement may start, the last one's name is in sight.
        let own = own.filter(|_| !cursor.keywords.contains(&"let"));
        let limit = own.map_or(cursor.word.start, |own| own.range().start);
        let is_above = |span: Span| match span.file {
            FileId::FIRST => span.range().start < limit,
            file => (self.import_of(file)).is_some_and(|import| import.range().start < limit),
        };
        let names = &self.parsed.scope().names;
        let is_wanted = |&(target, span): &(Target, Span)| match (target, cursor.names) {
            (Target::Declared(_), Namespace::Values | Namespace::Params) => {
                names.get(self.text(span)).is_some_and(|it| it.span == span) && is_above(span)
            }
            (Target::Options(_), Namespace::Values | Namespace::Options)
            | (Target::Items(_), Namespace::Items) => is_above(span),
            _ => false,
        };
        let mut declared = Vec::from_iter(self.defined().filter(is_wanted));
        declared.sort_unstable_by_key(|(_, span)| *span);
        let has_values = cursor.names == Namespace::Values;
        let variables = cursor.variables.iter().rev().filter(|_| has_values);
        let variables = variables.map(|range| {
            let span = Span::new(FileId::FIRST, range.clone());
            (Target::Local(span, span), span)
        });
        let own = variables.chain(declared);
        let builtins = builtins::names().filter(|_| has_values);
        own.map(|(target, span)| (self.text(span), target))
            .chain(builtins.map(|name| (name, Target::Builtin(name))))
            .collect()
    }
}
