//! The rows through which a bound on cost acts.
//!
//! One is the cost itself. But where the cost is a maximum, spelt in bits, a bound on it fixes only
//! the top bits, and the rows that keep each operand below the maximum hardly feel it. So each such
//! row is added to the cost, scaled so that the bits cancel. The sum of two true inequalities is
//! true, and this one bounds the operand itself.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::super::linear::{Inequality, Linear, Terms, Weight};
use super::super::literal::Lit;
use super::formula::Formula;
use crate::matrix::{Cost, MAX_TOTAL_COST};

/// So many terms must cancel, each twice as heavy as the last.
const FEWEST_BITS: usize = 4;
/// The sums may have this many terms in all.
const MOST_TERMS: usize = 1 << 20;

/// A row whose limit is `scale` times that of the cost's own row, plus `shift`.
struct Follower {
    row: usize,
    scale: Weight,
    shift: Weight,
}

pub struct Objective {
    /// The cost times this is to be small.
    sign: Cost,
    /// That product, less the sum in the cost's own row.
    offset: Cost,
    /// The most that sum can be.
    greatest: Weight,
    /// The cost's own row is the first.
    rows: Vec<Follower>,
    /// The literals that add to the cost.
    pub dear: Vec<Lit>,
    /// Those that cancelled. They follow from the rest, so to decide them first is only to guess.
    pub bits: Vec<Lit>,
}

impl Objective {
    /// `cost` says that the cost times `sign` is at most 0. The rows start with limits that every
    /// cover meets.
    pub fn new(mut cost: Inequality, sign: Cost, formula: &mut Formula) -> Self {
        let own = Follower {
            row: formula.rows.len(),
            scale: 1,
            shift: 0,
        };
        let mut objective = Self {
            sign,
            offset: -cost.limit,
            greatest: cost.greatest(),
            rows: vec![own],
            dear: cost.parts().flatten().map(|&(lit, _)| lit).collect(),
            bits: Vec::new(),
        };
        cost.limit = objective.greatest;
        formula.rows.push(cost.clone());
        let prices = FxHashMap::from_iter(cost.terms.iter().copied());
        let mut terms = 0;
        for row in 0..objective.rows[0].row {
            let row = &formula.rows[row];
            if let Some((scales, bits)) = cancellation(row, &prices)
                && let Some(sum) = weighted_sum([row, &cost], scales)
            {
                terms += sum.parts().flatten().count();
                objective.add_sum(sum, scales[1], formula);
                objective.bits.extend(bits);
            }
            if terms > MOST_TERMS {
                break;
            }
        }
        objective
    }

    fn add_sum(&mut self, mut sum: Inequality, scale: Weight, formula: &mut Formula) {
        sum.limit -= formula.merge(std::mem::take(&mut sum.terms), &mut sum.terms);
        self.rows.push(Follower {
            row: formula.rows.len(),
            scale,
            shift: sum.limit - scale * self.greatest,
        });
        formula.rows.push(sum);
    }

    /// Admits only the covers that are at least as good as `worst`. Returns whether any may be left.
    pub fn tighten(&self, worst: Cost, linear: &mut Linear) -> bool {
        let limit = worst.saturating_mul(self.sign).saturating_sub(self.offset);
        let limit = limit.clamp(-1, self.greatest);
        let mut rows = self.rows.iter();
        rows.all(|each| linear.tighten(each.row, each.scale * limit + each.shift))
    }
}

/// The scales of the row and of the cost at which bits cancel between them, and those bits.
fn cancellation(
    row: &Inequality,
    prices: &FxHashMap<Lit, Weight>,
) -> Option<([Weight; 2], Vec<Lit>)> {
    let opposed = |&(lit, weight): &(Lit, Weight)| Some((weight, *prices.get(&!lit)?, lit));
    let mut bits = Vec::from_iter(row.terms.iter().filter_map(opposed));
    bits.sort_unstable();
    let doubles = |low: &(Weight, Weight, Lit), high: &(Weight, Weight, Lit)| {
        (high.0, high.1) == (2 * low.0, 2 * low.1)
    };
    let (weight, price, _) = bits
        .chunk_by(doubles)
        .find(|run| run.len() >= FEWEST_BITS)?[0];
    let common = weight.gcd(&price);
    let lits = bits.iter().map(|&(.., lit)| lit);
    Some(([price / common, weight / common], lits.collect()))
}

/// `None` if its numbers could overflow.
fn weighted_sum(rows: [&Inequality; 2], scales: [Weight; 2]) -> Option<Inequality> {
    let mut sum = Inequality::default();
    for (row, scale) in rows.into_iter().zip(scales) {
        (row.greatest().checked_mul(scale)? <= MAX_TOTAL_COST).then_some(())?;
        let scaled =
            |terms: &Terms| Terms::from_iter(terms.iter().map(|&(lit, w)| (lit, scale * w)));
        sum.terms.extend(scaled(&row.terms));
        sum.ladders.extend(row.ladders.iter().map(scaled));
        sum.limit += scale * row.limit;
    }
    Some(sum)
}
