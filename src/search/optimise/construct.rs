//! Builds a cover from the relaxation: at once by a greedy rule, or step by step in a dive.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::domain::Domain;
use super::excerpt::Excerpt;
use super::meter::Meter;
use super::program::Program;
use super::reduce::{Keep, settle_by_cost};
use super::relax::{Estimate, Relaxation};
use crate::matrix::OptionId;

/// Each step of a dive takes this share of what is still undecided.
const SHARE_TAKEN: f64 = 0.06;
const STEPS_PER_EPOCH: usize = 40;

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
pub fn greedy(program: &Program, estimate: &Estimate, meter: &mut Meter) -> Option<Vec<OptionId>> {
    let mut domain = Domain::new(program);
    domain.propagate(program).ok()?;
    meter.charge(8 * program.size());
    let take = |domain: &mut Domain, option| {
        !domain.is_free(option)
            || domain.attempt(program, (option, true))
            || domain.attempt(program, (option, false))
    };
    let mut used = estimate.rounded();
    used.sort_by(|&a, &b| estimate.usage[b as usize].total_cmp(&estimate.usage[a as usize]));
    used.into_iter()
        .all(|option| take(&mut domain, option))
        .then_some(())?;
    let score = |domain: &Domain, option: OptionId| {
        let (mut cost, mut help) = (program.rough_costs[option as usize], 0.0);
        for (item, weight) in program.items_of.entries(option) {
            let (demand, price) = (program.demand(item), estimate.prices[item as usize]);
            let useful = weight.min(demand.min - domain.reach(item).0).max(0) as f64;
            cost -= price * if price > 0.0 { useful } else { weight as f64 };
            help += useful / demand.heaviest as f64;
        }
        let is_gain = program.cost(option) < 0;
        (domain.is_free(option) && (help > 0.0 || is_gain)).then(|| {
            if cost > 0.0 {
                cost / help.max(1e-9)
            } else {
                cost * help.max(1.0)
            }
        })
    };
    let mut heap = BinaryHeap::from_iter(
        program
            .options()
            .filter_map(|option| Some(Scored(score(&domain, option)?, option))),
    );
    let mut short = 0;
    while let Some(Scored(old, option)) = heap.pop() {
        meter.charge(60 + 2 * program.items_of.ids(option).len());
        match score(&domain, option) {
            Some(new) if new > old => heap.push(Scored(new, option)),
            Some(_) => take(&mut domain, option).then_some(())?,
            None => {}
        }
        while short < program.item_count() as u32
            && domain.reach(short).0 >= program.demand(short).min
        {
            short += 1;
        }
        if short == program.item_count() as u32 && old >= 0.0 && !program.has_gains {
            break;
        }
    }
    let cover = Vec::from_iter(domain.taken());
    program.is_cover(&cover).then(|| trimmed(program, cover))
}

/// Drops the options that nothing needs, the dearest first.
pub fn trimmed(program: &Program, mut cover: Vec<OptionId>) -> Vec<OptionId> {
    let mut totals = program.totals(&cover);
    cover.sort_by_key(|&option| std::cmp::Reverse(program.cost(option)));
    cover.retain(|&option| {
        let entries = program.items_of.entries(option);
        let is_needed = program.cost(option) < 0
            || entries
                .clone()
                .any(|(item, weight)| totals[item as usize] - weight < program.demand(item).min);
        entries
            .filter(|_| !is_needed)
            .for_each(|(item, weight)| totals[item as usize] -= weight);
        is_needed
    });
    cover
}

/// Takes the most used options and solves the relaxation again, until a cover is left. Gives the
/// best that the greedy rule finds on the way.
pub fn dive(
    program: &Program,
    estimate: &Estimate,
    rng: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Option<Vec<OptionId>> {
    let mut rest = Excerpt::new(program, &Domain::new(program));
    let (mut estimate, mut best) = (estimate.within(&rest), None::<Vec<OptionId>>);
    while rest.program.option_count() > 0 && meter.control.check().is_ok() {
        let (inner, mut domain) = (&rest.program, Domain::new(&rest.program));
        let mut order = Vec::from_iter(
            inner
                .options()
                .filter(|&option| estimate.usage[option as usize] > 0.01)
                .map(|option| Scored(-estimate.usage[option as usize] - 0.15 * rng.f64(), option)),
        );
        order.sort_by(|a, b| b.cmp(a));
        let sure = order
            .iter()
            .take_while(|scored| estimate.usage[scored.1 as usize] > 0.95)
            .count();
        let quota = sure
            + 1
            + (SHARE_TAKEN * (estimate.usage.iter().sum::<f64>() - sure as f64).max(0.0)) as usize;
        if order.is_empty() || domain.propagate(inner).is_err() {
            break;
        }
        for &Scored(_, option) in order.iter().take(quota) {
            let _ = domain.attempt(inner, (option, true)) || domain.attempt(inner, (option, false));
        }
        if domain.trail().is_empty() || settle_by_cost(inner, &mut domain, Keep::One).is_err() {
            break;
        }
        let smaller = Excerpt::new(inner, &domain);
        meter.charge(8 * inner.size());
        let mut relaxation = Relaxation::new(&smaller.program, estimate.within(&smaller), meter);
        (0..2).for_each(|_| relaxation.improve(&smaller.program, STEPS_PER_EPOCH, meter));
        (estimate, rest) = (relaxation.estimate, rest.then(smaller));
        let cover = greedy(&rest.program, &estimate, meter)
            .map(|cover| trimmed(program, rest.lift(&cover)));
        best = best
            .into_iter()
            .chain(cover)
            .min_by_key(|cover| program.total_cost(cover));
        if best.as_ref().is_some_and(|best| {
            (program.total_cost(best) - rest.offset - 1) as f64 <= relaxation.value
        }) {
            break;
        }
    }
    best
}
