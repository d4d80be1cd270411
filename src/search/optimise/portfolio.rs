//! Finds and proves the best cover of one form, with several workers.
//!
//! They work in rounds, each for a counted amount of work, and compare notes only between rounds.
//! So threads change how soon a round ends, and never what it finds. Every cover is checked here,
//! and the search is over once the bound passes the ceiling, which is just below the best cost.

use std::sync::Arc;

use fastrand::Rng;

use super::certificate::{Certificate, Scale};
use super::greedy::greedy;
use super::reduce::{Keep, reduce};
use super::relaxation::{Estimate, Relaxation};
use super::workers::{self, Blackboard, Findings, Turn, Worker};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::{Cost, OptionId};
use crate::search::Settings;
use crate::search::linear::{Domain, LinearForm};
use crate::search::parallel::{in_parallel, threads_for};
use crate::search::presolve::Reduction;
use crate::search::solutions::Cover;

/// A round is a third of the work so far, within these limits, and at least so many passes.
const SHORTEST_ROUND: Work = MILLISECOND / 10;
const LONGEST_ROUND: Work = 150 * MILLISECOND;
const PASSES_PER_ROUND: Work = 30;
const WORK_TO_COMPARE_NOTES: Work = 1000;
/// The favour of a worker that has not yet had a turn.
const FIRST_FAVOUR: f64 = 0.2;
/// Starting again throws the tree away. So the prices must settle one option in so many, or in
/// fewer once the tree has so many nodes.
const SETTLED_PARTS: usize = 5;
const SETTLED_PARTS_WHEN_DEEP: usize = 2;
const DEEP: u64 = 300;

/// A worker and its account.
struct Member {
    worker: Box<dyn Worker>,
    /// The work that it may still do. One long step leaves it in debt.
    credit: i64,
    /// How lately it has improved the best cover, from 0 to 1.
    favour: f64,
    /// What it found in this round, and the work that it did.
    report: Option<(Findings, Work)>,
}

pub struct Portfolio {
    board: Blackboard,
    members: Vec<Member>,
    /// Whether the present form has its team.
    is_started: bool,
    rng: Rng,
    bound: Cost,
    pub nodes: u64,
    /// Those of the present branch and bound.
    tree_nodes: u64,
    /// The ceiling and the value of the prices when options were last settled by them.
    settled_at: (Cost, f64),
}

impl Portfolio {
    /// With a ceiling, it is a subproblem of another.
    pub fn new(
        whole: Arc<LinearForm>,
        ceiling: Option<Cost>,
        seed: u64,
        settings: &Settings,
    ) -> Self {
        let mut budget = Budget::unlimited(&settings.control);
        let board = Blackboard {
            rest: Reduction {
                inner: whole.clone(),
                options: whole.options().collect(),
                items: whole.items().collect(),
                taken: Vec::new(),
            },
            offset: 0,
            scale: Scale::new(&whole),
            relaxation: Relaxation::new(&whole, Estimate::new(&whole), &mut budget),
            is_priced: false,
            best: None,
            start: None,
            whole_ceiling: ceiling.unwrap_or(whole.greatest_cost()),
            undone: 0.0,
            work: budget.spent(),
            is_nested: ceiling.is_some(),
            is_eager: settings.tuning.eager,
            whole,
        };
        Self {
            bound: board.whole.least_cost(),
            board,
            members: Vec::new(),
            is_started: false,
            rng: Rng::with_seed(seed),
            nodes: 0,
            tree_nodes: 0,
            settled_at: (Cost::MAX, f64::NAN),
        }
    }

    pub fn is_over(&self) -> bool {
        self.bound > self.board.whole_ceiling
    }

    pub fn work(&self) -> Work {
        self.board.work
    }

    pub fn best(&self) -> Option<&[OptionId]> {
        self.board.best.as_deref()
    }

    pub fn best_cost(&self) -> Option<Cost> {
        self.best().map(|cover| self.board.whole.total_cost(cover))
    }

    /// No cover costs less.
    pub fn bound(&self) -> Cost {
        self.best_cost()
            .filter(|_| self.is_over())
            .unwrap_or(self.bound)
    }

    /// Keeps a cover of the whole form, if it is one and is the best so far.
    fn offer(&mut self, cover: Cover) {
        let board = &mut self.board;
        let cost = board.whole.total_cost(&cover);
        if cost <= board.whole_ceiling && board.whole.is_cover(&cover) {
            board.best = Some(cover);
            board.whole_ceiling = board.scale.round_down(cost - 1);
        }
    }

    /// The reductions may have dropped some of its options, so it need not be a cover.
    pub fn start_from(&mut self, start: Cover) {
        self.offer(start.clone());
        self.board.start = Some(start);
    }

    /// Notes that no cover is within the ceiling.
    fn close(&mut self) {
        self.bound = self.bound.max(self.board.whole_ceiling + 1);
    }

    pub fn round(&mut self, settings: &Settings, threads: usize) {
        let mut budget = Budget::unlimited(&settings.control);
        if !self.is_started {
            self.start(settings, &mut budget);
        } else {
            self.take_turns(settings, threads);
            self.compare_notes();
        }
        if !self.is_over() {
            self.apply_prices(settings, &mut budget);
        }
        self.board.work += budget.spent();
    }

