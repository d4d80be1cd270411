//! Tables of 0 and 1, as spreadsheets, people and programs write them.
//!
//! A line is passed over as a title, a size or the headings only if it could not be a damaged row.

use super::Reader;
use crate::data::{self, literal, literal::Row};
use crate::matrix::Entry;
use crate::source::plural;
use crate::value::Evaluated;

fn flag(cell: &str) -> Option<bool> {
    match cell {
        "0" | "False" | "false" | "FALSE" => Some(false),
        "1" | "True" | "true" | "TRUE" => Some(true),
        // Such as numpy's `1.000e+00`, but not a row of digits.
        _ => data::decimal(&cell.replace(',', "."))
            .filter(|_| cell.contains(['.', ',', 'e', 'E']))?
            .as_int()
            .filter(|n| (0..=1).contains(n))
            .map(|n| n == 1),
    }
}

/// The cells of a line, without the empty ones at its end.
fn cut(line: &str) -> Row<'_> {
    let text = line
        .trim_end_matches([',', ';', '\t', ' '])
        .trim_start_matches(' ');
    let is_digits = match text.contains(' ') {
        true => {
            text.bytes().all(|byte| matches!(byte, b'0' | b'1' | b' '))
                && text.split(' ').any(|group| group.len() > 1)
        }
        false => text.starts_with(['0', '1']) && flag(text).is_none(),
    };
    let text = text.trim_matches('|');
    let cells = match ['\t', ';', ',', '|']
        .into_iter()
        .find(|&mark| text.contains(mark))
    {
        Some(separator) => data::fields(text, separator),
        None if is_digits => Vec::from_iter(text.matches(|letter| letter != ' ')),
        // A title that fills only the first of several cells.
        None if line.ends_with([',', '\t']) && !text.contains(['0', '1']) => vec![text],
        None => Vec::from_iter(text.split_whitespace().map(data::unquoted)),
    };
    Row { text, cells }
}

/// A line without its comment. A `#` must stand apart, since `#REF!` is a spreadsheet's cell.
fn uncommented(line: &str) -> &str {
    let start = line.trim_start();
    let is_remark = start.starts_with(['#', '%'])
        && !start
            .split([',', ';', '\t'])
            .skip(1)
            .any(|cell| flag(cell.trim()).is_some());
    if is_remark
        || ["# ", "//", "sep=", "```"]
            .iter()
            .any(|mark| start.starts_with(mark))
    {
        return "";
    }
    // Only a row's values are followed by one: a heading may hold these marks.
    let mark = line.find(['#', '%']).or_else(|| line.find("//"));
    let before = mark
        .map(|at| &line[..at])
        .filter(|before| before.ends_with([' ', '\t']));
    let is_row = |before: &&str| cut(before).cells.last().copied().and_then(flag).is_some();
    before.filter(is_row).unwrap_or(line)
}

fn is_record(row: &Row) -> bool {
    let flags = row.cells.iter().filter(|cell| flag(cell).is_some());
    flags.count() * 2 >= row.cells.len() && row.cells.first() != Some(&"")
}

/// Words, where a damaged row such as `O110` has mostly digits.
fn is_title(row: &Row) -> bool {
    let letters = |text: &str| text.matches(char::is_alphabetic).count();
    let is_word = |cell: &&str| letters(cell) > cell.matches(['0', '1']).count().max(1);
    row.cells
        .iter()
        .any(|cell| is_word(cell) && flag(cell).is_none())
        && row.cells.iter().filter(|cell| flag(cell).is_some()).count() <= 1
}

/// Whether the cells count up from 0 or from 1, as the columns and rows of a data frame do.
fn are_numbered<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from = |first: usize| {
        (first..)
            .zip(cells.clone())
            .all(|(n, cell)| cell.parse() == Ok(n))
    };
    counts_from(0) || counts_from(1)
}

fn are_distinct<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    cells.all(|cell| seen.insert(cell))
}

fn is_headings(row: &Row) -> bool {
    let cells = row.cells.iter().copied();
    let has_flag = cells.clone().any(|cell| flag(cell).is_some());
    if row.cells.first() == Some(&"") {
        // A corner, unless it is a row's first cell that is missing.
        return !cells.clone().skip(1).all(|cell| flag(cell).is_some())
            || are_numbered(cells.skip(1));
    }
    if has_flag && are_numbered(cells.clone()) {
        return row.cells.iter().any(|cell| flag(cell).is_none());
    }
    // Marks such as `x . x`, and numbers such as `2 0 3`, are a row in another notation.
    let is_marks =
        cells.clone().all(|cell| cell.chars().count() == 1) && !are_distinct(cells.clone());
    let is_numbers = has_flag && cells.clone().all(|cell| data::decimal(cell).is_some());
    !is_record(row) && !is_marks && !is_numbers && (!has_flag || are_distinct(cells))
}

/// Whether a line holds nothing but the width, the height or both.
fn is_size(row: &Row, width: usize, height: usize) -> bool {
    let sizes = row
        .text
        .split([' ', '\t', ',', ';', 'x'])
        .filter(|size| !size.is_empty());
    let sizes: Result<Vec<usize>, _> = sizes.map(str::parse).collect();
    let could_be_row =
        row.cells.len() == width && row.cells.iter().all(|cell| flag(cell).is_some());
    !could_be_row
        && !row.text.starts_with('0')
        && sizes.is_ok_and(|sizes| {
            [&[width][..], &[height], &[height, width], &[width, height]].contains(&&sizes[..])
        })
}

