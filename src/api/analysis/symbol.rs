//! What is written about a name where it is declared.

use serde::Serialize;

use super::{Outline, Place};
use crate::api::params::comment;
use crate::eval::{Target, builtins};
use crate::source::{Span, printable};
use crate::syntax::{self, Keyword};

/// A signature is cut short after so many lines, or characters in a line.
const MOST_LINES: usize = 6;
const LONGEST_LINE: usize = 160;

/// What a name is. [`Outline`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SymbolKind {
    /// A `param`.
    Param,
    /// A `let` with no parameters.
    Constant,
    /// A `let` with parameters.
    Function,
    /// Bound by `for` or `with`, or a function's parameter.
    Variable,
    /// A family of items.
    Items,
    /// A family of options.
    Options,
    /// A built-in function.
    Builtin,
    /// A word of the language.
    Keyword,
    /// An imported file.
    File,
}

/// A name at one place, and what it stands for. [`Outline`] has an example.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// With its accents composed.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The name itself.
    pub place: Place,
    /// The statement that it stands in.
    pub statement: Place,
    /// Where it is declared. A family may have several places, and a built-in has none.
    pub definitions: Vec<Place>,
    /// Its declaration, cut short if long, or how a built-in or a keyword is written.
    pub signature: String,
    /// The comment on its declaration, or the help of a built-in or a keyword.
    pub comment: String,
    #[serde(skip)]
    pub(super) target: Option<Target>,
}

/// The part of a symbol that is the same wherever it stands.
pub(super) struct About {
    pub kind: SymbolKind,
    pub signature: String,
    pub comment: String,
}

impl About {
    pub fn new(kind: SymbolKind, signature: &str, comment: &str) -> Self {
        let mut lines = signature.trim_end().lines();
        let mut shown = Vec::from_iter(lines.by_ref().take(MOST_LINES).map(shorten));
        shown.extend(lines.next().map(|_| "…".into()));
        Self {
            kind,
            signature: shown.join("\n"),
            comment: Vec::from_iter(comment.lines().map(printable)).join("\n"),
        }
    }

    pub fn keyword(keyword: &Keyword) -> Self {
        Self::new(SymbolKind::Keyword, keyword.form, keyword.help)
    }
}

fn shorten(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}…", printable(&line[..end])),
        None => printable(line).into(),
    }
}

impl Outline {
    /// `None` for a name that only a broken statement may have declared.
    pub(super) fn about(&self, target: Target) -> Option<About> {
        let kind = match target {
            Target::Local(_, binding) => {
                return Some(About::new(SymbolKind::Variable, self.text(binding), ""));
            }
            Target::Builtin(name) => {
                let builtin = builtins::find(name)?;
                return Some(About::new(
                    SymbolKind::Builtin,
                    builtin.signature,
                    builtin.help,
                ));
            }
            Target::File(file) => {
                let path = self.atlas.page(file).path.display().to_string();
                return Some(About::new(SymbolKind::File, &path, ""));
            }
            Target::Items(_) => Some(SymbolKind::Items),
            Target::Options(_) => Some(SymbolKind::Options),
            Target::Declared(_) => None,
        };
        let name = *self.definitions(target).first()?;
        let [above, statement, _] = self.statements_around(name);
        let statement = statement?;
        let text = &self.atlas.sources.file(name.file).text;
        let kind = kind.unwrap_or(match text[name.end as usize..].trim_start() {
            _ if self.text(statement).starts_with("param") => SymbolKind::Param,
            rest if rest.starts_with('(') => SymbolKind::Function,
            _ => SymbolKind::Constant,
        });
        let before = match above {
            Some(above) => &text[above.range().end..statement.range().start],
            // Here a comment counts even if it opens the file.
            None => &format!("\n{}", &text[..statement.range().start]),
        };
        let comment = comment(before, &text[statement.range().end..]);
        Some(About::new(kind, self.text(statement), &comment))
    }

    pub(super) fn symbol(&self, target: Target, span: Span) -> Option<Symbol> {
        let definitions = match target {
            Target::File(file) => &[Span::new(file, 0..0)],
            Target::Local(name, _) => &[name],
            _ => self.definitions(target),
        };
        Some(Symbol {
            definitions: Vec::from_iter(definitions.iter().map(|&it| self.atlas.place(it))),
            target: Some(target),
            ..self.undefined_symbol(self.about(target)?, span)
        })
    }

    fn undefined_symbol(&self, about: About, span: Span) -> Symbol {
        let [_, statement, _] = self.statements_around(span);
        Symbol {
            name: self.text(span).into(),
            kind: about.kind,
            place: self.atlas.place(span),
            statement: self.atlas.place(statement.unwrap_or(span)),
            definitions: Vec::new(),
            signature: about.signature,
            comment: about.comment,
            target: None,
        }
    }

    /// For a word that the resolver has not seen: one in a broken statement, or a keyword.
    pub(super) fn guess_symbol(&self, offset: usize) -> Option<Symbol> {
        let (cursor, span) = self.cursor(offset);
        let word = self.text(span);
        if self.mentions().unread.iter().any(|it| it.holds(span)) {
            let mut in_sight = self.in_sight(&cursor).into_iter();
            if let Some((_, target)) = in_sight.find(|(name, _)| *name == word) {
                return self.symbol(target, span);
            }
        }
        let keyword = syntax::keyword(word).filter(|_| !cursor.keywords.is_empty())?;
        Some(self.undefined_symbol(About::keyword(keyword), span))
    }
}
