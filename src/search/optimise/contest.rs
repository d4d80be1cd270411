//! Finds and proves the best cover of one program.
//!
//! Several methods work in rounds, each for a counted amount of work, and compare notes only
//! between rounds. So threads change how soon a round ends, and never what it finds.

use std::sync::Arc;

use fastrand::Rng;

use super::certificate::{Certificate, Scale};
use super::construct::{dive, greedy};
use super::domain::Domain;
use super::encode::to_matrix;
use super::excerpt::Excerpt;
use super::meter::{Meter, in_parallel, threads_for};
use super::neighbourhood::Neighbourhoods;
use super::program::Program;
use super::reduce::{Keep, reduce};
use super::relax::{Estimate, Relaxation};
use super::tree::Tree;
use super::tuning::knob;
use super::weighting::{Weighting, core};
use crate::matrix::{Cost, OptionId};
use crate::search::Settings;
use crate::search::exact::Scout;

const LONGEST_ROUND: u64 = 150_000_000;
const MOST_LANES: usize = 16;
/// One more lane of the tree is opened after each stretch of so much work.
const WORK_PER_LANE: u64 = 200_000_000;
/// Slow methods wait until a contest has taken this much.
const PATIENCE: u64 = 30_000_000;

enum Method {
    Prices,
    Weighting(Option<Box<Weighting>>),
    Dives(Rng),
    Neighbourhoods(Neighbourhoods),
    Scout(Option<Box<Scout>>),
    Tree(Tree),
}

