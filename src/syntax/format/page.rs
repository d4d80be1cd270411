//! The lines of the result, with the comments and blank lines between them.

use super::align;
use super::scan::{Gap, Word, column_after};
use super::token::{INDENT, Seam, Token};
use crate::syntax::Rule;

/// The spaces before a comment that follows code.
const COMMENT_GAP: usize = 2;

#[derive(Default)]
pub struct Page<'a> {
    lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub follows_blank: bool,
    pub indent: usize,
    /// Never empty. A comment comes last.
    pub cells: Vec<Cell<'a>>,
    /// Whether it is a comment that was typed under the one that ends the line above.
    continues_comment: bool,
}

pub struct Cell<'a> {
    /// The spaces before the word, beyond the line's indent.
    pub space: usize,
    pub word: Word<'a>,
}

impl<'a> Page<'a> {
    pub fn add_statement(&mut self, tokens: &[Token<'a>]) {
        for (index, token) in tokens.iter().enumerate() {
            if !token.starts_line {
                self.push(usize::from(token.joint.is_spaced), token.word);
                continue;
            }
            let Token { gap, word, .. } = token;
            // Blank lines part statements, elements and comments, but do not pad brackets.
            let is_first_inside = index > 0 && tokens[index - 1].word.opens();
            let is_parted =
                index == 0 || token.seam() == Some(Seam::Element) || !gap.comments.is_empty();
            let inside = if word.closes() { INDENT } else { 0 };
            self.add_comments(gap, token.indent + inside, is_first_inside);
            let follows_blank = gap.line_ends > 1 && is_parted && !word.closes();
            self.start_line(follows_blank, token.indent, *word);
        }
    }

    /// `end` is what follows the last statement.
    pub fn finish(mut self, end: &Gap<'a>) -> String {
        self.add_comments(end, 0, false);
        align::pad_tables(&mut self.lines);
        let mut text = String::new();
        // Where the last word of the line above starts.
        let mut last_start = 0;
        for line in &self.lines {
            if line.follows_blank && !text.is_empty() {
                text.push('\n');
            }
            let mut column = match line.continues_comment {
                true => last_start,
                false => line.indent,
            };
            text.extend(std::iter::repeat_n(' ', column));
            for Cell { space, word } in &line.cells {
                text.extend(std::iter::repeat_n(' ', *space));
                text.push_str(word.text);
                last_start = column + space;
                column = column_after(last_start, word.text);
            }
            text.push('\n');
        }
        text
    }

    fn add_comments(&mut self, gap: &Gap<'a>, indent: usize, mut is_first_inside: bool) {
        // The column of the comment that ends the code above, for as long as others stand under it.
        let mut trailing = None;
        for &(line_ends, comment) in &gap.comments {
            if line_ends == 0 && !self.lines.is_empty() {
                self.push(COMMENT_GAP, comment);
                trailing = Some(comment.column);
                continue;
            }
            let is_first_inside = std::mem::take(&mut is_first_inside);
            trailing = trailing.filter(|&column| line_ends == 1 && column == comment.column);
            let line = self.start_line(line_ends > 1 && !is_first_inside, indent, comment);
            line.continues_comment = trailing.is_some();
        }
    }

    fn start_line(&mut self, follows_blank: bool, indent: usize, word: Word<'a>) -> &mut Line<'a> {
        self.lines.push_mut(Line {
            follows_blank,
            indent,
            cells: vec![Cell { space: 0, word }],
            continues_comment: false,
        })
    }

    fn push(&mut self, space: usize, word: Word<'a>) {
        let line = self.lines.last_mut().expect("a statement starts a line");
        line.cells.push(Cell { space, word });
    }
}

impl Line<'_> {
    pub fn is_comment(&self) -> bool {
        self.cells[0].word.rule == Rule::COMMENT
    }
}
