//! Sparse lists, stored end to end: a matrix by option or by item, or a pile of covers.

/// What an entry says beside its id: a weight on a primary item, or a colour on a secondary one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tag(u64);

impl Tag {
    /// A weight of 1, or no colour.
    pub const PLAIN: Self = Self(0);

    #[inline]
    pub fn weighted(weight: u64) -> Self {
        Self(if weight == 1 { 0 } else { weight })
    }

    /// Colours count from 1; 0 is no colour.
    pub fn coloured(colour: u32) -> Self {
        Self(colour.into())
    }

    #[inline]
    pub fn weight(self) -> u64 {
        self.0.max(1)
    }

    #[inline]
    pub fn colour(self) -> u32 {
        self.0 as u32
    }
}

/// Lists of ids, each id with a tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lists {
    /// Where each list starts, and then where the last ends.
    starts: Vec<u32>,
    ids: Vec<u32>,
    /// Beside `ids`, or empty while every tag is plain.
    tags: Vec<Tag>,
}

impl Default for Lists {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Lists {
    pub fn with_capacity(lists: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self {
            starts,
            ids: Vec::with_capacity(entries),
            tags: Vec::new(),
        }
    }

    /// Adds an entry to the list that `close` will end.
    #[inline]
    pub fn add(&mut self, id: u32, tag: Tag) {
        if tag != Tag::PLAIN || !self.tags.is_empty() {
            self.tags.resize(self.ids.len(), Tag::PLAIN);
            self.tags.push(tag);
        }
        self.ids.push(id);
    }

    #[inline]
    pub fn close(&mut self) {
        let end = u32::try_from(self.ids.len()).expect("the size limit is below 2^32");
        self.starts.push(end);
    }

    /// Adds a whole list of plain entries.
    #[inline]
    pub fn push(&mut self, ids: impl IntoIterator<Item = u32>) {
        self.ids.extend(ids);
        if !self.tags.is_empty() {
            self.tags.resize(self.ids.len(), Tag::PLAIN);
        }
        self.close();
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.ids.clear();
        self.tags.clear();
    }

    /// How many lists there are.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.ids.len()
    }

    pub fn is_plain(&self) -> bool {
        self.tags.is_empty()
    }

    #[inline]
    fn range(&self, list: u32) -> std::ops::Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    #[inline]
    pub fn ids(&self, list: u32) -> &[u32] {
        &self.ids[self.range(list)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len() as u32).map(|list| self.ids(list))
    }

    #[inline]
    pub fn tagged(&self, list: u32) -> impl ExactSizeIterator<Item = (u32, Tag)> + Clone + '_ {
        let tags = self.tags.get(self.range(list)).unwrap_or_default();
        let ids = self.ids(list).iter().enumerate();
        ids.map(move |(at, &id)| (id, tags.get(at).copied().unwrap_or_default()))
    }

    /// For lists whose tags are all weights.
    #[inline]
    pub fn weights(&self, list: u32) -> impl ExactSizeIterator<Item = (u32, i64)> + Clone + '_ {
        self.tagged(list).map(|(id, tag)| (id, tag.weight() as i64))
    }

    /// The weighted sum of the list's `values`.
    #[inline]
    pub fn dot(&self, list: u32, values: &[f64]) -> f64 {
        if !self.is_plain() {
            let terms = self.weights(list);
            return terms.map(|(id, w)| values[id as usize] * w as f64).sum();
        }
        // Two sums halve the chain of additions that wait for each other.
        let (pairs, rest) = self.ids(list).as_chunks::<2>();
        let mut even = rest.first().map_or(0.0, |&id| values[id as usize]);
        let mut odd = 0.0;
        for &[first, second] in pairs {
            even += values[first as usize];
            odd += values[second as usize];
        }
        even + odd
    }

    /// Adds `amount` times each weight to the list's `values`.
    #[inline]
    pub fn spread(&self, list: u32, amount: f64, values: &mut [f64]) {
        if self.is_plain() {
            for &id in self.ids(list) {
                values[id as usize] += amount;
            }
        } else {
            for (id, weight) in self.weights(list) {
                values[id as usize] += amount * weight as f64;
            }
        }
    }

    /// Changes the tag of each entry.
    pub fn retag<E>(
        &mut self,
        mut change: impl FnMut(u32, Tag) -> Result<Tag, E>,
    ) -> Result<(), E> {
        self.tags.resize(self.ids.len(), Tag::PLAIN);
        for (&id, tag) in self.ids.iter().zip(&mut self.tags) {
            *tag = change(id, *tag)?;
        }
        if self.tags.iter().all(|&tag| tag == Tag::PLAIN) {
            self.tags = Vec::new();
        }
        Ok(())
    }

    /// For each of `width` ids, the lists that hold it, in increasing order.
    pub fn transposed(&self, width: usize) -> Self {
        // Each start is counted one place late, and moves to its own place as its list fills.
        let mut starts = vec![0; width + 2];
        for &id in &self.ids {
            starts[id as usize + 2] += 1;
        }
        for id in 2..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut ids = vec![0; self.ids.len()];
        let mut tags = vec![Tag::PLAIN; self.tags.len()];
        for list in 0..self.len() as u32 {
            for (id, tag) in self.tagged(list) {
                let next = &mut starts[id as usize + 1];
                ids[*next as usize] = list;
                if let Some(slot) = tags.get_mut(*next as usize) {
                    *slot = tag;
                }
                *next += 1;
            }
        }
        starts.pop();
        Self { starts, ids, tags }
    }
}
