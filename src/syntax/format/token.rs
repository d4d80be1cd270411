//! A statement as a row of tokens, each of which knows how it may follow the one before.

use super::scan::{Gap, Word};

/// The columns of one level of indentation.
pub const INDENT: usize = 2;

pub struct Token<'a> {
    pub word: Word<'a>,
    pub gap: Gap<'a>,
    pub joint: Joint,
    /// The innermost open bracket around it. A closing bracket lies within its own.
    pub within: Option<usize>,
    pub depth: usize,
    /// For an opening bracket, the one that closes it.
    pub closer: Option<usize>,
    pub starts_line: bool,
    /// That of the line which it is on.
    pub indent: usize,
}

/// How a token follows the one before it.
#[derive(Clone, Copy)]
pub struct Joint {
    /// Whether a space parts the two when they share a line.
    pub is_spaced: bool,
    pub split: Split,
    /// If the token starts a line, that is indented from the line of this earlier token.
    pub anchor: usize,
    pub step: Step,
}

/// Whether a line may start at a token. A comment can force one to start anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Never,
    /// Where the author started one.
    Kept,
    /// There, and also to shorten a line.
    Wrap(Seam),
}

/// The places to wrap a line. Within one pair of brackets the earliest kind is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seam {
    /// After the brace of an option's body.
    Body,
    /// After any other opening bracket.
    Bracket,
    /// Before `cost`, `draw` or a goal's `then`.
    Mark,
    Clause,
    /// Between the parts of a list, a map, a call or a body.
    Element,
    /// After any other comma, or before a part of a statement such as `at` or `exactly`.
    Part,
    /// After the `=` of a `let` or a `param`.
    Value,
    Else,
    Then,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

/// How far a line is indented from its anchor's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Level,
    In,
    /// Level if the anchor starts its line, so that the terms of an expression stand in a column.
    Under,
}

impl Joint {
    /// After a space, or else indented.
    pub fn new(anchor: usize, split: Split) -> Self {
        Self {
            is_spaced: true,
            split,
            anchor,
            step: Step::In,
        }
    }

    pub fn wrap(anchor: usize, seam: Seam) -> Self {
        Self::new(anchor, Split::Wrap(seam))
    }

    /// Straight after the token before.
    pub fn tight(anchor: usize) -> Self {
        Self::new(anchor, Split::Never).spaced(false)
    }

    pub fn spaced(self, is_spaced: bool) -> Self {
        Self { is_spaced, ..self }
    }

    pub fn step(self, step: Step) -> Self {
        Self { step, ..self }
    }
}

impl Token<'_> {
    pub fn seam(&self) -> Option<Seam> {
        match self.joint.split {
            Split::Wrap(seam) => Some(seam),
            _ => None,
        }
    }

    /// The columns that it adds to a line.
    pub fn width(&self) -> usize {
        usize::from(self.joint.is_spaced) + self.word.width()
    }
}
