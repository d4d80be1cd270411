//! One path for each block. It is a cover if the slack can make up every link.

use std::sync::Arc;

use super::diagram::{Diagram, Label};
use super::master::Master;
use super::model::{Block, Model, Path};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::OptionId;
use crate::search::linear::Domain;
use crate::search::optimise::portfolio::Portfolio;
use crate::search::optimise::reduce::{Keep, reduce};
use crate::search::optimise::workers::Turn;
use crate::search::solutions::Cover;

const MOST_POLISHINGS: usize = 4;
/// A change must save this share of the stake, so that rounding cannot make it go round in circles.
const LEAST_SAVING: f64 = 1e-9;
/// A broken row's toll moves by so many stakes, and by more at each new try.
const FIRST_TOLL: f64 = 0.05;
const TOLL_GROWTH: f64 = 2.0;
const MOST_TOLLINGS: usize = 12;
const WORK_TO_COMPLETE: Work = 3 * MILLISECOND;
const WORK_PER_ENTRY: usize = 10;
const WORK_PER_EDGE: usize = 2;

#[derive(Clone)]
pub struct Plan {
    pub paths: Vec<Arc<Path>>,
    activities: Vec<f64>,
}

impl Plan {
    fn new(model: &Model, paths: Vec<Arc<Path>>) -> Self {
        let mut activities = vec![0.0; model.links.len()];
        (paths.iter()).for_each(|path| path.add_to(&mut activities, 1.0));
        Self { paths, activities }
    }

    /// The heaviest path of each mixture.
    pub fn rounded(model: &Model, master: &Master) -> Self {
        let mixtures = master.mixtures.iter();
        let heaviest = mixtures.filter_map(|it| it.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
        Self::new(model, heaviest.map(|(path, _)| path.clone()).collect())
    }

    /// The paths that differ from these options least.
    pub fn nearest(
        model: &Model,
        diagrams: &[Arc<Diagram>],
        options: &[OptionId],
        budget: &mut Budget,
    ) -> Self {
        let mut distances = vec![1.0; model.form.option_count()];
        (options.iter()).for_each(|&option| distances[option as usize] = -1.0);
        let paths = model.blocks.iter().zip(diagrams).map(|(block, diagram)| {
            budget.charge(WORK_PER_EDGE * diagram.size());
            let (labels, _) = diagram.shortest(|label| block.options_of.dot(label, &distances));
            block.path(labels)
        });
        Self::new(model, paths.collect())
    }

    /// With a forfeit for each broken link.
    pub fn cost(&self, model: &Model) -> f64 {
        let penalties = self.activities.iter().enumerate();
        let penalties = penalties.map(|(link, &activity)| model.penalty(link, activity));
        self.paths.iter().map(|path| path.cost).sum::<f64>() + penalties.sum::<f64>()
    }

    /// Gives each block in turn its best response to the others.
    pub fn polish(&mut self, model: &Model, diagrams: &[Arc<Diagram>], budget: &mut Budget) {
        for _ in 0..MOST_POLISHINGS {
            let mut is_changed = false;
            for (block, diagram) in diagrams.iter().enumerate() {
                if !diagram.has_one_path() && budget.control.check().is_ok() {
                    is_changed |= self.respond(model, block, diagram, budget);
                }
            }
            if !is_changed {
                break;
            }
        }
    }

    /// A label is costed as if no other layer changed, which is exact unless layers share a link.
    fn respond(
        &mut self,
        model: &Model,
        place: usize,
        diagram: &Diagram,
        budget: &mut Budget,
    ) -> bool {
        let block = &model.blocks[place];
        let old = self.paths[place].clone();
        let mut lengths = block.costs.clone();
        let mut labels = (0..lengths.len() as Label).peekable();
        for (layer, &held) in old.labels.iter().enumerate() {
            let entries = |label| block.links_of.weights(label);
            entries(held).for_each(|(link, it)| self.activities[link as usize] -= it as f64);
            while let Some(label) = labels.next_if(|&it| block.layer_of[it as usize] == layer) {
                let joins = entries(label).filter(|it| !block.misfits.contains(&(it.0 as usize)));
                let rises = joins.map(|(link, it)| self.rise(model, link as usize, it as f64));
                lengths[label as usize] += rises.sum::<f64>();
            }
            entries(held).for_each(|(link, it)| self.activities[link as usize] += it as f64);
        }
        budget.charge(WORK_PER_ENTRY * block.links_of.entry_count());
        let new = shortest_in_bounds(model, block, diagram, &lengths, budget);
        old.add_to(&mut self.activities, -1.0);
        let cost_of = |path: &Path| {
            let rises = path.entries.iter().map(|it| self.rise(model, it.0, it.1));
            path.cost + rises.sum::<f64>()
        };
        let is_better = cost_of(&new) < cost_of(&old) - LEAST_SAVING * model.stake;
        if is_better {
            self.paths[place] = new;
        }
        self.paths[place].add_to(&mut self.activities, 1.0);
        is_better
    }

    /// What adding to a link's activity adds to its penalty.
    #[inline]
    fn rise(&self, model: &Model, link: usize, weight: f64) -> f64 {
        let activity = self.activities[link];
        model.penalty(link, activity + weight) - model.penalty(link, activity)
    }

    fn options<'a>(&'a self, model: &'a Model, block: usize) -> impl Iterator<Item = OptionId> {
        let options_of = &model.blocks[block].options_of;
        let labels = self.paths[block].labels.iter();
        labels.flat_map(|&label| options_of.ids(label)).copied()
    }

