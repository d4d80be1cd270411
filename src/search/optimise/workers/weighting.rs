//! Local search for forms with no ceilings, after the RWLS family.
//!
//! It keeps a set of options that is cheaper than the best cover, and raises the weight of each
//! item that the set leaves short until some exchange covers it.

use fastrand::Rng;

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::Budget;
use crate::matrix::{Cost, ItemId, OptionId};
use crate::search::linear::{Domain, LinearForm};
use crate::search::optimise::relaxation::Relaxation;
use crate::search::presolve::Reduction;

/// Of a larger set, only a sample is looked at for the option to drop.
const SCANNED: usize = 400;
const SAMPLED: usize = 100;

const OPTIONS_EACH: usize = 8;
/// Weights start in proportion to the items' prices.
const MEAN_WEIGHT: f64 = 20.0;
/// An option that has just moved stays put for at least so many steps.
const STEPS_LEFT_OUT: u64 = 2;
const STEPS_KEPT_IN: u64 = 1;

/// It is the best source of covers, and gets most of the time once no proof is in sight.
const SHARE_UNPRICED: f64 = 0.3;
const SHARE_BESIDE_PROOF: f64 = 0.5;
const SHARE_ALONE: f64 = 2.0;

#[derive(Default)]
pub struct Weighting(Option<LocalSearch>);

impl Worker for Weighting {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        match board.is_priced {
            false => SHARE_UNPRICED,
            true if board.is_proof_likely() => SHARE_BESIDE_PROOF + 2.0 * favour,
            true => SHARE_ALONE + 2.0 * favour,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let mut search = self.0.take().unwrap_or_else(|| {
            turn.budget.charge(12 * board.form().size());
            LocalSearch::new(
                board.form(),
                &board.relaxation,
                &board.guide().unwrap_or_default(),
                turn.seed,
            )
        });
        let cover = search.run(board.ceiling(), &mut turn.budget);
        // Its core follows the prices until they settle.
        self.0 = Some(search).filter(|_| board.is_priced);
        board.found(cover)
    }
}

/// A set of ids in no order, with each one's place.
struct Bag {
    ids: Vec<u32>,
    places: Vec<u32>,
}

impl Bag {
    const ABSENT: u32 = u32::MAX;

    fn new(size: usize) -> Self {
        Self {
            ids: Vec::new(),
            places: vec![Self::ABSENT; size],
        }
    }

    fn holds(&self, id: u32) -> bool {
        self.places[id as usize] != Self::ABSENT
    }

    fn insert(&mut self, id: u32) {
        self.places[id as usize] = self.ids.len() as u32;
        self.ids.push(id);
    }

    fn remove(&mut self, id: u32) {
        let place = self.places[id as usize];
        self.places[self.ids[self.ids.len() - 1] as usize] = place;
        self.ids.swap_remove(place as usize);
        self.places[id as usize] = Self::ABSENT;
    }
}

#[derive(Clone, Copy)]
struct Tally {
    weight: i64,
    /// How many chosen options it has beyond its minimum.
    spare: i32,
    /// The exclusive or of the chosen options, which names a lone one.
    chosen: OptionId,
    is_single: bool,
}

struct LocalSearch {
    core: Reduction<LinearForm>,
    rng: Rng,
    chosen: Bag,
    short: Bag,
    tallies: Vec<Tally>,
    /// The weight that an option would cover if added, or uncover if dropped.
    scores: Vec<i64>,
    rates: Vec<f64>,
    /// The step at which each option was last added or dropped.
    stamps: Vec<u64>,
    cost: Cost,
    step: u64,
}

/// The form with only the few options of each item that have the least reduced cost.
pub fn core(
    form: &LinearForm,
    relaxation: &Relaxation,
    start: &[OptionId],
    each: usize,
) -> Reduction<LinearForm> {
    let mut is_kept =
        vec![form.option_count() <= each * form.item_count() / 2; form.option_count()];
    start
        .iter()
        .for_each(|&option| is_kept[option as usize] = true);
    for item in form.items() {
        let mut options = form.options_of.ids(item).to_vec();
        let kept = (each + form.demand(item).min as usize).min(options.len());
        if kept < options.len() {
            options.select_nth_unstable_by(kept, |&a, &b| {
                relaxation.reduced_costs[a as usize]
                    .total_cmp(&relaxation.reduced_costs[b as usize])
                    .then(a.cmp(&b))
            });
        }
        options[..kept]
            .iter()
            .for_each(|&option| is_kept[option as usize] = true);
    }
    let mut domain = Domain::new(form);
    for option in form.options().filter(|&option| !is_kept[option as usize]) {
        let _ = domain.set(form, (option, false));
    }
    form.restricted(&domain)
}

impl LocalSearch {
    /// `start` need not be a cover.
    fn new(form: &LinearForm, relaxation: &Relaxation, start: &[OptionId], seed: u64) -> Self {
        let core = core(form, relaxation, start, OPTIONS_EACH);
        let inner = &core.inner;
        let prices = &relaxation.best_prices;
        let mean = (prices.iter().map(|price| price.max(0.0)).sum::<f64>()
            / prices.len().max(1) as f64)
            .max(1e-9);
        let tally = |item: ItemId| {
            let min = inner.demand(item).min;
            let share = prices[core.items[item as usize] as usize] / mean;
            Tally {
                weight: 1 + (MEAN_WEIGHT * share.clamp(0.0, 1e6)) as i64,
                spare: -min as i32,
                chosen: 0,
                is_single: min == 1,
            }
        };
        let tallies = Vec::from_iter(inner.items().map(tally));
        let mut search = Self {
            rng: Rng::with_seed(seed),
            chosen: Bag::new(inner.option_count()),
            short: Bag::new(inner.item_count()),
            scores: inner
                .options()
                .map(|option| {
                    inner
                        .items_of
                        .ids(option)
                        .iter()
                        .map(|&item| tallies[item as usize].weight)
                        .sum()
                })
                .collect(),
            rates: inner.rough_costs.iter().map(|cost| 1.0 / cost).collect(),
            stamps: vec![0; inner.option_count()],
            cost: 0,
            step: 10,
            tallies,
            core,
        };
        search
            .core
            .inner
            .items()
            .for_each(|item| search.short.insert(item));
        search
            .core
            .project(start)
            .into_iter()
            .for_each(|option| _ = search.flip::<true>(option));
        search
    }

