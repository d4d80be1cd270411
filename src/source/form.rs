//! How a text was saved, so that an edited one can be saved the same way.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, Debug)]
pub struct Form {
    encoding: &'static Encoding,
    has_mark: bool,
    /// Whether its first line ends as on Windows.
    has_crlf: bool,
}

impl Form {
    /// `text` is the bytes as `encoding` reads them. A byte order mark overrules that.
    pub(super) fn of(bytes: &[u8], encoding: &'static Encoding, text: &str) -> Self {
        let marked = Encoding::for_bom(bytes).map(|(marked, _)| marked);
        Self {
            encoding: marked.unwrap_or(encoding),
            has_mark: marked.is_some(),
            has_crlf: (text.split_once('\n')).is_some_and(|(first, _)| first.ends_with('\r')),
        }
    }

    /// Gives a text whose line ends are `\n` this form's line ends and byte order mark.
    pub fn dress(self, text: &str) -> String {
        let mark = if self.has_mark { "\u{FEFF}" } else { "" };
        let line_end = if self.has_crlf { "\r\n" } else { "\n" };
        mark.to_owned() + &text.replace('\n', line_end)
    }

    /// The bytes of a dressed text.
    pub fn encode(self, text: &str) -> Vec<u8> {
        // encoding_rs reads UTF-16 but does not write it.
        let units = text.encode_utf16();
        match self.encoding {
            own if own == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            own if own == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            own => own.encode(text).0.into(),
        }
    }
}
