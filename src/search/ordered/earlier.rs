//! Spares an option the tests that its other tests imply.
//!
//! Only an option of an earlier bucket can have set a flag. So a flag needs no test if each of them
//! that sets it also sets one that is tested, or covers the bucket's item. A square tests its top row.

use crate::matrix::{ItemId, Matrix, OptionId};

/// The options of the buckets so far.
pub struct Earlier {
    count: usize,
    /// For each item, those that use it, as the words of a bitset that are not zero.
    users: Vec<Vec<(usize, u64)>>,
    /// The flags of the option in hand, with their items.
    pub flags: Vec<(usize, ItemId)>,
    /// Those that its tests so far rule out. All clear between options.
    ruled_out: Vec<u64>,
}

impl Earlier {
    pub fn new(matrix: &Matrix) -> Self {
        Self {
            count: 0,
            users: vec![Vec::new(); matrix.item_count()],
            flags: Vec::new(),
            ruled_out: vec![0; matrix.option_count().div_ceil(64)],
        }
    }

    pub fn add(&mut self, matrix: &Matrix, options: &[OptionId]) {
        for &option in options {
            let word = self.count / 64;
            let bit = 1 << (self.count % 64);
            for &item in matrix.items_of(option) {
                match &mut self.users[item as usize][..] {
                    [.., last] if last.0 == word => last.1 |= bit,
                    _ => self.users[item as usize].push((word, bit)),
                }
            }
            self.count += 1;
        }
    }

    /// Empties `flags`, and gives the bits of those that must be tested.
    pub fn telling_flags(&mut self) -> impl Iterator<Item = usize> {
        self.flags.sort_unstable();
        self.flags.retain(|&(_, item)| {
            let mut others = 0;
            for &(word, users) in &self.users[item as usize] {
                others |= users & !self.ruled_out[word];
                self.ruled_out[word] |= users;
            }
            others != 0
        });
        for &(_, item) in &self.flags {
            let words = self.users[item as usize].iter();
            words.for_each(|&(word, _)| self.ruled_out[word] = 0);
        }
        self.flags.drain(..).map(|(bit, _)| bit)
    }
}
