//! Counting whole groups of items: what one group needs against what another has.
//!
//! Pigeons against holes, or hours wanted against hours on offer. Each bound is priced by the best
//! trade that any of its options makes between the two groups, so that no option gains on the sum.

use indexmap::IndexMap;
use num_integer::Integer;

use super::system::{Bound, LARGEST_FACTOR, System};
use super::{Argument, Measure};
use crate::control::Budget;

/// Bounds that are counted together, each with the factor that puts it in the group's unit.
pub type Group = Vec<(usize, i64)>;

/// Groups the bounds that `key` gives the same first value. The second value is the factor.
pub fn by_key<K: Eq + std::hash::Hash>(
    system: &System,
    key: impl Fn(usize, &Bound) -> Option<(K, i64)>,
) -> Vec<Group> {
    let mut groups = IndexMap::<K, Group, rustc_hash::FxBuildHasher>::default();
    for (at, bound) in system.bounds.iter().enumerate() {
        if let Some((key, unit)) = key(at, bound).filter(|_| bound.heaviest > 0) {
            groups.entry(key).or_default().push((at, unit));
        }
    }
    groups.into_values().collect()
}

/// With no names to go by, items with bounds of one form are likely to be of one kind.
pub fn by_kind(system: &System) -> Vec<Group> {
    by_key(system, |_, bound| {
        let form = (bound.min > 0, bound.has_ceiling(), bound.is_exact());
        let counts_options = bound.measure == Measure::Options;
        Some(((form, bound.heaviest > 1, counts_options), 1))
    })
}

/// The group's factors, with 0 for every other bound and for those that `keep` rejects.
fn spread(system: &System, group: &Group, keep: impl Fn(&Bound) -> bool) -> Option<Vec<i64>> {
    let mut kept = group
        .iter()
        .filter(|(at, _)| keep(&system.bounds[*at]))
        .peekable();
    kept.peek()?;
    let mut factors = vec![0; system.bounds.len()];
    for &(at, unit) in kept {
        factors[at] = unit;
    }
    Some(factors)
}

/// A group whose total is no multiple of what each option covers: 64 cells and pieces of 3.
pub fn indivisible(system: &System, groups: &[Group], budget: &mut Budget) -> Option<Argument> {
    for group in groups {
        budget.spend(system.bounds.len() + group.len())?;
        let Some(factors) = spread(system, group, Bound::has_ceiling) else {
            continue;
        };
        let mut modulus = 0;
        for option in system.options() {
            budget.spend(system.entries(option).len())?;
            let gain = system.gain(option, &factors).unsigned_abs();
            if gain != modulus {
                modulus = gain.gcd(&modulus);
            }
            if modulus == 1 {
                break;
            }
        }
        if let Some(argument) = (modulus > 1).then(|| system.remainder(&factors, modulus))
            && argument.is_some()
        {
            return argument;
        }
    }
    None
}

/// The factors of each shortage between the floors of one group and the ceilings of another.
pub fn shortages<'a>(
    system: &'a System,
    groups: &'a [Group],
    budget: &'a mut Budget<'_>,
) -> impl Iterator<Item = Vec<i64>> + 'a {
    let with = move |test: fn(&Bound) -> bool| {
        let has = move |group: &&Group| group.iter().any(|&(at, _)| test(&system.bounds[at]));
        groups.iter().filter(has)
    };
    with(|bound| bound.min > 0)
        .flat_map(move |demand| with(Bound::has_ceiling).map(move |supply| (demand, supply)))
        .filter(|(demand, supply)| demand[0] != supply[0])
        .map_while(move |pair| budget.spend(system.size()).map(|()| pair))
        .filter_map(|(demand, supply)| {
            let demand = spread(system, demand, |bound| bound.min > 0)?;
            compare(system, demand, &spread(system, supply, Bound::has_ceiling)?)
        })
}

/// What an option gives the demand, and what it takes from the supply.
#[derive(Clone, Copy)]
struct Trade {
    gives: i128,
    takes: i128,
}

impl Trade {
    const NONE: Self = Self { gives: 0, takes: 1 };

    fn rate(self) -> f64 {
        self.gives as f64 / self.takes as f64
    }
}

/// Prices each bound of one side by its best trade with the other: first the demand in the
/// supply's unit, then the supply in the demand's.
fn compare(system: &System, mut demand: Vec<i64>, supply: &[i64]) -> Option<Vec<i64>> {
    let mut takes = Vec::with_capacity(system.options().len());
    for option in system.options() {
        takes.push(system.gain(option, supply));
        // A floor that can be met at no cost to the supply has no part in a shortage.
        if takes[option] == 0 {
            system.entries(option).for_each(|(at, _)| demand[at] = 0);
        }
    }
    demand.iter().find(|&&unit| unit > 0)?;
    let mut best = vec![(Trade::NONE, 0.0); demand.len()];
    for (option, takes) in takes.into_iter().enumerate() {
        let gives = system.gain(option, &demand);
        if gives > 0 {
            let trade = Trade { gives, takes };
            let rate = trade.rate();
            for (at, _) in system.entries(option) {
                if rate > best[at].1 {
                    best[at] = (trade, rate);
                }
            }
        }
    }
    [true, false].into_iter().find_map(|prices_demand| {
        let fractions = best.iter().enumerate().map(|(at, &(trade, _))| {
            let demand = i128::from(demand[at]);
            let supply = i128::from(supply[at]);
            Some(match prices_demand {
                _ if trade.gives == 0 || demand + supply == 0 => (0, 1),
                true if demand > 0 => (demand.checked_mul(trade.takes)?, trade.gives),
                true => (-supply, 1),
                false if demand > 0 => (demand, 1),
                false => (trade.gives.checked_mul(-supply)?, trade.takes),
            })
        });
        let factors = whole(&fractions.collect::<Option<Vec<_>>>()?)?;
        system.shortfall(&factors).map(|_| factors)
    })
}

/// The fractions times their common denominator, unless that makes them too large.
fn whole(fractions: &[(i128, i128)]) -> Option<Vec<i64>> {
    let mut common = 1i128;
    for &(above, below) in fractions.iter().filter(|(_, below)| *below > 1) {
        let below = below / above.gcd(&below);
        common = (common / common.gcd(&below)).checked_mul(below)?;
    }
    let scale = |&(above, below): &(i128, i128)| {
        let factor = i64::try_from(above.checked_mul(common)? / below).ok()?;
        (factor.abs() <= LARGEST_FACTOR).then_some(factor)
    };
    fractions.iter().map(scale).collect()
}
