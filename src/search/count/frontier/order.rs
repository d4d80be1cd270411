//! Finds an order of the items in which few are partly decided at once.
//!
//! The states grow exponentially with that number, but every order gives the same count.

use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId};
use crate::search::orders;

/// One stage of a sweep: it covers the pivot if that is still open, or else has one optional option.
pub struct Stage {
    pub pivot: Option<ItemId>,
    pub options: Vec<OptionId>,
}

/// The stages of the narrowest of several orders.
pub fn stages(matrix: &Matrix) -> Vec<Stage> {
    let columns = matrix.columns();
    let orders = orders::candidates(matrix, &columns);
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
