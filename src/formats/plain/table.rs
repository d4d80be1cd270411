//! Tables of 0 and 1, as spreadsheets and Python write them.

use super::Reader;
use crate::data;
use crate::matrix::Entry;
use crate::value::Evaluated;

fn flag(cell: &str) -> Option<bool> {
    match cell {
        "0" | "False" | "false" | "FALSE" => Some(false),
        "1" | "True" | "true" | "TRUE" => Some(true),
        // Such as numpy's `1.000e+00`, but not a row of digits.
        _ => data::decimal(cell)
            .filter(|_| cell.contains(['.', 'e', 'E']))?
            .as_int()
            .filter(|n| (0..=1).contains(n))
            .map(|n| n == 1),
    }
}

fn cells(row: &str) -> Vec<&str> {
    match [',', ';', '\t']
        .into_iter()
        .find(|&separator| row.contains(separator))
    {
        Some(separator) => row
            .split(separator)
            .map(|cell| cell.trim().trim_matches(['"', '\'']))
            .collect(),
        None if row.bytes().all(|byte| matches!(byte, b'0' | b'1' | b' '))
            && row.split(' ').any(|group| group.len() > 1)
            || !row.contains(' ') && row.starts_with(['0', '1']) && flag(row).is_none() =>
        {
            row.split_inclusive(|_| true)
                .filter(|cell| *cell != " ")
                .collect()
        }
        None => row.split_whitespace().collect(),
    }
}

impl Reader<'_> {
    pub(super) fn table(&mut self) -> Evaluated<()> {
        // In a Python list or array, brackets end the rows and lines do not.
        let is_bracketed = self.text.trim_start().starts_with('[');
        let rows = self.text.split(if is_bracketed { ']' } else { '\n' });
        let rows = rows.map(|row| {
            if is_bracketed {
                row.trim_matches(|letter: char| letter.is_whitespace() || "[,".contains(letter))
            } else {
                row.trim_matches(' ')
            }
        });
        let mut rows = rows
            .filter(|row| {
                !row.trim_matches([',', ';', '\t']).is_empty()
                    && !row.starts_with("# ")
                    && !row.starts_with("sep=")
                    && !row.starts_with("```")
            })
            .peekable();
        // A title is one cell of words, above a row of several.
        let is_title = |row: &&str| {
            cells(row).iter().filter(|cell| !cell.is_empty()).count() == 1
                && row.contains(char::is_alphabetic)
                && flag(row).is_none()
        };
        let is_wide = rows
            .clone()
            .find(|row| !is_title(row))
            .is_some_and(|row| cells(row).len() > 1);
        while is_wide && rows.next_if(is_title).is_some() {}
        let &first = rows.peek().ok_or_else(|| {
            self.error(
                &self.text[..0],
                "this file has no rows",
                "write a row of 0 and 1 for each option",
            )
        })?;
        let mut headings = cells(first);
        while headings.pop_if(|heading| heading.is_empty()).is_some() {}
        let has_row_names = headings.first() == Some(&"");
        let headings = &headings[usize::from(has_row_names)..];
        // pandas numbers the columns when they have no names.
        let is_numbered = headings.len() > 2
            && headings
                .iter()
                .enumerate()
                .all(|(at, heading)| heading.parse() == Ok(at));
        let has_headings = has_row_names
            || is_numbered
            || headings
                .iter()
                .filter(|heading| flag(heading).is_none())
                .count()
                * 2
                > headings.len();
        self.within(headings.len(), self.inputs.limits.items, "items", first)?;
        for heading in headings {
            self.matrix.add_item(self.usual);
            self.names.item_spans.push(self.span(heading));
            self.names
                .items
                .extend(has_headings.then(|| heading.to_string()));
        }
        for row in rows.skip(has_headings.into()) {
            let mut cells = cells(row);
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if has_row_names && !cells.is_empty() {
                self.names.options.push(cells.remove(0).into());
            }
            if cells.len() != headings.len() {
                let message = format!(
                    "this row has {} cells, and the first has {}",
                    cells.len(),
                    headings.len()
                );
                return Err(self.error(row, message, "give every row a 0 or a 1 for each item"));
            }
            let mut entries = Vec::new();
            for (item, cell) in (0..).zip(cells) {
                if flag(cell).ok_or_else(|| {
                    self.error(
                        cell,
                        "this is neither 0 nor 1",
                        "only the first row may hold headings",
                    )
                })? {
                    entries.push(Entry::plain(item));
                }
            }
            self.add_option(&entries, row)?;
        }
        Ok(())
    }
}
