//! Finds a graph's whole automorphism group, as a chain of stabilisers.
//!
//! Going back up one path, each step's vertex is tried against the others of its cell: is there an
//! automorphism that keeps the earlier steps, and takes it there? One vertex of each orbit so far is
//! enough to try. The search for it is exhaustive, and what it finds is checked edge by edge. So
//! each step's orbit is exact, and the group's order is the product of their lengths.

use rustc_hash::FxHashSet;

use super::graph::Vertex;
use super::group::{Group, Link, Orbits, Permutation};
use super::partition::{Partition, Rival};
use super::path::Path;
use crate::control::Budget;
use crate::matrix::Tag;

const WORK_PER_VERTEX: usize = 10;
const WORK_PER_EDGE: usize = 4;

/// The group that keeps each cell of a partition, and how it was found.
pub struct Chain {
    pub group: Group,
    pub path: Path,
    pub fork: Option<Fork>,
}

/// The first step whose cell is not one orbit.
#[derive(Default)]
pub struct Fork {
    pub depth: usize,
    /// A vertex of each orbit.
    pub leaders: Vec<Vertex>,
    /// Whether only the identity keeps the steps before it.
    pub is_rigid: bool,
}

impl Chain {
    /// Leaves the partition as it was. `None` past the budget.
    pub fn of(partition: &mut Partition, budget: &mut Budget) -> Option<Self> {
        let count = partition.row.len();
        budget.spend(WORK_PER_VERTEX * count)?;
        let path = Path::descend(partition, budget)?;
        let mut matcher = Matcher::new(&path);
        let mut orbits = Orbits::new(count);
        let mut generators = Vec::new();
        let mut links = Vec::new();
        let mut refused_at = vec![None; count];
        let mut fork = None;
        for (depth, step) in path.steps.iter().enumerate().rev() {
            partition.undo_to(step.splits.start);
            let cell = &path.leaf[partition.range(step.cell)];
            for &other in cell.iter().rev() {
                let leader = orbits.leader(other);
                if orbits.length(step.vertex) == cell.len() {
                    break;
                }
                if leader == orbits.leader(step.vertex)
                    || refused_at[leader as usize] == Some(depth)
                {
                    continue;
                }
                match matcher.search(partition, depth, other, budget)? {
                    Some(generator) => {
                        orbits.join_by(&generator);
                        generators.push(generator);
                    }
                    None => refused_at[leader as usize] = Some(depth),
                }
            }
            let link = Link {
                vertex: step.vertex,
                length: orbits.length(step.vertex),
                generators: generators.len(),
            };
            if link.length < cell.len() {
                let mut leaders = cell.to_vec();
                leaders.retain(|&vertex| orbits.leader(vertex) == vertex);
                fork = Some(Fork {
                    depth,
                    leaders,
                    is_rigid: generators.is_empty(),
                });
            }
            links.extend((link.length > 1).then_some(link));
        }
        links.reverse();
        let group = Group::new(generators, orbits, links);
        Some(Self { group, path, fork })
    }
}

/// A choice of the image of one step's vertex.
struct Choice {
    vertex: Vertex,
    /// Listed only once the first has failed, which it seldom does.
    untried: Option<Vec<Vertex>>,
    is_pruned: bool,
}

/// Looks for another path that makes the same splits as the first.
struct Matcher<'a> {
    path: &'a Path,
    /// Both are the identity between checks.
    images: Vec<Vertex>,
    sources: Vec<Vertex>,
    /// For each vertex, some edge that it has.
    edges: Vec<Option<(Vertex, Tag)>>,
}

impl<'a> Matcher<'a> {
    fn new(path: &'a Path) -> Self {
        let vertices = 0..path.leaf.len() as Vertex;
        Self {
            path,
            images: vertices.clone().collect(),
            sources: vertices.collect(),
            edges: vec![None; path.leaf.len()],
        }
    }

