//! Works out what went wrong where the grammar stopped, and where to read on.

use super::tokens::{Kind, STATEMENT_WORDS, Token, Tokens};
use super::{Reader, Rule, Stuck, expected, habits};
use crate::source::{Diagnostic, Span, closest};

pub struct Mistake<'a> {
    pub reader: Reader<'a>,
    /// The statement's tokens up to the one that could not be taken.
    pub before: Vec<Token<'a>>,
    /// `None` where the statement, or the text, ends.
    pub found: Option<Token<'a>>,
    pub after: Tokens<'a>,
    /// The brackets that are open there, outermost first.
    pub open: Vec<Token<'a>>,
    pub expected: Vec<Rule>,
    end: usize,
}

impl<'a> Mistake<'a> {
    pub fn new(reader: Reader<'a>, end: usize, stuck: Stuck) -> Self {
        let mut after = Tokens::new(&reader.text[..end], reader.offset);
        let mut before = Vec::new();
        let mut open = Vec::new();
        let found = loop {
            match after.next() {
                Some(token) if token.end() <= stuck.at => {
                    match token.kind {
                        Kind::Open => open.push(token),
                        Kind::Close => _ = open.pop(),
                        _ => {}
                    }
                    before.push(token);
                }
                found => break found,
            }
        };
        Self {
            reader,
            before,
            found,
            after,
            open,
            expected: stuck.expected,
            end,
        }
    }

    pub fn span(&self, token: Token) -> Span {
        Span::new(self.reader.file, token.range())
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// The text of the token so many places before the mistake, from 1.
    pub fn back(&self, places: usize) -> &'a str {
        let token = self.before.iter().rev().nth(places - 1);
        token.map_or("", |token| token.text)
    }

