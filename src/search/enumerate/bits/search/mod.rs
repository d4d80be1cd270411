//! The bit-parallel engine's walk of the tree.
//!
//! Each node keeps its own bitset, so backing up is a jump to the nearest node with children left.
//! At each node the supplies are counted in whichever of the ways in `supply` looks cheapest.

mod supply;

use fearless_simd::Simd;

use super::frames::{BLOCK, Frames, each_bit};
use super::primary_items;
use super::row::{Bytes, Row};
use crate::control::Work;
use crate::matrix::{Item, Matrix, OptionId, UNBOUNDED};
use crate::search::enumerate::cpu::popcount_cost;
use crate::search::enumerate::tree::{Handover, Slice, Step};

/// In place of an item, at a node where none is open: before its option is left, while it is
/// left, and once it is taken.
const SPARE: u32 = u32::MAX - 2;
const SPARE_LEFT: u32 = u32::MAX - 1;
const SPARE_TAKEN: u32 = u32::MAX;
const NO_NODE: u32 = u32::MAX;

// Costs are in cycles, roughly. Counting bits cannot add up weights, so with weights a column
// costs a step for each option of a word, and a table is never chosen.
const WEIGHTED_WORD: usize = 64;
const UNAFFORDABLE: usize = usize::MAX;
/// A table of no more blocks and cycles than these is counted too quickly for repacking to pay.
const CHEAP_BLOCKS: usize = 150;
const CHEAP_CYCLES: usize = 1200;

#[derive(Clone, Copy)]
struct Node<R> {
    used: R,
    /// The weight that the live options offer each item, if `has_supply`.
    supply: R,
    has_supply: bool,
    is_guess: bool,
    frame: u8,
    /// Where its bitset of live options starts, and how many they are.
    live_at: u32,
    live_count: u32,
    item: u32,
    /// Below zero once every child has been entered.
    slack: i32,
    /// The current child's option, by its id in the matrix.
    option: OptionId,
    /// The nearest node above that has children left.
    back: u32,
}

enum Choice {
    Dead,
    Branch { item: usize, slack: i32 },
    NoneOpen,
}

struct Search<'a, S, T, const N: usize> {
    simd: S,
    matrix: &'a Matrix,
    frames: Frames<'a>,
    rows: Vec<Row<S, T, N>>,
    floors: Row<S, T, N>,
    /// Past this much use, some option no longer fits. Ceilings of 1 are left to `Frames::friends`.
    alarms: Row<S, T, N>,
    has_alarms: bool,
    heaviest: u8,
    /// What counting by columns costs: for each word of the frame, and once.
    column_costs: (usize, usize),
    /// What counting by a table costs for each word, and making one for each option.
    table_costs: (usize, usize),
    /// A frame whose table costs no more is not worth repacking.
    cheap_table: usize,
}

pub fn run<S: Simd, T: Bytes<S>, const N: usize>(
    simd: S,
    matrix: &Matrix,
    from: &Handover,
    slice: &mut Slice,
) -> Option<Vec<Step>> {
    simd.vectorize(
        #[inline(always)]
        || Search::<S, T, N>::new(simd, matrix).walk(from, slice),
    )
}

impl<'a, S: Simd, T: Bytes<S>, const N: usize> Search<'a, S, T, N> {
    #[inline(always)]
    fn new(simd: S, matrix: &'a Matrix) -> Self {
        let items = primary_items(matrix);
        let mut rows = vec![Row::splat(simd, 0); matrix.option_count()];
        let mut heaviest = vec![1; items];
        for (option, row) in (0..).zip(&mut rows) {
            for entry in matrix
                .entries(option)
                .filter(|entry| (entry.item as usize) < items)
            {
                let item = entry.item as usize;
                let weight = entry.weight() as u8;
                row.set(item, weight);
                heaviest[item] = weight.max(heaviest[item]);
            }
        }
        let mut floors = Row::splat(simd, 0);
        let mut alarms = Row::splat(simd, u8::MAX);
        for (item, &kind) in matrix.items().iter().enumerate() {
            if let Item::Primary { min, max } = kind {
                floors.set(item, min as u8);
                if max != 1 && max != UNBOUNDED {
                    alarms.set(item, (max as u8).saturating_sub(heaviest[item]));
                }
            }
        }
        let frames = Frames::new(matrix, items, simd.level());
        let heaviest = heaviest.into_iter().max().unwrap_or(1);
        let band = if heaviest > 1 {
            WEIGHTED_WORD * items
        } else {
            frames.band()
        };
        Self {
            simd,
            matrix,
            frames,
            rows,
            floors,
            alarms,
            has_alarms: alarms.least() < u8::MAX,
            heaviest,
            column_costs: (band, 8 * items),
            cheap_table: (CHEAP_BLOCKS * popcount_cost(simd.level())).min(CHEAP_CYCLES),
            table_costs: (
                if heaviest > 1 {
                    UNAFFORDABLE
                } else {
                    items.div_ceil(BLOCK) * popcount_cost(simd.level())
                },
                3 * (1 + matrix.entry_count() / matrix.option_count().max(1)),
            ),
        }
    }

