//! Slices stored once each, so that equal ones have equal ids.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::ops::Index;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice<T>(u32, PhantomData<T>);

#[derive(Clone, Debug)]
pub struct Slices<T> {
    elements: Vec<T>,
    /// Where each slice starts, and then where the last ends.
    starts: Vec<usize>,
    ids: HashTable<u32>,
}

impl<T> Default for Slices<T> {
    fn default() -> Self {
        Self {
            elements: Vec::new(),
            starts: vec![0],
            ids: HashTable::new(),
        }
    }
}

impl<T: Copy + Eq + Hash> Slices<T> {
    pub fn add(&mut self, slice: &[T]) -> Slice<T> {
        let stored =
            |id: u32| &self.elements[self.starts[id as usize]..self.starts[id as usize + 1]];
        let hash = |slice: &[T]| FxBuildHasher.hash_one(slice);
        let is_same = |&id: &u32| stored(id) == slice;
        let id = match self.ids.entry(hash(slice), is_same, |&id| hash(stored(id))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(free) => {
                let id = self.starts.len() as u32 - 1;
                free.insert(id);
                self.elements.extend_from_slice(slice);
                self.starts.push(self.elements.len());
                id
            }
        };
        Slice(id, PhantomData)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.elements[..]) + size_of_val(&self.starts[..]) + self.ids.allocation_size()
    }
}

impl<T> Index<Slice<T>> for Slices<T> {
    type Output = [T];

    #[inline]
    fn index(&self, Slice(id, _): Slice<T>) -> &[T] {
        &self.elements[self.starts[id as usize]..self.starts[id as usize + 1]]
    }
}
