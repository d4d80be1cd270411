//! Finds and proves the best cover of one program.
//!
//! Several methods work in rounds, each for a counted amount of work, and compare notes only
//! between rounds. So threads change how soon a round ends, and never what it finds.

mod schedule;
mod worker;

use std::sync::Arc;

use fastrand::Rng;

use self::worker::{Method, Worker};
use super::certificate::{Certificate, Scale};
use super::construct::greedy;
use super::domain::Domain;
use super::excerpt::Excerpt;
use super::meter::{Meter, threads_for};
use super::neighbourhood::Neighbourhoods;
use super::program::Program;
use super::reduce::{Keep, reduce};
use super::relax::{Estimate, Relaxation};
use super::tree::Tree;
use crate::matrix::{Cost, OptionId};
use crate::search::Settings;
use crate::search::parallel::in_parallel;

const LONGEST_ROUND: u64 = 150_000_000;
pub struct Contest {
    whole: Program,
    /// The part of `whole` that may hold a better cover, and its program again, to share.
    rest: Excerpt,
    program: Arc<Program>,
    scale: Scale,
    relaxation: Option<Relaxation>,
    is_priced: bool,
    workers: Vec<Worker>,
    /// Set for a subproblem, which gets only the quick methods.
    is_nested: bool,
    rng: Rng,
    pub best: Option<Vec<OptionId>>,
    /// Only covers that cost no more are of interest.
    ceiling: Cost,
    bound: Cost,
    pub work: u64,
    /// In the trees that it has given up.
    past_nodes: u64,
    /// The ceiling and the value of the prices when options were last settled by them.
    settled_at: (Cost, f64),
}

impl Contest {
    /// With a ceiling, it is a subproblem of another.
    pub fn new(whole: Program, ceiling: Option<Cost>, seed: u64) -> Self {
        let rest = Excerpt::whole(&whole);
        Self {
            program: Arc::new(whole.clone()),
            scale: Scale::new(&whole),
            relaxation: None,
            is_priced: false,
            workers: Vec::new(),
            is_nested: ceiling.is_some(),
            rng: Rng::with_seed(seed),
            best: None,
            ceiling: ceiling.unwrap_or(whole.greatest_cost()),
            bound: whole.least_cost(),
            work: 0,
            past_nodes: 0,
            settled_at: (Cost::MAX, f64::NAN),
            rest,
            whole,
        }
    }

    pub fn is_over(&self) -> bool {
        self.bound > self.ceiling
    }

    pub fn best_cost(&self) -> Option<Cost> {
        self.best.as_ref().map(|cover| self.whole.total_cost(cover))
    }

    pub fn nodes(&self) -> u64 {
        self.past_nodes + self.lanes().map(|lane| lane.nodes).sum::<u64>()
    }

    /// No cover costs less.
    pub fn bound(&self) -> Cost {
        self.best_cost().map_or(
            self.bound,
            |cost| if self.is_over() { cost } else { self.bound },
        )
    }

    /// Whether the cover of `whole` is the best so far.
    fn offer(&mut self, cover: Vec<OptionId>) -> bool {
        let cost = self.whole.total_cost(&cover);
        let is_better = cost <= self.ceiling && self.whole.is_cover(&cover);
        if is_better {
            (self.best, self.ceiling) = (Some(cover), self.scale.round_down(cost - 1));
        }
        is_better
    }

    fn hire(&mut self, method: Method) {
        self.workers.push(Worker {
            method,
            credit: 0,
            spent: 0,
            favour: 0.2,
            found: None,
            relaxation: None,
        });
    }

    fn start(&mut self, settings: &Settings) {
        let (program, mut meter) = (
            self.program.clone(),
            Meter::new(u64::MAX, &settings.control),
        );
        let relaxation = self
            .relaxation
            .take()
            .unwrap_or_else(|| Relaxation::new(&program, Estimate::new(&program), &mut meter));
        if let Some(cover) = greedy(&program, &relaxation.estimate, &mut meter)
            .filter(|_| settings.tuning.heuristics || program.option_count() == 0)
        {
            self.offer(self.rest.lift(&cover));
        }
        self.relaxation = Some(relaxation);
        self.work += meter.spent();
        self.hire(Method::Prices);
        if settings.tuning.heuristics {
            match program.is_covering() {
                true => self.hire(Method::Weighting(None)),
                false if self.is_nested => {}
                false => self.hire(Method::Scout(None)),
            }
            if !self.is_nested {
                let (rng, seed) = (self.rng.fork(), self.rng.u64(..));
                self.hire(Method::Dives(rng));
                self.hire(Method::Neighbourhoods(Neighbourhoods::new(seed)));
            }
        }
    }

