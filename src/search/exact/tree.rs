//! The search tree that every exact engine walks, and the pieces it is cut into.
//!
//! A node first takes whatever is forced. It then branches on the first open item of least slack
//! (weight on offer less weight missing), taking each of its options in turn with the earlier ones
//! left. With no item open, the first live option is left and then taken. As all engines keep to
//! this, solutions come in one order however the tree is shared among engines and threads.

use std::sync::Arc;

use crate::matrix::{ItemId, OptionId};

/// Effort, in units of roughly a nanosecond. It is counted, not timed, so it repeats exactly.
pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;

/// What storing one option of a cover costs, which also bounds the covers that a trip holds.
const WORK_TO_KEEP: Work = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Take(OptionId),
    Leave(OptionId),
}

impl Decision {
    pub fn option(self) -> OptionId {
        let (Self::Take(option) | Self::Leave(option)) = self;
        option
    }

    /// The options taken, and those left.
    pub fn sides<'a>(
        decisions: impl IntoIterator<Item = &'a Self>,
    ) -> (Vec<OptionId>, Vec<OptionId>) {
        let (mut taken, mut left) = (Vec::new(), Vec::new());
        for &decision in decisions {
            match decision {
                Self::Take(option) => taken.push(option),
                Self::Leave(option) => left.push(option),
            }
        }
        (taken, left)
    }
}

/// One edge of the path on which an engine ran out of fuel.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Forced(OptionId),
    Guess { item: ItemId, option: OptionId },
    Skip(OptionId),
}

/// A subtree: the covers that agree with some decisions.
#[derive(Clone, Debug)]
pub struct Task {
    /// Tasks cut from one path share it, and each uses its first `shared` decisions.
    pub path: Arc<[Decision]>,
    pub shared: usize,
    pub last: Option<Decision>,
    /// Nothing is forced after this many decisions, unless it is 0.
    pub settled: usize,
    /// The item to go on branching on, if the task is the rest of a node's children.
    pub item: Option<ItemId>,
    /// How many subtrees this one stands for, by symmetry.
    pub times: u64,
}

impl Task {
    pub fn root() -> Self {
        Self::new(&[], &[], 1)
    }

    pub fn new(taken: &[OptionId], left: &[OptionId], times: u64) -> Self {
        let leaves = left.iter().map(|&option| Decision::Leave(option));
        let takes = taken.iter().map(|&option| Decision::Take(option));
        Self {
            path: leaves.chain(takes).collect(),
            shared: left.len() + taken.len(),
            last: None,
            settled: 0,
            item: None,
            times,
        }
    }

    /// The options taken, and those left.
    pub fn options(&self) -> (Vec<OptionId>, Vec<OptionId>) {
        Decision::sides(self.path[..self.shared].iter().chain(&self.last))
    }
}

/// Covers, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Covers {
    options: Vec<OptionId>,
    ends: Vec<usize>,
}

impl Covers {
    pub fn push(&mut self, cover: impl IntoIterator<Item = OptionId>) {
        self.options.extend(cover);
        self.ends.push(self.options.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// How many options all the covers hold.
    pub fn size(&self) -> usize {
        self.options.len()
    }

    pub fn get(&self, index: usize) -> &[OptionId] {
        let start = index.checked_sub(1).map_or(0, |last| self.ends[last]);
        &self.options[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[OptionId]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn clear(&mut self) {
        self.options.clear();
        self.ends.clear();
    }
}

/// One bounded stretch of search, and what it found.
#[derive(Clone, Debug, Default)]
pub struct Trip {
    /// The search is suspended at the first guess after `work` passes this.
    pub fuel: Work,
    /// How many covers to keep before suspending. `None` only counts them.
    pub wanted: Option<u64>,
    pub work: Work,
    /// Children entered at nodes that have several. Every engine counts these alike.
    pub guesses: u64,
    pub guesses_to_first: Option<u64>,
    pub count: u64,
    pub covers: Covers,
    /// The vector engine that took part, if one did.
    pub engine: Option<&'static str>,
}

impl Trip {
    pub fn new(fuel: Work, wanted: Option<u64>) -> Self {
        Self {
            fuel,
            wanted,
            ..Self::default()
        }
    }

    #[inline]
    pub fn found(&mut self, cover: impl IntoIterator<Item = OptionId>) {
        self.count += 1;
        if let Some(wanted) = self.wanted {
            self.guesses_to_first.get_or_insert(self.guesses);
            let before = self.covers.size();
            self.covers.push(cover);
            self.work += (self.covers.size() - before) as Work * WORK_TO_KEEP;
            if self.count >= wanted {
                self.fuel = 0;
            }
        }
    }

    /// Counts a guess, and says whether the search may go on.
    #[inline]
    pub fn guess(&mut self) -> bool {
        self.guesses += 1;
        self.work < self.fuel
    }
}

/// A subproblem as a vector engine receives it.
pub struct Handover<'a> {
    /// The options already taken, by their outer ids.
    pub taken: &'a [OptionId],
    /// The outer id of each of the engine's options.
    pub origin: &'a [OptionId],
    /// The item that the root branches on, whatever its slack.
    pub item: ItemId,
}

impl Handover<'_> {
    #[inline]
    pub fn cover(&self, own: impl Iterator<Item = OptionId>) -> impl Iterator<Item = OptionId> {
        let own = own.map(|option| self.origin[option as usize]);
        self.taken.iter().copied().chain(own)
    }
}
