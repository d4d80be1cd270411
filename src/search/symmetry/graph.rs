//! Finds symmetries of a matrix: relabellings of its items and options that leave it as it is.
//!
//! Colour refinement suggests such maps, and each is checked in full before use.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::control::Budget;
use crate::matrix::{Cost, Entry, ItemId, Lists, Matrix, OptionId};
use crate::search::presolve::UnionFind;

/// So many vertices are tried as the source of another.
const CANDIDATE_SOURCES: usize = 4;

/// A colour for each item, and then for each option.
pub type Colours = Vec<u64>;

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(0x632B_E59B_D9B4_E019);
    (value ^ value >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

pub struct Graph<'a, 'b> {
    matrix: &'a Matrix,
    pub columns: Lists,
    /// Whether a symmetry must keep each option's cost.
    has_costs: bool,
    budget: &'a mut Budget<'b>,
}

impl<'a, 'b> Graph<'a, 'b> {
    pub fn new(matrix: &'a Matrix, has_costs: bool, budget: &'a mut Budget<'b>) -> Self {
        budget.charge(30 * matrix.entry_count());
        Self {
            matrix,
            columns: matrix.columns(),
            has_costs,
            budget,
        }
    }

    fn cost(&self, option: OptionId) -> Option<Cost> {
        self.has_costs.then(|| self.matrix.cost(option))
    }

    /// Colours that every symmetry keeps. `None` past the budget.
    pub fn colours(&mut self) -> Option<Colours> {
        let kinds = self.matrix.items().iter();
        let items = kinds.map(|item| FxBuildHasher.hash_one(item));
        let costs = self.matrix.options().map(|option| self.cost(option));
        let options = costs.map(|cost| !FxBuildHasher.hash_one(cost));
        self.refined(items.chain(options).map(mix).collect())
    }

    /// How many colours the item's options have. They fall into at least so many orbits.
    pub fn ways(&self, item: ItemId, colours: &Colours) -> usize {
        let options = self.columns.ids(item).iter();
        FxHashSet::from_iter(options.map(|&option| colours[self.vertex(option)])).len()
    }

    fn vertex(&self, option: OptionId) -> usize {
        self.matrix.item_count() + option as usize
    }

    /// Splits the colours until vertices of one colour have like neighbours. `None` past the budget.
    fn refined(&mut self, mut colours: Colours) -> Option<Colours> {
        let matrix = self.matrix;
        let mut classes = 0;
        loop {
            self.budget
                .spend(4 * matrix.entry_count() + 10 * colours.len())?;
            let (items, options) = colours.split_at_mut(matrix.item_count());
            let mut heard = vec![0u64; items.len()];
            for (option, colour) in (0..).zip(options) {
                let tag = |entry: Entry| 2 * (entry.weight() + u64::from(entry.colour())) + 1;
                *colour = mix(matrix.entries(option).fold(mix(*colour), |sum, entry| {
                    sum.wrapping_add(items[entry.item as usize].wrapping_mul(tag(entry)))
                }));
                for entry in matrix.entries(option) {
                    heard[entry.item as usize] =
                        heard[entry.item as usize].wrapping_add(colour.wrapping_mul(tag(entry)));
                }
            }
            items
                .iter_mut()
                .zip(heard)
                .for_each(|(colour, heard)| *colour = mix(mix(*colour).wrapping_add(heard)));
            let now = FxHashSet::from_iter(&colours).len();
            if now <= std::mem::replace(&mut classes, now) {
                return Some(colours);
            }
        }
    }

    pub fn singled_out(&mut self, colours: &Colours, vertex: usize) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[vertex] = mix(!colours[vertex]);
        self.refined(colours)
    }

    /// One option of each orbit of the item's options, with the orbit's size. The colours have the
    /// item singled out.
    pub fn orbits(&mut self, item: ItemId, colours: &Colours) -> Vec<(OptionId, u64)> {
        let options = self.columns.ids(item).to_vec();
        let mut sets = UnionFind::new(self.matrix.option_count());
        let mut leaders = Vec::<(OptionId, Option<Colours>)>::new();
        for &option in &options {
            let alike = |other: OptionId| {
                colours[self.matrix.item_count() + other as usize]
                    == colours[self.matrix.item_count() + option as usize]
            };
            if sets.find(option) != option
                || !options
                    .iter()
                    .any(|&other| alike(other) && sets.find(other) != option)
            {
                continue;
            }
            let rivals = Vec::from_iter((0..leaders.len()).filter(|&at| alike(leaders[at].0)));
            let own = self.singled_out(colours, self.vertex(option));
            let map = rivals
                .into_iter()
                .find_map(|at| self.map_between(leaders[at].1.clone()?, own.clone()?, item));
            match map {
                Some(map) => options
                    .iter()
                    .for_each(|&member| sets.join(member, map[member as usize])),
                None => leaders.push((option, own)),
            }
        }
        let mut orbits = indexmap::IndexMap::<OptionId, u64>::new();
        options
            .iter()
            .for_each(|&option| *orbits.entry(sets.find(option)).or_default() += 1);
        orbits.into_iter().collect()
    }

    /// Each option's image under a symmetry that keeps `item` and turns one colouring into the other.
    fn map_between(
        &mut self,
        mut from: Colours,
        mut to: Colours,
        item: ItemId,
    ) -> Option<Vec<OptionId>> {
        let total = |colours: &Colours| colours.iter().copied().fold(0, u64::wrapping_add);
        loop {
            (total(&from) == total(&to)).then_some(())?;
            // Vertices that are still alike are often twins, which any pairing suits.
            let images = by_colour(&to);
            let mut map = vec![0; from.len()];
            for (source, &image) in by_colour(&from).into_iter().zip(&images) {
                map[source] = image;
            }
            let keeps_item = map[item as usize] == item as usize;
            if let Some(symmetry) = self.checked(&map).filter(|_| keeps_item) {
                return Some(symmetry);
            }
            let image = images.windows(2).find(|pair| to[pair[0]] == to[pair[1]])?[0];
            let sources = Vec::from_iter(
                (0..from.len())
                    .filter(|&vertex| from[vertex] == to[image])
                    .take(CANDIDATE_SOURCES),
            );
            to = self.singled_out(&to, image)?;
            from = sources.into_iter().find_map(|source| {
                self.singled_out(&from, source)
                    .filter(|colours| total(colours) == total(&to))
            })?;
        }
    }

    /// The options' part of a permutation of the vertices, if that is a symmetry.
    fn checked(&mut self, map: &[usize]) -> Option<Vec<OptionId>> {
        let matrix = self.matrix;
        let items = self.matrix.item_count();
        self.budget.charge(20 * matrix.entry_count());
        let keeps_items =
            (0..items).all(|item| matrix.items().get(map[item]) == Some(&matrix.items()[item]));
        keeps_items.then_some(())?;
        let mut moved = Vec::new();
        let mut there = Vec::new();
        let image_of = |option| {
            let image = (map[self.vertex(option)] - items) as OptionId;
            moved.splice(
                ..,
                matrix
                    .entries(option)
                    .map(|entry| entry.on(map[entry.item as usize] as ItemId)),
            );
            there.splice(.., matrix.entries(image));
            moved.sort_unstable();
            there.sort_unstable();
            (moved == there && self.cost(option) == self.cost(image)).then_some(image)
        };
        matrix.options().map(image_of).collect()
    }
}

/// The vertices, sorted by colour and then by number.
fn by_colour(colours: &Colours) -> Vec<usize> {
    let mut vertices = Vec::from_iter(0..colours.len());
    vertices.sort_by_key(|&vertex| colours[vertex]);
    vertices
}