    pub fn round(&mut self, settings: &Settings, threads: usize) {
        if self.workers.is_empty() {
            self.start(settings);
            return self.take_stock(settings);
        }
        self.staff_tree(settings);
        let length = if settings.tuning.eager {
            3000 + self.work / 8
        } else {
            (self.work / 3)
                .clamp(100_000, LONGEST_ROUND)
                .max(30 * self.program.size() as u64)
        };
        let shares = self.shares(settings);
        let total = shares.iter().sum::<f64>().max(1e-9);
        let mut workers = std::mem::take(&mut self.workers);
        for (worker, share) in workers.iter_mut().zip(shares) {
            worker.credit = worker.credit.min(0) + (length as f64 * share / total) as i64;
        }
        let mut busy = Vec::from_iter(workers.iter_mut().filter(|worker| worker.credit > 0));
        busy.sort_by_key(|worker| -worker.credit);
        let (before, seed) = (
            busy.iter().map(|worker| worker.spent).sum::<u64>(),
            self.rng.u64(..),
        );
        in_parallel(
            &mut busy,
            if settings.tuning.eager {
                threads
            } else {
                threads_for(length, threads)
            },
            |worker| self.employ(worker, seed, settings),
        );
        self.work += 1000 + busy.iter().map(|worker| worker.spent).sum::<u64>() - before;
        let ceiling = self.ceiling;
        for worker in busy {
            let found = worker.found.take();
            let is_gain = found
                .as_ref()
                .is_some_and(|cover| self.whole.total_cost(cover) <= ceiling);
            worker.favour = if is_gain {
                1.0
            } else {
                worker.favour
                    * if matches!(worker.method, Method::Dives(_)) {
                        0.2
                    } else {
                        0.7
                    }
            };
            found.into_iter().for_each(|cover| _ = self.offer(cover));
            if let Some(relaxation) = worker.relaxation.take() {
                self.is_priced |= relaxation.is_settled;
                self.relaxation = Some(relaxation);
            }
        }
        self.workers = workers;
        self.take_stock(settings);
    }

    /// Raises the bound, and starts again on a smaller program if the prices rule out enough.
    fn take_stock(&mut self, settings: &Settings) {
        let (program, mut meter) = (
            self.program.clone(),
            Meter::new(u64::MAX, &settings.control),
        );
        let Some(mut relaxation) = self.relaxation.take() else {
            return;
        };
        let mut is_exhausted = program.option_count() == 0;
        for worker in &mut self.workers {
            match &mut worker.method {
                Method::Tree(lane) => {
                    if let Some(root) = lane.take_root() {
                        (relaxation, self.is_priced) =
                            (Relaxation::new(&program, root, &mut meter), true);
                    }
                }
                Method::Scout(Some(scout)) => is_exhausted |= scout.is_finished(),
                _ => {}
            }
        }
        if self.lanes().next().is_some() {
            let least = self
                .lanes()
                .flat_map(Tree::open)
                .map(|(bound, _)| bound)
                .min();
            is_exhausted |= least.is_none();
            self.bound = self
                .bound
                .max(least.map_or(self.bound, |least| least + self.rest.offset));
        }
        let ceiling = self.ceiling - self.rest.offset;
        if !is_exhausted && self.settled_at != (ceiling, relaxation.value) {
            self.settled_at = (ceiling, relaxation.value);
            let mut domain = Domain::new(&program);
            let certificate =
                Certificate::new(&program, &domain, self.scale, &relaxation.best_prices);
            self.bound = self.bound.max(certificate.bound() + self.rest.offset);
            meter.charge(4 * program.size());
            let forced = certificate.forced(&program, &domain, ceiling);
            let is_deep = self.lanes().map(|lane| lane.nodes).sum::<u64>() > 300;
            let enough = program.option_count() / if is_deep { 2 } else { 5 };
            if settings.tuning.reductions.priced_options && forced.len() > enough && !self.is_over()
            {
                meter.charge(
                    4 * program.size()
                        + 60 * program.size() * (program.option_count() - forced.len())
                            / program.option_count(),
                );
                match domain.decide(&program, forced).and_then(|()| {
                    reduce(
                        &program,
                        domain,
                        Keep::One,
                        settings.tuning.reductions,
                        &settings.control,
                    )
                }) {
                    Err(_) => is_exhausted = true,
                    Ok(smaller) => {
                        relaxation = Relaxation::new(
                            &smaller.program,
                            relaxation.estimate.within(&smaller),
                            &mut meter,
                        );
                        self.program = Arc::new(smaller.program.clone());
                        self.rest = self.rest.then(smaller);
                        self.past_nodes = self.nodes();
                        self.workers.clear();
                    }
                }
            }
        }
        self.relaxation = Some(relaxation);
        self.work += meter.spent();
        if is_exhausted {
            self.bound = self.bound.max(self.ceiling + 1);
        }
    }
}
