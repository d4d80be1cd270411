//! A sparse LU factorisation of the basis, with one eta vector for each pivot since.

/// Smaller values are taken for rounding noise.
const NOISE: f64 = 1e-13;
const SMALLEST_PIVOT: f64 = 1e-9;
/// A pivot is at least this share of the largest value in its column.
const STABILITY: f64 = 0.1;
const NONE: u32 = u32::MAX;

type Term = (u32, f64);

/// Sparse vectors, each tied to a row and a pivot value.
#[derive(Clone, Default)]
struct Etas {
    heads: Vec<Head>,
    terms: Vec<Term>,
}

#[derive(Clone, Copy)]
struct Head {
    row: u32,
    start: u32,
    end: u32,
    inverse_pivot: f64,
}

impl Etas {
    fn push(&mut self, row: u32, pivot: f64, terms: impl Iterator<Item = Term>) {
        let start = self.terms.len() as u32;
        self.terms.extend(terms);
        let end = self.terms.len() as u32;
        if start < end || pivot != 1.0 {
            self.heads.push(Head {
                row,
                start,
                end,
                inverse_pivot: 1.0 / pivot,
            });
        }
    }

    fn terms(&self, head: &Head) -> &[Term] {
        &self.terms[head.start as usize..head.end as usize]
    }

    /// Divides each row by its pivot and subtracts it from the rows of its terms. Returns the work.
    fn scatter<'a>(&self, heads: impl Iterator<Item = &'a Head>, values: &mut [f64]) -> usize {
        let mut work = self.heads.len();
        for head in heads {
            let value = &mut values[head.row as usize];
            if value.abs() <= NOISE {
                *value = 0.0;
                continue;
            }
            *value *= head.inverse_pivot;
            let value = *value;
            for &(row, factor) in self.terms(head) {
                values[row as usize] -= factor * value;
            }
            work += 8 + self.terms(head).len();
        }
        work
    }

    /// The transpose of `scatter` over all the vectors.
    fn gather(&self, values: &mut [f64]) -> usize {
        for head in self.heads.iter().rev() {
            let term = |&(row, factor): &Term| factor * values[row as usize];
            let (pairs, rest) = self.terms(head).as_chunks::<2>();
            let start = (rest.first().map_or(0.0, term), 0.0);
            let sums =
                (pairs.iter()).fold(start, |sums, [a, b]| (sums.0 + term(a), sums.1 + term(b)));
            let value = &mut values[head.row as usize];
            *value = (*value - sums.0 - sums.1) * head.inverse_pivot;
        }
        self.terms.len() + 4 * self.heads.len()
    }
}

/// The part of the matrix that is not yet eliminated.
struct Kernel {
    rows: Vec<Vec<Term>>,
    columns: Vec<Vec<u32>>,
    /// Columns and rows that had one entry when they were last changed.
    lone_columns: Vec<u32>,
    lone_rows: Vec<u32>,
    open_columns: Vec<u32>,
    /// For each column, its place in the row that is being changed.
    places: Vec<u32>,
    work: usize,
}

impl Kernel {
    fn value(&self, row: u32, column: u32) -> f64 {
        let term = self.rows[row as usize].iter().find(|term| term.0 == column);
        term.map_or(0.0, |term| term.1)
    }

    /// The shortest row that is a stable pivot for the column.
    fn stable_row(&self, column: u32) -> Option<u32> {
        let rows = self.columns[column as usize].iter().copied();
        let size = |row: u32| self.value(row, column).abs();
        let least = (STABILITY * rows.clone().map(size).fold(0.0, f64::max)).max(SMALLEST_PIVOT);
        let mut best: Option<u32> = None;
        for row in rows {
            let length = |row: u32| self.rows[row as usize].len();
            if best.is_none_or(|best| length(row) < length(best)) && size(row) >= least {
                best = Some(row);
            }
        }
        best
    }

