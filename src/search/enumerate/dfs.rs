//! Depth-first search of a task's subtree, on the sparse engine or a vector engine.
//!
//! A vector engine is many times faster a node, but must be set up for each subtree. So a subtree is
//! handed over once the work spent under it, or under others of its size, would have paid for that.
//! All engines walk the same tree, so the choice changes neither the covers nor their order.

use std::sync::Arc;

use fastrand::Rng;

use super::sparse::{State, TIGHT, Tables};
use super::tree::{Decision, Handover, Slice, Step, Task};
use super::{bits, lanes};
use crate::control::Work;
use crate::matrix::{ItemId, OptionId};
use crate::search::Settings;

/// A handover pays where others of its size went on to do this share of their price in work.
const GOOD_RETURN: f32 = 0.15;
/// How far one handover moves that figure, and the most that it counts for.
const LEARNING_RATE: f32 = 0.3;
const GREATEST_RETURN: f32 = 4.0;
/// A handover also pays once this share of its price has been spent under the node.
const SPENT_PARTS: Work = 3;
/// Handovers that no engine suits may waste one part in so many of the work.
const WASTE_PARTS: Work = 8;
const SET_UP_WORK: usize = 3000;
const SET_UP_WORK_PER_ENTRY: usize = 20;
/// A probe ends once its estimate is beyond any use.
const VAST: f64 = 1e100;

/// A node with children still to visit.
#[derive(Clone, Copy)]
struct Fork {
    /// The item branched on, or `None` where an option that no item needs was left.
    item: Option<ItemId>,
    /// How many decisions led to the node, and how many come before the current child's own.
    settled: usize,
    depth: usize,
    /// How many children come after the current one.
    later: u32,
    /// `Dfs::searched` when the node was reached.
    searched: Work,
}

enum Next {
    Child { settled: usize },
    Suspended,
    Finished,
}

pub struct Dfs<'a> {
    pub state: State<'a>,
    settings: &'a Settings,
    forks: Vec<Fork>,
    /// The state's first decisions are this many of this path's.
    known: (Arc<[Decision]>, usize),
    /// Work spent on searching, and on finding that no vector engine suits.
    searched: Work,
    wasted: Work,
    /// By the size of the subproblem: the work that a vector engine then did, over its price.
    returns: [f32; 64],
}

impl<'a> Dfs<'a> {
    pub fn new(tables: &'a Tables<'a>, settings: &'a Settings) -> Self {
        Self {
            state: State::new(tables),
            settings,
            forks: Vec::new(),
            known: (Arc::default(), 0),
            searched: 0,
            wasted: 0,
            returns: [0.0; 64],
        }
    }

    /// Makes the task's decisions, keeping those already made. False if they clash.
    fn enter(&mut self, task: &Task) -> bool {
        let wanted = &task.path[..task.shared];
        let common = if Arc::ptr_eq(&self.known.0, &task.path) {
            self.known.1.min(task.shared)
        } else {
            let pairs = self.state.decisions().iter().zip(wanted);
            pairs.take_while(|(made, wanted)| made == wanted).count()
        };
        self.forks.clear();
        self.state.undo_to(common);
        let mut rest = wanted[common..].iter().chain(&task.last);
        let entered = rest.all(|&decision| self.state.decide(decision));
        self.known = (task.path.clone(), self.state.depth().min(task.shared));
        entered
    }

    /// How many options of an item that can be met may be left, in turn, before one is taken.
    fn later_children(&self, item: ItemId) -> u32 {
        let slack = self.state.margin(item).saturating_sub(TIGHT);
        slack.min(self.state.tables.columns.ids(item).len() as u64) as u32
    }

    fn fork(&mut self, item: Option<ItemId>, settled: usize) {
        self.forks.push(Fork {
            item,
            settled,
            depth: self.state.depth(),
            later: item.map_or(1, |item| self.later_children(item)),
            searched: self.searched,
        });
    }

    fn skip(&mut self, option: OptionId) {
        self.fork(None, self.state.depth());
        self.state.leave(option);
    }

