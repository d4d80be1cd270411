//! Proofs that there is no cover, found without search.
//!
//! Each item is a linear bound on the chosen options. An argument adds up some of these bounds,
//! each times a factor, into one that cannot be met. The techniques only guess the factors:
//! `System` checks every guess in exact integers before it is believed.

mod colouring;
mod doubt;
mod groups;
mod plainest;
mod relaxation;
mod remainder;
mod system;
#[cfg(test)]
mod tests;

pub use doubt::Doubt;
pub use plainest::plainest;

use crate::control::Control;
use crate::matrix::{ItemId, Problem};
use system::System;

/// What a term counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The weights on the item, which are 1 unless written.
    Weight,
    /// The options that use an item with weights.
    Options,
}

/// One item's part in an argument. Bounds are what is left after the givens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub item: ItemId,
    pub measure: Measure,
    /// In a shortage, positive for a floor and negative for a ceiling.
    pub factor: i64,
    /// The ceiling under a negative factor, and otherwise the floor.
    pub stated: u64,
    /// The same, rounded to a total that the item's weights can make.
    pub reachable: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The settled options rule each other out.
    Clash,
    /// The floors ask for more than the ceilings allow. No option gives the floors more than it
    /// takes from the ceilings, except by amounts that add up to `surplus`.
    Shortage { terms: Vec<Term>, surplus: i128 },
    /// Every option adds a multiple of `modulus` to the terms' sum, and no multiple is in bounds.
    Remainder { terms: Vec<Term>, modulus: u128 },
}

/// An allowance of steps, each about one visit to an entry, so that results do not depend on time.
struct Budget<'a> {
    left: u64,
    control: &'a Control,
}

impl Budget<'_> {
    /// `None` once the allowance is spent or the run is stopped.
    fn spend(&mut self, steps: usize) -> Option<()> {
        const STEPS_PER_CLOCK_READING: u64 = 1 << 16;
        let before = self.left;
        self.left = before.checked_sub(steps as u64)?;
        let due = before / STEPS_PER_CLOCK_READING != self.left / STEPS_PER_CLOCK_READING;
        (!due || self.control.check().is_ok()).then_some(())
    }
}

/// Gives each technique `work` steps, of a nanosecond or two each.
pub fn within(problem: &Problem, control: &Control, work: u64) -> Option<Argument> {
    let Some(system) = System::new(problem) else {
        return Some(Argument::Clash);
    };
    let budget = || Budget {
        left: work,
        control,
    };
    let kinds = groups::by_kind(&system);
    system
        .lone_item()
        .or_else(|| groups::indivisible(&system, &kinds, &mut budget()))
        .or_else(|| {
            let factors = groups::shortages(&system, &kinds, &mut budget()).next();
            let factors = factors
                .or_else(|| colouring::shortage(&system))
                .or_else(|| relaxation::shortage(&system, &mut budget()))?;
            system.shortage(&factors)
        })
        .or_else(|| remainder::find(&system, &mut budget()))
}
