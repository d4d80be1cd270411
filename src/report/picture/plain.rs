//! A picture's bare rows, for scripts and judges.

use std::borrow::Cow;

use super::canvas::{Canvas, Cell, Content, Region, Source};
use super::fill::Parts;
use super::keys::Keys;
use super::overlay::pencilled;
use super::text::line_joint;

const EMPTY: char = '.';
/// A mark with no text.
const FILLED: char = '#';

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
    /// where its cell is otherwise empty, and a note does not. An option's shade is a part of the
    /// answer, so it hides what `show` writes.
    fn words(&self) -> Vec<Cow<'_, str>> {
        let mut fills = None;
        let links = self.links(false);
        let candidate_links = self.links(true);
        let no_keys = Keys::default();
        let overlay = &self.overlay;
        let letter = |letter: char| Cow::from(letter.to_string());
        let overlaid = |at: usize| match (overlay.shades.get(&at), links.get(&at)) {
            (Some(&label), _) if !self.label_text(label).trim().is_empty() => {
                self.label_text(label).into()
            }
            (Some(_), _) => letter(FILLED),
            _ if overlay.candidates.contains_key(&at) => {
                pencilled(&self.candidates(at, &no_keys)).into()
            }
            (None, Some(&links)) => letter(line_joint(links, 0).unwrap_or(FILLED)),
            (None, None) if candidate_links.contains_key(&at) => pencilled(&[]).into(),
            (None, None) => letter(EMPTY),
        };
        let is_hidden = |at: usize, cell: Cell| {
            cell.source == Source::Shown
                && overlay.shades.contains_key(&at)
                && !overlay.shown_shades.contains(&at)
        };
        let word = |(at, &cell): (usize, &Cell)| match self.text(cell, ",") {
            _ if cell.content == Content::Empty || is_hidden(at, cell) => overlaid(at),
            text if !text.trim().is_empty() => text,
            // Such a `show` is there for its walls.
            _ if cell.source == Source::Shown && matches!(cell.region, Region::Named(_)) => {
                overlaid(at)
            }
            _ => {
                let fills = fills.get_or_insert_with(|| Parts::of(self).fills());
                letter(fills.get(&cell.region).map_or(FILLED, |fill| fill.letter()))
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