    #[inline(always)]
    fn walk(&mut self, from: &Handover, slice: &mut Slice) -> Option<Vec<Step>> {
        let zero = Row::splat(self.simd, 0);
        let mut sets = vec![0; 2 * self.frames.stack[0].words];
        self.frames.stack[0].fill(&mut sets);
        let slack = self.supply_of(0, &sets, from.item as usize);
        let root = Node {
            used: zero,
            supply: zero,
            has_supply: false,
            is_guess: true,
            frame: 0,
            live_at: 0,
            live_count: self.rows.len() as u32,
            item: from.item,
            slack: slack - i32::from(self.floors.get(from.item as usize)),
            option: 0,
            back: NO_NODE,
        };
        let mut nodes = vec![root; 2];
        let mut depth = 0;
        loop {
            let node = &mut nodes[depth];
            let frame = usize::from(node.frame);
            let words = self.frames.stack[frame].words;
            let live_at = node.live_at as usize + words;
            let (outer, rest) = sets[node.live_at as usize..].split_at_mut(words);
            let live = &mut rest[..words];
            let used = self.enter_child(node, outer, live);
            let back = if node.slack >= 0 {
                depth as u32
            } else {
                node.back
            };
            if node.is_guess && node.item != SPARE_LEFT && !slice.guess() {
                return Some(nodes[..=depth].iter().map(Node::step).collect());
            }

            let mut live_count = 0;
            for word in live.iter() {
                live_count += word.count_ones();
            }
            let killed = node.live_count - live_count;
            let subtracts = node.has_supply && killed < live_count;
            let rows = if subtracts { killed } else { live_count } as usize;
            let row_cost = rows * (2 + N * T::LEN / 64);
            let column_cost = self.column_costs.0 * words + self.column_costs.1;
            // Work is counted alike on every processor, whichever way is taken.
            slice.work += (50 + killed.min(live_count) as usize * (2 + N * T::LEN / 64) / 2)
                .min(100 + self.column_costs.1) as Work;
            let mut missing = self.floors;
            missing.subtract(&used);
            let table_cost = self.table_costs.0.saturating_mul(words);
            let other_cost = (row_cost + 12 * words).min(column_cost);
            let mut supply = zero;
            let mut choice = None;
            let has_supply =
                if table_cost < other_cost && self.has_table(frame, other_cost - table_cost) {
                    supply = self.by_table(frame, live);
                    true
                } else if row_cost <= column_cost {
                    supply = match subtracts {
                        true => self.less_killed(node.supply, frame, outer, live),
                        false => self.sum_of_live(frame, live),
                    };
                    true
                } else {
                    false
                };
            if has_supply {
                choice = self.choose_by_rows(&supply, &missing);
            }
            let choice = match choice {
                Some(choice) => choice,
                None => self.choose_by_columns(frame, live, &missing),
            };
            let (item, slack) = match choice {
                Choice::Branch { item, slack } => (item as u32, slack),
                Choice::NoneOpen if live_count > 0 => (SPARE, 1),
                Choice::NoneOpen | Choice::Dead => {
                    if matches!(choice, Choice::NoneOpen) {
                        let path = nodes[..=depth]
                            .iter()
                            .filter(|node| node.item != SPARE_LEFT);
                        slice.found(from.cover(path.map(|node| node.option)));
                    }
                    if back == NO_NODE {
                        return None;
                    }
                    depth = back as usize;
                    continue;
                }
            };

            let shrinks = slack > 0
                && words > 1
                && (live_count as usize).div_ceil(64) * 4 <= words.max(4)
                && table_cost > self.cheap_table;
            if shrinks {
                self.frames.repack(frame, live);
            }
            let is_exact = live_count * u32::from(self.heaviest) < 255
                || supply.position(self.simd, u8::MAX).is_none();
            depth += 1;
            if depth == nodes.len() {
                nodes.push(root);
            }
            if sets.len() < live_at + 2 * words {
                sets.resize(live_at + 2 * words, 0);
            }
            nodes[depth] = Node {
                used,
                supply,
                has_supply: has_supply && is_exact,
                is_guess: slack > 0,
                frame: frame as u8 + u8::from(shrinks),
                live_at: live_at as u32,
                live_count,
                item,
                slack,
                option: 0,
                back,
            };
        }
    }

