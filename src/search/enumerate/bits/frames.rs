//! Bitsets over the options, renumbered again and again as fewer stay live.

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use crate::matrix::{Entry, Item, ItemId, Lists, Matrix, OptionId};
use crate::search::enumerate::cpu::pack_bits;

/// The most words that one cache of bitsets holds.
const CACHE_WORDS: usize = 1 << 19;
const VACANT: u32 = u32::MAX;
/// So many words are sooner read than skipped.
const LONGEST_GAP: usize = 12;

/// Bitsets of one width, each made on first use and kept until another needs its slot.
#[derive(Default)]
struct Cache {
    keys: Vec<u32>,
    bits: Vec<u64>,
}

impl Cache {
    fn reset(&mut self, slots: usize, words: usize) {
        self.keys.clear();
        self.keys.resize(slots, VACANT);
        if self.bits.len() < slots * words {
            self.bits = vec![0; slots * words];
        }
    }
}

pub const BLOCK: usize = 32;

/// One word of the columns of so many items.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [u64; BLOCK]);

/// A numbering of the options that were live at some node.
#[derive(Default)]
pub struct Frame {
    pub words: usize,
    /// Each option's id in the matrix.
    pub ids: Vec<OptionId>,
    /// Each option's number in the frame above, and the same as a bitset.
    outer: Vec<u32>,
    kept: Vec<u64>,
    /// For each option, those that may be taken with it.
    friends: Cache,
    columns: Cache,
    /// For each cached column, the words that are not all zero.
    spans: Vec<(u32, u32)>,
    /// For each block of items, and each word, the items' columns side by side. Empty until it pays.
    pub table: Vec<Block>,
    /// What the table would have saved so far.
    pub regret: usize,
}

impl Frame {
    fn reset(&mut self, items: usize) {
        self.words = self.ids.len().div_ceil(64).max(1);
        let most = (CACHE_WORDS / self.words).max(1);
        let slots = self.ids.len().next_power_of_two().min(1 << most.ilog2());
        self.friends.reset(slots, self.words);
        self.columns.reset(items, self.words);
        self.spans.resize(items, (0, 0));
        self.table.clear();
        self.regret = 0;
    }

    /// Writes the bitset of all its options.
    pub fn fill(&self, live: &mut [u64]) {
        for (at, word) in live[..self.words].iter_mut().enumerate() {
            let bits = (self.ids.len() - 64 * at).min(64) as u32;
            *word = u64::MAX.checked_shr(64 - bits).unwrap_or(0);
        }
    }
}

/// A stretch of a bitset: the index of its first word, and the words.
type Run = (usize, Box<[u64]>);

/// The stretches of a bitset that are not full.
fn runs(bits: &[u64]) -> Vec<Run> {
    let partial = Vec::from_iter((0..bits.len()).filter(|&at| bits[at] != u64::MAX));
    let stretches = partial.chunk_by(|one, next| next - one <= LONGEST_GAP);
    let run = |at: &[usize]| (at[0], bits[at[0]..=at[at.len() - 1]].into());
    stretches.map(run).collect()
}

pub struct Frames<'a> {
    pub stack: Vec<Frame>,
    matrix: &'a Matrix,
    columns: Lists,
    primary_items: usize,
    level: Level,
    /// For a use of an item with many options, those that do not clash with it there.
    spared: FxHashMap<Entry, Vec<Run>>,
}

impl<'a> Frames<'a> {
    pub fn new(matrix: &'a Matrix, primary_items: usize, level: Level) -> Self {
        let mut root = Frame {
            ids: matrix.options().collect(),
            ..Frame::default()
        };
        root.reset(primary_items);
        Self {
            stack: vec![root],
            matrix,
            columns: matrix.columns(),
            primary_items,
            level,
            spared: FxHashMap::default(),
        }
    }

    /// How many words the primary columns span, for each word of a bitset.
    pub fn band(&self) -> usize {
        let columns = (0..self.primary_items as ItemId).map(|item| self.columns.ids(item));
        let spans = columns.filter_map(|options| Some(options.last()? - options.first()?));
        let options = self.matrix.option_count().max(1);
        spans
            .map(|span| span as usize)
            .sum::<usize>()
            .div_ceil(options)
    }

    /// Makes the frame below `frame` from the `live` options, and renumbers `live` for it.
    #[inline(always)]
    pub fn repack(&mut self, frame: usize, live: &mut [u64]) {
        if self.stack.len() == frame + 1 {
            self.stack.push(Frame::default());
        }
        let (above, below) = self.stack.split_at_mut(frame + 1);
        let outer = &above[frame];
        let inner = &mut below[0];
        inner.kept.clear();
        inner.kept.extend_from_slice(live);
        inner.outer.clear();
        each_bit(live, |option| inner.outer.push(option as u32));
        inner.ids.clear();
        inner
            .ids
            .extend(inner.outer.iter().map(|&option| outer.ids[option as usize]));
        inner.reset(self.primary_items);
        inner.fill(live);
    }

