//! Finds the separator of a CSV text, and gives its rows as fields that know their place.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::Builder;
use super::field::{Field, SAMPLE, WIDEST};
use crate::source::Diagnostic;

/// Stands for the separator of a table with one column: UTF-8 never holds it.
const NO_SEPARATOR: u8 = 0xFF;

#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// A quote opens at this offset and nothing closes it.
    Unclosed(usize),
    /// The row that starts at this offset has more fields than any spreadsheet.
    TooWide(usize),
}

impl Flaw {
    pub fn explained(self, builder: &Builder) -> Diagnostic {
        match self {
            Self::TooWide(at) => {
                let message = format!("this row has over {WIDEST} fields");
                builder
                    .error(builder.character(at), message, "here")
                    .help("put each record on a line of its own")
            }
            Self::Unclosed(at) => builder
                .error(at..at + 1, "this quote is never closed", "it opens here")
                .help("close it, and write a quote inside a quoted field as `\"\"`"),
        }
    }
}

pub struct Rows<'a> {
    pub separator: u8,
    text: &'a str,
    at: usize,
    tokeniser: csv_core::Reader,
    /// Room for the field being read, without its quotes.
    unquoted: Vec<u8>,
}

impl<'a> Rows<'a> {
    /// Honours a `sep=` line, then `separator`, then what the rows themselves show.
    pub fn new(text: &'a str, separator: Option<u8>) -> Self {
        let first = text.split_inclusive('\n').next().unwrap_or_default();
        if let Some((key, [named @ (b'\t' | b' '..=b'~'), rest @ ..])) =
            first.trim_start_matches('"').as_bytes().split_at_checked(4)
            && key.eq_ignore_ascii_case(b"sep=")
            && rest.iter().all(|byte| b"\",; \t\n".contains(byte))
        {
            return Self::cut_by(*named, text, first.len());
        }
        let best = separator.or_else(|| {
            let scored = |candidate| (Self::cut_by(candidate, text, 0).fit(), candidate);
            // The last of equals wins: commas and then semicolons are likelier to be text.
            let scores = [b',', b';', b'\t'].map(scored);
            let (score, best) = scores.into_iter().max_by_key(|(score, _)| *score)?;
            (score > 0).then_some(best)
        });
        Self::cut_by(best.unwrap_or(NO_SEPARATOR), text, 0)
    }

    fn cut_by(separator: u8, text: &'a str, at: usize) -> Self {
        let tokeniser = ReaderBuilder::new()
            .delimiter(separator)
            .terminator(Terminator::Any(b'\n'))
            .build();
        Self {
            separator,
            text,
            at,
            tokeniser,
            unquoted: vec![0; 256],
        }
    }

    /// How well the separator cuts the first rows alike: 0 if most of the table lacks it.
    fn fit(mut self) -> usize {
        let mut row = Vec::new();
        let mut widths = Vec::new();
        for _ in 0..SAMPLE {
            match self.read(&mut row) {
                Ok(true) if row.iter().all(|field| field.text.is_empty()) => {}
                Ok(true) if row.len() == 1 && row[0].text.starts_with("# ") => {}
                Ok(true) if row.len() > 1 || !widths.is_empty() => widths.push(row.len()),
                Ok(true) => {}
                Ok(false) => break,
                // The real reading reports it, if this is the separator.
                Err(_) => {
                    widths.extend((row.len() > 1).then_some(row.len()));
                    break;
                }
            }
        }
        let rows = widths.len();
        widths.retain(|&width| width > 1);
        widths.sort_unstable();
        let alike = widths.chunk_by(usize::eq).map(<[_]>::len).max();
        if widths.len() * 2 < rows {
            0
        } else {
            widths.len() + alike.unwrap_or(0)
        }
    }

    /// Replaces `row` with the next row, which is empty for a blank line. False at the end.
    pub fn read(&mut self, row: &mut Vec<Field<'a>>) -> Result<bool, Flaw> {
        row.clear();
        // Files that were joined keep their byte order marks.
        let start = self.text.len() - self.text[self.at..].trim_start_matches('\u{FEFF}').len();
        self.at = start;
        match self.text.as_bytes().get(start) {
            None => return Ok(false),
            Some(b'\n') => {
                self.at += 1;
                return Ok(true);
            }
            Some(_) => {}
        }
        while row.len() < WIDEST {
            let (field, is_last) = self.field()?;
            row.push(field);
            if is_last {
                return Ok(true);
            }
        }
        Err(Flaw::TooWide(start))
    }

