//! Bytes as editors save them, turned into one form: UTF-8, composed accents, `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{Diagnostic, Form, SourceFile};

/// How the files that are not Unicode are read. By default they are Windows-1252, with a note.
///
/// UTF-8 stays UTF-8 whatever is named, so that a spec can load a file in an older encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// Takes the labels of the WHATWG Encoding Standard.
    pub fn for_label(label: &str) -> Result<Self, Diagnostic> {
        match encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) {
            None => {
                let error = Diagnostic::error("encoding", format!("`{label}` is not an encoding"));
                Err(error.help("name one such as windows-1250, iso-8859-7, shift_jis or utf-16le"))
            }
            known => Ok(Self(known)),
        }
    }

    /// An error names the file and the line in its message.
    pub fn decode(self, name: &str, bytes: &[u8]) -> Result<SourceFile, Diagnostic> {
        let (text, note) = self.decode_from(name, 1, bytes)?;
        let typed = unify_line_ends(without_end_mark(&text));
        let mut file = SourceFile::new(name, &*compose(&typed));
        file.as_typed = (*file.text != *typed).then(|| typed.into());
        file.notes.extend(note);
        Ok(file)
    }

    /// The text of a file from one of its lines on, and a note if its encoding was assumed.
    pub(super) fn decode_from<'a>(
        self,
        name: &str,
        first_line: usize,
        bytes: &'a [u8],
    ) -> Result<(Cow<'a, str>, Option<String>), Diagnostic> {
        let named = self.of(bytes);
        let (text, used, is_damaged) = named.unwrap_or(WINDOWS_1252).decode(bytes);
        if used != UTF_8 && text.contains('\0') {
            let error = Diagnostic::error("not-text", format!("{name} is not a text file"));
            return Err(error.help("unpack it, or save it as UTF-8; a workbook must end in .xlsx"));
        }
        if is_damaged {
            let sound = text.split('\u{FFFD}').next().unwrap_or_default();
            return Err(damaged(
                name,
                first_line + sound.matches('\n').count(),
                used,
            ));
        }
        let note = named.is_none().then(|| {
            format!(
                "{name} is not UTF-8, and was read as Windows-1252; \
                 if its letters are wrong, name its encoding with `--encoding`"
            )
        });
        Ok((text, note))
    }

    /// The text with its accents as they are typed, and the form in which to save it again.
    pub fn decode_to_edit(self, name: &str, bytes: &[u8]) -> Result<(String, Form), Diagnostic> {
        let (text, _) = self.decode_from(name, 1, bytes)?;
        let form = Form::of(bytes, self.of(bytes).unwrap_or(WINDOWS_1252), &text);
        Ok((unify_line_ends(without_end_mark(&text)).into(), form))
    }

    /// The encoding of these bytes, unless it has to be assumed.
    fn of(self, bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
        self.of_whole(bytes)
            .or_else(|| match str::from_utf8(bytes) {
                Ok(_) => Some(UTF_8),
                Err(_) => self.0,
            })
    }

    /// The encoding of a file that starts so, if it cannot be cut into lines before it is decoded.
    pub(super) fn of_whole(self, start: &[u8]) -> Option<&'static encoding_rs::Encoding> {
        match start {
            [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => self.0.filter(|named| {
                let is_plain = str::from_utf8(start).is_ok() && !start.contains(&0);
                !named.is_ascii_compatible() && (!is_plain || start.contains(&0x1B))
            }),
        }
    }
}

pub(super) fn damaged(name: &str, line: usize, used: &'static encoding_rs::Encoding) -> Diagnostic {
    let message = format!("line {line} of {name} is not {}", used.name());
    Diagnostic::error("encoding", message)
        .help("name its encoding with `--encoding`, or save it again as UTF-8")
}

/// DOS ended a file with Ctrl-Z.
fn without_end_mark(text: &str) -> &str {
    text.strip_suffix('\x1A').unwrap_or(text)
}

fn unify_line_ends(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\r') {
        let mut joined = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            // A line end that was translated twice, as `\r\r\n`, is still one.
            match line.strip_suffix('\n') {
                Some(body) => joined.extend([body.trim_end_matches('\r'), "\n"]),
                None => joined.push_str(line),
            }
        }
        text = joined.replace('\r', "\n").into();
    }
    text
}

/// Gives `\n` for every line end, and composes accents.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let text = unify_line_ends(text);
    match compose(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(composed) => composed.into(),
    }
}

/// Composes accents (NFC), so that text that looks the same is the same.
pub fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        text.nfc().collect::<String>().into()
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding;

    fn read(bytes: &[u8]) -> String {
        match Encoding::default().decode("f.csv", bytes) {
            Ok(file) => file.text.to_string(),
            Err(error) => error.message.clone(),
        }
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let clean = "name\nZoë €\n";
        assert_eq!(
            read(b"\xEF\xBB\xBFname\r\nZo\xC3\xAB \xE2\x82\xAC\r\n"),
            clean
        );
        assert_eq!(read(b"name\rZo\xEB \x80\r\x1A"), clean);
        assert_eq!(read("name\r\r\nZoe\u{308} €\n".as_bytes()), clean);
        for text in [clean.to_string(), format!("\u{FEFF}{clean}")] {
            for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(bytes_of).collect();
                assert_eq!(read(&bytes), clean);
            }
        }
    }

    #[test]
    fn blank_lines_survive_every_line_end() {
        for text in ["a\n\nb", "a\r\n\r\nb", "a\r\rb", "a\r\r\n\r\r\nb"] {
            assert_eq!(read(text.as_bytes()), "a\n\nb", "{text:?}");
        }
    }

    #[test]
    fn only_an_assumed_encoding_gets_a_note() {
        let assumed = Encoding::default().decode("f.csv", b"\xA3ukasz").unwrap();
        assert_eq!(&*assumed.text, "£ukasz");
        assert!(assumed.notes[0].contains("Windows-1252"));
        for (label, bytes, text) in [
            ("windows-1250", &b"\xA3ukasz"[..], "Łukasz"),
            ("windows-1250", "Łukasz".as_bytes(), "Łukasz"),
            ("latin1", b"\xA3", "£"),
            ("shift_jis", b"\x93\x8C", "東"),
            ("iso-2022-jp", b"\x1B$BEl\x1B(B", "東"),
            ("utf-16be", b"\x67\x71\0\n", "東\n"),
            ("utf-16be", b"item a", "item a"),
        ] {
            let file = Encoding::for_label(label).unwrap().decode("f", bytes);
            let file = file.unwrap();
            assert_eq!((&*file.text, file.notes.len()), (text, 0), "{label}");
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert_eq!(read(b"\xFF\xFEa\0\n\0b"), "line 2 of f.csv is not UTF-16LE");
        assert_eq!(read(b"\xEF\xBB\xBFa\n\xEB"), "line 2 of f.csv is not UTF-8");
        assert_eq!(read(b"\x1F\x8B\x08\0"), "f.csv is not a text file");
        assert!(Encoding::for_label("klingon").is_err());
    }
}
