//! The best cover under a cost goal, its proof, and all the covers that tie with it.
//!
//! The matrix becomes a linear form, which `reduce` shrinks. Each of its components then gets a
//! `portfolio` of workers. Costs add up across components, and so do their bounds.

mod branching;
mod certificate;
mod dominance;
mod faces;
mod greedy;
mod lagrangian_tree;
mod lifting;
mod portfolio;
mod ranks;
mod reduce;
mod relaxation;
mod simplex;
mod simplex_tree;
mod ties;
mod workers;

use std::sync::Arc;

use rustc_hash::FxHashSet;
pub use ties::ties;

use self::certificate::{Certificate, Scale};
use self::portfolio::Portfolio;
use self::reduce::{Keep, reduce};
use self::relaxation::{Estimate, Relaxation};
use super::Settings;
use super::linear::{Domain, Encoding};
use super::parallel::{in_parallel, threads_for};
use super::presolve::{Reduction, components};
use super::refute::Refuter;
use super::solutions::{Best, Cover, Suffices};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::{Cost, Matrix, OptionId, Problem};

/// The least that a round of one portfolio costs.
const WORK_PER_ROUND: Work = 20_000;
const PASSES_FOR_A_BOUND: Work = 2000;

/// `start` is a cover to search from.
pub fn best(
    problem: &Problem,
    start: Option<&[OptionId]>,
    settings: &Settings,
    suffices: &Suffices,
) -> Best {
    if ranks::suits(&problem.matrix) {
        return ranks::best(problem, start, settings, suffices);
    }
    let Some(settled) = Reduction::new(problem) else {
        return Best::default();
    };
    let settled_cost = problem.matrix.total_cost(&settled.taken);
    let start = start.map(|cover| settled.project(cover));
    let mut optimiser = Optimiser::new(
        &settled.inner,
        problem.goal.sign(),
        settled_cost,
        start,
        settings,
    );
    let mut best = optimiser.run(Work::MAX, suffices);
    best.cover = best.cover.map(|cover| settled.lift(&cover));
    best
}

/// Looks for the cover of a reduction's matrix whose cost times `sign` is least.
struct Optimiser<'a> {
    settings: &'a Settings,
    sign: Cost,
    /// What is added to the components' costs, once they have their sign back.
    offset: Cost,
    encoding: Encoding,
    /// `None` once it is known that there is no cover.
    rest: Option<Reduction<()>>,
    parts: Vec<Reduction<()>>,
    /// Beside `parts`.
    portfolios: Vec<Portfolio>,
    refuter: Refuter<'a>,
    reported_nodes: u64,
}

impl<'a> Optimiser<'a> {
    /// Bounds, and costs in the progress, include `settled_cost`.
    fn new(
        matrix: &'a Matrix,
        sign: Cost,
        settled_cost: Cost,
        start: Option<Cover>,
        settings: &'a Settings,
    ) -> Self {
        settings.control.progress().engine = "branch and bound";
        let mut optimiser = Self {
            settings,
            sign,
            offset: settled_cost,
            encoding: Encoding::new(matrix, sign),
            rest: None,
            parts: Vec::new(),
            portfolios: Vec::new(),
            refuter: Refuter::new(matrix),
            reported_nodes: 0,
        };
        let encoding = &optimiser.encoding;
        let rest = reduce(
            &encoding.form,
            Domain::new(&encoding.form),
            Keep::One,
            settings,
        )
        .ok();
        let Some(rest) = rest.filter(|it| it.inner.demands.iter().all(|it| it.min <= it.max))
        else {
            return optimiser;
        };
        let lifted = lifting::lifted(&rest.inner, &settings.control);
        let form = lifted.as_ref().unwrap_or(&rest.inner);
        let start =
            start.map(|cover| FxHashSet::from_iter(rest.project(&encoding.with_switches(cover))));
        for options in components(&form.items_of, form.item_count(), settings) {
            let part = form.component(options).map(Arc::new);
            let mut portfolio = Portfolio::new(part.inner.clone(), None, settings.seed, settings);
            if let Some(start) = &start {
                let chosen = (0..)
                    .zip(&part.options)
                    .filter(|(_, outer)| start.contains(outer));
                portfolio.start_from(chosen.map(|(option, _)| option).collect());
            }
            optimiser.portfolios.push(portfolio);
            optimiser.parts.push(part.map(drop));
        }
        optimiser.offset += sign * encoding.form.total_cost(&rest.taken);
        optimiser.rest = Some(rest.map(drop));
        optimiser
    }

