//! Stored lists, which hash their elements once they are searched often.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, Ordering};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use super::{Bulk, Held, Value};

/// Up to this length a scan beats hashing.
const SHORT: usize = 8;
/// A longer list is scanned this many times before it is hashed.
const SCANS: u16 = 3;

type Places = HashTable<u32>;

#[derive(Debug)]
pub struct List {
    values: Box<[Value]>,
    bulk: Bulk,
    scans: AtomicU16,
    places: OnceLock<Box<Places>>,
    _held: Held,
}

#[inline(always)]
fn hash(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

fn entry<'a>(places: &'a mut Places, values: &[Value], value: &Value) -> Entry<'a, u32> {
    places.entry(
        hash(value),
        |&place| values[place as usize] == *value,
        |&place| hash(&values[place as usize]),
    )
}

fn first_places(values: &[Value]) -> Places {
    let mut places = Places::with_capacity(values.len());
    for (place, value) in values.iter().enumerate() {
        entry(&mut places, values, value).or_insert(place as u32);
    }
    places
}

#[inline]
fn find(places: Option<&Places>, values: &[Value], value: &Value) -> Option<usize> {
    match (places, value) {
        (None, Value::Text(text)) => {
            (values.iter()).position(|known| matches!(known, Value::Text(known) if known == text))
        }
        (None, _) => values.iter().position(|known| known == value),
        (Some(places), _) => places
            .find(hash(value), |&place| values[place as usize] == *value)
            .map(|&place| place as usize),
    }
}

impl List {
    pub fn new(values: Vec<Value>) -> Self {
        let mut held = Held::of(&values);
        held.grow(size_of::<Self>().div_ceil(size_of::<Value>()));
        Self {
            _held: held,
            bulk: Bulk::around(&values),
            values: values.into(),
            scans: AtomicU16::new(0),
            places: OnceLock::new(),
        }
    }

    pub(super) fn bulk(&self) -> Bulk {
        self.bulk
    }

    /// The first place of a value.
    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        let hashed = self.len() > SHORT
            && (self.places.get().is_some() || self.scans.fetch_add(1, Ordering::Relaxed) >= SCANS);
        let places = hashed.then(|| &**self.places.get_or_init(|| first_places(self).into()));
        find(places, self, value)
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.values
    }
}

/// Gathers values without repeats, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Distinct {
    values: Vec<Value>,
    /// Empty while the list is short.
    places: Places,
    held: Held,
}

impl Distinct {
    /// The value's place, and whether it is new.
    #[inline]
    pub fn insert(&mut self, value: &Value) -> (usize, bool) {
        match self.position(value) {
            Some(place) => (place, false),
            None => (self.push(value), true),
        }
    }

    fn push(&mut self, value: &Value) -> usize {
        let next = self.values.len();
        self.values.push(value.clone());
        if next == SHORT {
            self.places = first_places(&self.values);
        } else if next > SHORT {
            let hash_of = |&place: &u32| hash(&self.values[place as usize]);
            self.places.insert_unique(hash(value), next as u32, hash_of);
            self.held.grow(1);
        }
        next
    }

    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        let places = (!self.places.is_empty()).then_some(&self.places);
        find(places, &self.values, value)
    }
}

impl Deref for Distinct {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl From<Distinct> for List {
    fn from(distinct: Distinct) -> Self {
        let mut list = Self::new(distinct.values);
        if !distinct.places.is_empty() {
            list.places = Box::new(distinct.places).into();
        }
        list
    }
}
