//! The ways to count what the live options offer each item, and the choice of an item from that.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::{Choice, Search};
use crate::search::enumerate::bits::PLENTY;
use crate::search::enumerate::bits::frames::{BLOCK, each_bit};
use crate::search::enumerate::bits::row::{Bytes, Row};

impl<S: Simd, T: Bytes<S>, const N: usize> Search<'_, S, T, N> {
    /// Makes the frame's table once it would have saved what it costs.
    #[inline(always)]
    pub(super) fn has_table(&mut self, frame: usize, saving: usize) -> bool {
        let own = &mut self.frames.stack[frame];
        if own.table.is_empty() {
            own.regret = own.regret.saturating_add(saving);
            if own.words > 512 || own.regret < self.table_costs.1 * own.ids.len() {
                return false;
            }
            self.frames.make_table(frame);
        }
        true
    }

    /// Counts a block of items against each word of `live`.
    #[inline(always)]
    pub(super) fn by_table(&self, frame: usize, live: &[u64]) -> Row<S, T, N> {
        let mut supply = Row::splat(self.simd, 0);
        for (block, columns) in self.frames.stack[frame]
            .table
            .chunks_exact(live.len())
            .enumerate()
        {
            let mut counts = [u64x8::splat(self.simd, 0); BLOCK / 8];
            for (columns, &word) in columns.iter().zip(live) {
                let word = u64x8::splat(self.simd, word);
                for (counts, columns) in counts.iter_mut().zip(columns.0.chunks_exact(8)) {
                    *counts += (u64x8::from_slice(self.simd, columns) & word).count_ones();
                }
            }
            supply.set_block(block * BLOCK, &counts);
        }
        supply
    }

    #[inline(always)]
    pub(super) fn sum_of_live(&self, frame: usize, live: &[u64]) -> Row<S, T, N> {
        let ids = &self.frames.stack[frame].ids[..];
        let mut supply = Row::splat(self.simd, 0);
        let rows = &self.rows[..];
        each_bit(
            live,
            #[inline(always)]
            |option| supply.add(&rows[ids[option] as usize]),
        );
        supply
    }

    #[inline(always)]
    pub(super) fn less_killed(
        &self,
        mut supply: Row<S, T, N>,
        frame: usize,
        outer: &[u64],
        live: &[u64],
    ) -> Row<S, T, N> {
        let ids = &self.frames.stack[frame].ids[..];
        let rows = &self.rows[..];
        for (at, (outer, live)) in outer.iter().zip(live).enumerate() {
            each_bit(
                &[outer ^ live],
                #[inline(always)]
                |bit| supply.subtract(&rows[ids[64 * at + bit] as usize]),
            );
        }
        supply
    }

    /// `None` if every open item has so much supply that its byte may have saturated.
    #[inline(always)]
    pub(super) fn choose_by_rows(
        &self,
        supply: &Row<S, T, N>,
        missing: &Row<S, T, N>,
    ) -> Option<Choice> {
        let degrees = supply.degrees(self.simd, missing);
        match degrees.least() {
            0 => Some(Choice::Dead),
            PLENTY.. => None,
            degree => Some(Choice::Branch {
                item: degrees.position(self.simd, degree)?,
                slack: i32::from(degree) - 1,
            }),
        }
    }

    #[inline(always)]
    pub(super) fn choose_by_columns(
        &mut self,
        frame: usize,
        live: &[u64],
        missing: &Row<S, T, N>,
    ) -> Choice {
        let mut best = (i32::MAX, 0);
        for (at, mut open) in missing
            .above(&Row::splat(self.simd, 0))
            .into_iter()
            .enumerate()
        {
            while open != 0 {
                let item = at * T::LEN + open.trailing_zeros() as usize;
                open &= open - 1;
                let slack = self.supply_of(frame, live, item) - i32::from(missing.get(item));
                if slack < 0 {
                    return Choice::Dead;
                }
                best = std::hint::select_unpredictable(slack < best.0, (slack, item), best);
            }
        }
        match best {
            (i32::MAX, _) => Choice::NoneOpen,
            (slack, item) => Choice::Branch { item, slack },
        }
    }

    #[inline(always)]
    pub(super) fn supply_of(&mut self, frame: usize, live: &[u64], item: usize) -> i32 {
        let mut supply = 0;
        if self.heaviest > 1 {
            let frame = &self.frames.stack[frame];
            each_bit(&live[..frame.words], |option| {
                supply += u32::from(self.rows[frame.ids[option] as usize].get(item));
            });
        } else {
            let (start, column) = self.frames.column(frame, item);
            for (column, live) in column.iter().zip(&live[start..]) {
                supply += (column & live).count_ones();
            }
        }
        supply as i32
    }
}
