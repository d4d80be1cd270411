//! Keeps tables: a column that the author lined up on half its rows is lined up on all of them.
//!
//! Afterwards a column is either padded and true on every row, or not padded at all. So a second run
//! picks the same columns, or leaves out one that needed no padding.

use std::collections::BTreeMap;

use super::page::{Cell, Line};
use super::scan::{Word, column_after};
use crate::syntax::Rule;

pub fn pad_tables(lines: &mut [Line]) {
    for paragraph in lines.chunk_by_mut(|_, next| !next.follows_blank) {
        let code = paragraph.iter_mut().filter(|line| !line.is_comment());
        let mut rows = Vec::from_iter(code.map(Row::new));
        for table in rows.chunk_by_mut(|a, b| a.kind() == b.kind()) {
            if table.len() > 1 && table.iter().any(Row::is_padded) {
                for column in columns(table).values() {
                    pad(table, column);
                }
            }
        }
        let comments = rows.iter().enumerate().filter_map(|(number, row)| {
            let last = row.line.cells.len() - 1;
            (row.word(last).rule == Rule::COMMENT).then_some((number, last))
        });
        let comments = Vec::from_iter(comments);
        pad(&mut rows, &comments);
    }
}

/// A line, which is padded from left to right.
struct Row<'l, 'a> {
    line: &'l mut Line<'a>,
    /// How many of its cells are settled, and the column after those.
    settled: (usize, usize),
}

/// A row and one of its cells.
type Member = (usize, usize);

/// Where a cell stands within one pair of brackets, or outside all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Level {
    commas: usize,
    /// Since the last comma.
    spaces: usize,
    /// Since the last space.
    brackets: usize,
}

/// The cells that correspond from row to row. The keys rise along every row.
fn columns(table: &[Row]) -> BTreeMap<(Vec<Level>, Option<Rule>), Vec<Member>> {
    let mut columns = BTreeMap::<_, Vec<Member>>::new();
    for (number, row) in table.iter().enumerate() {
        let mut path = vec![Level::default()];
        let mut is_first = true;
        for (index, &Cell { space, word }) in row.line.cells.iter().enumerate() {
            let Some(level) = path.last_mut().filter(|_| word.rule != Rule::COMMENT) else {
                break;
            };
            if space > 0 {
                (level.spaces, level.brackets) = (level.spaces + 1, 0);
            }
            let mut next = *level;
            if space > 0 || is_first && row.number_at(index).is_some() {
                let key = (path.clone(), landmark(word));
                columns.entry(key).or_default().push((number, index));
            }
            is_first = word.opens();
            path.pop();
            if word.opens() {
                next.brackets += 1;
                path.extend([next, Level::default()]);
            } else if !word.closes() {
                if word.rule == Rule::comma {
                    (next.commas, next.spaces) = (next.commas + 1, 0);
                }
                path.push(next);
            }
        }
    }
    columns
}

/// The rule of a word that lines up only with its like. Any value lines up with any other.
fn landmark(word: Word) -> Option<Rule> {
    use Rule::{constant, minus, name, number, string};
    let is_value = word.opens() || matches!(word.rule, name | number | string | constant | minus);
    (!is_value).then_some(word.rule)
}

/// Lines a column up by its left edge, or numbers by their right, if that is how it was typed.
fn pad(rows: &mut [Row], column: &[Member]) {
    let left = Some(vec![0; column.len()]);
    let right = Option::<Vec<usize>>::from_iter(
        column.iter().map(|&(row, cell)| rows[row].number_at(cell)),
    );
    // Each is the distance of the edge from the start of each cell. The last wins a tie.
    let edges = [right, left].into_iter().flatten();
    let best = edges
        .map(|edges| (lined_up(rows, column, &edges), edges))
        .max_by_key(|(count, _)| *count);
    let Some((_, edges)) = best.filter(|(count, _)| 2 * count >= column.len()) else {
        return;
    };
    let places = column.iter().zip(edges);
    let places = Vec::from_iter(places.map(|(&(row, cell), edge)| rows[row].start_of(cell) + edge));
    let furthest = places.iter().copied().max().unwrap_or(0);
    for (&(row, cell), place) in column.iter().zip(places) {
        rows[row].line.cells[cell].space += furthest - place;
    }
}

/// The most cells whose edges were typed in one column. Without padding that is chance, and counts
/// for nothing.
fn lined_up(rows: &[Row], column: &[Member], edges: &[usize]) -> usize {
    let mut spaces = BTreeMap::<usize, Vec<usize>>::new();
    for (&(row, cell), edge) in column.iter().zip(edges) {
        let word = rows[row].word(cell);
        let place = word.column + edge;
        spaces.entry(place).or_default().push(word.space);
    }
    // A space that is left out, as in `let ab=1` over `let a = 2`, is no padding.
    let usual = (column.first()).map_or(0, |&(row, cell)| rows[row].line.cells[cell].space.min(1));
    let padded = spaces
        .values()
        .filter(|own| own.iter().any(|&space| space != own[0]))
        .filter(|own| own.iter().any(|&space| space > usual));
    padded.map(Vec::len).max().unwrap_or(0)
}

impl<'l, 'a> Row<'l, 'a> {
    fn new(line: &'l mut Line<'a>) -> Self {
        let settled = (0, line.indent);
        Self { line, settled }
    }

    fn word(&self, cell: usize) -> Word<'a> {
        self.line.cells[cell].word
    }

    /// What the rows of one table share: the indent, and for statements the keyword.
    fn kind(&self) -> (usize, Option<Rule>) {
        match (self.line.indent, self.word(0).rule) {
            (0, Rule::kw_param) => (0, Some(Rule::kw_let)),
            (0, keyword) => (0, Some(keyword)),
            (indent, _) => (indent, None),
        }
    }

    /// Whether any word was typed with other space before it than it would get.
    fn is_padded(&self) -> bool {
        let rest = &self.line.cells[1..];
        self.word(0).space != self.line.indent || rest.iter().any(|own| own.word.space != own.space)
    }

    /// The width of the number that starts at this cell, with its sign.
    fn number_at(&self, cell: usize) -> Option<usize> {
        let sign = usize::from(self.word(cell).rule == Rule::minus);
        let digits = self.line.cells.get(cell + sign)?.word;
        (digits.rule == Rule::number).then(|| sign + digits.width())
    }

    /// The column in which a cell starts. Those before it are settled.
    fn start_of(&mut self, cell: usize) -> usize {
        let (count, column) = self.settled;
        let before = self.line.cells[count..cell].iter();
        let column = before.fold(column, |at, own| {
            column_after(at + own.space, own.word.text)
        });
        self.settled = (cell, column);
        column + self.line.cells[cell].space
    }
}