    fn start(&mut self, settings: &Settings, budget: &mut Budget) {
        let member = |worker| Member {
            worker,
            credit: 0,
            favour: FIRST_FAVOUR,
            report: None,
        };
        let team = workers::team(&self.board, &mut self.rng, settings);
        self.members.extend(team.into_iter().map(member));
        self.is_started = true;
        self.tree_nodes = 0;
        self.board.undone = 0.0;
        let form = self.board.form();
        let is_empty = form.option_count() == 0;
        let is_wanted =
            settings.tuning.heuristics && self.shares().iter().all(|share| share.is_finite());
        if (is_wanted || is_empty)
            && let Some(cover) = greedy(form, &self.board.relaxation.estimate, budget)
        {
            self.offer(self.board.rest.lift(&cover));
        }
        if is_empty {
            self.close();
        }
    }

    fn shares(&self) -> Vec<f64> {
        let share = |member: &Member| member.worker.share(&self.board, member.favour);
        self.members.iter().map(share).collect()
    }

    fn take_turns(&mut self, settings: &Settings, threads: usize) {
        let board = &self.board;
        let least = PASSES_PER_ROUND * board.form().size() as Work;
        let length = match board.is_eager {
            true => 3000 + board.work / 8,
            false => (board.work / 3)
                .clamp(SHORTEST_ROUND, LONGEST_ROUND)
                .max(least),
        };
        let threads = if board.is_eager {
            threads
        } else {
            threads_for(length, threads)
        };
        let mut shares = self.shares();
        if shares.contains(&f64::INFINITY) {
            shares
                .iter_mut()
                .for_each(|share| *share = share.is_infinite().into());
        }
        let total = shares.iter().sum::<f64>().max(1e-9);
        for (member, share) in self.members.iter_mut().zip(shares) {
            member.credit = member.credit.min(0) + (length as f64 * share / total) as i64;
        }
        let mut busy = Vec::from_iter(self.members.iter_mut().filter(|member| member.credit > 0));
        busy.sort_by_key(|member| -member.credit);
        let seed = self.rng.u64(..);
        in_parallel(&mut busy, threads, &settings.control, |member| {
            let share = member.credit as f64 / length as f64;
            let mut turn = Turn {
                budget: Budget::new(member.credit as Work, &settings.control),
                threads: ((share * threads as f64).round() as usize).max(1),
                seed,
                settings,
            };
            let findings = member.worker.step(board, &mut turn);
            member.report = Some((findings, turn.budget.spent()));
        });
    }

    fn compare_notes(&mut self) {
        let ceiling = self.board.whole_ceiling;
        self.board.work += WORK_TO_COMPARE_NOTES;
        for at in 0..self.members.len() {
            let (board, member) = (&mut self.board, &mut self.members[at]);
            let Some((findings, work)) = member.report.take() else {
                continue;
            };
            let is_gain = findings
                .cover
                .as_ref()
                .is_some_and(|it| board.whole.total_cost(it) <= ceiling);
            member.favour = if is_gain {
                1.0
            } else {
                member.favour * member.worker.favour_kept()
            };
            member.credit -= work as i64;
            board.work += work;
            board.undone = findings.undone.unwrap_or(board.undone);
            if let Some(relaxation) = findings.relaxation {
                board.is_priced |= relaxation.is_settled;
                board.relaxation = relaxation;
            }
            self.nodes += findings.nodes;
            self.tree_nodes += findings.undone.map_or(0, |_| findings.nodes);
            self.bound = findings
                .bound
                .map_or(self.bound, |it| self.bound.max(it + board.offset));
            findings
                .cover
                .into_iter()
                .for_each(|cover| self.offer(cover));
            if findings.is_exhausted {
                self.close();
            }
        }
    }

    /// Raises the bound, and starts again on a smaller form if the prices rule out enough.
    fn apply_prices(&mut self, settings: &Settings, budget: &mut Budget) {
        let form = self.board.form().clone();
        let ceiling = self.board.ceiling();
        let relaxation = &self.board.relaxation;
        if std::mem::replace(&mut self.settled_at, (ceiling, relaxation.value)) == self.settled_at {
            return;
        }
        let mut domain = Domain::new(&form);
        let certificate =
            Certificate::new(&form, &domain, self.board.scale, &relaxation.best_prices);
        self.bound = self.bound.max(certificate.bound() + self.board.offset);
        budget.charge(4 * form.size());
        let forced = certificate.forced(&form, &domain, ceiling);
        let is_deep = self.tree_nodes > DEEP;
        let enough = form.option_count()
            / if is_deep {
                SETTLED_PARTS_WHEN_DEEP
            } else {
                SETTLED_PARTS
            };
        if !settings.tuning.priced_options || forced.len() <= enough || self.is_over() {
            return;
        }
        let open = form.option_count() - forced.len();
        budget.charge(4 * form.size() + 60 * form.size() * open / form.option_count());
        let decided = domain.decide(&form, forced);
        let Ok(smaller) = decided.and_then(|()| reduce(&form, domain, Keep::One, settings)) else {
            return self.close();
        };
        let board = &mut self.board;
        board.relaxation = Relaxation::new(
            &smaller.inner,
            board.relaxation.estimate.within(&smaller),
            budget,
        );
        board.offset += form.total_cost(&smaller.taken);
        board.rest = board.rest.then(smaller.map(Arc::new));
        self.members.retain(|it| it.worker.outlasts_reductions());
        self.is_started = false;
    }
}
