//! Each item's slack, kept so that the least is quick to find among millions.

use crate::matrix::ItemId;

/// The margin of an open item that needs every option it has. Less than this is a dead end.
pub const TIGHT: u64 = 1 << 62;
/// Margins from here up belong to items that need nothing more.
pub const CLOSED: u64 = 1 << 63;

const FAN: usize = 64;
/// A cached minimum that must be worked out again.
const STALE: u64 = 0;

/// Margins, with the minima of blocks of them and of groups of blocks.
#[derive(Clone, Debug)]
pub struct Margins {
    values: Vec<u64>,
    blocks: Vec<u64>,
    groups: Vec<u64>,
}

impl Margins {
    pub fn new(values: Vec<u64>) -> Self {
        Self {
            blocks: vec![STALE; values.len().div_ceil(FAN)],
            groups: vec![STALE; values.len().div_ceil(FAN * FAN)],
            values,
        }
    }

    pub fn values(&self) -> &[u64] {
        &self.values
    }

    #[inline]
    pub fn get(&self, item: ItemId) -> u64 {
        self.values[item as usize]
    }

    /// Adds with wrapping, and returns the new margin.
    #[inline]
    pub fn add(&mut self, item: ItemId, change: u64) -> u64 {
        let item = item as usize;
        self.blocks[item / FAN] = STALE;
        self.groups[item / (FAN * FAN)] = STALE;
        self.values[item] = self.values[item].wrapping_add(change);
        self.values[item]
    }

    /// The first open item of least margin, given that none is tight. Adds its effort to `work`.
    pub fn least(&mut self, work: &mut u64) -> Option<ItemId> {
        let mut best = (CLOSED, 0);
        *work += self.groups.len() as u64 / 2;
        for group in 0..self.groups.len() {
            let least = match self.groups[group] {
                STALE => self.refresh(group, work),
                known => known,
            };
            best = best.min((least, group));
            if least == TIGHT + 1 {
                break;
            }
        }
        let (least, group) = best;
        let find = |values: &[u64], at: usize| {
            let offset = values[at * FAN..].iter().position(|&value| value == least);
            offset.map(|offset| at * FAN + offset)
        };
        let block = find(&self.blocks, group).filter(|_| least < CLOSED)?;
        find(&self.values, block).map(|item| item as ItemId)
    }

    /// The least margin in a group. Stops early at one that cannot be beaten.
    fn refresh(&mut self, group: usize, work: &mut u64) -> u64 {
        let mut least = CLOSED;
        for block in group * FAN..self.blocks.len().min((group + 1) * FAN) {
            if self.blocks[block] == STALE {
                let values = self.values[block * FAN..].iter().take(FAN);
                self.blocks[block] = values.fold(CLOSED, |least, &value| least.min(value));
                *work += FAN as u64 / 2;
            }
            least = least.min(self.blocks[block]);
            if least == TIGHT + 1 {
                return least;
            }
        }
        self.groups[group] = least;
        least
    }
}
