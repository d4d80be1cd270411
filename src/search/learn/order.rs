//! Which variable to decide next: the one most active in recent conflicts.
//!
//! Each conflict adds to the scores of its variables, and the amount grows from one conflict to
//! the next, so that old conflicts fade. Any order is sound.

use super::literal::{Lit, Var};
use super::trail::Trail;
use crate::control::Work;

const ABSENT: u32 = u32::MAX;
/// Scores are scaled down before they can overflow.
const LARGEST_INCREMENT: f64 = 1e100;
const REMOVAL_TICKS: Work = 40;

#[derive(Clone, Copy)]
struct Slot {
    score: f64,
    var: u32,
}

pub struct Order {
    scores: Vec<f64>,
    /// A binary heap that holds every open variable, and some that have a value.
    heap: Vec<Slot>,
    /// For each variable, its place in the heap.
    places: Vec<u32>,
    increment: f64,
}

impl Order {
    /// The scores, all well below 1, settle the order until there are conflicts. Variables that
    /// score minus infinity stay last.
    pub fn new(scores: Vec<f64>) -> Self {
        let slots = (0..).zip(&scores).map(|(var, &score)| Slot { score, var });
        let mut order = Self {
            heap: slots.collect(),
            places: Vec::from_iter(0..scores.len() as u32),
            scores,
            increment: 1.0,
        };
        for place in (0..order.heap.len() / 2).rev() {
            order.sink(place, order.heap[place]);
        }
        order
    }

    pub fn score(&self, var: Var) -> f64 {
        self.scores[var]
    }

    #[inline]
    pub fn bump(&mut self, var: Var) {
        self.scores[var] += self.increment;
        if self.places[var] != ABSENT {
            self.raise(self.places[var] as usize, var);
        }
    }

    /// Makes all bumps so far count for `factor` of what they did.
    pub fn decay(&mut self, factor: f64) {
        self.increment /= factor;
        if self.increment > LARGEST_INCREMENT {
            let in_heap = self.heap.iter_mut().map(|slot| &mut slot.score);
            for score in self.scores.iter_mut().chain(in_heap) {
                *score /= self.increment;
            }
            self.increment = 1.0;
        }
    }

    /// Takes back a variable that is open again.
    #[inline]
    pub fn restore(&mut self, var: Var) {
        if self.places[var] == ABSENT {
            self.heap.push(Slot { score: 0.0, var: 0 });
            self.raise(self.heap.len() - 1, var);
        }
    }

    /// The open variable with the highest score.
    pub fn best(&mut self, trail: &Trail, ticks: &mut Work) -> Option<Var> {
        if trail.is_full() {
            return None;
        }
        loop {
            let var = self.heap[0].var as Var;
            if trail.is_open(Lit::positive(var)) {
                return Some(var);
            }
            *ticks += REMOVAL_TICKS;
            self.places[var] = ABSENT;
            let last = self.heap.pop()?;
            self.sink(0, last);
        }
    }

    #[inline]
    fn put(&mut self, place: usize, slot: Slot) {
        self.heap[place] = slot;
        self.places[slot.var as usize] = place as u32;
    }

    #[inline]
    fn raise(&mut self, mut place: usize, var: Var) {
        let score = self.scores[var];
        while place > 0 && self.heap[(place - 1) / 2].score < score {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        let var = var as u32;
        self.put(place, Slot { score, var });
    }

    fn sink(&mut self, mut place: usize, slot: Slot) {
        loop {
            let mut child = 2 * place + 1;
            if let Some(right) = self.heap.get(child + 1) {
                child += usize::from(right.score > self.heap[child].score);
            }
            match self.heap.get(child) {
                Some(&larger) if larger.score > slot.score => self.put(place, larger),
                _ => return self.put(place, slot),
            }
            place = child;
        }
    }
}
