//! What a run may take for granted, and the core of it that a conflict rests on.
//!
//! Assumptions are set like decisions, before any other, so no learnt clause depends on them
//! silently. A conflict at their level is followed back through the reasons until only assumptions
//! are left, and those cannot all hold.

use rustc_hash::FxHashSet;

use super::Solver;
use super::literal::Lit;
use super::propagate::Network;
use super::symmetry::Symmetry;
use super::trail::{ROOT, Reason};
use crate::control::Work;
use crate::matrix::{ItemId, Literal};

/// Something that holds for one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Assumption {
    Option(Literal),
    /// The item's bounds or colours apply. See [`Solver::switchable`].
    Item(ItemId),
    /// The connection at this place in the matrix's list applies.
    Connection(usize),
}

#[derive(Default)]
pub struct Assumptions {
    pub stated: Vec<Assumption>,
    /// Beside `stated`, and then those that leave switches off or break symmetry.
    pub lits: Vec<Lit>,
    /// How many of `lits` are on the trail.
    pub placed: usize,
}

impl Solver {
    /// Keeps the trail if the assumptions are those of the last run.
    pub(super) fn assume(&mut self, stated: &[Assumption]) {
        if stated != self.assumptions.stated {
            self.symmetry = Symmetry::Unused;
            self.assumptions.stated = stated.to_vec();
            self.wishes.renew();
            self.reassume();
        }
    }

    /// Goes back to the root, and works out the literals to assume from there.
    pub(super) fn reassume(&mut self) {
        self.backtrack(ROOT);
        let stated = self.assumptions.stated.iter();
        let mut lits = Vec::from_iter(stated.map(|&each| self.names.assumed(each)));
        let on = FxHashSet::from_iter(lits.iter().copied());
        // No constraint needs a switch to be on, so these never enter a core.
        let off = self.names.switches().filter(|switch| !on.contains(switch));
        lits.extend(off.map(|switch| !switch));
        if let Symmetry::Broken(breaking) = &self.symmetry {
            lits.extend(breaking);
        }
        self.network.ticks += lits.len() as Work;
        self.assumptions.lits = lits;
    }

    /// The assumptions that imply `culprits`, with `refuted` if one was found to be false.
    pub(super) fn core(&mut self, culprits: Vec<Lit>, refuted: Option<Lit>) -> Vec<Assumption> {
        let mut blamed = decisions_behind(culprits, &mut self.network);
        blamed.extend(refuted);
        self.backtrack(ROOT);
        let pairs = self.assumptions.stated.iter().zip(&self.assumptions.lits);
        let core = pairs.filter(|(_, lit)| blamed.remove(lit));
        let core = Vec::from_iter(core.map(|(&assumption, _)| assumption));
        self.is_refuted |= core.is_empty();
        core
    }
}

/// The decisions and assumptions from which the true literals in `pending` follow.
fn decisions_behind(mut pending: Vec<Lit>, network: &mut Network) -> FxHashSet<Lit> {
    let mut is_seen = vec![false; network.trail.variables()];
    let mut decisions = FxHashSet::default();
    while let Some(lit) = pending.pop() {
        network.ticks += 2;
        let origin = *network.trail.origin(lit.var());
        if origin.level == ROOT || std::mem::replace(&mut is_seen[lit.var()], true) {
            continue;
        }
        if origin.reason == Reason::Given {
            decisions.insert(lit);
        }
        network.explain(lit, origin.reason, &mut pending);
    }
    decisions
}
