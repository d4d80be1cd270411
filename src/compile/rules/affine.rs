//! Whole-number sums of variables, each of which is an option or a helper.

use smallvec::SmallVec;

use crate::value::open::{Condition, Term};

pub type Weighted = (Term, i128);

#[derive(Clone, Debug, Default)]
pub struct Affine {
    /// Once it is `tidied`: in order, each variable once, and no weight 0.
    pub terms: SmallVec<[Weighted; 8]>,
    pub constant: i128,
}

impl Affine {
    pub fn constant(constant: i128) -> Self {
        Self {
            terms: SmallVec::new(),
            constant,
        }
    }

    /// How many of the conditions hold.
    pub fn count(conditions: impl IntoIterator<Item = Condition>) -> Self {
        Self::default().plus(conditions, 1)
    }

    #[inline]
    pub fn add_when(&mut self, condition: Condition, weight: i128) {
        match condition {
            Condition::FALSE => {}
            Condition::TRUE => self.constant += weight,
            _ if condition.is_negated() => {
                self.constant += weight;
                self.terms.push((condition.term(), -weight));
            }
            _ => self.terms.push((condition.term(), weight)),
        }
    }

    pub fn add(&mut self, other: &Self, factor: i128) {
        self.constant += other.constant * factor;
        let terms = other.terms.iter();
        (self.terms).extend(terms.map(|&(term, weight)| (term, weight * factor)));
    }

    /// This with the weight added for each of the conditions that holds.
    pub fn plus(mut self, conditions: impl IntoIterator<Item = Condition>, weight: i128) -> Self {
        for condition in conditions {
            self.add_when(condition, weight);
        }
        self.tidied()
    }

    pub fn tidied(mut self) -> Self {
        self.terms.sort_unstable_by_key(|(term, _)| *term);
        self.terms.dedup_by(|(term, weight), (kept, total)| {
            if term == kept {
                *total += *weight;
            }
            term == kept
        });
        self.terms.retain(|(_, weight)| *weight != 0);
        self
    }

    pub fn variables(&self) -> impl Iterator<Item = Term> + Clone + '_ {
        self.terms.iter().map(|(term, _)| *term)
    }

    /// The weight of a variable, which is 0 if it has none.
    pub fn weight(&self, variable: Term) -> i128 {
        let place = self
            .terms
            .binary_search_by_key(&variable, |(term, _)| *term);
        place.map_or(0, |place| self.terms[place].1)
    }

    pub fn has_both_signs(&self) -> bool {
        let mut is_negative = self.terms.iter().map(|(_, weight)| *weight < 0);
        is_negative
            .next()
            .is_some_and(|first| is_negative.any(|other| other != first))
    }
}