    pub fn keyword(&self) -> &'a str {
        self.before.first().map_or("", |token| token.text)
    }

    /// The start of the mistake's line, if that is likely the start of another statement.
    pub fn fresh_line(&self) -> Option<usize> {
        let found = self.found.filter(|token| token.starts_line);
        let line = found.or_else(|| self.before.iter().copied().rfind(|t| t.starts_line))?;
        let depth = (self.before.iter().take_while(|t| t.start < line.start))
            .map(|t| i64::from(t.kind == Kind::Open) - i64::from(t.kind == Kind::Close))
            .sum::<i64>();
        let after_whole = found.is_some()
            && self.expects(Rule::next_statement)
            && (line.is_name() || line.kind == Kind::Symbol || matches!(line.text, "if" | "for"));
        let fresh = line.start > self.reader.offset && depth == 0;
        (fresh && (line.starts_statement() || after_whole)).then_some(line.start)
    }

    /// The innermost bracket that is open at the mistake and is never closed.
    fn unclosed(&self) -> Option<Token<'a>> {
        let mut open = self.open.clone();
        let mut inner = 0_usize;
        for token in self.found.into_iter().chain(self.after.clone()) {
            match token.kind {
                Kind::Open => inner += 1,
                Kind::Close if inner > 0 => inner -= 1,
                Kind::Close if token.text != open.last()?.closer() => break,
                Kind::Close => _ = open.pop(),
                _ => {}
            }
            open.last()?;
        }
        open.pop()
    }

    /// Where the next statement most likely starts.
    pub fn resume_at(&self) -> usize {
        let mut rest = self.found.into_iter().chain(self.after.clone());
        let next = match self.unclosed() {
            Some(bracket) => (self.before.iter().copied().chain(rest))
                .find(|token| token.start > bracket.start && token.starts_statement()),
            None => rest.find(|token| token.start > self.reader.offset && token.starts_statement()),
        };
        next.map_or(self.end, |token| token.start)
    }

    pub fn diagnostic(&self) -> Diagnostic {
        self.unclosed_string()
            .or_else(|| habits::stray_character(self))
            .or_else(|| self.unclosed_bracket())
            .or_else(|| habits::recognise(self))
            .unwrap_or_else(|| self.unexpected())
    }

    fn unclosed_string(&self) -> Option<Diagnostic> {
        let token = self.found.filter(|t| t.kind == Kind::UnclosedText)?;
        let (quotes, help) = match token.text.starts_with("\"\"\"") {
            true => (3, "end the block with `\"\"\"`"),
            false => (
                1,
                "end it with `\"` on this line, or use a `\"\"\"` block for several lines",
            ),
        };
        let span = Span::new(self.reader.file, token.start..token.start + quotes);
        let error = Diagnostic::error("unclosed-string", "this string is never closed");
        Some(error.label(span, "it starts here").help(help))
    }

    fn unclosed_bracket(&self) -> Option<Diagnostic> {
        let closer = self.found.filter(|token| token.kind == Kind::Close);
        if let Some(closer) = closer.filter(|_| self.open.is_empty()) {
            let message = format!("this `{}` closes nothing", closer.text);
            let error = Diagnostic::error("unmatched-bracket", message);
            let error = error.label(self.span(closer), "no bracket is open here");
            return Some(error.help("remove it, or add the bracket that it should close"));
        }
        let bracket = self.unclosed()?;
        let message = format!("this `{}` is never closed", bracket.text);
        let error = Diagnostic::error("unclosed-bracket", message)
            .label(self.span(bracket), "opened here")
            .help(format!("add the missing `{}`", bracket.closer()));
        let ends_statement = self.resume_at() <= self.found.map_or(self.end, |token| token.start);
        Some(match self.found {
            Some(found) if !ends_statement => {
                let text = format!("expected `{}` before this", bracket.closer());
                error.label(self.span(found), text)
            }
            _ => error,
        })
    }

    fn unexpected(&self) -> Diagnostic {
        let wanted = expected::describe(&self.expected);
        let error = |message| Diagnostic::error("syntax", message);
        let Some(found) = self.found else {
            let last = self.before.last().map(|&token| self.span(token));
            let span = last.unwrap_or(Span::new(self.reader.file, 0..0));
            let message = match last {
                Some(_) => format!("expected {wanted} after `{}`", short(self.back(1))),
                None => format!("expected {wanted}"),
            };
            return error(message).label(span, "it ends here").help(self.form());
        };
        let text = short(found.text);
        if self.before.is_empty() && !expected::wants_value(&self.expected) {
            let meant = closest(found.text, STATEMENT_WORDS);
            let help = match meant {
                Some(word) => format!("did you mean `{word}`?"),
                None => format!("a statement starts with {}", STATEMENT_WORDS.join(", ")),
            };
            return error(format!("`{text}` does not start a statement"))
                .label(self.span(found), "expected a statement")
                .slip(found.text, meant)
                .help(help);
        }
        let keywords = self.expected.iter().filter_map(|&r| expected::keyword(r));
        let meant = closest(found.text, keywords).filter(|_| found.kind == Kind::Word);
        let help = match &meant {
            Some(word) => format!("did you mean `{word}`?"),
            None => self.form(),
        };
        error(format!("expected {wanted}, not `{text}`"))
            .label(self.span(found), "not expected here")
            .slip(found.text, meant.as_deref())
            .help(help)
    }

    /// An example of the statement that holds the mistake.
    fn form(&self) -> String {
        let examples: &[&str] = match self.keyword() {
            _ if self.expects(Rule::kw_else)
                || self.expects(Rule::kw_then) && !self.expects(Rule::next_statement) =>
            {
                return "a choice is written `if CONDITION then VALUE else VALUE`".into();
            }
            "param" => &["param n = 8"],
            "let" => &["let area = rows * cols", "let double(x) = 2 * x"],
            "import" => &["import \"pieces.cover\""],
            "assert" => &["assert n > 0, \"n must be positive\""],
            "mode" => &["mode exact", "mode repeat"],
            "goal" => &[
                "goal min cost",
                "goal max count(take[_]) then min cost",
                "goal any",
                "goal irredundant",
            ],
            "item" | "primary" => &[
                "item row[1..n], col[1..n]",
                "item duty[d] at least 2 for d in days",
            ],
            "secondary" => &["secondary item seat[1..n]"],
            "option" => &["option put[k] for k in 1..n { a[k], b } cost 2 draw \"x\" at (0, k)"],
            "given" => &["given put[k] for k in fixed"],
            "forbid" => &["forbid put[k] for k in banned"],
            "require" => &["require not late[d + 1] for d in days where night[d]"],
            "penalty" => &["penalty 5 for w in wishes where not work[w]"],
            "show" => &["show total at (0, 0)", "show \"\" at path as line"],
            "picture" => &["picture hex", "picture tri"],
            "expect" => &["expect unique", "expect solutions == 2 with n = 4"],
            _ => &["8", "\"text\"", "[1, 2]"],
        };
        format!("for example, `{}`", examples.join("` or `"))
    }
}

/// A token as a message quotes it.
fn short(text: &str) -> String {
    match text
        .char_indices()
        .find(|&(place, c)| place >= 30 || c == '\n')
    {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
