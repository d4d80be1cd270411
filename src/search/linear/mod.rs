//! A problem as linear bounds on options that are 0 or 1: a range for each item's total.
//!
//! The optimiser and the counting arguments both work on this form, since sums of such bounds hold
//! for every cover.

mod domain;
mod encode;
mod restrict;

pub use domain::{Conflict, Decision, Domain};
pub use encode::Encoding;

use crate::matrix::{Cost, ItemId, Lists, OptionId, Tag};

/// What an item asks for, and what its options have to offer.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub min: i64,
    /// No more than `supply`.
    pub max: i64,
    pub supply: i64,
    pub heaviest: i64,
}

impl Demand {
    pub fn range(&self) -> Range {
        (self.min, self.max)
    }

    pub fn has_ceiling(&self) -> bool {
        self.max < self.supply
    }

    /// By how much `total` misses the range.
    #[inline]
    pub fn violation(&self, total: i64) -> i64 {
        (self.min - total).max(total - self.max).max(0)
    }
}

/// The least and the greatest total of an item. `i64::MAX` is no ceiling.
pub type Range = (i64, i64);

/// Choose options at least cost so that each item's total weight is in its range.
#[derive(Clone, Debug)]
pub struct LinearForm {
    pub costs: Vec<Cost>,
    /// The costs in floating point, for methods that only guide the search.
    pub rough_costs: Vec<f64>,
    /// Whether some cost is negative.
    pub has_gains: bool,
    is_covering: bool,
    cost_range: (Cost, Cost),
    pub demands: Vec<Demand>,
    pub items_of: Lists,
    /// In increasing order.
    pub options_of: Lists,
}

impl LinearForm {
    pub fn new(costs: Vec<Cost>, ranges: &[Range], items_of: Lists) -> Self {
        let options_of = items_of.transposed(ranges.len());
        Self::of(costs, ranges, items_of, options_of)
    }

    /// The same, from each item's options in increasing order.
    pub fn by_item(costs: Vec<Cost>, ranges: &[Range], options_of: Lists) -> Self {
        let items_of = options_of.transposed(costs.len());
        Self::of(costs, ranges, items_of, options_of)
    }

    fn of(costs: Vec<Cost>, ranges: &[Range], items_of: Lists, options_of: Lists) -> Self {
        debug_assert!(options_of.iter().all(|options| options.is_sorted()));
        let demand = |(item, &(min, max)): (ItemId, &Range)| {
            let weights = options_of.weights(item).map(|(_, weight)| weight);
            let (supply, heaviest) = match !options_of.is_plain() {
                true => (weights.clone().sum(), weights.max().unwrap_or(1)),
                false => (weights.len() as i64, 1),
            };
            Demand {
                min,
                max: max.min(supply),
                supply,
                heaviest,
            }
        };
        let rough = |&cost: &Cost| i64::try_from(cost).map_or_else(|_| cost as f64, |c| c as f64);
        let demands: Vec<Demand> = (0..).zip(ranges).map(demand).collect();
        let is_floor = |demand: &Demand| !demand.has_ceiling() && demand.min > 0;
        Self {
            is_covering: items_of.is_plain()
                && demands.iter().all(is_floor)
                && costs.iter().all(|&cost| cost > 0),
            rough_costs: costs.iter().map(rough).collect(),
            has_gains: costs.iter().any(|&cost| cost < 0),
            cost_range: costs.iter().fold((0, 0), |(least, most), &cost| {
                (least + cost.min(0), most + cost.max(0))
            }),
            demands,
            costs,
            items_of,
            options_of,
        }
    }

    pub fn option_count(&self) -> usize {
        self.costs.len()
    }

    pub fn item_count(&self) -> usize {
        self.demands.len()
    }

    pub fn options(&self) -> std::ops::Range<OptionId> {
        0..self.costs.len() as OptionId
    }

    pub fn items(&self) -> std::ops::Range<ItemId> {
        0..self.demands.len() as ItemId
    }

    /// The work of one pass over the form.
    pub fn size(&self) -> usize {
        self.items_of.entry_count() + self.option_count() + self.item_count()
    }

    pub fn demand(&self, item: ItemId) -> &Demand {
        &self.demands[item as usize]
    }

    pub fn ranges(&self) -> Vec<Range> {
        self.demands.iter().map(Demand::range).collect()
    }

    pub fn cost(&self, option: OptionId) -> Cost {
        self.costs[option as usize]
    }

    pub fn total_cost(&self, options: &[OptionId]) -> Cost {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// No cover costs less.
    pub fn least_cost(&self) -> Cost {
        self.cost_range.0
    }

    /// No cover costs more.
    pub fn greatest_cost(&self) -> Cost {
        self.cost_range.1
    }

    pub fn totals(&self, options: &[OptionId]) -> Vec<i64> {
        let mut totals = vec![0; self.item_count()];
        for &option in options {
            for (item, weight) in self.items_of.weights(option) {
                totals[item as usize] += weight;
            }
        }
        totals
    }

    pub fn is_cover(&self, options: &[OptionId]) -> bool {
        let mut totals = self.demands.iter().zip(self.totals(options));
        totals.all(|(demand, total)| demand.violation(total) == 0)
    }

    /// Whether there are no ceilings, no weights and no free options.
    pub fn is_covering(&self) -> bool {
        self.is_covering
    }

    /// The same with one more item, which every option uses.
    pub fn with_item(&self, range: Range, weight: impl Fn(OptionId) -> u64) -> Self {
        let mut items_of = Lists::default();
        for option in self.options() {
            self.items_of
                .tagged(option)
                .for_each(|(item, tag)| items_of.add(item, tag));
            items_of.add(self.item_count() as ItemId, Tag::weighted(weight(option)));
            items_of.close();
        }
        Self::new(
            self.costs.clone(),
            &[self.ranges(), vec![range]].concat(),
            items_of,
        )
    }

    /// The median size of the costs that are not zero.
    pub fn typical_cost(&self) -> f64 {
        let sizes = self.rough_costs.iter().map(|cost| cost.abs());
        let mut sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
        match sizes.len() {
            0 => 1.0,
            count => *sizes.select_nth_unstable_by(count / 2, f64::total_cmp).1,
        }
    }
}
