//! Maps and grids.

use std::sync::Arc;

use super::{Bulk, Held, List, Value};

/// One row of a table. The rows of a CSV file share a table; any other map has its own.
#[derive(Clone, Debug)]
pub struct Map {
    table: Arc<Table>,
    row: usize,
}

#[derive(Debug)]
struct Table {
    keys: Arc<List>,
    values: Box<[Value]>,
    /// Keys are headings, which are found whatever their case.
    headed: bool,
    /// Of the mean row.
    bulk: Bulk,
    _held: Held,
}

impl Table {
    fn new(keys: Arc<List>, values: Vec<Value>, rows: usize, headed: bool) -> Arc<Self> {
        let of_keys = keys.bulk();
        let of_values = Bulk::around(&values);
        let bulk = Bulk {
            size: (of_values.size / rows.max(1) as u32).saturating_add(of_keys.size),
            depth: of_values.depth.max(of_keys.depth),
            is_open: of_values.is_open,
        };
        Arc::new(Self {
            keys,
            _held: Held::of(&values),
            values: values.into(),
            headed,
            bulk,
        })
    }
}

fn folded(heading: &str) -> impl Iterator<Item = char> {
    let letters = heading
        .trim_end_matches(':')
        .chars()
        .flat_map(char::to_lowercase);
    letters.map(|letter| if letter == '_' { ' ' } else { letter })
}

impl Map {
    /// The keys are distinct, with a value for each. Many maps may share one list of keys.
    pub fn new(keys: Arc<List>, values: Vec<Value>) -> Self {
        debug_assert_eq!(keys.len(), values.len());
        let table = Table::new(keys, values, 1, false);
        Self { table, row: 0 }
    }

    /// A list with a map for each row of `cells`. The headings are distinct strings.
    pub fn rows(headings: Arc<List>, cells: Vec<Value>) -> Value {
        let rows = cells.len().checked_div(headings.len()).unwrap_or(0);
        let table = Table::new(headings, cells, rows, true);
        let map = |row| {
            let table = table.clone();
            Value::Map(Self { table, row })
        };
        (0..rows).map(map).collect()
    }

    /// The same for two maps only if they are one stored row, for as long as both live.
    pub fn address(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.table).addr(), self.row)
    }

    /// Whether it is a row of a table, whose keys and values are all strings.
    pub fn is_row(&self) -> bool {
        self.table.headed
    }

    pub fn keys(&self) -> &Arc<List> {
        &self.table.keys
    }

    #[inline]
    pub fn values(&self) -> &[Value] {
        let width = self.table.keys.len();
        &self.table.values[self.row * width..][..width]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.keys().iter().zip(self.values())
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        let place = self.keys().position(key).or_else(|| self.heading(key))?;
        Some(&self.values()[place])
    }

    /// The one heading that a name matches loosely.
    fn heading(&self, name: &Value) -> Option<usize> {
        let name = name.as_str().filter(|_| self.table.headed)?;
        let same = |key: &str| folded(key).eq(folded(name));
        let keys = self.keys().iter().enumerate();
        let mut matches = keys.filter(|(_, key)| key.as_str().is_some_and(same));
        let (place, _) = matches.next()?;
        matches.next().is_none().then_some(place)
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.table.bulk
    }
}

/// Cells in row-major order, each a string or `none`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    rows: usize,
    cols: usize,
    cells: Vec<Value>,
    held: Held,
}

impl Grid {
    pub fn new(rows: usize, cols: usize, cells: Vec<Value>) -> Self {
        debug_assert_eq!(rows * cols, cells.len());
        let held = Held::of(&cells);
        Self {
            rows,
            cols,
            cells,
            held,
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[Value]> {
        self.cells.chunks(self.cols.max(1))
    }

    #[inline]
    pub fn get(&self, row: i64, col: i64) -> Option<&Value> {
        let inside = (row as u64) < self.rows as u64 && (col as u64) < self.cols as u64;
        inside.then(|| &self.cells[row as usize * self.cols + col as usize])
    }
}
