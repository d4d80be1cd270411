//! A rough tokeniser that accepts any text. It guards the parser, and helps to explain mistakes.

use std::ops::Range;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::MAX_NESTING;
use crate::source::{Diagnostic, FileId, Span, grouped};

/// pest holds a whole statement at once, in some hundreds of bytes a token.
const MAX_STATEMENT_TOKENS: u64 = 4_000_000;

pub const STATEMENT_WORDS: [&str; 17] = [
    "param",
    "let",
    "import",
    "assert",
    "mode",
    "goal",
    "item",
    "primary",
    "secondary",
    "option",
    "given",
    "forbid",
    "require",
    "penalty",
    "show",
    "picture",
    "expect",
];

pub const RESERVED_WORDS: [&str; 13] = [
    "and", "or", "not", "in", "for", "where", "with", "if", "then", "else", "true", "false", "none",
];

/// Symbols of several characters, ours and other languages'. Longer ones come first.
const LONG_SYMBOLS: [&str; 24] = [
    "..<", "..=", "...", "===", "!==", "..", "**", "//", "==", "!=", "<=", ">=", "&&", "||", "<>",
    "=>", "=<", "->", ":=", "+=", "-=", "/*", "<<", ">>",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    UnclosedText,
    Open,
    Close,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn starts_statement(self) -> bool {
        self.starts_line && STATEMENT_WORDS.contains(&self.text)
    }

    pub fn is_name(self) -> bool {
        self.kind == Kind::Word && !RESERVED_WORDS.contains(&self.text)
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> &'static str {
        match self.text {
            "(" => ")",
            "[" => "]",
            _ => "}",
        }
    }
}

#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        let starts_line = true;
        Self {
            text,
            at,
            starts_line,
        }
    }
}

fn word_length(text: &str) -> usize {
    let continues = |c: char| c.is_ascii_alphanumeric() || XID_CONTINUE(c);
    text.find(|c| !continues(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let whole = word_length(text);
    match text.as_bytes()[whole..] {
        [b'.', b'0'..=b'9', ..] => whole + 1 + word_length(&text[whole + 1..]),
        _ => whole,
    }
}

fn string(text: &str) -> (Kind, usize) {
    if let Some(block) = text.strip_prefix("\"\"\"") {
        return (block.find("\"\"\"")).map_or((Kind::UnclosedText, text.len()), |end| {
            (Kind::Text, end + 6)
        });
    }
    let mut escaped = false;
    for (place, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return (Kind::UnclosedText, place),
            b'"' if !escaped => return (Kind::Text, place + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    (Kind::UnclosedText, text.len())
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let rest = &self.text[self.at..];
            let (kind, length) = match rest.chars().next()? {
                space @ (' ' | '\t' | '\r' | '\n') => {
                    self.starts_line |= space == '\n';
                    self.at += 1;
                    continue;
                }
                '#' => {
                    self.at += rest.find('\n').unwrap_or(rest.len());
                    continue;
                }
                '"' => string(rest),
                '(' | '[' | '{' => (Kind::Open, 1),
                ')' | ']' | '}' => (Kind::Close, 1),
                ',' => (Kind::Symbol, 1),
                '0'..='9' => (Kind::Number, number_length(rest)),
                first if first == '_' || XID_START(first) => (Kind::Word, word_length(rest)),
                first => {
                    let long = LONG_SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol));
                    (Kind::Symbol, long.map_or(first.len_utf8(), |s| s.len()))
                }
            };
            let token = Token {
                kind,
                text: &rest[..length],
                start: self.at,
                starts_line: std::mem::take(&mut self.starts_line),
            };
            self.at += length;
            return Some(token);
        }
    }
}

/// Refuses a text that would take the parser too much stack or memory.
pub fn check_size(file: FileId, text: &str) -> Result<(), Diagnostic> {
    // Holds `true` for a bracket, and `false` for an `if` that awaits its `else`.
    let mut open = Vec::new();
    let mut count = 0;
    let mut complete = true;
    for token in Tokens::new(text, 0) {
        match (token.kind, token.text) {
            (Kind::Open, _) => open.push(true),
            (Kind::Close, _) => while open.pop() == Some(false) {},
            (_, "if") => open.push(false),
            (_, "else") => _ = open.pop_if(|bracket| !*bracket),
            _ if complete && open.is_empty() && token.starts_statement() => count = 0,
            _ => {}
        }
        count += 1;
        complete = token.kind != Kind::Symbol;
        let span = Span::new(file, token.range());
        if open.len() > MAX_NESTING {
            let message = format!("brackets and `if`s nest more than {MAX_NESTING} deep");
            return Err(Diagnostic::error("too-deep", message)
                .label(span, "the limit is reached here")
                .help("name the inner parts with `let`"));
        }
        if count > MAX_STATEMENT_TOKENS {
            let most = grouped(MAX_STATEMENT_TOKENS);
            let message = format!("a statement has more than {most} words and symbols");
            return Err(Diagnostic::error("too-large", message)
                .label(span, "the limit is reached here")
                .help("put the data in a file, and `load` it"));
        }
    }
    Ok(())
}

/// The names that an unreadable statement may have been meant to declare.
pub fn declared_names(statement: Tokens<'_>) -> Vec<Token<'_>> {
    let mut names = statement.filter(|token| token.is_name());
    let first = names.next();
    match first.map(|token| token.text) {
        Some("let" | "param" | "option") => Vec::from_iter(names.next()),
        Some(
            "assert" | "mode" | "goal" | "given" | "forbid" | "require" | "penalty" | "show"
            | "picture" | "expect",
        )
        | None => Vec::new(),
        Some(_) => names.chain(first).collect(),
    }
}

pub fn first_word(text: &str) -> &str {
    Tokens::new(text, 0).next().map_or("", |token| token.text)
}

pub fn is_name(text: &str) -> bool {
    let first = Tokens::new(text, 0).next();
    first.is_some_and(|token| token.is_name() && token.text == text)
}

/// Where a word first stands, outside comments and strings.
pub fn find_word(text: &str, word: &str) -> Option<usize> {
    let found = Tokens::new(text, 0).find(|token| token.text == word);
    found.map(|token| token.start)
}

/// Whether the word is there, or may be once a string that was left open is closed.
pub fn has_word(text: &str, word: &str) -> bool {
    Tokens::new(text, 0).any(|token| match token.kind {
        Kind::UnclosedText => token.text.contains(word),
        _ => token.text == word,
    })
}

/// A piece of a spec on one line: comments are left out, and each run of spaces becomes one.
pub fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    let mut end = 0;
    for token in Tokens::new(text, 0) {
        if token.start > end && !line.is_empty() {
            line.push(' ');
        }
        match token.text.contains('\n') {
            true => line += &Vec::from_iter(token.text.split_whitespace()).join(" "),
            false => line += token.text,
        }
        end = token.end();
    }
    line
}

/// A statement up to its own `for`, `where` or `with`.
pub fn before_clauses(statement: &str) -> &str {
    let mut depth = 0;
    for token in Tokens::new(statement, 0) {
        match (token.kind, token.text) {
            (Kind::Open, _) => depth += 1,
            (Kind::Close, _) => depth -= 1,
            (Kind::Word, "for" | "where" | "with") if depth == 0 => {
                return &statement[..token.start];
            }
            _ => {}
        }
    }
    statement
}
