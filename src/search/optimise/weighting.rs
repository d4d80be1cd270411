//! Local search for programs with no ceilings, after the RWLS family.
//!
//! It keeps a set of options that is cheaper than the best cover, and raises the weight of each
//! item that the set leaves short until some exchange covers it.

use fastrand::Rng;

use super::domain::Domain;
use super::excerpt::Excerpt;
use super::meter::Meter;
use super::program::Program;
use super::relax::Relaxation;
use crate::matrix::{Cost, ItemId, OptionId};

/// Of a larger set, only a sample is looked at for the option to drop.
const SCANNED: usize = 400;
const SAMPLED: usize = 100;

const OPTIONS_EACH: usize = 8;
/// Weights start in proportion to the items' prices.
const MEAN_WEIGHT: f64 = 20.0;
/// An option that has just moved stays put for at least so many steps.
const STEPS_LEFT_OUT: u64 = 2;
const STEPS_KEPT_IN: u64 = 1;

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

pub struct Weighting {
    core: Excerpt,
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

/// The program with only the few options of each item that have the least reduced cost.
pub fn core(
    program: &Program,
    relaxation: &Relaxation,
    start: &[OptionId],
    each: usize,
) -> Excerpt {
    let mut is_kept =
        vec![program.option_count() <= each * program.item_count() / 2; program.option_count()];
    start
        .iter()
        .for_each(|&option| is_kept[option as usize] = true);
    for item in program.items() {
        let mut options = program.options_of.ids(item).to_vec();
        let kept = (each + program.demand(item).min as usize).min(options.len());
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
    let mut domain = Domain::new(program);
    for option in program
        .options()
        .filter(|&option| !is_kept[option as usize])
    {
        let _ = domain.set(program, (option, false));
    }
    Excerpt::new(program, &domain)
}

impl Weighting {
    /// `start` need not be a cover.
    pub fn new(program: &Program, relaxation: &Relaxation, start: &[OptionId], seed: u64) -> Self {
        let core = core(program, relaxation, start, OPTIONS_EACH);
        let (inner, prices) = (&core.program, &relaxation.best_prices);
        let mean = (prices.iter().map(|price| price.max(0.0)).sum::<f64>()
            / prices.len().max(1) as f64)
            .max(1e-9);
        let tally = |item: ItemId| {
            let (min, share) = (
                inner.demand(item).min,
                prices[core.items[item as usize] as usize] / mean,
            );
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
            .program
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
        let (program, own, mut work) = (&core.program, scores[option as usize], 20);
        if ADDS {
            chosen.insert(option)
        } else {
            chosen.remove(option)
        }
        for &item in program.items_of.ids(option) {
            let tally = &mut tallies[item as usize];
            // The spare and the other options, as they are without this one.
            tally.spare -= i32::from(!ADDS);
            let (spare, others) = (tally.spare, tally.chosen ^ if ADDS { 0 } else { option });
            tally.spare += i32::from(ADDS);
            tally.chosen ^= option;
            let change = if ADDS { -tally.weight } else { tally.weight };
            match (spare, tally.is_single) {
                (0, true) => scores[others as usize] += change,
                (-1 | 0, is_single) => {
                    let column = program.options_of.ids(item);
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
            program.cost(option)
        } else {
            -program.cost(option)
        };
        work + 3 * program.items_of.ids(option).len()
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
        let (ids, mut rng) = (&self.chosen.ids, self.rng.fork());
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
    pub fn run(&mut self, mut ceiling: Cost, meter: &mut Meter) -> Option<Vec<OptionId>> {
        let mut found = None;

        while !meter.is_spent() {
            self.step += 1;
            if self.short.ids.is_empty() {
                if self.cost <= ceiling {
                    (found, ceiling) = (Some(self.chosen.ids.clone()), self.cost - 1);
                    meter.charge(self.chosen.ids.len() / 4);
                }
                if self.chosen.ids.is_empty() {
                    break;
                }
                meter.charge(self.drop_one(0));
                continue;
            }
            let item = self.short.ids[self.rng.u32(..self.short.ids.len() as u32) as usize];
            let tenure = STEPS_LEFT_OUT + self.rng.u64(..3);
            let column = self.core.program.options_of.ids(item);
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
            meter.charge(40 + 3 * column.len());
            meter.charge(self.flip::<true>(option));
            while self.cost > ceiling && !self.chosen.ids.is_empty() {
                meter.charge(self.drop_one(STEPS_KEPT_IN));
            }
            for &item in &self.short.ids {
                let column = self.core.program.options_of.ids(item);
                self.tallies[item as usize].weight += 1;
                column
                    .iter()
                    .for_each(|&option| self.scores[option as usize] += 1);
                meter.charge(8 + column.len());
            }
        }
        found.map(|cover| self.core.lift(&cover))
    }
}
