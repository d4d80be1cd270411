//! A smaller program cut out of a larger one.

use super::domain::Domain;
use super::program::{Lists, Program, Range};
use crate::matrix::{Cost, ItemId, OptionId};

const DROPPED: u32 = u32::MAX;

/// A program whose covers, with `taken` added, are covers of its parent.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub program: Program,
    /// The parent's id for each option, in increasing order.
    pub options: Vec<OptionId>,
    /// The parent's id for each item.
    pub items: Vec<ItemId>,
    pub taken: Vec<OptionId>,
    /// The cost of `taken`.
    pub offset: Cost,
}

impl Excerpt {
    /// The free options, and the items that they can still violate. The domain is propagated.
    pub fn new(parent: &Program, domain: &Domain) -> Self {
        Self::with_ranges(parent, domain, &parent.ranges())
    }

    /// The same, with other ranges for the parent's items.
    pub fn with_ranges(parent: &Program, domain: &Domain, ranges: &[Range]) -> Self {
        let mut places = vec![DROPPED; parent.item_count()];
        let (mut items, mut rests) = (Vec::new(), Vec::new());
        for (item, &(min, max)) in (0..).zip(ranges) {
            let (total, potential) = domain.reach(item);
            let room = if max < potential {
                max - total
            } else {
                i64::MAX
            };
            if total < min || room != i64::MAX {
                places[item as usize] = items.len() as u32;
                items.push(item);
                rests.push(((min - total).max(0), room));
            }
        }
        let options = parent.options().filter(|&option| domain.is_free(option));
        let options: Vec<OptionId> = options.collect();
        let taken: Vec<OptionId> = domain.taken().collect();
        Self {
            program: copy(parent, &options, &places, &rests),
            offset: parent.total_cost(&taken),
            options,
            items,
            taken,
        }
    }

    /// The groups of options that share no item, each with its items, smallest id first.
    pub fn parts(parent: &Program) -> Vec<Self> {
        let mut places = vec![DROPPED; parent.item_count()];
        let mut is_seen = vec![false; parent.option_count()];
        let mut parts = Vec::new();
        for first in parent.options() {
            if std::mem::replace(&mut is_seen[first as usize], true) {
                continue;
            }
            let (mut options, mut items, mut next) = (vec![first], Vec::new(), 0);
            while let Some(&option) = options.get(next) {
                next += 1;
                for &item in parent.items_of.ids(option) {
                    if std::mem::replace(&mut places[item as usize], 0) == DROPPED {
                        items.push(item);
                        let others = parent.options_of.ids(item).iter();
                        options.extend(others.filter(|&&other| {
                            !std::mem::replace(&mut is_seen[other as usize], true)
                        }));
                    }
                }
            }
            parts.push(Self::closed(parent, options, items, &mut places));
        }
        parts
    }

    pub fn whole(parent: &Program) -> Self {
        Self {
            program: parent.clone(),
            options: parent.options().collect(),
            items: parent.items().collect(),
            taken: Vec::new(),
            offset: 0,
        }
    }

    /// `items` are all the items of `options`, and have no others.
    fn closed(
        parent: &Program,
        mut options: Vec<OptionId>,
        mut items: Vec<ItemId>,
        places: &mut [u32],
    ) -> Self {
        options.sort_unstable();
        items.sort_unstable();
        let mut ranges = Vec::with_capacity(items.len());
        for (place, &item) in (0..).zip(&items) {
            places[item as usize] = place;
            ranges.push((parent.demand(item).min, parent.demand(item).max));
        }
        Self {
            program: copy(parent, &options, places, &ranges),
            options,
            items,
            taken: Vec::new(),
            offset: 0,
        }
    }

    /// The parent's cover for a cover of this program.
    pub fn lift(&self, cover: &[OptionId]) -> Vec<OptionId> {
        let lifted = cover.iter().map(|&option| self.options[option as usize]);
        lifted.chain(self.taken.iter().copied()).collect()
    }

    /// Those of the parent's options that are here, by their ids here.
    pub fn project(&self, options: &[OptionId]) -> Vec<OptionId> {
        let found = options.iter().map(|id| self.options.binary_search(id));
        found.flatten().map(|at| at as OptionId).collect()
    }

    /// Joins two steps: `inner` is an excerpt of this one's program.
    pub fn then(&self, mut inner: Self) -> Self {
        inner.taken = self.lift(&inner.taken);
        inner.offset += self.offset;
        for option in &mut inner.options {
            *option = self.options[*option as usize];
        }
        for item in &mut inner.items {
            *item = self.items[*item as usize];
        }
        inner
    }
}

/// Without a ceiling, weight beyond an item's minimum makes no difference and is cut off.
fn copy(parent: &Program, options: &[OptionId], places: &[u32], ranges: &[Range]) -> Program {
    let entries = options.iter().map(|&id| parent.items_of.ids(id).len());
    let mut items_of = Lists::with_capacity(options.len(), entries.sum());
    for &option in options {
        for (item, weight) in parent.items_of.entries(option) {
            match places[item as usize] {
                DROPPED => {}
                place if weight == 1 => items_of.push(place, 1),
                place => match ranges[place as usize] {
                    (min, i64::MAX) => items_of.push(place, weight.min(min)),
                    _ => items_of.push(place, weight),
                },
            }
        }
        items_of.close();
    }
    let costs = options.iter().map(|&option| parent.cost(option));
    Program::new(costs.collect(), ranges, items_of)
}
