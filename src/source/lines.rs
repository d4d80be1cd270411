//! A stream decoded line by line, in constant memory.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::decode::{compose, damaged};
use super::{Diagnostic, Encoding, Limits, unreadable};

const BUFFER: usize = 1 << 16;
/// Enough to tell UTF-16.
const SNIFFED: u64 = 4;

/// Gives the lines that `Encoding::decode` would.
pub struct Lines {
    name: String,
    stream: BufReader<Box<dyn Read + Send>>,
    encoding: Encoding,
    /// What the stream was in, if it has been turned into UTF-8 as a whole.
    transcoded: Option<&'static encoding_rs::Encoding>,
    /// Says which encoding was assumed, once a line has needed that.
    pub note: Option<String>,
    longest: usize,
    bytes: Vec<u8>,
    /// How many `\r` ended the last line, if no `\n` has followed yet.
    returns: usize,
    /// Blank lines that a run of `\r` has shown.
    owed: usize,
    number: usize,
    ended: bool,
}

impl Lines {
    /// No line may have more than `longest` bytes.
    pub fn new(
        name: &str,
        mut stream: impl Read + Send + 'static,
        encoding: Encoding,
        longest: usize,
    ) -> Result<Self, Diagnostic> {
        let mut start = Vec::new();
        let sniffed = stream.by_ref().take(SNIFFED).read_to_end(&mut start);
        sniffed.map_err(|error| unreadable(Path::new(name), &error))?;
        let transcoded = encoding.of_whole(&start);
        let body = Cursor::new(start).chain(stream);
        let stream: Box<dyn Read + Send> = match transcoded {
            None => Box::new(body),
            _ => Box::new(
                DecodeReaderBytesBuilder::new()
                    .encoding(transcoded)
                    .build(body),
            ),
        };
        Ok(Self {
            name: name.into(),
            stream: BufReader::with_capacity(BUFFER, stream),
            encoding,
            transcoded,
            note: None,
            longest,
            bytes: Vec::new(),
            returns: 0,
            owed: 0,
            number: 0,
            ended: false,
        })
    }

    /// The number of the line that was read last, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether a whole line can be had without waiting for the stream.
    pub fn is_ready(&self) -> bool {
        let waiting = self.stream.buffer();
        let skipped = usize::from(self.returns > 0 && !waiting.is_empty());
        self.ended || memchr::memchr2(b'\n', b'\r', &waiting[skipped..]).is_some()
    }

    /// Replaces `line` with the next line, without its end. False when there is none.
    /// Reading may go on after a line that cannot be decoded.
    pub fn read(&mut self, line: &mut String) -> Result<bool, Diagnostic> {
        line.clear();
        let found = self.read_bytes().inspect_err(|_| self.ended = true)?;
        if !found {
            return Ok(false);
        }
        self.number += 1;
        // Each line may start with a byte order mark, since files joined by `cat` keep theirs.
        let (text, note) = self
            .encoding
            .decode_from(&self.name, self.number, &self.bytes)?;
        if let Some(used) = self.transcoded.filter(|_| text.contains('\u{FFFD}')) {
            return Err(damaged(&self.name, self.number, used));
        }
        self.note = self.note.take().or(note);
        line.push_str(&compose(text.strip_suffix('\x1A').unwrap_or(&text)));
        Ok(true)
    }

    fn read_bytes(&mut self) -> Result<bool, Diagnostic> {
        self.bytes.clear();
        while !self.ended {
            if self.owed > 0 {
                self.owed -= 1;
                return Ok(true);
            }
            let chunk = match self.stream.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(unreadable(Path::new(&self.name), &error)),
            };
            let Some(&first) = chunk.first() else {
                self.ended = true;
                return Ok(!self.bytes.is_empty());
            };
            if self.returns > 0 {
                (self.returns, self.owed) = match first {
                    b'\r' => (self.returns + 1, 0),
                    b'\n' => (0, 0),
                    _ => (0, self.returns - 1),
                };
                self.stream.consume(matches!(first, b'\r' | b'\n').into());
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let taken = end.unwrap_or(chunk.len());
            self.bytes.extend_from_slice(&chunk[..taken]);
            self.returns = (chunk.get(taken) == Some(&b'\r')).into();
            self.stream.consume(taken + usize::from(end.is_some()));
            if self.bytes.len() > self.longest {
                let subject = format!("line {} of {}", self.number + 1, self.name);
                return Err(Limits::exceeded(&subject, self.longest, "bytes"));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let mut stream =
            Lines::new("f", Cursor::new(bytes.to_vec()), Encoding::default(), 20).unwrap();
        let mut line = String::new();
        let mut all = Vec::new();
        loop {
            match stream.read(&mut line) {
                Ok(true) => all.push(line.clone()),
                Ok(false) => return all,
                Err(error) => all.push(error.code.into()),
            }
        }
    }

    #[test]
    fn line_ends_and_encodings_make_no_difference() {
        let wide = "\u{FEFF}é\r\n\r\nb\r\n".encode_utf16();
        let wide: Vec<u8> = wide.flat_map(u16::to_le_bytes).collect();
        let narrow: [&[u8]; 3] = [b"\xE9\r\rb", b"e\xCC\x81\n\nb\n", b"\xE9\r\r\n\r\r\nb"];
        for bytes in narrow.into_iter().chain([&*wide]) {
            assert_eq!(lines(bytes), ["é", "", "b"], "{bytes:?}");
        }
    }

    #[test]
    fn a_bad_line_is_skipped_and_an_endless_one_ends_the_stream() {
        assert_eq!(lines(b"a\n\x81\0\nb"), ["a", "not-text", "b"]);
        assert_eq!(lines(&[b'x'; 99]), ["too-large"]);
    }
}
