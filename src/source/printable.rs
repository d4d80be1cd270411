//! Users' text made safe for a terminal or a log.

use std::borrow::Cow;

/// Whether the character could move the cursor, start an escape sequence or reorder a line.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// The text on one line, with each control character written as an escape such as `\n` or `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match is_hidden(character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn escapes_only_what_a_terminal_would_obey() {
        assert_eq!(printable("café \"東京\" \\"), "café \"東京\" \\");
        assert_eq!(printable("a\x1b[2J\r\n\t"), "a\\u{1b}[2J\\r\\n\\t");
        assert_eq!(printable("\u{9b}\u{202e}\0"), "\\u{9b}\\u{202e}\\u{0}");
    }
}
