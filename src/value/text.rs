//! Strings. Short ones need no allocation.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::Held;
use crate::source::Span;

const SHORT: usize = 10;
/// What a long string takes beside its characters.
const OVERHEAD: usize = 64;
/// A character further in than this takes steps to find.
const FARTHEST_QUICK: usize = 32;

#[derive(Clone, Debug)]
pub struct Text(Stored);

#[derive(Clone, Debug)]
enum Stored {
    Short(u8, [u8; SHORT], Option<Span>),
    Long(Arc<Long>, Option<Span>),
}

#[derive(Debug, PartialEq, Eq)]
struct Long {
    text: String,
    held: Held,
}

impl Text {
    fn long(text: String) -> Self {
        let held = Held::new(text.capacity() + OVERHEAD);
        Self(Stored::Long(Arc::new(Long { text, held }), None))
    }

    /// One ASCII character.
    #[inline]
    pub fn letter(byte: u8, origin: impl Into<Option<Span>>) -> Self {
        let mut bytes = [0; SHORT];
        bytes[0] = byte & 0x7f;
        Self(Stored::Short(1, bytes, origin.into()))
    }

    /// The text with each byte changed, if it is short and ASCII. `change` keeps ASCII, and 0 as 0.
    #[inline]
    pub fn map_ascii(&self, change: impl Fn(&u8) -> u8) -> Option<Self> {
        let Stored::Short(len, bytes, origin) = &self.0 else {
            return None;
        };
        let changed = bytes.each_ref().map(change);
        (bytes.is_ascii()).then_some(Self(Stored::Short(*len, changed, *origin)))
    }

    /// The character at a place, if that is quick to find.
    #[inline]
    pub fn ascii_at(&self, place: usize) -> Option<Self> {
        let start = self
            .bytes()
            .get(..=place)
            .filter(|_| place < FARTHEST_QUICK)?;
        (start.is_ascii()).then(|| Self::letter(start[place], self.origin()))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Stored::Short(len, bytes, _) => &bytes[..usize::from(*len)],
            Stored::Long(long, _) => long.text.as_bytes(),
        }
    }

    #[inline]
    pub fn origin(&self) -> Option<Span> {
        let (Stored::Short(.., origin) | Stored::Long(_, origin)) = &self.0;
        *origin
    }

    #[inline]
    pub(super) fn origin_mut(&mut self) -> &mut Option<Span> {
        let (Stored::Short(.., origin) | Stored::Long(_, origin)) = &mut self.0;
        origin
    }

    #[inline]
    pub(super) fn heap_bytes(&self) -> usize {
        match &self.0 {
            Stored::Short(..) => 0,
            Stored::Long(long, _) => long.text.len() + OVERHEAD,
        }
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Stored::Short(m, a, _), Stored::Short(n, b, _)) => m == n && a == b,
            (Stored::Long(a, _), Stored::Long(b, _)) => a == b,
            _ => false,
        }
    }
}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            &Stored::Short(_, [start @ .., ninth, tenth], _) => {
                state.write_u64(u64::from_le_bytes(start));
                state.write_u16(u16::from_le_bytes([ninth, tenth]));
            }
            Stored::Long(long, _) => state.write(long.text.as_bytes()),
        }
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        if text.len() > SHORT {
            return Self::long(text.into());
        }
        let mut bytes = [0; SHORT];
        match text.as_bytes() {
            [only] => bytes[0] = *only,
            all => bytes[..all.len()].copy_from_slice(all),
        }
        Self(Stored::Short(text.len() as u8, bytes, None))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        if text.len() > SHORT {
            Self::long(text)
        } else {
            text.as_str().into()
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Stored::Short(..) => str::from_utf8(self.bytes()).expect("copied from a whole string"),
            Stored::Long(long, _) => &long.text,
        }
    }
}
