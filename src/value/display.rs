//! Values written as they would be typed.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

use super::{Kind, Value};

/// The most characters of a value that a message quotes.
const BRIEF: usize = 60;

/// A string is quoted and escaped. `{:#}` leaves out the space after each comma.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("none"),
            Self::Wildcard => out.write_str("_"),
            Self::Open(_) => out.write_str(self.kind().one()),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(n, _) => write!(out, "{n}"),
            Self::Big(ratio, _) => super::Number::Big(ratio.clone()).fmt(out),
            Self::Text(text) => quote(text, out),
            Self::Range(start, len) if *len > 0 => {
                write!(out, "{start}..{}", start + (*len as i64 - 1))
            }
            Self::Grid(grid) => write!(out, "a {}x{} grid", grid.rows(), grid.cols()),
            Self::Map(map) => {
                out.write_char('{')?;
                commas(map.iter(), out, |(key, value), out| {
                    key.fmt(out)?;
                    out.write_str(": ")?;
                    value.fmt(out)
                })?;
                out.write_char('}')
            }
            Self::Point(_) | Self::Tuple(..) | Self::Range(..) | Self::List(_) => {
                let seq = self.as_seq().ok_or(fmt::Error)?;
                let (open, close) = match (self.kind(), seq.len()) {
                    (Kind::List, _) => ("[", "]"),
                    (_, 1) => ("(", ",)"),
                    _ => ("(", ")"),
                };
                out.write_str(open)?;
                commas(seq.iter(), out, |value, out| value.fmt(out))?;
                out.write_str(close)
            }
        }
    }
}

fn commas<T>(
    parts: impl Iterator<Item = T>,
    out: &mut Formatter<'_>,
    write: impl Fn(T, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    for (place, part) in parts.enumerate() {
        if place > 0 {
            out.write_str(if out.alternate() { "," } else { ", " })?;
        }
        write(part, out)?;
    }
    Ok(())
}

fn quote(text: &str, out: &mut Formatter<'_>) -> fmt::Result {
    out.write_char('"')?;
    for letter in text.chars() {
        match letter {
            '"' | '\\' => write!(out, "\\{letter}")?,
            _ if letter.is_control() => write!(out, "{}", letter.escape_default())?,
            _ => out.write_char(letter)?,
        }
    }
    out.write_char('"')
}

/// Refuses further text once it is full, which ends the walk of a vast value.
struct Clipped {
    text: String,
    room: usize,
}

impl Write for Clipped {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        for letter in part.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(letter);
        }
        Ok(())
    }
}

impl Value {
    /// As `str` gives it: a string is not quoted.
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            _ => Cow::Owned(self.to_string()),
        }
    }

    /// As typed, but cut short to suit a message.
    pub fn brief(&self) -> String {
        self.clipped(BRIEF)
    }

    /// As typed, up to so many characters.
    pub fn clipped(&self, room: usize) -> String {
        let mut clipped = Clipped {
            text: String::new(),
            room,
        };
        if write!(clipped, "{self}").is_err() {
            clipped.text.push('…');
        }
        clipped.text
    }

    /// A string, cut short so as to show where it first differs from `other`.
    pub fn brief_beside(&self, other: &Self) -> String {
        let Some((text, other)) = self.as_str().zip(other.as_str()) else {
            return self.brief();
        };
        let alike = text.chars().zip(other.chars()).take_while(|(a, b)| a == b);
        let alike = alike.count();
        let longest = text.chars().count().max(other.chars().count());
        if longest + 2 <= BRIEF || alike < BRIEF / 2 {
            return self.brief();
        }
        let rest = text.chars().skip(alike - BRIEF / 3);
        Self::from(String::from_iter(['…'].into_iter().chain(rest))).brief()
    }
}
