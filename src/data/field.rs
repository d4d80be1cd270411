//! One cell of a table, from CSV text or from a workbook.

use std::borrow::Cow;
use std::ops::Range;

/// How many rows are looked at to find the separator and the headings.
pub const SAMPLE: usize = 200;
/// More fields than a row of any spreadsheet has.
pub const WIDEST: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// Unquoted and trimmed.
    pub text: Cow<'a, str>,
    pub place: Range<usize>,
    /// A workbook holds it as a number, so its decimal mark is a point.
    pub is_number: bool,
    /// Set if its text is that of a merged cell which starts elsewhere.
    pub merged: Option<Merged>,
}

/// Where a merged cell starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    Above,
    Left,
}

impl<'a> Field<'a> {
    /// `start` is the offset of the text in its file.
    #[inline]
    pub fn trimmed(mut text: &'a str, mut start: usize) -> Self {
        let ends = [text.as_bytes().first(), text.as_bytes().last()];
        if !ends.into_iter().flatten().all(u8::is_ascii_graphic) {
            let rest = text.trim_start_matches(Self::is_padding);
            start += text.len() - rest.len();
            text = rest.trim_end_matches(Self::is_padding);
        }
        Self {
            text: text.into(),
            place: start..start + text.len(),
            is_number: false,
            merged: None,
        }
    }

    #[inline]
    pub fn is_padding(letter: char) -> bool {
        letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{FEFF}' | '\0')
    }

    /// Whether something was typed in this very cell.
    pub fn is_filled(&self) -> bool {
        !self.text.is_empty() && self.merged.is_none()
    }
}

pub fn unquoted(cell: &str) -> &str {
    cell.trim().trim_matches(['"', '\''])
}

/// The fields of a line, as slices of it. A separator between quotes is text.
pub fn fields(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_field = |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    line.split(ends_field).map(unquoted).collect()
}

pub fn extent(row: &[Field]) -> Range<usize> {
    let start = row.first().map_or(0, |field| field.place.start);
    start..row.last().map_or(0, |field| field.place.end)
}

pub fn filled(row: &[Field]) -> usize {
    row.iter().filter(|field| field.is_filled()).count()
}
