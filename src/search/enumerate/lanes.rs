//! The engine for items that are each covered exactly once and have at most 16 options.
//!
//! Each primary item is a 16-bit lane with a bit for each of its options. Taking an option is an
//! AND with its mask, and one pass over the lanes finds every dead end and forced option.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::cpu::with_simd;
use super::tree::{Handover, Slice, Step};
use crate::control::Work;
use crate::matrix::{Item, ItemId, Matrix, OptionId};
use crate::search::Cpu;

pub const MOST_ITEMS: usize = 1024;
const LANE_BITS: usize = 16;
const BLOCK: usize = 32;
/// Building the masks looks at each pair of options that share an item.
const MOST_PAIRS: usize = 1 << 22;

pub fn suits(matrix: &Matrix) -> bool {
    let mut lengths = vec![0usize; matrix.item_count()];
    for &item in matrix.options().flat_map(|option| matrix.items_of(option)) {
        lengths[item as usize] += 1;
    }
    let mut primary = matrix
        .items()
        .iter()
        .zip(&lengths)
        .filter(|(item, _)| item.is_primary());
    primary.clone().count() <= MOST_ITEMS
        && primary.all(|(&item, &length)| item == Item::EXACTLY_ONCE && length <= LANE_BITS)
        && lengths.iter().map(|length| length * length).sum::<usize>() <= MOST_PAIRS
        && matrix.options().all(|option| {
            let mut primary = matrix
                .entries(option)
                .filter(|use_| matrix.item(use_.item).is_primary());
            primary.clone().next().is_some() && primary.all(|entry| entry.weight() == 1)
        })
}

/// The engine with its masks built, for one width and CPU level.
pub trait Lanes: Send {
    /// Searches until the fuel runs out, and then returns the path it was on.
    fn search(&mut self, from: &Handover, slice: &mut Slice) -> Option<Vec<Step>>;

    /// Searches the covers that hold `taken` and none of `left`, in an order of its own. Says
    /// whether it finished before the fuel ran out.
    fn solve(&mut self, taken: &[OptionId], left: &[OptionId], slice: &mut Slice) -> bool;
}

pub fn build(matrix: &Matrix, cpu: Cpu) -> Box<dyn Lanes> {
    with_simd!(cpu, simd => build_with(simd, matrix))
}

fn build_with<S: Simd>(simd: S, matrix: &Matrix) -> Box<dyn Lanes> {
    let layout = Layout::new(matrix);
    match layout.items.div_ceil(BLOCK) {
        0..=1 => Box::new(Engine::<S, 1>::new(simd, layout)),
        2 => Box::new(Engine::<S, 2>::new(simd, layout)),
        3..=4 => Box::new(Engine::<S, 4>::new(simd, layout)),
        5..=8 => Box::new(Engine::<S, 8>::new(simd, layout)),
        9..=12 => Box::new(Engine::<S, 12>::new(simd, layout)),
        13..=20 => Box::new(Engine::<S, 20>::new(simd, layout)),
        _ => Box::new(Engine::<S, 32>::new(simd, layout)),
    }
}

/// Which bit of which lane each use of a primary item is. A place is `16 * lane + bit`.
struct Layout {
    items: usize,
    /// The option at each place.
    options: Vec<OptionId>,
    /// Each option's places, and those of the options that clash with it.
    places: Vec<Vec<u16>>,
    clashes: Vec<Vec<OptionId>>,
}

impl Layout {
    fn new(matrix: &Matrix) -> Self {
        let columns = matrix.columns();
        let mut layout = Self {
            items: 0,
            options: Vec::new(),
            places: vec![Vec::new(); matrix.option_count()],
            clashes: Vec::new(),
        };
        for item in (0..matrix.item_count() as ItemId).filter(|&id| matrix.item(id).is_primary()) {
            for &option in columns.ids(item) {
                layout.places[option as usize].push(layout.options.len() as u16);
                layout.options.push(option);
            }
            layout.items += 1;
            layout
                .options
                .resize(layout.items * LANE_BITS, OptionId::MAX);
        }
        for option in matrix.options() {
            let clashes = matrix.entries(option).flat_map(|entry| {
                let shares = !matrix.item(entry.item).is_primary() && entry.colour() != 0;
                let uses = columns.tagged(entry.item);
                uses.filter(move |&(other, use_)| other != option && !(shares && use_ == entry.tag))
            });
            layout
                .clashes
                .push(clashes.map(|(other, _)| other).collect());
        }
        layout
    }
}

