//! The literals that are true now, in the order in which they were set, each with its reason.

use super::clauses::ClauseRef;
use super::literal::{Lit, Var};

/// How many decisions stand before a literal.
pub type Level = u32;

/// What holds here holds in every cover that is left.
pub const ROOT: Level = 0;
/// All the assumptions share this level, so that they count once in a clause's glue.
pub const ASSUMED: Level = 1;

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A decision, an assumption, or a fact at the root.
    Given,
    /// This one literal implies it.
    Cause(Lit),
    Clause(ClauseRef),
    /// A linear row has no room for this rung.
    Rung(u32),
    /// This inference of a propagator.
    Inference(u32),
}

/// A literal that is false, and the reason why it should be true.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub lit: Lit,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Open,
    True,
    False,
}

/// When and why a variable was set. It is stale while the variable is open.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub level: Level,
    pub position: u32,
    pub reason: Reason,
}

pub struct Trail {
    /// For each literal.
    values: Vec<Value>,
    /// For each variable.
    origins: Vec<Origin>,
    lits: Vec<Lit>,
    /// Where each level above the root starts.
    starts: Vec<u32>,
}

impl Trail {
    pub fn new(variables: usize) -> Self {
        let unset = Origin {
            level: ROOT,
            position: 0,
            reason: Reason::Given,
        };
        let mut trail = Self {
            values: vec![Value::Open; 2 * variables],
            origins: vec![unset; variables],
            lits: Vec::with_capacity(variables),
            starts: Vec::new(),
        };
        trail.assign(Lit::TRUE, Reason::Given);
        trail
    }

    pub fn variables(&self) -> usize {
        self.origins.len()
    }

    /// Whether every variable has a value.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.lits.len() == self.variables()
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Value {
        self.values[lit.index()]
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.value(lit) == Value::True
    }

    #[inline]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.value(lit) == Value::False
    }

    #[inline]
    pub fn is_open(&self, lit: Lit) -> bool {
        self.value(lit) == Value::Open
    }

    /// Whether the literal is true at the root.
    #[inline]
    pub fn is_fact(&self, lit: Lit) -> bool {
        self.is_true(lit) && self.origin(lit.var()).level == ROOT
    }

    /// Whether the literal was true when the trail had this length.
    #[inline]
    pub fn was_true(&self, lit: Lit, length: u32) -> bool {
        self.is_true(lit) && self.origin(lit.var()).position < length
    }

    #[inline]
    pub fn origin(&self, var: Var) -> &Origin {
        &self.origins[var]
    }

    #[inline]
    pub fn lits(&self) -> &[Lit] {
        &self.lits
    }

    #[inline]
    pub fn level(&self) -> Level {
        self.starts.len() as Level
    }

    /// How many literals lie at this level or below.
    pub fn end_of(&self, level: Level) -> usize {
        let next = self.starts.get(level as usize);
        next.map_or(self.lits.len(), |&start| start as usize)
    }

    /// The decision that opened a level above that of the assumptions.
    pub fn decision(&self, level: Level) -> Lit {
        debug_assert!(level > ASSUMED);
        self.lits[self.end_of(level - 1)]
    }

    pub fn open_level(&mut self) {
        self.starts.push(self.lits.len() as u32);
    }

    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        debug_assert!(self.is_open(lit));
        self.values[lit.index()] = Value::True;
        self.values[(!lit).index()] = Value::False;
        self.origins[lit.var()] = Origin {
            level: self.level(),
            position: self.lits.len() as u32,
            reason,
        };
        self.lits.push(lit);
    }

    /// Makes the literal true, unless it has a value already.
    #[inline]
    pub fn imply(&mut self, lit: Lit, reason: Reason) -> Result<(), Conflict> {
        match self.value(lit) {
            Value::True => {}
            Value::Open => self.assign(lit, reason),
            Value::False => return Err(Conflict { lit, reason }),
        }
        Ok(())
    }

    /// Opens again every variable that was set above `level`.
    pub fn backtrack(&mut self, level: Level) {
        for lit in self.lits.drain(self.end_of(level)..) {
            self.values[lit.index()] = Value::Open;
            self.values[(!lit).index()] = Value::Open;
        }
        self.starts.truncate(level as usize);
    }
}
