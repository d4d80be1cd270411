//! Settling options, with all that follows from the items' ranges, and undoing it.
//!
//! An option heavier than an item's room must be left, and one heavier than it can spare must be taken.

use super::{LinearForm, Range};
use crate::matrix::{ItemId, OptionId};

/// The settled options admit no cover.
#[derive(Clone, Copy, Debug)]
pub struct Conflict;

/// An option, and whether it is taken.
pub type Decision = (OptionId, bool);

/// The weight that an item has, and the most that it can still get.
#[derive(Clone, Copy, Debug)]
struct Reach {
    total: i64,
    potential: i64,
}

#[derive(Clone, Debug)]
pub struct Domain {
    values: Vec<Option<bool>>,
    reaches: Vec<Reach>,
    trail: Vec<Decision>,
    /// Items that may force some of their options.
    pending: Vec<ItemId>,
    is_pending: Vec<bool>,
}

impl Domain {
    /// Nothing is settled until the first `propagate`, which looks at every item.
    pub fn new(form: &LinearForm) -> Self {
        let reaches = form.demands.iter().map(|demand| Reach {
            total: 0,
            potential: demand.supply,
        });
        Self {
            values: vec![None; form.option_count()],
            reaches: reaches.collect(),
            trail: Vec::new(),
            pending: form.items().collect(),
            is_pending: vec![true; form.item_count()],
        }
    }

    #[inline]
    pub fn value(&self, option: OptionId) -> Option<bool> {
        self.values[option as usize]
    }

    #[inline]
    pub fn is_free(&self, option: OptionId) -> bool {
        self.value(option).is_none()
    }

    pub fn free_count(&self) -> usize {
        self.values.len() - self.trail.len()
    }

    /// Every settled option, oldest first.
    pub fn trail(&self) -> &[Decision] {
        &self.trail
    }

    pub fn taken(&self) -> impl Iterator<Item = OptionId> {
        let taken = self.trail.iter().filter(|decision| decision.1);
        taken.map(|decision| decision.0)
    }

    /// The least and the greatest total that the item can end with, its range aside.
    #[inline]
    pub fn reach(&self, item: ItemId) -> Range {
        let reach = self.reaches[item as usize];
        (reach.total, reach.potential)
    }

    /// Settles an option, and leaves the consequences to `propagate`.
    pub fn set(&mut self, form: &LinearForm, (option, take): Decision) -> Result<(), Conflict> {
        if let Some(value) = self.value(option) {
            return if value == take { Ok(()) } else { Err(Conflict) };
        }
        self.values[option as usize] = Some(take);
        self.trail.push((option, take));
        for (item, weight) in form.items_of.weights(option) {
            let reach = &mut self.reaches[item as usize];
            let demand = form.demand(item);
            let slack = if take {
                reach.total += weight;
                demand.max - reach.total
            } else {
                reach.potential -= weight;
                reach.potential - demand.min
            };
            if slack < demand.heaviest && !self.is_pending[item as usize] {
                self.is_pending[item as usize] = true;
                self.pending.push(item);
            }
        }
        Ok(())
    }

    pub fn propagate(&mut self, form: &LinearForm) -> Result<(), Conflict> {
        while let Some(item) = self.pending.pop() {
            self.is_pending[item as usize] = false;
            let (total, potential) = self.reach(item);
            let demand = form.demand(item);
            let room = demand.max - total;
            let spare = potential - demand.min;
            if room < 0 || spare < 0 || demand.min > demand.max {
                return Err(Conflict);
            }
            if total == potential || room.min(spare) >= demand.heaviest {
                continue;
            }
            for (option, weight) in form.options_of.weights(item) {
                if weight > room.min(spare) && self.is_free(option) {
                    self.set(form, (option, weight <= room))?;
                }
            }
        }
        Ok(())
    }

    /// Settles the options and propagates.
    pub fn decide(
        &mut self,
        form: &LinearForm,
        decisions: impl IntoIterator<Item = Decision>,
    ) -> Result<(), Conflict> {
        for decision in decisions {
            self.set(form, decision)?;
        }
        self.propagate(form)
    }

    /// Like `decide`, but a conflict changes nothing.
    pub fn attempt(&mut self, form: &LinearForm, decision: Decision) -> bool {
        let mark = self.trail.len();
        let holds = self.decide(form, [decision]).is_ok();
        if !holds {
            self.undo_to(form, mark);
        }
        holds
    }

    /// Goes back to a length that the trail had just after a `propagate` that succeeded.
    pub fn undo_to(&mut self, form: &LinearForm, mark: usize) {
        for item in self.pending.drain(..) {
            self.is_pending[item as usize] = false;
        }
        for (option, take) in self.trail.drain(mark..) {
            self.values[option as usize] = None;
            for (item, weight) in form.items_of.weights(option) {
                let reach = &mut self.reaches[item as usize];
                if take {
                    reach.total -= weight;
                } else {
                    reach.potential += weight;
                }
            }
        }
    }
}
