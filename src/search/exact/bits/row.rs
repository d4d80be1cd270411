//! One byte for each primary item, in vector registers.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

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
        let (zero, full) = (T::splat(simd, 0), T::splat(simd, u8::MAX));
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
        let (wanted, mut found) = (T::splat(simd, byte), usize::MAX);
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