impl<'a> Reader<'a> {
    pub(super) fn table(&mut self) -> Evaluated<()> {
        if !literal::is_literal(self.text) {
            let lines = self.text.lines().map(uncommented);
            // Rules, as under the headings of a Markdown table, are blank too.
            let is_blank = |line: &&str| {
                line.chars().all(|mark| ",;\t |".contains(mark))
                    || line.contains("--") && line.chars().all(|mark| "-+:| ".contains(mark))
            };
            let lines = lines.filter(|line| !is_blank(line));
            let lines = Vec::from_iter(lines);
            return self.rows(lines.len(), &|at| cut(lines[at]));
        }
        let rows = literal::rows(
            self.text,
            literal::Flat::Unknown,
            self.inputs.limits.entries,
        );
        let rows = rows.map_err(|flaw| self.error(flaw.part, flaw.message, literal::Flaw::HELP))?;
        self.rows(rows.len(), &|at| match &rows[at] {
            Row { cells, .. } if cells.len() == 1 => cut(cells[0]),
            row => row.clone(),
        })
    }

    /// Rows are cut when they are needed, since all their cells would take much memory.
    fn rows(&mut self, count: usize, row: &dyn Fn(usize) -> Row<'a>) -> Evaluated<()> {
        let last = count.checked_sub(1).map_or(Vec::new(), |at| row(at).cells);
        let width = last.len();
        // Two rows that are numbered from 0 look as if they had no names.
        let may_have_names = count <= 3 || last.first().copied().and_then(flag).is_none();
        let is_above_table = |at: usize| {
            let own = row(at);
            let next = row(at + 1);
            let height = count - at - 1 - usize::from(is_headings(&next));
            // Headings lack one cell if they have no corner above the rows' names.
            let lacks_corner = own.cells.len() + 1 == width && may_have_names;
            let is_narrow = own.cells.len() < width && (own.cells.len() == 1 || !lacks_corner);
            let is_label = own.cells.len() == 1
                && own.text.starts_with(char::is_alphabetic)
                && flag(own.text).is_none()
                && own.text.chars().count() != width;
            is_label && is_narrow
                || is_size(&own, width, height)
                || is_title(&own) && (is_narrow || own.cells.len() > width || is_headings(&next))
        };
        let first = (0..count.saturating_sub(1))
            .take_while(|&at| is_above_table(at))
            .count();
        let top = (first < count).then(|| row(first));
        let has_headings = top.as_ref().is_some_and(is_headings);
        let body = first + usize::from(has_headings)..count;
        let Some(top) = top.filter(|_| !body.is_empty()) else {
            return Err(self.error(
                self.text.trim().lines().next().unwrap_or(&self.text[..0]),
                "this file has no rows of 0 and 1",
                "write one for each option, or check `--from`",
            ));
        };

        let names = body
            .clone()
            .map(|at| row(at).cells.first().copied().unwrap_or_default());
        let is_name = |cell: &str| cell.starts_with(char::is_alphabetic) && flag(cell).is_none();
        let has_corner = !has_headings || top.cells.len() == width;
        let has_row_names = match top.cells.first() {
            Some(&"") => has_headings,
            _ if !has_corner && are_numbered(names.clone()) => top.cells.len() + 1 == width,
            _ if width < 2 || !has_headings && body.len() < 2 => false,
            _ => names.clone().all(is_name) && are_distinct(names),
        };
        let skipped = usize::from(has_row_names && (has_corner || top.cells[0].is_empty()));
        let headings = &top.cells[skipped..];
        self.within(headings.len(), self.inputs.limits.items, "items", top.text)?;
        for heading in headings {
            self.matrix.add_item(self.usual);
            self.names.item_spans.push(self.span(heading));
            self.names
                .items
                .extend(has_headings.then(|| heading.to_string()));
        }
        for Row { text, mut cells } in body.map(row) {
            if has_row_names && !cells.is_empty() {
                self.names
                    .options
                    .push(cells.remove(0).trim_end_matches(':').into());
            }
            self.add_row(&cells, text, top.text)?;
        }
        Ok(())
    }

    /// `top` is the first row of the table.
    fn add_row(&mut self, cells: &[&str], text: &str, top: &str) -> Evaluated<()> {
        let width = self.matrix.item_count();
        if cells.len() != width {
            let found = plural(cells.len() as u64, "cell");
            let message = format!("this row has {found}, and the first has {width}");
            let help = "give every row a 0 or a 1 for each item; a line of sizes must fit the rows";
            return Err(self
                .error(text, message, help)
                .label(self.span(top), "the first"));
        }
        let mut entries = Vec::new();
        for (item, cell) in (0..).zip(cells) {
            let Some(is_set) = flag(cell) else {
                let help =
                    "write 0 or 1, or remove the column if it is no item; headings must all differ";
                return Err(self.error(cell, "this is neither 0 nor 1", help));
            };
            entries.extend(is_set.then(|| Entry::plain(item)));
        }
        self.add_option(&entries, text)
    }
}
