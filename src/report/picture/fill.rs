//! Colours for pieces and irregular regions.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Cell, Region};

/// Light enough for black text: each as a terminal's colour number and for print.
pub const PALETTE: [(u8, &str); 12] = [
    (217, "#f6a9a3"),
    (153, "#a8cff2"),
    (229, "#fbec9a"),
    (151, "#abdba9"),
    (183, "#d2b6ee"),
    (216, "#fbc48d"),
    (116, "#94dbd5"),
    (218, "#f8bfdd"),
    (186, "#d4e38a"),
    (147, "#adb2ee"),
    (180, "#dcc0a0"),
    (252, "#d3d8dd"),
];

/// A place in the palette for each region; none on a ruled grid, where the walls say it all, or
/// where a fill means a shade.
///
/// A named piece keeps its colour from one solution to the next, unless a neighbour has it.
pub fn choose(canvas: &Canvas) -> FxHashMap<Region, usize> {
    let mut fills = FxHashMap::default();
    if canvas.is_ruled() || !canvas.overlay.shades.is_empty() {
        return fills;
    }
    let regions = neighbours(canvas);
    let name = |cell: &Cell| match cell.region {
        Region::Piece(_) => canvas.text(*cell, ","),
        _ => "".into(),
    };
    let mut names: Vec<_> = regions.values().map(|(cell, _)| name(cell)).collect();
    names.sort_unstable();
    names.dedup();
    for (&region, (cell, around)) in &regions {
        let preferred = names.binary_search(&name(cell)).unwrap_or_default();
        let is_free = |fill: &usize| around.iter().all(|other| fills.get(other) != Some(fill));
        let mut choices = (0..PALETTE.len()).map(|step| (preferred + step) % PALETTE.len());
        let fill = choices.find(is_free).unwrap_or(preferred % PALETTE.len());
        fills.insert(region, fill);
    }
    fills
}

/// Each region in reading order, with its first cell and the regions that touch it in a layer.
fn neighbours(canvas: &Canvas) -> IndexMap<Region, (Cell, Vec<Region>)> {
    let height = canvas.rows.len();
    let width = canvas.columns.len();
    let mut regions = IndexMap::<Region, (Cell, Vec<Region>)>::new();
    for (at, &cell) in canvas.cells.iter().enumerate() {
        if matches!(cell.region, Region::Outside | Region::Open) {
            continue;
        }
        let (row, column) = (at / width % height, at % width);
        let sides = [
            (column > 0).then(|| at - 1),
            (column + 1 < width).then(|| at + 1),
            (row > 0).then(|| at - width),
            (row + 1 < height).then(|| at + width),
        ];
        let touching = sides.into_iter().flatten();
        let touching = touching.map(|side| canvas.cells[side].region);
        let (_, around) = regions.entry(cell.region).or_insert((cell, Vec::new()));
        around.extend(touching.filter(|&other| other != cell.region));
    }
    regions
}
