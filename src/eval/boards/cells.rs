//! What a grid holds, and where. These run once for each record of a batch.

use crate::value::{Distinct, Grid, Point, Seq, Value};

/// The positions of a grid, or only of the cells that hold one of `wanted`.
pub fn cells(grid: &Grid, wanted: Option<Seq>) -> Value {
    let mut set = CellSet::default();
    // The other forms of a list hold numbers, which no cell is.
    if let Some(Seq::Values(wanted)) = wanted {
        wanted.iter().for_each(|cell| set.insert(cell));
    }
    let mut positions = Vec::with_capacity(grid.cells().len().min(32));
    for (row, cells) in grid.each_row().enumerate() {
        for (col, cell) in cells.iter().enumerate() {
            if wanted.is_none() || set.contains(cell) {
                positions.push(Value::Point(Point::pair(row as i32, col as i32)));
            }
        }
    }
    Value::list(positions)
}

/// The different cells of a grid, sorted, with `none` first if there is one.
pub fn symbols(grid: &Grid) -> Value {
    let mut set = CellSet::default();
    grid.cells().iter().for_each(|cell| set.insert(cell));
    let mut symbols = Vec::with_capacity(set.short.count_ones() as usize + set.long.len());
    while set.short != 0 {
        symbols.push(match set.short.trailing_zeros() as u8 {
            0 => Value::None,
            byte => Value::from(&*char::from(byte).encode_utf8(&mut [0; 4])),
        });
        set.short &= set.short - 1;
    }
    if !set.long.is_empty() {
        symbols.extend(set.long.iter().map(|symbol| symbol.clone().at(None)));
        symbols.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    Value::list(symbols)
}

/// Most cells are `none` or one ASCII character, and each of those is a bit.
#[derive(Default)]
struct CellSet {
    short: u128,
    long: Distinct,
}

impl CellSet {
    #[inline]
    fn bit(cell: &Value) -> Option<u128> {
        match cell {
            Value::None => Some(1),
            Value::Text(text) => match text.bytes() {
                &[byte @ 1..128] => Some(1 << byte),
                _ => None,
            },
            _ => None,
        }
    }

    #[inline]
    fn insert(&mut self, cell: &Value) {
        match Self::bit(cell) {
            Some(bit) => self.short |= bit,
            None => _ = self.long.insert(cell),
        }
    }

    #[inline]
    fn contains(&self, cell: &Value) -> bool {
        match Self::bit(cell) {
            Some(bit) => self.short & bit != 0,
            None => self.long.position(cell).is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_gives_its_symbols_and_where_they_are() {
        let texts = ["b", "10", "b"].map(Value::from);
        let grid = Grid::new(2, 2, texts.iter().cloned().chain([Value::None]).collect());
        assert_eq!(symbols(&grid).to_string(), r#"[none, "10", "b"]"#);
        let wanted = Seq::Values(&texts[..1]);
        assert_eq!(cells(&grid, Some(wanted)).to_string(), "[(0, 0), (1, 0)]");
    }
}
