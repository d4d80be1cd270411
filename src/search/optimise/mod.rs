//! The best cover under a cost goal, its proof, and all the covers that tie with it.
//!
//! The matrix becomes a linear form, which `reduce` shrinks. Each of its components then gets a
//! `portfolio` of workers. Costs add up across components, and so do their bounds.

mod branching;
mod certificate;
mod dominance;
mod greedy;
mod lagrangian_tree;
mod portfolio;
mod reduce;
mod relaxation;
mod simplex;
mod simplex_tree;
mod ties;
mod workers;

use std::sync::Arc;

pub use ties::ties;

use self::certificate::{Certificate, Scale};
use self::portfolio::Portfolio;
use self::reduce::{Keep, reduce};
use self::relaxation::{Estimate, Relaxation};
use super::Settings;
use super::linear::{Domain, Encoding, LinearForm};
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
    let Some(settled) = Reduction::new(problem) else {
        return Best::default();
    };
    let settled_cost = problem.matrix.total_cost(&settled.taken);
    let mut best = best_of(
        &settled.inner,
        problem.goal.sign(),
        settled_cost,
        start.map(|cover| settled.project(cover)),
        settings,
        suffices,
    );
    best.cover = best.cover.map(|cover| settled.lift(&cover));
    best
}

/// The cover of a reduction's matrix whose cost times `sign` is least. Bounds, and costs in the
/// progress, include `settled_cost`.
fn best_of(
    matrix: &Matrix,
    sign: Cost,
    settled_cost: Cost,
    start: Option<Cover>,
    settings: &Settings,
    suffices: &Suffices,
) -> Best {
    let control = &settings.control;
    control.progress().engine = "branch and bound";
    let encoding = Encoding::new(matrix, sign);
    let Ok(rest) = reduce(
        &encoding.form,
        Domain::new(&encoding.form),
        Keep::One,
        settings,
    ) else {
        return Best::default();
    };
    let form = &rest.inner;
    if form.demands.iter().any(|demand| demand.min > demand.max) {
        return Best::default();
    }
    let components = components(&form.items_of, form.item_count(), settings).into_iter();
    let parts = Vec::from_iter(components.map(|options| form.component(options).map(Arc::new)));
    let open = |part: &Reduction<Arc<LinearForm>>| {
        Portfolio::new(part.inner.clone(), None, settings.seed, settings)
    };
    let mut portfolios = Vec::from_iter(parts.iter().map(open));
    if let Some(start) = start.map(|cover| rest.project(&encoding.with_switches(cover))) {
        let mut is_chosen = vec![false; form.option_count()];
        start
            .iter()
            .for_each(|&option| is_chosen[option as usize] = true);
        for (part, portfolio) in parts.iter().zip(&mut portfolios) {
            let chosen = (0..)
                .zip(&part.options)
                .filter(|it| is_chosen[*it.1 as usize]);
            portfolio.start_from(chosen.map(|(option, _)| option).collect());
        }
    }
    let offset = encoding.form.total_cost(&rest.taken);
    let total = |cost: Cost| settled_cost + sign * (offset + cost);
    let bound = |portfolios: &[Portfolio]| total(portfolios.iter().map(Portfolio::bound).sum());
    let mut refuter = Refuter::new(matrix);
    let nodes = control.progress().nodes;
    let mut stop = None;
    while play_round(&mut portfolios, settings) {
        let cost = portfolios
            .iter()
            .map(Portfolio::best_cost)
            .sum::<Option<Cost>>()
            .map(total);
        let work = portfolios.iter().map(Portfolio::work).sum();
        let has_failed = |portfolio: &Portfolio| portfolio.is_over() && portfolio.best().is_none();
        if cost.is_none() && (portfolios.iter().any(has_failed) || refuter.refutes(work, control)) {
            return Best::default();
        }
        let mut progress = control.progress();
        progress.nodes = nodes
            + portfolios
                .iter()
                .map(|portfolio| portfolio.nodes)
                .sum::<u64>();
        progress.best = cost;
        progress.bound = Some(bound(&portfolios));
        stop = control
            .check()
            .err()
            .filter(|_| !portfolios.iter().all(Portfolio::is_over));
        if stop.is_some() || cost.is_some_and(|cost| suffices(cost, bound(&portfolios))) {
            break;
        }
    }
    let covers = parts
        .iter()
        .zip(&portfolios)
        .map(|(part, it)| Some(part.lift(it.best()?)));
    let cover = covers.collect::<Option<Vec<Cover>>>();
    let cover = cover.map(|covers| encoding.without_switches(rest.lift(&covers.concat())));
    Best {
        bound: (cover.is_some() || stop.is_some()).then(|| bound(&portfolios)),
        cover,
        stop,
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