    #[inline(never)]
    pub fn make_table(&mut self, frame: usize) {
        let Frame {
            table, ids, words, ..
        } = &mut self.stack[frame];
        table.resize(
            self.primary_items.div_ceil(BLOCK) * *words,
            Block([0; BLOCK]),
        );
        for (at, &option) in ids.iter().enumerate() {
            for item in self
                .matrix
                .items_of(option)
                .iter()
                .map(|&item| item as usize)
                .filter(|&item| item < self.primary_items)
            {
                table[item / BLOCK * *words + at / 64].0[super::row::place_in_block(item)] |=
                    1 << (at % 64);
            }
        }
    }

    #[inline(always)]
    pub fn friends(&mut self, frame: usize, option: usize) -> &[u64] {
        let keys = &self.stack[frame].friends.keys;
        let slot = option & (keys.len() - 1);
        if keys[slot] != option as u32 {
            self.make_friends(frame, option, slot);
        }
        let Frame { friends, words, .. } = &self.stack[frame];
        &friends.bits[slot * words..][..*words]
    }

    #[inline(never)]
    fn make_friends(&mut self, frame: usize, option: usize, slot: usize) {
        let mut bits = std::mem::take(&mut self.stack[frame].friends.bits);
        let words = self.stack[frame].words;
        let friends = &mut bits[slot * words..][..words];
        if frame == 0 {
            friends.fill(u64::MAX);
            for entry in self.matrix.entries(option as OptionId) {
                self.strike_clashes(entry, friends);
            }
        } else {
            let outer_option = self.stack[frame].outer[option] as usize;
            self.friends(frame - 1, outer_option);
            let outer = &self.stack[frame - 1];
            let inner = &self.stack[frame];
            let start = (outer_option & (outer.friends.keys.len() - 1)) * outer.words;
            pack_bits(
                self.level,
                &outer.friends.bits[start..],
                &inner.kept,
                friends,
            );
        }
        self.stack[frame].friends.bits = bits;
        self.stack[frame].friends.keys[slot] = option as u32;
    }

    /// Clears the options that this use rules out whatever else is taken.
    fn strike_clashes(&mut self, entry: Entry, friends: &mut [u64]) {
        let shares = match self.matrix.item(entry.item) {
            Item::Primary { max: 1, .. } => false,
            Item::Primary { .. } => return,
            Item::Secondary => entry.colour() != 0,
        };
        let uses = self.columns.tagged(entry.item);
        let is_short = 4 * uses.len() <= friends.len();
        let strike = |bits: &mut [u64]| {
            for (option, other) in uses {
                let clashes = !shares || other != entry.tag;
                bits[option as usize / 64] &= !(u64::from(clashes) << (option % 64));
            }
        };
        let is_full = self.spared.len() * friends.len() > 8 * CACHE_WORDS;
        if is_short || is_full && !self.spared.contains_key(&entry) {
            return strike(friends);
        }
        let spared = self.spared.entry(entry).or_insert_with(|| {
            let mut bits = vec![u64::MAX; friends.len()];
            strike(&mut bits);
            runs(&bits)
        });
        for (start, run) in spared {
            for (word, spared) in friends[*start..].iter_mut().zip(run) {
                *word &= *spared;
            }
        }
    }

    /// A primary item's options: the index of the first word that holds any, and the words from there.
    #[inline(always)]
    pub fn column(&mut self, frame: usize, item: usize) -> (usize, &[u64]) {
        if self.stack[frame].columns.keys[item] == VACANT {
            self.make_column(frame, item);
        }
        let frame = &self.stack[frame];
        let (start, end) = frame.spans[item];
        let bits = &frame.columns.bits[item * frame.words..];
        (start as usize, &bits[start as usize..end as usize])
    }

    #[inline(never)]
    fn make_column(&mut self, frame: usize, item: usize) {
        if frame > 0 {
            self.column(frame - 1, item);
        }
        let (above, below) = self.stack.split_at_mut(frame);
        let inner = &mut below[0];
        let column = &mut inner.columns.bits[item * inner.words..][..inner.words];
        if let Some(outer) = above.last() {
            let source = &outer.columns.bits[item * outer.words..];
            pack_bits(self.level, source, &inner.kept, column);
        } else {
            for &option in self.columns.ids(item as ItemId) {
                column[option as usize / 64] |= 1 << (option % 64);
            }
        }
        let end = column
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1);
        let start = column[..end].iter().take_while(|&&word| word == 0).count();
        inner.spans[item] = (start as u32, end as u32);
        inner.columns.keys[item] = 0;
    }
}

#[inline(always)]
pub fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (at, &word) in words.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(64 * at + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}
