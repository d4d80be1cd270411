//! Bytes as editors save them, turned into one form: UTF-8, composed accents, `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{Diagnostic, SourceFile};

/// Western words seldom hold this many accented letters in a row, and other scripts do.
const FOREIGN_RUN: usize = 4;

/// The first bytes of files that are not text, or not text that is read.
const SIGNATURES: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive or an .xlsx workbook"),
    (b"\xD0\xCF\x11\xE0", "an .xls or a locked workbook"),
    (b"\x1F\x8B", "compressed with gzip"),
    (b"\xFD7zXZ", "compressed with xz"),
    (b"%PDF-", "a PDF"),
    (b"\xFF\xFE\0\0", "in UTF-32"),
    (b"\0\0\xFE\xFF", "in UTF-32"),
];

/// Reads UTF-8, UTF-16 or Windows-1252. An error names the file and the line in its message.
pub fn decode(name: &str, bytes: &[u8]) -> Result<SourceFile, Diagnostic> {
    let (encoding, mark) = sniff(name, bytes)?;
    let body = &bytes[mark..];
    let text = if encoding == UTF_8 {
        from_bytes(name, 1, body)?
    } else {
        let (text, damaged) = encoding.decode_without_bom_handling(body);
        if damaged {
            let before = text.split('\u{FFFD}').next().unwrap_or_default();
            return Err(damaged_utf16(name, 1 + line_ends(before.as_bytes())));
        }
        text
    };
    // DOS ended a file with Ctrl-Z.
    let text = text.strip_suffix('\x1A').unwrap_or(&text);
    Ok(SourceFile::new(name, &*normalise(text)))
}

/// Gives `\n` for every line end, and composes accents.
pub fn normalise(text: &str) -> Cow<'_, str> {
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

/// The encoding that a file's first bytes show, and the length of its byte order mark.
pub(super) fn sniff(name: &str, start: &[u8]) -> Result<(&'static Encoding, usize), Diagnostic> {
    if let Some((_, kind)) = SIGNATURES.iter().find(|(own, _)| start.starts_with(own)) {
        let error = Diagnostic::error("not-text", format!("{name} is {kind}"));
        return Err(error.help("save it as plain text in UTF-8"));
    }
    Ok(Encoding::for_bom(start).unwrap_or(match start {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    }))
}

/// Reads UTF-8, or else Windows-1252 if the bytes could be nothing else.
pub(super) fn from_bytes<'a>(
    name: &str,
    first_line: usize,
    bytes: &'a [u8],
) -> Result<Cow<'a, str>, Diagnostic> {
    let first_stray = match str::from_utf8(bytes) {
        Ok(text) => return Ok(text.into()),
        Err(error) => error.valid_up_to(),
    };
    let refuse = |at: usize, cause: &str| {
        let line = first_line + line_ends(&bytes[..at]);
        Diagnostic::error("encoding", format!("line {line} of {name} {cause}"))
            .help("save the file as UTF-8")
    };
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    // Windows-1252 spells valid UTF-8 only by rare accident, as in `ß“`.
    if sound * 8 > stray {
        return Err(refuse(first_stray, "is not UTF-8, though other text is"));
    }
    let mut run = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        run = if byte.is_ascii() { 0 } else { run + 1 };
        if run == FOREIGN_RUN || matches!(byte, 0 | 0x81 | 0x8D | 0x8F | 0x90 | 0x9D) {
            return Err(refuse(at, "is not in UTF-8, UTF-16 or Windows-1252"));
        }
    }
    Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

pub(super) fn damaged_utf16(name: &str, line: usize) -> Diagnostic {
    let message = format!("line {line} of {name} is not whole UTF-16");
    Diagnostic::error("encoding", message).help("the file may be cut short; save it again as UTF-8")
}

fn line_ends(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

#[cfg(test)]
mod tests {
    use super::decode;

    fn read(bytes: &[u8]) -> String {
        match decode("f.csv", bytes) {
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
    fn what_would_be_misread_is_refused_at_its_line() {
        let mixed = read(b"Zo\xC3\xAB\nZo\xEB");
        assert_eq!(mixed, "line 2 of f.csv is not UTF-8, though other text is");
        let cyrillic = read(b"name\n\n\xC8\xE2\xE0\xED");
        assert!(cyrillic.starts_with("line 3 of f.csv is not in UTF-8"));
        assert_eq!(
            read(b"\xFF\xFEa\0\n\0b"),
            "line 2 of f.csv is not whole UTF-16"
        );
        assert_eq!(read(b"\x1F\x8B\x08"), "f.csv is compressed with gzip");
    }
}
