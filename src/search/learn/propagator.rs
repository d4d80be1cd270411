//! The seam for constraints that are no clause and no sum, and that explain themselves on demand.
//!
//! Most inferences never take part in a conflict. So a propagator only leaves a short note with
//! each, and works the reason out from the note if it is asked.

use super::literal::Lit;
use super::trail::{Conflict, Reason, Trail};
use crate::control::Work;
use crate::matrix::Lists;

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

pub struct Propagators {
    all: Vec<Box<dyn Propagator>>,
    /// For each literal, the propagators that it triggers.
    triggered_by: Lists,
    due: Vec<u32>,
    is_due: Vec<bool>,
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
        Self {
            triggered_by: triggers.transposed(2 * variables),
            due: Vec::from_iter(0..all.len() as u32),
            is_due: vec![true; all.len()],
            all,
            inferences: Vec::new(),
            authors: Vec::new(),
        }
    }

    #[inline]
    pub fn notify(&mut self, lit: Lit) {
        if self.all.is_empty() {
            return;
        }
        for &id in self.triggered_by.ids(lit.0) {
            if !std::mem::replace(&mut self.is_due[id as usize], true) {
                self.due.push(id);
            }
        }
    }

    /// Runs one propagator that is due, and returns whether there was one.
    pub fn run_next(&mut self, trail: &mut Trail, ticks: &mut Work) -> Result<bool, Conflict> {
        let Some(id) = self.due.pop() else {
            return Ok(false);
        };
        self.is_due[id as usize] = false;
        let first = self.inferences.len();
        *ticks += self.all[id as usize].propagate(trail, &mut self.inferences);
        self.authors.resize(self.inferences.len(), id);
        for (number, inference) in self.inferences.iter().enumerate().skip(first) {
            trail.imply(inference.lit, Reason::Inference(number as u32))?;
        }
        Ok(true)
    }

    pub fn explain(&mut self, number: u32, trail: &Trail, reason: &mut Vec<Lit>) -> Work {
        let author = self.authors[number as usize];
        self.all[author as usize].explain(self.inferences[number as usize], trail, reason)
    }

    /// Forgets the inferences that set the literals from this place on the trail on.
    pub fn backtrack(&mut self, length: usize) {
        let is_kept = |inference: &Inference| (inference.length as usize) < length;
        let kept = self.inferences.partition_point(is_kept);
        self.inferences.truncate(kept);
        self.authors.truncate(kept);
    }
}
