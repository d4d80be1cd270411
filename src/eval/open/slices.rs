//! Things stored once each, so that equal ones have equal ids.

use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Index;

use rustc_hash::FxBuildHasher;

use crate::value::open::{Condition, Term};

const NONE: u32 = u32::MAX;
const FEWEST_BUCKETS: usize = 61;

/// Numbers the things that are stored elsewhere, and finds them again.
///
/// A loop makes one shape at place after place. So a hash is that of the shape plus the place, and
/// the loop walks through the buckets in step, where a scrambled hash would miss the cache each
/// time. Buckets are chained, which such runs do not harm.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    /// The newest id in each bucket. Their number is odd, so that even strides reach them all.
    heads: Vec<u32>,
    /// For each id, its hash and the next id in its bucket.
    links: Vec<(u32, u32)>,
}

impl Ids {
    /// The id that `is_same`, or else the next one, which is then recorded.
    #[inline]
    pub fn find_or_add(&mut self, hash: u32, is_same: impl Fn(u32) -> bool) -> u32 {
        if self.links.len() >= self.heads.len() {
            self.grow();
        }
        let bucket = (hash % self.heads.len() as u32) as usize;
        let mut id = self.heads[bucket];
        while id != NONE {
            let (own, next) = self.links[id as usize];
            if own == hash && is_same(id) {
                return id;
            }
            id = next;
        }
        let id = self.links.len() as u32;
        let next = std::mem::replace(&mut self.heads[bucket], id);
        self.links.push((hash, next));
        id
    }

    #[cold]
    fn grow(&mut self) {
        let buckets = (4 * self.links.len()).clamp(FEWEST_BUCKETS, NONE as usize) | 1;
        self.heads = vec![NONE; buckets];
        for (id, (hash, next)) in (0..).zip(&mut self.links) {
            *next = std::mem::replace(&mut self.heads[(*hash % buckets as u32) as usize], id);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + size_of_val(&self.links[..])
    }
}

/// The hash of a shape at a place.
#[inline]
pub fn placed(shape: impl Hash, place: u32) -> u32 {
    (FxBuildHasher.hash_one(shape) as u32).wrapping_add(place)
}

/// What a slice can be made of.
pub trait Element: Copy + Eq + Hash {
    fn hash_of(slice: &[Self]) -> u32 {
        placed(slice, 0)
    }
}

impl Element for i64 {}

impl Element for Term {
    #[inline]
    fn hash_of(terms: &[Self]) -> u32 {
        Condition::hash_all(terms.iter().map(|term| term.holds()))
    }
}

impl Element for Condition {
    #[inline]
    fn hash_of(conditions: &[Self]) -> u32 {
        Self::hash_all(conditions.iter().copied())
    }
}

impl Condition {
    /// The place is the first term, and the shape is how far each condition lies from it.
    #[inline]
    fn hash_all(conditions: impl Iterator<Item = Self> + Clone) -> u32 {
        let first = conditions.clone().next().unwrap_or(Self::TRUE).term();
        let mut shape = FxBuildHasher.build_hasher();
        conditions.for_each(|own| shape.write_u32(own.0.wrapping_sub(first.holds().0)));
        (shape.finish() as u32).wrapping_add(first.0)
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

impl<T> Slice<T> {
    /// They count up from 0 in the order of adding.
    pub fn id(self) -> u32 {
        self.0
    }
}

impl<T: Element> Slices<T> {
    #[inline]
    pub fn add(&mut self, slice: &[T]) -> Slice<T> {
        let stored =
            |id: u32| &self.elements[self.starts[id as usize]..self.starts[id as usize + 1]];
        let next = self.starts.len() as u32 - 1;
        let id = self
            .ids
            .find_or_add(T::hash_of(slice), |id| stored(id) == slice);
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
