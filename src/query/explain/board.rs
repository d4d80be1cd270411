//! A map of the cells that a counting argument counts, such as the two colours of a chessboard.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::points_up;
use crate::matrix::ItemId;
use crate::model::{Lattice, Model};
use crate::value::Number;

/// No larger board is drawn in a message.
const MOST_ROWS: i64 = 40;
const MOST_COLUMNS: i64 = 40;
/// Layers stand side by side within this many columns, and else one below another.
const PAGE_WIDTH: usize = 72;
const GUTTER: &str = "   ";

/// Layer, row and column.
type Cell = [i64; 3];

/// An item's part in an argument.
#[derive(Clone, PartialEq, Eq)]
pub struct Tint {
    /// Whether it is on the side that offers room.
    pub is_room: bool,
    pub times: Number,
}

/// The map with its key, if the items lie on a board and do not count all of it alike.
/// `role` is what is said of those that are not room.
pub fn map(model: &Model, tints: &[(ItemId, Tint)], role: &str) -> Option<String> {
    let mut families = IndexMap::<&str, usize>::new();
    for &(item, _) in tints
        .iter()
        .filter(|(item, _)| (*item as usize) < model.own_items())
    {
        *families.entry(model.item_name(item).family).or_default() += 1;
    }
    families.sort_by(|_, a, _, b| b.cmp(a));
    let (family, cells) = (families.keys()).find_map(|&name| Some((name, board(model, name)?)))?;
    let mut tinted = BTreeMap::from_iter(cells.values().map(|&cell| (cell, None)));
    for (item, tint) in tints {
        // An item that counts in two ways has no one shade.
        if let Some(&cell) = cells.get(item)
            && tinted.insert(cell, Some(tint))?.is_some()
        {
            return None;
        }
    }
    let first = tinted.values().next()?;
    if tinted.values().all(|tint| tint == first) {
        return None;
    }
    let lattice = model
        .picture()
        .map(|picture| picture.lattice)
        .unwrap_or_default();
    let used = Vec::from_iter(tinted.values().flatten().copied());
    let is_alike = |is_room| {
        let mut side = used.iter().filter(|tint| tint.is_room == is_room);
        side.next()
            .is_none_or(|first| side.all(|tint| tint == first))
    };
    let is_shaded = is_alike(false) && is_alike(true);
    let sign = |cell: Cell, tint: Option<&Tint>| match tint {
        None => "·".into(),
        Some(tint) if is_shaded => shade(lattice, cell, tint.is_room).into(),
        Some(tint) => format!("{}{}", if tint.is_room { "-" } else { "" }, tint.times),
    };
    let has_room = used.iter().any(|tint| tint.is_room);
    let mut key = Vec::new();
    if !is_shaded {
        key.push("how often each counts".into());
        key.extend(has_room.then(|| "with `-` for room".into()));
    }
    for (is_room, what) in [(false, role), (true, "room")] {
        if is_shaded && used.iter().any(|tint| tint.is_room == is_room) {
            key.push(format!("{} {what}", shade(lattice, [0; 3], is_room)));
        }
    }
    key.extend((used.len() < tinted.len()).then(|| "· not counted".into()));
    let signs = tinted.iter().map(|(&cell, &tint)| (cell, sign(cell, tint)));
    let lines = lay_out(&signs.collect(), lattice, is_shaded)?;
    Some(format!(
        "the `{family}` items ({}):\n{lines}",
        key.join(", ")
    ))
}

fn shade(lattice: Lattice, [_, row, column]: Cell, is_room: bool) -> &'static str {
    let [full, hollow] = match lattice {
        Lattice::Square => ["██", "░░"],
        Lattice::Hex => ["⬢", "⬡"],
        Lattice::Tri if points_up(row, column) => ["▲", "△"],
        Lattice::Tri => ["▼", "▽"],
    };
    if is_room { hollow } else { full }
}

/// Where each item of a family lies, if it is a board: its indices are positions, and options draw
/// on those that they cover. Where nothing is drawn, it will do that some option covers several.
fn board(model: &Model, family: &str) -> Option<FxHashMap<ItemId, Cell>> {
    let mut cells = FxHashMap::default();
    for item in 0..model.own_items() as ItemId {
        let name = model.item_name(item);
        if name.family == family {
            let parts = name
                .index
                .iter()
                .map(|part| i32::try_from(part.as_int()?).ok());
            let cell = match parts.collect::<Option<Vec<_>>>()?[..] {
                [row, column] => [0, row, column],
                [layer, row, column] => [layer, row, column],
                _ => return None,
            };
            cells.insert(item, cell.map(i64::from));
        }
    }
    let covered = |option| {
        let items = model.own_items_of(option).iter();
        items.filter_map(|item| cells.get(item))
    };
    let mut options = 0..model.own_options() as u32;
    let Some(picture) = model.picture() else {
        let has_pieces = options.any(|option| covered(option).count() > 1);
        return has_pieces.then_some(cells);
    };
    let mut has_match = false;
    for option in options {
        let drawn = picture.strokes(option).iter();
        let drawn = FxHashSet::from_iter(drawn.map(|stroke| stroke.coordinates.map(i64::from)));
        for cell in covered(option).filter(|_| !drawn.is_empty()) {
            if !drawn.contains(cell) {
                return None;
            }
            has_match = true;
        }
    }
    has_match.then_some(cells)
}

/// `None` if the board is too large.
fn lay_out(signs: &BTreeMap<Cell, String>, lattice: Lattice, is_shaded: bool) -> Option<String> {
    let span = |axis: usize| {
        let places = signs.keys().map(|cell| cell[axis]);
        Some(places.clone().min()?..places.max()? + 1)
    };
    let [layers, rows, columns] = [span(0)?, span(1)?, span(2)?];
    let height = rows.end - rows.start;
    if (layers.end - layers.start).saturating_mul(height) > MOST_ROWS
        || columns.end - columns.start > MOST_COLUMNS
    {
        return None;
    }
    let widest = signs.values().map(|sign| sign.chars().count()).max()?;
    let pitch = if is_shaded {
        2
    } else {
        (widest + 1).next_multiple_of(2)
    };
    let line = |layer: i64, row: i64| {
        let lean = match lattice {
            Lattice::Hex => (row - rows.start) as usize * pitch / 2,
            _ => 0,
        };
        let sign = |column| signs.get(&[layer, row, column]).map_or("", String::as_str);
        let padded = columns
            .clone()
            .map(|column| format!("{:>pitch$}", sign(column)));
        " ".repeat(lean) + &String::from_iter(padded)
    };
    let beside = |row| Vec::from_iter(layers.clone().map(|layer| line(layer, row))).join(GUTTER);
    let mut lines = Vec::from_iter(rows.clone().map(beside));
    if lines[0].chars().count() > PAGE_WIDTH {
        let below = |layer| {
            rows.clone()
                .map(move |row| line(layer, row))
                .chain([String::new()])
        };
        lines = layers.clone().flat_map(below).collect();
    }
    let lines = Vec::from_iter(lines.iter().map(|line| line.trim_end()));
    Some(lines.join("\n").trim_end().into())
}
