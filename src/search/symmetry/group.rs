//! A group of symmetries, known by its generators, its orbits and its order.

use std::mem::replace;

use fastrand::Rng;
use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::automorphisms::Chain;
use super::graph::{Graph, Vertex};
use super::partition::Partition;
use crate::control::Budget;
use crate::matrix::Lists;
use crate::search::presolve::UnionFind;
use crate::search::product::multiply;

const WORK_PER_LOOK_UP: usize = 30;

/// The vertices that it moves, in increasing order, each with its image.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Permutation(Vec<(Vertex, Vertex)>);

/// A permutation of the first so many vertices, as the image of each.
pub type Images = Vec<Vertex>;

impl Permutation {
    pub fn new(mut moves: Vec<(Vertex, Vertex)>) -> Self {
        moves.sort_unstable();
        Self(moves)
    }

    pub fn image(&self, vertex: Vertex) -> Vertex {
        let found = self.0.binary_search_by_key(&vertex, |&(source, _)| source);
        found.map_or(vertex, |at| self.0[at].1)
    }

    /// The moves among the first `count` vertices, which it must keep as a set.
    pub fn moves(&self, count: usize) -> &[(Vertex, Vertex)] {
        &self.0[..self.0.partition_point(|it| (it.0 as usize) < count)]
    }

    /// Makes `images` the permutation that does this first, and then what it did.
    fn precede(&self, images: &mut Images) {
        let moves = self.moves(images.len());
        let ends = Vec::from_iter(moves.iter().map(|&(_, image)| images[image as usize]));
        for (&(source, _), end) in moves.iter().zip(ends) {
            images[source as usize] = end;
        }
    }

    /// Those of the first `count` vertices, fixed points too, each from its least member.
    pub fn cycles(&self, count: usize) -> Lists {
        let mut images = Vec::from_iter(0..count as Vertex);
        self.precede(&mut images);
        let mut is_seen = vec![false; count];
        let mut cycles = Lists::default();
        for first in 0..count as Vertex {
            if !is_seen[first as usize] {
                let walk = std::iter::successors(Some(first), |&it| Some(images[it as usize]));
                cycles.push(walk.take_while(|&it| !replace(&mut is_seen[it as usize], true)));
            }
        }
        cycles
    }
}

/// The orbits of the generators so far.
pub struct Orbits {
    sets: UnionFind,
    /// By leader.
    lengths: Vec<u32>,
}

impl Orbits {
    pub fn new(count: usize) -> Self {
        Self {
            sets: UnionFind::new(count),
            lengths: vec![1; count],
        }
    }

    /// The least vertex of its orbit.
    pub fn leader(&mut self, vertex: Vertex) -> Vertex {
        self.sets.find(vertex)
    }

    pub fn length(&mut self, vertex: Vertex) -> usize {
        self.lengths[self.sets.find(vertex) as usize] as usize
    }

    pub fn join_by(&mut self, permutation: &Permutation) {
        for &(source, image) in &permutation.0 {
            let [one, other] = [source, image].map(|vertex| self.leader(vertex));
            if one != other {
                self.sets.join(one, other);
                self.lengths[one.min(other) as usize] += self.lengths[one.max(other) as usize];
            }
        }
    }
}

/// A link of a stabiliser chain: the subgroup that keeps the vertices of the links before it.
#[derive(Clone, Debug)]
pub struct Link {
    pub vertex: Vertex,
    /// That of the vertex's orbit under the subgroup, which is more than 1.
    pub length: usize,
    /// The group's first so many generators generate the subgroup.
    pub generators: usize,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub generators: Vec<Permutation>,
    leaders: Vec<Vertex>,
    chain: Vec<Link>,
}

impl Group {
    pub(super) fn new(generators: Vec<Permutation>, mut orbits: Orbits, chain: Vec<Link>) -> Self {
        let vertices = 0..orbits.lengths.len() as Vertex;
        Self {
            generators,
            leaders: vertices.map(|vertex| orbits.leader(vertex)).collect(),
            chain,
        }
    }