    /// A row and a column whose elimination fills in little.
    fn next_pivot(&mut self) -> Option<(u32, u32)> {
        while let Some(column) = self.lone_columns.pop() {
            if let [row] = self.columns[column as usize][..]
                && self.value(row, column).abs() >= SMALLEST_PIVOT
            {
                return Some((row, column));
            }
        }
        while let Some(row) = self.lone_rows.pop() {
            if let [(column, value)] = self.rows[row as usize][..]
                && value.abs() >= 1e-3
            {
                return Some((row, column));
            }
        }
        loop {
            let length = |column: u32| self.columns[column as usize].len();
            self.open_columns.retain(|&column| length(column) > 0);
            self.work += 2 * self.open_columns.len();
            let open = self.open_columns.iter().enumerate();
            let (at, &column) = open.min_by_key(|&(_, &column)| length(column))?;
            match self.stable_row(column) {
                Some(row) => return Some((row, column)),
                None => self.open_columns.swap_remove(at),
            };
        }
    }

    /// Returns the pivot and the rest of its row, and writes the multiples taken from other rows.
    fn eliminate(&mut self, row: u32, column: u32, multiples: &mut Vec<Term>) -> (f64, Vec<Term>) {
        let pivot = self.value(row, column);
        let mut rest = std::mem::take(&mut self.rows[row as usize]);
        rest.retain(|term| term.0 != column);
        for other in std::mem::take(&mut self.columns[column as usize]) {
            if other == row {
                continue;
            }
            let multiple = self.value(other, column) / pivot;
            multiples.push((other, multiple));
            let terms = &mut self.rows[other as usize];
            terms.retain(|term| term.0 != column);
            for (place, term) in (0..).zip(terms.iter()) {
                self.places[term.0 as usize] = place;
            }
            for &(column, value) in &rest {
                match terms.get_mut(self.places[column as usize] as usize) {
                    Some(term) if term.0 == column => term.1 -= multiple * value,
                    _ => {
                        terms.push((column, -multiple * value));
                        self.columns[column as usize].push(other);
                    }
                }
            }
            self.work += 20 + 5 * terms.len();
            if terms.len() == 1 {
                self.lone_rows.push(other);
            }
        }
        for &(column, _) in &rest {
            let rows = &mut self.columns[column as usize];
            rows.retain(|&other| other != row);
            if rows.len() == 1 {
                self.lone_columns.push(column);
            }
        }
        (pivot, rest)
    }
}

/// Each basic variable is known by the row that it was pivoted on.
#[derive(Clone, Default)]
pub struct Factors {
    lower: Etas,
    upper_by_row: Etas,
    upper_by_column: Etas,
    updates: Etas,
    /// The ticks that the factorisation took.
    pub work: usize,
}

