//! The text of a file that the editor has open.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types::{Position, Range, TextDocumentContentChangeEvent as Change, TextEdit, Uri};

pub const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    /// Made up, for a text that has no file.
    pub path: PathBuf,
    pub real_path: PathBuf,
    pub version: i32,
    pub text: Arc<str>,
}

impl Buffer {
    /// The server asks for whole texts, but a client that sends a range is not misread.
    pub fn changed(&self, version: i32, changes: Vec<Change>) -> Self {
        let mut text = self.text.to_string();
        for change in changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let [start, end] =
                        [part.range.start, part.range.end].map(|at| offset(&text, at));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        Self {
            version,
            text: text.into(),
            ..self.clone()
        }
    }

    /// How many more units the editor counts at the start of a line than the library does.
    pub fn margin(&self, line: u32) -> u32 {
        (line == 0 && self.text.starts_with(BYTE_ORDER_MARK)).into()
    }

    /// An edit that gives it this text. The lines at either end that stay are left out of it.
    pub fn edit_to(&self, text: &str) -> Option<TextEdit> {
        let [old, new] = [&*self.text, text].map(lines);
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = from_end.take_while(|(a, b)| a == b).count();
        let start_of = |line: usize| match old.get(line) {
            Some(_) => Position::new(line as u32, 0),
            None => Position::new(line as u32 - 1, old[line - 1].encode_utf16().count() as u32),
        };
        (old != new).then(|| TextEdit {
            range: Range::new(start_of(head), start_of(old.len() - tail)),
            new_text: new[head..new.len() - tail].concat(),
        })
    }
}

/// Each line with its end. The last has none, and may be empty. As in the library's places,
/// `\r\r\n` is one end.
fn lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for part in text.split_inclusive('\n') {
        let body = part
            .strip_suffix('\n')
            .map_or(part, |it| it.trim_end_matches('\r'));
        let ends = body.match_indices('\r').map(|(at, _)| at + 1);
        let mut from = 0;
        for end in ends.chain(part.ends_with('\n').then_some(part.len())) {
            lines.push(&part[from..end]);
            from = end;
        }
        start += from;
    }
    lines.push(&text[start..]);
    lines
}

fn offset(text: &str, at: Position) -> usize {
    let lines = lines(text);
    let above: usize = lines.iter().take(at.line as usize).map(|it| it.len()).sum();
    let line = lines.get(at.line as usize).copied().unwrap_or_default();
    let mut units = 0;
    let before = line
        .trim_end_matches(['\r', '\n'])
        .chars()
        .take_while(|it| {
            units += it.len_utf16();
            units <= at.character as usize
        });
    above + before.map(char::len_utf8).sum::<usize>()
}
