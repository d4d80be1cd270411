//! The engine for items that are each covered exactly once and have at most 16 options.
//!
//! Each primary item is a lane of 8 or 16 bits, with one for each of its options. Taking an option
//! is an AND with its mask, and one pass over the lanes finds every dead end and forced option.

mod board;
mod engine;
mod layout;
mod series;

use fearless_simd::{Simd, u8x32, u16x32};

use super::cpu::with_simd;
use super::tree::{Handover, Slice, Step};
use crate::control::Work;
use crate::matrix::{Item, Matrix, OptionId};
use crate::search::Cpu;
use board::BLOCK;
use engine::Engine;
use layout::Layout;
pub use series::Series;

pub const MOST_ITEMS: usize = 1024;
const LANE_BITS: usize = 16;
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

/// Searches until the fuel runs out, and then returns the path it was on.
pub fn search(matrix: &Matrix, cpu: Cpu, from: &Handover, slice: &mut Slice) -> Option<Vec<Step>> {
    let layout = Layout::new(matrix);
    let size = Size::of(&layout);
    let start = Start {
        lane: Some(from.item as usize),
        taken: &from.rest.taken,
        options: &from.rest.options,
        work_per_take: size.work_per_take(),
    };
    let mut engine = size.engine(cpu);
    engine.load(&layout);
    (!engine.walk(&start, slice)).then(|| engine.path())
}

/// How a walk starts, and what it reports.
struct Start<'a> {
    /// The lane that the root branches on, whatever its length.
    lane: Option<usize>,
    /// A cover is reported as these options, and the ids that its own have in `options`.
    taken: &'a [OptionId],
    options: &'a [OptionId],
    work_per_take: Work,
}

/// The engine, for one size and CPU level.
trait Lanes: Send {
    /// Builds the masks, and makes the whole layout the root.
    fn load(&mut self, layout: &Layout);

    /// Makes the root the node that holds `taken` and none of `left`, and adds what that forces to
    /// `taken`. False at a dead end.
    fn settle(&mut self, layout: &Layout, taken: &mut Vec<OptionId>, left: &[OptionId]) -> bool;

    /// Writes the live options of each lane at the root, or none if it is covered.
    fn live(&self, lanes: &mut [u16]);

    /// Walks the tree below the root. False if the fuel ran out.
    fn walk(&mut self, start: &Start, slice: &mut Slice) -> bool;

    /// Where the fuel ran out.
    fn path(&self) -> Vec<Step>;
}

/// How many blocks of lanes an engine has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Size {
    Narrow(usize),
    Wide(usize),
}

impl Size {
    fn of(layout: &Layout) -> Self {
        let is_narrow = layout.lengths.iter().all(|&length| length <= 8);
        match layout.lengths.len().div_ceil(BLOCK) {
            0..=1 => Self::Wide(1),
            2 => Self::Wide(2),
            blocks @ 3..=16 if is_narrow => Self::Narrow(blocks.next_power_of_two()),
            blocks @ 3..=8 => Self::Wide(blocks.next_power_of_two()),
            9..=11 => Self::Wide(11),
            12..=20 => Self::Wide(20),
            _ => Self::Wide(32),
        }
    }

    fn work_per_take(self) -> Work {
        let half_blocks = match self {
            Self::Narrow(blocks) => blocks,
            Self::Wide(blocks) => 2 * blocks,
        };
        4 + 3 * half_blocks as Work / 4
    }

    fn engine(self, cpu: Cpu) -> Box<dyn Lanes> {
        with_simd!(cpu, simd => self.engine_with(simd))
    }

    fn engine_with<S: Simd>(self, simd: S) -> Box<dyn Lanes> {
        match self {
            Self::Narrow(4) => Engine::<S, u8x32<S>, 4>::boxed(simd),
            Self::Narrow(8) => Engine::<S, u8x32<S>, 8>::boxed(simd),
            Self::Narrow(_) => Engine::<S, u8x32<S>, 16>::boxed(simd),
            Self::Wide(1) => Engine::<S, u16x32<S>, 1>::boxed(simd),
            Self::Wide(2) => Engine::<S, u16x32<S>, 2>::boxed(simd),
            Self::Wide(4) => Engine::<S, u16x32<S>, 4>::boxed(simd),
            Self::Wide(8) => Engine::<S, u16x32<S>, 8>::boxed(simd),
            Self::Wide(11) => Engine::<S, u16x32<S>, 11>::boxed(simd),
            Self::Wide(20) => Engine::<S, u16x32<S>, 20>::boxed(simd),
            Self::Wide(_) => Engine::<S, u16x32<S>, 32>::boxed(simd),
        }
    }
}
