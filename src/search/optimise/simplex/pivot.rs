//! One step of the dual simplex method: steepest-edge pricing and a ratio test that flips bounds.

use super::{Basic, Outcome, Simplex};
use crate::control::Budget;

const FEASIBILITY: f64 = 1e-7;
const SMALLEST_PIVOT: f64 = 1e-7;
const NOISE: f64 = 1e-12;

/// A variable whose reduced cost is heading for zero.
#[derive(Clone, Copy)]
struct Candidate {
    variable: u32,
    rate: f64,
    ratio: f64,
}

#[derive(Clone)]
pub struct Scratch {
    /// The leaving row of the inverse, and of the whole tableau.
    inverse_row: Vec<f64>,
    tableau_row: Vec<f64>,
    /// The movable variables that the tableau row touches.
    touched: Vec<u32>,
    column: Vec<f64>,
    terms: Vec<(u32, f64)>,
    candidates: Vec<Candidate>,
    flips: Vec<u32>,
    /// The row and the column disagreed about a pivot.
    pub is_inaccurate: bool,
}

impl Scratch {
    pub fn new(rows: usize, variables: usize) -> Self {
        Self {
            inverse_row: vec![0.0; rows],
            tableau_row: vec![0.0; variables],
            touched: Vec::new(),
            column: vec![0.0; rows],
            terms: Vec::new(),
            candidates: Vec::new(),
            flips: Vec::new(),
            is_inaccurate: false,
        }
    }
}

impl Simplex {
    fn leaving_row(&self) -> Option<usize> {
        let mut best = None;
        let mut best_score = 0.0;
        for (row, basic) in self.state.basics.iter().enumerate() {
            let below = basic.lower - basic.value;
            let above = basic.value - basic.upper;
            let excess = if below > above { below } else { above };
            if excess > FEASIBILITY && excess * excess > best_score * basic.weight {
                best = Some(row);
                best_score = excess * excess / basic.weight;
            }
        }
        best
    }

    /// Fills in the leaving row, and returns its exact weight.
    fn price_row(&mut self, row: usize, budget: &mut Budget) -> f64 {
        let scratch = &mut self.scratch;
        scratch.inverse_row.fill(0.0);
        scratch.inverse_row[row] = 1.0;
        let mut work = self.factors.solve_transposed(&mut scratch.inverse_row);
        let (options, slacks) = scratch.tableau_row.split_at_mut(self.form.option_count());
        options.fill(0.0);
        slacks.copy_from_slice(&scratch.inverse_row);
        let mut weight = 0.0;
        for (item, &value) in (0..).zip(&scratch.inverse_row) {
            if value.abs() > NOISE {
                let amount = value * self.row_scales[item as usize];
                self.form.options_of.spread(item, amount, options);
                work += 10 + self.form.options_of.ids(item).len();
                weight += value * value;
            }
        }
        scratch.touched.resize(self.movable.len(), 0);
        let mut count = 0;
        for &variable in &self.movable {
            scratch.touched[count] = variable;
            count += usize::from(scratch.tableau_row[variable as usize].abs() > NOISE);
        }
        scratch.touched.truncate(count);
        budget.charge(work + 2 * self.movable.len() + 10 * count);
        weight
    }

    /// Picks the entering variable, and lists in `flips` those that change sides on the way.
    ///
    /// `excess` is how far the leaving variable is above its range, or below it if negative.
    fn ratio_test(&mut self, excess: f64) -> Option<u32> {
        let scratch = &mut self.scratch;
        let state = &self.state;
        scratch.candidates.clear();
        scratch.flips.clear();
        for &variable in &scratch.touched {
            let side = f64::from(state.sides[variable as usize]);
            let rate = scratch.tableau_row[variable as usize] * side * excess.signum();
            if rate > SMALLEST_PIVOT {
                scratch.candidates.push(Candidate {
                    variable,
                    rate,
                    ratio: (state.reduced[variable as usize] * side).max(0.0) / rate,
                });
            }
        }
        let width = |variable: u32| {
            let (lower, upper) = self.bounds[variable as usize];
            upper - lower
        };
        let mut slope = excess.abs();
        // The candidates are sorted a batch at a time, as few of them are ever passed.
        let mut next = 0;
        let mut sorted = 0;
        let candidates = &mut scratch.candidates[..];
        let by_ratio = |a: &Candidate, b: &Candidate| {
            (a.ratio.total_cmp(&b.ratio)).then(a.variable.cmp(&b.variable))
        };
        let mut entering = None;
        while next < candidates.len() {
            if next + 8 > sorted && sorted < candidates.len() {
                let rest = &mut candidates[sorted..];
                let batch = (16 + 2 * sorted).min(rest.len());
                rest.select_nth_unstable_by(batch - 1, by_ratio);
                rest[..batch].sort_unstable_by(by_ratio);
                sorted += batch;
            }
            // Harris's rule: of the ratios that tie within the tolerance, take the largest pivot.
            let first = next;
            let mut limit = f64::INFINITY;
            while next < sorted && (next == first || candidates[next].ratio <= limit) {
                limit = limit.min(candidates[next].ratio + self.tolerance / candidates[next].rate);
                next += 1;
            }
            let group = &candidates[first..next];
            let largest = group.iter().max_by(|a, b| a.rate.total_cmp(&b.rate))?;
            if entering.is_none_or(|(_, rate)| largest.rate >= f64::min(1e-3, rate)) {
                entering = Some((first, largest.rate));
                scratch.flips.clear();
                scratch.flips.push(largest.variable);
            }
            slope -= group
                .iter()
                .map(|c| c.rate * width(c.variable))
                .sum::<f64>();
            if slope <= FEASIBILITY {
                let passed = entering?.0;
                let variable = scratch.flips.pop();
                let passed = candidates[..passed].iter();
                scratch
                    .flips
                    .extend(passed.map(|candidate| candidate.variable));
                return variable;
            }
        }
        None
    }

