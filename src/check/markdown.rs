//! The specs in a Markdown file.

use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::source::SourceFile;

pub fn is_markdown(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("md") || ending.eq_ignore_ascii_case("markdown")
}

/// The `cover` fences, but for those marked `cover ignore`.
pub fn fences(page: &SourceFile) -> Vec<SourceFile> {
    let lines = Vec::from_iter(page.text.lines());
    let mut fences = Vec::new();
    let mut open = None;
    // The line of the latest fence's opening, from 0, and where that starts.
    let mut line = 0;
    let mut offset = 0;
    for (event, range) in Parser::new(&page.text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                line += page.text[offset..range.start].matches('\n').count();
                offset = range.start;
                let mut words = info.split([' ', ',']);
                let is_spec = words.next() == Some("cover") && !words.any(|word| word == "ignore");
                open = is_spec.then(String::new);
            }
            Event::Text(text) => open.iter_mut().for_each(|body| body.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => {
                let Some(body) = open.take() else { continue };
                // A list's indent or a quote's marks become spaces, so that columns stay true.
                let padded = body.lines().zip(&lines[line + 1..]).map(|(own, raw)| {
                    format!("{}{own}\n", " ".repeat(raw.len().saturating_sub(own.len())))
                });
                fences.push(SourceFile {
                    first_line: line + 2,
                    ..SourceFile::new(page.name.clone(), String::from_iter(padded))
                });
            }
            _ => {}
        }
    }
    fences
}
