//! The seam for constraints that are no clause and no sum, and that explain themselves on demand.
//!
//! Most inferences never take part in a conflict. So a propagator only leaves a short note with
//! each, and works the reason out from the note if it is asked.
//!
//! A propagator that keeps finding nothing rests for longer and longer. That only delays what it
//! would infer, since every one runs once all variables have a value.

use super::literal::Lit;
use super::trail::{Conflict, Reason, Trail};
use crate::control::Work;
use crate::matrix::Lists;

/// A propagator rests for at most this many times the work of its last run.
const LONGEST_REST: Work = 16;

/// A literal that a propagator found must be true. If it is false, that is a conflict.
#[derive(Clone, Copy, Debug)]
pub struct Inference {
    pub lit: Lit,
    /// The length of the trail that it was drawn from.
    pub length: u32,
    /// For the propagator's own use.
    pub note: [u32; 2],
}

pub trait Propagator: Send {
    /// The literals after whose becoming true it may have something new to say.
    fn triggers(&self) -> Vec<Lit>;

    /// Adds what follows from the trail. Once all of its variables have values, it must infer a
    /// false literal unless the constraint holds.
    fn propagate(&mut self, trail: &Trail, inferences: &mut Vec<Inference>) -> Work;

    /// Adds literals that imply the inference, all among the trail's first `inference.length`.
    fn explain(&mut self, inference: Inference, trail: &Trail, reason: &mut Vec<Lit>) -> Work;
}

struct Slot {
    propagator: Box<dyn Propagator>,
    is_due: bool,
    /// How many times in a row it has inferred nothing.
    misses: Work,
    /// The work until which it rests.
    rests_until: Work,
}

pub struct Propagators {
    slots: Vec<Slot>,
    /// For each literal, the propagators that it triggers.
    triggered_by: Lists,
    due: Vec<u32>,
    /// Whether the trail is full, and all have been made due for it.
    is_final: bool,
    /// The inferences behind the trail, in its order, and beside them the propagator of each.
    inferences: Vec<Inference>,
    authors: Vec<u32>,
}

impl Propagators {
    pub fn new(all: Vec<Box<dyn Propagator>>, variables: usize) -> Self {
        let mut triggers = Lists::default();
        for propagator in &all {
            triggers.push(propagator.triggers().iter().map(|lit| lit.0));
        }
        let slot = |propagator| Slot {
            propagator,
            is_due: true,
            misses: 0,
            rests_until: 0,
        };
        Self {
            triggered_by: triggers.transposed(2 * variables),
            due: Vec::from_iter(0..all.len() as u32),
            slots: all.into_iter().map(slot).collect(),
            is_final: false,
            inferences: Vec::new(),
            authors: Vec::new(),
        }
    }

    #[inline]
    pub fn notify(&mut self, lit: Lit) {
        if self.slots.is_empty() {
            return;
        }
        for &id in self.triggered_by.ids(lit.0) {
            if !std::mem::replace(&mut self.slots[id as usize].is_due, true) {
                self.due.push(id);
            }
        }
    }

    /// Gives one propagator that is due its turn, and returns whether there was one.
    pub fn run_next(&mut self, trail: &mut Trail, ticks: &mut Work) -> Result<bool, Conflict> {
        if trail.is_full() && !std::mem::replace(&mut self.is_final, true) {
            self.due = Vec::from_iter(0..self.slots.len() as u32);
            self.slots.iter_mut().for_each(|slot| slot.is_due = true);
        }
        let Some(id) = self.due.pop() else {
            return Ok(false);
        };
        let slot = &mut self.slots[id as usize];
        slot.is_due = false;
        if *ticks < slot.rests_until && !trail.is_full() {
            return Ok(true);
        }
        let first = self.inferences.len();
        let spent = slot.propagator.propagate(trail, &mut self.inferences);
        let has_missed = self.inferences.len() == first;
        slot.misses = if has_missed { slot.misses + 1 } else { 0 };
        *ticks += spent;
        slot.rests_until = *ticks + spent * slot.misses.min(LONGEST_REST);
        self.authors.resize(self.inferences.len(), id);
        for (number, inference) in self.inferences.iter().enumerate().skip(first) {
            trail.imply(inference.lit, Reason::Inference(number as u32))?;
        }
        Ok(true)
    }

    pub fn explain(&mut self, number: u32, trail: &Trail, reason: &mut Vec<Lit>) -> Work {
        let author = self.authors[number as usize];
        self.slots[author as usize].propagator.explain(
            self.inferences[number as usize],
            trail,
            reason,
        )
    }

    /// Forgets the inferences that set the literals from this place on the trail on.
    pub fn backtrack(&mut self, length: usize) {
        self.is_final = false;
        let is_kept = |inference: &Inference| (inference.length as usize) < length;
        let kept = self.inferences.partition_point(is_kept);
        self.inferences.truncate(kept);
        self.authors.truncate(kept);
    }
}
