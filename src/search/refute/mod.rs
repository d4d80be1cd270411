//! Proofs that there is no cover, found without search.
//!
//! Each item is a linear bound on the chosen options. An argument adds up some of these bounds,
//! each times a factor, into one that cannot be met. The techniques only guess the factors:
//! `System` checks every guess in exact integers before it is believed.

mod colouring;
mod groups;
pub mod pigeonhole;
mod plainest;
mod refuter;
mod relaxation;
mod remainder;
mod system;
#[cfg(test)]
mod tests;

pub use plainest::plainest;
pub use refuter::Refuter;

use rustc_hash::FxHashMap;

use crate::control::{Budget, Control, Work};
use crate::matrix::{Entry, ItemId, Matrix, Problem};
use system::{Bound, System};

/// What a term counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The weights on the item, which are 1 unless written.
    Weight,
    /// The options that use an item with weights.
    Options,
    /// The uncoloured uses of a secondary item that other options can share.
    Uncoloured,
}

/// One item's part in an argument, over the options that the givens and forbids leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub item: ItemId,
    pub measure: Measure,
    /// In a shortage, positive for a floor and negative for a ceiling.
    pub factor: i64,
    /// The bounds that the givens leave, rounded inward to multiples of `divisor`.
    pub min: u64,
    pub max: u64,
    /// Divides what each open option adds.
    pub divisor: u64,
}

impl Term {
    /// What an entry on the term's item adds to it.
    pub fn amount(&self, matrix: &Matrix, entry: Entry) -> u64 {
        match self.measure {
            Measure::Weight if matrix.item(self.item).is_primary() => entry.weight(),
            Measure::Weight | Measure::Options => 1,
            Measure::Uncoloured => u64::from(entry.colour() == 0),
        }
    }
}

/// Why a sum of terms, each times its factor, cannot be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// The floors ask for more than the ceilings allow. No option gives the floors more than it
    /// takes from the ceilings, except by amounts that add up to `surplus`.
    Shortage { surplus: i128 },
    /// Every option adds a multiple of `modulus` to the sum, and no multiple is in bounds.
    Remainder { modulus: u128 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub terms: Vec<Term>,
    pub conclusion: Conclusion,
}

/// Gives each technique `work`. Givens that clash are no counting argument, and yield none.
pub fn within(problem: &Problem, control: &Control, work: Work) -> Option<Argument> {
    let system = System::new(problem)?;
    let budget = || Budget::new(work, control);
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

/// The same sum of the same items in another problem, if it refutes that one too.
pub fn rework(problem: &Problem, argument: &Argument) -> Option<Argument> {
    let system = System::new(problem)?;
    let terms = argument.terms.iter();
    let factors = FxHashMap::from_iter(terms.map(|term| ((term.item, term.measure), term.factor)));
    let factor = |bound: &Bound| {
        factors
            .get(&(bound.item, bound.measure))
            .copied()
            .unwrap_or(0)
    };
    let factors = Vec::from_iter(system.bounds.iter().map(factor));
    match argument.conclusion {
        Conclusion::Shortage { .. } => system.shortage(&factors),
        Conclusion::Remainder { modulus } => system.remainder(&factors, modulus),
    }
}