    /// The cheapest slack that makes up a link.
    fn slack<'a>(&self, model: &'a Model, link: usize) -> Option<&'a [OptionId]> {
        let total = self.activities[link] as i64;
        let link = &model.links[link];
        link.slack.making_up(model.form.demand(link.row), total)
    }

    pub fn cover(&self, model: &Model, budget: &mut Budget) -> Option<Cover> {
        budget.charge(2 * model.form.size());
        let mut cover = Vec::new();
        for link in 0..model.links.len() {
            cover.extend(self.slack(model, link)?);
        }
        cover.extend((0..model.blocks.len()).flat_map(|block| self.options(model, block)));
        cover.sort_unstable();
        // Totals beyond 2^53 are not exact in floating point.
        model.form.is_cover(&cover).then_some(cover)
    }

    /// A cover that keeps the paths of all blocks but the loose ones. Those may be helpers that
    /// only one exact choice satisfies, so a portfolio of their own settles them.
    pub fn completed(&self, model: &Model, turn: &mut Turn) -> Option<Cover> {
        let form = &model.form;
        let mut values = vec![None; form.option_count()];
        let mut settle = |all: &[OptionId], chosen: &[OptionId]| {
            all.iter().for_each(|&it| values[it as usize] = Some(false));
            (chosen.iter()).for_each(|&it| values[it as usize] = Some(true));
        };
        let mut is_open = vec![false; model.links.len()];
        for (place, block) in model.blocks.iter().enumerate() {
            if block.is_loose {
                let links = block.links_of.iter().flatten();
                links.for_each(|&link| is_open[link as usize] = true);
            } else {
                settle(&block.options, &Vec::from_iter(self.options(model, place)));
            }
        }
        for link in (0..model.links.len()).filter(|&link| !is_open[link]) {
            settle(&model.links[link].slack.options, self.slack(model, link)?);
        }
        turn.budget.charge(WORK_PER_ENTRY * form.size());
        let mut domain = Domain::new(form);
        let decisions = (0..).zip(values).filter_map(|(id, it)| Some((id, it?)));
        domain.decide(form, decisions).ok()?;
        let rest = reduce(form, domain, Keep::One, turn.settings).ok()?;
        let rest = rest.map(Arc::new);
        let ceiling = Some(rest.inner.greatest_cost());
        let mut portfolio = Portfolio::new(rest.inner.clone(), ceiling, turn.seed, turn.settings);
        while !portfolio.is_over()
            && portfolio.work() < WORK_TO_COMPLETE
            && turn.budget.control.check().is_ok()
        {
            portfolio.round(turn.settings, 1);
        }
        turn.budget.charge(portfolio.work() as usize);
        portfolio.best().map(|cover| rest.lift(cover))
    }
}

/// A short path that meets the rows which the diagram lacks, if tolls on them lead to one.
fn shortest_in_bounds(
    model: &Model,
    block: &Block,
    diagram: &Diagram,
    lengths: &[f64],
    budget: &mut Budget,
) -> Arc<Path> {
    let mut tolls = vec![0.0; model.links.len()];
    let mut step = FIRST_TOLL * model.stake;
    let mut tollings = 0;
    loop {
        budget.charge(WORK_PER_EDGE * diagram.size());
        let length = |label| lengths[label as usize] + block.links_of.dot(label, &tolls);
        let path = block.path(diagram.shortest(length).0);
        let mut is_broken = false;
        for place in block.misfits.clone() {
            let link = &model.links[place];
            let entry = path.entries.iter().find(|entry| entry.0 == place);
            let side = link.side(entry.map_or(0.0, |entry| entry.1));
            tolls[place] += side * step / link.unit;
            is_broken |= side != 0.0;
        }
        if !is_broken || tollings == MOST_TOLLINGS {
            return path;
        }
        step *= TOLL_GROWTH;
        tollings += 1;
    }
}
