//! JSON and JSON Lines. Comments and trailing commas are taken too, as they can mean nothing else.

use std::borrow::Cow;

use super::Builder;
use crate::source::Diagnostic;
use crate::value::Value;

pub fn read(builder: &mut Builder) -> Result<Value, Diagnostic> {
    let mut parser = Parser::new(builder);
    let value = parser.value(0)?;
    match parser.peek() {
        None => Ok(value),
        Some(_) => Err(parser
            .expected("the end of the file")
            .help("if the file has a value on each line, give it the ending .jsonl")),
    }
}

pub fn read_lines(builder: &mut Builder) -> Result<Value, Diagnostic> {
    let mut parser = Parser::new(builder);
    let mut values = Vec::new();
    while parser.peek().is_some() {
        values.push(parser.value(1)?);
        let end = parser.at;
        if parser.peek().is_some() && !parser.text[end..parser.at].contains('\n') {
            let help = "JSON Lines has one value on each line, with no comma after it";
            return Err(parser.expected("the end of the line").help(help));
        }
    }
    Ok(Value::list(values))
}

struct Parser<'p, 'a> {
    builder: &'p mut Builder<'a>,
    text: &'a str,
    at: usize,
    /// The elements of every list and map that is open.
    pending: Vec<Value>,
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(builder: &'p mut Builder<'a>) -> Self {
        Self {
            text: builder.text,
            builder,
            at: 0,
            pending: Vec::new(),
        }
    }

    /// The next byte that is neither space nor comment.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let closer = match self.text.as_bytes()[self.at..] {
                [b' ' | b'\n' | b'\t', ..] => {
                    self.at += 1;
                    continue;
                }
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                [byte, ..] => return Some(byte),
                [] => return None,
            };
            match self.text[self.at + 2..].find(closer) {
                Some(length) => self.at += 2 + length + closer.len(),
                None if closer == "\n" => self.at = self.text.len(),
                None => return Some(b'/'),
            }
        }
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Diagnostic {
        let place = self.builder.character(self.at);
        let label = format!("expected {wanted}");
        let (message, help) = match self.text[self.at..].chars().next() {
            None if self.text.trim().is_empty() => ("this JSON file is empty", "export it again"),
            None => ("this JSON ends too soon", "the file may be cut short"),
            Some('\'' | '“' | '”' | '‘' | '’') => {
                ("JSON has no such quotes", "use straight double quotes")
            }
            Some('`') => ("this is Markdown, not JSON", "remove the code fence"),
            Some('\u{A0}') => ("a non-breaking space is not JSON", "use an ordinary space"),
            Some(_) => (
                "this is not JSON",
                "look for a missing comma, quote or bracket",
            ),
        };
        self.builder.error(place, message, &label).help(help)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Diagnostic> {
        let first = self.peek();
        self.builder.spend(1, self.at)?;
        match first {
            Some(b'"') => self.string(),
            Some(b'[') => self.container(b']', depth),
            Some(b'{') => self.container(b'}', depth),
            _ => self.word(),
        }
    }

    fn container(&mut self, closer: u8, depth: usize) -> Result<Value, Diagnostic> {
        self.builder.open(depth, self.at)?;
        self.at += 1;
        let first = self.pending.len();
        while self.peek() != Some(closer) {
            if closer == b'}' {
                self.key()?;
            }
            let value = self.value(depth + 1)?;
            self.pending.push(value);
            match self.peek() {
                Some(b',') => self.at += 1,
                next if next == Some(closer) => {}
                _ => return Err(self.expected(&format!("`,` or `{}`", char::from(closer)))),
            }
        }
        self.at += 1;
        if closer == b'}' {
            let map = self.builder.map(&mut self.pending[first..]);
            self.pending.truncate(first);
            return map;
        }
        Ok(Value::list(match first {
            0 if depth == 0 => std::mem::take(&mut self.pending),
            _ => self.pending.drain(first..).collect(),
        }))
    }

    fn key(&mut self) -> Result<(), Diagnostic> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        self.builder.spend(1, self.at)?;
        let key = self.string()?;
        self.pending.push(key);
        if self.peek() != Some(b':') {
            return Err(self.expected("`:`"));
        }
        self.at += 1;
        Ok(())
    }

    fn word(&mut self) -> Result<Value, Diagnostic> {
        let rest = &self.text[self.at..];
        let inside = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.');
        let word = &rest[..rest.bytes().take_while(inside).count()];
        let place = self.at..self.at + word.len();
        let value = match word.trim_start_matches('-').as_bytes() {
            [b'0', b'0'..=b'9', ..] => {
                let error = self
                    .builder
                    .error(place, "a JSON number has no leading zero", "here");
                return Err(error.help("remove the zero, or put the value in quotes to keep it"));
            }
            [b'0'..=b'9', ..] | b"NaN" | b"Infinity" => self.builder.number(word, place.clone())?,
            _ if word == "true" => Value::Bool(true),
            _ if word == "false" => Value::Bool(false),
            _ if word == "null" => Value::None,
            [] => return Err(self.expected("a value")),
            _ => {
                let help = "put text in double quotes; JSON's only words are true, false and null";
                return Err(self
                    .builder
                    .error(place, "this is not JSON", "a bare word")
                    .help(help));
            }
        };
        self.at = place.end;
        Ok(value)
    }

    fn string(&mut self) -> Result<Value, Diagnostic> {
        let bytes = self.text.as_bytes();
        let start = self.at + 1;
        let mut end = start;
        let mut escaped = false;
        loop {
            let rest = bytes.get(end..).unwrap_or_default();
            end += memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
            match bytes.get(end) {
                Some(b'"') => break,
                Some(b'\\') => (end, escaped) = (end + 2, true),
                _ => {
                    let place = self.at..start;
                    let label = "it opens here";
                    let error = self
                        .builder
                        .error(place, "this string is never closed", label);
                    return Err(error.help("add a `\"`, and write a line break as `\\n`"));
                }
            }
        }
        let text = if escaped {
            let text = serde_json::from_str(&self.text[start - 1..=end]).map_err(|_| {
                let error = self
                    .builder
                    .error(start..end, "this string has a bad escape", "here");
                error.help("write a backslash as `\\\\`")
            })?;
            Cow::Owned(text)
        } else {
            Cow::Borrowed(&self.text[start..end])
        };
        self.at = end + 1;
        Ok(self.builder.string(text, start..end))
    }
}
