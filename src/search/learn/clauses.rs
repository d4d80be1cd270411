//! Clauses, each watched by its first two literals.
//!
//! A clause can imply nothing while two of its literals are not false, so it is visited only when
//! a watched one becomes false. An item's clause may have thousands of literals, so the search for
//! a new watch goes on from where the last one stopped.

use super::literal::Lit;
use super::trail::{Conflict, Reason, Trail};
use crate::control::Work;

/// What it costs to fetch a clause, beside one tick for each literal or watch that is read.
const VISIT_TICKS: Work = 6;

/// Where a clause's header starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClauseRef(u32);

/// The words of a header, which the literals follow.
const LENGTH: usize = 0;
const CURSOR: usize = 1;
const STATUS: usize = 2;
const HEADER: usize = 3;
const WATCHED: usize = 2;

/// What decides how long a clause is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// How many levels its literals spanned, or 0 if it must be kept.
    pub glue: u16,
    /// How many more reductions it outlives without being used.
    pub lives: u8,
}

impl Status {
    pub const PERMANENT: Self = Self { glue: 0, lives: 0 };

    pub fn is_learnt(self) -> bool {
        self.glue > 0
    }

    fn packed(self) -> u32 {
        u32::from(self.glue) << 16 | u32::from(self.lives)
    }

    fn unpacked(word: u32) -> Self {
        Self {
            glue: (word >> 16) as u16,
            lives: word as u8,
        }
    }
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be fetched.
    blocker: Lit,
    clause: ClauseRef,
}

pub struct Clauses {
    /// The clauses end to end. A header's words are numbers, though their type is `Lit`.
    arena: Vec<Lit>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self {
            arena: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
        }
    }

    /// Stores a clause and watches its first two literals.
    pub fn add(&mut self, lits: impl IntoIterator<Item = Lit>, status: Status) -> ClauseRef {
        let start = self.arena.len();
        let clause = ClauseRef(u32::try_from(start).expect("memory runs out first"));
        self.arena
            .extend([0, WATCHED as u32, status.packed()].map(Lit));
        self.arena.extend(lits);
        self.arena[start + LENGTH].0 = (self.arena.len() - start - HEADER) as u32;
        let [first, second] = [0, 1].map(|at| self.lits(clause)[at]);
        for (lit, blocker) in [(first, second), (second, first)] {
            self.watches[lit.index()].push(Watch { blocker, clause });
        }
        clause
    }

    #[inline]
    pub fn lits(&self, clause: ClauseRef) -> &[Lit] {
        let start = clause.0 as usize;
        &self.arena[start + HEADER..][..self.arena[start + LENGTH].index()]
    }

    #[inline]
    pub fn status(&self, clause: ClauseRef) -> Status {
        Status::unpacked(self.arena[clause.0 as usize + STATUS].0)
    }

    #[inline]
    pub fn set_status(&mut self, clause: ClauseRef, status: Status) {
        self.arena[clause.0 as usize + STATUS].0 = status.packed();
    }

    /// Every clause, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = ClauseRef> + '_ {
        let mut next = 0;
        std::iter::from_fn(move || {
            let clause = ClauseRef(next as u32);
            next += HEADER + self.arena.get(next + LENGTH)?.index();
            Some(clause)
        })
    }

    /// Puts in each clause's place what `rewrite` leaves of it: nothing, or two literals or more.
    /// References change, so no literal above the root may have a clause as its reason.
    pub fn rewrite(
        &mut self,
        ticks: &mut Work,
        mut rewrite: impl FnMut(ClauseRef, &mut Vec<Lit>, &mut Status),
    ) {
        *ticks += (2 * self.arena.len() + self.watches.len()) as Work;
        self.watches.iter_mut().for_each(Vec::clear);
        let old = Self {
            arena: std::mem::take(&mut self.arena),
            watches: Vec::new(),
        };
        self.arena.reserve(old.arena.len());
        let mut lits = Vec::new();
        for clause in old.iter() {
            let mut status = old.status(clause);
            lits.extend_from_slice(old.lits(clause));
            rewrite(clause, &mut lits, &mut status);
            if !lits.is_empty() {
                self.add(lits.drain(..), status);
            }
        }
    }

    /// Visits the clauses that watch `falsified`.
    #[inline]
    pub fn propagate(
        &mut self,
        falsified: Lit,
        trail: &mut Trail,
        ticks: &mut Work,
    ) -> Result<(), Conflict> {
        if self.watches[falsified.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let mut spent = VISIT_TICKS + watches.len() as Work;
        let mut result = Ok(());
        let mut kept = 0;
        let mut next = 0;
        while let Some(&watch) = watches.get(next) {
            next += 1;
            watches[kept] = watch;
            kept += 1;
            if trail.is_true(watch.blocker) {
                continue;
            }
            spent += VISIT_TICKS;
            let clause = watch.clause;
            let (header, rest) = self.arena[clause.0 as usize..].split_at_mut(HEADER);
            let lits = &mut rest[..header[LENGTH].index()];
            let other = Lit(lits[0].0 ^ lits[1].0 ^ falsified.0);
            watches[kept - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            match find_watch(lits, header[CURSOR].index(), trail, &mut spent) {
                Some(at) => {
                    header[CURSOR].0 = at as u32;
                    let found = lits[at];
                    if trail.is_true(found) {
                        watches[kept - 1].blocker = found;
                        continue;
                    }
                    lits[0] = other;
                    lits[1] = found;
                    lits[at] = falsified;
                    let blocker = other;
                    self.watches[found.index()].push(Watch { blocker, clause });
                    kept -= 1;
                }
                None => {
                    let reason = match lits.len() {
                        WATCHED => Reason::Cause(!falsified),
                        _ => Reason::Clause(clause),
                    };
                    result = trail.imply(other, reason);
                    if result.is_err() {
                        break;
                    }
                }
            }
        }
        watches.drain(kept..next);
        self.watches[falsified.index()] = watches;
        *ticks += spent;
        result
    }
}

/// The place of an unwatched literal that is not false, searching round from `cursor`.
#[inline]
fn find_watch(lits: &[Lit], cursor: usize, trail: &Trail, ticks: &mut Work) -> Option<usize> {
    let is_usable = |&lit: &Lit| !trail.is_false(lit);
    if let Some(ahead) = lits[cursor..].iter().position(is_usable) {
        *ticks += ahead as Work;
        return Some(cursor + ahead);
    }
    let behind = lits[WATCHED..cursor].iter().position(is_usable);
    *ticks += (lits.len() - cursor + behind.unwrap_or(cursor)) as Work;
    behind.map(|behind| WATCHED + behind)
}
