//! Groups of literals of which at most one is true. A clause of two literals is a group of two.
//!
//! When a member becomes true the others become false, each with that one literal as its reason,
//! so no clause is stored for the pairs. The first time that a literal is true, the members of its
//! small groups are copied into one list without repeats. Later visits read only that list and the
//! large groups, and a literal that is never true costs nothing.

use super::literal::Lit;
use super::trail::{Conflict, Reason, Trail};
use crate::control::Work;
use crate::matrix::Lists;

/// A larger group is not copied, as the copies take memory quadratic in its size.
const LARGEST_COPIED: usize = 24;

/// A stretch of `Exclusions::listed`: implied literals, and from `groups` on, large groups.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    groups: u32,
    end: u32,
}

const UNLISTED: Span = Span {
    start: u32::MAX,
    groups: 0,
    end: 0,
};

pub struct Exclusions {
    groups: Lists,
    /// For each literal, the groups that hold it.
    groups_of: Lists,
    /// For each literal.
    spans: Vec<Span>,
    listed: Vec<u32>,
    /// For each literal, all clear between calls.
    is_listed: Vec<bool>,
}

impl Exclusions {
    pub fn new(groups: Lists, variables: usize) -> Self {
        Self {
            groups_of: groups.transposed(2 * variables),
            groups,
            spans: vec![UNLISTED; 2 * variables],
            listed: Vec::new(),
            is_listed: vec![false; 2 * variables],
        }
    }

    /// Makes false everything that shares a group with `cause`, which is true.
    #[inline]
    pub fn propagate(
        &mut self,
        cause: Lit,
        trail: &mut Trail,
        ticks: &mut Work,
    ) -> Result<(), Conflict> {
        let mut span = self.spans[cause.index()];
        if span.start == UNLISTED.start {
            span = self.list(cause, trail);
        }
        let reason = Reason::Cause(cause);
        let implied = &self.listed[span.start as usize..span.groups as usize];
        *ticks += implied.len() as Work;
        for &lit in implied {
            trail.imply(Lit(lit), reason)?;
        }
        for &group in &self.listed[span.groups as usize..span.end as usize] {
            let members = self.groups.ids(group);
            *ticks += members.len() as Work;
            for &member in members.iter().filter(|&&member| member != cause.0) {
                trail.imply(!Lit(member), reason)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn list(&mut self, cause: Lit, trail: &Trail) -> Span {
        let own = self.groups_of.ids(cause.0).iter();
        let is_large = |group: &&u32| self.groups.ids(**group).len() > LARGEST_COPIED;
        let start = self.listed.len();
        for &group in own.clone().filter(|group| !is_large(group)) {
            for &member in self.groups.ids(group) {
                let implied = !Lit(member);
                let is_needed = member != cause.0 && !trail.is_fact(implied);
                if is_needed && !std::mem::replace(&mut self.is_listed[implied.index()], true) {
                    self.listed.push(implied.0);
                }
            }
        }
        for &lit in &self.listed[start..] {
            self.is_listed[lit as usize] = false;
        }
        let groups = self.listed.len();
        self.listed.extend(own.filter(is_large));
        let offset = |at: usize| u32::try_from(at).expect("memory runs out first");
        let span = Span {
            start: offset(start),
            groups: offset(groups),
            end: offset(self.listed.len()),
        };
        self.spans[cause.index()] = span;
        span
    }

    /// Drops the members that are false at the root, where the trail now is.
    pub fn simplify(&mut self, trail: &Trail, ticks: &mut Work) {
        let mut groups = Lists::default();
        for members in self.groups.iter() {
            let open = members.iter().filter(|&&lit| trail.is_open(Lit(lit)));
            if open.clone().nth(1).is_some() {
                groups.push(open.copied());
            }
        }
        *ticks += 4 * (self.groups.entry_count() + trail.variables()) as Work;
        *self = Self::new(groups, trail.variables());
    }
}
