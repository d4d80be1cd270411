//! Things stored once each, so that equal ones have equal ids.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Finds the id of something that is stored elsewhere. Each id is kept with its hash, so that
/// growing the table does not touch what is stored, which is mostly out of the cache.
#[derive(Clone, Debug, Default)]
pub struct Ids(HashTable<(u32, u32)>);

impl Ids {
    /// The id that `is_same`, or else `next`, which is then recorded.
    #[inline]
    pub fn find_or(&mut self, key: impl Hash, is_same: impl Fn(u32) -> bool, next: u32) -> u32 {
        // The table takes its place from the low bits, and its tag from the high ones.
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(key) as u32;
        let matches = |&(id, own): &(u32, u32)| own == hash && is_same(id);
        let entry = self
            .0
            .entry(widened(hash), matches, |&(_, own)| widened(own));
        entry.or_insert((next, hash)).get().0
    }

    pub fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice<T>(u32, PhantomData<T>);

#[derive(Clone, Debug)]
pub struct Slices<T> {
    elements: Vec<T>,
    /// Where each slice starts, and then where the last ends.
    starts: Vec<usize>,
    ids: Ids,
}

impl<T> Default for Slices<T> {
    fn default() -> Self {
        Self {
            elements: Vec::new(),
            starts: vec![0],
            ids: Ids::default(),
        }
    }
}

impl<T: Copy + Eq + Hash> Slices<T> {
    pub fn add(&mut self, slice: &[T]) -> Slice<T> {
        let stored =
            |id: u32| &self.elements[self.starts[id as usize]..self.starts[id as usize + 1]];
        let next = self.starts.len() as u32 - 1;
        let id = self.ids.find_or(slice, |id| stored(id) == slice, next);
        if id == next {
            self.elements.extend_from_slice(slice);
            self.starts.push(self.elements.len());
        }
        Slice(id, PhantomData)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.elements[..]) + size_of_val(&self.starts[..]) + self.ids.bytes()
    }
}

impl<T> Index<Slice<T>> for Slices<T> {
    type Output = [T];

    #[inline]
    fn index(&self, Slice(id, _): Slice<T>) -> &[T] {
        &self.elements[self.starts[id as usize]..self.starts[id as usize + 1]]
    }
}
