//! What may be typed at a point in a statement. It goes by tokens, as such a statement seldom parses.

use std::ops::Range;

use super::keyword;
use super::tokens::{Kind, STATEMENT_WORDS, Token, Tokens};

const CLAUSES: [&str; 3] = ["for", "where", "with"];
const BEFORE_VALUE: [&str; 5] = ["not", "if", "true", "false", "none"];
/// The keywords that need nothing after them.
const WHOLE_WORDS: [&str; 6] = ["true", "false", "none", "solvable", "unsolvable", "unique"];
const AFTER_VALUE: [&str; 6] = ["in", "and", "or", "not", "then", "else"];

/// Which names make sense.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Namespace {
    #[default]
    None,
    /// All that an expression may use.
    Values,
    Items,
    Options,
    Params,
}

#[derive(Debug, Default)]
pub struct Cursor<'a> {
    /// The word that it touches, which may be empty.
    pub word: Range<usize>,
    pub names: Namespace,
    pub keywords: Vec<&'static str>,
    /// The names that the clauses around it bind.
    pub variables: Vec<Range<usize>>,
    /// The innermost call around it, and which argument it is in.
    pub call: Option<(&'a str, usize)>,
}

/// A statement, or a bracket in it, as far as it has been read.
#[derive(Clone, Copy, Default)]
struct Level<'a> {
    /// Where its bracket is.
    start: Option<usize>,
    /// The name before a round bracket.
    callee: Option<&'a str>,
    /// Whether these are the braces of an option.
    is_body: bool,
    /// The keyword of the latest clause.
    clause: Option<&'a str>,
    commas: usize,
}

/// The levels that are open after each token.
struct Levels<'a> {
    open: Vec<Level<'a>>,
    statement: &'a str,
    last: Option<Token<'a>>,
}

fn ends_value(token: Token) -> bool {
    match token.kind {
        Kind::Word => keyword(token.text).is_none() || WHOLE_WORDS.contains(&token.text),
        kind => matches!(kind, Kind::Number | Kind::Text | Kind::Close),
    }
}

impl<'a> Levels<'a> {
    fn new(tokens: &[Token<'a>]) -> Self {
        Self {
            open: vec![Level::default()],
            statement: tokens.first().map_or("", |token| token.text),
            last: None,
        }
    }

    fn inner(&self) -> Level<'a> {
        self.open[self.open.len() - 1]
    }

    fn read(&mut self, token: Token<'a>) {
        let last = self.last.replace(token);
        let depth = self.open.len() - 1;
        let inner = &mut self.open[depth];
        // An entry with clauses has a line of its own.
        if inner.is_body && token.starts_line {
            inner.clause = None;
        }
        match token.kind {
            Kind::Open => self.open.push(Level {
                start: Some(token.start),
                callee: (last.filter(|last| last.is_name() && token.text == "("))
                    .map(|last| last.text),
                is_body: (self.statement, token.text, depth) == ("option", "{", 0)
                    && last.is_some_and(|last| ends_value(last) || last.is_name()),
                ..Level::default()
            }),
            Kind::Close if depth > 0 => _ = self.open.pop(),
            _ if CLAUSES.contains(&token.text) => inner.clause = Some(token.text),
            _ if token.text == "," && inner.clause.is_none() => inner.commas += 1,
            _ => {}
        }
    }