/// A state, or an option's mask. A covered item keeps the bit of the option that covered it.
#[derive(Clone, Copy)]
struct Board<S: Simd, const N: usize> {
    lanes: [u16x32<S>; N],
    /// A bit for each item that is still to be covered.
    open: [u32; N],
}

impl<S: Simd, const N: usize> Board<S, N> {
    #[inline(always)]
    fn lane(&self, lane: usize) -> u16 {
        self.lanes[lane / BLOCK][lane % BLOCK]
    }

    #[inline(always)]
    fn strike(&mut self, places: &[u16]) {
        for &place in places {
            let lane = usize::from(place) / LANE_BITS;
            let bit = usize::from(place) % LANE_BITS;
            self.lanes[lane / BLOCK][lane % BLOCK] &= !(1 << bit);
        }
    }

    #[inline(always)]
    fn apply(&mut self, mask: &Self) {
        for block in 0..N {
            self.lanes[block] &= mask.lanes[block];
        }
        for block in 0..N {
            self.open[block] &= mask.open[block];
        }
    }

    /// The first open lane with fewest options, given that each has at least two.
    #[inline(always)]
    fn branch_lane(&self, simd: S) -> Option<usize> {
        let zero = u16x32::splat(simd, 0);
        let one = u16x32::splat(simd, 1);
        let mut rest = self.lanes;
        for lanes in &mut rest {
            *lanes &= *lanes - one;
        }
        for _ in 1..LANE_BITS {
            for (block, rest) in rest.iter_mut().enumerate() {
                *rest &= *rest - one;
                let emptied = rest.simd_eq(zero).to_bitmask() as u32 & self.open[block];
                if emptied != 0 {
                    return Some(block * BLOCK + emptied.trailing_zeros() as usize);
                }
            }
        }
        None
    }
}

/// A node with several children.
#[derive(Clone, Copy)]
struct Fork<S: Simd, const N: usize> {
    board: Board<S, N>,
    lane: usize,
    untried: u16,
    /// How many options were taken on the way here.
    depth: usize,
}

struct Engine<S: Simd, const N: usize> {
    simd: S,
    layout: Layout,
    start: Board<S, N>,
    masks: Vec<Board<S, N>>,
    forks: Vec<Fork<S, N>>,
    taken: Vec<OptionId>,
}

impl<S: Simd, const N: usize> Engine<S, N> {
    fn new(simd: S, layout: Layout) -> Self {
        let full = Board {
            lanes: [u16x32::splat(simd, u16::MAX); N],
            open: [u32::MAX; N],
        };
        let mut start = Board {
            open: [0; N],
            ..full
        };
        for (lane, options) in layout.options.chunks(LANE_BITS).enumerate() {
            let length = options
                .iter()
                .filter(|&&option| option != OptionId::MAX)
                .count();
            start.lanes[lane / BLOCK][lane % BLOCK] = ((1u32 << length) - 1) as u16;
            start.open[lane / BLOCK] |= 1 << (lane % BLOCK);
        }
        let mut masks = vec![full; layout.places.len()];
        for (option, mask) in masks.iter_mut().enumerate() {
            for &other in &layout.clashes[option] {
                mask.strike(&layout.places[other as usize]);
            }
            for lane in layout.places[option]
                .iter()
                .map(|&place| usize::from(place) / LANE_BITS)
            {
                mask.open[lane / BLOCK] &= !(1 << (lane % BLOCK));
            }
        }
        Self {
            simd,
            layout,
            start,
            masks,
            forks: Vec::new(),
            taken: Vec::new(),
        }
    }

    #[inline(always)]
    fn take(&mut self, board: &mut Board<S, N>, lane: usize, bits: u16) {
        let option = self.layout.options[lane * LANE_BITS + bits.trailing_zeros() as usize];
        board.apply(&self.masks[option as usize]);
        self.taken.push(option);
    }

