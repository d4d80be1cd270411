//! Collects constraints, and files each under the cheapest kind that says the same.
//!
//! Every constraint arrives as a bound on a weighted sum of literals. Many such sums are a clause,
//! an at-most-one or a few implications, and those propagate faster and have shorter reasons. Each
//! form here propagates just what the sum would, so a proof needs no step for it.

use super::super::linear::{Inequality, Terms, Weight};
use super::super::literal::Lit;
use crate::matrix::Lists;

const ABSENT: u32 = u32::MAX;

pub struct Formula {
    /// For each variable, its place in the sum that is being merged. All are absent between calls.
    places: Vec<u32>,
    pub facts: Vec<Lit>,
    /// At most one literal of each is true.
    pub groups: Lists,
    /// Each has three literals or more.
    pub clauses: Lists,
    pub rows: Vec<Inequality>,
    terms: Terms,
}

impl Formula {
    pub fn new() -> Self {
        Self {
            places: vec![ABSENT],
            facts: Vec::new(),
            groups: Lists::default(),
            clauses: Lists::default(),
            rows: Vec::new(),
            terms: Terms::new(),
        }
    }

    pub fn variables(&self) -> usize {
        self.places.len()
    }

    pub fn fresh(&mut self) -> Lit {
        self.places.push(ABSENT);
        Lit::positive(self.places.len() - 1)
    }

    pub fn implies(&mut self, cause: Lit, effect: Lit) {
        if cause.var() == effect.var() || cause.var().min(effect.var()) == Lit::TRUE.var() {
            self.clause([!cause, effect]);
        } else {
            self.groups.push([cause.0, (!effect).0]);
        }
    }

    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.at_least(Lit::TRUE, lits.into_iter().map(|lit| (lit, 1)), 1);
    }

    pub fn exactly_one(&mut self, lits: impl Iterator<Item = Lit> + Clone) {
        self.clause(lits.clone());
        self.at_most(Lit::TRUE, lits.map(|lit| (lit, 1)), 1);
    }

    /// Where `guard` holds, the weights of the true literals add up to `least` or more.
    pub fn at_least(
        &mut self,
        guard: Lit,
        terms: impl IntoIterator<Item = (Lit, Weight)>,
        least: Weight,
    ) {
        let negated = terms.into_iter().map(|(lit, weight)| (lit, -weight));
        self.at_most(guard, negated, -least);
    }

    /// Where `guard` holds, they add up to `most` or less. Its variable is not in the sum.
    pub fn at_most(
        &mut self,
        guard: Lit,
        sum: impl IntoIterator<Item = (Lit, Weight)>,
        most: Weight,
    ) {
        let mut terms = std::mem::take(&mut self.terms);
        terms.clear();
        let mut limit = most - self.merge(sum, &mut terms);
        let excess = total(&terms) - limit;
        if excess > 0 {
            if guard != Lit::TRUE {
                // With the guard off, its weight makes room for all the rest.
                terms.push((guard, excess));
                limit += excess;
            }
            self.file(&mut terms, limit);
        }
        self.terms = terms;
    }

    pub fn add_row(&mut self, row: Inequality) {
        if row.ladders.is_empty() {
            self.at_most(Lit::TRUE, row.terms, row.limit);
        } else if row.limit < 0 {
            self.facts.push(Lit::FALSE);
        } else if row.limit < row.greatest() {
            self.rows.push(row);
        }
    }

    /// Restates a sum as positive weights on different variables, and returns the constant left.
    pub fn merge(
        &mut self,
        sum: impl IntoIterator<Item = (Lit, Weight)>,
        terms: &mut Terms,
    ) -> Weight {
        let mut constant = 0;
        for (lit, mut weight) in sum {
            if !lit.is_positive() {
                constant += weight;
                weight = -weight;
            }
            let place = &mut self.places[lit.var()];
            if lit.var() == Lit::TRUE.var() {
                constant += weight;
            } else if *place == ABSENT {
                *place = terms.len() as u32;
                terms.push((Lit::positive(lit.var()), weight));
            } else {
                terms[*place as usize].1 += weight;
            }
        }
        terms.retain_mut(|(lit, weight)| {
            self.places[lit.var()] = ABSENT;
            if *weight < 0 {
                constant += *weight;
                *lit = !*lit;
                *weight = -*weight;
            }
            *weight > 0
        });
        constant
    }

    fn file(&mut self, terms: &mut Terms, limit: Weight) {
        if limit < 0 {
            return self.facts.push(Lit::FALSE);
        }
        let too_heavy = terms.extract_if(.., |&mut (_, weight)| weight > limit);
        self.facts.extend(too_heavy.map(|(lit, _)| !lit));
        // The false literals must weigh this much, and to weigh more is no use.
        let excess = total(terms) - limit;
        if excess <= 0 {
            return;
        }
        for (_, weight) in terms.iter_mut() {
            *weight = excess.min(*weight);
        }
        let limit = total(terms) - excess;
        let [lightest, second, heaviest] = extremes(terms);
        if lightest + second > limit {
            self.groups.push(terms.iter().map(|(lit, _)| lit.0));
        } else if lightest == excess {
            self.clauses.push(terms.iter().map(|&(lit, _)| (!lit).0));
        } else if heaviest == excess && heaviest + lightest > limit {
            // The heaviest literal excludes each other one, and those fit together.
            let hub = terms.iter().position(|&(_, weight)| weight == heaviest);
            let (hub, _) = terms.swap_remove(hub.expect("it is one of the weights"));
            for &(spoke, _) in terms.iter() {
                self.implies(hub, !spoke);
            }
        } else {
            self.rows.push(Inequality {
                terms: terms.clone(),
                ladders: Vec::new(),
                limit,
            });
        }
    }
}

fn total(terms: &[(Lit, Weight)]) -> Weight {
    terms.iter().map(|&(_, weight)| weight).sum()
}

/// The two least weights and the greatest, of two or more.
fn extremes(terms: &[(Lit, Weight)]) -> [Weight; 3] {
    let start = [Weight::MAX, Weight::MAX, 0];
    terms.iter().fold(start, |[first, second, last], &(_, w)| {
        [first.min(w), second.min(first.max(w)), last.max(w)]
    })
}
