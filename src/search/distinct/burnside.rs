//! Burnside's lemma: the number of classes is the mean number of solutions that a symmetry keeps.
//!
//! Conjugate symmetries keep as many, so one of each conjugacy class is enough. A solution that is
//! kept is made of whole cycles of options. So it is a cover of a smaller matrix, with an option for
//! each cycle, which the usual engines count.

use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::{Symmetries, aside, to_the_end, unless_impatient};
use crate::control::{Budget, MILLISECOND, Stop, Work};
use crate::matrix::{Entry, Item, Lists, Matrix, OptionId, Problem};
use crate::search::symmetry::Conjugacy;
use crate::search::{Settings, count};

/// A count is first tried for so long, and then for so many times longer each time.
const FIRST_PATIENCE: Work = MILLISECOND;
const PATIENCE_GROWTH: Work = 6;

pub struct Burnside<'a> {
    symmetries: &'a Symmetries,
    problem: &'a Problem,
    settings: &'a Settings,
    conjugacy: Conjugacy<'a>,
    /// Of the classes so far, the number and the solutions that all their members keep.
    counted: usize,
    kept: BigUint,
    patience: Work,
    work: Work,
}

impl<'a> Burnside<'a> {
    pub fn new(symmetries: &'a Symmetries, problem: &'a Problem, settings: &'a Settings) -> Self {
        Self {
            symmetries,
            problem,
            settings,
            conjugacy: Conjugacy::new(&symmetries.graph, &symmetries.group),
            counted: 0,
            kept: BigUint::ZERO,
            patience: FIRST_PATIENCE,
            work: 0,
        }
    }

    /// Goes on until its work in all comes to `allowance`. Gives the count once that is known.
    pub fn advance(&mut self, allowance: Work) -> Result<Option<BigUint>, Stop> {
        while !self.conjugacy.is_complete() {
            if self.work > allowance {
                return Ok(None);
            }
            let draw = |budget: &mut Budget| self.conjugacy.draw(budget);
            to_the_end(&self.settings.control, &mut self.work, draw)?;
        }
        while let Some(class) = self.conjugacy.classes.get(self.counted) {
            let patience = allowance.saturating_sub(self.work);
            if patience < self.patience {
                return Ok(None);
            }
            let cycles = class.member.cycles(self.problem.matrix.option_count());
            let quotient = quotient(self.problem, &cycles);
            let brief = Settings {
                patience,
                ..self.settings.clone()
            };
            let kept = aside(&brief, |brief| count(&quotient, brief));
            match unless_impatient(kept, self.settings)? {
                // No symmetry keeps more than the identity does.
                Some(kept) if kept == BigUint::ZERO && self.counted == 0 => return Ok(Some(kept)),
                Some(kept) => {
                    self.kept += kept * &class.size;
                    self.counted += 1;
                    self.work += self.patience / 2;
                    self.patience = FIRST_PATIENCE;
                }
                None => {
                    self.work += patience;
                    self.patience = patience.saturating_mul(PATIENCE_GROWTH);
                }
            }
        }
        let order = self.symmetries.order();
        debug_assert_eq!(&self.kept % &order, BigUint::ZERO);
        Ok(Some(&self.kept / order))
    }
}

/// The problem with an option for each cycle. One whose members clash is forbidden.
fn quotient(problem: &Problem, cycles: &Lists) -> Problem {
    let whole = &*problem.matrix;
    let given = FxHashSet::from_iter(&problem.given);
    let forbidden = FxHashSet::from_iter(&problem.forbidden);
    let mut quotient = Problem {
        goal: problem.goal,
        optimum: problem.optimum,
        ..Problem::default()
    };
    let mut matrix = Matrix::default();
    for &item in whole.items() {
        matrix.add_item(item);
    }
    for cycle in cycles.iter() {
        let entries = joined(whole, cycle);
        let option = matrix.add_option(entries.iter().flatten().copied(), whole.total_cost(cycle));
        if given.contains(&cycle[0]) {
            quotient.given.push(option);
        }
        if forbidden.contains(&cycle[0]) || entries.is_none() {
            quotient.forbidden.push(option);
        }
    }
    quotient.matrix = matrix.into();
    quotient
}

/// What some options use between them. `None` if they clash on a secondary item.
fn joined(matrix: &Matrix, options: &[OptionId]) -> Option<Vec<Entry>> {
    let mut entries = Vec::from_iter(options.iter().flat_map(|&option| matrix.entries(option)));
    entries.sort_unstable();
    let join = |uses: &[Entry]| {
        let first = uses[0];
        if matrix.item(first.item) != Item::Secondary {
            let weight = uses.iter().map(|entry| entry.weight()).sum();
            return Some(Entry::weighted(first.item, weight));
        }
        let agrees = |entry: &Entry| *entry == first && first.colour() != 0;
        uses[1..].iter().all(agrees).then_some(first)
    };
    let uses = entries.chunk_by(|one, other| one.item == other.item);
    uses.map(join).collect()
}
