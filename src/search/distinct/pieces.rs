//! Merges identical pieces: items whose options are the same but for the item itself.
//!
//! The symmetries include every way to swap such pieces, so a class does not say which went where.
//! One item that is used as many times has the same classes, with far fewer solutions and symmetries.
//! It gets a weight that no other item has, so that no symmetry of the merged matrix is a new one.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::twins::clashes_with_itself;
use crate::matrix::{Cost, Entry, Item, ItemId, MAX_TOTAL_WEIGHT, Matrix, OptionId, Problem};
use crate::search::solutions::Cover;

const AT_MOST_ONCE: Item = Item::Primary { min: 0, max: 1 };

/// What an option is, apart from its piece.
type Placement = (Vec<Entry>, Cost);

/// For each of some identical pieces, its item and its options in the order of their placements.
type Pieces = Vec<(ItemId, Vec<OptionId>)>;

pub struct Merged {
    pub problem: Problem,
    /// For each of its options, the outer option for each piece, or else the only one.
    copies: Vec<Vec<OptionId>>,
    /// Beside `copies`: the set of pieces that the option places.
    sets: Vec<Option<usize>>,
}

impl Merged {
    /// `None` if there is nothing to merge.
    pub fn of(problem: &Problem) -> Option<Self> {
        let whole = &*problem.matrix;
        let forbidden = FxHashSet::from_iter(&problem.forbidden);
        let sets = identical_pieces(problem, &forbidden);
        let entries = whole.options().flat_map(|option| whole.entries(option));
        let weight = entries.map(Entry::weight).max()? + 1;
        if sets.is_empty() || weight.checked_mul(whole.option_count() as u64)? > MAX_TOTAL_WEIGHT {
            return None;
        }
        let mut matrix = merged_items(whole, &sets, weight);
        let mut places = FxHashMap::default();
        for (set, pieces) in sets.iter().enumerate() {
            for (item, options) in pieces {
                let place = |(at, &option)| (option, (set, *item, at));
                places.extend(options.iter().enumerate().map(place));
            }
        }
        let mut merged = Self {
            problem: Problem::default(),
            copies: Vec::new(),
            sets: Vec::new(),
        };
        let mut inner = vec![0; whole.option_count()];
        for option in whole.options().filter(|it| !forbidden.contains(it)) {
            let place = places.get(&option).copied();
            let copies = match place {
                None => vec![option],
                Some((set, item, _)) if item != sets[set][0].0 => continue,
                Some((set, _, at)) => sets[set].iter().map(|(_, options)| options[at]).collect(),
            };
            let entries = whole.entries(option).map(|entry| match place {
                Some((_, item, _)) if item == entry.item => Entry::weighted(item, weight),
                _ => entry,
            });
            inner[option as usize] = matrix.add_option(entries, whole.cost(option));
            merged.copies.push(copies);
            merged.sets.push(place.map(|(set, ..)| set));
        }
        merged.problem = Problem {
            given: problem.given.iter().map(|&it| inner[it as usize]).collect(),
            optimum: problem.optimum,
            ..Problem::new(matrix, problem.goal)
        };
        (!problem.given.iter().any(|it| forbidden.contains(it))).then_some(merged)
    }

    /// Gives each placement the next piece of its set.
    pub fn lift(&self, cover: &[OptionId]) -> Cover {
        let mut used = FxHashMap::<usize, usize>::default();
        let outer = cover.iter().map(|&option| {
            let next = self.sets[option as usize].map_or(0, |set| {
                let used = used.entry(set).or_default();
                std::mem::replace(used, *used + 1)
            });
            self.copies[option as usize][next]
        });
        let mut lifted = Vec::from_iter(outer);
        lifted.sort_unstable();
        lifted
    }
}

/// The first piece of each set is used as often as all were. The others stay, with no options.
fn merged_items(whole: &Matrix, sets: &[Pieces], weight: u64) -> Matrix {
    let mut matrix = Matrix::default();
    for &item in whole.items() {
        matrix.add_item(item);
    }
    for pieces in sets {
        let (first, _) = pieces[0];
        let max = weight * pieces.len() as u64;
        let min = max * u64::from(whole.item(first) == Item::EXACTLY_ONCE);
        for &(item, _) in pieces {
            matrix.set_item(item, Item::Secondary);
        }
        matrix.set_item(first, Item::Primary { min, max });
    }
    matrix
}

/// The sets of two or more. Two sets that share an option are both left alone, since a symmetry may
/// exchange them.
fn identical_pieces(problem: &Problem, forbidden: &FxHashSet<&OptionId>) -> Vec<Pieces> {
    let matrix = &*problem.matrix;
    let given = FxHashSet::from_iter(&problem.given);
    let columns = matrix.columns();
    let options_of = |item| {
        columns
            .ids(item)
            .iter()
            .filter(|it| !forbidden.contains(it))
    };
    let mut alike = IndexMap::<_, Vec<ItemId>, FxBuildHasher>::default();
    let hashes = Vec::from_iter(matrix.options().map(|it| {
        matrix
            .items_of(it)
            .iter()
            .map(hash)
            .fold(0, u64::wrapping_add)
    }));
    for (item, &kind) in (0..).zip(matrix.items()) {
        // Most items are like no other, which a hash of their options' other items shows.
        let others = options_of(item).map(|&it| hash(hashes[it as usize].wrapping_sub(hash(item))));
        if let Some(digest) = others.reduce(u64::wrapping_add)
            && [Item::EXACTLY_ONCE, AT_MOST_ONCE].contains(&kind)
        {
            alike.entry((kind, digest)).or_default().push(item);
        }
    }
    let mut sets = IndexMap::<(Item, Vec<Placement>), Pieces, FxBuildHasher>::default();
    for item in alike.into_values().filter(|it| it.len() > 1).flatten() {
        let placed = options_of(item).map(|&option| {
            let placement = placement(matrix, option, item).filter(|_| !given.contains(&option));
            Some((placement?, option))
        });
        if let Some(mut placed) = placed.collect::<Option<Vec<_>>>() {
            placed.sort_unstable();
            let (placements, options) = placed.into_iter().unzip();
            let set = sets.entry((matrix.item(item), placements)).or_default();
            set.push((item, options));
        }
    }
    let mut sets = Vec::from_iter(sets.into_values().filter(|set| set.len() > 1));
    let mut uses = vec![0; matrix.option_count()];
    let options = |set: &Pieces| Vec::from_iter(set.iter().flat_map(|it| it.1.clone()));
    (sets.iter().flat_map(options)).for_each(|option| uses[option as usize] += 1);
    sets.retain(|set| {
        options(set)
            .iter()
            .all(|&option| uses[option as usize] == 1)
    });
    sets
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// `None` if two pieces could both have it, which one merged option could not say.
fn placement(matrix: &Matrix, option: OptionId, piece: ItemId) -> Option<Placement> {
    let mut entries = Vec::from_iter(matrix.entries(option));
    let own = entries.iter().position(|&it| it == Entry::plain(piece))?;
    entries.swap_remove(own);
    entries.sort_unstable();
    clashes_with_itself(matrix, &entries).then(|| (entries, matrix.cost(option)))
}
