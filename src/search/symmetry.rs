//! Counts one of each set of symmetric branches.
//!
//! If a relabelling of the matrix keeps an item and maps one of its options to another, both have
//! as many covers. Colour refinement suggests such maps, and each is checked in full before use.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::enumerate::Task;
use super::presolve::{Reduction, UnionFind};
use crate::control::{Budget, Control, Work};
use crate::matrix::{Entry, Item, ItemId, Lists, Matrix, OptionId};

/// So many items are tried as the one to branch on, and so many vertices as the source of another.
const CANDIDATE_ITEMS: usize = 6;
const CANDIDATE_SOURCES: usize = 4;
/// A branch is searched for more symmetry only if it has this much work left for each entry.
const WORTH_FOLDING: f64 = 2000.0;
/// This keeps the product of the orbits' sizes far from overflowing.
const MOST_TIMES: u64 = 1 << 40;

/// A colour for each item, and then for each option.
type Colours = Vec<u64>;

fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(0x632B_E59B_D9B4_E019);
    (value ^ value >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

struct Graph<'a, 'b> {
    matrix: &'a Matrix,
    columns: Lists,
    budget: &'a mut Budget<'b>,
}

/// Tasks whose counts, each taken `times` times, add up to the matrix's. `None` if it found no
/// symmetry. `size` is about the work of the whole count, of which little is spent here.
pub fn orbits(matrix: &Matrix, allowance: Work, size: f64, control: &Control) -> Option<Vec<Task>> {
    let mut waiting = VecDeque::from([(Vec::new(), 1u64, size)]);
    let mut tasks = Vec::new();
    let mut budget = Budget::new(allowance, control);
    while let Some((taken, times, size)) = waiting.pop_front() {
        let is_worthwhile = taken.is_empty() || size > WORTH_FOLDING * matrix.entry_count() as f64;
        if budget.is_spent() || !is_worthwhile || times > MOST_TIMES {
            tasks.push(Task::new(&taken, &[], times));
            continue;
        }
        let Some(rest) = Reduction::of(matrix, &taken, &[]) else {
            continue;
        };
        budget.charge(30 * matrix.entry_count());
        let mut graph = Graph {
            matrix: &rest.inner,
            columns: rest.inner.columns(),
            budget: &mut budget,
        };
        let orbits = graph.best_orbits();
        let options: u64 = orbits.iter().map(|(_, members)| members).sum();
        if 4 * orbits.len() as u64 > 3 * options || orbits.is_empty() {
            tasks.push(Task::new(&taken, &[], times));
            continue;
        }
        for (option, members) in orbits {
            let taken = [&taken[..], &[rest.options[option as usize]]].concat();
            waiting.push_back((taken, times * members, size / options as f64));
        }
    }
    tasks.iter().any(|task| task.times > 1).then_some(tasks)
}

impl Graph<'_, '_> {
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

    fn singled_out(&mut self, colours: &Colours, vertex: usize) -> Option<Colours> {
        let mut colours = colours.clone();
        colours[vertex] = mix(!colours[vertex]);
        self.refined(colours)
    }

    /// The options of the item that symmetry shrinks most: one of each orbit, with its size.
    fn best_orbits(&mut self) -> Vec<(OptionId, u64)> {
        let Some((item, colours)) = self.best_item() else {
            return Vec::new();
        };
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
            let own = self.singled_out(&colours, self.vertex(option));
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

    /// An item that is covered exactly once, and the colours with it singled out.
    fn best_item(&mut self) -> Option<(ItemId, Colours)> {
        let kinds = self
            .matrix
            .items()
            .iter()
            .map(|item| mix(FxBuildHasher.hash_one(item)));
        let colours = self.refined(kinds.chain(self.matrix.options().map(|_| 1)).collect())?;
        let mut classes = FxHashMap::<u64, (usize, usize, ItemId)>::default();
        for item in (0..self.matrix.item_count() as ItemId)
            .filter(|&item| self.matrix.item(item) == Item::EXACTLY_ONCE)
        {
            classes
                .entry(colours[item as usize])
                .or_insert((0, self.columns.ids(item).len(), item))
                .0 += 1;
        }
        let ways = |graph: &Self, colours: &Colours, item| {
            FxHashSet::from_iter(
                graph
                    .columns
                    .ids(item)
                    .iter()
                    .map(|&option| colours[graph.vertex(option)]),
            )
            .len()
        };
        let mut candidates = Vec::from_iter(
            classes
                .into_values()
                .filter(|&(_, length, item)| ways(self, &colours, item) < length),
        );
        candidates.sort_unstable();
        let mut best: Option<(f64, ItemId, Colours)> = None;
        for (members, length, item) in candidates.into_iter().take(CANDIDATE_ITEMS) {
            let Some(own) = (if members == 1 {
                Some(colours.clone())
            } else {
                self.singled_out(&colours, item as usize)
            }) else {
                break;
            };
            // An item with few orbits is also a good one to branch on.
            let ways = ways(self, &own, item) as f64;
            let score = length as f64 / ways / ways.sqrt().sqrt();
            if ways < length as f64 && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, item, own));
            }
        }
        best.map(|(_, item, colours)| (item, colours))
    }

    /// Each option's image under a symmetry that keeps `item` and turns one colouring into the other.
    fn map_between(
        &mut self,
        mut from: Colours,
        mut to: Colours,
        item: ItemId,
    ) -> Option<Vec<OptionId>> {
        let total = |colours: &Colours| {
            colours
                .iter()
                .fold(0u64, |sum, &colour| sum.wrapping_add(colour))
        };
        loop {
            (total(&from) == total(&to)).then_some(())?;
            let mut places = FxHashMap::default();
            let shared = to
                .iter()
                .enumerate()
                .find_map(|(vertex, colour)| places.insert(*colour, vertex));
            let Some(image) = shared else {
                let map = from
                    .iter()
                    .map(|colour| places.get(colour).copied())
                    .collect::<Option<Vec<_>>>()?;
                return self
                    .checked(&map)
                    .filter(|_| map[item as usize] == item as usize);
            };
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

    /// The options' part of a map of the vertices, if that is a symmetry.
    fn checked(&mut self, map: &[usize]) -> Option<Vec<OptionId>> {
        let matrix = self.matrix;
        let items = self.matrix.item_count();
        self.budget.charge(20 * matrix.entry_count());
        let keeps_items =
            (0..items).all(|item| matrix.items().get(map[item]) == Some(&matrix.items()[item]));
        (keeps_items && FxHashSet::from_iter(map).len() == map.len()).then_some(())?;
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
            (moved == there).then_some(image)
        };
        matrix.options().map(image_of).collect()
    }
}
