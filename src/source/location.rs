//! Spans as lines and columns.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::{Sources, Span, printable};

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

fn line_breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

impl Sources {
    /// Takes time in proportion to the text before the span.
    pub fn locate(&self, span: Span) -> Location {
        let file = self.file(span.file);
        let text = &*file.text;
        let Range { start, end } = clamp(text, span);
        let column = |offset| text[line_start(text, offset)..offset].chars().count() + 1;
        let line = file.first_line + line_breaks(&text[..start]);
        Location {
            file: file.name.clone(),
            line,
            column: column(start),
            end_line: line + line_breaks(&text[start..end]),
            end_column: column(end),
        }
    }
}
