//! A smaller form cut out of a larger one.

use super::{Domain, LinearForm, Range};
use crate::matrix::{ItemId, Lists, OptionId, Tag};
use crate::search::presolve::{Reduction, items_used};

impl LinearForm {
    /// The free options, and the items that they can still violate. The domain is propagated.
    pub fn restricted(&self, domain: &Domain) -> Reduction<Self> {
        self.restricted_to(domain, &self.ranges())
    }

    /// The same, with other ranges for the items.
    pub fn restricted_to(&self, domain: &Domain, ranges: &[Range]) -> Reduction<Self> {
        let mut places = vec![None; self.item_count()];
        let mut items = Vec::new();
        let mut rests = Vec::new();
        for (item, &(min, max)) in (0..).zip(ranges) {
            let (total, potential) = domain.reach(item);
            let room = if max < potential {
                max - total
            } else {
                i64::MAX
            };
            if total < min || room != i64::MAX {
                places[item as usize] = Some(items.len() as ItemId);
                items.push(item);
                rests.push(((min - total).max(0), room));
            }
        }
        let options = Vec::from_iter(self.options().filter(|&option| domain.is_free(option)));
        Reduction {
            inner: self.copy(&options, |item| places[item as usize], &rests),
            options,
            items,
            taken: domain.taken().collect(),
        }
    }

    /// One whole component, given by its options in increasing order.
    pub fn component(&self, options: Vec<OptionId>) -> Reduction<Self> {
        let (items, places) = items_used(&self.items_of, &options);
        let ranges = Vec::from_iter(items.iter().map(|&item| self.demand(item).range()));
        Reduction {
            inner: self.copy(&options, |item| places.get(&item).copied(), &ranges),
            options,
            items,
            taken: Vec::new(),
        }
    }

    /// Without a ceiling, weight beyond an item's minimum makes no difference and is cut off.
    fn copy(
        &self,
        options: &[OptionId],
        place: impl Fn(ItemId) -> Option<ItemId>,
        ranges: &[Range],
    ) -> Self {
        let entries = options.iter().map(|&id| self.items_of.ids(id).len());
        let mut items_of = Lists::with_capacity(options.len(), entries.sum());
        for &option in options {
            for (item, tag) in self.items_of.tagged(option) {
                match place(item) {
                    None => {}
                    Some(place) if tag == Tag::PLAIN => items_of.add(place, tag),
                    Some(place) => match ranges[place as usize] {
                        (min, i64::MAX) => {
                            items_of.add(place, Tag::weighted(tag.weight().min(min as u64)))
                        }
                        _ => items_of.add(place, tag),
                    },
                }
            }
            items_of.close();
        }
        let costs = options.iter().map(|&option| self.cost(option));
        Self::new(costs.collect(), ranges, items_of)
    }
}
