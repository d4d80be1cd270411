//! Tells which of a table's first rows holds its headings.
//!
//! Titles, comments and details may stand above the headings, and are passed over. But a row of
//! headings may look like any of those, and then the first record would be taken for the headings
//! and lost. So a row is passed over only if the row that takes its place does not look like the
//! records below it. Where that leaves doubt, the user is told.

use super::field::{Field, filled};
use super::number::any_reading;

/// Details that are as wide as the table end within this many rows.
const MOST_DETAILS: usize = 12;
/// A cell with more words than this is a sentence, and no heading.
const LONGEST_HEADING: usize = 5;

/// One of the first rows that are not blank.
pub struct Sampled<'a> {
    pub fields: Vec<Field<'a>>,
    pub after_gap: bool,
}

pub struct Found {
    /// The row of headings.
    pub row: usize,
    pub doubt: Option<Doubt>,
}

pub enum Doubt {
    /// This row is passed over, and may be the headings.
    Title(usize),
    /// The headings may be a record.
    Headings,
}

/// `text` is what the fields' places point into.
pub fn find(sample: &[Sampled], text: &str) -> Found {
    let usual = usual_fill(sample);
    let is_plain = |row: &Sampled| row.is_full(usual) && !row.is_remark() && !row.is_label();
    let first = sample.iter().position(is_plain).unwrap_or(0);
    if let Some(found) = after_details(sample, first, usual) {
        return found;
    }
    let likeness = likeness(&sample[first], &sample[first + 1..]);
    let Some(rival) = rival(sample, first, usual, text) else {
        let is_doubtful = likeness == Likeness::Record && sample[first].fields[0].is_filled();
        return Found {
            row: first,
            doubt: is_doubtful.then_some(Doubt::Headings),
        };
    };
    let row = &sample[rival];
    let is_apart = sample[rival + 1].after_gap;
    let is_lone = filled(&row.fields) == 1 && usual > 1;
    // Such a row is more often a title than not, so it takes more to show otherwise.
    let is_title_like = is_apart
        || is_lone
        || row.is_label() && !row.is_all_labels()
        || row.is_remark() && usual == 1
        || row.cells().any(|cell| Shape::of(cell) == Shape::Figure);
    // A column with no heading may hold anything, so a record is known by the others.
    let is_named = |column| !row.cell(column).is_empty();
    let likeness = match likeness_in(&sample[first], &sample[first + 1..], &is_named) {
        Likeness::Record if !is_title_like => Likeness::Record,
        _ => likeness,
    };
    let is_headings = match likeness {
        Likeness::Headings => false,
        Likeness::Unlike => row.is_all_labels() && usual > 1,
        Likeness::Alike => !is_title_like,
        Likeness::Record => !is_lone || usual == 2,
    };
    let is_doubtful = match likeness {
        Likeness::Headings => false,
        Likeness::Unlike => !is_title_like && usual > 1,
        Likeness::Alike => !is_apart,
        Likeness::Record => true,
    };
    Found {
        row: if is_headings { rival } else { first },
        doubt: (is_doubtful && !is_headings).then_some(Doubt::Title(rival)),
    }
}

/// How many cells are filled in the row that holds the median cell.
fn usual_fill(sample: &[Sampled]) -> usize {
    let mut counts = Vec::from_iter(sample.iter().map(|row| filled(&row.fields)));
    counts.sort_unstable();
    let mut left = counts.iter().sum::<usize>() / 2;
    let usual = counts.into_iter().find(|&count| {
        left = left.saturating_sub(count);
        left == 0
    });
    usual.unwrap_or(0)
}

/// The row above `first` that could best be the headings, if any could.
fn rival(sample: &[Sampled], first: usize, usual: usize, text: &str) -> Option<usize> {
    let could_head = |row: &Sampled| {
        let words = |cell: &str| cell.split_whitespace().count();
        // The commas of a sentence have spaces after them, unlike those of the table.
        let is_sentence = row.is_spaced(text) && !sample[first].is_spaced(text);
        let is_wide = match filled(&row.fields) {
            1 if usual > 1 => words(row.cell(0)) == 1 || usual == 2 && row.fields.len() == 2,
            count => 2 * count >= usual,
        };
        is_wide && !is_sentence && row.cells().all(|cell| words(cell) <= LONGEST_HEADING)
    };
    let candidates = (0..first).filter(|&at| could_head(&sample[at]));
    candidates.min_by_key(|&at| {
        let row = &sample[at];
        let is_aside = row.is_remark() || row.is_label();
        (std::cmp::Reverse(filled(&row.fields)), is_aside)
    })
}

