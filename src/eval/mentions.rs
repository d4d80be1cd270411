//! What each name in a spec stands for, as the resolver found it. Only editors ask for this.

use crate::source::{FileId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A `param` or a `let`, by the name in its declaration.
    Declared(Span),
    /// A variable by its name where it is bound, and that whole binding.
    Local(Span, Span),
    Items(usize),
    Options(usize),
    Builtin(&'static str),
    /// What the string of an `import` names.
    File(FileId),
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub target: Target,
    pub is_definition: bool,
}

/// By default it keeps nothing.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    pub is_kept: bool,
    /// In the order in which they were resolved.
    pub all: Vec<Mention>,
    /// The statements of every file, those of each in order.
    pub statements: Vec<Span>,
    /// The stretches whose names are unknown, since they could not be parsed.
    pub unread: Vec<Span>,
}

impl Mentions {
    pub fn add_use(&mut self, span: Span, target: Target) {
        self.add(span, target, false);
    }

    pub fn add(&mut self, span: Span, target: Target, is_definition: bool) {
        if self.is_kept {
            self.all.push(Mention {
                span,
                target,
                is_definition,
            });
        }
    }

    pub fn add_statement(&mut self, span: Span, is_read: bool) {
        if self.is_kept {
            self.statements.push(span);
            self.unread.extend((!is_read).then_some(span));
        }
    }
}
