//! Shrinks a program without losing the covers that are wanted.

use num_integer::Integer;

use super::domain::{Conflict, Domain};
use super::dominance;
use super::excerpt::Excerpt;
use super::program::{Lists, Program};
use super::tuning::Reductions;
use crate::control::Control;
use crate::matrix::Cost;

/// Which of the best covers must survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    One,
    All,
}

impl Keep {
    /// Whether a cover may be dropped because another is `saving` cheaper.
    pub fn allows(self, saving: Cost) -> bool {
        saving > 0 || (saving == 0 && self == Self::One)
    }
}

const MOST_PASSES: usize = 24;

/// What is left after `domain` and the reductions. A stop only ends the reductions early.
pub fn reduce(
    program: &Program,
    mut domain: Domain,
    keep: Keep,
    reductions: Reductions,
    control: &Control,
) -> Result<Excerpt, Conflict> {
    domain.propagate(program)?;
    if reductions.forced_options {
        settle_by_cost(program, &mut domain, keep)?;
    }
    let mut excerpt = Excerpt::new(program, &domain);
    for _ in 0..MOST_PASSES {
        divide_weights(&mut excerpt.program);
        let program = &excerpt.program;
        let mut domain = Domain::new(program);
        let mut ranges = program.ranges();
        domain.propagate(program)?;
        if reductions.forced_options {
            settle_by_cost(program, &mut domain, keep)?;
        }
        // Each rule for dominance needs a program in which nothing is settled.
        let is_fresh = |domain: &Domain| domain.trail().is_empty() && control.check().is_ok();
        if reductions.dominated_options && is_fresh(&domain) {
            let left = dominance::overpriced_options(program).into_iter();
            domain.decide(program, left.map(|option| (option, false)))?;
        }
        if is_fresh(&domain) {
            let mut left = Vec::new();
            if reductions.dominated_items {
                left = dominance::drop_implied_items(program, &mut ranges, control);
            }
            if reductions.dominated_options && left.is_empty() {
                left = dominance::dominated_options(program, &ranges, keep, control);
            }
            domain.decide(program, left.into_iter().map(|option| (option, false)))?;
        }
        if domain.trail().is_empty() && ranges == program.ranges() {
            break;
        }
        let smaller = Excerpt::with_ranges(program, &domain, &ranges);
        let is_stalling = smaller.program.size() * 200 > program.size() * 199;
        excerpt = excerpt.then(smaller);
        if is_stalling || control.check().is_err() {
            break;
        }
    }
    Ok(excerpt)
}

/// Leaves options that cost something and help no item, and takes gains that hinder none.
pub fn settle_by_cost(program: &Program, domain: &mut Domain, keep: Keep) -> Result<(), Conflict> {
    for option in program.options() {
        if !domain.is_free(option) {
            continue;
        }
        let items = || program.items_of.ids(option).iter();
        let is_short = |&item: &u32| domain.reach(item).0 < program.demand(item).min;
        let may_overflow = |&item: &u32| domain.reach(item).1 > program.demand(item).max;
        if keep.allows(program.cost(option)) && !items().any(is_short) {
            domain.set(program, (option, false))?;
        } else if keep.allows(-program.cost(option)) && !items().any(may_overflow) {
            domain.set(program, (option, true))?;
        }
    }
    domain.propagate(program)
}

/// Divides each item's weights by their common factor, and rounds its range inwards.
fn divide_weights(program: &mut Program) {
    if !program.items_of.is_weighted() {
        return;
    }
    let divisor = |item| {
        let weights = program.options_of.entries(item).map(|(_, weight)| weight);
        weights.reduce(|a, b| a.gcd(&b)).unwrap_or(1)
    };
    let divisors: Vec<i64> = program.items().map(divisor).collect();
    if divisors.iter().all(|&divisor| divisor == 1) {
        return;
    }
    let mut items_of = Lists::with_capacity(program.option_count(), program.size());
    for option in program.options() {
        for (item, weight) in program.items_of.entries(option) {
            items_of.push(item, weight / divisors[item as usize]);
        }
        items_of.close();
    }
    let ranges = program.demands.iter().zip(&divisors);
    let ranges = ranges.map(|(d, divisor)| (Integer::div_ceil(&d.min, divisor), d.max / divisor));
    *program = Program::new(program.costs.clone(), &ranges.collect::<Vec<_>>(), items_of);
}