    /// What may follow the tokens that have been read.
    fn wanted(&self, starts_line: bool) -> (Namespace, Vec<&'static str>) {
        let only = |words: &[&'static str]| (Namespace::None, words.to_vec());
        let Some(last) = self.last else {
            return only(&STATEMENT_WORDS);
        };
        let Level {
            is_body, clause, ..
        } = self.inner();
        let is_outermost = self.open.len() == 1;
        let is_listing = last.text == "," && (clause.is_none() || is_body && starts_line);
        let head = if is_outermost { self.statement } else { "" };
        match (head, last.text) {
            (_, "." | "for") | ("let", "let") | ("param", "param") | ("import", _) => only(&[]),
            ("expect", "with" | ",") if clause == Some("with") => (Namespace::Params, Vec::new()),
            (_, "with") => only(&[]),
            ("mode", "mode") => only(&["exact", "repeat"]),
            ("picture", "picture") => only(&["square", "hex", "tri"]),
            ("goal", "goal" | "then") => only(&["min", "max", "any", "irredundant"]),
            ("goal", "min" | "max") => (Namespace::Values, vec!["cost"]),
            ("expect", "expect") => only(&[
                "solvable",
                "unsolvable",
                "unique",
                "solutions",
                "distinct",
                "cost",
                "always",
                "never",
                "covers",
            ]),
            ("expect", "distinct") => only(&["solutions"]),
            ("option" | "show", "as") => only(&["note", "shade", "line", "field"]),
            ("primary" | "secondary", "primary" | "secondary") => only(&["item"]),
            ("item" | "primary", "at") => only(&["least", "most"]),
            ("item" | "primary" | "secondary", word) if word == "item" || is_listing => {
                (Namespace::Items, Vec::new())
            }
            ("option", "option") => (Namespace::Options, vec!["for"]),
            ("expect", "always" | "never" | "covers") => (Namespace::Options, Vec::new()),
            ("given" | "forbid" | "expect", word) if word == head || is_listing => {
                (Namespace::Options, Vec::new())
            }
            _ if is_body && (last.text == "{" || is_listing) => (Namespace::Items, Vec::new()),
            _ if ends_value(last) => self.after_value(starts_line),
            _ => (Namespace::Values, BEFORE_VALUE.into()),
        }
    }

    fn after_value(&self, starts_line: bool) -> (Namespace, Vec<&'static str>) {
        let mut words = Vec::new();
        let mut names = Namespace::Values;
        if self.inner().is_body {
            names = Namespace::Items;
        }
        if self.open.len() == 1 {
            words.extend(STATEMENT_WORDS.iter().filter(|_| starts_line));
            words.extend(match self.statement {
                "item" | "primary" => &["exactly", "at"][..],
                "option" => &["cost", "draw", "at", "as", "region"],
                "show" => &["at", "as", "region"],
                _ => &[],
            });
        }
        words.extend(CLAUSES.iter().chain(&AFTER_VALUE));
        (names, words)
    }
}

impl<'a> Cursor<'a> {
    /// `statement` runs from the start of the one that holds `at`, to the start of the next.
    pub fn new(text: &'a str, statement: Range<usize>, at: usize) -> Self {
        let tokens = Vec::from_iter(Tokens::new(&text[..statement.end], statement.start));
        let is_before = |token: &Token| match token.kind {
            Kind::Word | Kind::Number | Kind::UnclosedText => token.end() < at,
            _ => token.end() <= at,
        };
        let (before, rest) = tokens.split_at(tokens.partition_point(is_before));
        let mut levels = Levels::new(&tokens);
        before.iter().for_each(|&token| levels.read(token));
        let call = |level: &Level<'a>| Some((level.callee?, level.commas));
        let mut cursor = Self {
            word: at..at,
            call: levels.open.iter().rev().find_map(call),
            ..Self::default()
        };
        match rest.first() {
            Some(token) if token.kind == Kind::Word && token.start <= at => {
                cursor.word = token.range()
            }
            Some(token) if token.start < at => return cursor,
            _ => {}
        }
        let gap = &text[before.last().map_or(statement.start, |last| last.end())..at];
        let (_, on_line) = gap.rsplit_once('\n').unwrap_or(("", gap));
        if on_line.contains('#') {
            return cursor;
        }
        (cursor.names, cursor.keywords) = levels.wanted(gap.contains('\n'));
        // An indented word may be going on with the statement above.
        if before.is_empty() && text[..cursor.word.start].ends_with([' ', '\t']) {
            cursor
                .keywords
                .extend(CLAUSES.iter().chain(&["cost", "draw"]));
        }
        cursor.variables = variables(text, &tokens, &levels.open, at);
        cursor
    }
}

/// The names that are bound in the statement itself, or in one of the brackets `around` the cursor.
fn variables(text: &str, tokens: &[Token], around: &[Level], at: usize) -> Vec<Range<usize>> {
    let mut levels = Levels::new(tokens);
    let mut bound = Vec::new();
    if levels.statement == "let" && tokens.get(2).is_some_and(|token| token.text == "(") {
        bound.extend(pattern(&tokens[2..]));
    }
    for (place, &token) in tokens.iter().enumerate() {
        levels.read(token);
        let level = levels.inner();
        let follower = match (token.text, level.clause) {
            ("for" | ",", Some("for")) => "in",
            ("with" | ",", Some("with")) if levels.statement != "expect" => "=",
            _ => continue,
        };
        let rest = &tokens[place + 1..];
        let names = pattern(rest);
        let is_on_other_line = || text[at.min(token.start)..at.max(token.start)].contains('\n');
        if rest.get(names.len()).is_some_and(|it| it.text == follower)
            && around.iter().any(|open| open.start == level.start)
            && !(level.is_body && is_on_other_line())
        {
            bound.extend(names);
        }
    }
    let is_variable = |token: &&Token| token.is_name() && token.text != "_";
    Vec::from_iter(bound.into_iter().filter(is_variable).map(|it| it.range()))
}

/// The name, or the names in round brackets, that these tokens start with.
fn pattern<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    for (place, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if token.is_name() || token.text == "," => {}
            _ => break,
        }
        if depth <= 0 {
            return &tokens[..=place];
        }
    }
    &[]
}
