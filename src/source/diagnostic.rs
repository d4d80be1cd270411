//! An error, warning or explanation, with its places and its fix.

use std::ops::{Deref, DerefMut};

use super::Span;
use crate::control::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A misspelt word, and what was likely meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slip {
    pub typed: String,
    pub meant: String,
    /// Where it was read, if it is a value. Otherwise it stands in one of the labels.
    pub origin: Option<Span>,
}

/// Boxed, so that a `Result` that carries one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    /// A stable name in kebab case, such as `unknown-name`.
    pub code: &'static str,
    pub message: String,
    /// The first label is the main one. The others may lie in other files.
    pub labels: Vec<Label>,
    /// Lines of context, such as "when r = 0, c = 1".
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The help's "did you mean", for an editor to apply.
    pub slip: Option<Slip>,
    /// Set when the run was stopped and nothing is wrong with the input.
    pub stop: Option<Stop>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity,
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            slip: None,
            stop: None,
        }))
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Whether a limit ended the work, so that going on would be in vain.
    pub fn is_limit(&self) -> bool {
        self.stop.is_some() || self.code == "too-large"
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.labels.push(Label { span, text });
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn slip(mut self, typed: &str, meant: Option<&str>) -> Self {
        self.0.slip = meant.map(|meant| Slip {
            typed: typed.into(),
            meant: meant.into(),
            origin: None,
        });
        self
    }

    /// For a misspelt string, which may have been read far from where it is used.
    pub fn slip_from(self, origin: Span, typed: &str, meant: Option<&str>) -> Self {
        let mut error = self.slip(typed, meant);
        if let Some(slip) = &mut error.0.slip {
            slip.origin = Some(origin);
        }
        error
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(text.into());
        self
    }
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        let mut diagnostic = match stop {
            Stop::Timeout => Self::error("timeout", "time ran out before the answer was known")
                .help("allow more with `--timeout`"),
            Stop::Memory => Self::error("memory", "memory ran out before the answer was known")
                .help("allow more with `--memory`"),
            Stop::Interrupted => {
                Self::error("interrupted", "interrupted before the answer was known")
            }
        };
        diagnostic.stop = Some(stop);
        diagnostic
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