    /// Searches until the fuel runs out. Returns what is left of the task, the first to do last.
    pub fn run(&mut self, task: &Task, slice: &mut Slice) -> Vec<Task> {
        slice.times = task.times;
        slice.place = task.place;
        slice.share = task.share;
        let mut settled = task.settled;
        if !self.enter(task) {
            return Vec::new();
        }
        let top = self.state.depth();
        let mut at_node = task.item.is_none();
        // Taking an option that was skipped is a guess, whether or not a cut came between.
        slice.guesses += u64::from(at_node && matches!(task.last, Some(Decision::Take(_))));
        if !at_node {
            self.fork(task.item, settled);
        }
        loop {
            if at_node && self.state.propagate(settled).is_ok() {
                match self.state.branch_item() {
                    Some(item) => self.fork(Some(item), self.state.depth()),
                    None => self.reach_cover(slice),
                }
            }
            at_node = true;
            match self.next_child(slice) {
                Next::Child { settled: depth } => settled = depth,
                Next::Suspended => return self.remainder(task, top, slice),
                Next::Finished => return Vec::new(),
            }
        }
    }

    fn reach_cover(&mut self, slice: &mut Slice) {
        let mut start = match self.forks.last() {
            Some(fork) if fork.item.is_none() => self.state.decisions()[fork.depth].option(),
            _ => 0,
        };
        while let Some(option) = self.state.first_live_from(start) {
            self.skip(option);
            start = option;
        }
        slice.found(self.state.taken().iter().copied());
    }

    fn next_child(&mut self, slice: &mut Slice) -> Next {
        let work = std::mem::take(&mut self.state.work);
        slice.work += work;
        self.searched += work;
        while let Some(fork) = self.forks.pop() {
            let previous = self.state.decisions().get(fork.depth).copied();
            self.state.undo_to(fork.depth);
            match (fork.item, previous) {
                (None, Some(skipped)) => self.state.take(skipped.option()),
                (None, None) => continue,
                (Some(item), previous) => {
                    if let Some(previous) = previous {
                        self.state.leave(previous.option());
                    }
                    if self.state.margin(item) < TIGHT {
                        continue;
                    }
                    match self.hand_over(fork, item, slice) {
                        Some(Next::Finished) => continue,
                        Some(next) => return next,
                        None => self.take_next(fork, item),
                    }
                }
            }
            let settled = fork.settled;
            return match slice.guess() {
                true => Next::Child { settled },
                false => Next::Suspended,
            };
        }
        Next::Finished
    }

    /// Enters the next child of a fork whose item can still be met.
    fn take_next(&mut self, mut fork: Fork, item: ItemId) {
        let option = self.state.first_live(item);
        fork.depth = self.state.depth();
        fork.later = self.later_children(item);
        self.state.take(option);
        self.forks.push(fork);
    }

    /// Gives the fork's remaining children to a vector engine, if that pays.
    fn hand_over(&mut self, fork: Fork, item: ItemId, slice: &mut Slice) -> Option<Next> {
        let state = &self.state;
        let tuning = self.settings.tuning;
        let outer = state.tables.matrix;
        if state.open_items() > lanes::MOST_ITEMS || state.live_count() > bits::MOST_OPTIONS {
            return None;
        }
        let per_option =
            SET_UP_WORK_PER_ENTRY * outer.entry_count() / outer.option_count() + state.open_items();
        let scan = outer.option_count() / 2 + 2 * outer.item_count();
        let price = (SET_UP_WORK + scan + per_option * state.live_count()) as Work;
        let size = (state.live_count().max(1) as u64).pow(3).ilog2() as usize;
        let pays = self.returns[size] > GOOD_RETURN
            || SPENT_PARTS * (self.searched - fork.searched) >= price;
        let is_forced = tuning.eager && state.depth().is_multiple_of(3);
        if !(pays && WASTE_PARTS * self.wasted <= self.searched || is_forced) {
            return None;
        }
        slice.work += price;
        let rest = state.remainder();
        let handover = Handover {
            rest: &rest,
            item: rest.items.iter().position(|&outer| outer == item)? as ItemId,
        };
        let cpu = self.settings.cpu;
        let before = slice.work;
        let path = if tuning.lanes && lanes::suits(&rest.inner) {
            slice.engine = Some("lanes");
            lanes::search(&rest.inner, cpu, &handover, slice)
        } else if tuning.bits && bits::suits(&rest.inner) {
            slice.engine = Some("bits");
            bits::search(&rest.inner, cpu, &handover, slice)
        } else {
            self.wasted += price;
            return None;
        };
        self.searched += slice.work - before;
        let latest = ((slice.work - before) as f32 / price as f32).min(GREATEST_RETURN);
        self.returns[size] += LEARNING_RATE * (latest - self.returns[size]);
        let Some(path) = path else {
            return Some(Next::Finished);
        };
        let outer_option = |option: OptionId| rest.options[option as usize];
        let mut root_settled = Some(fork.settled);
        for step in path {
            match step {
                Step::Forced(option) => self.state.take(outer_option(option)),
                Step::Skip(option) => self.skip(outer_option(option)),
                Step::Guess { item, option } => {
                    let settled = root_settled.take().unwrap_or(self.state.depth());
                    self.guess(rest.items[item as usize], outer_option(option), settled);
                }
            }
        }
        Some(Next::Suspended)
    }

