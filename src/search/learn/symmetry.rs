//! Breaks the matrix's symmetry, by assuming away options whose covers have an image without them.
//!
//! With three interchangeable colours, that saves five sixths of a proof that there is no cover.
//! If no cover meets these assumptions there is none at all, under any bound on cost. That stops
//! being so once the caller tells covers apart, by an assumption, a clause or an exclusion. Then
//! they are dropped, and since they were only assumptions, all that was learnt still holds.

use super::Solver;
use super::literal::Lit;
use crate::control::{Budget, Control, Work};
use crate::matrix::{Item, ItemId, Literal, Problem};
use crate::search::symmetry::dispensable;

/// Looking for symmetry may take this many times the work that came before it.
const ALLOWANCE: Work = 4;

pub enum Symmetry {
    /// It is looked for once the search has shown which items matter.
    Unexamined(Problem),
    /// These literals are assumed in every run.
    Broken(Vec<Lit>),
    Unused,
}

impl Solver {
    pub(super) fn break_symmetry_if_due(&mut self, control: &Control) {
        let Symmetry::Unexamined(problem) = &self.symmetry else {
            return;
        };
        let delay = self.tuning.symmetry_delay_per_entry * problem.matrix.entry_count() as Work;
        if self.ticks() < delay || self.conflicts() < self.tuning.short_run {
            return;
        }
        let mut budget = Budget::new(ALLOWANCE * self.ticks(), control);
        let options = dispensable(problem, &self.most_active_items(problem), &mut budget);
        self.network.ticks += budget.spent();
        let chosen = false;
        let literals = options.iter().map(|&option| Literal { option, chosen });
        self.symmetry = Symmetry::Broken(literals.map(|each| self.names.lit(each)).collect());
        self.reassume();
    }

    /// For when the caller tells covers apart that a symmetry may exchange.
    pub(super) fn give_up_symmetry(&mut self) {
        if let Symmetry::Broken(_) = std::mem::replace(&mut self.symmetry, Symmetry::Unused) {
            self.reassume();
        }
    }

    /// The more active half of the exactly-once items, the most active first. To settle an item
    /// that takes no part in conflicts would spend the symmetry for nothing.
    fn most_active_items(&self, problem: &Problem) -> Vec<ItemId> {
        let matrix = &problem.matrix;
        let mut scores = vec![0.0; matrix.item_count()];
        for (option, lit) in matrix.options().zip(&self.names.options) {
            for &item in matrix.items_of(option) {
                scores[item as usize] += self.order.score(lit.var());
            }
        }
        let mut items = Vec::from_iter(0..matrix.item_count() as ItemId);
        items.retain(|&item| matrix.item(item) == Item::EXACTLY_ONCE);
        items.sort_by(|&a, &b| f64::total_cmp(&scores[b as usize], &scores[a as usize]));
        items.truncate(items.len().div_ceil(2));
        items
    }
}
