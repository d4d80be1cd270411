//! Orders of the items that are worth trying for a search that keeps to one.
//!
//! A good order finishes one region before it starts the next. The candidates are the declared
//! order, greedy orders from both ends, and the matrix's longest direction.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::matrix::{Entry, ItemId, Lists, Matrix};

/// A family has one item in nearly every option: all but one part in so many.
const STRAY_PARTS: usize = 8;
/// Smoothing ends once no place moves further than this, or after so many passes or entries.
const SETTLED: f64 = 2e-3;
const MOST_PASSES: usize = 100;
const MOST_SMOOTHED: usize = 2_000_000;
/// Gaps that part the columns of a board, and all but equal places.
const BAND_GAP: f64 = 1.0;
const TIE_GAP: f64 = 1e-6;

/// The likeliest come first, and no two are the same.
pub fn candidates(matrix: &Matrix, columns: &Lists) -> Vec<Vec<ItemId>> {
    let declared = Vec::from_iter(0..matrix.item_count() as ItemId);
    let family = first_family(matrix, columns).unwrap_or_default();
    let others = [&declared[..family.start], &declared[family.end..]].concat();
    if others.len() <= 2 {
        return vec![declared];
    }
    let inner = match family.is_empty() {
        true => by_layout(matrix, columns),
        false => {
            let rest = restricted(matrix, &others);
            by_layout(&rest, &rest.columns())
        }
    };
    let outer = inner.into_iter().map(|order| {
        let first = order.into_iter().map(|item| others[item as usize]);
        Vec::from_iter(first.chain(declared[family.clone()].iter().copied()))
    });
    let mut orders = IndexSet::<_, FxBuildHasher>::from_iter(outer);
    orders.insert(declared);
    orders.into_iter().collect()
}

/// A run of items of which each option has one, such as the pieces of a packing. They are near
/// every other item, and would hide how those lie.
fn first_family(matrix: &Matrix, columns: &Lists) -> Option<Range<usize>> {
    let items = matrix.item_count();
    // For each option, one more than the last item so far that it has.
    let mut latest = vec![0; matrix.option_count()];
    let mut start = 0;
    let mut members = 0;
    let is_family =
        |members: usize| STRAY_PARTS * members >= (STRAY_PARTS - 1) * matrix.option_count();
    for item in 0..items {
        let options = columns.ids(item as ItemId).iter();
        let clash = options.map(|&it| std::mem::replace(&mut latest[it as usize], item + 1));
        let clash = clash.max().unwrap_or(0);
        if clash > start && is_family(members) {
            return Some(start..item);
        }
        while start < clash {
            members -= columns.ids(start as ItemId).len();
            start += 1;
        }
        members += columns.ids(item as ItemId).len();
    }
    (start > 0 && is_family(members)).then_some(start..items)
}

/// The options, with only these items, which are in increasing order.
fn restricted(matrix: &Matrix, items: &[ItemId]) -> Matrix {
    let mut rest = Matrix::default();
    let mut ids = vec![None; matrix.item_count()];
    for &item in items {
        ids[item as usize] = Some(rest.add_item(matrix.item(item)));
    }
    for option in matrix.options() {
        let own = matrix.items_of(option).iter();
        rest.add_option(own.filter_map(|&it| ids[it as usize].map(Entry::plain)), 1);
    }
    rest
}

fn by_layout(matrix: &Matrix, columns: &Lists) -> [Vec<ItemId>; 6] {
    let farthest = |distances: &[f64]| {
        (0..)
            .zip(distances)
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map_or(0, |(item, _)| item)
    };
    let start = farthest(&distances(matrix, columns, 0));
    let from_start = distances(matrix, columns, start);
    let end = farthest(&from_start);
    let along = smoothed(matrix, columns, from_start);
    let backwards = Vec::from_iter(along.iter().map(|place| -place));
    [
        in_bands(&along, BAND_GAP),
        (0..matrix.item_count() as ItemId).collect(),
        greedy(matrix, columns, start),
        greedy(matrix, columns, end),
        in_bands(&backwards, BAND_GAP),
        in_bands(&along, TIE_GAP),
    ]
}

