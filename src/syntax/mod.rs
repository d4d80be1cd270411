//! Reads a spec, statement by statement. pest's types stay in this module.

pub mod ast;
mod cursor;
mod expected;
mod expression;
mod format;
mod habits;
mod keywords;
mod mistake;
mod statement;
mod string;
mod tokens;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use crate::source::{Diagnostic, FileId, Span};
use ast::{Expr, Name, Statement, StatementKind};
pub use cursor::{Cursor, Namespace};
pub use format::format;
use grammar::{Grammar, Rule};
pub use keywords::{Keyword, keyword};
use mistake::Mistake;
pub use tokens::{
    Kind, Tokens, before_clauses, find_word, first_word, has_word, is_name, on_one_line,
};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/cover.pest"]
    pub struct Grammar;
}

/// How deeply brackets and `if` may nest.
pub const MAX_NESTING: usize = 200;
/// How many operations may lie within one another, through chains, clauses and calls.
pub const MAX_DEPTH: usize = 2_000;
/// How many mistakes are reported at once.
pub const MOST_ERRORS: usize = 20;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Parsed<T> = Result<T, Diagnostic>;

/// A file's text from `offset` on, which is what pest is given.
#[derive(Clone, Copy)]
struct Reader<'a> {
    file: FileId,
    text: &'a str,
    offset: usize,
}

/// Where the grammar stopped, and what it could have taken there.
struct Stuck {
    at: usize,
    expected: Vec<Rule>,
}

impl<'a> Reader<'a> {
    fn parse(self, rule: Rule, end: usize) -> Result<Pair<'a>, Stuck> {
        match Grammar::parse(rule, &self.text[self.offset..end]) {
            Ok(mut pairs) => Ok(pairs.next().expect("each entry rule makes a pair")),
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                let expected = match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => positives,
                    ErrorVariant::CustomError { .. } => Vec::new(),
                };
                let at = self.offset + at;
                Err(Stuck { at, expected })
            }
        }
    }

    /// pest's own span runs on over any space and comments that follow.
    fn span(self, pair: &Pair<'a>) -> Span {
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        let start = pair.as_span().start();
        let end = last.as_span().end();
        Span::new(self.file, self.offset + start..self.offset + end)
    }

    fn source(self, span: Span) -> &'a str {
        &self.text[span.range()]
    }
}

/// The statements of a text, each with the mistake in it, if there is one.
pub struct Statements<'a>(Reader<'a>);

/// Fails only if the text is too deeply nested, or too large, to be parsed at all.
pub fn statements(file: FileId, text: &str) -> Parsed<Statements<'_>> {
    tokens::check_size(file, text)?;
    let offset = 0;
    Ok(Statements(Reader { file, text, offset }))
}

/// Reads a text that is one expression.
pub fn expression(file: FileId, text: &str) -> Parsed<Expr<'_>> {
    let Statements(reader) = statements(file, text)?;
    match reader.parse(Rule::lone_expr, text.len()) {
        Ok(pair) => expression::depth(reader, pair.clone()).and_then(|_| reader.expr(pair)),
        Err(stuck) => Err(Mistake::new(reader, text.len(), stuck).diagnostic()),
    }
}

impl<'a> Statements<'a> {
    /// The grammar reads on into the next line for as long as it can. If that line starts afresh,
    /// the statement is judged without it.
    fn parse(&self) -> Result<Pair<'a>, Box<Mistake<'a>>> {
        let reader = self.0;
        let stuck = match reader.parse(Rule::statement, reader.text.len()) {
            Ok(pair) => return Ok(pair),
            Err(stuck) => stuck,
        };
        let mistake = Mistake::new(reader, reader.text.len(), stuck);
        match mistake.fresh_line() {
            Some(end) => (reader.parse(Rule::statement, end))
                .map_err(|stuck| Mistake::new(reader, end, stuck).into()),
            None => Err(mistake.into()),
        }
    }

    fn broken(&mut self, end: usize) -> Statement<'a> {
        let Reader { file, text, offset } = self.0;
        self.0.offset = end;
        let names = tokens::declared_names(Tokens::new(&text[..end], offset));
        let names = names.into_iter().map(|token| Name {
            text: token.text,
            span: Span::new(file, token.range()),
        });
        Statement {
            kind: StatementKind::Broken(names.collect()),
            span: Span::new(file, offset..end),
        }
    }

    fn shared_line(&self, end: usize) -> Option<Diagnostic> {
        let next = Tokens::new(self.0.text, end).next()?;
        let span = Span::new(self.0.file, next.range());
        (!self.0.text[end..next.start].contains('\n')).then(|| {
            Diagnostic::error("shared-line", "each statement starts a line")
                .label(span, "a second statement on this line")
                .help(format!("break the line before `{}`", next.text))
        })
    }

    /// The next statement, with the grammar's tree of it or else its mistake.
    fn next_with_tree(&mut self) -> Option<(Statement<'a>, Parsed<Pair<'a>>)> {
        self.0.offset = Tokens::new(self.0.text, self.0.offset).next()?.start;
        let pair = match self.parse() {
            Ok(pair) => pair,
            Err(mistake) => {
                let statement = self.broken(mistake.resume_at());
                return Some((statement, Err(mistake.diagnostic())));
            }
        };
        let end = self.0.span(&pair).end as usize;
        Some(match self.0.statement(pair.clone()) {
            Ok(statement) => {
                self.0.offset = end;
                (statement, self.shared_line(end).map_or(Ok(pair), Err))
            }
            Err(error) => (self.broken(end), Err(error)),
        })
    }
}

impl<'a> Iterator for Statements<'a> {
    type Item = (Statement<'a>, Option<Diagnostic>);

    fn next(&mut self) -> Option<Self::Item> {
        let (statement, tree) = self.next_with_tree()?;
        Some((statement, tree.err()))
    }
}

/// The refusal of an expression that would need too much stack.
pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("more than {MAX_DEPTH} operations lie within one another");
    Diagnostic::error("too-deep", message)
        .label(span, "the limit is reached here")
        .help("name the parts with `let`, or use `sum`, `flatten`, `any` or `all` on a list")
}