    /// Enters the child that takes `option`, as if the earlier ones had been visited.
    fn guess(&mut self, item: ItemId, option: OptionId, settled: usize) {
        while let earlier = self.state.first_live(item)
            && earlier < option
        {
            self.state.leave(earlier);
        }
        self.fork(Some(item), settled);
        self.state.take(option);
    }

    /// Each fork's unvisited children, and then the node just entered. The task began at depth `top`.
    fn remainder(&mut self, task: &Task, top: usize, slice: &mut Slice) -> Vec<Task> {
        let path: Arc<[Decision]> = self.state.decisions().into();
        self.known = (path.clone(), path.len());
        let mut tasks = Vec::new();
        let mut share = task.share;
        slice.share = 0.0;
        for fork in &self.forks {
            let earlier = fork.depth.saturating_sub(fork.settled.max(top)) as f64;
            let later = f64::from(fork.later);
            let last = path[fork.depth].opposite();
            share /= earlier + 1.0 + later;
            slice.share += earlier * share;
            tasks.push(Task {
                item: fork.item,
                share: later * share,
                ..task.part(&path, fork.depth, Some(last), fork.settled)
            });
        }
        let settled = self.forks.last().map_or(task.settled, |fork| fork.settled);
        tasks.push(Task {
            share,
            ..task.part(&path, path.len(), None, settled)
        });
        tasks
    }

    /// Enters a task and takes what is forced. `false` if that is a dead end.
    fn settle(&mut self, task: &Task) -> bool {
        self.enter(task) && self.state.propagate(task.settled).is_ok()
    }

    /// A task's subtrees, in order. `None` if it is a single cover.
    pub fn children(&mut self, task: &Task) -> Option<Vec<Task>> {
        if !self.settle(task) {
            return Some(Vec::new());
        }
        let settled = self.state.depth();
        let mut choices = Vec::new();
        match self.state.branch_item() {
            Some(item) => {
                for option in Vec::from_iter(self.state.live_options(item)) {
                    if self.state.margin(item) >= TIGHT {
                        choices.push((self.state.depth(), Decision::Take(option)));
                        self.state.leave(option);
                    }
                }
            }
            None => {
                let option = self.state.first_live_from(0)?;
                choices.extend(
                    [Decision::Leave(option), Decision::Take(option)].map(|last| (settled, last)),
                );
            }
        }
        let path: Arc<[Decision]> = self.state.decisions().into();
        let child = |(shared, last)| task.part(&path, shared, Some(last), settled);
        Some(choices.into_iter().map(child).collect())
    }

    /// How many options are live once a task has taken what is forced.
    pub fn breadth(&mut self, task: &Task) -> usize {
        match self.settle(task) {
            true => self.state.live_count(),
            false => 0,
        }
    }

    /// Knuth's estimate of the guesses in a task, from one random path through it.
    pub fn probe(&mut self, task: &Task, rng: &mut Rng) -> f64 {
        let mut guesses = 0.0;
        let mut width = 1.0;
        let mut settled = task.settled;
        let mut hint = task.item;
        if !self.enter(task) {
            return guesses;
        }
        while hint.is_some() || self.state.propagate(settled).is_ok() {
            let is_fresh = hint.is_none();
            let Some(item) = hint.take().or_else(|| self.state.branch_item()) else {
                return guesses + width * (self.state.live_count().min(40) as f64).exp2() - width;
            };
            let slack = self.state.margin(item).wrapping_sub(TIGHT - 1);
            let children = (self.state.live_options(item).count() as u64).min(slack) as usize;
            if self.state.margin(item) < TIGHT || width > VAST {
                break;
            }
            width *= children as f64;
            guesses += width;
            let option = self.state.live_options(item).nth(rng.usize(..children));
            if is_fresh {
                settled = self.state.depth();
            }
            self.guess(item, option.expect("the index is below the count"), settled);
        }
        guesses
    }
}
