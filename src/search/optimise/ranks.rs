//! Ranked goals, one at a time.
//!
//! Their one combined cost would serve, but its relaxation trades fractions of the first goal
//! against all of the next. So each goal is proved alone, and then becomes an item that holds it at
//! its optimum while the next is proved. While a goal is still open, a share of the work improves
//! the later ones at its best value so far, so that a timeout finds them good too.

use super::Optimiser;
use crate::control::{MILLISECOND, Work};
use crate::matrix::{Cost, Entry, Item, MAX_TOTAL_WEIGHT, Matrix, OptionId, Problem, Rank};
use crate::search::Settings;
use crate::search::presolve::Reduction;
use crate::search::solutions::{Best, Cover, Suffices};

/// A goal's first turn. Each later one takes its work up by half.
const FIRST_TURN: Work = 400 * MILLISECOND;
/// The later goals get one part in so many of an open goal's work.
const PARTS_FOR_LATER_GOALS: Work = 8;

struct Ranked<'a> {
    problem: &'a Problem,
    settled: Reduction,
    settings: &'a Settings,
    suffices: &'a Suffices<'a>,
    best: Best,
}

/// Whether each goal's costs can be an item's weights.
pub fn suits(matrix: &Matrix) -> bool {
    let fits =
        |rank: &Rank| rank.costs.iter().map(|it| it.abs()).sum::<Cost>() < MAX_TOTAL_WEIGHT.into();
    matrix
        .ranks()
        .split_last()
        .is_some_and(|(_, earlier)| earlier.iter().all(fits))
}

pub fn best(
    problem: &Problem,
    start: Option<&[OptionId]>,
    settings: &Settings,
    suffices: &Suffices,
) -> Best {
    let Some(settled) = Reduction::new(problem) else {
        return Best::default();
    };
    let matrix = settled.inner.clone();
    let start = start.map(|cover| settled.project(cover));
    let mut ranked = Ranked {
        problem,
        settled,
        settings,
        suffices,
        best: Best::default(),
    };
    ranked.solve(0, matrix, start, Some(0), Work::MAX);
    let mut best = ranked.best;
    best.stop = settings.control.check().err();
    let cost = best
        .cover
        .as_ref()
        .map(|cover| problem.matrix.total_cost(cover));
    best.stop = best
        .stop
        .filter(|_| best.bound.is_some() && best.bound != cost);
    best
}

impl Ranked<'_> {
    /// Works on the goal at `place`, in a matrix that holds the earlier ones, for about
    /// `allowance`. If those are at their optima, `proved` is what they add to the cost.
    fn solve(
        &mut self,
        place: usize,
        mut matrix: Matrix,
        mut cover: Option<Cover>,
        proved: Option<Cost>,
        allowance: Work,
    ) {
        let ranks = self.problem.matrix.ranks();
        let rank = &ranks[place];
        let sign = self.problem.goal.sign();
        let mut costs = Vec::from_iter(
            self.settled
                .options
                .iter()
                .map(|&it| rank.costs[it as usize]),
        );
        costs.resize(matrix.option_count(), 0);
        matrix.set_costs(costs);
        let constant = rank.constant
            + self
                .settled
                .taken
                .iter()
                .map(|&it| rank.costs[it as usize])
                .sum::<Cost>();
        let quiet = self.settings.unwatched();
        let mut optimiser = Optimiser::new(&matrix, 1, constant, cover.clone(), &quiet);
        let mut polished = None;
        let mut until = FIRST_TURN;
        loop {
            // Later goals are never below zero, so a bound on this one bounds the whole.
            let whole =
                |value: Cost| proved.map(|earlier| sign * (earlier + rank.multiplier * value));
            let own = optimiser.run(until.min(allowance), &|_, _| false);
            self.settings.control.progress().nodes +=
                std::mem::take(&mut quiet.control.progress().nodes);
            cover = cover
                .into_iter()
                .chain(own.cover)
                .min_by_key(|it| matrix.total_cost(it));
            let value = cover
                .as_ref()
                .map(|cover| constant + matrix.total_cost(cover));
            if proved.is_some() {
                let floor = if place == 0 { Cost::MIN } else { 0 };
                self.best.bound = own.bound.and_then(|bound| whole(bound.max(floor)));
            }
            let is_proved = own.bound == value;
            if self.report(cover.as_deref()) {
                return;
            }
            if let Some(cover) = cover.as_ref().filter(|_| place + 1 < ranks.len())
                && (is_proved || polished != value)
            {
                let (next, start) = held(&matrix, cover);
                let proved = value
                    .filter(|_| is_proved)
                    .and_then(whole)
                    .map(|cost| sign * cost);
                let allowance = if is_proved {
                    allowance
                } else {
                    until / PARTS_FOR_LATER_GOALS
                };
                self.solve(place + 1, next, Some(start), proved, allowance);
                polished = value;
            }
            if is_proved || until >= allowance {
                return;
            }
            until += until / 2;
        }
    }

    /// Keeps a cover if it is the best so far. Says whether the search should end.
    fn report(&mut self, cover: Option<&[OptionId]>) -> bool {
        let Problem { matrix, goal, .. } = self.problem;
        let own = |cover: &[OptionId]| {
            let is_own = |option: &OptionId| (*option as usize) < self.settled.options.len();
            self.settled
                .lift(&Vec::from_iter(cover.iter().copied().filter(is_own)))
        };
        let covers = self.best.cover.take().into_iter().chain(cover.map(own));
        self.best.cover = covers.min_by_key(|cover| goal.sign() * matrix.total_cost(cover));
        let cost = self
            .best
            .cover
            .as_ref()
            .map(|cover| matrix.total_cost(cover));
        let control = &self.settings.control;
        let mut progress = control.progress();
        progress.engine = "branch and bound";
        progress.best = cost;
        progress.bound = self.best.bound;
        let is_enough = cost
            .zip(self.best.bound)
            .is_some_and(|(cost, bound)| (self.suffices)(cost, bound));
        is_enough || control.check().is_err()
    }
}

/// The matrix with one more item, which keeps its cost no higher than this cover's, and the cover
/// in that matrix. A negative cost is a weight on the option's complement, which is added too.
fn held(matrix: &Matrix, cover: &[OptionId]) -> (Matrix, Cover) {
    let mut next = Matrix::default();
    matrix
        .items()
        .iter()
        .for_each(|&item| _ = next.add_item(item));
    let gains = Vec::from_iter(matrix.options().filter(|&option| matrix.cost(option) < 0));
    let max = (matrix.total_cost(cover) - matrix.total_cost(&gains)) as u64;
    let limit = next.add_item(Item::Primary { min: 0, max });
    let weight = |option| Entry::weighted(limit, matrix.cost(option).unsigned_abs() as u64);
    let mut pairs = Vec::new();
    for option in matrix.options() {
        let cost = matrix.cost(option);
        let pair = (cost < 0).then(|| Entry::plain(next.add_item(Item::EXACTLY_ONCE)));
        pairs.extend(pair);
        next.add_option(
            matrix
                .entries(option)
                .chain(pair)
                .chain((cost > 0).then(|| weight(option))),
            0,
        );
    }
    let mut start = cover.to_vec();
    start.sort_unstable();
    for (&option, pair) in gains.iter().zip(pairs) {
        let complement = next.add_option([pair, weight(option)], 0);
        start.extend(start.binary_search(&option).is_err().then_some(complement));
    }
    (next, start)
}
