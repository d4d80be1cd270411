//! Builds a cover from the relaxation by a greedy rule.
//!
//! Scores only rise as options are taken, so a stale one in the heap is worked out again when it
//! reaches the top. The result is checked, and a dead end gives no cover.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::relaxation::Estimate;
use crate::control::Budget;
use crate::matrix::OptionId;
use crate::search::linear::{Domain, LinearForm};

/// A heap entry that puts the least score first.
#[derive(PartialEq)]
struct Scored(f64, OptionId);

impl Eq for Scored {}

impl Ord for Scored {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0).then(other.1.cmp(&self.1))
    }
}

impl PartialOrd for Scored {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Takes what the estimate mostly uses, and then whatever is cheapest at its prices.
pub fn greedy(
    form: &LinearForm,
    estimate: &Estimate,
    budget: &mut Budget,
) -> Option<Vec<OptionId>> {
    let mut domain = Domain::new(form);
    domain.propagate(form).ok()?;
    budget.charge(8 * form.size());
    let take = |domain: &mut Domain, option| {
        !domain.is_free(option)
            || domain.attempt(form, (option, true))
            || domain.attempt(form, (option, false))
    };
    let mut used = estimate.rounded();
    used.sort_by(|&a, &b| estimate.usage[b as usize].total_cmp(&estimate.usage[a as usize]));
    used.into_iter()
        .all(|option| take(&mut domain, option))
        .then_some(())?;
    let score = |domain: &Domain, option: OptionId| {
        let mut cost = form.rough_costs[option as usize];
        let mut help = 0.0;
        for (item, weight) in form.items_of.weights(option) {
            let demand = form.demand(item);
            let price = estimate.prices[item as usize];
            let useful = weight.min(demand.min - domain.reach(item).0).max(0) as f64;
            cost -= price * if price > 0.0 { useful } else { weight as f64 };
            help += useful / demand.heaviest as f64;
        }
        let is_gain = form.cost(option) < 0;
        (domain.is_free(option) && (help > 0.0 || is_gain)).then(|| {
            if cost > 0.0 {
                cost / help.max(1e-9)
            } else {
                cost * help.max(1.0)
            }
        })
    };
    let mut heap = BinaryHeap::from_iter(
        form.options()
            .filter_map(|option| Some(Scored(score(&domain, option)?, option))),
    );
    let mut short = 0;
    while let Some(Scored(old, option)) = heap.pop() {
        budget.charge(60 + 2 * form.items_of.ids(option).len());
        match score(&domain, option) {
            Some(new) if new > old => heap.push(Scored(new, option)),
            Some(_) => take(&mut domain, option).then_some(())?,
            None => {}
        }
        while short < form.item_count() as u32 && domain.reach(short).0 >= form.demand(short).min {
            short += 1;
        }
        if short == form.item_count() as u32 && old >= 0.0 && !form.has_gains {
            break;
        }
    }
    let cover = Vec::from_iter(domain.taken());
    form.is_cover(&cover).then(|| trimmed(form, cover))
}

/// Drops the options that nothing needs, the dearest first.
pub fn trimmed(form: &LinearForm, mut cover: Vec<OptionId>) -> Vec<OptionId> {
    let mut totals = form.totals(&cover);
    cover.sort_by_key(|&option| std::cmp::Reverse(form.cost(option)));
    cover.retain(|&option| {
        let entries = form.items_of.weights(option);
        let is_needed = form.cost(option) < 0
            || entries
                .clone()
                .any(|(item, weight)| totals[item as usize] - weight < form.demand(item).min);
        entries
            .filter(|_| !is_needed)
            .for_each(|(item, weight)| totals[item as usize] -= weight);
        is_needed
    });
    cover
}
