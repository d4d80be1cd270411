//! Bounds on a weighted sum, as clauses.
//!
//! A bound that is a clause is written as one. Any other gets a counter, which propagates fully
//! and has a variable only for each partial total that can still decide the matter. Where those
//! are too many, adders work the sum out in binary, in a size that is linear in the weights' bits.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::formula::{FALSE, Formula, Lit, TRUE};

type Term = (Lit, u64);

/// A counter may have so many states for each bit that is set in a weight. Adders take two
/// variables for each.
const STATES_PER_BIT: usize = 24;

pub fn between(formula: &mut Formula, mut terms: Vec<Term>, min: u64, max: u64) {
    for (too_heavy, _) in terms.extract_if(.., |term| term.1 > max) {
        formula.clause(&[-too_heavy]);
    }
    terms.sort_by_key(|term| term.1);
    let total: u64 = terms.iter().map(|term| term.1).sum();
    if min > max.min(total) {
        return formula.clause(&[]);
    }
    let literals = Vec::from_iter(terms.iter().map(|term| term.0));
    let lightest = terms.first().map_or(0, |term| term.1);
    // A total that the sum must reach, with 1, or must not, with -1.
    let mut marks: Vec<(u64, Lit)> = Vec::new();
    match min {
        0 => {}
        _ if lightest >= min => formula.clause(&literals),
        _ if total - lightest < min => literals.iter().for_each(|&it| formula.clause(&[it])),
        _ => marks.push((min, 1)),
    }
    match max {
        _ if total <= max => {}
        _ if total - lightest <= max => {
            formula.clause(&Vec::from_iter(literals.iter().map(|literal| -literal)))
        }
        _ if lightest + terms[1].1 > max => formula.at_most_one(&literals),
        _ => marks.push((max + 1, -1)),
    }
    if marks.is_empty() {
        return;
    }
    let totals = Vec::from_iter(marks.iter().map(|mark| mark.0));
    let reaches = count(formula, &terms, &totals).unwrap_or_else(|| {
        let bits = add_up(formula, &terms);
        let compare = |&total: &u64| is_at_least(formula, &bits, total);
        totals.iter().map(compare).collect()
    });
    for ((_, sign), reaches) in marks.into_iter().zip(reaches) {
        formula.clause(&[sign * reaches]);
    }
}

/// For each of the rising totals, a literal that says that the sum reaches it. `None`, with no
/// change to the formula, if the counter would be too large. The lightest terms come first.
fn count(formula: &mut Formula, terms: &[Term], totals: &[u64]) -> Option<Vec<Lit>> {
    let bits: usize = terms.iter().map(|term| term.1.count_ones() as usize).sum();
    let mut room = STATES_PER_BIT * bits;

    // From the last term back: the totals that it and the terms before it may have to reach.
    let mut supply: u64 = terms.iter().map(|term| term.1).sum();
    let mut layers = Vec::new();
    let mut wanted = totals.to_vec();
    for &(_, weight) in terms.iter().rev() {
        supply -= weight;
        let either = |&total: &u64| [total.saturating_sub(weight), total];
        let mut earlier = Vec::from_iter(wanted.iter().flat_map(either));
        earlier.retain(|total| (1..=supply).contains(total));
        earlier.sort_unstable();
        earlier.dedup();
        room = room.checked_sub(earlier.len())?;
        layers.push(std::mem::replace(&mut wanted, earlier));
    }

    let mut reached = FxHashMap::<u64, Lit>::default();
    for (&(literal, weight), layer) in terms.iter().zip(layers.iter().rev()) {
        let before = std::mem::take(&mut reached);
        let reaches = |total: u64| match total {
            0 => TRUE,
            _ => before.get(&total).copied().unwrap_or(FALSE),
        };
        // Totals with no possible sum between them share a gate.
        let mut gates = FxHashMap::default();
        for &total in layer {
            let without = reaches(total);
            let with = reaches(total.saturating_sub(weight));
            let gate = gates.entry((without, with));
            let gate = gate.or_insert_with(|| formula.or_both(without, literal, with));
            reached.insert(total, *gate);
        }
    }
    Some(totals.iter().map(|total| reached[total]).collect())
}

/// The sum in binary, lowest bit first.
fn add_up(formula: &mut Formula, terms: &[Term]) -> Vec<Lit> {
    let mut bits = Vec::new();
    let mut carries = VecDeque::new();
    for place in 0..u64::BITS {
        let mut column = std::mem::take(&mut carries);
        let ones = terms.iter().filter(|term| term.1 >> place & 1 == 1);
        column.extend(ones.map(|term| term.0));
        while column.len() > 1 {
            let (low, high) = formula.add([(); 3].map(|()| column.pop_front().unwrap_or(FALSE)));
            column.push_back(low);
            carries.push_back(high);
        }
        bits.push(column.pop_front().unwrap_or(FALSE));
    }
    bits
}

/// Compares from the lowest bit up, so that each higher bit overrules those below it.
fn is_at_least(formula: &mut Formula, bits: &[Lit], total: u64) -> Lit {
    let mut so_far = TRUE;
    for (place, &bit) in bits.iter().enumerate() {
        so_far = match total >> place & 1 {
            1 => formula.or_both(FALSE, bit, so_far),
            _ => formula.or_both(bit, so_far, TRUE),
        };
    }
    so_far
}
