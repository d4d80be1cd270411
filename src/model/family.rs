//! The items or options of one name, found by index.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::atoms::Atom;
use super::origin::Extents;
use crate::source::Span;

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Family {
    pub name: String,
    /// How many values an index has, and the REF that settled it.
    pub arity: Option<(usize, Span)>,
    pub read_from: Extents,
    /// The members' indices, end to end.
    indices: Vec<Atom>,
    /// Each member's item or option id.
    ids: Vec<u32>,
    lookup: Lookup,
}

#[derive(Clone, Debug, Default)]
enum Lookup {
    /// The indices have come in rising order, as nested loops give them, so none can repeat.
    #[default]
    Sorted,
    /// Holds members.
    Hashed(HashTable<u32>),
    /// The first atom and the extent of each axis, and an id for each point of that box.
    Dense(Vec<(Atom, u32)>, Vec<u32>),
}

fn hash(index: &[Atom]) -> u64 {
    FxBuildHasher.hash_one(index)
}

#[inline]
fn offset(axes: &[(Atom, u32)], index: &[Atom]) -> Option<usize> {
    let mut offset = 0;
    for (&(first, extent), &atom) in axes.iter().zip(index) {
        let along = atom.wrapping_sub(first);
        if along >= extent {
            return None;
        }
        offset = offset * extent as usize + along as usize;
    }
    Some(offset)
}

impl Family {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.arity.map_or(0, |(width, _)| width)
    }

    #[inline]
    pub fn index(&self, member: usize) -> &[Atom] {
        &self.indices[member * self.width()..][..self.width()]
    }

    /// The members' ids, which increase.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Adds a member without looking for a twin.
    #[inline]
    pub fn push(&mut self, index: &[Atom], id: u32) {
        self.indices.extend_from_slice(index);
        self.ids.push(id);
    }

    /// Adds a member, or gives the id of the one that has this index.
    #[inline]
    pub fn insert(&mut self, index: &[Atom], id: u32) -> Option<u32> {
        let needs_table = match self.lookup {
            Lookup::Sorted => self
                .len()
                .checked_sub(1)
                .is_some_and(|last| self.index(last) >= index),
            Lookup::Hashed(_) => false,
            Lookup::Dense(..) => true,
        };
        if needs_table {
            self.lookup = self.hashed();
        }
        if let Lookup::Hashed(table) = &mut self.lookup {
            let of = |member: u32| &self.indices[member as usize * index.len()..][..index.len()];
            match table.entry(hash(index), |&m| of(m) == index, |&m| hash(of(m))) {
                Entry::Occupied(twin) => return Some(self.ids[*twin.get() as usize]),
                Entry::Vacant(free) => free.insert(self.ids.len() as u32),
            };
        }
        self.push(index, id);
        None
    }

    fn hashed(&self) -> Lookup {
        let mut table = HashTable::with_capacity(self.len());
        let hash_of = |&member: &u32| hash(self.index(member as usize));
        for member in 0..self.len() as u32 {
            table.insert_unique(hash_of(&member), member, hash_of);
        }
        Lookup::Hashed(table)
    }

    fn dense(&self) -> Option<Lookup> {
        let mut axes = Vec::new();
        let mut volume: usize = 1;
        for axis in 0..self.width() {
            let atoms = self.indices.iter().skip(axis).step_by(self.width());
            let first = *atoms.clone().min()?;
            let last = *atoms.max()?;
            axes.push((first, last - first + 1));
            volume = volume.checked_mul((last - first) as usize + 1)?;
        }
        if volume > 8 * self.len() + 64 {
            return None;
        }
        let mut ids = vec![ABSENT; volume];
        for (member, &id) in self.ids.iter().enumerate() {
            ids[offset(&axes, self.index(member))?] = id;
        }
        Some(Lookup::Dense(axes, ids))
    }

    /// Prepares a complete family for many look-ups.
    pub fn seal(&mut self) {
        match (self.dense(), &self.lookup) {
            (Some(dense), _) => self.lookup = dense,
            (None, Lookup::Sorted) => self.lookup = self.hashed(),
            (None, _) => {}
        }
    }

    /// The same, if that takes no hash table.
    pub fn seal_if_compact(&mut self) {
        if let Some(dense) = self.dense() {
            self.lookup = dense;
        }
    }

    #[inline]
    pub fn find(&self, index: &[Atom]) -> Option<u32> {
        if index.len() != self.width() {
            return None;
        }
        match &self.lookup {
            Lookup::Dense(axes, ids) => Some(ids[offset(axes, index)?]).filter(|&id| id != ABSENT),
            _ => self.search(index).map(|member| self.ids[member]),
        }
    }

    fn search(&self, index: &[Atom]) -> Option<usize> {
        if let Lookup::Hashed(table) = &self.lookup {
            let found = table.find(hash(index), |&member| self.index(member as usize) == index);
            return found.map(|&member| member as usize);
        }
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            match self.index(middle).cmp(index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
