//! Spans as lines and columns.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::{SourceFile, Sources, Span, printable};

const BYTES_BETWEEN_MILESTONES: usize = 1024;

/// Lines and columns count from 1. Columns count characters, and the end is one past the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    #[serde(serialize_with = "as_text")]
    pub file: Arc<str>,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

fn as_text<S: serde::Serializer>(text: &Arc<str>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let file = printable(&self.file);
        write!(out, "{file}:{}:{}", self.line, self.column)
    }
}

/// The nearest range of whole characters that lies within the text.
pub(super) fn clamp(text: &str, span: Span) -> Range<usize> {
    let start = text.floor_char_boundary(span.start as usize);
    start..text.ceil_char_boundary(span.end as usize).max(start)
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// How many lines, and characters of its own line, lie before some byte.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    lines: usize,
    characters: usize,
}

impl Place {
    fn after(mut self, bytes: &[u8]) -> Self {
        let starts_character = |byte: &&u8| **byte & 0xC0 != 0x80;
        let mut last_line = bytes;
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            self.lines += memchr::memchr_iter(b'\n', bytes).count();
            self.characters = 0;
            last_line = &bytes[newline + 1..];
        }
        self.characters += last_line.iter().filter(starts_character).count();
        self
    }
}

/// Places at even steps through a text, worked out when it is first asked for one. With them a
/// location takes constant time, however many warnings a file has.
#[derive(Clone, Debug, Default)]
pub struct Milestones(OnceLock<Arc<[Place]>>);

impl SourceFile {
    fn place(&self, offset: usize) -> Place {
        let bytes = self.text.as_bytes();
        let milestones = self.milestones.0.get_or_init(|| {
            let mut places = vec![Place::default()];
            for stretch in bytes.chunks(BYTES_BETWEEN_MILESTONES) {
                places.push(places[places.len() - 1].after(stretch));
            }
            places.into()
        });
        let passed = offset / BYTES_BETWEEN_MILESTONES;
        milestones[passed].after(&bytes[passed * BYTES_BETWEEN_MILESTONES..offset])
    }
}

impl Sources {
    pub fn locate(&self, span: Span) -> Location {
        let file = self.file(span.file);
        let range = clamp(&file.text, span);
        let start = file.place(range.start);
        let end = file.place(range.end);
        Location {
            file: file.name.clone(),
            line: file.first_line + start.lines,
            column: start.characters + 1,
            end_line: file.first_line + end.lines,
            end_column: end.characters + 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_is_found_on_its_line_and_column() {
        let text = format!("{}\n\n{}", "aé東".repeat(700), "xé\n".repeat(700));
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::new("f", &*text));
        let mut expected = (1, 1);
        for (offset, character) in text.char_indices() {
            let found = sources.locate(Span::new(file, offset..offset));
            assert_eq!((found.line, found.column), expected);
            expected = match character {
                '\n' => (expected.0 + 1, 1),
                _ => (expected.0, expected.1 + 1),
            };
        }
    }
}
