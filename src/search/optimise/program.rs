//! The form that every method here works on: least cost, with a range for each item's total.

use crate::matrix::{Cost, ItemId, OptionId};

/// Lists of ids with a positive weight for each, stored one list after another.
#[derive(Clone, Debug)]
pub struct Lists {
    starts: Vec<u32>,
    ids: Vec<u32>,
    /// Empty while every weight is 1.
    weights: Vec<i64>,
}

impl Lists {
    pub fn with_capacity(lists: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self {
            starts,
            ids: Vec::with_capacity(entries),
            weights: Vec::new(),
        }
    }

    /// Adds an entry to the list that `close` will end.
    #[inline]
    pub fn push(&mut self, id: u32, weight: i64) {
        if weight != 1 || !self.weights.is_empty() {
            self.weights.resize(self.ids.len(), 1);
            self.weights.push(weight);
        }
        self.ids.push(id);
    }

    #[inline]
    pub fn close(&mut self) {
        self.starts.push(self.ids.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    #[inline]
    fn range(&self, list: u32) -> std::ops::Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    #[inline]
    pub fn ids(&self, list: u32) -> &[u32] {
        &self.ids[self.range(list)]
    }

    #[inline]
    pub fn entries(&self, list: u32) -> impl ExactSizeIterator<Item = (u32, i64)> + Clone + '_ {
        let weights = self.weights.get(self.range(list)).unwrap_or_default();
        let ids = self.ids(list).iter().enumerate();
        ids.map(move |(at, &id)| (id, weights.get(at).copied().unwrap_or(1)))
    }

    /// The weighted sum of the list's `values`.
    #[inline]
    pub fn dot(&self, list: u32, values: &[f64]) -> f64 {
        if self.is_weighted() {
            let terms = self.entries(list);
            return terms.map(|(id, w)| values[id as usize] * w as f64).sum();
        }
        let (pairs, rest) = self.ids(list).as_chunks::<2>();
        let (mut even, mut odd) = (rest.first().map_or(0.0, |&id| values[id as usize]), 0.0);
        for &[first, second] in pairs {
            even += values[first as usize];
            odd += values[second as usize];
        }
        even + odd
    }

    /// Adds `amount` times each weight to the list's `values`.
    #[inline]
    pub fn spread(&self, list: u32, amount: f64, values: &mut [f64]) {
        if self.is_weighted() {
            for (id, weight) in self.entries(list) {
                values[id as usize] += amount * weight as f64;
            }
        } else {
            for &id in self.ids(list) {
                values[id as usize] += amount;
            }
        }
    }

    /// For each of `width` ids, the lists that hold it, in increasing order.
    pub fn transposed(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 2];
        for &id in &self.ids {
            starts[id as usize + 2] += 1;
        }
        for id in 2..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut ids = vec![0; self.ids.len()];
        let mut weights = vec![0; self.weights.len()];
        for list in 0..self.count() as u32 {
            for (id, weight) in self.entries(list) {
                let next = &mut starts[id as usize + 1];
                ids[*next as usize] = list;
                if let Some(slot) = weights.get_mut(*next as usize) {
                    *slot = weight;
                }
                *next += 1;
            }
        }
        starts.pop();
        Self {
            starts,
            ids,
            weights,
        }
    }
}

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
pub struct Program {
    pub costs: Vec<Cost>,
    /// The costs in floating point, for methods that only guide the search.
    pub rough_costs: Vec<f64>,
    /// Whether some cost is negative.
    pub has_gains: bool,

    cost_range: (Cost, Cost),
    pub demands: Vec<Demand>,
    pub items_of: Lists,
    /// In increasing order.
    pub options_of: Lists,
}

impl Program {
    pub fn new(costs: Vec<Cost>, ranges: &[Range], items_of: Lists) -> Self {
        let options_of = items_of.transposed(ranges.len());
        let demand = |(item, &(min, max)): (ItemId, &Range)| {
            let weights = options_of.entries(item).map(|(_, weight)| weight);
            let (supply, heaviest) = match options_of.is_weighted() {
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
        Self {
            rough_costs: costs.iter().map(rough).collect(),
            has_gains: costs.iter().any(|&cost| cost < 0),
            cost_range: costs.iter().fold((0, 0), |(least, most), &cost| {
                (least + cost.min(0), most + cost.max(0))
            }),
            demands: (0..).zip(ranges).map(demand).collect(),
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

    /// The work of one pass over the program.
    pub fn size(&self) -> usize {
        self.items_of.ids.len() + self.option_count() + self.item_count()
    }

    pub fn demand(&self, item: ItemId) -> &Demand {
        &self.demands[item as usize]
    }

    pub fn ranges(&self) -> Vec<Range> {
        self.demands.iter().map(|d| (d.min, d.max)).collect()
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
            for (item, weight) in self.items_of.entries(option) {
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
        !self.items_of.is_weighted()
            && !self
                .demands
                .iter()
                .any(|demand| demand.has_ceiling() || demand.min == 0)
            && self.costs.iter().all(|&cost| cost > 0)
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
