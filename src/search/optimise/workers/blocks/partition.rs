//! Finds the blocks, and the rows that join them.
//!
//! Options are gathered into clusters, always by a row that spans few of the clusters so far. A
//! block's own rows span fewer and fewer as it grows, while a joining row keeps its span. So the
//! blocks are whole before they run together, and the best stage on the way is kept.

use super::slack::{Slack, slacks};
use crate::control::Budget;
use crate::matrix::{ItemId, OptionId};
use crate::search::linear::LinearForm;

/// It looks at the rows no more often than this.
const MOST_PASSES: usize = 40;
/// It takes wider rows once a pass gathers by no more than one in so many of those left.
const STALLED: usize = 200;
/// No block has more than this share of the options.
const LARGEST_SHARE: f64 = 0.7;
/// A row with a table of so many penalties gathers nothing, however few options it has.
const LEAST_SOFT_LEVELS: usize = 3;
const WORK_PER_ENTRY: usize = 4;

/// Some options, and the rows that have no others.
#[derive(Default)]
pub struct Part {
    pub options: Vec<OptionId>,
    pub rows: Vec<ItemId>,
}

pub struct Partition {
    pub parts: Vec<Part>,
    /// The joining rows. Their slack is in no part.
    pub joins: Vec<(ItemId, Slack)>,
}

/// A union-find structure over the options that are not slack.
#[derive(Clone)]
struct Clusters<'a> {
    form: &'a LinearForm,
    is_slack: &'a [bool],
    parents: Vec<OptionId>,
    /// For each cluster, the last call of `spanned` that met it.
    met: Vec<u32>,
    calls: u32,
}

impl Clusters<'_> {
    fn find(&mut self, mut option: OptionId) -> OptionId {
        while self.parents[option as usize] != option {
            let parent = self.parents[option as usize];
            self.parents[option as usize] = self.parents[parent as usize];
            option = parent;
        }
        option
    }

    /// Lists the clusters that the row touches.
    fn spanned(&mut self, row: ItemId, roots: &mut Vec<OptionId>) {
        roots.clear();
        self.calls += 1;
        for &option in self.form.options_of.ids(row) {
            let root = self.find(option);
            if !self.is_slack[option as usize] && self.met[root as usize] != self.calls {
                self.met[root as usize] = self.calls;
                roots.push(root);
            }
        }
    }

    /// Gathers by each row that spans at most `widest` clusters, and leaves the others in `open`.
    /// Gives the least span among those.
    fn gather(&mut self, open: &mut Vec<ItemId>, widest: usize, budget: &mut Budget) -> usize {
        let mut roots = Vec::new();
        let mut narrowest = usize::MAX;
        open.retain(|&row| {
            self.spanned(row, &mut roots);
            budget.charge(WORK_PER_ENTRY * self.form.options_of.ids(row).len());
            if roots.len() > widest {
                narrowest = narrowest.min(roots.len());
            } else if let Some(&first) = roots.iter().min() {
                roots
                    .iter()
                    .for_each(|&it| self.parents[it as usize] = first);
            }
            roots.len() > widest
        });
        narrowest
    }

    /// The share of the options that each cluster has.
    fn shares(&mut self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.parents.len()];
        for option in self.form.options() {
            sizes[self.find(option) as usize] += f64::from(!self.is_slack[option as usize]);
        }
        let total: f64 = sizes.iter().sum();
        let sizes = sizes.into_iter().filter(|&size| size > 0.0);
        sizes.map(|size| size / total).collect()
    }

    /// The stage at which most rows and entries lie within clusters, and fewest pairs of options
    /// do. By rows alone, a long block would be cut in two at the price of its few long sums.
    fn best_stage(mut self, mut open: Vec<ItemId>, budget: &mut Budget) -> Option<Self> {
        let form = self.form;
        let entries = |rows: &[ItemId]| -> usize {
            rows.iter().map(|&row| form.options_of.ids(row).len()).sum()
        };
        let row_count = open.len();
        let entry_count = entries(&open);
        let mut best = None;
        let mut best_merit = 0.0;
        let mut widest = 2;
        for _ in 0..MOST_PASSES {
            let before = open.len();
            let narrowest = self.gather(&mut open, widest, budget);
            let shares = self.shares();
            budget.charge(WORK_PER_ENTRY * self.parents.len());
            if shares.iter().any(|&it| it > LARGEST_SHARE) || budget.control.check().is_err() {
                break;
            }
            let apart = 1.0 - shares.iter().map(|share| share * share).sum::<f64>();
            let rows_within = (row_count - open.len()) as f64;
            let entries_within = (entry_count - entries(&open)) as f64;
            let merit = apart * (rows_within * entries_within).sqrt();
            if merit > best_merit {
                best_merit = merit;
                best = Some(self.clone());
            }
            if open.is_empty() {
                break;
            } else if (before - open.len()) * STALLED <= before {
                widest = narrowest.max(widest + widest / 4);
            }
            // A chain of rows gathers in one pass only from its right end.
            open.reverse();
        }
        best
    }
}

impl Partition {
    /// `None` if the options run together at once.
    pub fn new(form: &LinearForm, budget: &mut Budget) -> Option<Self> {
        let slacks = slacks(form);
        budget.charge(WORK_PER_ENTRY * form.size());
        let mut is_slack = vec![false; form.option_count()];
        let mut is_table = vec![false; form.item_count()];
        for slack in slacks.iter().flatten() {
            (slack.options.iter()).for_each(|&option| is_slack[option as usize] = true);
            (slack.table.iter()).for_each(|&table| is_table[table as usize] = true);
        }
        let is_soft = |row: ItemId| {
            let slack = slacks[row as usize].as_ref();
            slack.is_some_and(|it| it.table.is_some() && it.levels.len() >= LEAST_SOFT_LEVELS)
        };
        let rows = Vec::from_iter(form.items().filter(|&row| !is_table[row as usize]));
        let singletons = Clusters {
            form,
            is_slack: &is_slack,
            parents: form.options().collect(),
            met: vec![0; form.option_count()],
            calls: 0,
        };
        let hard = Vec::from_iter(rows.iter().copied().filter(|&row| !is_soft(row)));
        let clusters = singletons.best_stage(hard, budget)?;
        Some(Self::of(clusters, &rows, slacks))
    }

    fn of(mut clusters: Clusters, rows: &[ItemId], mut slacks: Vec<Option<Box<Slack>>>) -> Self {
        let form = clusters.form;
        let mut parts = Vec::from_iter(form.options().map(|_| Part::default()));
        for option in form.options() {
            if !clusters.is_slack[option as usize] {
                parts[clusters.find(option) as usize].options.push(option);
            }
        }
        let mut joins = Vec::new();
        let mut roots = Vec::new();
        for &row in rows {
            let slack = slacks[row as usize].take().map(|slack| *slack);
            clusters.spanned(row, &mut roots);
            let [root] = roots[..] else {
                joins.push((row, slack.unwrap_or_default()));
                continue;
            };
            let part = &mut parts[root as usize];
            part.rows.push(row);
            if let Some(slack) = slack {
                part.rows.extend(slack.table);
                part.options.extend(slack.options);
            }
        }
        parts.retain(|part| !part.options.is_empty());
        Self { parts, joins }
    }
}
