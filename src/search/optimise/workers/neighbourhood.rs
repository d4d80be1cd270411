//! Large neighbourhood search: frees some options of the best cover that lie close together, and
//! solves for those with a portfolio of its own. It goes first where the relaxation and the cover disagree.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{MILLISECOND, Work};
use crate::matrix::OptionId;
use crate::search::linear::{Domain, LinearForm};
use crate::search::optimise::portfolio::Portfolio;
use crate::search::optimise::reduce::{Keep, reduce};
use crate::search::solutions::Cover;

const WORK_EACH: Work = 10 * MILLISECOND;
/// A region grows by the first factor when one is solved in time, and shrinks by the second when not.
const FIRST_SIZE: f64 = 12.0;
const SMALLEST_SIZE: f64 = 4.0;
const GROWTH: f64 = 1.1;
const SHRINKAGE: f64 = 0.85;
/// An option whose usage is further than this from the cover's is in doubt.
const DOUBT: f64 = 0.05;
/// So many random options are looked at for one in doubt.
const TRIES: usize = 8;
/// The usage of an option that no better cover holds.
const RULED_OUT: f64 = -1.0;
/// Plain covers have a faster local search.
const SHARE: f64 = 1.0;
const SHARE_COVERING: f64 = 0.1;

pub struct Neighbourhoods {
    rng: Rng,
    /// How many of the cover's options to free. It grows while they are solved in time.
    size: f64,
}

impl Neighbourhoods {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            size: FIRST_SIZE,
        }
    }

    /// Frees chosen options, each joined to an earlier one by an option that both compete with.
    /// Gives the options that are free: those, and all others of their items.
    fn region(
        &mut self,
        form: &LinearForm,
        is_chosen: &[bool],
        cover: &[OptionId],
        usage: &[f64],
    ) -> Vec<bool> {
        let mut is_free = vec![false; form.option_count()];
        let mut is_reached = vec![false; form.item_count()];
        let mut freed = 0;
        let mut frontier = VecDeque::new();
        let mut tries = 0;
        let is_doubted = |option: OptionId| {
            (usage[option as usize] - f64::from(is_chosen[option as usize])).abs() > DOUBT
        };
        let follows_usage = self.rng.bool();
        while (freed as f64) < self.size.min(0.8 * cover.len() as f64).max(1.0)
            && tries < 100 * self.size as usize
        {
            tries += 1;
            let mut start = || {
                (0..TRIES)
                    .filter_map(|_| self.rng.choice(cover))
                    .copied()
                    .max_by_key(|&option| follows_usage && is_doubted(option))
            };
            let from = frontier
                .pop_front()
                .or_else(&mut start)
                .unwrap_or_else(|| self.rng.u32(form.options()));
            let item = self.rng.choice(form.items_of.ids(from)).copied();
            let rivals = item.map_or(&[][..], |item| form.options_of.ids(item));
            let rival = (0..TRIES)
                .filter_map(|_| self.rng.choice(rivals))
                .copied()
                .max_by_key(|&option| follows_usage && is_doubted(option))
                .unwrap_or(from);
            let holders = self
                .rng
                .choice(form.items_of.ids(rival))
                .map_or(&[][..], |&item| form.options_of.ids(item));
            let holders = Vec::from_iter(
                holders
                    .iter()
                    .copied()
                    .filter(|&option| is_chosen[option as usize]),
            );
            for option in [from].into_iter().chain(self.rng.choice(holders)) {
                if !std::mem::replace(&mut is_free[option as usize], true) {
                    freed += 1;
                    frontier.extend([option; 3]);
                    form.items_of
                        .ids(option)
                        .iter()
                        .for_each(|&item| is_reached[item as usize] = true);
                }
            }
        }
        for item in form.items().filter(|&item| is_reached[item as usize]) {
            form.options_of
                .ids(item)
                .iter()
                .for_each(|&option| is_free[option as usize] |= !is_chosen[option as usize]);
        }
        is_free
    }

    /// Searches one region, and gives a cheaper cover if it finds one.
    fn improve(
        &mut self,
        form: &LinearForm,
        cover: &[OptionId],
        usage: &[f64],
        turn: &mut Turn,
    ) -> Option<Cover> {
        let mut is_chosen = vec![false; form.option_count()];
        cover
            .iter()
            .for_each(|&option| is_chosen[option as usize] = true);
        let is_free = self.region(form, &is_chosen, cover, usage);
        let is_settled = |&at: &usize| !is_free[at] || !is_chosen[at] && usage[at] == RULED_OUT;
        let settled = (0..form.option_count()).filter(is_settled);
        let mut domain = Domain::new(form);
        let decided = domain.decide(form, settled.map(|at| (at as OptionId, is_chosen[at])));
        debug_assert!(decided.is_ok(), "the cover agrees with what is settled");
        turn.budget
            .charge(10_000 + 6 * form.size() + 200 * domain.free_count());
        let rest = reduce(form, domain, Keep::One, turn.settings)
            .ok()?
            .map(Arc::new);
        let ceiling = form.total_cost(cover) - form.total_cost(&rest.taken) - 1;
        let mut portfolio = Portfolio::new(
            rest.inner.clone(),
            Some(ceiling),
            self.rng.u64(..),
            turn.settings,
        );
        let allowance = WORK_EACH + 10 * form.size() as Work;
        while !portfolio.is_over()
            && portfolio.work() < allowance
            && turn.budget.control.check().is_ok()
        {
            portfolio.round(turn.settings, 1);
        }
        turn.budget.charge(portfolio.work() as usize);
        self.size *= if portfolio.is_over() {
            GROWTH
        } else {
            SHRINKAGE
        };
        self.size = self
            .size
            .clamp(SMALLEST_SIZE, cover.len() as f64 + SMALLEST_SIZE);
        portfolio.best().map(|better| rest.lift(better))
    }
}

impl Worker for Neighbourhoods {
    fn share(&self, board: &Blackboard, favour: f64) -> f64 {
        if board.is_early() || !board.has_prices() || board.best.is_none() {
            return 0.0;
        }
        let share = if board.form().is_covering() {
            SHARE_COVERING
        } else {
            SHARE
        };
        share * board.need_for_covers() + 2.0 * favour
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let mut usage = vec![RULED_OUT; board.whole.option_count()];
        for (&option, &used) in board
            .rest
            .options
            .iter()
            .zip(&board.relaxation.estimate.usage)
        {
            usage[option as usize] = used;
        }
        board
            .rest
            .taken
            .iter()
            .for_each(|&option| usage[option as usize] = 1.0);
        let mut findings = Findings::default();
        while let Some(best) = findings.cover.as_ref().or(board.best.as_ref())
            && !turn.budget.is_spent()
        {
            findings.cover = self
                .improve(&board.whole, best, &usage, turn)
                .or(findings.cover);
        }
        findings
    }
}
