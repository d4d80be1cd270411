//! A smaller problem, with the way back to the one that it was cut from.

use crate::matrix::{ItemId, Matrix, OptionId};

/// Each cover of `inner`, lifted, is a cover of the outer problem.
#[derive(Clone, Debug, Default)]
pub struct Reduction<P = Matrix> {
    pub inner: P,
    /// The outer id of each option, in increasing order.
    pub options: Vec<OptionId>,
    /// The outer id of each item.
    pub items: Vec<ItemId>,
    /// The outer options that are in every lifted cover.
    pub taken: Vec<OptionId>,
}

impl<P> Reduction<P> {
    /// The inner id of an outer option, if it is still open.
    pub fn find(&self, outer: OptionId) -> Option<OptionId> {
        let found = self.options.binary_search(&outer);
        found.ok().map(|at| at as OptionId)
    }

    /// The inner ids of those outer options that are still open.
    pub fn project(&self, outer: &[OptionId]) -> Vec<OptionId> {
        outer
            .iter()
            .filter_map(|&option| self.find(option))
            .collect()
    }

    /// The outer ids of some inner options.
    pub fn outer_ids(&self, inner: &[OptionId]) -> Vec<OptionId> {
        inner.iter().map(|&it| self.options[it as usize]).collect()
    }

    /// Writes the outer cover for an inner one, in increasing order.
    pub fn lift_into(&self, cover: impl Iterator<Item = OptionId>, lifted: &mut Vec<OptionId>) {
        lifted.clear();
        lifted.extend(cover.map(|option| self.options[option as usize]));
        lifted.extend(&self.taken);
        lifted.sort_unstable();
    }

    pub fn lift(&self, cover: &[OptionId]) -> Vec<OptionId> {
        let mut lifted = Vec::new();
        self.lift_into(cover.iter().copied(), &mut lifted);
        lifted
    }

    /// The same options and items, in another form.
    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Reduction<Q> {
        Reduction {
            inner: change(self.inner),
            options: self.options,
            items: self.items,
            taken: self.taken,
        }
    }

    /// Joins two steps: `next` is a reduction of `inner`.
    pub fn then<Q>(&self, mut next: Reduction<Q>) -> Reduction<Q> {
        next.taken = self.lift(&next.taken);
        next.options = self.outer_ids(&next.options);
        for item in &mut next.items {
            *item = self.items[*item as usize];
        }
        next
    }
}
