//! A matrix read by item rather than by option.

use crate::matrix::{Entry, ItemId, Matrix, OptionId};

/// For each item, its options in increasing order.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    starts: Vec<u32>,
    options: Vec<OptionId>,
    /// Beside `options`, or empty if the matrix is plain.
    entries: Vec<Entry>,
}

impl Columns {
    pub fn new(matrix: &Matrix) -> Self {
        let mut starts = vec![0; matrix.item_count() + 1];
        for &item in matrix.options().flat_map(|option| matrix.items_of(option)) {
            starts[item as usize + 1] += 1;
        }
        for item in 1..starts.len() {
            starts[item] += starts[item - 1];
        }
        let mut next = starts.clone();
        let mut options = vec![0; matrix.entry_count()];
        let tagged = if matrix.is_plain() { 0 } else { options.len() };
        let mut entries = vec![Entry::plain(0); tagged];
        for option in matrix.options() {
            for entry in matrix.entries(option) {
                let at = &mut next[entry.item as usize];
                options[*at as usize] = option;
                if let Some(slot) = entries.get_mut(*at as usize) {
                    *slot = entry;
                }
                *at += 1;
            }
        }
        Self {
            starts,
            options,
            entries,
        }
    }

    #[inline]
    fn range(&self, item: ItemId) -> std::ops::Range<usize> {
        self.starts[item as usize] as usize..self.starts[item as usize + 1] as usize
    }

    #[inline]
    pub fn options(&self, item: ItemId) -> &[OptionId] {
        &self.options[self.range(item)]
    }

    /// Each option of the item, with its weight or colour there.
    #[inline]
    pub fn uses(&self, item: ItemId) -> impl ExactSizeIterator<Item = (OptionId, Entry)> + Clone {
        self.range(item).map(move |at| {
            let entry = self.entries.get(at).copied();
            (self.options[at], entry.unwrap_or(Entry::plain(item)))
        })
    }
}
