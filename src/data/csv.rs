//! Cuts CSV into rows of fields that know their place, and finds the separator.

use std::borrow::Cow;
use std::ops::Range;

/// How many rows are looked at to find the separator and the headings.
pub const SAMPLE: usize = 200;

#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// Unquoted and trimmed.
    pub text: Cow<'a, str>,
    pub place: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// A quote opens at this offset and nothing closes it.
    Unclosed(usize),
    /// The row that starts at this offset has more fields than any spreadsheet.
    TooWide(usize),
}

pub const WIDEST: usize = 1 << 20;

#[derive(Clone)]
pub struct Rows<'a> {
    text: &'a str,
    at: usize,
    pub separator: u8,
}

impl<'a> Rows<'a> {
    /// Honours a `sep=` line, then `separator`, then what the rows themselves show.
    pub fn new(text: &'a str, separator: Option<u8>) -> Self {
        let with = |separator, at| Self {
            text,
            at,
            separator,
        };
        let first = text.split_inclusive('\n').next().unwrap_or_default();
        if let [
            b's' | b'S',
            b'e' | b'E',
            b'p' | b'P',
            b'=',
            named @ (b'\t' | b' '..=b'~'),
            rest @ ..,
        ] = first.trim_start_matches('"').as_bytes()
            && rest.iter().all(|byte| b"\",; \t\n".contains(byte))
        {
            return with(*named, first.len());
        }
        let best = separator.or_else(|| {
            let scores = [b',', b';', b'\t'].map(|candidate| (with(candidate, 0).fit(), candidate));
            // The last of equals wins: commas and then semicolons are likelier to be text.
            let (score, best) = scores.into_iter().max_by_key(|(score, _)| *score)?;
            (score > 0).then_some(best)
        });
        with(best.unwrap_or(b'\n'), 0)
    }

    /// How well the separator cuts the first rows alike: 0 if most of the table lacks it.
    fn fit(mut self) -> usize {
        let (mut row, mut widths) = (Vec::new(), Vec::new());
        for _ in 0..SAMPLE {
            match self.read(&mut row) {
                Ok(true) if row.iter().all(|field| field.text.is_empty()) => {}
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

    /// Replaces `row` with the next row. False at the end of the text.
    pub fn read(&mut self, row: &mut Vec<Field<'a>>) -> Result<bool, Flaw> {
        row.clear();
        let start = self.at;
        if start >= self.text.len() {
            return Ok(false);
        }
        loop {
            let (field, end) = self.field()?;
            row.push(field);
            self.at = end + 1;
            if self
                .text
                .as_bytes()
                .get(end)
                .is_none_or(|&byte| byte == b'\n')
            {
                return Ok(true);
            }
            if row.len() == WIDEST {
                return Err(Flaw::TooWide(start));
            }
        }
    }

    /// The field that starts here, and the offset of what ends it.
    #[inline]
    fn field(&self) -> Result<(Field<'a>, usize), Flaw> {
        let end = self.field_end(self.at);
        let bare = self.trimmed(self.at..end);
        if !bare.text.starts_with('"') {
            return Ok((bare, end));
        }
        let open = bare.place.start;
        let mut close = open + 1;
        loop {
            close += self.text[close..].find('"').ok_or(Flaw::Unclosed(open))?;
            if !self.text[close + 1..].starts_with('"') {
                break;
            }
            close += 2;
        }
        let after = self.field_end(close + 1);
        if !self.text[close + 1..after].trim().is_empty() {
            // Quotes around a part of a field are text. Further off, they belong to another field.
            return if close < end {
                Ok((bare, end))
            } else {
                Err(Flaw::Unclosed(open))
            };
        }
        let mut field = self.trimmed(open + 1..close);
        // Only the text made from a workbook has `\r`, for a line break within a cell.
        if field.text.contains(['"', '\r']) {
            field.text = field.text.replace("\"\"", "\"").replace('\r', "\n").into();
        }
        Ok((field, after))
    }

    #[inline]
    fn field_end(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        let ends = |&byte: &u8| byte == self.separator || byte == b'\n';
        from + rest.iter().position(ends).unwrap_or(rest.len())
    }

    #[inline]
    fn trimmed(&self, mut place: Range<usize>) -> Field<'a> {
        let mut text = &self.text[place.clone()];
        let ends = [text.as_bytes().first(), text.as_bytes().last()];
        if !ends.into_iter().flatten().all(u8::is_ascii_graphic) {
            let stray = |c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}' | '\0');
            text = text.trim_end_matches(stray);
            place.end = place.start + text.len();
            text = text.trim_start_matches(stray);
            place.start = place.end - text.len();
        }
        let text = text.into();
        Field { text, place }
    }
}
