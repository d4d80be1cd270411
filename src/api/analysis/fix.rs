//! The edit that a "did you mean" suggests, where it is sure to say just that.

use std::path::Path;

use super::place::Atlas;
use super::{Edit, Outline};
use crate::data;
use crate::source::{Diagnostic, FileId, Slip, Sources, Span};
use crate::syntax::{self, Kind, Tokens};

impl Outline {
    /// A slip may lie in the spec, or in the data that a value came from.
    pub(super) fn fix(&self, diagnostic: &Diagnostic, atlas: &Atlas) -> Option<Edit> {
        let slip = diagnostic.slip.as_ref()?;
        let sources = &atlas.sources;
        let span = match slip.origin {
            Some(origin) => Some(origin).filter(|&it| sources.text(it) == slip.typed)?,
            None => in_labels(diagnostic, &slip.typed, sources)?,
        };
        let file = sources.file(span.file);
        let (start, meant) = (span.range().start, &slip.meant);
        let is_spec = span.file == FileId::FIRST || self.import_of(span.file).is_some();
        let is_word =
            is_spec && Tokens::new(&file.text, 0).find(|it| it.end() > start)?.kind == Kind::Word;
        let (span, text) = match (is_word, slip.origin) {
            (true, None) => (span, meant.clone()),
            // Any other word that gives a string is a name, which is not misspelt.
            (true, Some(_)) => field(file.text[..start].ends_with('.').then_some(span)?, meant)?,
            (false, _) => {
                let fits = fits(slip, Path::new(&*file.name), &file.text, span);
                (fits.then_some(span)?, meant.clone())
            }
        };
        let place = atlas.place(span);
        Some(Edit { place, text })
    }
}

/// A label that is the word itself, or else one that holds it at the end of a string.
fn in_labels(diagnostic: &Diagnostic, typed: &str, sources: &Sources) -> Option<Span> {
    let mut spans = diagnostic.labels.iter().map(|label| label.span);
    let quoted = format!("{typed}\"");
    let ends_string = |span: Span| {
        let text = sources.text(span);
        let at = text.find(&quoted)?;
        let is_whole = text[..at].ends_with(['"', '/']) && text.rfind(&quoted) == Some(at);
        let start = span.range().start + at;
        is_whole.then(|| Span::new(span.file, start..start + typed.len()))
    };
    let stands_alone = |span: Span| {
        let inside = sources.text(span).trim_start_matches(['(', ' ']);
        let start = span.range().end - inside.len();
        let is_whole = inside.trim_end_matches([')', ' ']) == typed;
        is_whole.then(|| Span::new(span.file, start..start + typed.len()))
    };
    (spans.clone().find_map(stands_alone)).or_else(|| spans.find_map(ends_string))
}

/// A key that is no name goes in brackets, in place of the dot.
fn field(span: Span, key: &str) -> Option<(Span, String)> {
    if syntax::is_name(key) {
        return Some((span, key.into()));
    }
    let with_dot = Span::new(span.file, span.range().start - 1..span.range().end);
    needs_no_escape(key).then(|| (with_dot, format!("[\"{key}\"]")))
}

fn needs_no_escape(text: &str) -> bool {
    !text.contains(|it: char| it == '"' || it == '\\' || it.is_control())
}

/// Whether the string would be read back as it is meant. What would need quoting or escaping is
/// left to the user.
fn fits(Slip { typed, meant, .. }: &Slip, path: &Path, text: &str, span: Span) -> bool {
    let (before, after) = (&text[..span.range().start], &text[span.range().end..]);
    let is_quoted = before.ends_with('"') && after.starts_with('"');
    needs_no_escape(meant)
        && !data::is_workbook(path)
        && (is_quoted || data::fits_unquoted(path, typed, meant))
}
