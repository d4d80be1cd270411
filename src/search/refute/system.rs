//! A problem as linear bounds, and the exact checks of an argument.

use num_integer::Integer;

use super::{Argument, Conclusion, Measure, Term};
use crate::matrix::{Entry, ItemId, Matrix, OptionId, Problem, UNBOUNDED};
use crate::search::Load;

/// Factors stay below this, so that no sum overflows an `i128`.
pub const LARGEST_FACTOR: i64 = 1 << 30;

/// The chosen options' weights here add up to `min..=max`.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub item: ItemId,
    pub measure: Measure,
    pub min: u64,
    pub max: u64,
    /// The bounds before they were rounded to multiples of `divisor`.
    stated: (u64, u64),
    divisor: u64,
    pub heaviest: u64,
    /// The weights of all the options together.
    supply: u64,
}

impl Bound {
    fn new(item: ItemId, measure: Measure, min: u64, max: u64) -> Self {
        Self {
            item,
            measure,
            min,
            max,
            stated: (min, max),
            divisor: 0,
            heaviest: 0,
            supply: 0,
        }
    }

    fn add(&mut self, weight: u64) {
        self.supply += weight;
        self.heaviest = self.heaviest.max(weight);
        if self.divisor != 1 {
            self.divisor = self.divisor.gcd(&weight);
        }
    }

    fn round(&mut self) {
        if self.divisor > 1 {
            self.min = self.min.next_multiple_of(self.divisor);
            if self.has_ceiling() {
                self.max -= self.max % self.divisor;
            }
        }
    }

    pub fn has_ceiling(&self) -> bool {
        self.max != UNBOUNDED
    }

    pub fn is_exact(&self) -> bool {
        self.min == self.max
    }

    /// What the bound adds to a shortage under this factor. `None` for a ceiling that is not there.
    pub fn need(&self, factor: i64) -> Option<i128> {
        let bound = if factor < 0 { self.max } else { self.min };
        (bound != UNBOUNDED).then(|| i128::from(factor) * i128::from(bound))
    }
}

/// The options that the givens leave open, numbered afresh. The first bounds are the items', in
/// order. After them comes a count of options for each item whose weights differ.
pub struct System {
    pub bounds: Vec<Bound>,
    starts: Vec<usize>,
    entry_bounds: Vec<u32>,
    /// Empty if the matrix is plain.
    entry_weights: Vec<u64>,
}

/// The options that can still be chosen, and the items' state. `None` if the settled options clash.
fn settle(problem: &Problem) -> Option<(Vec<OptionId>, Vec<Load>)> {
    let matrix = &*problem.matrix;
    let mut loads: Vec<Load> = matrix.items().iter().map(|&item| Load::of(item)).collect();
    let mut settled = vec![false; matrix.option_count()];
    for &option in problem.given.iter().chain(&problem.taken) {
        if !std::mem::replace(&mut settled[option as usize], true) {
            for entry in matrix.entries(option) {
                let load = &mut loads[entry.item as usize];
                *load = load.admits(entry).then(|| load.with(entry))?;
            }
        }
    }
    if problem.forbidden.iter().any(|&id| settled[id as usize]) {
        return None;
    }
    for &option in &problem.forbidden {
        settled[option as usize] = true;
    }
    let fits = |entry: Entry| loads[entry.item as usize].admits(entry);
    let is_open =
        |&option: &OptionId| !settled[option as usize] && matrix.entries(option).all(fits);
    Some((matrix.options().filter(is_open).collect(), loads))
}

/// For each secondary item, whether two options agree on a colour, and so can share it.
fn shared_items(matrix: &Matrix) -> Vec<bool> {
    let mut shared = vec![false; matrix.item_count()];
    if matrix.is_plain() || matrix.items().iter().all(|item| item.is_primary()) {
        return shared;
    }
    let columns = matrix.columns();
    let mut seen = rustc_hash::FxHashSet::default();
    for (id, item) in (0..).zip(matrix.items()) {
        seen.clear();
        let mut colours = columns.tagged(id).map(|(_, entry)| entry.colour());
        shared[id as usize] =
            !item.is_primary() && colours.any(|colour| colour != 0 && !seen.insert(colour));
    }
    shared
}

impl System {
    /// `None` if the settled options clash.
    pub fn new(problem: &Problem) -> Option<Self> {
        let matrix = &*problem.matrix;
        let (open, loads) = settle(problem)?;
        let shared = shared_items(matrix);
        let bounds = (0..).zip(&loads).map(|(item, &load)| match load {
            Load::Primary { missing, room } => Bound::new(item, Measure::Weight, missing, room),
            _ if shared[item as usize] => Bound::new(item, Measure::Uncoloured, 0, 1),
            _ => Bound::new(item, Measure::Weight, 0, 1),
        });
        let mut system = Self {
            bounds: bounds.collect(),
            starts: vec![0],
            entry_bounds: Vec::with_capacity(matrix.entry_count()),
            entry_weights: Vec::new(),
        };
        for option in open {
            for entry in matrix.entries(option) {
                let weight = match loads[entry.item as usize] {
                    Load::Primary { .. } => entry.weight(),
                    _ if entry.colour() == 0 || !shared[entry.item as usize] => 1,
                    _ => continue,
                };
                system.bounds[entry.item as usize].add(weight);
                system.entry_bounds.push(entry.item);
                if !matrix.is_plain() {
                    system.entry_weights.push(weight);
                }
            }
            system.starts.push(system.entry_bounds.len());
        }
        system.bounds.iter_mut().for_each(Bound::round);
        system.add_option_counts();
        Some(system)
    }

