//! Shrinks a form without losing the covers that are wanted.
//!
//! Each rule drops a cover only where another is at least as cheap, or strictly cheaper if all the
//! best are wanted. The rules repeat, since one opens the way for another.

use num_integer::Integer;

use super::dominance;
use crate::matrix::{Cost, Lists, Tag};
use crate::search::Settings;
use crate::search::linear::{Conflict, Domain, LinearForm};
use crate::search::presolve::Reduction;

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
/// A pass that removes less than one part in so many is the last.
const LEAST_GAIN_PARTS: usize = 200;

/// What is left after `domain` and the reductions. A stop only ends the reductions early.
pub fn reduce(
    form: &LinearForm,
    mut domain: Domain,
    keep: Keep,
    settings: &Settings,
) -> Result<Reduction<LinearForm>, Conflict> {
    let Settings {
        tuning, control, ..
    } = settings;
    domain.propagate(form)?;
    if tuning.forced_options {
        settle_by_cost(form, &mut domain, keep)?;
    }
    let mut rest = form.restricted(&domain);
    for _ in 0..MOST_PASSES {
        divide_weights(&mut rest.inner);
        let form = &rest.inner;
        let mut domain = Domain::new(form);
        let mut ranges = form.ranges();
        domain.propagate(form)?;
        if tuning.forced_options {
            settle_by_cost(form, &mut domain, keep)?;
        }
        // Each rule for dominance needs a form in which nothing is settled.
        let is_fresh = |domain: &Domain| domain.trail().is_empty() && control.check().is_ok();
        if tuning.dominated_options && is_fresh(&domain) {
            let left = dominance::overpriced_options(form).into_iter();
            domain.decide(form, left.map(|option| (option, false)))?;
        }
        if is_fresh(&domain) {
            let mut left = Vec::new();
            if tuning.dominated_items {
                left = dominance::drop_implied_items(form, &mut ranges, control);
            }
            if tuning.dominated_options && left.is_empty() {
                left = dominance::dominated_options(form, &ranges, keep, control);
            }
            domain.decide(form, left.into_iter().map(|option| (option, false)))?;
        }
        if domain.trail().is_empty() && ranges == form.ranges() {
            break;
        }
        let smaller = form.restricted_to(&domain, &ranges);
        let is_stalling = (form.size() - smaller.inner.size()) * LEAST_GAIN_PARTS < form.size();
        rest = rest.then(smaller);
        if is_stalling || control.check().is_err() {
            break;
        }
    }
    Ok(rest)
}

/// Leaves options that cost something and help no item, and takes gains that hinder none.
pub fn settle_by_cost(form: &LinearForm, domain: &mut Domain, keep: Keep) -> Result<(), Conflict> {
    for option in form.options() {
        if !domain.is_free(option) {
            continue;
        }
        let items = || form.items_of.ids(option).iter();
        let is_short = |&item: &u32| domain.reach(item).0 < form.demand(item).min;
        let may_overflow = |&item: &u32| domain.reach(item).1 > form.demand(item).max;
        if keep.allows(form.cost(option)) && !items().any(is_short) {
            domain.set(form, (option, false))?;
        } else if keep.allows(-form.cost(option)) && !items().any(may_overflow) {
            domain.set(form, (option, true))?;
        }
    }
    domain.propagate(form)
}

/// Divides each item's weights by their common factor, and rounds its range inwards.
fn divide_weights(form: &mut LinearForm) {
    if form.items_of.is_plain() {
        return;
    }
    let divisor = |item| {
        let weights = form.options_of.weights(item).map(|(_, weight)| weight);
        weights.reduce(|a, b| a.gcd(&b)).unwrap_or(1)
    };
    let divisors: Vec<i64> = form.items().map(divisor).collect();
    if divisors.iter().all(|&divisor| divisor == 1) {
        return;
    }
    let mut items_of = Lists::with_capacity(form.option_count(), form.size());
    for option in form.options() {
        for (item, weight) in form.items_of.weights(option) {
            items_of.add(
                item,
                Tag::weighted((weight / divisors[item as usize]) as u64),
            );
        }
        items_of.close();
    }
    let ranges = form.demands.iter().zip(&divisors);
    let ranges = ranges.map(|(d, divisor)| (Integer::div_ceil(&d.min, divisor), d.max / divisor));
    *form = LinearForm::new(form.costs.clone(), &ranges.collect::<Vec<_>>(), items_of);
}
