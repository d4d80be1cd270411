//! A bound for a cost that adds up a few whole numbers, such as the greatest load less the least.
//!
//! The relaxation lets both loads be the mean, and finds no gap. Alone, each number is rounded to a
//! whole one, and no cover costs less than the sum of the numbers' own bounds.

use std::sync::Arc;

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::Work;
use crate::matrix::{Cost, OptionId};
use crate::search::Settings;
use crate::search::linear::LinearForm;
use crate::search::optimise::portfolio::Portfolio;

/// It takes costs that have so many options and terms at most.
const MOST_OPTIONS: usize = 128;
const MOST_TERMS: usize = 4;
/// Each term is given up after so many passes over the form.
const PASSES: Work = 20_000;
const SHARE: f64 = 1.0;

/// A search for the least value of each term.
pub struct Terms(Vec<Portfolio>);

impl Terms {
    /// Options with a cost are in one term if they share an item, as the bits of a number do.
    pub fn new(form: &LinearForm, settings: &Settings) -> Option<Self> {
        let costed = Vec::from_iter(form.options().filter(|&option| form.cost(option) != 0));
        (costed.len() <= MOST_OPTIONS).then_some(())?;
        let first_item = |option: OptionId| form.items_of.ids(option).iter().min();
        let mut terms = Vec::<Vec<OptionId>>::new();
        for option in costed {
            match terms
                .iter_mut()
                .find(|term| first_item(term[0]) == first_item(option))
            {
                Some(term) => term.push(option),
                None => terms.push(vec![option]),
            }
        }
        (2..=MOST_TERMS).contains(&terms.len()).then_some(())?;
        let portfolio = |term: &Vec<OptionId>| {
            let mut costs = vec![0; form.option_count()];
            for &option in term {
                costs[option as usize] = form.cost(option);
            }
            let alone = LinearForm::new(costs, &form.ranges(), form.items_of.clone());
            let ceiling = Some(alone.greatest_cost());
            Portfolio::new(Arc::new(alone), ceiling, settings.seed, settings)
        };
        Some(Self(terms.iter().map(portfolio).collect()))
    }
}

fn is_open(portfolio: &Portfolio, board: &Blackboard) -> bool {
    !portfolio.is_over() && portfolio.work() < PASSES * board.whole.size() as Work
}

impl Worker for Terms {
    fn share(&self, board: &Blackboard, _favour: f64) -> f64 {
        let is_due = board.best.is_some() && !board.is_early();
        match is_due && self.0.iter().any(|term| is_open(term, board)) {
            true => SHARE,
            false => 0.0,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        while !turn.budget.is_spent() {
            let open = self.0.iter_mut().filter(|term| is_open(term, board));
            let Some(term) = open.min_by_key(|term| term.work()) else {
                break;
            };
            let before = term.work();
            if let Some(best) = &board.best {
                term.start_from(best.clone());
            }
            term.round(turn.settings, 1);
            turn.budget.charge((term.work() - before) as usize);
        }
        let bound: Cost = self.0.iter().map(Portfolio::bound).sum();
        Findings {
            bound: Some(bound - board.offset),
            ..Findings::default()
        }
    }

    fn outlasts_reductions(&self) -> bool {
        true
    }
}
