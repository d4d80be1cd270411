//! Options that only make up what one row lacks. Their costs are a penalty on the row's total.

use std::ops::Range;

use crate::matrix::{ItemId, OptionId};
use crate::search::linear::{Demand, LinearForm};

/// One way to add weight to a row.
pub struct Level {
    pub weight: i64,
    pub cost: f64,
    /// A range of the slack's options.
    options: Range<usize>,
}

const NOTHING: Level = Level {
    weight: 0,
    cost: 0.0,
    options: 0..0,
};

pub struct Slack {
    pub options: Vec<OptionId>,
    pub levels: Vec<Level>,
    /// The row that lets just one of the options be chosen, if there is one.
    pub table: Option<ItemId>,
}

impl Default for Slack {
    fn default() -> Self {
        Self {
            options: Vec::new(),
            levels: vec![NOTHING],
            table: None,
        }
    }
}

/// The slack of each row that has any.
pub fn slacks(form: &LinearForm) -> Vec<Option<Box<Slack>>> {
    let mut slacks = Vec::from_iter(form.items().map(|_| None));
    let mut is_table = vec![false; form.item_count()];
    for table in form.items() {
        if let Some(row) = served_by(form, table)
            && slacks[row as usize].is_none()
            && slacks[table as usize].is_none()
            && !is_table[row as usize]
        {
            slacks[row as usize] = Some(Box::new(Slack::of_table(form, row, table)));
            is_table[table as usize] = true;
        }
    }
    for row in form.items().filter(|&row| !is_table[row as usize]) {
        let is_single = |&(option, _): &(OptionId, i64)| form.items_of.ids(option).len() == 1;
        let singles = Vec::from_iter(form.options_of.weights(row).filter(is_single));
        if !singles.is_empty() {
            slacks[row as usize].get_or_insert_with(|| Box::new(Slack::of_singles(form, singles)));
        }
    }
    slacks
}

/// The only other row of some exclusive options.
fn served_by(form: &LinearForm, table: ItemId) -> Option<ItemId> {
    let demand = form.demand(table);
    if demand.max != 1 || demand.heaviest != 1 {
        return None;
    }
    let options = form.options_of.ids(table).iter();
    let rows = options.flat_map(|&option| form.items_of.ids(option));
    let mut others = rows.filter(|&&row| row != table);
    let first = others.next()?;
    others.all(|row| row == first).then_some(*first)
}

impl Slack {
    fn of_table(form: &LinearForm, row: ItemId, table: ItemId) -> Self {
        let options = form.options_of.ids(table).to_vec();
        let level = |(place, &option): (usize, &OptionId)| {
            let entry = form.items_of.weights(option).find(|entry| entry.0 == row);
            Level {
                weight: entry.map_or(0, |(_, weight)| weight),
                cost: form.rough_costs[option as usize],
                options: place..place + 1,
            }
        };
        let mut levels = Vec::from_iter(options.iter().enumerate().map(level));
        levels.extend((form.demand(table).min == 0).then_some(NOTHING));
        Self {
            options,
            levels,
            table: Some(table),
        }
    }

    /// Options that are in no other row are taken in order of their cost for each unit of weight.
    fn of_singles(form: &LinearForm, mut singles: Vec<(OptionId, i64)>) -> Self {
        let cost = |option: OptionId| form.rough_costs[option as usize];
        let rate = |&(option, weight): &(OptionId, i64)| cost(option) / weight as f64;
        singles.sort_by(|a, b| rate(a).total_cmp(&rate(b)));
        let mut slack = Self::default();
        for (taken, (option, weight)) in singles.into_iter().enumerate() {
            slack.options.push(option);
            slack.levels.push(Level {
                weight: slack.levels[taken].weight + weight,
                cost: slack.levels[taken].cost + cost(option),
                options: 0..taken + 1,
            });
        }
        slack
    }

    /// The cheapest options that bring `total` into the row's range.
    pub fn making_up(&self, demand: &Demand, total: i64) -> Option<&[OptionId]> {
        let fits = |level: &&Level| demand.violation(total + level.weight) == 0;
        let fitting = self.levels.iter().filter(fits);
        let cheapest = fitting.min_by(|a, b| a.cost.total_cmp(&b.cost))?;
        Some(&self.options[cheapest.options.clone()])
    }
}
