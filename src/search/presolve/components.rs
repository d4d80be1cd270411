//! Components: the groups of options that share no item, and so can be solved apart.

use rustc_hash::FxHashMap;

use super::Reduction;
use crate::matrix::{ItemId, Lists, Matrix, OptionId};
use crate::search::Settings;

/// Disjoint sets of numbers, which can be joined.
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    /// The least member of its set.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let [one, other] = [one, other].map(|member| self.find(member));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

/// The options of each component, the smallest first. `rows` holds each option's items.
pub fn components(rows: &Lists, item_count: usize, settings: &Settings) -> Vec<Vec<OptionId>> {
    if !settings.tuning.components && rows.len() > 0 {
        return vec![(0..rows.len() as OptionId).collect()];
    }
    let mut sets = UnionFind::new(item_count);
    for items in rows.iter() {
        items.iter().for_each(|&item| sets.join(items[0], item));
    }
    let mut components = Vec::<Vec<OptionId>>::new();
    let mut places = vec![None; item_count];
    for (option, items) in (0..).zip(rows.iter()) {
        let place = match items.first() {
            Some(&item) => *places[sets.find(item) as usize].get_or_insert(components.len()),
            None => components.len(),
        };
        components.resize(components.len().max(place + 1), Vec::new());
        components[place].push(option);
    }
    components.sort_by_key(Vec::len);
    components
}

/// The items of these options in increasing order, and the place of each among them.
pub fn items_used(rows: &Lists, options: &[OptionId]) -> (Vec<ItemId>, FxHashMap<ItemId, ItemId>) {
    let used = options.iter().flat_map(|&option| rows.ids(option));
    let mut places = FxHashMap::from_iter(used.map(|&item| (item, 0)));
    let mut items = Vec::from_iter(places.keys().copied());
    items.sort_unstable();
    places.extend(items.iter().copied().zip(0..));
    (items, places)
}

impl Reduction {
    /// The matrix of one or more whole components. `options` are in increasing order.
    pub fn of_components(matrix: &Matrix, options: &[OptionId]) -> Self {
        debug_assert!(options.is_sorted());
        let mut part = Self {
            options: options.to_vec(),
            ..Self::default()
        };
        if options.len() == matrix.option_count() {
            part.inner = matrix.clone();
            part.items.extend(0..matrix.item_count() as ItemId);
            return part;
        }
        let (items, places) = items_used(matrix.rows(), options);
        for &item in &items {
            part.inner.add_item(matrix.item(item));
        }
        for &option in options {
            let entries = matrix
                .entries(option)
                .map(|entry| entry.on(places[&entry.item]));
            part.inner.add_option(entries, matrix.cost(option));
        }
        Self { items, ..part }
    }
}