    /// An automorphism, if there is one, that keeps the steps before `top` and takes that step's
    /// vertex to `image`. The partition is at that step, and is left there.
    fn search(
        &mut self,
        partition: &mut Partition,
        top: usize,
        image: Vertex,
        budget: &mut Budget,
    ) -> Option<Option<Permutation>> {
        let path = self.path;
        let start = path.steps[top].splits.start;
        let mut choices = vec![Choice {
            vertex: image,
            untried: Some(Vec::new()),
            is_pruned: false,
        }];
        let mut splits_checked = 0;
        while let Some(choice) = choices.last() {
            let depth = top + choices.len() - 1;
            let rival = Rival {
                splits: &path.splits[path.steps[depth].splits.clone()],
                ends: |order| order.is_ne(),
            };
            let is_alike = partition.single_out(choice.vertex, rival, budget)?.is_eq();
            let next = path.steps.get(depth + 1);
            // Once all that differs is settled, the rest can often stay where it is.
            let splits = partition.splits.len() - start;
            let is_due = next.is_none_or(|it| it.reached_at <= top && splits > 2 * splits_checked);
            if is_alike && is_due {
                splits_checked = splits;
                if let found @ Some(_) = self.checked(partition, start, budget) {
                    partition.undo_to(start);
                    return Some(found);
                }
            }
            match next.filter(|_| is_alike) {
                Some(next) => choices.push(Choice {
                    vertex: match partition.cell_of(next.vertex) == next.cell {
                        true => next.vertex,
                        false => partition.row[partition.range(next.cell).end - 1],
                    },
                    untried: None,
                    is_pruned: false,
                }),
                None => self.backtrack(partition, top, &mut choices, budget)?,
            }
        }
        Some(None)
    }

    /// Moves on from a choice that has failed. Where a whole subtree fails, those like it are
    /// dropped, or else each symmetry below would be tried in vain.
    fn backtrack(
        &self,
        partition: &mut Partition,
        top: usize,
        choices: &mut Vec<Choice>,
        budget: &mut Budget,
    ) -> Option<()> {
        let mut is_subtree = false;
        while let Some(mut choice) = choices.pop() {
            let step = &self.path.steps[top + choices.len()];
            partition.undo_to(step.splits.start);
            let untried = choice.untried.get_or_insert_with(|| {
                let members = partition.members(step.cell).iter().copied();
                members.filter(|&other| other != choice.vertex).collect()
            });
            if is_subtree && !choice.is_pruned && !untried.is_empty() {
                let group = Chain::of(partition, budget)?.group;
                let mut seen = FxHashSet::from_iter([group.leader(choice.vertex)]);
                untried.retain(|&other| seen.insert(group.leader(other)));
                choice.is_pruned = true;
            }
            if let Some(vertex) = untried.pop() {
                choices.push(Choice { vertex, ..choice });
                break;
            }
            is_subtree = true;
        }
        Some(())
    }

    /// Maps the cells made since `start`, which are single vertices, from the first path's to the
    /// partition's. Closing each chain of that map gives a permutation, which must keep every edge.
    fn checked(
        &mut self,
        partition: &Partition,
        start: usize,
        budget: &mut Budget,
    ) -> Option<Permutation> {
        let places = partition.splits[start..].iter().map(|it| it.cell as usize);
        budget.charge(WORK_PER_VERTEX * places.len());
        let pairs = places.map(|place| (self.path.leaf[place], partition.row[place]));
        let mut moves = Vec::from_iter(pairs.filter(|(source, image)| source != image));
        for &(source, image) in &moves {
            self.images[source as usize] = image;
            self.sources[image as usize] = source;
        }
        for at in 0..moves.len() {
            let (mut first, last) = moves[at];
            if self.images[last as usize] == last {
                while self.sources[first as usize] != first {
                    first = self.sources[first as usize];
                }
                self.images[last as usize] = first;
                moves.push((last, first));
            }
        }
        let neighbours = &partition.graph.neighbours;
        let keeps_edges = moves.iter().all(|&(source, image)| {
            budget.charge(WORK_PER_EDGE * neighbours.ids(source).len());
            for (other, tag) in neighbours.tagged(image) {
                self.edges[other as usize] = Some((image, tag));
            }
            neighbours.tagged(source).all(|(other, tag)| {
                self.edges[self.images[other as usize] as usize] == Some((image, tag))
            })
        });
        for &(source, _) in &moves {
            self.images[source as usize] = source;
            self.sources[source as usize] = source;
        }
        keeps_edges.then(|| Permutation::new(moves))
    }
}
