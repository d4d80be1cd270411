//! Parity and other remainders, by elimination on the items that have one allowed total.
//!
//! Starts from every weighting of the items modulo a prime power, and keeps, option by option,
//! those under which the option counts zero. One that leaves the totals a remainder is an argument.

use super::Argument;
use super::system::System;
use crate::control::Budget;

/// The bytes that vector instructions handle in about one step.
const LANES: usize = 16;
/// In bytes.
const LARGEST_TABLE: u64 = 1 << 26;

pub fn find(system: &System, budget: &mut Budget) -> Option<Argument> {
    modulo::<2, 2>(system, budget)
        .or_else(|| modulo::<3, 3>(system, budget))
        .or_else(|| modulo::<2, 4>(system, budget))
        .or_else(|| modulo::<2, 16>(system, budget))
        .or_else(|| modulo::<5, 5>(system, budget))
        .or_else(|| modulo::<3, 9>(system, budget))
        .or_else(|| modulo::<7, 7>(system, budget))
}

/// Weightings that generate all that are left, as the first `width` columns of a square table with
/// a row for each item. `MODULUS` is a power of `PRIME`, and at most 16 so that products fit a byte.
struct Weightings<const PRIME: u8, const MODULUS: u8> {
    table: Vec<u8>,
    side: usize,
    width: usize,
}

impl<const PRIME: u8, const MODULUS: u8> Weightings<PRIME, MODULUS> {
    fn all(side: usize) -> Self {
        let mut table = vec![0; side * side];
        table.iter_mut().step_by(side + 1).for_each(|one| *one = 1);
        Self {
            table,
            side,
            width: side,
        }
    }

    fn add_multiple(sums: &mut [u8], values: &[u8], times: u8) {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum = sum.wrapping_add(value.wrapping_mul(times)) % MODULUS;
        }
    }

    /// Under each weighting, what these amounts of the rows count.
    fn count(&self, amounts: impl Iterator<Item = (usize, u64)>, sums: &mut Vec<u8>) {
        sums.clear();
        sums.resize(self.width, 0);
        for (row, amount) in amounts {
            let times = (amount % u64::from(MODULUS)) as u8;
            Self::add_multiple(sums, &self.table[row * self.side..], times);
        }
    }

    /// Combines the weightings so that each counts zero where they now count `sums`. Returns the steps taken.
    fn cancel(&mut self, sums: &mut [u8]) -> usize {
        if sums.iter().fold(0, |any, sum| any | sum) == 0 {
            return 0;
        }
        // The pivot has the fewest factors of the prime, so some multiple of it cancels each other sum.
        let mut power = 1;
        let pivot = loop {
            match sums.iter().rposition(|sum| sum % (power * PRIME) != 0) {
                Some(pivot) => break pivot,
                None => power *= PRIME,
            }
        };
        let mut cancels = [0; 16];
        for times in 0..MODULUS {
            cancels[usize::from((MODULUS - times * sums[pivot] % MODULUS) % MODULUS)] = times;
        }
        sums.iter_mut()
            .for_each(|sum| *sum = cancels[usize::from(*sum % 16)]);
        let last = self.width - 1;
        let mut steps = self.side + self.width;
        for row in self.table.chunks_exact_mut(self.side) {
            let value = row[pivot];
            if value != 0 {
                Self::add_multiple(row, sums, value);
                steps += sums.len() / LANES;
            }
            row[pivot] = match power {
                1 => row[last],
                _ => value * (MODULUS / power) % MODULUS,
            };
        }
        self.width -= usize::from(power == 1);
        steps
    }

    fn column(&self, column: usize) -> impl Iterator<Item = u8> {
        self.table[column..].iter().step_by(self.side).copied()
    }
}

fn modulo<const PRIME: u8, const MODULUS: u8>(
    system: &System,
    budget: &mut Budget,
) -> Option<Argument> {
    let bounds = &system.bounds;
    let is_used = |&at: &usize| bounds[at].is_exact() && bounds[at].heaviest > 0;
    let exact: Vec<usize> = (0..bounds.len()).filter(is_used).collect();
    // Elimination walks down the table once for each row, so a larger one could not be finished.
    let cells = exact.len().checked_mul(exact.len())?;
    if exact.is_empty() || cells as u64 > budget.left().min(LARGEST_TABLE) {
        return None;
    }
    let mut row_of = vec![None; bounds.len()];
    for (row, &at) in exact.iter().enumerate() {
        row_of[at] = Some(row);
    }
    let mut weightings = Weightings::<PRIME, MODULUS>::all(exact.len());
    let mut sums = Vec::new();
    for option in system.options() {
        let entries = system.entries(option);
        budget.spend(entries.len() * (4 + weightings.width / LANES))?;
        let amounts = entries.filter_map(|(at, weight)| Some((row_of[at]?, weight)));
        weightings.count(amounts, &mut sums);
        budget.spend(weightings.cancel(&mut sums))?;
        if weightings.width == 0 {
            return None;
        }
    }
    weightings.count(
        exact.iter().map(|&at| bounds[at].min).enumerate(),
        &mut sums,
    );
    let size = |&column: &usize| {
        weightings
            .column(column)
            .filter(|&value| value != 0)
            .count()
    };
    let smallest = (0..sums.len())
        .filter(|&column| sums[column] != 0)
        .min_by_key(size)?;
    let mut factors = vec![0; bounds.len()];
    for (&at, value) in exact.iter().zip(weightings.column(smallest)) {
        factors[at] = value.into();
    }
    system.remainder(&factors, MODULUS.into())
}
