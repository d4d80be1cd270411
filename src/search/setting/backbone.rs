//! Which options are in every solution, in some, and in none.
//!
//! One solution is known. For each option the question is whether another differs from it there.
//! A solution that does so settles every option on which it differs, so each search wishes for all
//! the differences that are still in doubt. There is at most one search for each option, however
//! many solutions there are.

use fastrand::Rng;

use super::oracle::{Oracle, Reply};
use super::orbits::OrbitFinder;
use super::{holds, own_options, with, without};
use crate::control::Stop;
use crate::matrix::{Goal, Item, Lists, Literal, OptionId, Problem, UNBOUNDED};
use crate::search::learning::drop_redundant;
use crate::search::solutions::{Cover, Visitor};
use crate::search::{Batch, Settings};

/// Which of a problem's solutions hold an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Always,
    Sometimes,
    Never,
    /// The run was stopped before that was known.
    Undecided,
}

struct Backbone<'a> {
    problem: &'a Problem,
    oracle: Oracle<'a>,
    presences: &'a mut [Presence],
    /// The opposite of the known solution's choices, each until it is seen or refuted.
    doubts: Vec<Literal>,
    decided: usize,
    /// For each option, the next of its orbit, round and round.
    next_alike: Vec<OptionId>,
    /// Empty unless the goal is `Irredundant`.
    columns: Lists,
}

/// Decides the presence of each option that is no helper, and visits each solution that it rests
/// on. `known` is a solution, and under a cost goal the problem has its optimum.
pub fn presences(
    problem: &Problem,
    known: &[OptionId],
    settings: &Settings,
    batch: &mut Batch,
    presences: &mut [Presence],
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let matrix = &problem.matrix;
    let mut doubts = Vec::from_iter(own_options(matrix).map(|option| Literal {
        option,
        chosen: !holds(known, option),
    }));
    Rng::with_seed(settings.seed).shuffle(&mut doubts);
    let mut backbone = Backbone {
        problem,
        oracle: Oracle::new(problem.clone(), settings, batch),
        presences,
        doubts,
        decided: 0,
        next_alike: own_options(matrix).collect(),
        columns: match problem.goal {
            Goal::Irredundant => matrix.columns(),
            _ => Lists::default(),
        },
    };
    backbone.settle_the_obvious();
    backbone.run(settings, visit)
}

