//! Which bit of which lane each use of a primary item is. A place is `16 * lane + bit`.

use super::LANE_BITS;
use crate::matrix::{ItemId, Lists, Matrix, OptionId, Tag};

#[derive(Default)]
pub struct Layout {
    /// How many options each lane has.
    pub lengths: Vec<u8>,
    /// The option at each place.
    pub options: Vec<OptionId>,
    /// Each option's places, and the options that clash with it on a secondary item. Where none
    /// does, those lists may be missing.
    pub places: Lists,
    pub clashes: Lists,
}

/// The lane and the bit.
#[inline(always)]
pub fn split(place: u32) -> (usize, u16) {
    (
        place as usize / LANE_BITS,
        1 << (place as usize % LANE_BITS),
    )
}

impl Layout {
    pub fn new(matrix: &Matrix) -> Self {
        let is_primary = |item: ItemId| matrix.item(item).is_primary();
        let mut count = 0;
        let lanes = Vec::from_iter(matrix.items().iter().map(|item| {
            count += usize::from(item.is_primary());
            item.is_primary().then(|| count - 1)
        }));
        let columns = matrix.columns();
        let mut layout = Self::default();
        layout.clear(count);
        for option in matrix.options() {
            let items = matrix.items_of(option).iter();
            layout.add_option(items.filter_map(|&item| lanes[item as usize]));
            let secondary = matrix.entries(option).filter(|it| !is_primary(it.item));
            let clashes = secondary.flat_map(|entry| {
                let shares = entry.colour() != 0;
                let uses = columns.tagged(entry.item);
                uses.filter(move |&(other, use_)| other != option && !(shares && use_ == entry.tag))
            });
            layout.clashes.push(clashes.map(|(other, _)| other));
        }
        layout
    }

    fn clear(&mut self, lanes: usize) {
        self.lengths.clear();
        self.lengths.resize(lanes, 0);
        self.options.resize(lanes * LANE_BITS, 0);
        self.places.clear();
        self.clashes.clear();
    }

    #[inline(always)]
    fn add_option(&mut self, lanes: impl Iterator<Item = usize>) {
        let option = self.places.len() as OptionId;
        for lane in lanes {
            let place = LANE_BITS * lane + usize::from(self.lengths[lane]);
            self.lengths[lane] += 1;
            self.options[place] = option;
            self.places.add(place as u32, Tag::PLAIN);
        }
        self.places.close();
    }
}

/// What is open of a layout, as a layout of its own. Lanes and options keep their order.
#[derive(Default)]
pub struct Rest {
    pub layout: Layout,
    /// The outer id of each option.
    pub options: Vec<OptionId>,
    /// The inner number of each outer lane that is open.
    lanes: Vec<usize>,
}

impl Rest {
    /// `live` has the bits of each lane of `outer`, or none if it is covered.
    pub fn cut_from(&mut self, outer: &Layout, live: &[u16]) {
        let mut count = 0;
        self.lanes.clear();
        self.lanes.extend(live.iter().map(|&bits| {
            let lane = count;
            count += usize::from(bits != 0);
            lane
        }));
        self.layout.clear(count);
        // Whether an option is live cannot be predicted, so this has no branch.
        let mut kept = 0;
        self.options.resize(outer.places.len(), 0);
        for (option, places) in (0..).zip(outer.places.iter()) {
            let (lane, bit) = split(places[0]);
            self.options[kept] = option;
            kept += usize::from(live[lane] & bit != 0);
        }
        self.options.truncate(kept);
        let Layout {
            lengths,
            options,
            places,
            ..
        } = &mut self.layout;
        for (&lane, &bits) in self.lanes.iter().zip(live).filter(|it| *it.1 != 0) {
            lengths[lane] = bits.count_ones() as u8;
        }
        let inner_place = |&place: &u32| {
            let (lane, bit) = split(place);
            (LANE_BITS * self.lanes[lane] + (live[lane] & (bit - 1)).count_ones() as usize) as u32
        };
        for (inner, &option) in (0..).zip(&self.options) {
            places.push(outer.places.ids(option).iter().map(inner_place));
            for &place in places.ids(inner) {
                options[place as usize] = inner;
            }
        }
        if outer.clashes.entry_count() == 0 {
            return;
        }
        for &option in &self.options {
            let clashes = outer.clashes.ids(option).iter();
            let inner = clashes.filter_map(|other| self.options.binary_search(other).ok());
            self.layout
                .clashes
                .push(inner.map(|other| other as OptionId));
        }
    }
}
