//! Cuts a stream into the records of `--each`, in constant memory.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::grid::{self, may_be_rule};
use super::saved_grid::{folded_field, is_comment, is_frame, is_json, is_prose};
use crate::source::{Diagnostic, Encoding, Limits, Lines, SourceFile};

/// A row with this many cells is taken for a whole grid, sound or not.
const WIDEST_ROW: usize = 70;
/// Square grids with nothing between them are cut apart once so many have gathered.
const SQUARES_HELD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// One a line.
    Text,
    /// One a line, with `#` comments.
    Expression,
    /// A line or a block of lines. If grids are square, their width says where each ends.
    Grid { is_square: bool },
}

struct Row {
    number: usize,
    text: String,
}

pub struct Records {
    name: Arc<str>,
    param: String,
    kind: RecordKind,
    lines: Lines,
    line: String,
    ready: VecDeque<Result<SourceFile, Diagnostic>>,
    /// The rows of the block being read, and how many cells the first has.
    block: Vec<Row>,
    block_bytes: usize,
    width: usize,
    /// How many rows stood before the block's first inner gap.
    band: Option<usize>,
    /// The separator and the column, in a table whose headings name the param.
    column: Option<(char, usize)>,
    /// The last title, without its digits.
    title: String,
    has_records: bool,
    /// Whether a record has carried the note on the stream's encoding.
    has_noted: bool,
    is_by_lines: bool,
    limit: usize,
}

impl Records {
    pub fn new(
        name: &str,
        param: &str,
        stream: impl Read + Send + 'static,
        kind: RecordKind,
        encoding: Encoding,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        Ok(Self {
            name: name.into(),
            param: param.into(),
            kind,
            lines: Lines::new(name, stream, encoding, limits.data_bytes)?,
            line: String::new(),
            ready: VecDeque::new(),
            block: Vec::new(),
            block_bytes: 0,
            width: 0,
            band: None,
            column: None,
            title: String::new(),
            has_records: false,
            has_noted: false,
            is_by_lines: false,
            limit: limits.list_len,
        })
    }

    /// Whether reading on needs no wait for the stream.
    pub fn is_ready(&self) -> bool {
        !self.ready.is_empty() || self.lines.is_ready()
    }

    fn emit(&mut self, first_line: usize, text: &str) {
        self.has_records = true;
        let note = self.lines.note.as_ref().filter(|_| !self.has_noted);
        let notes = Vec::from_iter(note.cloned());
        self.has_noted |= !notes.is_empty();
        self.ready.push_back(Ok(SourceFile {
            first_line,
            notes,
            ..SourceFile::new(self.name.clone(), text)
        }));
    }

    fn emit_line(&mut self, text: &str) {
        self.end_block();
        self.is_by_lines = true;
        self.emit(self.lines.number(), text);
    }

    fn take_grid_line(&mut self, line: &str, is_square: bool) {
        let bare = line.trim();
        let is_empty_row = line.contains('\t') && bare.is_empty();
        let field = |(separator, column): (char, usize)| {
            line.split(separator)
                .nth(column)
                .unwrap_or("")
                .trim()
                .trim_matches('"')
        };
        if grid::FOLDED_LENGTHS.contains(&bare.len())
            && bare.bytes().fold(true, |all, byte| {
                all & (byte.is_ascii_digit() | (byte == b'.'))
            })
        {
            self.emit_line(bare);
        } else if bare.is_empty() && !is_empty_row {
            self.take_gap(is_square);
        } else if is_comment(line) || self.is_by_lines && bare.starts_with("# ") {
            self.end_block();
        } else if let Some(column) = self.column {
            if !bare.trim_matches(column.0).is_empty() {
                self.emit_line(field(column));
            }
        } else if let Some(column) = self.column_in(line) {
            // Whatever stands above the headings is a title.
            self.block.clear();
            self.column = Some(column);
        } else if folded_field(line).is_some()
            || is_json(line)
                && bare.ends_with([']', '}'])
                && (bare.starts_with("[[") || bare.starts_with('{') || bare.len() > 2 * WIDEST_ROW)
        {
            self.emit_line(line);
        } else if self.is_rule(line) {
            // Three marks alone divide records, as in judges' files; a longer rule may be a grid's own.
            match (bare.len() == 3, is_square) {
                (true, _) => self.end_block(),
                (false, true) => self.take_gap(true),
                (false, false) if line.contains('+') => {}
                (false, false) => self.end_block(),
            }
        } else if is_prose(line)
            && (self.block.is_empty()
                || grid::width(line) != self.width
                || bare.contains(' ') != self.block[0].text.trim().contains(' '))
            && (is_square || bare.contains(|letter: char| letter.is_ascii_digit() || letter == ':'))
        {
            self.take_title(line);
        } else {
            self.take_row(line, is_square);
        }
    }

    fn is_rule(&self, line: &str) -> bool {
        let could_be_row = || match self.block.first() {
            _ if line.contains(['+', '=']) || !line.is_ascii() => false,
            Some(first) => {
                grid::width(line) == self.width
                    && (line.contains("- -") || first.text.contains('-'))
            }
            None => line.contains("- -"),
        };
        is_frame(line) || may_be_rule(line) && !could_be_row()
    }

