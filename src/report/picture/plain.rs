//! A picture's bare rows, for scripts and judges.

use std::borrow::Cow;

use super::canvas::{Canvas, Cell, Content};
use super::fill;
use super::overlay::SIDES;
use super::text::JOINTS;

const EMPTY: char = '.';
/// A mark with no text.
const FILLED: u8 = b'#';

impl Canvas {
    /// Writes a line for each row, with a blank line between layers.
    pub fn write_grid(&self, out: &mut String) {
        self.write_plain(true, out);
    }

    pub fn write_line(&self, out: &mut String) {
        self.write_plain(false, out);
    }

    fn write_plain(&self, break_rows: bool, out: &mut String) {
        let start = out.len();
        if !self.overlay.is_empty() || self.write_letters(break_rows, out).is_none() {
            out.truncate(start);
            self.write_words(break_rows, out);
        }
        out.push('\n');
    }

    /// The usual case, without allocating. Gives up at a cell that is not one character.
    fn write_letters(&self, break_rows: bool, out: &mut String) -> Option<()> {
        for (row, cells) in self.cells.chunks(self.columns.len()).enumerate() {
            if break_rows {
                out.push_str(self.break_before(row));
            }
            for cell in cells {
                out.push(match cell.content {
                    Content::Empty => EMPTY,
                    Content::One(label) => self.labels[label as usize].letter?,
                    Content::Several(_) => return None,
                });
            }
        }
        Some(())
    }

    fn write_words(&self, break_rows: bool, out: &mut String) {
        let words = self.words();
        let separator = if words.iter().all(|word| word.chars().count() == 1) {
            ""
        } else if words.iter().any(|word| word.contains(char::is_whitespace)) {
            "\t"
        } else {
            " "
        };
        for (row, words) in words.chunks(self.columns.len()).enumerate() {
            if row > 0 {
                out.push_str(match break_rows {
                    true => self.break_before(row),
                    false => separator,
                });
            }
            out.push_str(&words.join(separator));
        }
    }

    /// A piece with no name gets a letter that its neighbours do not have. A shade or a line shows
    /// where its cell is otherwise empty, and a note does not.
    fn words(&self) -> Vec<Cow<'_, str>> {
        let mut fills = None;
        let links = self.links();
        let overlaid = |at: usize| match (self.overlay.shades.get(&at), links.get(&at)) {
            (Some(&label), _) if !self.label_text(label).trim().is_empty() => {
                self.label_text(label).into()
            }
            (None, Some(links)) if links & SIDES != 0 => JOINTS[usize::from(links & SIDES)].into(),
            (None, None) => EMPTY.to_string().into(),
            _ => char::from(FILLED).to_string().into(),
        };
        let word = |(at, &cell): (usize, &Cell)| match self.text(cell, ",") {
            text if !text.trim().is_empty() => text,
            _ if cell.content == Content::Empty => overlaid(at),
            _ => {
                let fills = fills.get_or_insert_with(|| fill::choose(self));
                let letter = fills.get(&cell.region).map(|&fill| b'a' + fill as u8);
                char::from(letter.unwrap_or(FILLED)).to_string().into()
            }
        };
        self.cells.iter().enumerate().map(word).collect()
    }

    fn break_before(&self, row: usize) -> &'static str {
        match row {
            0 => "",
            _ if row.is_multiple_of(self.rows.len()) => "\n\n",
            _ => "\n",
        }
    }
}
