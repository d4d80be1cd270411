//! What the givens and forbids do before any search, and which of them to blame for it.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::core::Core;
use crate::matrix::{Entry, ItemId, OptionId, Problem};
use crate::search::Load;

/// Givens that cannot be taken.
#[derive(Debug)]
pub enum Clash {
    Forbidden(OptionId),
    /// The last of the givens finds no room on the item after the others.
    Crowded {
        item: ItemId,
        givens: Vec<OptionId>,
    },
}

/// Why an option cannot be chosen.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Forbidden,
    /// With no givens, the option is too much for the item all by itself.
    Crowded {
        item: ItemId,
        givens: &'a [OptionId],
    },
}

pub struct Settled<'a> {
    pub problem: &'a Problem,
    pub given: IndexSet<OptionId>,
    forbidden: FxHashSet<OptionId>,
    loads: Vec<Load>,
    /// The givens on each item.
    users: FxHashMap<ItemId, Vec<OptionId>>,
}

impl<'a> Settled<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self, Clash> {
        let matrix = &*problem.matrix;
        let mut settled = Self {
            problem,
            given: IndexSet::new(),
            forbidden: problem.forbidden.iter().copied().collect(),
            loads: matrix.items().iter().map(|&item| Load::of(item)).collect(),
            users: FxHashMap::default(),
        };
        for &option in &problem.given {
            if settled.given.contains(&option) {
                continue;
            }
            match settled.causes(option).next() {
                Some(Cause::Forbidden) => return Err(Clash::Forbidden(option)),
                Some(Cause::Crowded { item, givens }) => {
                    let givens = [givens, &[option]].concat();
                    return Err(Clash::Crowded { item, givens });
                }
                None => {}
            }
            settled.take(option);
        }
        Ok(settled)
    }

    fn take(&mut self, option: OptionId) {
        self.given.insert(option);
        for entry in self.problem.matrix.entries(option) {
            let load = &mut self.loads[entry.item as usize];
            *load = load.with(entry);
            self.users.entry(entry.item).or_default().push(option);
        }
    }

    pub fn is_ruled_out(&self, option: OptionId) -> bool {
        self.causes(option).next().is_some() && !self.given.contains(&option)
    }

    pub fn is_open(&self, option: OptionId) -> bool {
        self.causes(option).next().is_none() && !self.given.contains(&option)
    }

    fn causes(&self, option: OptionId) -> impl Iterator<Item = Cause<'_>> {
        let forbid = self.forbidden.contains(&option).then_some(Cause::Forbidden);
        let entries = self.problem.matrix.entries(option);
        let blocked = entries.filter(|&entry| !self.loads[entry.item as usize].admits(entry));
        forbid
            .into_iter()
            .chain(blocked.map(|entry| Cause::Crowded {
                item: entry.item,
                givens: self.rivals(entry),
            }))
    }

    /// The givens that leave no room for an entry. On a secondary item, one is enough.
    fn rivals(&self, entry: Entry) -> &[OptionId] {
        let item = self.problem.matrix.item(entry.item);
        match self.users.get(&entry.item) {
            Some(users) if !item.is_primary() => &users[..1],
            Some(users) if Load::of(item).admits(entry) => users,
            _ => &[],
        }
    }

    /// A cause for each of these options, which are ruled out: the one that adds least to the core.
    pub fn blame(
        &self,
        options: impl IntoIterator<Item = OptionId>,
        core: &mut Core,
    ) -> Vec<(OptionId, Cause<'_>)> {
        let mut is_filled = FxHashSet::default();
        let mut blamed = Vec::new();
        for option in options {
            let additions = |cause: &Cause| match cause {
                Cause::Forbidden => 1,
                Cause::Crowded { item, .. } if is_filled.contains(item) => 0,
                Cause::Crowded { item, givens } => {
                    let is_named = matches!(givens, [given] if core.given.contains(given));
                    usize::from(!core.items.contains(item)) + givens.len() - usize::from(is_named)
                }
            };
            let cause = self.causes(option).min_by_key(additions);
            let cause = cause.expect("the option is ruled out");
            match cause {
                Cause::Forbidden => _ = core.forbidden.insert(option),
                Cause::Crowded { item, givens } => {
                    core.items.insert(item);
                    if !givens.is_empty() && is_filled.insert(item) {
                        core.given.extend(givens);
                    }
                }
            }
            blamed.push((option, cause));
        }
        blamed
    }
}
