//! Writes the numbers that are not sums (`max`, `min`, `abs`, and those under a condition) as
//! sums of variables.
//!
//! Each form of `max` has a relaxation that is at least every operand, so minimising it is tight.

use std::rc::Rc;

use super::affine::Affine;
use super::encoder::Encoder;
use crate::eval::Evaluated;
use crate::eval::open::{Conditions, Gate, Linear, Operand, too_precise};
use crate::matrix::MAX_TOTAL_WEIGHT;
use crate::value::open::{Condition, Term};

/// Any sum with up to this many values may have a helper for each.
const SMALL_TABLE: i128 = 64;
/// A sum with as many terms as values may have up to this many.
const LARGEST_TABLE: i128 = 1024;
/// The most pairs of an operand and a variable that are tried one by one.
const MOST_CASES: usize = 1 << 20;

/// Each value of a sum, with the helper that stands for it.
pub type Table = Rc<[(i128, Term)]>;

/// An operand that could be the greatest.
struct Candidate {
    operand: Operand,
    sum: Affine,
    least: i128,
    most: i128,
}

impl Encoder<'_> {
    pub fn number(&mut self, term: Term) -> Evaluated<Rc<Affine>> {
        if let Some(known) = self.numbers.get(&term) {
            return Ok(known.clone());
        }
        let sum = self.defining(|this| match this.graph.gate(term) {
            Some(Gate::Gated(guard, inner)) => this.gated(guard, inner),
            Some(Gate::Max(operands)) => this.maximum(this.graph.operands(operands).to_vec()),
            _ => unreachable!("no other gate is a number"),
        });
        let sum = Rc::new(sum?.tidied());
        let weights = sum.terms.iter().map(|(_, weight)| weight.abs());
        if weights.sum::<i128>() + sum.constant.abs() > MAX_TOTAL_WEIGHT.into() {
            return Err(too_precise().label(self.span(), "in this statement"));
        }
        self.machine
            .keep(size_of::<Affine>() + size_of_val(&sum.terms[..]));
        self.spend(sum.terms.len())?;
        self.numbers.insert(term, sum.clone());
        Ok(sum)
    }

    fn gated(&mut self, guard: Condition, inner: Term) -> Evaluated<Affine> {
        let inner = self.number(inner)?;
        let guard = self.simplified(guard);
        let mut sum = Affine::default();
        sum.add_when(guard, inner.constant);
        for &(variable, weight) in &inner.terms {
            sum.add_when(self.graph.all([guard, variable.holds()]), weight);
        }
        Ok(sum)
    }

    fn maximum(&mut self, operands: Vec<Operand>) -> Evaluated<Affine> {
        let mut candidates = Vec::new();
        for operand in operands {
            let mut sum = Affine::constant(operand.constant.into());
            sum.add(&self.expanded(operand.linear)?, operand.factor.into());
            let (least, most) = self.groups.extent(&sum);
            self.spend(sum.terms.len())?;
            candidates.push(Candidate {
                operand,
                sum,
                least,
                most,
            });
        }
        let highest = candidates.iter().max_by_key(|own| (own.least, own.most));
        let highest = highest.expect("a `max` has operands");
        let floor = highest.least;
        let kept = highest.operand;
        candidates.retain(|own| own.operand == kept || own.most > floor);
        if let [only] = &candidates[..] {
            return Ok(only.sum.clone());
        }
        if let Some(sum) = self.case_by_case(&candidates) {
            return Ok(sum);
        }
        if let Some(sum) = self.by_table(&candidates)? {
            return Ok(sum);
        }
        match candidates
            .iter()
            .all(|own| self.groups.are_exclusive(own.sum.variables()))
        {
            true => Ok(self.by_thresholds(&candidates, floor)),
            false => self.by_bits(&candidates, floor),
        }
    }

    /// Where at most one variable of all the operands holds, each just has its own value.
    fn case_by_case(&self, candidates: &[Candidate]) -> Option<Affine> {
        let mut variables = Vec::from_iter(candidates.iter().flat_map(|own| own.sum.variables()));
        variables.sort_unstable();
        variables.dedup();
        if variables.len() * candidates.len() > MOST_CASES
            || !self.groups.are_exclusive(variables.iter().copied())
        {
            return None;
        }
        let mut sum = Affine::constant(candidates.iter().map(|own| own.sum.constant).max()?);
        for variable in variables {
            let values = candidates
                .iter()
                .map(|own| own.sum.constant + own.sum.weight(variable));
            sum.terms.push((variable, values.max()? - sum.constant));
        }
        Some(sum)
    }

    /// Where the operands are functions of one narrow sum, as in `abs` and `max(0, ...)`, a helper
    /// for each of its values gives the convex hull.
    fn by_table(&mut self, candidates: &[Candidate]) -> Evaluated<Option<Affine>> {
        let operands = candidates.iter().map(|own| own.operand);
        let mut linears = operands
            .clone()
            .filter(|operand| operand.factor != 0)
            .map(|operand| operand.linear);
        let Some(linear) = linears
            .next()
            .filter(|&first| linears.all(|other| other == first))
        else {
            return Ok(None);
        };
        let Some(table) = self.table(linear)? else {
            return Ok(None);
        };
        self.spend(table.len() * candidates.len())?;
        let at = |value: i128| {
            let values = operands
                .clone()
                .map(|own| i128::from(own.factor) * value + i128::from(own.constant));
            values.max().unwrap_or(0)
        };
        let lowest = table.iter().map(|&(value, _)| at(value)).min().unwrap_or(0);
        let mut sum = Affine::constant(lowest);
        sum.terms.extend(
            table
                .iter()
                .map(|&(value, helper)| (helper, at(value) - lowest)),
        );
        Ok(Some(sum))
    }

    fn table(&mut self, linear: Linear) -> Evaluated<Option<Table>> {
        if let Some(known) = self.tables.get(&linear) {
            return Ok(Some(known.clone()));
        }
        let mut sum = self.expanded(linear)?;
        let (least, most) = self.groups.extent(&sum);
        if most - least > (sum.terms.len() as i128).clamp(SMALL_TABLE, LARGEST_TABLE) {
            return Ok(None);
        }
        let table = Rc::<[_]>::from_iter((least..=most).map(|value| (value, self.graph.free())));
        let helpers = table.iter().map(|&(_, helper)| helper);
        self.add_row(
            &Affine::count(helpers.clone().map(Term::holds)),
            Some(1),
            Some(1),
        )?;
        self.groups.add(helpers, true);
        sum.terms
            .extend(table.iter().map(|&(value, helper)| (helper, most - value)));
        self.bound(&sum.tidied(), Some(most), Some(most))?;
        self.tables.insert(linear, table.clone());
        Ok(Some(table))
    }

    /// Where each operand is settled by one variable, the `max` reaches a value if it reaches the
    /// next higher one, or if a variable with that value holds.
    fn by_thresholds(&mut self, candidates: &[Candidate], floor: i128) -> Affine {
        let mut cases = Vec::new();
        for Candidate { sum, .. } in candidates {
            cases.extend(
                sum.terms
                    .iter()
                    .map(|&(variable, weight)| (sum.constant + weight, variable.holds())),
            );
            if sum.constant > floor {
                cases.push((
                    sum.constant,
                    self.graph
                        .all(sum.variables().map(|variable| !variable.holds())),
                ));
            }
        }
        cases.retain(|&(value, _)| value > floor);
        cases.sort_unstable_by(|a, b| b.cmp(a));
        let mut levels = cases.chunk_by(|a, b| a.0 == b.0).peekable();
        let mut sum = Affine::constant(floor);
        let mut is_reached = Condition::FALSE;
        while let Some(level) = levels.next() {
            is_reached = self
                .graph
                .any(level.iter().map(|&(_, case)| case).chain([is_reached]));
            self.need(is_reached.term());
            let below = levels.peek().map_or(floor, |next| next[0].0);
            sum.add_when(is_reached, level[0].0 - below);
        }
        sum
    }

    /// The `max` is its ceiling less a slack in binary. No operand is above it, and a helper for
    /// each says whether that one is below it, which they cannot all be.
    fn by_bits(&mut self, candidates: &[Candidate], floor: i128) -> Evaluated<Affine> {
        let ceiling = candidates.iter().map(|own| own.most).max().unwrap_or(floor);
        // The helpers are made in the order in which each is settled by those before it.
        let are_below = Conditions::from_iter(candidates.iter().map(|_| self.graph.free().holds()));
        self.add_clause(are_below.iter().map(|&is_below| !is_below))?;
        let mut maximum = Affine::constant(ceiling);
        for bit in (0..i128::BITS - (ceiling - floor).leading_zeros()).rev() {
            maximum.terms.push((self.graph.free(), -(1 << bit)));
        }
        for (candidate, is_below) in candidates.iter().zip(are_below) {
            let mut excess = candidate.sum.clone();
            excess.add(&maximum, -1);
            self.bound(&excess.clone().plus([is_below], 1), None, Some(0))?;
            self.bound(
                &excess.plus([is_below], ceiling - candidate.least),
                Some(0),
                None,
            )?;
        }
        Ok(maximum)
    }
}