    /// Takes every forced option. False at a dead end.
    #[inline(always)]
    fn propagate(&mut self, board: &mut Board<S, N>) -> bool {
        let zero = u16x32::splat(self.simd, 0);
        let one = u16x32::splat(self.simd, 1);
        loop {
            let mut forced = [0u32; N];
            let mut blocks = 0u32;
            let mut least = board.lanes[0];
            for (block, forced) in forced.iter_mut().enumerate() {
                let lanes = board.lanes[block];
                least = least.min(lanes);
                *forced =
                    (lanes & (lanes - one)).simd_eq(zero).to_bitmask() as u32 & board.open[block];
                blocks |= u32::from(*forced != 0) << block;
            }
            if least.simd_eq(zero).any_true() {
                return false;
            }
            if blocks == 0 {
                return true;
            }
            while blocks != 0 {
                let block = blocks.trailing_zeros() as usize;
                blocks &= blocks - 1;
                while let lanes @ 1.. = forced[block] & board.open[block] {
                    let lane = block * BLOCK + lanes.trailing_zeros() as usize;
                    match board.lane(lane) {
                        0 => return false,
                        bits => self.take(board, lane, bits),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn fork(&mut self, board: &Board<S, N>, lane: usize) {
        self.forks.push(Fork {
            board: *board,
            lane,
            untried: board.lane(lane),
            depth: self.taken.len(),
        });
    }

    /// Visits a node: forks at it, reports its cover, or finds it dead.
    #[inline(always)]
    fn visit(
        &mut self,
        mut board: Board<S, N>,
        slice: &mut Slice,
        found: &mut impl FnMut(&[OptionId], &mut Slice),
    ) {
        let before = self.taken.len();
        let is_alive = self.propagate(&mut board);
        slice.work += ((self.taken.len() - before + 2) * (10 + 3 * N)) as Work;
        if !is_alive {
            return;
        }
        if board.open == [0; N] {
            found(&self.taken, slice);
        } else if let Some(lane) = board.branch_lane(self.simd) {
            self.fork(&board, lane);
        }
    }

    /// Walks the forks' children. False if the fuel ran out.
    #[inline(always)]
    fn walk(&mut self, slice: &mut Slice, mut found: impl FnMut(&[OptionId], &mut Slice)) -> bool {
        while let Some(fork) = self.forks.last_mut() {
            let mut board = fork.board;
            let lane = fork.lane;
            let untried = fork.untried;
            self.taken.truncate(fork.depth);
            fork.untried &= untried - 1;
            let is_last = fork.untried == 0;
            self.forks.truncate(self.forks.len() - usize::from(is_last));
            self.take(&mut board, lane, untried);
            if !slice.guess() {
                return false;
            }
            self.visit(board, slice, &mut found);
        }
        true
    }
}

impl<S: Simd, const N: usize> Lanes for Engine<S, N> {
    fn search(&mut self, from: &Handover, slice: &mut Slice) -> Option<Vec<Step>> {
        self.fork(&self.start.clone(), from.item as usize);
        let found =
            |taken: &[OptionId], slice: &mut Slice| slice.found(from.cover(taken.iter().copied()));
        if self.simd.vectorize(
            #[inline(always)]
            || self.walk(slice, found),
        ) {
            return None;
        }
        let mut path: Vec<Step> = self
            .taken
            .iter()
            .map(|&option| Step::Forced(option))
            .collect();
        for fork in &self.forks {
            let item = fork.lane as ItemId;
            let option = self.taken[fork.depth];
            path[fork.depth] = Step::Guess { item, option };
        }
        Some(path)
    }

    fn solve(&mut self, taken: &[OptionId], left: &[OptionId], slice: &mut Slice) -> bool {
        self.forks.clear();
        self.taken.clear();
        self.taken.extend(taken);
        let mut found = |taken: &[OptionId], slice: &mut Slice| slice.found(taken.iter().copied());
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut board = self.start;
                for &option in taken {
                    board.apply(&self.masks[option as usize]);
                }
                for &option in left {
                    board.strike(&self.layout.places[option as usize]);
                }
                self.visit(board, slice, &mut found);
                self.walk(slice, found)
            },
        )
    }
}