    fn flip_bounds(&mut self, budget: &mut Budget) {
        let mut column = std::mem::take(&mut self.scratch.column);
        column.fill(0.0);
        for &variable in &self.scratch.flips {
            let at = variable as usize;
            let change = (self.bounds[at].1 - self.bounds[at].0) * f64::from(self.state.sides[at]);
            self.add_column(variable, change, &mut column);
            self.state.sides[at] *= -1;
            self.state.objective += change * self.state.reduced[at];
        }
        budget.charge(self.factors.solve(&mut column) + 50 * self.scratch.flips.len());
        for (basic, change) in self.state.basics.iter_mut().zip(&column) {
            basic.value -= change;
        }
        self.scratch.column = column;
    }

    /// Solves for the entering column, lists its terms, and returns its value in `row`.
    fn solve_column(&mut self, entering: u32, row: usize, budget: &mut Budget) -> f64 {
        let mut column = std::mem::take(&mut self.scratch.column);
        column.fill(0.0);
        self.add_column(entering, 1.0, &mut column);
        budget.charge(self.factors.solve(&mut column));
        let terms = (0..).zip(column.iter().copied());
        self.scratch.terms.clear();
        (self.scratch.terms).extend(terms.filter(|(_, value)| value.abs() > NOISE));
        self.scratch.column = column;
        self.scratch.column[row]
    }

    /// Makes one pivot, unless there is an outcome.
    pub(super) fn pivot(&mut self, cutoff: f64, budget: &mut Budget) -> Option<Outcome> {
        budget.charge(300 + 7 * self.state.basics.len());
        if self.objective() > cutoff {
            return Some(Outcome::CutOff);
        }
        let Some(row) = self.leaving_row() else {
            return Some(Outcome::Optimal);
        };
        let leaving = self.state.basics[row];
        let is_above = leaving.value > leaving.upper;
        let target = if is_above {
            leaving.upper
        } else {
            leaving.lower
        };
        let weight = self.price_row(row, budget);
        let Some(entering) = self.ratio_test(leaving.value - target) else {
            let size = weight.sqrt() * if is_above { 1.0 } else { -1.0 };
            let ray = self.scratch.inverse_row.iter().zip(&self.row_scales);
            return Some(Outcome::Infeasible(
                ray.map(|(y, s)| y * s / size).collect(),
            ));
        };
        let pivot = self.solve_column(entering, row, budget);
        let expected = self.scratch.tableau_row[entering as usize];
        if (pivot - expected).abs() > 1e-6 * expected.abs() || pivot.is_nan() {
            self.scratch.is_inaccurate = true;
            if self.factors.update_count() > 0 || pivot.abs() < NOISE {
                return None;
            }
        }
        if !self.scratch.flips.is_empty() {
            self.flip_bounds(budget);
        }
        let start = self.resting_value(entering as usize);
        let state = &mut self.state;
        let scratch = &mut self.scratch;
        let step = (state.basics[row].value - target) / pivot;
        let reduced = state.reduced[entering as usize];
        let is_misplaced = reduced * f64::from(state.sides[entering as usize]) < 0.0;
        let dual_step = if is_misplaced {
            0.0
        } else {
            reduced / expected
        };
        state.objective += step * reduced;
        for &variable in &scratch.touched {
            state.reduced[variable as usize] -= dual_step * scratch.tableau_row[variable as usize];
        }
        state.reduced[leaving.variable as usize] = -dual_step;
        state.reduced[entering as usize] = 0.0;
        state.sides[leaving.variable as usize] = if is_above { -1 } else { 1 };
        state.sides[entering as usize] = 0;

        budget.charge(self.factors.solve(&mut scratch.inverse_row) + 8 * scratch.terms.len());
        for &(other, value) in &scratch.terms {
            let basic = &mut state.basics[other as usize];
            let share = value / pivot;
            basic.value -= step * value;
            let change = share * (share * weight - 2.0 * scratch.inverse_row[other as usize]);
            basic.weight = (basic.weight + change).max(1e-4);
        }
        let (lower, upper) = self.bounds[entering as usize];
        state.basics[row] = Basic {
            variable: entering,
            value: start + step,
            lower,
            upper,
            weight: (weight / (pivot * pivot)).max(1e-4),
        };
        (self.factors).update(row as u32, pivot, scratch.terms.iter().copied());
        None
    }
}
