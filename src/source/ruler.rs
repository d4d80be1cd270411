//! Offsets in a decoded text as editors count: lines, and UTF-16 units of the text as it was typed.

use std::iter::once;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, is_nfc_quick};

use super::{SourceFile, compose};

/// A point, counted from the start of the text.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    bytes: usize,
    units: usize,
}

#[derive(Debug)]
pub struct Ruler {
    /// The byte at which each line starts, and where one more would.
    lines: Vec<usize>,
    /// The start, and the end of each letter whose bytes are not its units. All else is ASCII.
    marks: Vec<Mark>,
}

/// Whether composing leaves this character apart from the one before it.
fn stands_apart(character: char) -> bool {
    let mut first = None;
    decompose_canonical(character, |part| _ = first.get_or_insert(part));
    let first = first.unwrap_or(character);
    canonical_combining_class(first) == 0 && is_nfc_quick(once(first)) != IsNormalized::Maybe
}

impl Ruler {
    pub fn new(file: &SourceFile) -> Self {
        let text = &*file.text;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let mut mark = Mark::default();
        let mut marks = vec![mark];
        let mut rest = file.as_typed.as_deref().unwrap_or(text);
        while let Some(other) = rest.bytes().position(|byte| !byte.is_ascii()) {
            // An accent may be joined to the ASCII letter before it.
            let is_joined = rest[other..].starts_with(|next| !stands_apart(next));
            let plain = other.saturating_sub(is_joined.into());
            let mut later = rest[plain..].char_indices().skip(1);
            let next = later.find(|&(_, character)| stands_apart(character));
            let letter = &rest[plain..next.map_or(rest.len(), |(length, _)| plain + length)];
            mark.bytes += plain + compose(letter).len();
            mark.units += plain + letter.encode_utf16().count();
            marks.push(mark);
            rest = &rest[plain + letter.len()..];
        }
        Self {
            lines: once(0).chain(ends.map(|end| end + 1)).collect(),
            marks,
        }
    }

    /// Carries a count of bytes over to units, or back. Within a letter it stops at the letter's end.
    fn convert(&self, count: usize, from: fn(&Mark) -> usize, to: fn(&Mark) -> usize) -> usize {
        let next = self.marks.partition_point(|mark| from(mark) <= count);
        let last = &self.marks[next - 1];
        let most = self.marks.get(next).map_or(usize::MAX, to);
        (to(last) + (count - from(last))).min(most)
    }

    fn units(&self, offset: usize) -> usize {
        self.convert(offset, |mark| mark.bytes, |mark| mark.units)
    }

    /// The line and the column, both from 0.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.min(self.lines[self.lines.len() - 1] - 1);
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        (line, self.units(offset) - self.units(self.lines[line]))
    }

    /// Past the end of a line is its end, and so for the text. It may fall inside a character.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let Some(&[start, next]) = self.lines.get(line..).and_then(<[_]>::first_chunk) else {
            return self.lines[self.lines.len() - 1] - 1;
        };
        let units = self.units(start) + column.min(u32::MAX as usize / 2);
        let offset = self.convert(units, |mark| mark.units, |mark| mark.bytes);
        offset.min(next - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Encoding;

    #[test]
    fn each_word_is_found_where_it_was_typed() {
        let pieces = [
            "a",
            "é",
            "e\u{301}",
            "a\u{301}\u{323}",
            "\u{301}",
            "😀",
            "\u{2126}",
            "\u{958}",
            "\u{1112}\u{1161}\u{11ab}",
            "\u{2f800}",
            " ",
            "\r\n",
            "\n",
        ];
        for seed in 0..500 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut some = || String::from_iter((0..9).map(|_| rng.choice(pieces).unwrap()));
            let before = some();
            let typed = format!("{before}|{}", some());
            let file = Encoding::default().decode("f", typed.as_bytes()).unwrap();
            let on_line = before.rsplit('\n').next().unwrap();
            let place = (before.matches('\n').count(), on_line.encode_utf16().count());
            let (ruler, offset) = (Ruler::new(&file), file.text.find('|').unwrap());
            assert_eq!(ruler.position(offset), place, "{typed:?}");
            assert_eq!(ruler.offset(place.0, place.1), offset, "{typed:?}");
            assert_eq!(ruler.offset(99, 99), file.text.len());
        }
    }
}