    /// Adds or drops an option, and returns the work.
    #[inline]
    fn flip<const ADDS: bool>(&mut self, option: OptionId) -> usize {
        let Self {
            core,
            chosen,
            short,
            tallies,
            scores,
            ..
        } = self;
        let form = &core.inner;
        let own = scores[option as usize];
        let mut work = 20;
        if ADDS {
            chosen.insert(option)
        } else {
            chosen.remove(option)
        }
        for &item in form.items_of.ids(option) {
            let tally = &mut tallies[item as usize];
            // The spare and the other options, as they are without this one.
            tally.spare -= i32::from(!ADDS);
            let spare = tally.spare;
            let others = tally.chosen ^ if ADDS { 0 } else { option };
            tally.spare += i32::from(ADDS);
            tally.chosen ^= option;
            let change = if ADDS { -tally.weight } else { tally.weight };
            match (spare, tally.is_single) {
                (0, true) => scores[others as usize] += change,
                (-1 | 0, is_single) => {
                    let column = form.options_of.ids(item);
                    work += 10 + column.len();
                    match is_single {
                        true => column
                            .iter()
                            .for_each(|&other| scores[other as usize] += change),
                        false => column
                            .iter()
                            .filter(|&&other| chosen.holds(other) == (spare == 0))
                            .for_each(|&other| scores[other as usize] += change),
                    }
                    match (spare, ADDS) {
                        (0, _) => {}
                        (_, true) => short.remove(item),
                        (_, false) => short.insert(item),
                    }
                }
                _ => {}
            }
        }
        scores[option as usize] = own;
        self.stamps[option as usize] = self.step;
        self.cost += if ADDS {
            form.cost(option)
        } else {
            -form.cost(option)
        };
        work + 3 * form.items_of.ids(option).len()
    }

    /// The option of the greatest signed score for its cost, and of those the longest unchanged.
    #[inline]
    fn best_of(
        &self,
        options: impl Iterator<Item = OptionId>,
        sign: f64,
        tenure: u64,
    ) -> Option<OptionId> {
        let mut best = (f64::NEG_INFINITY, 0, None);
        for option in options {
            let merit = sign * self.scores[option as usize] as f64 * self.rates[option as usize];
            if merit >= best.0 {
                let stamp = self.stamps[option as usize];
                if (merit > best.0 || stamp < best.1) && stamp + tenure <= self.step {
                    best = (merit, stamp, Some(option));
                }
            }
        }
        best.2
    }

    fn drop_one(&mut self, tenure: u64) -> usize {
        let ids = &self.chosen.ids;
        let mut rng = self.rng.fork();
        let (best, work) = match ids.len() {
            ..=SCANNED => (
                self.best_of(ids.iter().copied(), -1.0, tenure),
                2 * ids.len(),
            ),
            _ => (
                self.best_of(
                    (0..SAMPLED).map(|_| ids[rng.u32(..ids.len() as u32) as usize]),
                    -1.0,
                    tenure,
                ),
                5 * SAMPLED,
            ),
        };
        let option = best.unwrap_or_else(|| ids[rng.u32(..ids.len() as u32) as usize]);
        work + self.flip::<false>(option)
    }

    /// Gives the best cover that it finds within `ceiling`.
    fn run(&mut self, mut ceiling: Cost, budget: &mut Budget) -> Option<Vec<OptionId>> {
        let mut found = None;

        while !budget.is_spent() {
            self.step += 1;
            if self.short.ids.is_empty() {
                if self.cost <= ceiling {
                    found = Some(self.chosen.ids.clone());
                    ceiling = self.cost - 1;
                    budget.charge(self.chosen.ids.len() / 4);
                }
                if self.chosen.ids.is_empty() {
                    break;
                }
                budget.charge(self.drop_one(0));
                continue;
            }
            let item = self.short.ids[self.rng.u32(..self.short.ids.len() as u32) as usize];
            let tenure = STEPS_LEFT_OUT + self.rng.u64(..3);
            let column = self.core.inner.options_of.ids(item);
            let open = column
                .iter()
                .copied()
                .filter(|&option| !self.chosen.holds(option));
            let Some(option) = self
                .best_of(open.clone(), 1.0, tenure)
                .or_else(|| self.best_of(open, 1.0, 0))
            else {
                break;
            };
            budget.charge(40 + 3 * column.len());
            budget.charge(self.flip::<true>(option));
            while self.cost > ceiling && !self.chosen.ids.is_empty() {
                budget.charge(self.drop_one(STEPS_KEPT_IN));
            }
            for &item in &self.short.ids {
                let column = self.core.inner.options_of.ids(item);
                self.tallies[item as usize].weight += 1;
                column
                    .iter()
                    .for_each(|&option| self.scores[option as usize] += 1);
                budget.charge(8 + column.len());
            }
        }
        found.map(|cover| self.core.lift(&cover))
    }
}
