//! The part of a problem that a reason rests on.

use indexmap::IndexSet;

use crate::matrix::{Goal, Item, ItemId, Literal, Matrix, OptionId, Problem};
use crate::search::learn::Assumption;

/// Something that the user asked for, and could drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    Given(OptionId),
    Forbid(OptionId),
    Item(ItemId),
}

impl Constraint {
    pub fn assumption(self) -> Assumption {
        let settled = |option, chosen| Assumption::Option(Literal { option, chosen });
        match self {
            Self::Given(option) => settled(option, true),
            Self::Forbid(option) => settled(option, false),
            Self::Item(item) => Assumption::Item(item),
        }
    }
}

/// Constraints that cannot hold together, whatever else is dropped.
#[derive(Clone, Debug, Default)]
pub struct Core {
    pub items: IndexSet<ItemId>,
    pub given: IndexSet<OptionId>,
    pub forbidden: IndexSet<OptionId>,
}

impl FromIterator<Constraint> for Core {
    fn from_iter<I: IntoIterator<Item = Constraint>>(constraints: I) -> Self {
        let mut core = Self::default();
        for constraint in constraints {
            match constraint {
                Constraint::Given(option) => core.given.insert(option),
                Constraint::Forbid(option) => core.forbidden.insert(option),
                Constraint::Item(item) => core.items.insert(item),
            };
        }
        core
    }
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
