//! The search tree that every engine here walks, and the pieces it is cut into.
//!
//! A node first takes whatever is forced. It then branches on the first open item of least slack
//! (weight on offer less weight missing), taking each of its options in turn with the earlier ones
//! left. With no item open, the first live option is left and then taken. As all engines keep to
//! this, solutions come in one order however the tree is shared among engines and threads.

use std::sync::Arc;

use crate::control::Work;
use crate::matrix::{ItemId, Lists, OptionId};
use crate::search::presolve::Reduction;

/// What storing one option of a cover costs, which also bounds the covers that a slice holds.
const WORK_TO_KEEP: Work = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Take(OptionId),
    Leave(OptionId),
}

impl Decision {
    pub fn opposite(self) -> Self {
        match self {
            Self::Take(option) => Self::Leave(option),
            Self::Leave(option) => Self::Take(option),
        }
    }

    pub fn option(self) -> OptionId {
        let (Self::Take(option) | Self::Leave(option)) = self;
        option
    }

    /// The options taken, and those left.
    pub fn sides<'a>(
        decisions: impl IntoIterator<Item = &'a Self>,
    ) -> (Vec<OptionId>, Vec<OptionId>) {
        let mut taken = Vec::new();
        let mut left = Vec::new();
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
    /// Its part of the first task, if the children of a node are taken to be alike.
    pub share: f64,
    /// Among the tasks of a plan, the one that this is a part of.
    pub place: usize,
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
            share: 1.0,
            place: 0,
        }
    }

    pub fn is_root(&self) -> bool {
        self.shared == 0 && self.last.is_none()
    }

    /// A subtree of this one, after the first `shared` decisions of `path` and then `last`.
    pub fn part(
        &self,
        path: &Arc<[Decision]>,
        shared: usize,
        last: Option<Decision>,
        settled: usize,
    ) -> Self {
        Self {
            path: path.clone(),
            shared,
            last,
            settled,
            item: None,
            ..*self
        }
    }

    /// The options taken, and those left.
    pub fn options(&self) -> (Vec<OptionId>, Vec<OptionId>) {
        Decision::sides(self.path[..self.shared].iter().chain(&self.last))
    }
}

/// One bounded stretch of search, and what it found.
#[derive(Clone, Debug, Default)]
pub struct Slice {
    /// The search is suspended at the first guess after `work` passes this.
    pub fuel: Work,
    /// How many covers to keep before suspending. `None` only counts them.
    pub wanted: Option<u64>,
    pub work: Work,
    /// Children entered at nodes that have several. Every engine counts these alike.
    pub guesses: u64,

    pub count: u64,
    pub covers: Lists,
    /// Beside `covers`: the guesses before each.
    pub found_at: Vec<u64>,
    /// As in the task that was searched.
    pub times: u64,
    pub place: usize,
    /// How much of the task's share it has finished.
    pub share: f64,
    /// The vector engine that took part, if one did.
    pub engine: Option<&'static str>,
}

impl Slice {
    pub fn new(fuel: Work, wanted: Option<u64>) -> Self {
        Self {
            fuel,
            wanted,
            ..Self::default()
        }
    }

    /// Starts afresh, with the memory that it has.
    pub fn restart(&mut self, fuel: Work, wanted: Option<u64>) {
        self.fuel = fuel;
        self.wanted = wanted;
        self.work = 0;
        self.guesses = 0;
        self.count = 0;
        self.covers.clear();
        self.found_at.clear();
    }

    #[inline]
    pub fn found(&mut self, cover: impl IntoIterator<Item = OptionId>) {
        self.count += 1;
        if let Some(wanted) = self.wanted {
            self.found_at.push(self.guesses);
            let before = self.covers.entry_count();
            self.covers.push(cover);
            self.work += (self.covers.entry_count() - before) as Work * WORK_TO_KEEP;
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
    pub rest: &'a Reduction,
    /// The item that the root branches on, whatever its slack.
    pub item: ItemId,
}

impl Handover<'_> {
    #[inline]
    pub fn cover(&self, own: impl Iterator<Item = OptionId>) -> impl Iterator<Item = OptionId> {
        let own = own.map(|option| self.rest.options[option as usize]);
        self.rest.taken.iter().copied().chain(own)
    }
}
