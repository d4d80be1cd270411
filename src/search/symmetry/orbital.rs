//! Orbital branching: cuts a search into branches that hold an image of every cover between them.
//!
//! A cover that has any option of an orbit has an image with the orbit's first. So one branch takes
//! that option, and the later ones leave the whole orbit. That holds for any kind of item. What is
//! left of the matrix in a branch may have symmetries of its own.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::group::Group;
use super::transversal::{Transversal, each_image, outer_generators};
use crate::control::Budget;
use crate::matrix::{Item, ItemId, Matrix, OptionId};
use crate::search::presolve::Reduction;

const WORK_PER_ENTRY: usize = 30;
/// A branch is searched for more symmetry only if it has this much work for each entry.
const WORTH_FOLDING: f64 = 2000.0;
/// The orbits that are branched on must be this long on average.
const LEAST_GAIN: f64 = 1.5;

/// What the branches are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Every cover, or every one of some cost.
    Listing { has_costs: bool },
    /// A cheapest cover. Where that takes most options, to leave one is the telling choice.
    Optimising { takes_most: bool },
}

/// The covers that hold all of `taken` and none of `left`.
#[derive(Clone, Default)]
pub struct Branch {
    pub taken: Vec<OptionId>,
    pub left: Vec<OptionId>,
    /// For a listing: those of the orbits that it has taken an option of, the latest last.
    transversals: Vec<Rc<Transversal>>,
    /// Which child it is of each node above it.
    turns: Vec<usize>,
}

impl Branch {
    /// Visits the covers that one of its own stands for, starting with that one. Over all the
    /// branches of a listing, each cover comes up once.
    pub fn each_image<E>(
        &self,
        cover: &[OptionId],
        visit: &mut dyn FnMut(&[OptionId]) -> Result<(), E>,
    ) -> Result<(), E> {
        each_image(&self.transversals, cover, visit)
    }

    fn child(&self, turn: usize, taken: &[OptionId], left: &[OptionId]) -> Self {
        Self {
            taken: [&self.taken, taken].concat(),
            left: [&self.left, left].concat(),
            transversals: self.transversals.clone(),
            turns: [&self.turns[..], &[turn]].concat(),
        }
    }
}

/// The branches, those that leave least first, or `None` if it found no symmetry worth using. `size`
/// is about the work of the whole search. It stops short if the budget is spent.
pub fn branches(
    matrix: &Matrix,
    purpose: Purpose,
    size: f64,
    budget: &mut Budget,
) -> Option<Vec<Branch>> {
    let mut waiting = VecDeque::from([(Branch::default(), size)]);
    let mut leaves = Vec::new();
    while let Some((branch, size)) = waiting.pop_front() {
        let is_root = branch.turns.is_empty();
        let is_worthwhile = is_root || size > WORTH_FOLDING * matrix.entry_count() as f64;
        let children = (is_worthwhile && !budget.is_spent())
            .then(|| children(matrix, &branch, purpose, budget))
            .flatten();
        match children {
            Some(children) => {
                let size = size / children.len() as f64;
                waiting.extend(children.into_iter().map(|child| (child, size)));
            }
            None if is_root => return None,
            None => leaves.push(branch),
        }
    }
    leaves.sort_by(|one, other| one.turns.cmp(&other.turns));
    Some(leaves)
}

