//! The lanes of all the items, in vector registers.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::LANE_BITS;
use super::layout::split;

pub const BLOCK: usize = 32;

/// A byte, or 16 bits.
pub trait Lane: Copy + Into<u16> {
    fn low_bits(bits: u16) -> Self;
}

impl Lane for u8 {
    #[inline(always)]
    fn low_bits(bits: u16) -> Self {
        bits as u8
    }
}

impl Lane for u16 {
    #[inline(always)]
    fn low_bits(bits: u16) -> Self {
        bits
    }
}

/// A vector of `BLOCK` lanes.
pub trait Block<S: Simd>: SimdInt<S, Element: Lane> {}
impl<S: Simd, T: SimdInt<S, Element: Lane>> Block<S> for T {}

/// A state, or an option's mask. A covered item keeps the bit of the option that covered it.
#[derive(Clone, Copy)]
pub struct Board<S, T, const N: usize> {
    lanes: [T; N],
    /// A bit for each item that is still to be covered.
    pub open: [u32; N],
    simd: PhantomData<S>,
}

#[inline(always)]
fn splat<S: Simd, T: Block<S>>(simd: S, bits: u16) -> T {
    T::splat(simd, Lane::low_bits(bits))
}

impl<S: Simd, T: Block<S>, const N: usize> Board<S, T, N> {
    /// The mask that changes nothing.
    #[inline(always)]
    pub fn full(simd: S) -> Self {
        Self {
            lanes: [splat(simd, u16::MAX); N],
            open: [u32::MAX; N],
            simd: PhantomData,
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> u16 {
        self.lanes[lane / BLOCK].as_slice()[lane % BLOCK].into()
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, bits: u16) {
        self.lanes[lane / BLOCK].as_mut_slice()[lane % BLOCK] = Lane::low_bits(bits);
    }

    /// Writes each lane, or 0 if it is covered.
    pub fn write_live(&self, live: &mut [u16]) {
        for ((live, lanes), open) in live.chunks_mut(BLOCK).zip(&self.lanes).zip(self.open) {
            for (at, (live, &lane)) in live.iter_mut().zip(lanes.as_slice()).enumerate() {
                *live = lane.into() * (open >> at & 1) as u16;
            }
        }
    }

    #[inline(always)]
    pub fn close(&mut self, lane: usize) {
        self.open[lane / BLOCK] &= !(1 << (lane % BLOCK));
    }

    #[inline(always)]
    pub fn strike(&mut self, places: &[u32]) {
        for &place in places {
            let (lane, bit) = split(place);
            self.set_lane(lane, self.lane(lane) & !bit);
        }
    }

    #[inline(always)]
    pub fn restore(&mut self, places: &[u32]) {
        for &place in places {
            let (lane, bit) = split(place);
            self.set_lane(lane, self.lane(lane) | bit);
        }
    }

    /// An assignment would call `memcpy`, and take the vectors out of their registers.
    #[inline(always)]
    pub fn store(&mut self, board: &Self) {
        for block in 0..N {
            self.lanes[block] = board.lanes[block];
        }
        self.open = board.open;
    }

    #[inline(always)]
    pub fn and(&self, mask: &Self) -> Self {
        let mut joint = Self::full(self.lanes[0].token());
        joint.apply(self);
        joint.apply(mask);
        joint
    }

    #[inline(always)]
    pub fn apply(&mut self, mask: &Self) {
        for block in 0..N {
            self.lanes[block] &= mask.lanes[block];
        }
        for block in 0..N {
            self.open[block] &= mask.open[block];
        }
    }

    #[inline(always)]
    pub fn is_dead(&self, simd: S) -> bool {
        let mut least = self.lanes[0];
        for block in 1..N {
            least = least.min(self.lanes[block]);
        }
        least.simd_eq(splat::<S, T>(simd, 0)).any_true()
    }

    /// The open lanes of a block that have one option.
    #[inline(always)]
    pub fn forced(&self, simd: S, block: usize) -> u32 {
        let lanes = self.lanes[block];
        let others = lanes & (lanes - splat::<S, T>(simd, 1));
        others.simd_eq(splat::<S, T>(simd, 0)).to_bitmask() as u32 & self.open[block]
    }

    /// The first open lane with fewest options, given that each has at least two.
    #[inline(always)]
    pub fn branch_lane(&self, simd: S) -> Option<usize> {
        if self.open == [0; N] {
            return None;
        }
        let zero: T = splat(simd, 0);
        let one: T = splat(simd, 1);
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