/// Details above a table may be as wide as it is. A gap ends them, and only then do words stand
/// over a column of numbers.
fn after_details(sample: &[Sampled], first: usize, usual: usize) -> Option<Found> {
    let mut nearby = first + 1..sample.len().min(first + MOST_DETAILS);
    let next = nearby.find(|&at| sample[at].after_gap)?;
    let row = &sample[next];
    let details = &sample[first + 1..next];
    let below = &sample[next + 1..];
    let mut columns = 0..row.fields.len();
    if !row.is_full(usual)
        || row.is_remark()
        || row.is_label()
        || below.first()?.after_gap
        || columns.clone().any(|column| row.has_number(column))
    {
        return None;
    }
    let heads_numbers = |column: usize| {
        row.fields[column].is_filled()
            && below.iter().all(|row| row.has_number(column))
            && (sample[first].has_number(column) || details.iter().any(|d| !d.has_number(column)))
    };
    let is_lone_title = usual == 1 && next == 1 && sample[0].cell(0).contains(' ');
    let is_sure = match columns.find(|&column| heads_numbers(column)) {
        // Without a number among the details, they may be records whose numbers are missing.
        Some(_) => sample[first..next].iter().any(Sampled::has_digit),
        None if is_lone_title => likeness(row, below) < Likeness::Alike,
        None => return None,
    };
    Some(Found {
        row: next,
        doubt: (!is_sure).then_some(Doubt::Title(first)),
    })
}

/// How much a row looks like the records below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// It has words over a column of figures.
    Headings,
    /// It is written otherwise than a column is.
    Unlike,
    Alike,
    /// It is alike, and has a figure over figures or a value that comes again.
    Record,
}

fn likeness(row: &Sampled, below: &[Sampled]) -> Likeness {
    likeness_in(row, below, &|_| true)
}

/// The same, judged by some of the columns.
fn likeness_in(row: &Sampled, below: &[Sampled], counts: &dyn Fn(usize) -> bool) -> Likeness {
    let mut least = Likeness::Record;
    let mut has_value = false;
    // A table's headings may be repeated on each of its pages.
    let below = Vec::from_iter(below.iter().filter(|other| !other.cells().eq(row.cells())));
    let is_scale = row.counts_up() && below.first().is_some_and(|next| !next.counts_up());
    for (column, cell) in row
        .cells()
        .enumerate()
        .filter(|(at, cell)| counts(*at) && !cell.is_empty())
    {
        let others = below.iter().map(|other| other.cell(column));
        let others = others.filter(|other| !other.is_empty());
        let mut shapes = others.clone().map(Shape::of);
        let shared = shapes.next().filter(|&one| shapes.all(|rest| rest == one));
        match (Shape::of(cell), shared) {
            (Shape::Figure, Some(Shape::Figure)) if is_scale => least = least.min(Likeness::Unlike),
            (Shape::Figure, Some(Shape::Figure)) => has_value = true,
            (_, Some(Shape::Figure)) => least = Likeness::Headings,
            (own, Some(shared)) if own != shared => least = least.min(Likeness::Unlike),
            _ => has_value |= others.clone().any(|other| other == cell),
        }
    }
    match least {
        Likeness::Record if !has_value => Likeness::Alike,
        _ => least,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// A number, an amount, a date or a time.
    Figure,
    /// Letters and digits, as in `t1`.
    Code,
    Capitalised,
    Other,
}

impl Shape {
    fn of(text: &str) -> Self {
        match (
            text.contains(char::is_numeric),
            text.contains(char::is_alphabetic),
        ) {
            (true, false) => Self::Figure,
            (true, true) => Self::Code,
            _ if text.starts_with(char::is_uppercase) => Self::Capitalised,
            _ => Self::Other,
        }
    }
}

impl Sampled<'_> {
    fn cell(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| &field.text)
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.text)
    }

    fn has_number(&self, column: usize) -> bool {
        any_reading(self.cell(column)).is_some()
    }

    fn has_digit(&self) -> bool {
        self.cells().any(|cell| cell.contains(char::is_numeric))
    }

    /// Whether its whole numbers go up by one, as years or days do among headings.
    fn counts_up(&self) -> bool {
        let numbers = Vec::from_iter(self.cells().filter_map(|cell| cell.parse::<u32>().ok()));
        let steps_up = |pair: &[u32]| pair[1].checked_sub(pair[0]) == Some(1);
        // Two small numbers may follow each other by chance.
        let is_run = matches!(numbers[..], [(1000..), _] | [_, _, _, ..]);
        is_run && numbers.windows(2).all(steps_up)
    }

    fn is_full(&self, usual: usize) -> bool {
        let has_blank_corner = self.cell(0).is_empty() && !self.cell(1).is_empty();
        filled(&self.fields) + usize::from(has_blank_corner) >= usual
    }

    fn is_remark(&self) -> bool {
        self.cell(0).starts_with("# ") || self.cell(0).starts_with("//")
    }

    /// Such as `Exported:` and a date.
    fn is_label(&self) -> bool {
        self.cell(0).ends_with(':') && filled(&self.fields) <= 2
    }

    fn is_all_labels(&self) -> bool {
        self.cells().all(|c| c.is_empty() || c.ends_with(':'))
    }

    /// Whether a space follows its first separator.
    fn is_spaced(&self, text: &str) -> bool {
        matches!(&self.fields[..], [a, b, ..] if text[a.place.end..b.place.start].ends_with(' '))
    }
}
