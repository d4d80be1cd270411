//! What is left of a matrix once some options are taken and others left.
//!
//! In the result every option fits under the ceilings and has a primary item, every item has an
//! option, and the weights of an item have no common factor. The engines rely on that. Options and
//! items keep their order, and the covers correspond one to one.

use num_integer::Integer;

use super::Reduction;
use crate::matrix::{Entry, Goal, Item, ItemId, Matrix, OptionId, Problem, UNBOUNDED};

/// What the taken options have done to an item.
#[derive(Clone, Copy)]
pub enum Load {
    Primary { missing: u64, room: u64 },
    Free,
    Coloured(u32),
    Spent,
}

impl Load {
    pub fn of(item: Item) -> Self {
        match item {
            Item::Primary { min, max } => Self::Primary {
                missing: min,
                room: max,
            },
            Item::Secondary => Self::Free,
        }
    }

    pub fn admits(self, entry: Entry) -> bool {
        match self {
            Self::Primary { room, .. } => entry.weight() <= room,
            Self::Free => true,
            Self::Coloured(colour) => entry.colour() == colour,
            Self::Spent => false,
        }
    }

    pub fn with(self, entry: Entry) -> Self {
        match self {
            Self::Primary { missing, room } => Self::Primary {
                missing: missing.saturating_sub(entry.weight()),
                room: match room {
                    UNBOUNDED => room,
                    _ => room - entry.weight(),
                },
            },
            _ if entry.colour() == 0 => Self::Spent,
            _ => Self::Coloured(entry.colour()),
        }
    }
}

/// The options that can still be chosen, and each item's load. `None` if the settled options clash.
pub fn settle(
    matrix: &Matrix,
    taken: &[OptionId],
    left: &[OptionId],
) -> Option<(Vec<OptionId>, Vec<Load>)> {
    let mut loads = Vec::from_iter(matrix.items().iter().map(|&item| Load::of(item)));
    let mut is_settled = vec![false; matrix.option_count()];
    for &option in taken {
        if !std::mem::replace(&mut is_settled[option as usize], true) {
            for entry in matrix.entries(option) {
                let load = &mut loads[entry.item as usize];
                *load = load.admits(entry).then(|| load.with(entry))?;
            }
        }
    }
    if left.iter().any(|&option| is_settled[option as usize]) {
        return None;
    }
    left.iter()
        .for_each(|&option| is_settled[option as usize] = true);
    let fits = |entry: Entry| loads[entry.item as usize].admits(entry);
    let is_open =
        |&option: &OptionId| !is_settled[option as usize] && matrix.entries(option).all(fits);
    Some((matrix.options().filter(is_open).collect(), loads))
}

/// The weights that the remaining options offer an item.
#[derive(Clone, Copy, Default)]
struct Supply {
    total: u64,
    divisor: u64,
}

/// How an item's entries are rewritten.
#[derive(Clone, Copy)]
enum Rewrite {
    Drop,
    Colour(ItemId),
    Weight { id: ItemId, cap: u64, divisor: u64 },
}

impl Reduction {
    /// `None` if the settled options already rule out every cover. Connections are not kept.
    pub fn new(problem: &Problem) -> Option<Self> {
        Self::with_needed(problem).map(|(reduction, _)| reduction)
    }

    /// Under `Goal::Irredundant` the options of `Problem::taken` stay open, because each must still
    /// prove needed. This also gives their inner ids.
    pub fn with_needed(problem: &Problem) -> Option<(Self, Vec<OptionId>)> {
        let matrix = &*problem.matrix;
        let given = rustc_hash::FxHashSet::from_iter(&problem.given);
        let mut taken = problem.taken.clone();
        taken.retain(|option| !given.contains(option));
        taken
            .iter()
            .all(|&option| matrix.has_primary_item(option))
            .then_some(())?;
        if problem.goal != Goal::Irredundant {
            taken.extend(given);
            return Some((Self::of(matrix, &taken, &problem.forbidden)?, Vec::new()));
        }
        let reduction = Self::of(matrix, &problem.given, &problem.forbidden)?;
        taken.sort_unstable();
        taken.dedup();
        let needed = reduction.project(&taken);
        (needed.len() == taken.len()).then_some((reduction, needed))
    }

    /// Takes and leaves the listed options, which may repeat or clash.
    pub fn of(matrix: &Matrix, taken: &[OptionId], left: &[OptionId]) -> Option<Self> {
        let mut taken = taken.to_vec();
        taken.sort_unstable();
        taken.dedup();
        let (mut options, loads) = settle(matrix, &taken, left)?;
        options.retain(|&option| matrix.has_primary_item(option));
        let (inner, items) = rewrite(matrix, &options, &loads)?;
        Some(Self {
            inner,
            options,
            items,
            taken,
        })
    }
}

/// Without a ceiling, weight beyond what is missing makes no difference.
fn weight_cap(load: Load) -> u64 {
    match load {
        Load::Primary { missing, room } if room == UNBOUNDED => missing.max(1),
        Load::Primary { .. } => UNBOUNDED,
        _ => 1,
    }
}

fn rewrite(matrix: &Matrix, kept: &[OptionId], loads: &[Load]) -> Option<(Matrix, Vec<ItemId>)> {
    let mut supplies = vec![Supply::default(); loads.len()];
    for entry in kept.iter().flat_map(|&option| matrix.entries(option)) {
        let supply = &mut supplies[entry.item as usize];
        let weight = entry.weight().min(weight_cap(loads[entry.item as usize]));
        supply.total += weight;
        if supply.divisor != 1 {
            supply.divisor = supply.divisor.gcd(&weight);
        }
    }
    let mut smaller = Matrix::default();
    let rewrites = loads.iter().zip(supplies);
    let rewrites: Vec<Rewrite> = rewrites
        .map(|(&load, supply)| declare(&mut smaller, load, supply))
        .collect::<Option<_>>()?;
    for &option in kept {
        let entries = matrix.entries(option);
        let entries = entries.filter_map(|entry| match rewrites[entry.item as usize] {
            Rewrite::Drop => None,
            Rewrite::Colour(id) => Some(Entry::coloured(id, entry.colour())),
            Rewrite::Weight { id, cap, divisor } => Some(match entry.weight().min(cap) {
                1 => Entry::plain(id),
                weight => Entry::weighted(id, weight / divisor),
            }),
        });
        smaller.add_option(entries, matrix.cost(option));
    }
    let items = (0..)
        .zip(rewrites)
        .filter(|(_, it)| !matches!(it, Rewrite::Drop));
    Some((smaller, items.map(|(item, _)| item).collect()))
}

/// Adds what is left of an item, or finds that it cannot be met.
fn declare(smaller: &mut Matrix, load: Load, supply: Supply) -> Option<Rewrite> {
    let Supply { total, divisor } = supply;
    Some(match load {
        Load::Primary { missing, room } if missing > total.min(room) => return None,
        Load::Primary { missing, room } if total > 0 => {
            let min = missing.div_ceil(divisor);
            let never_full = room >= total && room / divisor != min;
            let max = match never_full || room == UNBOUNDED {
                true => UNBOUNDED,
                false => room / divisor,
            };
            let id = smaller.add_item((min <= max).then_some(Item::Primary { min, max })?);
            let cap = weight_cap(load);
            Rewrite::Weight { id, cap, divisor }
        }
        Load::Free if total > 1 => Rewrite::Colour(smaller.add_item(Item::Secondary)),
        _ => Rewrite::Drop,
    })
}
