//! Groups of variables of which every cover has at most one, or exactly one.
//!
//! They make sums narrower than their weights suggest, and save helpers and complements.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::affine::{Affine, Weighted};
use crate::matrix::{Item, Lists, Matrix, OptionId};
use crate::value::open::Term;

pub type GroupId = u32;

/// An option is looked for in only so many of its groups, which keeps the lowering linear.
const MOST_GROUPS_PER_OPTION: usize = 16;

#[derive(Default)]
pub struct Groups {
    /// Each group's variables, in increasing order.
    members: Lists,
    is_exact: Vec<bool>,
    /// Empty until `index`.
    of_option: Lists,
    /// A helper is in one group at most.
    of_helper: FxHashMap<Term, GroupId>,
    /// For each group, 0 between calls.
    hits: Vec<u32>,
}

/// The terms of a sum that lie in one group, or a term that lies in none.
pub struct Part {
    pub group: Option<GroupId>,
    pub terms: SmallVec<[Weighted; 2]>,
    /// Whether one of these terms holds in every cover.
    pub is_whole: bool,
}

impl Part {
    /// The least and the greatest that it adds to the sum.
    pub fn extent(&self) -> (i128, i128) {
        let weights = self.terms.iter().map(|(_, weight)| *weight);
        let values = weights.chain((!self.is_whole).then_some(0));
        values.fold((i128::MAX, i128::MIN), |(least, most), value| {
            (least.min(value), most.max(value))
        })
    }
}

impl Groups {
    /// Adds the items that no two options can share.
    pub fn add_items(&mut self, matrix: &Matrix) {
        let columns = matrix.columns();
        for (item, &kind) in (0..).zip(matrix.items()) {
            match kind {
                Item::Primary { min, max: 1 } => self.add(
                    columns.ids(item).iter().map(|&option| Term::option(option)),
                    min == 1,
                ),
                Item::Primary { .. } => {}
                Item::Secondary => {
                    let uncoloured = columns.tagged(item).filter(|(_, tag)| tag.colour() == 0);
                    self.add(uncoloured.map(|(option, _)| Term::option(option)), false);
                }
            }
        }
    }

    /// Adds a group of options before `index`, or a group of new helpers after it.
    pub fn add(&mut self, members: impl Iterator<Item = Term> + Clone, is_exact: bool) {
        if members.clone().nth(1).is_none() {
            return;
        }
        let group = self.members.len() as GroupId;
        let helpers = members
            .clone()
            .filter(|member| member.as_option().is_none());
        self.of_helper.extend(helpers.map(|helper| (helper, group)));
        self.members.push(members.map(|member| member.0));
        self.is_exact.push(is_exact);
        self.hits.push(0);
    }

    pub fn index(&mut self, option_count: usize) {
        let mut kept = Vec::new();
        for groups in self.members.transposed(option_count).iter() {
            kept.clear();
            kept.extend_from_slice(groups);
            if kept.len() > MOST_GROUPS_PER_OPTION {
                kept.sort_by_key(|&group| {
                    Reverse((self.is_exact[group as usize], self.members(group).len()))
                });
                kept.truncate(MOST_GROUPS_PER_OPTION);
                kept.sort_unstable();
            }
            self.of_option.push(kept.iter().copied());
        }
    }

    fn of(&self, variable: Term) -> &[GroupId] {
        match variable.as_option() {
            Some(option) => self.of_option.ids(option),
            None => self
                .of_helper
                .get(&variable)
                .map_or(&[], std::slice::from_ref),
        }
    }

    pub fn members(&self, group: GroupId) -> impl ExactSizeIterator<Item = Term> + Clone + '_ {
        self.members.ids(group).iter().map(|&id| Term(id))
    }

    /// Whether no two of these variables, which differ, can both hold.
    pub fn are_exclusive(&self, mut variables: impl Iterator<Item = Term> + Clone) -> bool {
        let Some(first) = variables.next() else {
            return true;
        };
        let holds_all = |group: &GroupId| {
            variables
                .clone()
                .all(|other| self.of(other).binary_search(group).is_ok())
        };
        variables.clone().next().is_none() || self.of(first).iter().any(holds_all)
    }

    /// The option that is chosen just when this one is not.
    pub fn partner(&self, option: OptionId) -> Option<OptionId> {
        let exact = self
            .of_option
            .ids(option)
            .iter()
            .filter(|&&group| self.is_exact[group as usize]);
        exact
            .map(|&group| self.members.ids(group))
            .find_map(|members| match *members {
                [first, second] => Some(if first == option { second } else { first }),
                _ => None,
            })
    }

    /// The part's group, if exactly one member holds and the part has at least half of them.
    pub fn nearly_whole(&self, part: &Part) -> Option<GroupId> {
        let fits = |&group: &GroupId| {
            self.is_exact[group as usize] && 2 * part.terms.len() >= self.members(group).len()
        };
        part.group.filter(fits)
    }

    /// Splits a sum, putting each term with the group that has the most of them.
    pub fn parts(&mut self, terms: &[Weighted]) -> Vec<Part> {
        let mut hits = std::mem::take(&mut self.hits);
        let touched = || terms.iter().flat_map(|&(term, _)| self.of(term));
        touched().for_each(|&group| hits[group as usize] += 1);
        let merit = |&group: &GroupId| {
            let size = self.members(group).len();
            (
                hits[group as usize],
                self.is_exact[group as usize],
                Reverse(size),
                Reverse(group),
            )
        };
        let best = |term| self.of(term).iter().copied().max_by_key(merit);
        let mut labelled =
            Vec::from_iter(terms.iter().map(|&weighted| (best(weighted.0), weighted)));
        touched().for_each(|&group| hits[group as usize] = 0);
        self.hits = hits;
        labelled.sort_unstable();
        let part = |run: &[(Option<GroupId>, Weighted)]| {
            let group = run[0].0;
            let is_whole = |group: GroupId| {
                self.is_exact[group as usize] && self.members(group).len() == run.len()
            };
            Part {
                group,
                terms: run.iter().map(|(_, weighted)| *weighted).collect(),
                is_whole: group.is_some_and(is_whole),
            }
        };
        labelled
            .chunk_by(|a, b| a.0.is_some() && a.0 == b.0)
            .map(part)
            .collect()
    }

    /// The least and the greatest that the sum can be.
    pub fn extent(&mut self, sum: &Affine) -> (i128, i128) {
        let grouped = sum.terms.iter().filter(|own| !self.of(own.0).is_empty());
        let parts = self.parts(&Vec::from_iter(grouped.copied()));
        let loose = sum.terms.iter().filter(|own| self.of(own.0).is_empty());
        let loose = loose.map(|&(_, weight)| (weight.min(0), weight.max(0)));
        let extents = parts.iter().map(Part::extent).chain(loose);
        extents.fold((sum.constant, sum.constant), |total, own| {
            (total.0 + own.0, total.1 + own.1)
        })
    }
}
