//! Problems made from another: with its options in a new order, or with one more item.

use rustc_hash::FxHashSet;

use super::{Entry, Item, Literal, Matrix, OptionId, Problem};

impl Matrix {
    /// The same items, connections and ranks, for options that are yet to be added.
    fn without_options(&self) -> Self {
        Self {
            items: self.items.clone(),
            first_helper: self.first_helper,
            connections: self.connections.clone(),
            ranks: self.ranks.clone(),
            ..Self::default()
        }
    }
}

impl Problem {
    /// The problem with one more item, which bounds how many of the named options are chosen.
    pub fn bounding(&self, named: &[OptionId], min: u64, max: u64) -> Self {
        let whole = &self.matrix;
        let named = FxHashSet::from_iter(named);
        let mut matrix = whole.without_options();
        let counter = matrix.add_item(Item::Primary { min, max });
        for option in whole.options() {
            let counted = named.contains(&option).then_some(Entry::plain(counter));
            matrix.add_option(whole.entries(option).chain(counted), whole.cost(option));
        }
        Self {
            matrix: matrix.into(),
            ..self.clone()
        }
    }

    /// The problem whose nth option is `order[n]`. Helpers must stay after the other options.
    pub fn reordered(&self, order: &[OptionId]) -> Self {
        let old = &self.matrix;
        let mut matrix = old.without_options();
        let mut places = vec![0; order.len()];
        for &option in order {
            places[option as usize] = matrix.add_option(old.entries(option), old.cost(option));
        }
        for rank in &mut matrix.ranks {
            rank.costs = Vec::from_iter(order.iter().map(|&option| rank.costs[option as usize]));
        }
        for connection in &mut matrix.connections {
            let links = connection.links.iter_mut().map(|link| &mut link.when);
            let conditions = links.chain(&mut connection.nodes);
            for Literal { option, .. } in conditions.chain([&mut connection.guard]).flatten() {
                *option = places[*option as usize];
            }
        }
        let moved = |options: &[OptionId]| options.iter().map(|&it| places[it as usize]).collect();
        Self {
            matrix: matrix.into(),
            given: moved(&self.given),
            forbidden: moved(&self.forbidden),
            taken: moved(&self.taken),
            ..*self
        }
    }
}
