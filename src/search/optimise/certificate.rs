//! Lower bounds in exact arithmetic.
//!
//! Any prices for the items give a true bound. So floating point may pick the prices, and only
//! the sums that follow from them, done here in integers, ever prune.

use num_integer::Integer;

use crate::matrix::{Cost, OptionId};
use crate::search::linear::{Decision, Domain, LinearForm, Range};

/// The fixed-point unit for a form and its reductions.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// Costs are shifted left by this, or right and rounded down if it is negative.
    shift: i32,
    /// Divides every cost.
    pub granule: Cost,
}

impl Scale {
    pub fn new(form: &LinearForm) -> Self {
        let total = form.greatest_cost() - form.least_cost();
        let bits = (Cost::BITS - total.leading_zeros()) as i32;
        let common = |a: Cost, b: &Cost| if a == 1 { 1 } else { a.gcd(b) };
        Self {
            shift: (100 - bits).min(40),
            granule: form.costs.iter().fold(0, common).max(1),
        }
    }

    fn fine(self, cost: Cost) -> i128 {
        match self.shift {
            0.. => cost << self.shift,
            _ => cost >> -self.shift,
        }
    }

    /// The least cost of a cover that is worth at least `fine`.
    fn coarse(self, fine: i128) -> Cost {
        let cost = match self.shift {
            0.. => -(-fine >> self.shift),
            _ => fine.clamp(-1 << 101, 1 << 101) << -self.shift,
        };
        -self.round_down(-cost)
    }

    /// The greatest cost that a cover can have, up to `ceiling`.
    pub fn round_down(self, ceiling: Cost) -> Cost {
        match self.granule {
            1 => ceiling,
            granule => ceiling - ceiling.rem_euclid(granule),
        }
    }
}

/// A cover costs at least `floor`, plus the reduced cost of each free option that goes against
/// its sign, plus each item's price for every unit of its slack.
pub struct Certificate {
    scale: Scale,
    floor: i128,
    prices: Vec<i128>,
    reduced: Vec<i128>,
}

impl Certificate {
    pub fn new(form: &LinearForm, domain: &Domain, scale: Scale, prices: &[f64]) -> Self {
        let costs = form.costs.iter().map(|&cost| scale.fine(cost));
        Self::with_costs(form, domain, scale, prices, costs.collect())
    }

    /// Whether the prices, none above 1, prove that the domain holds no cover at all.
    pub fn refutes(form: &LinearForm, domain: &Domain, prices: &[f64]) -> bool {
        let scale = Scale {
            shift: 80,
            granule: 1,
        };
        let costs = vec![0; form.option_count()];
        Self::with_costs(form, domain, scale, prices, costs).floor > 0
    }

    fn with_costs(
        form: &LinearForm,
        domain: &Domain,
        scale: Scale,
        prices: &[f64],
        mut reduced: Vec<i128>,
    ) -> Self {
        let unit = f64::from_bits(((1023 + scale.shift) as u64) << 52);
        // With no item worth more than this, no sum can overflow.
        let most_worth = (1u128 << 122) as f64 / (form.item_count() + 1) as f64;
        let mut floor = 0;
        let mut exact = vec![0; form.item_count()];
        for ((item, demand), &price) in (0..).zip(&form.demands).zip(prices) {
            if price == 0.0 {
                continue;
            }
            let limit = most_worth / demand.supply.max(demand.min).max(1) as f64;
            let price = (price * unit).clamp(-limit, limit) as i128;
            exact[item as usize] = price;
            floor += price * i128::from(if price > 0 { demand.min } else { demand.max });
            for (option, weight) in form.options_of.weights(item) {
                reduced[option as usize] -= match weight {
                    1 => price,
                    _ => price * i128::from(weight),
                };
            }
        }
        for (option, &cost) in (0..).zip(&reduced) {
            floor += match domain.value(option) {
                None => cost.min(0),
                Some(true) => cost,
                Some(false) => 0,
            };
        }
        Self {
            scale,
            floor,
            prices: exact,
            reduced,
        }
    }

    pub fn bound(&self) -> Cost {
        self.bound_after(0)
    }

    /// The bound, given that every cover spends `rise` above the floor.
    pub fn bound_after(&self, rise: i128) -> Cost {
        self.scale.coarse(self.floor + rise)
    }

    pub fn reduced_cost(&self, option: OptionId) -> i128 {
        self.reduced[option as usize]
    }

    /// What a cover within `ceiling` may spend above the floor.
    pub fn gap(&self, form: &LinearForm, ceiling: Cost) -> i128 {
        let ceiling = ceiling.clamp(form.least_cost() - 1, form.greatest_cost());
        self.scale.fine(self.scale.round_down(ceiling)) - self.floor
    }

    /// What every cover within `ceiling` does. `domain` is the one that this was made with.
    pub fn forced(&self, form: &LinearForm, domain: &Domain, ceiling: Cost) -> Vec<Decision> {
        let gap = self.gap(form, ceiling);
        let costs = (0..).zip(&self.reduced);
        let forced = costs.filter(|&(option, cost)| cost.abs() > gap && domain.is_free(option));
        forced.map(|(option, &cost)| (option, cost < 0)).collect()
    }

    /// Ranges that are met by just the covers within `ceiling`, if these prices reveal any.
    ///
    /// `domain` has taken in `forced`, and `settled` is how long its trail was before.
    pub fn face(
        &self,
        form: &LinearForm,
        domain: &Domain,
        settled: usize,
        ceiling: Cost,
    ) -> Option<Vec<Range>> {
        let gap = self.gap(form, ceiling);
        if self.scale.shift < 0 || gap < 0 {
            return None;
        }
        // The most that a cover with these ranges spends must fall short of the next cost up.
        let mut spare = gap + self.scale.fine(self.scale.granule);
        for &(option, take) in &domain.trail()[settled..] {
            let cost = self.reduced[option as usize];
            spare -= if take { cost.max(0) } else { (-cost).max(0) };
        }
        let free = form.options().filter(|&option| domain.is_free(option));
        spare -= free.map(|id| self.reduced[id as usize].abs()).sum::<i128>();
        let mut ranges = form.ranges();
        for ((item, &price), (min, max)) in (0..).zip(&self.prices).zip(&mut ranges) {
            let (total, potential) = domain.reach(item);
            if spare <= 0 {
                return None;
            } else if price > gap {
                *max = *min;
            } else if -price > gap {
                *min = *max;
            } else if price > 0 {
                spare -= price * i128::from(potential.min(*max) - *min);
            } else {
                spare += price * i128::from(*max - total.max(*min));
            }
        }
        (spare > 0).then_some(ranges)
    }
}