    fn take_title(&mut self, line: &str) {
        let title = line.replace(|letter: char| letter.is_ascii_digit(), "");
        // Among one-line records, stray words are a bad record unless they repeat a title.
        if self.is_by_lines && title != self.title {
            return self.emit_line(line);
        }
        // A table's title may be followed by a row of bare separators.
        self.block.pop_if(|row| {
            !self.has_records
                && self.block_bytes == row.text.len() + 1
                && row.text.trim_matches([',', ';']).is_empty()
        });
        self.end_block();
        self.title = title;
    }

    /// The separator and the column, if the line is the headings of a table that names the param.
    fn column_in(&self, line: &str) -> Option<(char, usize)> {
        let is_param = |heading: &str| {
            heading
                .trim()
                .trim_matches('"')
                .eq_ignore_ascii_case(&self.param)
        };
        let mut separators = [',', ';', '\t']
            .into_iter()
            .filter(|&separator| !self.has_records && line.contains(separator));
        separators
            .find_map(|separator| Some((separator, line.split(separator).position(is_param)?)))
    }

    fn take_row(&mut self, line: &str, is_square: bool) {
        let width = grid::width(line);
        if width >= WIDEST_ROW && is_square {
            return self.emit_line(line);
        }
        if self.holds_a_count() && width > self.width {
            self.block.clear();
        }
        if self.block.is_empty() {
            self.width = width;
            self.block_bytes = 0;
        }
        self.block_bytes += line.len() + 1;
        self.block.push(Row {
            number: self.lines.number(),
            text: line.into(),
        });
        if is_square && self.block.len() == SQUARES_HELD * self.width
            || self.block_bytes > self.limit
        {
            self.end_block();
        }
    }

    /// Whether the file so far is one short number: the count of records that judges put first.
    fn holds_a_count(&self) -> bool {
        let is_count =
            |text: &str| text.len() < 8 && !text.starts_with('0') && text.parse::<u32>().is_ok();
        !self.has_records && matches!(&self.block[..], [only] if is_count(only.text.trim()))
    }

    /// A blank line or a rule ends a block, unless it falls between the bands of a square.
    fn take_gap(&mut self, is_square: bool) {
        let rows = self.block.len();
        if rows == 0 || self.holds_a_count() {
            return;
        }
        let band = *self.band.get_or_insert(rows);
        let is_inner = rows < self.width
            && band * band <= 2 * self.width
            && self.width.is_multiple_of(band)
            && rows.is_multiple_of(band);
        if !(is_square && is_inner) {
            self.end_block();
        }
    }

    /// Whether each row is a small grid: its few symbols could not fill a larger one.
    fn rows_are_grids(&self) -> bool {
        let letters = self.block.iter().flat_map(|row| row.text.chars());
        let symbols = rustc_hash::FxHashSet::from_iter(
            letters.filter(|letter| letter.is_alphanumeric() && *letter != '0'),
        );
        let is_few = symbols.len() <= self.width.isqrt()
            && !(symbols.is_empty() && self.block.len() == self.width);
        self.width >= 16 && grid::is_square(self.width) && is_few
    }

    fn end_block(&mut self) {
        self.band = None;
        if self.block.is_empty() || self.holds_a_count() {
            return self.block.clear();
        }
        let is_square = self.kind == RecordKind::Grid { is_square: true };
        let height = match self.block.len() {
            _ if is_square && self.rows_are_grids() => 1,
            rows if is_square && rows.is_multiple_of(self.width) => self.width,
            rows => rows,
        };
        self.is_by_lines = height == 1;
        for rows in std::mem::take(&mut self.block).chunks(height) {
            // Lines that were passed over stay as blank ones, so that errors have their line numbers.
            let mut text = String::new();
            let mut number = rows[0].number;
            for row in rows {
                text.extend(std::iter::repeat_n(
                    '\n',
                    row.number - std::mem::replace(&mut number, row.number),
                ));
                text.push_str(&row.text);
            }
            self.emit(rows[0].number, &text);
        }
    }
}

impl Iterator for Records {
    type Item = Result<SourceFile, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peek();
        self.ready.pop_front()
    }
}

impl Records {
    pub fn peek(&mut self) -> Option<&Result<SourceFile, Diagnostic>> {
        while self.ready.is_empty() {
            let mut line = std::mem::take(&mut self.line);
            match (self.lines.read(&mut line), self.kind) {
                (Err(error), _) => {
                    self.end_block();
                    self.ready.push_back(Err(error));
                }
                (Ok(false), _) => {
                    self.end_block();
                    break;
                }
                (_, RecordKind::Grid { is_square }) => self.take_grid_line(&line, is_square),
                _ if line.trim().is_empty() => {}
                (_, RecordKind::Expression) if line.trim_start().starts_with('#') => {}
                _ => self.emit_line(&line),
            }
            self.line = line;
        }
        self.ready.front()
    }
}
