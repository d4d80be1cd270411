//! What is left of a problem once some options are settled.

use num_integer::Integer;

use crate::matrix::{Entry, Goal, Item, ItemId, Matrix, OptionId, Problem, UNBOUNDED};

/// A smaller matrix whose covers, with `fixed` added, are the covers of the original.
///
/// Every option fits under the ceilings and has a primary item, every item has an option, and
/// the weights of an item have no common factor. Options and items keep their order.
#[derive(Clone, Debug, Default)]
pub struct Residual {
    pub matrix: Matrix,
    /// The original id of each option.
    pub origin: Vec<OptionId>,
    /// The original ids of the options that were taken, in increasing order.
    pub fixed: Vec<OptionId>,
    /// Under `Goal::Irredundant`, `Problem::taken` as options of `matrix`. They are not applied,
    /// because each must still prove needed.
    pub required: Vec<OptionId>,
}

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

impl Residual {
    /// `None` if the settled options already rule out every cover.
    pub fn new(problem: &Problem) -> Option<Self> {
        let (matrix, taken) = (&*problem.matrix, &problem.taken);
        let given = rustc_hash::FxHashSet::from_iter(problem.given.iter().copied());
        let mut extra: Vec<OptionId> = taken.clone();
        extra.retain(|option| !given.contains(option));
        if !extra.iter().all(|&option| matrix.has_primary_item(option)) {
            return None;
        }
        if problem.goal != Goal::Irredundant {
            extra.extend(given);
            return Self::of(matrix, &extra, &problem.forbidden);
        }
        let mut residual = Self::of(matrix, &problem.given, &problem.forbidden)?;
        extra.sort_unstable();
        extra.dedup();
        let required = extra.iter().map(|&option| residual.find(option));
        residual.required = required.collect::<Option<_>>()?;
        Some(residual)
    }

    /// Takes and leaves the listed options, which may repeat or clash.
    pub fn of(matrix: &Matrix, taken: &[OptionId], left: &[OptionId]) -> Option<Self> {
        let mut fixed = taken.to_vec();
        fixed.sort_unstable();
        fixed.dedup();
        let mut settled = vec![false; matrix.option_count()];
        for &option in left {
            settled[option as usize] = true;
        }
        let mut loads: Vec<Load> = matrix.items().iter().map(|&item| Load::of(item)).collect();
        for &option in &fixed {
            if std::mem::replace(&mut settled[option as usize], true) {
                return None;
            }
            for entry in matrix.entries(option) {
                let load = &mut loads[entry.item as usize];
                *load = load.admits(entry).then(|| load.with(entry))?;
            }
        }
        let fits = |entry: Entry| loads[entry.item as usize].admits(entry);
        let origin: Vec<OptionId> = matrix
            .options()
            .filter(|&option| !settled[option as usize] && matrix.has_primary_item(option))
            .filter(|&option| matrix.entries(option).all(fits))
            .collect();
        Some(Self {
            matrix: rewrite(matrix, &origin, &loads)?,
            origin,
            fixed,
            required: Vec::new(),
        })
    }

    /// The id here of an option of the original, if it is still open.
    pub fn find(&self, original: OptionId) -> Option<OptionId> {
        let found = self.origin.binary_search(&original);
        found.ok().map(|at| at as OptionId)
    }

    /// Writes the original's cover for a cover of `matrix`, in increasing order.
    pub fn lift_into(&self, cover: &[OptionId], lifted: &mut Vec<OptionId>) {
        lifted.clear();
        lifted.extend(cover.iter().map(|&option| self.origin[option as usize]));
        lifted.extend(&self.fixed);
        lifted.sort_unstable();
    }

    pub fn lift(&self, cover: &[OptionId]) -> Vec<OptionId> {
        let mut lifted = Vec::new();
        self.lift_into(cover, &mut lifted);
        lifted
    }

    /// Joins two steps: `inner` is a residual of this one's matrix.
    pub fn then(&self, inner: Self) -> Self {
        Self {
            fixed: self.lift(&inner.fixed),
            ..self.then_open(inner)
        }
    }

    /// The same for the open options alone.
    pub fn then_open(&self, mut inner: Self) -> Self {
        for option in &mut inner.origin {
            *option = self.origin[*option as usize];
        }
        inner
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

fn rewrite(matrix: &Matrix, kept: &[OptionId], loads: &[Load]) -> Option<Matrix> {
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
    Some(smaller)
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
