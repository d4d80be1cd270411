//! A form as blocks and links, and its compilation one block at a time.

use std::ops::Range;
use std::sync::Arc;

use super::diagram::{Diagram, Label};
use super::draft::Draft;
use super::layers::{exclusive_groups, in_line};
use super::link::Link;
use super::partition::{Part, Partition};
use super::slack::Slack;
use crate::control::Budget;
use crate::matrix::{ItemId, Lists, OptionId, Tag};
use crate::search::linear::{Conflict, LinearForm};

/// The cells of all diagrams, which the blocks share by their options. A cell takes 8 bytes at most.
const MOST_CELLS: usize = 16 << 20;
const MOST_CELLS_EACH: usize = 1 << 20;
const MOST_CELLS_EACH_WHEN_EAGER: usize = 14;
/// Blocks of several groups must have this share of the options that are not slack.
const LEAST_SHARE_IN_BLOCKS: f64 = 0.6;
/// Blocks are tangled if the joining rows have this share of all entries, as in set partitioning.
const TANGLED: f64 = 0.6;
/// Breaking a row costs this many times more than anything else can.
const FORFEIT: f64 = 1000.0;
const WORK_PER_ENTRY: usize = 10;

pub struct Block {
    pub options: Vec<OptionId>,
    /// Whether it is a single group of exclusive options, as the helpers of a `max` are.
    pub is_loose: bool,
    /// The links of its own rows, which did not fit in its diagram.
    pub misfits: Range<usize>,
    /// The rest is by label.
    pub layer_of: Vec<usize>,
    pub options_of: Lists,
    pub costs: Vec<f64>,
    pub links_of: Lists,
}

/// One way to fill a block.
pub struct Path {
    /// One for each layer.
    pub labels: Vec<Label>,
    pub cost: f64,
    /// What it adds to the activity of each link that it touches, in order.
    pub entries: Vec<(usize, f64)>,
}

impl Path {
    #[inline]
    pub fn reduced_cost(&self, prices: &[f64]) -> f64 {
        let earned = self.entries.iter().map(|&(link, it)| prices[link] * it);
        self.cost - earned.sum::<f64>()
    }

    pub fn add_to(&self, activities: &mut [f64], share: f64) {
        for &(link, weight) in &self.entries {
            activities[link] += share * weight;
        }
    }
}

impl Block {
    pub fn path(&self, labels: Vec<Label>) -> Arc<Path> {
        let entries = labels.iter().flat_map(|&it| self.links_of.weights(it));
        let mut entries = Vec::from_iter(entries.map(|(link, it)| (link as usize, it as f64)));
        entries.sort_unstable_by_key(|entry| entry.0);
        entries.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            kept.1 += if is_same { next.1 } else { 0.0 };
            is_same
        });
        Arc::new(Path {
            cost: labels.iter().map(|&it| self.costs[it as usize]).sum(),
            labels,
            entries,
        })
    }

    #[inline]
    pub fn reduced_cost(&self, label: Label, prices: &[f64]) -> f64 {
        self.costs[label as usize] - self.links_of.dot(label, prices)
    }
}

pub struct Model {
    pub form: Arc<LinearForm>,
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    /// The most that one choice in a block can cost or save. Prices move in proportion to it.
    pub stake: f64,
}

impl Model {
    /// Whether a path meets the rows that its diagram lacks.
    pub fn is_in_bounds(&self, block: &Block, path: &Path) -> bool {
        block.misfits.clone().all(|link| {
            let entry = path.entries.iter().find(|entry| entry.0 == link);
            self.links[link].holds(entry.map_or(0.0, |entry| entry.1))
        })
    }
    /// What a link costs at this activity, be it broken or not.
    #[inline]
    pub fn penalty(&self, link: usize, activity: f64) -> f64 {
        let link = &self.links[link];
        link.penalty(activity, FORFEIT * self.stake / link.unit)
    }
}

/// A block whose links are not all known yet.
struct Compiled {
    options: Vec<OptionId>,
    is_loose: bool,
    misfits: Range<usize>,
    labels: Vec<(usize, Vec<OptionId>)>,
}

pub struct Compiler {
    form: Arc<LinearForm>,
    /// Whether so much lies in the joining rows that the blocks say little.
    pub is_tangled: bool,
    /// The blocks still to compile, each with its groups.
    pending: Vec<(Part, Lists)>,
    compiled: Vec<Compiled>,
    diagrams: Vec<Diagram>,
    priced: Vec<(ItemId, Slack)>,
    cells_per_option: usize,
    pub most_cells_each: usize,
}

