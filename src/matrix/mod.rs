//! Items and options as integers. Names and fractions stay in `model`.

mod connection;
mod derive;
mod lists;
mod problem;
#[cfg(test)]
mod tests;
mod verify;

pub use connection::{Connection, Link, Literal};
pub use lists::{Lists, Tag};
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
    pub tag: Tag,
}

impl Entry {
    pub fn plain(item: ItemId) -> Self {
        let tag = Tag::PLAIN;
        Self { item, tag }
    }

    /// A use of a primary item. The weight is at least 1.
    pub fn weighted(item: ItemId, weight: u64) -> Self {
        let tag = Tag::weighted(weight);
        Self { item, tag }
    }

    /// A use of a secondary item. Colours count from 1; 0 is no colour.
    pub fn coloured(item: ItemId, colour: u32) -> Self {
        let tag = Tag::coloured(colour);
        Self { item, tag }
    }

    /// The same use of another item.
    pub fn on(self, item: ItemId) -> Self {
        Self { item, ..self }
    }

    /// Meaningful on a primary item.
    pub fn weight(self) -> u64 {
        self.tag.weight()
    }

    /// Meaningful on a secondary item: 0 for an uncoloured use.
    pub fn colour(self) -> u32 {
        self.tag.colour()
    }
}

/// One of several ranked goals. A cover's cost is the sum of each goal's value times its
/// multiplier, negated under `Goal::MaxCost`. A later goal's value is never below 0, and all the
/// later ones together come to less than this one's multiplier.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rank {
    pub multiplier: Cost,
    /// The value is this, and the sum of the chosen options' `costs`. Less is better.
    pub constant: Cost,
    pub costs: Vec<Cost>,
}

/// The options' entries, stored row after row. No option names an item twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matrix {
    items: Vec<Item>,
    first_helper: Option<OptionId>,
    rows: Lists,
    /// Reaches only as far as the last option that does not cost 1.
    costs: Vec<Cost>,
    connections: Vec<Connection>,
    ranks: Vec<Rank>,
}

impl Matrix {
    /// `rows` holds each option's items. Every option costs 1.
    pub fn new(items: Vec<Item>, rows: Lists) -> Self {
        Self {
            items,
            rows,
            ..Self::default()
        }
    }

    pub fn add_item(&mut self, item: Item) -> ItemId {
        self.items.push(item);
        self.items.len() as ItemId - 1
    }

    /// Says that the options from this one on follow from those before it.
    pub fn set_first_helper(&mut self, option: OptionId) {
        self.first_helper = Some(option);
    }

    /// Whether the option is known to follow from earlier ones, so that no search need guess it.
    pub fn is_helper(&self, option: OptionId) -> bool {
        self.first_helper.is_some_and(|first| option >= first)
    }

    pub fn set_item(&mut self, id: ItemId, item: Item) {
        self.items[id as usize] = item;
    }

    pub fn add_option(&mut self, entries: impl IntoIterator<Item = Entry>, cost: Cost) -> OptionId {
        let option = self.rows.len();
        for entry in entries {
            self.rows.add(entry.item, entry.tag);
        }
        self.rows.close();
        if cost != 1 {
            self.costs.resize(option, 1);
            self.costs.push(cost);
        }
        option as OptionId
    }

    pub fn add_connection(&mut self, connection: Connection) {
        self.connections.push(connection);
    }

    pub fn connections(&self) -> &[Connection] {
        &self.connections
    }

    /// Says what the costs are made of, which changes no answer but makes proofs shorter.
    pub fn set_ranks(&mut self, ranks: Vec<Rank>) {
        self.ranks = ranks;
    }

    /// Empty unless there are several.
    pub fn ranks(&self) -> &[Rank] {
        &self.ranks
    }

    /// Gives each option its cost. An empty list makes every cost 1.
    pub fn set_costs(&mut self, mut costs: Vec<Cost>) {
        while costs.pop_if(|cost| *cost == 1).is_some() {}
        self.costs = costs;
        self.ranks.clear();
    }

    /// Changes the weight of each entry.
    pub fn reweighted<E>(
        mut self,
        mut change: impl FnMut(Item, Entry) -> Result<Entry, E>,
    ) -> Result<Self, E> {
        let items = &self.items;
        self.rows
            .retag(|item, tag| Ok(change(items[item as usize], Entry { item, tag })?.tag))?;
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
        self.rows.len()
    }

    pub fn entry_count(&self) -> usize {
        self.rows.entry_count()
    }

    pub fn options(&self) -> std::ops::Range<OptionId> {
        0..self.rows.len() as OptionId
    }

    /// Whether no entry has a weight or a colour.
    pub fn is_plain(&self) -> bool {
        self.rows.is_plain()
    }

    /// For each option, its items.
    pub fn rows(&self) -> &Lists {
        &self.rows
    }

    /// For each item, its options in increasing order. This takes a pass over the matrix.
    pub fn columns(&self) -> Lists {
        self.rows.transposed(self.items.len())
    }

    #[inline]
    pub fn items_of(&self, option: OptionId) -> &[ItemId] {
        self.rows.ids(option)
    }

    #[inline]
    pub fn entries(&self, option: OptionId) -> impl ExactSizeIterator<Item = Entry> + Clone + '_ {
        self.rows
            .tagged(option)
            .map(|(item, tag)| Entry { item, tag })
    }

    #[inline]
    pub fn cost(&self, option: OptionId) -> Cost {
        self.costs.get(option as usize).copied().unwrap_or(1)
    }

    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// An option with no primary item is chosen only if it is given.
    #[inline]
    pub fn has_primary_item(&self, option: OptionId) -> bool {
        let mut items = self.items_of(option).iter();
        items.any(|&item| self.item(item).is_primary())
    }
}
