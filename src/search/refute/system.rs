//! A problem as a linear form whose every bound can be traced to an item, and the exact checks
//! of an argument. Nothing is done to an item but to take off the givens and to round, so that an
//! argument can be told in the user's terms.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::{Argument, Conclusion, Measure, Term};
use crate::matrix::{ItemId, Lists, OptionId, Problem, Tag, UNBOUNDED};
use crate::search::linear::LinearForm;
use crate::search::presolve::{Load, settle};

/// Factors stay below this, so that no sum overflows an `i128`.
pub const LARGEST_FACTOR: i64 = 1 << 30;

/// Where a bound of the form comes from, and its range as the item gives it.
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
}

impl Bound {
    fn new(
        item: ItemId,
        measure: Measure,
        stated: (u64, u64),
        weights: impl Iterator<Item = u64>,
    ) -> Self {
        let (mut min, mut max) = stated;
        let mut divisor = 0;
        let mut heaviest = 0;
        for weight in weights {
            heaviest = heaviest.max(weight);
            divisor = if divisor == 1 {
                1
            } else {
                weight.gcd(&divisor)
            };
        }
        if divisor > 1 {
            min = min.next_multiple_of(divisor);
            max -= if max == UNBOUNDED { 0 } else { max % divisor };
        }
        Self {
            item,
            measure,
            min,
            max,
            stated,
            divisor,
            heaviest,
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

/// The first bounds are the items', in order. After them comes a count of options for each item
/// whose weights differ. An option that the givens rule out has no entries.
pub struct System {
    form: LinearForm,
    pub bounds: Vec<Bound>,
}

impl System {
    /// `None` if the settled options clash.
    pub fn new(problem: &Problem) -> Option<Self> {
        let matrix = &*problem.matrix;
        let taken = [&problem.given[..], &problem.taken].concat();
        let (open, loads) = settle(matrix, &taken, &problem.forbidden)?;
        let mut is_open = vec![false; matrix.option_count()];
        open.iter()
            .for_each(|&option| is_open[option as usize] = true);
        let columns = matrix.columns();
        let mut options_of = Lists::with_capacity(loads.len(), matrix.entry_count());
        let mut bounds = Vec::new();
        for (item, &load) in (0..).zip(&loads) {
            let mut seen = FxHashSet::default();
            let is_repeat = |(_, tag): (_, Tag)| tag.colour() != 0 && !seen.insert(tag);
            let (measure, stated) = match load {
                Load::Primary { missing, room } => (Measure::Weight, (missing, room)),
                _ if columns.tagged(item).any(is_repeat) => (Measure::Uncoloured, (0, 1)),
                _ => (Measure::Weight, (0, 1)),
            };
            for (option, tag) in columns.tagged(item).filter(|it| is_open[it.0 as usize]) {
                match load {
                    Load::Primary { .. } => options_of.add(option, tag),
                    _ if measure == Measure::Uncoloured && tag.colour() != 0 => {}
                    _ => options_of.add(option, Tag::PLAIN),
                }
            }
            options_of.close();
            let weights = options_of.tagged(item).map(|(_, tag)| tag.weight());
            bounds.push(Bound::new(item, measure, stated, weights));
        }
        for item in 0..loads.len() as ItemId {
            let bound = bounds[item as usize];
            if bound.heaviest > bound.divisor {
                bounds.push(option_count(
                    &bound,
                    options_of.tagged(item).map(|it| it.1.weight()).collect(),
                ));
                options_of.push(options_of.ids(item).to_vec());
            }
        }
        let range = |bound: &Bound| (bound.min as i64, bound.max.try_into().unwrap_or(i64::MAX));
        let ranges = Vec::from_iter(bounds.iter().map(range));
        let form = LinearForm::by_item(vec![0; matrix.option_count()], &ranges, options_of);
        Some(Self { form, bounds })
    }

    pub fn options(&self) -> std::ops::Range<usize> {
        0..self.form.option_count()
    }

    /// The steps in one pass over the system.
    pub fn size(&self) -> usize {
        self.form.size()
    }

    /// Each bound that the option counts toward, and its weight there.
    #[inline]
    pub fn entries(&self, option: usize) -> impl ExactSizeIterator<Item = (usize, u64)> + Clone {
        let entries = self.form.items_of.tagged(option as OptionId);
        entries.map(|(bound, tag)| (bound as usize, tag.weight()))
    }

    /// The sum of the option's weights, each times its bound's factor.
    #[inline]
    pub fn gain(&self, option: usize, factors: &[i64]) -> i128 {
        let gain = |(bound, weight): (usize, u64)| i128::from(factors[bound]) * i128::from(weight);
        self.entries(option).map(gain).sum()
    }

    /// An item that all its options together cannot fill, or whose weights step over its bounds.
    pub fn lone_item(&self) -> Option<Argument> {
        let at = self
            .form
            .demands
            .iter()
            .position(|demand| demand.min > demand.max)?;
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

/// How few of the heaviest options reach the floor, and how many of the lightest fit the ceiling:
/// no three things of over a third of a bin share it, however much room all the bins have together.
fn option_count(bound: &Bound, mut weights: Vec<u64>) -> Bound {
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
    Bound::new(
        bound.item,
        Measure::Options,
        (fewest, most),
        [1].into_iter(),
    )
}
