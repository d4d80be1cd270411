//! What the tree leaves out: comments, line ends, and the columns that things were typed in.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::syntax::Rule;

const TAB_STOP: usize = 4;

/// A token or a comment, and where it was typed.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub rule: Rule,
    pub column: usize,
    /// The columns of white space before it on its line.
    pub space: usize,
}

/// What stands before a token.
#[derive(Default)]
pub struct Gap<'a> {
    /// Each with the number of line ends before it.
    pub comments: Vec<(usize, Word<'a>)>,
    /// The line ends after those.
    pub line_ends: usize,
}

/// The column that a text ends in, if it starts in this one.
pub fn column_after(column: usize, text: &str) -> usize {
    let (column, line) = text
        .rsplit_once('\n')
        .map_or((column, text), |(_, last)| (0, last));
    let mut parts = line.split('\t').map(str::width);
    let first = column + parts.next().unwrap_or(0);
    parts.fold(first, |at, width| (at / TAB_STOP + 1) * TAB_STOP + width)
}

/// Reads a text from start to end, as it is told where the tokens lie.
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    column: usize,
    /// The column in which the latest white space started.
    space_from: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            column: 0,
            space_from: 0,
        }
    }

    /// Reads the white space and comments up to `end`.
    pub fn gap_to(&mut self, end: usize) -> Gap<'a> {
        let mut gap = Gap::default();
        for (number, line) in self.text[self.at..end].split('\n').enumerate() {
            if number > 0 {
                gap.line_ends += 1;
                (self.column, self.space_from) = (0, 0);
            }
            let (space, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            self.column = column_after(self.column, space);
            if !comment.is_empty() {
                let comment = self.word(comment.trim_end_matches([' ', '\t']), Rule::COMMENT);
                let line_ends = std::mem::take(&mut gap.line_ends);
                gap.comments.push((line_ends, comment));
            }
        }
        self.at = end;
        gap
    }

    pub fn token(&mut self, range: Range<usize>, rule: Rule) -> (Gap<'a>, Word<'a>) {
        let gap = self.gap_to(range.start);
        self.at = range.end;
        (gap, self.word(&self.text[range], rule))
    }

    fn word(&mut self, text: &'a str, rule: Rule) -> Word<'a> {
        let word = Word {
            text,
            rule,
            column: self.column,
            space: self.column - self.space_from,
        };
        self.column = column_after(self.column, text);
        self.space_from = self.column;
        word
    }
}

impl Word<'_> {
    pub fn width(self) -> usize {
        column_after(0, self.text)
    }

    pub fn opens(self) -> bool {
        use Rule::{open_brace, open_bracket, open_paren};
        matches!(self.rule, open_paren | open_bracket | open_brace)
    }

    pub fn closes(self) -> bool {
        use Rule::{close_brace, close_bracket, close_paren};
        matches!(self.rule, close_paren | close_bracket | close_brace)
    }
}
