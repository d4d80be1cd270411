//! One byte for each primary item, in vector registers.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, u16x32, u64x8};

/// A vector of bytes.
pub trait Bytes<S: Simd>: SimdInt<S, Element = u8> {}
impl<S: Simd, T: SimdInt<S, Element = u8>> Bytes<S> for T {}

#[derive(Clone, Copy)]
pub struct Row<S, T, const N: usize>([T; N], PhantomData<S>);

impl<S: Simd, T: Bytes<S>, const N: usize> Row<S, T, N> {
    #[inline(always)]
    pub fn splat(simd: S, byte: u8) -> Self {
        Self([T::splat(simd, byte); N], PhantomData)
    }

    #[inline(always)]
    pub fn get(&self, item: usize) -> u8 {
        self.0[item / T::LEN].as_slice()[item % T::LEN]
    }

    #[inline(always)]
    pub fn set(&mut self, item: usize, byte: u8) {
        self.0[item / T::LEN].as_mut_slice()[item % T::LEN] = byte;
    }

    /// Sets the 32 items from `first` on, from counts below 2^16 in the order of `place_in_block`.
    #[inline(always)]
    pub fn set_block(&mut self, first: usize, [a, b, c, d]: &[u64x8<S>; 4]) {
        let counts: u16x32<S> = (*a | *b << 16 | *c << 32 | *d << 48).bitcast();
        let (low, high) = counts.split();
        let bytes = low.saturating_narrow(high);
        self.0[first / T::LEN].as_mut_slice()[first % T::LEN..][..32]
            .copy_from_slice(bytes.as_slice());
    }

    /// Saturates.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for at in 0..N {
            self.0[at] = self.0[at].saturating_add(other.0[at]);
        }
    }

    /// Saturates.
    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for at in 0..N {
            self.0[at] = self.0[at].saturating_sub(other.0[at]);
        }
    }

    /// One more than each item's slack: 0 if it cannot be met, and 255 if nothing is missing.
    #[inline(always)]
    pub fn degrees(mut self, simd: S, missing: &Self) -> Self {
        let zero = T::splat(simd, 0);
        let full = T::splat(simd, u8::MAX);
        for at in 0..N {
            let degree = self.0[at].saturating_sub(missing.0[at] + full);
            self.0[at] = missing.0[at].simd_eq(zero).select(full, degree);
        }
        self
    }

    #[inline(always)]
    pub fn least(&self) -> u8 {
        let mut least = self.0[0];
        for at in 1..N {
            least = least.min(self.0[at]);
        }
        least.reduce_min()
    }

    /// The first item that holds `byte`, if any does.
    #[inline(always)]
    pub fn position(&self, simd: S, byte: u8) -> Option<usize> {
        let wanted = T::splat(simd, byte);
        let mut found = usize::MAX;
        for at in (0..N).rev() {
            let equal = self.0[at].simd_eq(wanted).to_bitmask();
            let item = at * T::LEN + equal.trailing_zeros() as usize;
            found = std::hint::select_unpredictable(equal != 0, item, found);
        }
        (found != usize::MAX).then_some(found)
    }

    /// For each vector, a bit for each item whose byte is above `floor`'s.
    #[inline(always)]
    pub fn above(&self, floor: &Self) -> [u64; N] {
        let mut masks = [0; N];
        for (at, mask) in masks.iter_mut().enumerate() {
            *mask = self.0[at].simd_gt(floor.0[at]).to_bitmask();
        }
        masks
    }

    /// The item for a bit of `above`'s masks, laid end to end.
    #[inline(always)]
    pub fn item_of(bit: usize) -> usize {
        bit / 64 * T::LEN + bit % 64
    }
}

/// Where an item's count goes, so that shifts alone put a block's counts in order.
pub fn place_in_block(item: usize) -> usize {
    let quarter = if cfg!(target_endian = "little") {
        item % 4
    } else {
        3 - item % 4
    };
    8 * quarter + item % 32 / 4
}
