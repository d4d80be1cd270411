//! The value of a string literal.

use super::Parsed;
use crate::source::{Diagnostic, Span};

/// Takes a literal with its quotes, and gives its value and the span between them.
pub fn read(literal: &str, span: Span) -> Parsed<(String, Span)> {
    let quotes = if literal.starts_with("\"\"\"") { 3 } else { 1 };
    let raw = &literal[quotes..literal.len() - quotes];
    let start = span.start as usize + quotes;
    let inside = Span::new(span.file, start..start + raw.len());
    let value = match quotes {
        3 => block(raw),
        _ => unescape(raw, inside)?,
    };
    Ok((value, inside))
}

fn unescape(raw: &str, inside: Span) -> Parsed<String> {
    let mut value = String::with_capacity(raw.len());
    let mut letters = raw.char_indices();
    while let Some((place, letter)) = letters.next() {
        value.push(match (letter == '\\').then(|| letters.next()).flatten() {
            None => letter,
            Some((_, 'n')) => '\n',
            Some((_, 't')) => '\t',
            Some((_, 'r')) => '\r',
            Some((_, same @ ('"' | '\\'))) => same,
            Some((_, other)) => {
                let start = inside.start as usize + place;
                let span = Span::new(inside.file, start..start + 1 + other.len_utf8());
                let message = format!("`\\{other}` is not an escape");
                return Err(Diagnostic::error("unknown-escape", message)
                    .label(span, r#"the escapes are \n \t \r \" and \\"#)
                    .help(r"write `\\` for a backslash, and `/` between the folders of a path"));
            }
        });
    }
    Ok(value)
}

fn block(raw: &str) -> String {
    let blank = |line: &str| line.trim().is_empty();
    let mut lines: Vec<&str> = raw.split('\n').collect();
    if lines.len() == 1 {
        return raw.to_owned();
    }
    lines.pop_if(|last| blank(last));
    // Text on the line of the opening quotes has no indent to compare.
    let first = lines.remove(0);
    let indents = (lines.iter().filter(|line| !blank(line)))
        .map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    let common = indents.reduce(|a, b| {
        let same = a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y);
        &a[..same.count()]
    });
    let rest = (lines.iter()).map(|line| common.and_then(|c| line.strip_prefix(c)).unwrap_or(""));
    let first = Some(first).filter(|line| !blank(line));
    Vec::from_iter(first.into_iter().chain(rest)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::block;

    #[test]
    fn a_block_loses_its_common_indent_and_blank_ends() {
        assert_eq!(block("\n    a\n\n      b\n  "), "a\n\n  b");
        assert_eq!(block("\n\t a\n\t\tb\n"), " a\n\tb");
        assert_eq!(block("a\n   b"), "a\nb");
        assert_eq!(block("\n"), "");
    }
}
