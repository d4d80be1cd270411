//! Sparse lists, stored end to end: a matrix by option or by item, or a pile of covers.

/// The lists of so many ids of a transposition fit in the cache.
const IDS_PER_STRETCH: usize = 1 << 14;
/// Going by stretches pays for a list that has so many entries in each.
const FEWEST_PER_STRETCH: usize = 2;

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

/// A tag for each entry, in as little room as they allow. Both are empty while every tag is plain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Tags {
    /// In use while every tag fits.
    narrow: Vec<u8>,
    wide: Vec<Tag>,
}

impl Tags {
    /// So many plain tags, with room for any that these others hold.
    fn with_room_for(others: &[&Self], len: usize) -> Self {
        let is_wide = others.iter().any(|other| !other.wide.is_empty());
        let is_narrow = !is_wide && others.iter().any(|other| !other.is_empty());
        Self {
            narrow: vec![0; if is_narrow { len } else { 0 }],
            wide: vec![Tag::PLAIN; if is_wide { len } else { 0 }],
        }
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.narrow.is_empty() && self.wide.is_empty()
    }

    /// Adds the tag of the entry at this place. Any that are missing before it are plain.
    #[inline]
    fn push(&mut self, place: usize, tag: Tag) {
        match u8::try_from(tag.0) {
            Ok(narrow) if self.wide.is_empty() => {
                self.narrow.resize(place, 0);
                self.narrow.push(narrow);
            }
            _ => {
                if self.wide.len() < place {
                    self.widen(place);
                }
                self.wide.push(tag);
            }
        }
    }

    #[cold]
    fn widen(&mut self, len: usize) {
        let narrow = std::mem::take(&mut self.narrow).into_iter();
        self.wide.extend(narrow.map(|tag| Tag(tag.into())));
        self.wide.resize(len, Tag::PLAIN);
    }

    #[inline]
    fn get(&self, place: usize) -> Tag {
        match self.narrow.get(place) {
            Some(&tag) => Tag(tag.into()),
            None => self.wide.get(place).copied().unwrap_or_default(),
        }
    }

    /// There is room for the tag.
    #[inline]
    fn set(&mut self, place: usize, tag: Tag) {
        if let Some(narrow) = self.narrow.get_mut(place) {
            *narrow = tag.0 as u8;
        } else if let Some(wide) = self.wide.get_mut(place) {
            *wide = tag;
        }
    }
}