impl Compiler {
    /// `None` if the form does not fall into blocks.
    pub fn new(form: &Arc<LinearForm>, is_eager: bool, budget: &mut Budget) -> Option<Self> {
        let Partition { parts, joins } = Partition::new(form, budget)?;
        let mut is_grouped = vec![false; form.option_count()];
        let with_groups = |part| {
            let groups = exclusive_groups(form, &part, &mut is_grouped);
            (part, groups)
        };
        let pending = Vec::from_iter(parts.into_iter().rev().map(with_groups));
        budget.charge(WORK_PER_ENTRY * form.size());
        let options_in = |least_groups: usize| {
            let parts = pending.iter().filter(|it| it.1.len() >= least_groups);
            parts.map(|(part, _)| part.options.len()).sum::<usize>()
        };
        if options_in(2) as f64 <= LEAST_SHARE_IN_BLOCKS * options_in(1) as f64 {
            return None;
        }
        let joining = |(row, slack): &(ItemId, Slack)| {
            form.options_of
                .ids(*row)
                .len()
                .saturating_sub(slack.options.len())
        };
        let joining: usize = joins.iter().map(joining).sum();
        Some(Self {
            form: form.clone(),
            is_tangled: !is_eager && joining as f64 > TANGLED * form.items_of.entry_count() as f64,
            cells_per_option: MOST_CELLS / options_in(1),
            most_cells_each: match is_eager {
                true => MOST_CELLS_EACH_WHEN_EAGER,
                false => MOST_CELLS_EACH,
            },
            pending,
            compiled: Vec::new(),
            diagrams: Vec::new(),
            priced: joins,
        })
    }

    /// Compiles one more block, and says whether there was one. A block with no path is a conflict.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<bool, Conflict> {
        let Some((part, groups)) = self.pending.pop() else {
            return Ok(false);
        };
        let line = in_line(&self.form, &part.rows, &groups, budget);
        let most_cells = (self.cells_per_option * part.options.len()).min(self.most_cells_each);
        let mut draft = Draft::new(&self.form, &line, most_cells);
        let misfits = draft.take_in(&part.rows, budget);
        if draft.is_empty() {
            return Err(Conflict);
        }
        let (diagram, labels) = draft.finish();
        budget.charge(2 * WORK_PER_ENTRY * diagram.size());
        let first_misfit = self.priced.len();
        (self.priced).extend(misfits.into_iter().map(|row| (row, Slack::default())));
        self.diagrams.push(diagram);
        self.compiled.push(Compiled {
            options: part.options,
            is_loose: groups.len() == 1,
            misfits: first_misfit..self.priced.len(),
            labels,
        });
        Ok(true)
    }

    /// The model, and the diagram of each block.
    pub fn finish(self, budget: &mut Budget) -> (Model, Vec<Diagram>) {
        debug_assert!(self.pending.is_empty());
        let form = self.form;
        budget.charge(WORK_PER_ENTRY * form.size());
        let mut link_of = vec![None; form.item_count()];
        let mut links = Vec::new();
        for (row, slack) in self.priced {
            link_of[row as usize] = Some(links.len() as u32);
            let unit = mean_weight(&form, row, &slack);
            links.push(Link::new(&form, row, slack, unit));
        }
        let blocks = self.compiled.into_iter();
        let blocks = Vec::from_iter(blocks.map(|it| it.linked(&form, &link_of)));
        let options = blocks.iter().flat_map(|block| &block.options);
        let costs = options.map(|&option| form.rough_costs[option as usize].abs());
        let stakes = costs.chain(links.iter().map(Link::steepest));
        let model = Model {
            stake: stakes.fold(1.0, f64::max),
            form,
            blocks,
            links,
        };
        (model, self.diagrams)
    }
}

fn mean_weight(form: &LinearForm, row: ItemId, slack: &Slack) -> f64 {
    let mut slack = slack.options.clone();
    slack.sort_unstable();
    let entries = form.options_of.weights(row);
    let entries = entries.filter(|(option, _)| slack.binary_search(option).is_err());
    let total: f64 = entries.clone().map(|(_, weight)| weight as f64).sum();
    total.max(1.0) / entries.count().max(1) as f64
}

impl Compiled {
    fn linked(self, form: &LinearForm, link_of: &[Option<u32>]) -> Block {
        let mut block = Block {
            options: self.options,
            is_loose: self.is_loose,
            misfits: self.misfits,
            layer_of: Vec::new(),
            options_of: Lists::default(),
            costs: Vec::new(),
            links_of: Lists::default(),
        };
        for (layer, options) in self.labels {
            for (row, weight) in options.iter().flat_map(|&it| form.items_of.weights(it)) {
                if let Some(link) = link_of[row as usize] {
                    block.links_of.add(link, Tag::weighted(weight as u64));
                }
            }
            block.links_of.close();
            block.layer_of.push(layer);
            block.costs.push(form.total_cost(&options) as f64);
            block.options_of.push(options);
        }
        block
    }
}
