//! Tries each option at the root, and notes the items that it leaves with few options.
//!
//! If choosing `o` kills all of an exactly-once item's options but `a` and `b`, then `o` implies
//! `a` or `b`. As a clause, that also works backwards: `o` dies when both are dead, though the item
//! may have many options left. This is arc consistency. It lets options that form chains, such as
//! the runs of a line or the steps of a job, be pruned from either end.
//!
//! Each such clause follows by unit propagation. One that propagation already enforces is left out.

use super::Solver;
use super::literal::Lit;
use super::trail::{ROOT, Reason};
use crate::control::Work;
use crate::matrix::Lists;

/// Longer clauses cost more to find and to watch than they save.
const MOST_SURVIVORS: u32 = 2;
/// Probing gets one tick for so many of all that are spent, and these for each clause that it adds.
const TICKS_PER_PROBING_TICK: Work = 16;
const REWARD_TICKS: Work = 3000;

#[derive(Default)]
pub struct Probing {
    /// For each literal, the exact choices that hold it. It is empty until the first probe.
    choices_of: Lists,
    /// For each exact choice, how many members were open at the first probe.
    sizes: Vec<u32>,
    /// For each exact choice, how many of them the probe in hand has killed.
    killed: Vec<u32>,
    /// The next literal to try.
    next: u32,
    spent: Work,
    earned: Work,
}

impl Solver {
    pub(super) fn is_probe_due(&self) -> bool {
        let probing = &self.probing;
        self.conflicts() >= self.tuning.probing_delay
            && (probing.next as usize) < 2 * self.network.trail.variables()
            && probing.spent < probing.earned + self.ticks() / TICKS_PER_PROBING_TICK
    }

    /// Tries one literal. The trail is at the root, and fully propagated.
    pub(super) fn probe(&mut self) {
        let start = self.ticks();
        if self.probing.next == 0 {
            self.prepare_probing();
        }
        let lit = Lit(self.probing.next);
        self.probing.next += 1;
        if self.network.trail.is_open(lit) && !self.probing.choices_of.ids(lit.0).is_empty() {
            for survivors in self.survivors(lit).iter() {
                let mut clause = Vec::from_iter(survivors.iter().map(|&each| Lit(each)));
                if !self.is_refuted_without(lit, &clause) {
                    clause.push(!lit);
                    self.tracer.learn(&clause);
                    self.add_at_root(clause);
                    self.probing.earned += REWARD_TICKS;
                }
                if self.is_refuted || !self.network.is_propagated() {
                    break;
                }
            }
        }
        self.probing.spent += self.ticks() - start;
    }

    fn prepare_probing(&mut self) {
        let trail = &self.network.trail;
        let exact = &self.choices.exact;
        let open = |members: &[u32]| members.iter().filter(|&&m| trail.is_open(Lit(m))).count();
        self.probing.choices_of = exact.transposed(2 * trail.variables());
        self.probing.sizes = exact.iter().map(|members| open(members) as u32).collect();
        self.probing.killed = vec![0; exact.len()];
        self.network.ticks += 4 * exact.entry_count() as Work;
    }

    /// For each choice that `lit` leaves with few members, those members, the fewest first.
    fn survivors(&mut self, lit: Lit) -> Lists {
        let Self {
            network, probing, ..
        } = self;
        let mut survivors = Lists::default();
        network.trail.open_level();
        if network.suppose(lit).is_err() {
            network.backtrack(ROOT);
            survivors.push([]);
            return survivors;
        }
        let trail = &network.trail;
        let mut touched = Vec::new();
        for &implied in &trail.lits()[trail.end_of(ROOT)..] {
            for &choice in probing.choices_of.ids((!implied).0) {
                network.ticks += 2;
                probing.killed[choice as usize] += 1;
                if probing.killed[choice as usize] == 1 {
                    touched.push(choice);
                }
            }
        }
        let mut narrowed = Vec::new();
        for choice in touched {
            let killed = std::mem::take(&mut probing.killed[choice as usize]);
            let left = probing.sizes[choice as usize] - killed;
            // With one victim, the item's own clause says as much.
            if killed > 1 && left <= MOST_SURVIVORS {
                narrowed.push((left, choice));
            }
        }
        narrowed.sort_unstable();
        for (_, choice) in narrowed {
            let members = self.choices.exact.ids(choice).iter().copied();
            network.ticks += members.len() as Work;
            if !members.clone().any(|member| trail.is_true(Lit(member))) {
                survivors.push(members.filter(|&member| trail.is_open(Lit(member))));
            }
        }
        network.backtrack(ROOT);
        survivors
    }

    /// Whether propagation already rules `lit` out once `supports` are false.
    fn is_refuted_without(&mut self, lit: Lit, supports: &[Lit]) -> bool {
        let network = &mut self.network;
        network.trail.open_level();
        let mut supports = supports.iter();
        let is_refuted = supports.any(|&each| network.trail.imply(!each, Reason::Given).is_err())
            || network.propagate().is_err()
            || network.trail.is_false(lit);
        network.backtrack(ROOT);
        is_refuted
    }
}