fn distances(matrix: &Matrix, columns: &Lists, start: ItemId) -> Vec<f64> {
    let mut distances = vec![-1.0; matrix.item_count()];
    let mut is_seen = vec![false; matrix.option_count()];
    let mut queue = std::collections::VecDeque::from([start]);
    distances[start as usize] = 0.0;
    while let Some(item) = queue.pop_front() {
        for &option in columns
            .ids(item)
            .iter()
            .filter(|&&option| !std::mem::replace(&mut is_seen[option as usize], true))
        {
            for &next in matrix.items_of(option) {
                if distances[next as usize] < 0.0 {
                    distances[next as usize] = distances[item as usize] + 1.0;
                    queue.push_back(next);
                }
            }
        }
    }
    distances
}

/// Averages places with their neighbours', which leaves the matrix's longest direction, from -1 to 1.
fn smoothed(matrix: &Matrix, columns: &Lists, mut places: Vec<f64>) -> Vec<f64> {
    for _ in 0..(MOST_SMOOTHED / matrix.entry_count().max(1)).clamp(2, MOST_PASSES) {
        let mean = |ids: &[u32], values: &[f64]| {
            ids.iter().map(|&id| values[id as usize]).sum::<f64>() / ids.len().max(1) as f64
        };
        let centres = Vec::from_iter(
            matrix
                .options()
                .map(|option| mean(matrix.items_of(option), &places)),
        );
        let items = 0..places.len() as ItemId;
        let next = Vec::from_iter(items.map(|item| mean(columns.ids(item), &centres)));
        let least = next.iter().copied().fold(f64::MAX, f64::min);
        let most = next.iter().copied().fold(f64::MIN, f64::max);
        let mut moved = 0.0;
        for (place, next) in places.iter_mut().zip(next) {
            let next = 2.0 * (next - least) / (most - least).max(1e-12) - 1.0;
            moved = (next - *place).abs().max(moved);
            *place = next;
        }
        if moved < SETTLED {
            break;
        }
    }
    places
}

/// Sorts the items by place, but keeps their order within a band. Bands are parted by a gap of so
/// many times the mean.
fn in_bands(places: &[f64], gap: f64) -> Vec<ItemId> {
    let place = |item: &ItemId| places[*item as usize];
    let gap = 2.0 * gap / places.len() as f64;
    let mut order = Vec::from_iter(0..places.len() as ItemId);
    order.sort_by(|a, b| place(a).total_cmp(&place(b)));
    let bands = order.chunk_by_mut(|a, b| place(b) - place(a) < gap);
    bands.for_each(<[ItemId]>::sort_unstable);
    order
}

/// Takes next the item with the fewest options undecided, and of those the one met first.
fn greedy(matrix: &Matrix, columns: &Lists, first: ItemId) -> Vec<ItemId> {
    let items = matrix.item_count() as ItemId;
    let mut undecided = Vec::from_iter((0..items).map(|item| columns.ids(item).len()));
    let mut met = vec![usize::MAX; undecided.len()];
    let mut is_placed = vec![false; matrix.option_count()];
    let mut heap = BinaryHeap::from_iter(
        (0..items).map(|item| Reverse((if item == first { 0 } else { usize::MAX }, 0, item))),
    );
    let mut order = Vec::new();
    let mut changed = Vec::new();
    let mut changed_at = vec![0; undecided.len()];
    let mut is_done = vec![false; undecided.len()];
    while let Some(Reverse((.., item))) = heap.pop() {
        if std::mem::replace(&mut is_done[item as usize], true) {
            continue;
        }
        order.push(item);
        for &option in columns
            .ids(item)
            .iter()
            .filter(|&&option| !std::mem::replace(&mut is_placed[option as usize], true))
        {
            for &other in matrix.items_of(option) {
                undecided[other as usize] -= 1;
                met[other as usize] = met[other as usize].min(order.len());
                if std::mem::replace(&mut changed_at[other as usize], order.len()) < order.len() {
                    changed.push(other);
                }
            }
        }
        let rank = |it: ItemId| Reverse((undecided[it as usize], met[it as usize], it));
        heap.extend(changed.drain(..).map(rank));
    }
    order
}