impl Factors {
    /// Factorises `columns` beside a unit column for each row that `has_slack`.
    ///
    /// Also returns each column's row. A column that depends on the others has none, and each
    /// row that is left over gets a unit column.
    pub fn new<C: Iterator<Item = Term>>(
        has_slack: &[bool],
        columns: impl ExactSizeIterator<Item = C>,
    ) -> (Self, Vec<Option<u32>>) {
        let count = columns.len();
        let mut kernel = Kernel {
            rows: vec![Vec::new(); has_slack.len()],
            columns: vec![Vec::new(); count],
            lone_columns: (0..count as u32).collect(),
            lone_rows: (0..has_slack.len() as u32).collect(),
            open_columns: (0..count as u32).collect(),
            places: vec![NONE; count],
            work: 30 * has_slack.len() + 300 * count,
        };
        // Entries of the upper factor: the row, the column and the value.
        let mut upper: Vec<(u32, u32, f64)> = Vec::new();
        for (column, terms) in (0..).zip(columns) {
            for (row, value) in terms {
                if has_slack[row as usize] {
                    upper.push((row, column, value));
                } else {
                    kernel.rows[row as usize].push((column, value));
                    kernel.columns[column as usize].push(row);
                }
            }
        }
        let slacks = (0..).zip(has_slack).filter(|(_, has_slack)| **has_slack);
        let mut pivots: Vec<Term> = slacks.map(|(row, _)| (row, 1.0)).collect();
        let mut factors = Self::default();
        let mut rows_of = vec![None; count];
        let mut multiples = Vec::new();
        while let Some((row, column)) = kernel.next_pivot() {
            let (pivot, rest) = kernel.eliminate(row, column, &mut multiples);
            let is_real = |term: &Term| term.1.abs() > NOISE;
            factors
                .lower
                .push(row, 1.0, multiples.drain(..).filter(is_real));
            let rest = rest.into_iter().filter(is_real);
            upper.extend(rest.map(|(column, value)| (row, column, value)));
            pivots.push((row, pivot));
            rows_of[column as usize] = Some(row);
        }
        upper.retain_mut(|entry| rows_of[entry.1 as usize].map(|row| entry.1 = row).is_some());
        let by_row = upper.iter().map(|&(row, to, value)| (row, (to, value)));
        factors.upper_by_row = grouped(has_slack.len(), &pivots, by_row);
        let by_column = upper.iter().map(|&(row, to, value)| (to, (row, value)));
        factors.upper_by_column = grouped(has_slack.len(), &pivots, by_column);
        factors.work = kernel.work + 50 * upper.len();
        (factors, rows_of)
    }

    /// Multiplies by the inverse of the basis, and returns the work.
    pub fn solve(&self, values: &mut [f64]) -> usize {
        let upper = &self.upper_by_column;
        self.lower.scatter(self.lower.heads.iter(), values)
            + upper.scatter(upper.heads.iter().rev(), values)
            + self.updates.scatter(self.updates.heads.iter(), values)
    }

    /// Multiplies by the transpose of the inverse, and returns the work.
    pub fn solve_transposed(&self, values: &mut [f64]) -> usize {
        let upper = &self.upper_by_row;
        self.updates.gather(values)
            + upper.scatter(upper.heads.iter(), values)
            + self.lower.gather(values)
    }

    /// Replaces the basic variable of `row` by one whose solved column has these terms.
    pub fn update(&mut self, row: u32, pivot: f64, terms: impl Iterator<Item = Term>) {
        self.updates
            .push(row, pivot, terms.filter(|term| term.0 != row));
    }

    /// Whether factorising again would pay.
    pub fn is_stale(&self) -> bool {
        let count = self.updates.heads.len();
        count >= 100 || (count >= 8 && count * self.updates.terms.len() > self.work)
    }

    pub fn update_count(&self) -> usize {
        self.updates.heads.len()
    }

    /// Forgets all but the first `count` updates.
    pub fn rewind(&mut self, count: usize) {
        self.updates.heads.truncate(count);
        let end = self.updates.heads.last().map_or(0, |head| head.end);
        self.updates.terms.truncate(end as usize);
    }
}

/// One vector for each pivot, in order, from terms that are keyed by the pivot's row.
fn grouped(rows: usize, pivots: &[Term], terms: impl Iterator<Item = (u32, Term)> + Clone) -> Etas {
    let mut next = vec![0; rows];
    terms.clone().for_each(|(row, _)| next[row as usize] += 1);
    let mut etas = Etas::default();
    let mut start = 0;
    for &(row, pivot) in pivots {
        let end = start + std::mem::replace(&mut next[row as usize], start);
        if start < end || pivot != 1.0 {
            etas.heads.push(Head {
                row,
                start,
                end,
                inverse_pivot: 1.0 / pivot,
            });
        }
        start = end;
    }
    etas.terms = vec![(0, 0.0); start as usize];
    for (row, term) in terms {
        etas.terms[next[row as usize] as usize] = term;
        next[row as usize] += 1;
    }
    etas
}