    /// All the automorphisms. `None` past the budget.
    pub fn of(graph: &Graph, budget: &mut Budget) -> Option<Self> {
        Self::keeping(&mut Partition::new(graph, &[], budget)?, budget)
    }

    /// Those that keep each cell.
    pub(super) fn keeping(partition: &mut Partition, budget: &mut Budget) -> Option<Self> {
        Some(Chain::of(partition, budget)?.group)
    }

    pub fn is_trivial(&self) -> bool {
        self.generators.is_empty()
    }

    pub fn order(&self) -> BigUint {
        multiply(&Vec::from_iter(
            self.chain.iter().map(|it| it.length.into()),
        ))
    }

    /// The order, or `usize::MAX` if it is more.
    pub fn capped_order(&self) -> usize {
        (self.chain.iter()).fold(1, |order, link| order.saturating_mul(link.length))
    }

    /// The least vertex of its orbit.
    pub fn leader(&self, vertex: Vertex) -> Vertex {
        self.leaders[vertex as usize]
    }

    /// Some vertices, gathered by their orbits in the order that those first appear.
    pub fn orbits_among(&self, vertices: impl IntoIterator<Item = Vertex>) -> Vec<Vec<Vertex>> {
        let mut orbits = IndexMap::<Vertex, Vec<Vertex>, FxBuildHasher>::default();
        for vertex in vertices {
            orbits.entry(self.leader(vertex)).or_default().push(vertex);
        }
        orbits.into_values().collect()
    }

    /// Every element of a small group, on the first `count` vertices.
    pub fn elements(&self, count: usize) -> Vec<Images> {
        let mut elements = IndexSet::<Images, FxBuildHasher>::default();
        elements.insert((0..count as Vertex).collect());
        for at in 0..self.capped_order() {
            for generator in &self.generators {
                let mut product = elements[at].clone();
                generator.precede(&mut product);
                elements.insert(product);
            }
        }
        elements.into_iter().collect()
    }

    /// Draws uniformly: for each link, an element that takes its vertex to a random one of its orbit.
    /// The result acts on the first `count` vertices.
    pub fn random_element(&self, count: usize, rng: &mut Rng, budget: &mut Budget) -> Permutation {
        let mut images = Vec::from_iter(0..count as Vertex);
        for link in &self.chain {
            let generators = &self.generators[..link.generators];
            let mut at = rng.usize(..link.length);
            let image = |generator: usize, vertex| generators[generator].image(vertex);
            let tree = schreier_tree(link.vertex, at + 1, generators.len(), &image);
            budget.charge(WORK_PER_LOOK_UP * tree.len() * generators.len());
            while at > 0 {
                let generator = &generators[tree[at].generator];
                budget.charge(generator.0.len());
                generator.precede(&mut images);
                at = tree[at].from;
            }
        }
        let moves = (0..).zip(images).filter(|(source, image)| source != image);
        Permutation(moves.collect())
    }
}

/// How a member of an orbit is reached: by a generator, from an earlier member.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub from: usize,
    pub generator: usize,
}

pub type SchreierTree = IndexMap<Vertex, Arrival, FxBuildHasher>;

/// The orbit of `root` breadth first, until it has `wanted` members or all.
pub fn schreier_tree(
    root: Vertex,
    wanted: usize,
    generators: usize,
    image: &dyn Fn(usize, Vertex) -> Vertex,
) -> SchreierTree {
    let mut tree = SchreierTree::from_iter([(root, Arrival::default())]);
    let mut from = 0;
    while let Some((&member, _)) = tree.get_index(from).filter(|_| tree.len() < wanted) {
        for generator in 0..generators {
            let arrival = Arrival { from, generator };
            tree.entry(image(generator, member)).or_insert(arrival);
        }
        from += 1;
    }
    tree
}
