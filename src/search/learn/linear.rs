//! Linear rows: the weights of the true literals add up to no more than a limit.
//!
//! A row keeps its slack, which is the limit less the weights that are in. A literal that is
//! heavier than the slack must be false. The reason is worked out only if a conflict asks for it:
//! enough of the literals that were in at the time to leave no room for that one.

use super::literal::Lit;
use super::trail::{Conflict, ROOT, Reason, Trail};
use crate::control::Work;
use crate::matrix::Lists;

/// Wide enough for a sum of costs.
pub type Weight = i128;

const UPDATE_TICKS: Work = 8;
const NONE: u32 = u32::MAX;

/// A row as it is handed over. Its weights are positive, and no variable occurs twice.
pub struct Inequality {
    pub terms: Vec<(Lit, Weight)>,
    pub limit: Weight,
}

#[derive(Clone, Copy)]
struct Term {
    weight: Weight,
    lit: Lit,
    row: u32,
}

struct Row {
    limit: Weight,
    slack: Weight,
    /// The row's terms lie heaviest first, and those before this one all have a value.
    cursor: u32,
    end: u32,
    /// The row's latest entry in the log.
    latest: u32,
}

/// That a term is in, with what its row must be set back to when it leaves.
#[derive(Clone, Copy)]
struct Entry {
    term: u32,
    /// The literal's place on the trail.
    position: u32,
    cursor: u32,
    previous: u32,
}

pub struct Linear {
    rows: Vec<Row>,
    terms: Vec<Term>,
    /// For each literal, its terms.
    terms_of: Lists,
    /// In the order of the trail.
    log: Vec<Entry>,
}

impl Linear {
    pub fn new(inequalities: Vec<Inequality>, variables: usize) -> Self {
        let mut rows = Vec::with_capacity(inequalities.len());
        let mut terms = Vec::new();
        let mut lits = Lists::default();
        for (row, mut inequality) in (0..).zip(inequalities) {
            inequality.terms.sort_by_key(|&(_, weight)| -weight);
            let cursor = terms.len() as u32;
            for (lit, weight) in inequality.terms {
                terms.push(Term { weight, lit, row });
                lits.push([lit.0]);
            }
            rows.push(Row {
                limit: inequality.limit,
                slack: inequality.limit,
                cursor,
                end: terms.len() as u32,
                latest: NONE,
            });
        }
        Self {
            rows,
            terms,
            terms_of: lits.transposed(2 * variables),
            log: Vec::new(),
        }
    }

    /// Takes the weight of `lit`, which is true, from the slack of its rows.
    #[inline]
    pub fn propagate(
        &mut self,
        lit: Lit,
        trail: &mut Trail,
        ticks: &mut Work,
    ) -> Result<(), Conflict> {
        if self.rows.is_empty() {
            return Ok(());
        }
        for &term in self.terms_of.ids(lit.0) {
            *ticks += UPDATE_TICKS;
            let Term { weight, row, .. } = self.terms[term as usize];
            let row = &mut self.rows[row as usize];
            if weight > row.slack {
                let reason = Reason::Term(term);
                return Err(Conflict { lit: !lit, reason });
            }
            self.log.push(Entry {
                term,
                position: trail.origin(lit.var()).position,
                cursor: row.cursor,
                previous: row.latest,
            });
            row.latest = self.log.len() as u32 - 1;
            row.slack -= weight;
            *ticks += row.exclude_heavy(&self.terms, trail);
        }
        Ok(())
    }

    /// Lowers a row's limit, at the root. Returns whether the row can still hold.
    pub fn tighten(&mut self, row: usize, limit: Weight, trail: &mut Trail) -> bool {
        debug_assert_eq!(trail.level(), ROOT);
        let row = &mut self.rows[row];
        if limit < 0 {
            return false;
        }
        if limit < row.limit {
            row.slack -= row.limit - limit;
            row.limit = limit;
            row.exclude_heavy(&self.terms, trail);
        }
        row.slack >= 0
    }

    /// Gives back the weights of the literals from this place on the trail on.
    pub fn backtrack(&mut self, length: usize) {
        while let Some(entry) = self.log.pop_if(|entry| entry.position as usize >= length) {
            let term = self.terms[entry.term as usize];
            let row = &mut self.rows[term.row as usize];
            row.slack += term.weight;
            row.cursor = entry.cursor;
            row.latest = entry.previous;
        }
    }

    /// Adds true literals that leave no room for `term`, all set before its variable was.
    pub fn explain(&self, term: u32, trail: &Trail, reason: &mut Vec<Lit>, ticks: &mut Work) {
        let term = self.terms[term as usize];
        let row = &self.rows[term.row as usize];
        let position = trail.origin(term.lit.var()).position;
        // The weight that can be left out of the reason, with the row still overfull.
        let mut spare = term.weight - row.slack - 1;
        let mut next = row.latest;
        while let Some(entry) = self.log.get(next as usize) {
            *ticks += 3;
            let Term { weight, lit, .. } = self.terms[entry.term as usize];
            if trail.origin(lit.var()).level == ROOT {
                break;
            }
            if entry.position >= position || weight <= spare {
                spare -= weight;
            } else {
                reason.push(lit);
            }
            next = entry.previous;
        }
        debug_assert!(spare >= 0);
    }
}

impl Row {
    /// A heavy term that is true but not yet in is passed over: it fails when its turn comes.
    #[inline]
    fn exclude_heavy(&mut self, terms: &[Term], trail: &mut Trail) -> Work {
        let start = self.cursor;
        while self.cursor < self.end && terms[self.cursor as usize].weight > self.slack {
            let lit = terms[self.cursor as usize].lit;
            if trail.is_open(lit) {
                trail.assign(!lit, Reason::Term(self.cursor));
            }
            self.cursor += 1;
        }
        2 * Work::from(self.cursor - start)
    }
}
