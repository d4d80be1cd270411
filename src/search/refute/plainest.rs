//! Of all the arguments that can be found, the one that a person will follow most easily.

use num_integer::Integer;

use super::colouring::{self, Bipartition};
use super::system::System;
use super::{Argument, Measure, groups, relaxation, remainder};
use crate::control::{Budget, Control, Work};
use crate::matrix::{ItemId, Problem};

/// So many shortages between groups are compared.
const MOST_CANDIDATES: usize = 16;

/// Like [`within`](super::within), but counts the families that the user named, and prefers few
/// items and few different factors. `family` gives an item's family, and the factor that puts its
/// weights in the family's unit.
pub fn plainest(
    problem: &Problem,
    control: &Control,
    work: Work,
    family: &dyn Fn(ItemId) -> (usize, i64),
) -> Option<Argument> {
    let system = &System::new(problem)?;
    if let Some(argument) = system.lone_item() {
        return Some(argument);
    }
    let budget = || Budget::new(work, control);
    // The families, cut down to the bounds that have a factor and split by its sign.
    let families = |factors: &[i64]| {
        groups::by_key(system, |at, bound| {
            let (family, unit) = family(bound.item);
            let counts_options = bound.measure == Measure::Options;
            let unit = if counts_options { 1 } else { unit };
            (factors[at] != 0).then_some(((family, counts_options, factors[at] > 0), unit))
        })
    };
    let counted = |groups: &[groups::Group]| -> Vec<Vec<i64>> {
        let mut budget = budget();
        let found = groups::shortages(system, groups, &mut budget).take(MOST_CANDIDATES);
        found
            .map(|factors| smallest_part(system, factors))
            .collect()
    };
    let named = families(&vec![1; system.bounds.len()]);
    let kinds = groups::by_kind(system);
    let whole = counted(&named).into_iter().chain(counted(&kinds));
    let whole = whole.chain(colouring::shortage(system));
    let whole = whole.min_by_key(|factors| Difficulty::of(system, factors));

    let mut local = Vec::new();
    if let Some(factors) = relaxation::shortage(system, &mut budget()) {
        let factors = smallest_part(system, factors);
        local = counted(&families(&factors));
        local.push(factors);
    }
    let local = local
        .into_iter()
        .min_by_key(|factors| Difficulty::of(system, factors));
    let best = match (whole, local) {
        (Some(whole), Some(local)) if is_sharper(system, &local, &whole) => Some(local),
        (whole, local) => whole.or(local),
    };
    let indivisible = || {
        groups::indivisible(system, &named, &mut budget())
            .or_else(|| groups::indivisible(system, &kinds, &mut budget()))
    };
    match best {
        Some(best) if Difficulty::of(system, &best).is_intricate => {
            indivisible().or_else(|| system.shortage(&best))
        }
        Some(best) => system.shortage(&best),
        None => indivisible().or_else(|| remainder::find(system, &mut budget())),
    }
}

/// Lesser is easier to follow.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Difficulty {
    /// Neither side has one factor throughout, so neither gives a unit to count in.
    is_intricate: bool,
    counts_options: bool,
    terms: usize,
}

impl Difficulty {
    fn of(system: &System, factors: &[i64]) -> Self {
        let varies = |sign: i64| {
            let mut side = factors.iter().filter(|factor| factor.signum() == sign);
            side.next()
                .is_some_and(|first| side.any(|other| other != first))
        };
        let used = || system.bounds.iter().zip(factors).filter(|(_, f)| **f != 0);
        Self {
            is_intricate: varies(1) && varies(-1),
            counts_options: used().any(|(bound, _)| bound.measure == Measure::Options),
            terms: used().count(),
        }
    }
}

/// Whether a shortage among some items says more than one among whole families: it is far smaller,
/// or it is as deep, so that the other items are bystanders.
fn is_sharper(system: &System, local: &[i64], whole: &[i64]) -> bool {
    let depth = |factors: &[i64]| {
        let shortfall = system
            .shortfall(factors)
            .map_or(0, |(shortfall, _)| shortfall);
        shortfall as f64 / factors.iter().copied().fold(1, i64::max) as f64
    };
    let small = Difficulty::of(system, local);
    let large = Difficulty::of(system, whole);
    small < large && (small.terms * 2 <= large.terms || depth(local) >= depth(whole))
}

/// A shortage whose bounds fall into parts that share no option holds in one of them alone.
fn smallest_part(system: &System, mut factors: Vec<i64>) -> Vec<i64> {
    let mut parts = Bipartition::new(factors.len());
    let used = |option| {
        system
            .entries(option)
            .map(|(at, _)| at)
            .filter(|&at| factors[at] != 0)
    };
    let serves_a_floor = |&option: &usize| used(option).any(|at| factors[at] > 0);
    let mut needs = vec![0; factors.len()];
    for option in system.options().filter(serves_a_floor) {
        if let Some(first) = used(option).next() {
            used(option).for_each(|other| parts.oppose(first, other));
            needs[first] -= system.gain(option, &factors).max(0);
        }
    }
    let mut totals = vec![(0, 0); factors.len()];
    for (at, bound) in system.bounds.iter().enumerate() {
        let (need, size) = &mut totals[parts.find(at).0];
        *need += needs[at] + bound.need(factors[at]).unwrap_or(0);
        *size += 1;
    }
    let short = (0..totals.len()).filter(|&root| totals[root].0 > 0);
    if let Some(root) = short.min_by_key(|&root| totals[root].1) {
        for (at, factor) in factors.iter_mut().enumerate() {
            *factor *= i64::from(parts.find(at).0 == root);
        }
    }
    let divisor = factors
        .iter()
        .fold(0, |divisor, factor| factor.gcd(&divisor));
    factors
        .iter()
        .map(|factor| factor / divisor.max(1))
        .collect()
}
