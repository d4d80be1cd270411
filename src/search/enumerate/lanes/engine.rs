//! The walk of the tree, for one width of lanes and one CPU level.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::board::{BLOCK, Block, Board};
use super::layout::{Layout, split};
use super::{LANE_BITS, Lanes, Start};
use crate::control::Work;
use crate::matrix::{ItemId, OptionId};
use crate::search::enumerate::tree::{Slice, Step};

/// A board of no more bytes stays in registers, and takes a mask twice sooner than check for that.
const REGISTER_BYTES: usize = 256;

/// Drops the repeats from lists of options.
#[derive(Default)]
struct Repeats {
    /// For each option, the number of the last list that had it.
    seen_in: Vec<u64>,
    lists: u64,
    distinct: Vec<OptionId>,
}

impl Repeats {
    #[inline(always)]
    fn remove(&mut self, options: &[OptionId]) -> &[OptionId] {
        self.lists += 1;
        if self.distinct.len() < options.len() {
            self.distinct.resize(options.len(), 0);
        }
        let mut count = 0;
        for &option in options {
            let seen_in = std::mem::replace(&mut self.seen_in[option as usize], self.lists);
            self.distinct[count] = option;
            count += usize::from(seen_in != self.lists);
        }
        &self.distinct[..count]
    }
}

/// A node with several children.
#[derive(Clone, Copy)]
struct Fork<S, T, const N: usize> {
    board: Board<S, T, N>,
    lane: usize,
    untried: u16,
    /// How many options were taken on the way here.
    depth: usize,
}

impl<S: Simd, T: Block<S>, const N: usize> Fork<S, T, N> {
    fn new(root: &Board<S, T, N>, lane: usize) -> Self {
        Self {
            board: *root,
            lane,
            untried: root.lane(lane),
            depth: 0,
        }
    }
}

pub struct Engine<S, T, const N: usize> {
    simd: S,
    /// As in the layout.
    options: Vec<OptionId>,
    /// With every option live, and where the next walk starts.
    blank: Board<S, T, N>,
    root: Board<S, T, N>,
    /// What it does to take each option, and to cover each lane with none of them.
    masks: Vec<Board<S, T, N>>,
    covering: Vec<Board<S, T, N>>,
    /// These two are stacks, whose heights the walk keeps.
    forks: Vec<Fork<S, T, N>>,
    taken: Vec<OptionId>,
    paused_at: (usize, usize),
    repeats: Repeats,
}

impl<S: Simd, T: Block<S>, const N: usize> Engine<S, T, N> {
    pub fn boxed(simd: S) -> Box<dyn Lanes> {
        Box::new(Self {
            simd,
            options: Vec::new(),
            blank: Board::full(simd),
            root: Board::full(simd),
            masks: Vec::new(),
            covering: Vec::new(),
            forks: vec![Fork::new(&Board::full(simd), 0)],
            taken: vec![0; N * BLOCK + 1],
            paused_at: (0, 0),
            repeats: Repeats::default(),
        })
    }

    #[inline(always)]
    fn make_masks(&mut self, layout: &Layout) {
        let full = Board::full(self.simd);
        let lanes = layout.lengths.len();
        self.blank = full;
        self.covering.resize(lanes.max(self.covering.len()), full);
        for (lane, &length) in layout.lengths.iter().enumerate() {
            self.blank.set_lane(lane, ((1u32 << length) - 1) as u16);
            self.covering[lane].store(&Board::full(self.simd));
            self.covering[lane].close(lane);
        }
        (lanes..N * BLOCK).for_each(|lane| self.blank.close(lane));
        for places in layout.places.iter() {
            for &place in places {
                self.covering[split(place).0].strike(places);
            }
        }
        let options = layout.places.len();
        self.masks.resize(options.max(self.masks.len()), full);
        for (option, mask) in (0..options as OptionId).zip(&mut self.masks) {
            let places = layout.places.ids(option);
            let mut joint = full.and(&self.covering[split(places[0]).0]);
            for &place in &places[1..] {
                joint.apply(&self.covering[split(place).0]);
            }
            mask.store(&joint);
            mask.restore(places);
        }
        for (mask, clashes) in self.masks.iter_mut().zip(layout.clashes.iter()) {
            for &other in clashes {
                mask.strike(layout.places.ids(other));
            }
        }
    }

