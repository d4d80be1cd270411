//! Finds an order of the items in which few are partly decided at once.
//!
//! The states grow exponentially with that number, but every order gives the same count. The
//! candidates are the declared order, greedy orders from both ends, and the matrix's longest direction.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId};

/// One stage of a sweep: it covers the pivot if that is still open, or else has one optional option.
pub struct Stage {
    pub pivot: Option<ItemId>,
    pub options: Vec<OptionId>,
}

/// The stages of the narrowest of several orders.
pub fn stages(matrix: &Matrix) -> Vec<Stage> {
    let columns = matrix.columns();
    let farthest = |distances: &[f64]| {
        (0..)
            .zip(distances)
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map_or(0, |(item, _)| item)
    };
    let mut orders = vec![Vec::from_iter(0..matrix.item_count() as ItemId)];
    if matrix.item_count() > 2 {
        let start = farthest(&distances(matrix, &columns, 0));
        let from_start = distances(matrix, &columns, start);
        let end = farthest(&from_start);
        orders.extend([start, end].map(|first| greedy(matrix, &columns, first)));
        let along = smoothed(matrix, &columns, from_start);
        orders.extend([1e9, 30.0].map(|grain| sorted_by(&along, grain)));
    }
    let staged = orders
        .iter()
        .map(|order| staged(matrix, &columns, order))
        .map(|stages| (breadth(matrix, &stages), stages));
    staged
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, stages)| stages)
        .unwrap_or_default()
}

fn staged(matrix: &Matrix, columns: &Lists, order: &[ItemId]) -> Vec<Stage> {
    let is_pivot = |item: &ItemId| matrix.item(*item) == Item::EXACTLY_ONCE;
    let mut is_placed = vec![false; matrix.option_count()];
    let mut stages = Vec::new();
    for item in order {
        let own = columns
            .ids(*item)
            .iter()
            .filter(|&&option| is_pivot(item) || !matrix.items_of(option).iter().any(is_pivot));
        let options = Vec::from_iter(
            own.copied()
                .filter(|&option| !std::mem::replace(&mut is_placed[option as usize], true)),
        );
        match is_pivot(item) {
            true => stages.push(Stage {
                pivot: Some(*item),
                options,
            }),
            false => stages.extend(options.into_iter().map(|option| Stage {
                pivot: None,
                options: vec![option],
            })),
        }
    }
    let unplaced = matrix
        .options()
        .filter(|&option| !is_placed[option as usize]);
    stages.extend(unplaced.map(|option| Stage {
        pivot: None,
        options: vec![option],
    }));
    stages
}

/// The first and the last stage that concern each item.
pub fn lifetimes(matrix: &Matrix, stages: &[Stage]) -> Vec<(usize, usize)> {
    let mut lifetimes = vec![(usize::MAX, 0); matrix.item_count()];
    for (at, stage) in stages.iter().enumerate() {
        for &item in stage
            .options
            .iter()
            .flat_map(|&option| matrix.items_of(option))
            .chain(&stage.pivot)
        {
            lifetimes[item as usize] = (lifetimes[item as usize].0.min(at), at);
        }
    }
    lifetimes
}

/// A rough measure of how many states the stages pass through.
fn breadth(matrix: &Matrix, stages: &[Stage]) -> f64 {
    let mut changes = vec![0; stages.len() + 1];
    for (first, last) in lifetimes(matrix, stages)
        .into_iter()
        .filter(|(first, last)| first < last)
    {
        changes[first] += 1;
        changes[last] -= 1;
    }
    let widths = changes.into_iter().scan(0, |width, change| {
        *width += change;
        Some(*width)
    });
    widths.map(|width: i32| 1.5f64.powi(width.min(1000))).sum()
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
    for _ in 0..(2_000_000 / matrix.entry_count().max(1)).clamp(2, 100) {
        let mean = |ids: &[u32], values: &[f64]| {
            ids.iter().map(|&id| values[id as usize]).sum::<f64>() / ids.len().max(1) as f64
        };
        let centres = Vec::from_iter(
            matrix
                .options()
                .map(|option| mean(matrix.items_of(option), &places)),
        );
        places = (0..places.len() as ItemId)
            .map(|item| mean(columns.ids(item), &centres))
            .collect();
        let (least, most) = places
            .iter()
            .fold((f64::MAX, f64::MIN), |(least, most), &place| {
                (least.min(place), most.max(place))
            });
        places
            .iter_mut()
            .for_each(|place| *place = 2.0 * (*place - least) / (most - least).max(1e-12) - 1.0);
    }
    places
}

/// Items whose places agree to within one part in `grain` keep their order.
fn sorted_by(places: &[f64], grain: f64) -> Vec<ItemId> {
    let mut order = Vec::from_iter(0..places.len() as ItemId);
    order.sort_by_key(|&item| (places[item as usize] * grain).round() as i64);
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
                heap.push(Reverse((
                    undecided[other as usize],
                    met[other as usize],
                    other,
                )));
            }
        }
    }
    order
}
