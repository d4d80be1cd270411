//! Finds a group's conjugacy classes without listing its elements.
//!
//! Draw an element as arrows on the graph. The canonical form then names its class, and the
//! automorphisms are its centraliser, whose index is the size of the class. Elements are drawn at
//! random until the sizes add up to the order, so chance decides only how soon that is.
//!
//! Each is drawn from the centraliser of a known one, which gives small classes as fair a chance as
//! large ones (Jerrum's Burnside process).

use std::hash::BuildHasher;

use fastrand::Rng;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::canonical::{Form, canonical};
use super::graph::{Graph, Vertex};
use super::group::{Group, Permutation};
use crate::control::Budget;

/// The largest classes commute with little, so this share of the draws is from the whole group.
const SHARE_FROM_WHOLE: f32 = 0.2;
const WORK_PER_VERTEX: usize = 60;
const WORK_PER_EDGE: usize = 10;

pub struct Class {
    pub member: Permutation,
    pub size: BigUint,
    centraliser: Group,
}

pub struct Conjugacy<'a> {
    graph: &'a Graph,
    group: &'a Group,
    order: BigUint,
    /// The identity's comes first.
    pub classes: Vec<Class>,
    /// How many elements are in none of them.
    missing: BigUint,
    forms: FxHashSet<Form>,
    /// By the hash of a cycle type: how many in a row of that type were of a known class.
    misses: FxHashMap<u64, u32>,
    rng: Rng,
}

impl<'a> Conjugacy<'a> {
    pub fn new(graph: &'a Graph, group: &'a Group) -> Self {
        let order = group.order();
        Self {
            graph,
            group,
            classes: vec![Class {
                member: Permutation::default(),
                size: 1u8.into(),
                centraliser: group.clone(),
            }],
            missing: &order - 1u8,
            order,
            forms: FxHashSet::default(),
            misses: FxHashMap::default(),
            rng: Rng::with_seed(0),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.missing == BigUint::ZERO
    }

    /// Tries one element. `None` past the budget.
    pub fn draw(&mut self, budget: &mut Budget) -> Option<()> {
        let vertices = self.graph.vertex_count();
        budget.spend(WORK_PER_VERTEX * vertices)?;
        let is_from_whole = self.rng.f32() < SHARE_FROM_WHOLE;
        let known = &self.classes[self
            .rng
            .usize(..if is_from_whole { 1 } else { self.classes.len() })];
        let member = (known.centraliser).random_element(vertices, &mut self.rng, budget);
        if self.classes.iter().any(|class| class.member == member) {
            return Some(());
        }
        // Most elements of a known cycle type are of a known class, and a form is dear.
        let cycle_type = self.cycle_type(&member);
        let misses = self.misses.entry(cycle_type).or_default();
        if self.rng.u32(..=*misses) > 0 {
            return Some(());
        }
        *misses += 1;
        budget.spend(WORK_PER_EDGE * self.graph.neighbours.entry_count())?;
        let (form, centraliser) = canonical(&self.graph.with_arrows(&member), &[], budget)?;
        if self.forms.insert(form) {
            *misses = 1;
            let size = &self.order / centraliser.order();
            self.missing -= &size;
            self.classes.push(Class {
                member,
                size,
                centraliser,
            });
        }
        Some(())
    }

    /// A hash of the lengths of its cycles in each of the group's orbits.
    fn cycle_type(&self, member: &Permutation) -> u64 {
        let cycles = member.cycles(self.graph.vertex_count());
        let kind = |cycle: &[Vertex]| (self.group.leader(cycle[0]), cycle.len());
        let mut kinds = Vec::from_iter(cycles.iter().map(kind));
        kinds.sort_unstable();
        FxBuildHasher.hash_one(kinds)
    }
}
