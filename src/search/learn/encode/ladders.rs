//! Restates the part of a sum that lies in one choice as a ladder of thresholds.
//!
//! A row sees `x1 + 2 x2 + 3 x3` as anything from 0 to 6, though at most one of these options can be
//! chosen. So the part becomes a ladder `y1, y2, y3`, where the new variable `yk` says that it is at
//! least `k`. The row then knows the part's true range, and its reasons speak of bounds and not of single
//! options. Each rung is tied to the next: exactly one holds of "not `yk`", "`y(k+1)`", and the
//! options of weight `k`.

use rustc_hash::FxHashMap;

use super::super::choices::Choices;
use super::super::linear::{Inequality, Terms, Weight};
use super::super::literal::Lit;
use super::formula::Formula;
use crate::matrix::Lists;

/// An exact choice's other options make a lowest rung if they are at most this many times the part.
const MOST_OTHERS: usize = 4;

/// A term of a sum, on a member of a choice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    choice: u32,
    /// Whether the term counts when the member is false.
    is_negated: bool,
    weight: Weight,
    lit: Lit,
}

pub struct Ladders<'a> {
    choices: &'a Choices,
    /// For each literal, the choices that hold it.
    choices_of: Lists,
    /// For each choice, how many terms of the sum in hand it holds.
    hits: Vec<u32>,
    /// The thresholds for each list of rungs, so that sums share them.
    built: FxHashMap<Lists, Vec<Lit>>,
}

impl<'a> Ladders<'a> {
    pub fn new(choices: &'a Choices, variables: usize) -> Self {
        let mut members = Lists::default();
        for (own, _) in choices.iter() {
            members.push(own.iter().copied());
        }
        Self {
            choices,
            choices_of: members.transposed(2 * variables),
            hits: vec![0; members.len()],
            built: FxHashMap::default(),
        }
    }

    /// A row that the same covers meet.
    pub fn restate(&mut self, mut row: Inequality, formula: &mut Formula) -> Inequality {
        let mut members = self.take_members(&mut row.terms);
        members.sort_unstable();
        let are_together =
            |a: &Member, b: &Member| a.choice == b.choice && a.is_negated == b.is_negated;
        for part in members.chunk_by(are_together) {
            let mut rungs = Lists::default();
            let mut heights = vec![0];
            for rung in part.chunk_by(|a, b| a.weight == b.weight) {
                rungs.push(rung.iter().map(|member| member.lit.0));
                heights.push(rung[0].weight);
            }
            let mut thresholds = self.thresholds(rungs, part[0].choice, formula);
            if thresholds[0] == Lit::TRUE {
                thresholds.remove(0);
                heights.remove(0);
            }
            let lowest = heights[0];
            let highest = heights[thresholds.len()];
            let mut ladder = Terms::new();
            if part[0].is_negated {
                // The part is the sum of its weights, less the weight of the member that is true.
                row.limit -= part.iter().map(|member| member.weight).sum::<Weight>() - highest;
                let rungs = thresholds.iter().zip(&heights).rev();
                ladder.extend(rungs.map(|(&lit, below)| (!lit, highest - below)));
            } else {
                row.limit -= lowest;
                let rungs = thresholds.iter().zip(&heights[1..]);
                ladder.extend(rungs.map(|(&lit, height)| (lit, height - lowest)));
            }
            match ladder.len() {
                0 | 1 => row.terms.extend(ladder),
                _ => row.ladders.push(ladder),
            }
        }
        row
    }

    /// Takes out the terms that share a choice, giving each to the one that holds the most.
    fn take_members(&mut self, terms: &mut Terms) -> Vec<Member> {
        let all = std::mem::take(terms);
        let homes = |lit: Lit| {
            let of = |lit: Lit| self.choices_of.ids(lit.0).iter().map(move |&id| (id, lit));
            of(lit).chain(of(!lit))
        };
        let all_homes = || all.iter().flat_map(|&(lit, _)| homes(lit));
        for (choice, _) in all_homes() {
            self.hits[choice as usize] += 1;
        }
        let mut members = Vec::new();
        for &(term, weight) in &all {
            let shared = homes(term).filter(|&(choice, _)| self.hits[choice as usize] > 1);
            // Exact choices come first, and so win ties.
            let merit = |&(choice, _): &(u32, Lit)| (self.hits[choice as usize], !choice);
            let Some((choice, lit)) = shared.max_by_key(merit) else {
                terms.push((term, weight));
                continue;
            };
            members.push(Member {
                choice,
                is_negated: lit != term,
                weight,
                lit,
            });
        }
        for (choice, _) in all_homes() {
            self.hits[choice as usize] = 0;
        }
        members
    }

    /// For each rung, that a member of it or of a higher one is true.
    fn thresholds(&mut self, rungs: Lists, choice: u32, formula: &mut Formula) -> Vec<Lit> {
        if let Some(known) = self.built.get(&rungs) {
            return known.clone();
        }
        let ground = self.ground(&rungs, choice);
        let mut thresholds = vec![Lit::FALSE; rungs.len()];
        let mut above = Lit::FALSE;
        for rung in (0..rungs.len()).rev() {
            let members = rungs.ids(rung as u32).iter().map(|&lit| Lit(lit));
            thresholds[rung] = match (rungs.ids(rung as u32), ground.as_deref()) {
                (_, Some([])) if rung == 0 => Lit::TRUE,
                (_, Some(&[other])) if rung == 0 => !other,
                (&[only], _) if above == Lit::FALSE => Lit(only),
                _ => formula.fresh(),
            };
            formula.exactly_one(members.chain([!thresholds[rung], above]));
            above = thresholds[rung];
        }
        if let Some(others) = ground {
            formula.exactly_one(others.into_iter().chain([above]));
        }
        self.built.insert(rungs, thresholds.clone());
        thresholds
    }

    /// The members of an exact choice that are on no rung, if they are few.
    fn ground(&self, rungs: &Lists, choice: u32) -> Option<Vec<Lit>> {
        let exact = &self.choices.exact;
        let all = ((choice as usize) < exact.len()).then(|| exact.ids(choice))?;
        (all.len() <= (MOST_OTHERS + 1) * rungs.entry_count()).then_some(())?;
        let mut on_rungs = Vec::from_iter(rungs.iter().flatten());
        on_rungs.sort_unstable();
        let others = all
            .iter()
            .filter(|lit| on_rungs.binary_search(lit).is_err());
        Some(others.map(|&lit| Lit(lit)).collect())
    }
}
