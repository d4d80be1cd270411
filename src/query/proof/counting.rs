//! A counting argument as cutting planes, in a line or two for each of its items.
//!
//! The checker holds every constraint as "these weighted literals reach a degree": a floor on the
//! options, and a ceiling on their negations. Each term is derived from its item's bound, by
//! dropping the settled options and rounding. A shortage is then the terms' sum. A remainder sums
//! the floors and the ceilings apart, and rounds both to a multiple of the modulus, past each other.

use std::cmp::Reverse;
use std::io;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::log::{Lit, Log};
use crate::formats::export::opb::{self, Bounds, ConstraintId, Variable};
use crate::matrix::{Entry, Problem};
use crate::query::explain::Settled;
use crate::search::refute::{Argument, Conclusion, Measure, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Floor,
    Ceiling,
}

struct Derivation<'a, 'log> {
    problem: &'a Problem,
    settled: Settled<'a>,
    bounds: Vec<Bounds>,
    log: &'a mut Log<'log>,
}

/// Ends with a constraint that nothing can meet. The argument is one about `problem`, whose givens
/// and forbids follow from the log by unit propagation.
pub fn derive(problem: &Problem, argument: &Argument, log: &mut Log) -> io::Result<()> {
    let mut derivation = Derivation {
        problem,
        settled: Settled::new(problem).expect("an argument starts from givens that fit"),
        bounds: log.encoding.bounds(),
        log,
    };
    let terms = &argument.terms;
    let steps = match argument.conclusion {
        Conclusion::Shortage { .. } => derivation.sum(terms, |term| match term.factor > 0 {
            true => End::Floor,
            false => End::Ceiling,
        })?,
        Conclusion::Remainder { modulus } => {
            let floors = derivation.sum(terms, |_| End::Floor)?;
            let ceilings = derivation.sum(terms, |_| End::Ceiling)?;
            format!("{floors} {modulus} d {ceilings} {modulus} d +")
        }
    };
    log.computed(&steps).map(drop)
}

impl Derivation<'_, '_> {
    /// The steps that add up the terms, each times its factor.
    fn sum(&mut self, terms: &[Term], end: fn(&Term) -> End) -> io::Result<String> {
        let mut steps = String::new();
        for (at, term) in terms.iter().enumerate() {
            let id = self.bound(term, end(term))?;
            steps += &match (at, term.factor.abs()) {
                (0, 1) => format!("{id}"),
                (0, factor) => format!("{id} {factor} *"),
                (_, 1) => format!(" {id} +"),
                (_, factor) => format!(" {id} {factor} * +"),
            };
        }
        Ok(steps)
    }

    /// The open options that count toward the term, each with what it adds.
    fn counted(&self, term: &Term) -> FxHashMap<Variable, u64> {
        let item = term.item;
        let uses = self.log.encoding.columns.tagged(item);
        uses.filter(|&(option, _)| self.settled.is_open(option))
            .map(|(option, tag)| {
                (
                    opb::variable(option),
                    term.amount(&self.problem.matrix, Entry { item, tag }),
                )
            })
            .filter(|&(_, amount)| amount > 0)
            .collect()
    }

    /// Whether the literal is of an option that is settled the other way.
    fn is_false(&self, lit: Lit) -> bool {
        let option = lit.variable - 1;
        match lit.is_positive {
            true => self.settled.is_ruled_out(option),
            false => self.settled.given.contains(&option),
        }
    }

    /// One of the term's bounds, on the options that count toward it.
    fn bound(&mut self, term: &Term, end: End) -> io::Result<ConstraintId> {
        let is_positive = end == End::Floor;
        let lit = |variable| Lit {
            variable,
            is_positive,
        };
        let counted = self.counted(term);
        let bounds = self.bounds[term.item as usize];
        let (row, degree) = match end {
            End::Floor => (bounds.floor, term.min),
            End::Ceiling => (
                bounds.ceiling,
                counted.values().sum::<u64>().saturating_sub(term.max),
            ),
        };
        let (mut open, others): (Vec<_>, Vec<_>) =
            (self.log.encoding.sum(term.item).terms.into_iter())
                .partition(|(variable, _)| counted.contains_key(variable));
        if degree == 0 {
            let terms = open
                .iter()
                .map(|&(variable, _)| (lit(variable), counted[&variable]));
            return self.log.propagated(terms, 0);
        }
        let row = row.expect("a bound that the options can pass is in the model");
        let mut steps = String::new();
        for (variable, weight) in others {
            steps += &match self.is_false(lit(variable)) {
                true => format!(" {} {weight} * +", self.log.clause(vec![!lit(variable)])?),
                false => format!(" x{variable} w"),
            };
        }
        let divisor = open.iter().fold(0, |divisor, term| term.1.gcd(&divisor));
        if divisor > 1 {
            steps += &format!(" {divisor} d {divisor} *");
        }
        if term.measure == Measure::Options {
            // The heaviest `degree - 1` fall short. They still do when each is cut down to the
            // next weight, so dividing by that weight and rounding up leaves `degree`.
            open.sort_by_key(|&(_, weight)| Reverse(weight));
            let next = open[degree as usize - 1].1;
            for &(variable, weight) in open.iter().take_while(|term| term.1 > next) {
                steps += &format!(" {} {} * +", !lit(variable), weight - next);
            }
            steps += &format!(" {next} d");
        }
        match steps.is_empty() {
            true => Ok(row),
            false => self.log.computed(&format!("{row}{steps}")),
        }
    }
}