    /// The next field, and whether it ends its row.
    #[inline]
    fn field(&mut self) -> Result<(Field<'a>, bool), Flaw> {
        self.skip_to_quote();
        let start = self.at;
        let mut length = 0;
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let room = &mut self.unquoted[length..];
            let (result, read, written) = self.tokeniser.read_field(rest, room);
            self.at += read;
            length += written;
            let is_last = match result {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::OutputFull => {
                    self.unquoted.resize(2 * length, 0);
                    continue;
                }
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => true,
            };
            // A separator or a line end was read with it, unless the text ended first.
            let end = self.at - usize::from(!rest.is_empty());
            let field = match self.text[start..end].starts_with('"') {
                true => self.quoted(start, end, length)?,
                false => Field::trimmed(&self.text[start..end], start),
            };
            return Ok((field, is_last));
        }
    }

    /// People type a space after a separator, which would hide a quote from the tokeniser.
    #[inline]
    fn skip_to_quote(&mut self) {
        let rest = &self.text[self.at..];
        if rest.as_bytes().first().is_none_or(u8::is_ascii_graphic) {
            return;
        }
        let is_padding =
            |c: char| Field::is_padding(c) && c != '\n' && c != char::from(self.separator);
        let unpadded = rest.trim_start_matches(is_padding);
        if unpadded.starts_with('"') {
            self.at += rest.len() - unpadded.len();
        }
    }

    /// A field that starts with a quote. The tokeniser takes any text, so its quotes are checked.
    fn quoted(&self, start: usize, end: usize, length: usize) -> Result<Field<'a>, Flaw> {
        let written = self.text[start..end].trim_end();
        let unquoted = &self.unquoted[..length];
        let quotes = |text: &[u8]| text.iter().filter(|&&byte| byte == b'"').count();
        let inner_quotes = quotes(unquoted);
        if written.ends_with('"') && quotes(written.as_bytes()) == 2 + 2 * inner_quotes {
            let mut field = Field::trimmed(&written[1..written.len() - 1], start + 1);
            if inner_quotes > 0 {
                let unquoted = String::from_utf8_lossy(unquoted);
                field.text = Cow::Owned(unquoted.trim_matches(Field::is_padding).into());
            }
            return Ok(field);
        }
        // Quotes around a part of a field are text. Further off, they belong to another field.
        let is_one_field = !written.bytes().any(|b| b == self.separator || b == b'\n');
        match is_one_field && quotes(written.as_bytes()) > 1 {
            true => Ok(Field::trimmed(written, start)),
            false => Err(Flaw::Unclosed(start)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row's fields between bars, or the offset of a quote that is not closed.
    fn read(text: &str) -> Result<Vec<String>, usize> {
        let mut rows = Rows::new(text, Some(b','));
        let mut row = Vec::new();
        let mut all = Vec::new();
        loop {
            match rows.read(&mut row) {
                Ok(true) => all.push(Vec::from_iter(row.iter().map(|f| &*f.text)).join("|")),
                Ok(false) => return Ok(all),
                Err(Flaw::Unclosed(at) | Flaw::TooWide(at)) => return Err(at),
            }
        }
    }

    #[test]
    fn quotes_are_read_as_people_write_them() {
        let rows = read("a, \"b, c\" ,\"d\"\"e\"\n\n\"Big\" Al,5\" disk,\n\"x\ny\",").unwrap();
        assert_eq!(rows, ["a|b, c|d\"e", "", "\"Big\" Al|5\" disk|", "x\ny|"]);
        let long = "é".repeat(500);
        assert_eq!(read(&format!("\"{long}\"\"\"")), Ok(vec![long + "\""]));
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        assert_eq!(read("a,\"b\nc,d\n"), Err(2));
        assert_eq!(read("a,\"b\nc,\"d\"\n"), Err(2));
        assert_eq!(read("a,\""), Err(2));
        assert_eq!(read("\u{FEFF}"), Ok(Vec::new()));
    }
}
