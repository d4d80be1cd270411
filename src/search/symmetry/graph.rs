//! A matrix as a graph whose automorphisms are its symmetries.
//!
//! There is a vertex for each option, each item and each colour of an item, so colours are renamed
//! item by item. Items with the same column share one vertex, which knows how many they are. So a
//! symmetry that keeps every option keeps every vertex, and the graph's group is the one on options.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::group::Permutation;
use crate::control::Budget;
use crate::matrix::{Cost, Item, ItemId, Lists, Matrix, OptionId, Problem, Tag};

const WORK_PER_ENTRY: usize = 40;

/// Options come first, with their own ids.
pub type Vertex = u32;

/// What a symmetry must keep of a vertex, beside its edges.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Open(Cost),
    Given(Cost),
    /// It has no edges, and no other vertex is like it.
    Forbidden(OptionId),
    Item {
        item: Item,
        copies: usize,
    },
    Colour,
}

/// An item's options. Its colours are numbered in the order of their first use.
type Column = Vec<(OptionId, Tag)>;

pub struct Graph {
    pub kinds: Vec<u64>,
    /// An edge's tag at one end settles its tag at the other.
    pub neighbours: Lists,
    pub option_count: usize,
    items: Vec<Vertex>,
}

impl Graph {
    /// For the symmetries that keep costs and givens, once forbidden options are left out.
    pub fn of_problem(problem: &Problem, budget: &mut Budget) -> Self {
        let matrix = &*problem.matrix;
        let mut options = Vec::from_iter(matrix.options().map(|it| Kind::Open(matrix.cost(it))));
        for &option in &problem.given {
            options[option as usize] = Kind::Given(matrix.cost(option));
        }
        for &option in &problem.forbidden {
            options[option as usize] = Kind::Forbidden(option);
        }
        Self::new(matrix, options, budget)
    }

    pub fn of_matrix(matrix: &Matrix, has_costs: bool, budget: &mut Budget) -> Self {
        let kind = |option| Kind::Open(if has_costs { matrix.cost(option) } else { 0 });
        Self::new(matrix, matrix.options().map(kind).collect(), budget)
    }

    fn new(matrix: &Matrix, mut kinds: Vec<Kind>, budget: &mut Budget) -> Self {
        budget.charge(WORK_PER_ENTRY * (matrix.entry_count() + matrix.item_count()));
        let columns = matrix.columns();
        let mut twins = IndexMap::<(Item, Column), Vec<ItemId>, FxBuildHasher>::default();
        for (id, &item) in (0..).zip(matrix.items()) {
            let uses = columns.tagged(id);
            let uses = uses.filter(|&(it, _)| !matches!(kinds[it as usize], Kind::Forbidden(_)));
            let column = renumbered(item, uses.collect());
            twins.entry((item, column)).or_default().push(id);
        }
        let mut earlier = Lists::default();
        matrix.options().for_each(|_| earlier.close());
        let mut items = vec![0; matrix.item_count()];
        for ((item, column), ids) in twins {
            add_column(item, column, &mut earlier);
            kinds.resize(earlier.len() - 1, Kind::Colour);
            ids.iter()
                .for_each(|&id| items[id as usize] = kinds.len() as Vertex);
            let copies = ids.len();
            kinds.push(Kind::Item { item, copies });
        }
        let later = earlier.transposed(kinds.len());
        let mut neighbours = Lists::with_capacity(kinds.len(), 2 * earlier.entry_count());
        for vertex in 0..kinds.len() as Vertex {
            let edges = earlier.tagged(vertex).chain(later.tagged(vertex));
            edges.for_each(|(other, tag)| neighbours.add(other, tag));
            neighbours.close();
        }
        let mut known = IndexSet::<Kind, FxBuildHasher>::default();
        let number = |kind| known.insert_full(kind).0 as u64;
        Self {
            kinds: kinds.into_iter().map(number).collect(),
            neighbours,
            option_count: matrix.option_count(),
            items,
        }
    }

    /// Keeps only the symmetries that keep each option's label.
    pub fn label_options(&mut self, labels: &[usize]) {
        let mut known = IndexSet::<_, FxBuildHasher>::default();
        for (vertex, kind) in self.kinds.iter_mut().enumerate() {
            *kind = known.insert_full((*kind, labels.get(vertex))).0 as u64;
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.kinds.len()
    }

    pub fn vertex_of(&self, item: ItemId) -> Vertex {
        self.items[item as usize]
    }

    /// The same graph with an arrow from each option to its image. Its automorphisms are those
    /// that commute with the permutation.
    pub fn with_arrows(&self, permutation: &Permutation) -> Self {
        let [forth, back, both] = [2, 3, 4].map(Tag::weighted);
        let mut kinds = self.kinds.clone();
        let mut arrows = vec![Vec::new(); kinds.len()];
        for cycle in permutation.cycles(self.option_count).iter() {
            for (at, &option) in cycle.iter().enumerate() {
                let next = cycle[(at + 1) % cycle.len()];
                let previous = cycle[(at + cycle.len() - 1) % cycle.len()];
                // Refinement alone cannot tell the lengths of cycles apart.
                kinds[option as usize] |= (cycle.len() as u64) << Vertex::BITS;
                arrows[option as usize] = match cycle.len() {
                    1 => Vec::new(),
                    2 => vec![(next, both)],
                    _ => vec![(next, forth), (previous, back)],
                };
            }
        }
        let mut neighbours = Lists::default();
        for (vertex, arrows) in (0..).zip(arrows) {
            let edges = self.neighbours.tagged(vertex).chain(arrows);
            edges.for_each(|(other, tag)| neighbours.add(other, tag));
            neighbours.close();
        }
        Self {
            kinds,
            neighbours,
            option_count: self.option_count,
            items: self.items.clone(),
        }
    }
}

fn renumbered(item: Item, mut column: Column) -> Column {
    if item == Item::Secondary {
        let mut colours = IndexSet::<Tag, FxBuildHasher>::default();
        for (_, tag) in column.iter_mut().filter(|(_, tag)| *tag != Tag::PLAIN) {
            *tag = Tag::coloured(colours.insert_full(*tag).0 as u32 + 1);
        }
    }
    column
}

/// Adds a vertex for each colour and then one for the item, each with its edges to earlier ones.
fn add_column(item: Item, mut column: Column, earlier: &mut Lists) {
    let is_coloured = |&mut (_, tag): &mut (OptionId, Tag)| !item.is_primary() && tag != Tag::PLAIN;
    let mut coloured = Vec::from_iter(column.extract_if(.., is_coloured));
    coloured.sort_by_key(|&(_, colour)| colour);
    for uses in coloured.chunk_by(|one, other| one.1 == other.1) {
        column.push((earlier.len() as Vertex, Tag::PLAIN));
        earlier.push(uses.iter().map(|&(option, _)| option));
    }
    for (vertex, tag) in column {
        earlier.add(vertex, tag);
    }
    earlier.close();
}
