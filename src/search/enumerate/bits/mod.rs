//! The bit-parallel engine, for up to 512 primary items.
//!
//! The live options are a bitset, so taking one is an AND and nothing is ever undone. Each option
//! is also a row of bytes, one for each item: adding up the live rows, or subtracting the killed
//! ones, gives every item's supply at once. Where many are live, a table of the columns and vector
//! population counts give it sooner.

mod frames;
mod row;
mod search;

use fearless_simd::{Simd, u8x32, u8x64};

pub use frames::each_bit;

use super::cpu::with_simd;
use super::tree::{Handover, Slice, Step};
use crate::matrix::{Item, Matrix, UNBOUNDED};
use crate::search::Cpu;

pub const MOST_OPTIONS: usize = 1 << 17;
const MOST_ITEMS: usize = 512;
/// Floors, ceilings and weights stay below this, so that a saturated byte still means "plenty".
const PLENTY: u8 = 128;
/// A path from the root holds no more words of bitsets than this.
const MOST_PATH_WORDS: u64 = 1 << 22;

fn primary_items(matrix: &Matrix) -> usize {
    matrix
        .items()
        .iter()
        .filter(|item| item.is_primary())
        .count()
}

/// Whether the engine can take a matrix whose primary items come first.
pub fn suits(matrix: &Matrix) -> bool {
    let items = primary_items(matrix);
    let options = matrix.option_count() as u64;
    let is_small = |weight: u64| weight < PLENTY.into();
    let mut depth = 0u64;
    let mut has_spares = false;
    for &item in matrix.items() {
        if let Item::Primary { min, max } = item {
            if !is_small(min) || max != UNBOUNDED && !is_small(max) {
                return false;
            }
            depth += min;
            has_spares |= min != max;
        }
    }
    for option in matrix.options() {
        let mut primary = matrix
            .entries(option)
            .filter(|entry| (entry.item as usize) < items);
        has_spares |= primary.clone().next().is_none();
        if !matrix.is_plain() && !primary.all(|entry| is_small(entry.weight())) {
            return false;
        }
    }
    let depth = if has_spares { options } else { depth };
    items <= MOST_ITEMS && depth * (options / 64 + items as u64 / 4) <= MOST_PATH_WORDS
}

/// Searches until the fuel runs out, and then returns the path it was on.
pub fn search(matrix: &Matrix, cpu: Cpu, from: &Handover, slice: &mut Slice) -> Option<Vec<Step>> {
    with_simd!(cpu, simd => search_with(simd, matrix, from, slice))
}

fn search_with<S: Simd>(
    simd: S,
    matrix: &Matrix,
    from: &Handover,
    slice: &mut Slice,
) -> Option<Vec<Step>> {
    let run = match primary_items(matrix) {
        0..=32 => search::run::<S, u8x32<S>, 1>,
        33..=64 => search::run::<S, u8x64<S>, 1>,
        65..=96 => search::run::<S, u8x32<S>, 3>,
        97..=128 => search::run::<S, u8x64<S>, 2>,
        129..=192 => search::run::<S, u8x64<S>, 3>,
        193..=320 => search::run::<S, u8x64<S>, 5>,
        _ => search::run::<S, u8x64<S>, 8>,
    };
    run(simd, matrix, from, slice)
}
