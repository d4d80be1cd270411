//! The values and functions that a file has declared.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Mentions;
use super::code::Function;
use crate::source::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub enum Meaning {
    Global(usize),
    Function(Arc<Function>),
    /// Its declaration had a mistake, which has been reported.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub meaning: Meaning,
    pub span: Span,
    pub is_used: bool,
    /// Whether a statement that could not be read only may have declared it.
    pub is_guess: bool,
    /// The first expression of this file that reads it as a value.
    pub read_at: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct FamilyName {
    pub family: usize,
    /// The head of its first `option` statement.
    pub span: Span,
    /// The first expression that names it.
    pub read_at: Option<Span>,
    /// The first expression or `_` that names it, after which it cannot grow.
    pub closed_at: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub names: IndexMap<String, Declared, rustc_hash::FxBuildHasher>,
    /// The option families declared so far.
    pub families: FxHashMap<String, FamilyName>,
    /// How many REFs there have been in expressions.
    pub sites: u32,
    /// Set after a failed import, when any unknown name may have been its.
    pub is_partial: bool,
    /// How many caches the spec's expressions have taken so far.
    pub caches: usize,
    /// Those of all the files that have been read so far.
    pub mentions: Mentions,
}

impl Scope {
    pub fn declare(&mut self, name: &str, span: Span, meaning: Meaning) -> Result<(), Diagnostic> {
        match self.names.get(name) {
            // One file may be imported twice.
            Some(first) if first.span == span => {}
            Some(first) if !first.is_guess => {
                return Err(Diagnostic::error(
                    "declared-twice",
                    format!("`{name}` is declared twice"),
                )
                .label(span, "again here")
                .label(first.span, "first here")
                .help("a value never changes: give this one another name"));
            }
            _ => {
                _ = self.names.insert(
                    name.into(),
                    Declared {
                        meaning,
                        span,
                        is_used: false,
                        is_guess: false,
                        read_at: None,
                    },
                )
            }
        }
        Ok(())
    }

    /// Keeps the uses of a name quiet, until it is declared for certain.
    pub fn guess(&mut self, name: &str, span: Span) {
        if !self.names.contains_key(name) && self.declare(name, span, Meaning::Broken).is_ok() {
            self.names[name].is_guess = true;
        }
    }
}
