//! Items and options as integers. Names and fractions stay in `model`.

mod problem;
mod verify;

pub use problem::{Goal, Problem};
pub use verify::{Fault, Verifier};

pub type ItemId = u32;
pub type OptionId = u32;

/// A cost in units of the spec's common denominator.
pub type Cost = i128;

/// The ceiling of an item that has none.
pub const UNBOUNDED: u64 = u64::MAX;
/// An item's weights add up to no more than this, and its finite bounds stay within it.
pub const MAX_TOTAL_WEIGHT: u64 = 1 << 62;
/// The magnitudes of all costs add up to no more than this.
pub const MAX_TOTAL_COST: Cost = 1 << 124;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// The chosen weights add up to `min..=max`. If `min > max` there is no cover.
    Primary { min: u64, max: u64 },
    /// Used by at most one option, or by any number that agree on a colour.
    Secondary,
}

impl Item {
    pub const EXACTLY_ONCE: Self = Self::Primary { min: 1, max: 1 };
    pub const AT_LEAST_ONCE: Self = Self::Primary {
        min: 1,
        max: UNBOUNDED,
    };

    pub fn is_primary(self) -> bool {
        self != Self::Secondary
    }
}

/// One use of an item by an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Entry {
    pub item: ItemId,
    /// A primary item's weight, a secondary item's colour, or 0 for a plain use.
    tag: u64,
}

impl Entry {
    pub fn plain(item: ItemId) -> Self {
        Self { item, tag: 0 }
    }

    /// A use of a primary item. The weight is at least 1.
    pub fn weighted(item: ItemId, weight: u64) -> Self {
        let tag = if weight == 1 { 0 } else { weight };
        Self { item, tag }
    }

    /// A use of a secondary item. Colours count from 1; 0 is no colour.
    pub fn coloured(item: ItemId, colour: u32) -> Self {
        let tag = colour.into();
        Self { item, tag }
    }

    /// The same use of another item.
    pub fn on(self, item: ItemId) -> Self {
        Self { item, ..self }
    }

    /// Meaningful on a primary item.
    pub fn weight(self) -> u64 {
        self.tag.max(1)
    }

    /// Meaningful on a secondary item: 0 for an uncoloured use.
    pub fn colour(self) -> u32 {
        self.tag as u32
    }
}

/// The options' entries, stored row after row. No option names an item twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matrix {
    items: Vec<Item>,
    /// Where each option's entries end.
    ends: Vec<u32>,
    entry_items: Vec<ItemId>,
    /// Reaches only as far as the last entry that is not plain.
    entry_tags: Vec<u64>,
    /// Reaches only as far as the last option that does not cost 1.
    costs: Vec<Cost>,
}

impl Matrix {
    pub fn add_item(&mut self, item: Item) -> ItemId {
        self.items.push(item);
        self.items.len() as ItemId - 1
    }

    pub fn set_item(&mut self, id: ItemId, item: Item) {
        self.items[id as usize] = item;
    }

    pub fn add_option(&mut self, entries: impl IntoIterator<Item = Entry>, cost: Cost) -> OptionId {
        for entry in entries {
            if entry.tag != 0 {
                self.entry_tags.resize(self.entry_items.len(), 0);
                self.entry_tags.push(entry.tag);
            }
            self.entry_items.push(entry.item);
        }
        if cost != 1 {
            self.costs.resize(self.ends.len(), 1);
            self.costs.push(cost);
        }
        let end = u32::try_from(self.entry_items.len()).expect("the size limit is below 2^32");
        self.ends.push(end);
        self.ends.len() as OptionId - 1
    }

    /// Gives each option its cost. An empty list makes every cost 1.
    pub fn set_costs(&mut self, mut costs: Vec<Cost>) {
        while costs.pop_if(|cost| *cost == 1).is_some() {}
        self.costs = costs;
    }

    /// Changes the weight of each entry.
    pub fn reweighted<E>(
        mut self,
        mut change: impl FnMut(Item, Entry) -> Result<Entry, E>,
    ) -> Result<Self, E> {
        self.entry_tags.resize(self.entry_items.len(), 0);
        for (&item, tag) in self.entry_items.iter().zip(&mut self.entry_tags) {
            *tag = change(self.items[item as usize], Entry { item, tag: *tag })?.tag;
        }
        while self.entry_tags.pop_if(|tag| *tag == 0).is_some() {}
        Ok(self)
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn item(&self, id: ItemId) -> Item {
        self.items[id as usize]
    }

    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    pub fn option_count(&self) -> usize {
        self.ends.len()
    }

    pub fn entry_count(&self) -> usize {
        self.entry_items.len()
    }

    pub fn options(&self) -> std::ops::Range<OptionId> {
        0..self.ends.len() as OptionId
    }

    /// Whether no entry has a weight or a colour.
    pub fn is_plain(&self) -> bool {
        self.entry_tags.is_empty()
    }

    #[inline]
    fn range(&self, option: OptionId) -> std::ops::Range<usize> {
        let option = option as usize;
        let start = option.checked_sub(1).map_or(0, |last| self.ends[last]);
        start as usize..self.ends[option] as usize
    }

    #[inline]
    pub fn items_of(&self, option: OptionId) -> &[ItemId] {
        &self.entry_items[self.range(option)]
    }

    #[inline]
    pub fn entries(&self, option: OptionId) -> impl ExactSizeIterator<Item = Entry> + Clone + '_ {
        self.range(option).map(|at| Entry {
            item: self.entry_items[at],
            tag: self.entry_tags.get(at).copied().unwrap_or(0),
        })
    }

    #[inline]
    pub fn cost(&self, option: OptionId) -> Cost {
        self.costs.get(option as usize).copied().unwrap_or(1)
    }

    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// An option with no primary item is chosen only if it is given.
    pub fn has_primary_item(&self, option: OptionId) -> bool {
        let mut items = self.items_of(option).iter();
        items.any(|&item| self.item(item).is_primary())
    }
}