/// `None` if the branch is best left whole.
fn children(
    matrix: &Matrix,
    branch: &Branch,
    purpose: Purpose,
    budget: &mut Budget,
) -> Option<Vec<Branch>> {
    let mut branch = branch.clone();
    let rest = loop {
        budget.spend(WORK_PER_ENTRY * matrix.entry_count())?;
        let Some(rest) = Reduction::of(matrix, &branch.taken, &branch.left) else {
            return Some(Vec::new());
        };
        match forced(&rest.inner) {
            options if options.is_empty() => break rest,
            options => branch.taken.extend(rest.outer_ids(&options)),
        }
    };
    let has_costs = purpose != Purpose::Listing { has_costs: false };
    let graph = Graph::of_matrix(&rest.inner, has_costs, budget);
    let group = Group::of(&graph, budget).filter(|group| !group.is_trivial())?;
    let all = group.orbits_among(rest.inner.options());
    let longest = all.iter().rev().max_by_key(|orbit| orbit.len())?;
    if purpose == (Purpose::Optimising { takes_most: true }) {
        let orbit = rest.outer_ids(longest);
        return Some(vec![
            branch.child(0, &[], &orbit[..1]),
            branch.child(1, &orbit, &[]),
        ]);
    }
    let is_met = unmet(&rest.inner).next().is_none();
    let orbits = match is_met {
        true => vec![&longest[..]],
        false => best_orbits(&rest.inner, &group, &all)?,
    };
    let generators = matches!(purpose, Purpose::Listing { .. })
        .then(|| outer_generators(&group, &rest.options, matrix.option_count(), budget));
    let mut children = Vec::new();
    let mut left = Vec::new();
    for orbit in orbits {
        let orbit = rest.outer_ids(orbit);
        let mut child = branch.child(children.len(), &orbit[..1], &left);
        if let Some(generators) = &generators {
            let transversal = Transversal::new(orbit[0], generators.clone()?, budget);
            child.transversals.push(transversal.into());
        }
        children.push(child);
        left.extend(orbit);
    }
    children.extend(is_met.then(|| branch.child(children.len(), &[], &left)));
    Some(children)
}

pub fn unmet(matrix: &Matrix) -> impl Iterator<Item = ItemId> {
    let items = 0..matrix.item_count() as ItemId;
    items.filter(|&item| matches!(matrix.item(item), Item::Primary { min: 1.., .. }))
}

/// The options that are the last of an unmet item.
fn forced(matrix: &Matrix) -> Vec<OptionId> {
    let columns = matrix.columns();
    let lone = unmet(matrix).filter(|&item| columns.ids(item).len() == 1);
    let mut options = Vec::from_iter(lone.map(|item| columns.ids(item)[0]));
    options.sort_unstable();
    options.dedup();
    options
}

/// The orbits that meet the unmet item which fewest do. To branch on it must
/// gain more by symmetry than it loses against the item with fewest options.
fn best_orbits<'a>(
    matrix: &Matrix,
    group: &Group,
    all: &'a [Vec<OptionId>],
) -> Option<Vec<&'a [OptionId]>> {
    let columns = matrix.columns();
    let fewest = unmet(matrix).map(|item| columns.ids(item).len()).min()?;
    let orbits_of = |item| orbits_meeting(columns.ids(item), group, all);
    let members = |orbits: &[&[OptionId]]| orbits.iter().map(|orbit| orbit.len()).sum::<usize>();
    let pays = |orbits: &Vec<&[OptionId]>| {
        let gain = members(orbits) as f64 / orbits.len() as f64;
        gain >= LEAST_GAIN && orbits.len() as f64 <= gain * fewest as f64
    };
    let candidates = unmet(matrix).map(orbits_of).filter(pays);
    candidates.min_by_key(|orbits| (orbits.len(), Reverse(members(orbits))))
}

/// Those of all the orbits, in the order of their leaders, that hold one of the options. The longest
/// comes first, since the later branches leave it.
pub fn orbits_meeting<'a>(
    options: &[OptionId],
    group: &Group,
    all: &'a [Vec<OptionId>],
) -> Vec<&'a [OptionId]> {
    let mut seen = FxHashSet::default();
    let leaders = options.iter().map(|&option| group.leader(option));
    let leaders = leaders.filter(|&leader| seen.insert(leader));
    let orbit = |leader| &all[all.partition_point(|orbit| orbit[0] < leader)][..];
    let mut orbits = Vec::from_iter(leaders.map(orbit));
    orbits.sort_by_key(|orbit| Reverse(orbit.len()));
    orbits
}
