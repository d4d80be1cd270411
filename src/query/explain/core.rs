//! The part of a problem that a reason rests on.

use indexmap::IndexSet;

use crate::matrix::{Goal, Item, ItemId, Matrix, OptionId, Problem};

/// Constraints that cannot hold together, whatever else is dropped.
#[derive(Clone, Debug, Default)]
pub struct Core {
    pub items: IndexSet<ItemId>,
    pub given: IndexSet<OptionId>,
    pub forbidden: IndexSet<OptionId>,
}

impl Core {
    /// The problem with every other constraint dropped. Items and options keep their ids.
    pub fn alone(&self, problem: &Problem) -> Problem {
        let whole = &*problem.matrix;
        let mut is_kept = vec![false; whole.item_count()];
        for &item in &self.items {
            is_kept[item as usize] = true;
        }
        let mut matrix = Matrix::default();
        for (&item, &is_kept) in whole.items().iter().zip(&is_kept) {
            matrix.add_item(if is_kept { item } else { Item::Secondary });
        }
        for option in whole.options() {
            let entries = whole.entries(option);
            matrix.add_option(entries.filter(|entry| is_kept[entry.item as usize]), 1);
        }
        Problem {
            given: self.given.iter().copied().collect(),
            forbidden: self.forbidden.iter().copied().collect(),
            ..Problem::new(matrix, Goal::Any)
        }
    }
}
