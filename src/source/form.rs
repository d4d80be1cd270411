//! How a text was saved, so that an edited one can be saved the same way.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, Debug)]
pub struct Form {
    encoding: &'static Encoding,
    has_mark: bool,
    /// How its first line ends.
    line_end: &'static str,
}

impl Form {
    /// `text` is the bytes as `encoding` reads them. A byte order mark overrules that.
    pub(super) fn of(bytes: &[u8], encoding: &'static Encoding, text: &str) -> Self {
        let marked = Encoding::for_bom(bytes).map(|(marked, _)| marked);
        Self {
            encoding: marked.unwrap_or(encoding),
            has_mark: marked.is_some(),
            line_end: match text.trim_start_matches(|it| it != '\r' && it != '\n') {
                rest if !rest.starts_with('\r') => "\n",
                rest if rest.trim_start_matches('\r').starts_with('\n') => "\r\n",
                _ => "\r",
            },
        }
    }

    /// Gives a text whose line ends are `\n` this form's line ends and byte order mark.
    pub fn dress(self, text: &str) -> String {
        let mark = if self.has_mark { "\u{FEFF}" } else { "" };
        mark.to_owned() + &text.replace('\n', self.line_end)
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
