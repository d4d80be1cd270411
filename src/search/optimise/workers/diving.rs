//! Diving: takes the options that the relaxation uses most, solves it again, and so on down to a
//! cover. On the way the greedy rule completes each step, and the best of those is kept.

use fastrand::Rng;

use super::weighting::core;
use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{Budget, Work};
use crate::search::linear::{Domain, LinearForm};
use crate::search::optimise::greedy::{greedy, trimmed};
use crate::search::optimise::reduce::{Keep, settle_by_cost};
use crate::search::optimise::relaxation::{Estimate, Relaxation};
use crate::search::solutions::Cover;

/// Each step takes this share of what is still undecided, and all that is used more than `SURE`.
const SHARE_TAKEN: f64 = 0.06;
const SURE: f64 = 0.95;
const UNUSED: f64 = 0.01;
/// Added to each usage at random, so that dives differ.
const NOISE: f64 = 0.15;
const EPOCHS_PER_STEP: usize = 2;
const ITERATIONS_PER_EPOCH: usize = 40;
/// A dive in a plain cover keeps so many options of each item.
const OPTIONS_EACH: usize = 20;
/// Dives pay on large plain covers. On small forms the tree does the same job better.
const LARGE_ITEMS: usize = 300;
const LARGE_OPTIONS: usize = 3000;
const SHARE_LARGE_COVERING: f64 = 0.4;
const SHARE_LARGE: f64 = 0.05;
const SHARE_SMALL: f64 = 0.02;

pub struct Diving(pub Rng);

impl Worker for Diving {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        let form = board.form();
        let is_large = form.item_count() > LARGE_ITEMS && form.option_count() > LARGE_OPTIONS;
        match (is_large, form.is_covering()) {
            _ if board.is_early() || !board.has_prices() => 0.0,
            (true, true) => SHARE_LARGE_COVERING * board.need_for_covers() + 2.0 * favour,
            (true, false) => SHARE_LARGE * board.need_for_covers() + 2.0 * favour,
            (false, _) => SHARE_SMALL + 0.2 * favour,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let form = board.form();
        // A dive takes thousands of passes, which is too much to borrow while others lead.
        if turn.budget.left() < form.size() as Work && !form.is_covering() && !board.is_eager {
            return Findings::default();
        }
        let estimate = &board.relaxation.estimate;
        if !form.is_covering() {
            return board.found(self.dive(form, estimate, &mut turn.budget));
        }
        let core = core(form, &board.relaxation, &[], OPTIONS_EACH);
        turn.budget.charge(10 * form.size());
        let cover = self.dive(&core.inner, &estimate.within(&core), &mut turn.budget);
        board.found(cover.map(|cover| core.lift(&cover)))
    }

    /// A turn is one whole dive, so one that gains nothing says much.
    fn favour_kept(&self) -> f64 {
        0.2
    }
}

impl Diving {
    /// Settles the most used options. `None` if there are none, or at a dead end.
    fn descend(&mut self, form: &LinearForm, usage: &[f64]) -> Option<Domain> {
        let used = (0..).zip(usage).filter(|&(_, &usage)| usage > UNUSED);
        let mut order =
            Vec::from_iter(used.map(|(option, usage)| (usage + NOISE * self.0.f64(), option)));
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sure = order
            .iter()
            .take_while(|it| usage[it.1 as usize] > SURE)
            .count();
        let undecided = (usage.iter().sum::<f64>() - sure as f64).max(0.0);
        let mut domain = Domain::new(form);
        order.first()?;
        domain.propagate(form).ok()?;
        for &(_, option) in order
            .iter()
            .take(sure + 1 + (SHARE_TAKEN * undecided) as usize)
        {
            let _ = domain.attempt(form, (option, true)) || domain.attempt(form, (option, false));
        }
        domain.trail().first()?;
        settle_by_cost(form, &mut domain, Keep::One).ok()?;
        Some(domain)
    }

    fn dive(
        &mut self,
        form: &LinearForm,
        estimate: &Estimate,
        budget: &mut Budget,
    ) -> Option<Cover> {
        let mut rest = form.restricted(&Domain::new(form));
        let mut estimate = estimate.within(&rest);
        let mut best: Option<Cover> = None;
        while budget.control.check().is_ok()
            && let Some(domain) = self.descend(&rest.inner, &estimate.usage)
        {
            let smaller = rest.inner.restricted(&domain);
            budget.charge(8 * rest.inner.size());
            let mut relaxation = Relaxation::new(&smaller.inner, estimate.within(&smaller), budget);
            for _ in 0..EPOCHS_PER_STEP {
                relaxation.improve(&smaller.inner, ITERATIONS_PER_EPOCH, budget);
            }
            estimate = relaxation.estimate;
            rest = rest.then(smaller);
            let cover =
                greedy(&rest.inner, &estimate, budget).map(|it| trimmed(form, rest.lift(&it)));
            best = best
                .into_iter()
                .chain(cover)
                .min_by_key(|cover| form.total_cost(cover));
            let room = |best: &Cover| form.total_cost(best) - form.total_cost(&rest.taken) - 1;
            if best
                .as_ref()
                .is_some_and(|best| room(best) as f64 <= relaxation.value)
            {
                break;
            }
        }
        best
    }
}