impl Backbone<'_> {
    fn settle_the_obvious(&mut self) {
        let Problem { matrix, .. } = self.problem;
        let idle = own_options(matrix).filter(|&option| !matrix.has_primary_item(option));
        let barred = self.problem.forbidden.iter().copied().chain(idle);
        let given = self.problem.given.iter().copied();
        for doubt in given.map(without).chain(barred.map(with)) {
            self.refute(doubt);
        }
    }

    fn run(&mut self, settings: &Settings, visit: &mut Visitor) -> Result<(), Stop> {
        let mut finder = OrbitFinder::new(self.problem, settings);
        self.oracle.wish(&self.doubts);
        while let Some(&doubt) = self.doubts.last() {
            if !self.is_open(doubt) {
                self.doubts.pop();
                continue;
            }
            let found = match self.problem.goal {
                Goal::Irredundant => self.irredundant_witness(doubt)?,
                Goal::MinCost | Goal::MaxCost => self.best_witness(doubt)?,
                Goal::Any => self.oracle.ask(&[doubt])?,
            };
            match found {
                Some(solution) if visit(&solution).is_break() => break,
                Some(solution) => self.take_in(&solution),
                None => self.refute(doubt),
            }
            let orbits = finder.poll(self.problem, self.oracle.work, settings);
            orbits.iter().flatten().for_each(|orbit| self.join(orbit));
            self.oracle.report(self.decided);
        }
        Ok(())
    }

    fn is_open(&self, doubt: Literal) -> bool {
        self.presences.get(doubt.option as usize) == Some(&Presence::Undecided)
    }

    /// Decides the rest of its orbit too.
    fn decide(&mut self, mut option: OptionId, presence: Presence) {
        while self.presences[option as usize] == Presence::Undecided {
            self.presences[option as usize] = presence;
            self.decided += 1;
            match presence {
                Presence::Always => self.oracle.settle(with(option)),
                Presence::Never => self.oracle.settle(without(option)),
                Presence::Sometimes | Presence::Undecided => {}
            }
            option = self.next_alike[option as usize];
        }
    }

    /// Does nothing if the doubt is no longer open.
    fn refute(&mut self, doubt: Literal) {
        match doubt.chosen {
            _ if !self.is_open(doubt) => {}
            true => self.decide(doubt.option, Presence::Never),
            false => self.decide(doubt.option, Presence::Always),
        }
    }

    fn join(&mut self, orbit: &[OptionId]) {
        let mut known = orbit.iter().map(|&option| self.presences[option as usize]);
        if let Some(presence) = known.find(|&it| it != Presence::Undecided) {
            return orbit.iter().for_each(|&it| self.decide(it, presence));
        }
        for (&option, &next) in orbit.iter().zip(orbit.iter().cycle().skip(1)) {
            self.next_alike[option as usize] = next;
        }
    }

    fn take_in(&mut self, solution: &[OptionId]) {
        for doubt in std::mem::take(&mut self.doubts) {
            match self.is_open(doubt) {
                false => {}
                true if holds(solution, doubt.option) != doubt.chosen => self.doubts.push(doubt),
                true => self.decide(doubt.option, Presence::Sometimes),
            }
        }
        self.oracle.wish(&self.doubts);
    }

    /// A best cover that meets this doubt or another. A bound on cost takes about as long to prove
    /// for many doubts as for one, so a search from scratch is asked about all of this one's kind.
    fn best_witness(&mut self, doubt: Literal) -> Result<Option<Cover>, Stop> {
        match self.oracle.ask_briefly(&[doubt])? {
            Reply::Cover(cover) => return Ok(Some(cover)),
            Reply::Impossible => return Ok(None),
            Reply::Hard => {}
        }
        let is_alike = |other: &Literal| other.chosen == doubt.chosen && self.is_open(*other);
        let alike = Vec::from_iter(self.doubts.iter().copied().filter(is_alike));
        let options = Vec::from_iter(alike.iter().map(|each| each.option));
        let problem = self.oracle.problem();
        let differing = match doubt.chosen {
            true => problem.bounding(&options, 1, UNBOUNDED),
            false => problem.bounding(&options, 0, options.len() as u64 - 1),
        };
        let cover = self.oracle.search(&differing)?;
        if cover.is_none() {
            alike.into_iter().for_each(|each| self.refute(each));
        }
        Ok(cover)
    }

    /// Any cover thins out to an irredundant one, and an option that it needs stays needed.
    fn irredundant_witness(&mut self, doubt: Literal) -> Result<Option<Cover>, Stop> {
        let cover = match doubt.chosen {
            true => self.cover_that_needs(doubt.option)?,
            false => self.oracle.ask(&[doubt])?,
        };
        Ok(cover.map(|mut cover| {
            // Those in doubt are dropped last.
            cover.sort_by_key(|&option| self.is_open(with(option)));
            drop_redundant(self.problem, &mut cover);
            cover.sort_unstable();
            cover
        }))
    }

    /// A cover in which one of the option's items would fall short without it.
    fn cover_that_needs(&mut self, option: OptionId) -> Result<Option<Cover>, Stop> {
        let matrix = &self.problem.matrix;
        for entry in matrix.entries(option) {
            let cover = match matrix.item(entry.item) {
                Item::Secondary | Item::Primary { min: 0, .. } => None,
                Item::Primary { min: 1, .. } => {
                    let users = self.columns.ids(entry.item).iter();
                    let alone = users.map(|&user| Literal {
                        option: user,
                        chosen: user == option,
                    });
                    self.oracle.ask(&Vec::from_iter(alone))?
                }
                Item::Primary { min, max } => {
                    let max = max.min(min + entry.weight() - 1);
                    let mut tight = self.oracle.problem().clone();
                    let item = Item::Primary { min, max };
                    std::sync::Arc::make_mut(&mut tight.matrix).set_item(entry.item, item);
                    tight.given.push(option);
                    self.oracle.search(&tight)?
                }
            };
            if cover.is_some() {
                return Ok(cover);
            }
        }
        Ok(None)
    }
}