struct Worker {
    method: Method,
    /// The work that it may still do. One long step leaves it in debt.
    credit: i64,
    spent: u64,
    /// How much it has improved the best cover lately, for its work.
    favour: f64,
    found: Option<Vec<OptionId>>,
    relaxation: Option<Relaxation>,
}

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

    fn lanes(&self) -> impl Iterator<Item = &Tree> {
        self.workers
            .iter()
            .filter_map(|worker| match &worker.method {
                Method::Tree(lane) => Some(lane),
                _ => None,
            })
    }

    /// Opens lanes as the tree grows, and gives the idle ones some nodes.
    fn staff_tree(&mut self, settings: &Settings) {
        let is_lane = |worker: &Worker| matches!(worker.method, Method::Tree(_));
        let Some(busiest) = self.lanes().max_by_key(|lane| lane.len()) else {
            let is_due = self.is_priced
                || settings.tuning.eager
                || self.work > 3000 * self.program.size() as u64;
            if let Some(relaxation) = self.relaxation.as_ref().filter(|_| is_due) {
                self.hire(Method::Tree(Tree::new(
                    &self.program,
                    self.scale,
                    relaxation,
                    self.ceiling - self.rest.offset,
                )));
            }
            return;
        };
        let spent: u64 = self
            .workers
            .iter()
            .filter(|worker| is_lane(worker))
            .map(|worker| worker.spent)
            .sum();
        let wanted = if settings.tuning.eager {
            3
        } else {
            MOST_LANES.min(1 + (spent / WORK_PER_LANE).isqrt() as usize)
        };
        if self.lanes().count() < wanted && busiest.len() > 2 && self.program.size() < 1 << 22 {
            self.hire(Method::Tree(busiest.vacant()));
        }
        let mut lanes =
            Vec::from_iter(
                self.workers
                    .iter_mut()
                    .filter_map(|worker| match &mut worker.method {
                        Method::Tree(lane) => Some(lane),
                        _ => None,
                    }),
            );
        lanes.sort_by_key(|lane| lane.len());
        while let [idle, .., busy] = &mut lanes[..]
            && idle.len() == 0
            && busy.len() > 1
        {
            idle.share(busy);
            lanes.sort_by_key(|lane| lane.len());
        }
    }

    /// Each worker's share of a round.
    fn shares(&self, settings: &Settings) -> Vec<f64> {
        let undone: f64 = self
            .lanes()
            .flat_map(Tree::open)
            .map(|(_, depth)| 0.5f64.powi(depth as i32))
            .sum();
        let is_early = self.work < PATIENCE && !settings.tuning.eager;
        let is_promising = self.work < 20 * PATIENCE || undone < 0.6;
        let keen = if is_promising { 0.4 } else { 1.0 };
        let lanes = self.lanes().filter(|lane| lane.len() > 0).count().max(1) as f64;
        let is_covering = self
            .workers
            .iter()
            .any(|worker| matches!(worker.method, Method::Weighting(_)));
        let is_large = self.program.item_count() > 300 && self.program.option_count() > 3000;
        let share = |worker: &Worker| match &worker.method {
            Method::Prices if self.is_priced => 0.0,
            Method::Prices => 3.0,
            Method::Tree(lane) if lane.len() == 0 => 0.0,
            Method::Tree(_) if is_promising => 4.0 / lanes,
            Method::Tree(_) => (if is_covering { 0.3 } else { 1.0 }) / lanes,
            Method::Weighting(_) if !self.is_priced => 0.3,
            Method::Weighting(_) => (if is_promising { 0.5 } else { 2.0 }) + 2.0 * worker.favour,
            Method::Scout(scout) => match scout {
                Some(scout) if scout.is_small() => 3.0,
                _ if self.best.is_none() => 0.3,
                None if !is_early => 0.3,
                _ => 0.0,
            },
            _ if is_early || !self.is_priced && self.lanes().next().is_none() => 0.0,
            Method::Dives(_) if is_large => {
                keen * (if is_covering { 0.5 } else { 0.05 }) + 2.0 * worker.favour
            }
            Method::Dives(_) => 0.02 + 0.2 * worker.favour,
            Method::Neighbourhoods(_) if self.best.is_none() => 0.0,
            Method::Neighbourhoods(_) => {
                keen * (if is_covering { 0.1 } else { 0.6 }) + 2.0 * worker.favour
            }
        };
        self.workers.iter().map(share).collect()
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
            worker.favour = if is_gain { 1.0 } else { worker.favour * 0.7 };
            found.into_iter().for_each(|cover| _ = self.offer(cover));
            if let Some(relaxation) = worker.relaxation.take() {
                self.is_priced |= relaxation.is_settled;
                self.relaxation = Some(relaxation);
            }
        }
        self.workers = workers;
        self.take_stock(settings);
        if knob("LOG", 0.0) > 0.0 && !self.is_nested {
            let names = self.workers.iter().map(|w| {
                format!(
                    "{}{}",
                    match &w.method {
                        Method::Prices => "P",
                        Method::Weighting(_) => "W",
                        Method::Dives(_) =>
                            if w.favour == 1.0 {
                                "D!"
                            } else {
                                "D"
                            },
                        Method::Neighbourhoods(_) =>
                            if w.favour == 1.0 {
                                "N!"
                            } else {
                                "N"
                            },
                        Method::Scout(_) => "S",
                        Method::Tree(_) => "T",
                    },
                    w.spent / 100_000
                )
            });
            eprintln!(
                "work {} {}x{} best {:?} bound {} lag {:.2} nodes {} {:?}",
                self.work / 100_000,
                self.program.item_count(),
                self.program.option_count(),
                self.best_cost(),
                self.bound,
                self.rest.offset as f64 + self.relaxation.as_ref().map_or(0.0, |r| r.value),
                self.lanes().map(|l| l.nodes).sum::<u64>(),
                names.collect::<Vec<_>>().join(" ")
            );
        }
    }

    fn employ(&self, worker: &mut Worker, seed: u64, settings: &Settings) {
        let (program, ceiling) = (&*self.program, self.ceiling - self.rest.offset);
        let (Some(relaxation), meter) = (
            &self.relaxation,
            &mut Meter::new(worker.credit as u64, &settings.control),
        ) else {
            return;
        };
        let best = || {
            self.best
                .as_ref()
                .map(|best| self.rest.project(best))
                .unwrap_or_default()
        };
        let found = match &mut worker.method {
            Method::Prices => {
                let relaxation = worker.relaxation.insert(relaxation.clone());
                relaxation.settle(program, ceiling as f64, meter);
                settings
                    .tuning
                    .heuristics
                    .then(|| greedy(program, &relaxation.estimate, meter))
                    .flatten()
            }
            Method::Weighting(search) => {
                // Its core follows the prices until they settle.
                let mut own = search.take().unwrap_or_else(|| {
                    meter.charge(12 * program.size());
                    Weighting::new(program, relaxation, &best(), seed).into()
                });
                let found = own.run(ceiling, meter);
                *search = Some(own).filter(|_| self.is_priced);
                found
            }
            Method::Dives(rng) if program.is_covering() => {
                let core = core(program, relaxation, &[], knob("DEACH", 20.0) as usize);
                meter.charge(10 * program.size());
                dive(
                    &core.program,
                    &relaxation.estimate.within(&core),
                    rng,
                    meter,
                )
                .map(|cover| core.lift(&cover))
            }
            Method::Dives(rng) => dive(program, &relaxation.estimate, rng, meter),
            Method::Neighbourhoods(search) => {
                let mut usage = vec![-1.0; self.whole.option_count()];
                self.rest
                    .options
                    .iter()
                    .zip(&relaxation.estimate.usage)
                    .for_each(|(&option, &used)| usage[option as usize] = used);
                self.rest
                    .taken
                    .iter()
                    .for_each(|&option| usage[option as usize] = 1.0);
                worker.found = self
                    .best
                    .as_ref()
                    .and_then(|best| search.run(&self.whole, best, &usage, settings, meter));
                None
            }
            Method::Scout(scout) => {
                let scout = scout.get_or_insert_with(|| Scout::new(&to_matrix(program)).into());
                let (found, work) = scout.run(worker.credit as u64, seed, settings);
                meter.charge(work as usize);
                found
            }
            Method::Tree(lane) => lane.run(ceiling, meter),
        };
        worker.found = worker
            .found
            .take()
            .or(found.map(|cover| self.rest.lift(&cover)));
        worker.credit -= meter.spent() as i64;
        worker.spent += meter.spent();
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