/// Lists of ids, each id with a tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lists {
    /// Where each list starts, and then where the last ends.
    starts: Vec<u32>,
    ids: Vec<u32>,
    tags: Tags,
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
            tags: Tags::default(),
        }
    }

    /// Adds an entry to the list that `close` will end.
    #[inline]
    pub fn add(&mut self, id: u32, tag: Tag) {
        if tag != Tag::PLAIN || !self.tags.is_empty() {
            self.tags.push(self.ids.len(), tag);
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
        let start = self.ids.len();
        self.ids.extend(ids);
        if !self.tags.is_empty() {
            (start..self.ids.len()).for_each(|place| self.tags.push(place, Tag::PLAIN));
        }
        self.close();
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.ids.clear();
        self.tags.narrow.clear();
        self.tags.wide.clear();
    }

    /// How many lists there are.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.ids.len()
    }

    #[inline]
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

    #[inline]
    pub fn ids_mut(&mut self, list: u32) -> &mut [u32] {
        let range = self.range(list);
        &mut self.ids[range]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len() as u32).map(|list| self.ids(list))
    }

    #[inline]
    pub fn tagged(&self, list: u32) -> impl ExactSizeIterator<Item = (u32, Tag)> + Clone + '_ {
        let narrow = self.tags.narrow.get(self.range(list)).unwrap_or_default();
        let wide = self.tags.wide.get(self.range(list)).unwrap_or_default();
        let ids = self.ids(list).iter().enumerate();
        ids.map(move |(at, &id)| match narrow.get(at) {
            Some(&tag) => (id, Tag(tag.into())),
            None => (id, wide.get(at).copied().unwrap_or_default()),
        })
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
        let mut tags = Tags::default();
        let entries = (0..self.len() as u32).flat_map(|list| self.tagged(list));
        for (place, (id, tag)) in entries.enumerate() {
            let tag = change(id, tag)?;
            if tag != Tag::PLAIN || !tags.is_empty() {
                tags.push(place, tag);
            }
        }
        self.tags = tags;
        Ok(())
    }

    /// For each of `width` ids, the lists that hold it, in increasing order.
    pub fn transposed(&self, width: usize) -> Self {
        self.transposed_after(&Self::default(), width, 0)
    }

    /// The same, where each list begins with that of `heads`, and these are numbered from `first`.
    pub fn transposed_after(&self, heads: &Self, width: usize, first: u32) -> Self {
        let mut starts = vec![0; width + 2];
        for (start, head) in starts[2..].iter_mut().zip(heads.iter()) {
            *start = head.len() as u32;
        }
        for &id in &self.ids {
            starts[id as usize + 2] += 1;
        }
        let mut filling = Filling::new(starts, &[&self.tags, &heads.tags]);
        for list in 0..heads.len() as u32 {
            (heads.tagged(list)).for_each(|(id, tag)| filling.add(list, id, tag));
        }
        let long = self.transpose_long(&mut filling, width, first);
        for list in long..self.len() as u32 {
            (self.tagged(list)).for_each(|(id, tag)| filling.add(id, first + list, tag));
        }
        filling.finish()
    }

    /// Takes the first lists, for as long as they are long and in order, and says how many. Each
    /// would write all over the result, so they go through it together, a stretch at a time.
    fn transpose_long(&self, filling: &mut Filling, width: usize, first: u32) -> u32 {
        let stretches = width / IDS_PER_STRETCH + 1;
        let is_long = |ids: &&[u32]| ids.len() >= FEWEST_PER_STRETCH * stretches && ids.is_sorted();
        let long = self.iter().take_while(|ids| stretches > 1 && is_long(ids));
        let mut places = self.starts[..long.count()].to_vec();
        for stretch in 0..stretches {
            for (list, place) in (0..).zip(&mut places) {
                let rest = &self.ids[*place as usize..self.range(list).end];
                let is_within = |id: &&u32| **id as usize / IDS_PER_STRETCH == stretch;
                for &id in rest.iter().take_while(is_within) {
                    filling.add(id, first + list, self.tags.get(*place as usize));
                    *place += 1;
                }
            }
        }
        places.len() as u32
    }

    /// The same lists, each moved to its place.
    pub fn moved_to(&self, places: &[u32]) -> Self {
        let mut starts = vec![0; self.len() + 2];
        for (ids, &place) in self.iter().zip(places) {
            starts[place as usize + 2] = ids.len() as u32;
        }
        let mut filling = Filling::new(starts, &[&self.tags]);
        for (list, &place) in (0..).zip(places) {
            (self.tagged(list)).for_each(|(id, tag)| filling.add(place, id, tag));
        }
        filling.finish()
    }
}

/// Lists of known lengths that are filled in any order. Each start is kept one place late, and
/// moves on to be the next one's as its list fills.
struct Filling(Lists);

impl Filling {
    /// `starts` holds two zeros and then the lengths. The entries' tags come from these.
    fn new(mut starts: Vec<u32>, tags: &[&Tags]) -> Self {
        let mut total: u32 = 0;
        for start in &mut starts {
            total = total
                .checked_add(*start)
                .expect("the size limit is below 2^32");
            *start = total;
        }
        starts.pop();
        Self(Lists {
            starts,
            ids: vec![0; total as usize],
            tags: Tags::with_room_for(tags, total as usize),
        })
    }

    #[inline(always)]
    fn add(&mut self, list: u32, id: u32, tag: Tag) {
        let next = &mut self.0.starts[list as usize + 1];
        self.0.ids[*next as usize] = id;
        if tag != Tag::PLAIN {
            self.0.tags.set(*next as usize, tag);
        }
        *next += 1;
    }

    fn finish(self) -> Lists {
        self.0
    }
}