    fn cost(&self) -> Option<Cost> {
        let cost = self
            .portfolios
            .iter()
            .map(Portfolio::best_cost)
            .sum::<Option<Cost>>();
        cost.map(|cost| self.offset + self.sign * cost)
    }

    fn bound(&self) -> Cost {
        self.offset + self.sign * self.portfolios.iter().map(Portfolio::bound).sum::<Cost>()
    }

    fn cover(&self) -> Option<Cover> {
        let parts = self.parts.iter().zip(&self.portfolios);
        let covers = parts.map(|(part, portfolio)| Some(part.lift(portfolio.best()?)));
        let cover = covers.collect::<Option<Vec<Cover>>>()?.concat();
        Some(
            self.encoding
                .without_switches(self.rest.as_ref()?.lift(&cover)),
        )
    }

    /// Goes on until there is a proof, what it has `suffices`, or its work in all passes `until`.
    fn run(&mut self, until: Work, suffices: &Suffices) -> Best {
        let control = &self.settings.control;
        let mut stop = None;
        while play_round(&mut self.portfolios, self.settings) {
            let cost = self.cost();
            let work = self.portfolios.iter().map(Portfolio::work).sum();
            let has_failed =
                |portfolio: &Portfolio| portfolio.is_over() && portfolio.best().is_none();
            if cost.is_none()
                && (self.portfolios.iter().any(has_failed) || self.refuter.refutes(work, control))
            {
                self.rest = None;
                break;
            }
            let nodes = self
                .portfolios
                .iter()
                .map(|portfolio| portfolio.nodes)
                .sum();
            let mut progress = control.progress();
            progress.nodes += nodes - std::mem::replace(&mut self.reported_nodes, nodes);
            progress.best = cost;
            progress.bound = Some(self.bound());
            stop = control
                .check()
                .err()
                .filter(|_| !self.portfolios.iter().all(Portfolio::is_over));
            if stop.is_some()
                || work > until
                || cost.is_some_and(|cost| suffices(cost, self.bound()))
            {
                break;
            }
        }
        Best {
            cover: self.cover(),
            bound: self.rest.as_ref().map(|_| self.bound()),
            stop,
        }
    }
}

/// No cover is better than this, by the relaxation alone. `None` if there is plainly no cover.
pub fn bound(problem: &Problem, settings: &Settings) -> Option<Cost> {
    let settled = Reduction::new(problem)?;
    let sign = problem.goal.sign();
    let form = Encoding::new(&settled.inner, sign).form;
    let mut budget = Budget::new(PASSES_FOR_A_BOUND * form.size() as Work, &settings.control);
    let mut relaxation = Relaxation::new(&form, Estimate::new(&form), &mut budget);
    relaxation.settle(&form, form.greatest_cost() as f64, &mut budget);
    let prices = &relaxation.best_prices;
    let bound = Certificate::new(&form, &Domain::new(&form), Scale::new(&form), prices).bound();
    Some(problem.matrix.total_cost(&settled.taken) + sign * bound.max(form.least_cost()))
}

/// Gives a round to the portfolios that have had least, so that all get a cover early. False once
/// all are over.
fn play_round(portfolios: &mut [Portfolio], settings: &Settings) -> bool {
    let mut open = Vec::from_iter(portfolios.iter_mut().filter(|it| !it.is_over()));
    let Some(least) = open.iter().map(|portfolio| portfolio.work()).min() else {
        return false;
    };
    let turn = 2 * least + MILLISECOND;
    open.retain(|portfolio| portfolio.work() <= turn);
    let outer = threads_for(
        WORK_PER_ROUND * open.len() as Work + turn / 4,
        settings.threads,
    );
    let inner = (settings.threads / open.len()).max(1);
    in_parallel(&mut open, outer, &settings.control, |it| {
        it.round(settings, inner)
    });
    true
}
