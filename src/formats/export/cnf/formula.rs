//! Clauses, and gates whose output is fixed by their inputs, so that a gate adds no models.

use std::io::{self, Write};

/// A variable's number, or minus that for its negation.
pub type Lit = i32;

pub const TRUE: Lit = Lit::MAX;
pub const FALSE: Lit = -TRUE;

/// Up to so many literals exclude each other pair by pair.
const PAIRWISE: usize = 12;

pub struct Formula {
    pub variables: Lit,
    /// Each clause ends with 0.
    literals: Vec<Lit>,
}

impl Formula {
    pub fn new(variables: usize) -> Self {
        Self {
            variables: variables as Lit,
            literals: Vec::new(),
        }
    }

    pub fn clause(&mut self, literals: &[Lit]) {
        if !literals.contains(&TRUE) {
            let open = literals.iter().filter(|&&literal| literal != FALSE);
            self.literals.extend(open);
            self.literals.push(0);
        }
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        let clauses = self.literals.split_inclusive(|&literal| literal == 0);
        clauses.map(|clause| &clause[..clause.len() - 1])
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        self.variables
    }

    pub fn any(&mut self, literals: &[Lit]) -> Lit {
        let result = self.fresh();
        for &literal in literals {
            self.clause(&[-literal, result]);
        }
        self.clause(&[literals, &[-result]].concat());
        result
    }

    /// A literal for `a or (b and c)`.
    pub fn or_both(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        match (a, b, c) {
            _ if a == c => a,
            (TRUE, ..) | (_, FALSE, _) | (.., FALSE) => a,
            (FALSE, only, TRUE) | (FALSE, TRUE, only) => only,
            _ => {
                let result = self.fresh();
                self.clause(&[-a, result]);
                self.clause(&[-b, -c, result]);
                self.clause(&[-result, a, b]);
                self.clause(&[-result, a, c]);
                result
            }
        }
    }

    /// A full adder: the low bit and the high bit of the sum of three.
    pub fn add(&mut self, [a, b, c]: [Lit; 3]) -> (Lit, Lit) {
        let low = self.fresh();
        let high = self.fresh();
        for sign in [1, -1] {
            let [a, b, c, low, high] = [a, b, c, low, high].map(|literal| sign * literal);
            self.clause(&[a, b, c, -low]);
            for [one, other, third] in [[a, b, c], [b, c, a], [c, a, b]] {
                self.clause(&[-one, -other, third, -low]);
                self.clause(&[-one, -other, high]);
            }
        }
        (low, high)
    }

    pub fn at_most_one(&mut self, literals: &[Lit]) {
        if literals.len() <= PAIRWISE {
            for (at, &literal) in literals.iter().enumerate() {
                for &other in &literals[..at] {
                    self.clause(&[-literal, -other]);
                }
            }
            return;
        }
        let mut any_earlier = FALSE;
        for pair in literals.windows(2) {
            any_earlier = self.or_both(any_earlier, pair[0], TRUE);
            self.clause(&[-any_earlier, -pair[1]]);
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "p cnf {} {}", self.variables, self.clauses().count())?;
        for clause in self.clauses() {
            for literal in clause {
                write!(out, "{literal} ")?;
            }
            writeln!(out, "0")?;
        }
        Ok(())
    }
}