    /// Writes the next child's live options, and returns its use of each item.
    #[inline(always)]
    fn enter_child(
        &mut self,
        node: &mut Node<Row<S, T, N>>,
        outer: &mut [u64],
        live: &mut [u64],
    ) -> Row<S, T, N> {
        let frame = usize::from(node.frame);
        let (start, column) = match node.item {
            SPARE.. => (0, &*outer),
            item => self.frames.column(frame, item as usize),
        };
        let mut at = 0;
        while column[at] & outer[start + at] == 0 {
            at += 1;
        }
        let bit = (column[at] & outer[start + at]).trailing_zeros() as usize;
        let at = start + at;
        node.option = self.frames.stack[frame].ids[64 * at + bit];
        let row = &self.rows[node.option as usize];
        match node.item {
            SPARE => {
                node.item = SPARE_LEFT;
                live.copy_from_slice(outer);
                live[at] ^= 1 << bit;
                return node.used;
            }
            SPARE_LEFT => (node.item, node.slack) = (SPARE_TAKEN, -1),
            item => node.slack -= i32::from(row.get(item as usize)),
        }
        outer[at] ^= 1 << bit;
        node.live_count -= 1;
        node.supply.subtract(row);
        let mut used = node.used;
        used.add(row);
        let friends = self.frames.friends(frame, 64 * at + bit);
        for ((word, outer), friends) in live.iter_mut().zip(outer.iter()).zip(friends) {
            *word = outer & friends;
        }
        if self.has_alarms {
            let mut alarmed = used.above(&self.alarms);
            let changed = used.above(&node.used);
            for at in 0..N {
                alarmed[at] &= changed[at];
            }
            each_bit(
                &alarmed,
                #[inline(always)]
                |bit| {
                    let item = Row::<S, T, N>::item_of(bit);
                    self.strike_overweight(frame, item, used.get(item), live);
                },
            );
        }
        used
    }

    /// Clears the options that no longer fit under an item's ceiling.
    #[inline(always)]
    fn strike_overweight(&mut self, frame: usize, item: usize, used: u8, live: &mut [u64]) {
        let Item::Primary { max, .. } = self.matrix.item(item as u32) else {
            return;
        };
        let (start, column) = self.frames.column(frame, item);
        if used == max as u8 {
            for (word, column) in live[start..].iter_mut().zip(column) {
                *word &= !column;
            }
            return;
        }
        let end = start + column.len();
        let room = max as u8 - used;
        for (at, word) in live.iter_mut().enumerate().take(end).skip(start) {
            let options = *word & self.frames.column(frame, item).1[at - start];
            each_bit(&[options], |bit| {
                let option = self.frames.stack[frame].ids[64 * at + bit];
                *word &= !(u64::from(self.rows[option as usize].get(item) > room) << bit);
            });
        }
    }
}

impl<R> Node<R> {
    fn step(&self) -> Step {
        let item = self.item;
        let option = self.option;
        match item {
            SPARE_LEFT => Step::Skip(option),
            SPARE_TAKEN => Step::Forced(option),
            _ if self.is_guess => Step::Guess { item, option },
            _ => Step::Forced(option),
        }
    }
}
