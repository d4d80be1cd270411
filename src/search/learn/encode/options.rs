//! Gives each option a literal.
//!
//! An option that can never be chosen is the constant false. If an exactly-once item has just two
//! options that can be, each is the negation of the other, and they share a variable. That is how
//! rules say "not", so it halves their variables.

use super::super::literal::Lit;
use super::super::proof::Atom;
use super::Encoder;
use crate::matrix::{Item, ItemId, OptionId, Problem, Tag};

impl Encoder<'_> {
    pub(super) fn name_options(&mut self, problem: &Problem, forbidden: &[OptionId]) {
        let matrix = self.matrix;
        let mut is_live = Vec::from_iter(matrix.options().map(|o| matrix.has_primary_item(o)));
        for &option in &problem.given {
            is_live[option as usize] = true;
        }
        for &option in forbidden {
            is_live[option as usize] = false;
        }
        let items = 0..matrix.item_count() as ItemId;
        let pairs = Vec::from_iter(items.map(|item| self.complements(item, &is_live)));
        let mut lits = vec![Lit::FALSE; matrix.option_count()];
        let mut named = Vec::new();
        for first in matrix.options() {
            if !is_live[first as usize] || lits[first as usize] != Lit::FALSE {
                continue;
            }
            lits[first as usize] = self.formula.fresh();
            self.tracer.name(Atom::Option(first));
            named.push(first);
            // A pair whose options both have literals is left to its item's own constraint.
            while let Some(option) = named.pop() {
                let items = matrix.items_of(option).iter();
                for twin in items.filter_map(|&item| pairs[item as usize]).flatten() {
                    if lits[twin as usize] == Lit::FALSE {
                        lits[twin as usize] = !lits[option as usize];
                        named.push(twin);
                    }
                }
            }
        }
        self.names.options = lits;
    }

    /// The item's two options, if exactly one of them is always chosen.
    fn complements(&self, item: ItemId, is_live: &[bool]) -> Option<[OptionId; 2]> {
        let always_applies = self.names.items[item as usize] == Lit::TRUE;
        // A checker cannot see that two terms of one row cancel.
        if self.matrix.item(item) != Item::EXACTLY_ONCE || !always_applies || self.tracer.is_on() {
            return None;
        }
        let entries = self.columns.tagged(item);
        let mut live = entries.filter(|&(option, _)| is_live[option as usize]);
        match [live.next(), live.next(), live.next()] {
            [Some((one, Tag::PLAIN)), Some((other, Tag::PLAIN)), None] => Some([one, other]),
            _ => None,
        }
    }
}
