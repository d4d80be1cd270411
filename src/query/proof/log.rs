//! The text of a proof, and the ids that the checker gives to its constraints.

use std::fmt::{self, Display};
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::formats::export::opb::{self, ConstraintId, Encoding, Variable};
use crate::search::learn::{Atom, Step};

/// A variable or its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit {
    pub variable: Variable,
    pub is_positive: bool,
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        let is_positive = !self.is_positive;
        Self {
            is_positive,
            ..self
        }
    }
}

impl Display for Lit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.is_positive { "x" } else { "~x" })?;
        self.variable.fmt(out)
    }
}

pub struct Log<'a> {
    pub encoding: &'a Encoding<'a>,
    out: &'a mut dyn Write,
    latest: ConstraintId,
    /// The clauses that have been derived and not deleted, each with how often it was.
    clauses: FxHashMap<Vec<Lit>, (ConstraintId, u32)>,
}

impl<'a> Log<'a> {
    pub fn begin(encoding: &'a Encoding, out: &'a mut dyn Write) -> io::Result<Self> {
        let latest = encoding.constraint_count();
        writeln!(out, "pseudo-Boolean proof version 3.0\nf {latest};")?;
        Ok(Self {
            encoding,
            out,
            latest,
            clauses: FxHashMap::default(),
        })
    }

    /// Adds a constraint whose negation unit propagation refutes.
    pub fn propagated(
        &mut self,
        terms: impl IntoIterator<Item = (Lit, u64)>,
        degree: u64,
    ) -> io::Result<ConstraintId> {
        write!(self.out, "rup")?;
        for (lit, factor) in terms {
            write!(self.out, " {factor} {lit}")?;
        }
        writeln!(self.out, " >= {degree};")?;
        self.latest += 1;
        Ok(self.latest)
    }

    /// Adds a constraint that is worked out from others, in reverse Polish notation.
    pub fn computed(&mut self, steps: &str) -> io::Result<ConstraintId> {
        writeln!(self.out, "pol {steps};")?;
        self.latest += 1;
        Ok(self.latest)
    }

    /// The id of a clause that follows by unit propagation, which is added if it is new.
    pub fn clause(&mut self, lits: Vec<Lit>) -> io::Result<ConstraintId> {
        if let Some((id, copies)) = self.clauses.get_mut(&lits) {
            *copies += 1;
            return Ok(*id);
        }
        let id = self.propagated(lits.iter().map(|&lit| (lit, 1)), 1)?;
        self.clauses.insert(lits, (id, 1));
        Ok(id)
    }

    fn forget(&mut self, lits: &[Lit]) -> io::Result<()> {
        match self.clauses.get_mut(lits) {
            Some((id, 1)) => {
                writeln!(self.out, "del id {id};")?;
                self.clauses.remove(lits);
            }
            Some((_, copies)) => *copies -= 1,
            None => {}
        }
        Ok(())
    }

    /// Logs a step of the learning engine.
    pub fn follow(&mut self, step: &Step) -> io::Result<()> {
        let (Step::Learnt(clause) | Step::Forgotten(clause)) = step;
        let lit = |&(atom, is_positive): &(Atom, bool)| Lit {
            variable: match atom {
                Atom::Option(option) => opb::variable(option),
                Atom::Colour { item, colour } => self.encoding.colour(item, colour),
            },
            is_positive,
        };
        let mut lits = Vec::from_iter(clause.iter().map(lit));
        lits.sort_unstable();
        lits.dedup();
        match step {
            Step::Learnt(_) => self.clause(lits).map(drop),
            Step::Forgotten(_) => self.forget(&lits),
        }
    }

    /// With an objective, the format says "no solution" as an optimum that is infinite.
    pub fn conclude(mut self, has_objective: bool) -> io::Result<()> {
        let contradiction = self.propagated([], 1)?;
        writeln!(self.out, "output NONE;")?;
        match has_objective {
            true => writeln!(self.out, "conclusion BOUNDS INF : {contradiction} INF;")?,
            false => writeln!(self.out, "conclusion UNSAT : {contradiction};")?,
        }
        writeln!(self.out, "end pseudo-Boolean proof;")
    }
}