    /// Takes every forced option, after the first `depth` of `taken`. Gives their new number, and
    /// whether the node is still alive. An option is listed once for each lane that forces it.
    ///
    /// A pass first lists the options and then applies them all, so that no load waits for another.
    /// If two of them clash, their lanes are then empty, which the next pass sees.
    #[inline(always)]
    fn propagate(&mut self, board: &mut Board<S, T, N>, mut depth: usize) -> (usize, bool) {
        let taken = &mut self.taken[..];
        let options = &self.options[..];
        let masks = &self.masks[..];
        let mut blocks = [0; N];
        while !board.is_dead(self.simd) {
            // The blocks that force anything, each as its first lane above its bits.
            let mut count = 0;
            for block in 0..N {
                let forced = board.forced(self.simd, block);
                blocks[count] = ((block * BLOCK) as u64) << BLOCK | u64::from(forced);
                count += usize::from(forced != 0);
            }
            if count == 0 {
                return (depth, true);
            }
            let first = depth;
            let mut block = blocks[0];
            let mut at = 0;
            while at < count {
                let lane = (block >> BLOCK) as usize + block.trailing_zeros() as usize;
                taken[depth] =
                    options[lane * LANE_BITS + board.lane(lane).trailing_zeros() as usize];
                depth += 1;
                block &= block - 1;
                let is_spent = block as u32 == 0;
                block = select_unpredictable(is_spent, blocks[(at + 1).min(N - 1)], block);
                at += usize::from(is_spent);
            }
            let listed = match size_of::<[T; N]>() > REGISTER_BYTES {
                true => self.repeats.remove(&taken[first..depth]),
                false => &taken[first..depth],
            };
            for &option in listed {
                board.apply(&masks[option as usize]);
            }
        }
        (depth, false)
    }

    #[inline(always)]
    fn report(&mut self, depth: usize, start: &Start, slice: &mut Slice) {
        let kept = if slice.wanted.is_some() { depth } else { 0 };
        let own = self.repeats.remove(&self.taken[..kept]).iter();
        let own = own.map(|&option| start.options[option as usize]);
        slice.found(start.taken.iter().copied().chain(own));
    }

    #[inline(always)]
    fn walk_from_root(&mut self, start: &Start, slice: &mut Slice) -> bool {
        let Some(lane) = start.lane.or(self.root.branch_lane(self.simd)) else {
            self.report(0, start, slice);
            return true;
        };
        self.forks[0] = Fork::new(&self.root, lane);
        let mut height = 1;
        while height > 0 {
            let fork = &mut self.forks[height - 1];
            let option =
                self.options[fork.lane * LANE_BITS + fork.untried.trailing_zeros() as usize];
            let mut board = fork.board.and(&self.masks[option as usize]);
            let above = fork.depth;
            fork.untried &= fork.untried - 1;
            height -= usize::from(fork.untried == 0);
            self.taken[above] = option;
            if !slice.guess() {
                self.paused_at = (height, above + 1);
                return false;
            }
            let (depth, is_alive) = self.propagate(&mut board, above + 1);
            slice.work += (depth - above + 1) as Work * start.work_per_take;
            if !is_alive {
                continue;
            }
            let Some(lane) = board.branch_lane(self.simd) else {
                self.report(depth, start, slice);
                continue;
            };
            if height == self.forks.len() {
                self.forks.extend_from_within(..1);
            }
            let fork = &mut self.forks[height];
            fork.board.store(&board);
            fork.lane = lane;
            fork.untried = fork.board.lane(lane);
            fork.depth = depth;
            height += 1;
        }
        true
    }
}

impl<S: Simd, T: Block<S>, const N: usize> Lanes for Engine<S, T, N> {
    fn load(&mut self, layout: &Layout) {
        self.options.clone_from(&layout.options);
        self.repeats.seen_in.resize(layout.places.len(), 0);
        self.simd.vectorize(
            #[inline(always)]
            || self.make_masks(layout),
        );
        self.root = self.blank;
    }

    fn settle(&mut self, layout: &Layout, taken: &mut Vec<OptionId>, left: &[OptionId]) -> bool {
        self.root = self.blank;
        for &option in left {
            self.root.strike(layout.places.ids(option));
        }
        let (depth, is_alive) = self.simd.vectorize(
            #[inline(always)]
            || {
                let mut board = self.root;
                for &option in taken.iter() {
                    board.apply(&self.masks[option as usize]);
                }
                let outcome = self.propagate(&mut board, 0);
                self.root = board;
                outcome
            },
        );
        taken.extend(self.repeats.remove(&self.taken[..depth]));
        is_alive
    }

    fn live(&self, lanes: &mut [u16]) {
        self.root.write_live(lanes);
    }

    fn walk(&mut self, start: &Start, slice: &mut Slice) -> bool {
        self.simd.vectorize(
            #[inline(always)]
            || self.walk_from_root(start, slice),
        )
    }

    fn path(&self) -> Vec<Step> {
        let (height, depth) = self.paused_at;
        let mut path = Vec::from_iter(self.taken[..depth].iter().copied().map(Step::Forced));
        for fork in &self.forks[..height] {
            let item = fork.lane as ItemId;
            let option = self.taken[fork.depth];
            path[fork.depth] = Step::Guess { item, option };
        }
        let mut is_taken = vec![false; self.masks.len()];
        path.retain(
            |&(Step::Forced(option) | Step::Guess { option, .. } | Step::Skip(option))| {
                !std::mem::replace(&mut is_taken[option as usize], true)
            },
        );
        path
    }
}