    /// Where weights differ, bounds the number of options too: no three items of over a third of
    /// a bin share it, however much room all the bins have together.
    fn add_option_counts(&mut self) {
        let varies = |bound: &Bound| bound.heaviest > bound.divisor;
        if !self.bounds.iter().any(varies) {
            return;
        }
        let mut weights = vec![Vec::new(); self.bounds.len()];
        for (&bound, &weight) in self.entry_bounds.iter().zip(&self.entry_weights) {
            if varies(&self.bounds[bound as usize]) {
                weights[bound as usize].push(weight);
            }
        }
        let mut counts = vec![None; weights.len()];
        for (at, weights) in weights.iter_mut().enumerate() {
            if !weights.is_empty() {
                counts[at] = Some(self.bounds.len() as u32);
                self.bounds.push(option_count(&self.bounds[at], weights));
            }
        }
        let mut starts = vec![0];
        let mut bounds = Vec::new();
        let mut weights = Vec::new();
        for option in self.options() {
            for (bound, weight) in self.entries(option) {
                bounds.push(bound as u32);
                bounds.extend(counts[bound]);
                weights.push(weight);
                weights.resize(bounds.len(), 1);
            }
            starts.push(bounds.len());
        }
        self.starts = starts;
        self.entry_bounds = bounds;
        self.entry_weights = weights;
    }

    pub fn options(&self) -> std::ops::Range<usize> {
        0..self.starts.len() - 1
    }

    /// The steps in one pass over the system.
    pub fn size(&self) -> usize {
        self.entry_bounds.len() + self.bounds.len()
    }

    /// Each bound that the option counts toward, and its weight there.
    #[inline]
    pub fn entries(&self, option: usize) -> impl ExactSizeIterator<Item = (usize, u64)> + Clone {
        (self.starts[option]..self.starts[option + 1]).map(|at| {
            let weight = self.entry_weights.get(at).copied().unwrap_or(1);
            (self.entry_bounds[at] as usize, weight)
        })
    }

    /// The sum of the option's weights, each times its bound's factor.
    #[inline]
    pub fn gain(&self, option: usize, factors: &[i64]) -> i128 {
        let gain = |(bound, weight): (usize, u64)| i128::from(factors[bound]) * i128::from(weight);
        self.entries(option).map(gain).sum()
    }

    /// An item that all its options together cannot fill, or whose weights step over its bounds.
    pub fn lone_item(&self) -> Option<Argument> {
        let mut bounds = self.bounds.iter();
        let at = bounds.position(|bound| bound.min > bound.max.min(bound.supply))?;
        let mut factors = vec![0; self.bounds.len()];
        factors[at] = 1;
        let modulus = self.bounds[at].divisor.into();
        (self.shortage(&factors)).or_else(|| self.remainder(&factors, modulus))
    }

    /// By how much the factors show the floors to be out of reach, if they do, and the surplus.
    pub fn shortfall(&self, factors: &[i64]) -> Option<(i128, i128)> {
        let mut need = 0;
        for (bound, &factor) in self.bounds.iter().zip(factors) {
            need += bound
                .need(factor)
                .filter(|_| factor.abs() <= LARGEST_FACTOR)?;
        }
        let mut surplus = 0;
        for option in self.options() {
            if surplus >= need {
                return None;
            }
            surplus += self.gain(option, factors).max(0);
        }
        (surplus < need).then_some((need - surplus, surplus))
    }

    pub fn shortage(&self, factors: &[i64]) -> Option<Argument> {
        let (_, surplus) = self.shortfall(factors)?;
        Some(self.argument(factors, Conclusion::Shortage { surplus }))
    }

    /// Checks a remainder argument. The factors are not negative.
    pub fn remainder(&self, factors: &[i64], modulus: u128) -> Option<Argument> {
        let mut least = 0;
        let mut most = 0;
        for (bound, &factor) in self.bounds.iter().zip(factors) {
            let factor = u128::try_from(factor).ok()?;
            // An item that rounding has emptied is judged by its stated bounds.
            let (min, max) = match bound.min > bound.max {
                true => bound.stated,
                false => (bound.min, bound.max),
            };
            if factor > 0 && !bound.has_ceiling() {
                return None;
            }
            least += factor * u128::from(min);
            most += factor * u128::from(max);
        }
        let divides = |option| {
            self.gain(option, factors)
                .unsigned_abs()
                .is_multiple_of(modulus)
        };
        let holds = least.checked_next_multiple_of(modulus)? > most && self.options().all(divides);
        holds.then(|| self.argument(factors, Conclusion::Remainder { modulus }))
    }

    fn argument(&self, factors: &[i64], conclusion: Conclusion) -> Argument {
        let used = self.bounds.iter().zip(factors).filter(|(_, f)| **f != 0);
        let terms = used.map(|(bound, &factor)| Term {
            item: bound.item,
            measure: bound.measure,
            factor,
            min: bound.min,
            max: bound.max,
            divisor: bound.divisor,
        });
        Argument {
            terms: terms.collect(),
            conclusion,
        }
    }
}

/// How few of the heaviest options reach the floor, and how many of the lightest fit the ceiling.
fn option_count(bound: &Bound, weights: &mut [u64]) -> Bound {
    weights.sort_unstable();
    let running = |total: &mut u64, weight: &u64| {
        *total += weight;
        Some(*total)
    };
    let lightest = weights.iter().scan(0, running);
    let most = lightest.take_while(|&total| total <= bound.max).count() as u64;
    let heaviest = weights.iter().rev().scan(0, running);
    let too_few = heaviest.take_while(|&total| total < bound.min).count() as u64;
    let fewest = (too_few + u64::from(bound.min > 0)).min(most);
    let most = if bound.has_ceiling() { most } else { UNBOUNDED };
    Bound {
        divisor: 1,
        heaviest: 1,
        supply: weights.len() as u64,
        ..Bound::new(bound.item, Measure::Options, fewest, most)
    }
}
