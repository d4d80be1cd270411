//! Gives each item its bits in the state of a search in a fixed order.
//!
//! An option lies in the bucket of its first exactly-once item, so an item matters only until the
//! last bucket that uses it. Items are laid on a tape in that order, and the state is a window that
//! slides along it. Items that matter for long, such as pieces, are tallied beside the window.

use std::cmp::Reverse;

use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId};

/// A step's moves are the bits of a word. The last is kept for passing on to the bucket's next step.
pub const OPTIONS_PER_STEP: usize = 63;
/// An item is tallied, if there is room, where it matters for more than one part in so many.
const LONG_LIFE_PARTS: usize = 2;

/// The words of a state: those of the window, and then those of the tallies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub window: usize,
    pub words: usize,
}

const SHAPES: [(usize, usize); 4] = [(1, 2), (2, 3), (3, 4), (6, 8)];

/// The weight taken on an item. It lies within one byte.
#[derive(Clone, Copy)]
pub struct Tally {
    pub bit: usize,
    pub width: usize,
    pub min: u64,
    pub max: u64,
    /// The last bucket that adds to it.
    pub last: usize,
}

#[derive(Clone)]
pub enum Field {
    /// Bits of the tape that any use sets. A bucket's own item has one for each of its steps.
    Flag {
        bit: usize,
        width: usize,
    },
    /// A bit of the tape for each colour, where 0 stands for a use with none.
    Colours {
        bit: usize,
        palette: Vec<u32>,
    },
    Tally(Tally),
}

pub struct Bucket {
    /// Where its item lies on the tape.
    pub bit: usize,
    pub options: Vec<OptionId>,
}

pub struct Layout {
    pub shape: Shape,
    pub buckets: Vec<Bucket>,
    pub fields: Vec<Field>,
    /// For each bit of the tape, whether the search stops there if it is clear.
    pub stops: Vec<bool>,
}

/// What an item needs of a state.
struct Need {
    /// The first bucket that uses it, and the last.
    first: usize,
    last: usize,
    /// The steps of its own bucket.
    steps: usize,
    /// Empty unless some use has a colour.
    palette: Vec<u32>,
    min: u64,
    max: u64,
}

impl Need {
    fn is_flag(&self) -> bool {
        self.max == 1 && self.min <= 1 && self.palette.is_empty()
    }

    fn must_be_tallied(&self) -> bool {
        !self.is_flag() && self.palette.is_empty()
    }
}

impl Layout {
    /// `None` if some option has no exactly-once item, or if no shape holds the state.
    pub fn new(matrix: &Matrix, columns: &Lists, order: &[ItemId]) -> Option<Self> {
        let mut homes = vec![usize::MAX; matrix.option_count()];
        let mut buckets = Vec::new();
        for &item in order {
            let options = columns.ids(item).iter().copied();
            let own = Vec::from_iter(options.filter(|&it| homes[it as usize] == usize::MAX));
            if matrix.item(item) == Item::EXACTLY_ONCE && !own.is_empty() {
                own.iter()
                    .for_each(|&it| homes[it as usize] = buckets.len());
                buckets.push((item, own));
            }
        }
        if homes.contains(&usize::MAX) {
            return None;
        }
        let items = 0..matrix.item_count() as ItemId;
        let mut needs = Vec::from_iter(items.map(|item| need(matrix, columns, item, &homes)));
        for (item, options) in &buckets {
            needs[*item as usize].steps = options.len().div_ceil(OPTIONS_PER_STEP);
        }
        let fitting = |(window, words)| Self::in_shape(Shape { window, words }, &needs, &buckets);
        SHAPES.into_iter().find_map(fitting)
    }

    fn in_shape(shape: Shape, needs: &[Need], buckets: &[(ItemId, Vec<OptionId>)]) -> Option<Self> {
        let mut fields = tallies(shape, needs, buckets.len())?;
        let mut on_tape = Vec::from_iter((0..needs.len()).filter(|&item| fields[item].is_none()));
        on_tape.sort_by_key(|&item| (needs[item].last, needs[item].steps == 0));
        let mut starts = vec![0; buckets.len().max(1)];
        let mut stops = Vec::new();
        for item in on_tape {
            let need = &needs[item];
            let bit = stops.len();
            let width = need.steps.max(need.palette.len()).max(1);
            if need.steps > 0 {
                starts[need.last] = bit;
            }
            if bit + width > starts[need.first] + 64 * shape.window {
                return None;
            }
            stops.resize(bit + width, need.min > 0);
            let palette = need.palette.clone();
            fields[item] = Some(match palette.is_empty() {
                true => Field::Flag { bit, width },
                false => Field::Colours { bit, palette },
            });
        }
        let buckets = buckets
            .iter()
            .zip(starts)
            .map(|((_, options), bit)| Bucket {
                bit,
                options: options.clone(),
            });
        Some(Self {
            shape,
            buckets: buckets.collect(),
            fields: fields.into_iter().flatten().collect(),
            stops,
        })
    }
}

/// `homes` has each option's bucket.
fn need(matrix: &Matrix, columns: &Lists, item: ItemId, homes: &[usize]) -> Need {
    let buckets = columns.ids(item).iter().map(|&it| homes[it as usize]);
    let tags = columns.tagged(item).map(|(_, tag)| tag);
    let mut palette = Vec::new();
    let (min, max) = match matrix.item(item) {
        Item::Primary { min, max: 1 } => (min, 1),
        Item::Primary { min, max } => (min, max.min(tags.map(|tag| tag.weight()).sum())),
        Item::Secondary => {
            palette.extend(tags.map(|tag| tag.colour()));
            palette.sort_unstable();
            palette.dedup();
            (0, 1)
        }
    };
    if palette == [0] {
        palette.clear();
    }
    Need {
        first: buckets.clone().min().unwrap_or(0),
        last: buckets.max().unwrap_or(0),
        steps: 0,
        palette,
        min,
        max,
    }
}

/// The fields of the items that are tallied. `None` if there is no room for all that must be.
fn tallies(shape: Shape, needs: &[Need], buckets: usize) -> Option<Vec<Option<Field>>> {
    let life = |need: &Need| need.last - need.first;
    let lives_long = |need: &Need| LONG_LIFE_PARTS * life(need) > buckets;
    let mut wanted = Vec::from_iter(needs.iter().enumerate().filter(|(_, need)| {
        need.must_be_tallied() || need.is_flag() && need.steps == 0 && lives_long(need)
    }));
    wanted.sort_by_key(|(_, need)| (!need.must_be_tallied(), Reverse(life(need))));
    let mut fields = vec![None; needs.len()];
    let mut filled = vec![0; 8 * (shape.words - shape.window)];
    for (item, need) in wanted {
        let width = need.max.max(1).ilog2() as usize + 1;
        match filled.iter().position(|bits| bits + width <= 8) {
            Some(byte) => {
                fields[item] = Some(Field::Tally(Tally {
                    bit: 64 * shape.window + 8 * byte + filled[byte],
                    width,
                    min: need.min,
                    max: need.max,
                    last: need.last,
                }));
                filled[byte] += width;
            }
            None if need.must_be_tallied() => return None,
            None => break,
        }
    }
    Some(fields)
}
