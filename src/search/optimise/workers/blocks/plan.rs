//! One path for each block. It is a cover if the slack can make up every link.

use std::sync::Arc;

use super::beam::shortest_in_bounds;
use super::diagram::{Diagram, Label};
use super::master::Master;
use super::model::{Model, Path};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::OptionId;
use crate::search::linear::Domain;
use crate::search::optimise::portfolio::Portfolio;
use crate::search::optimise::reduce::{Keep, reduce};
use crate::search::optimise::workers::Turn;
use crate::search::solutions::Cover;

/// A change must save this share of the stake, so that rounding cannot make it go round in circles.
const LEAST_SAVING: f64 = 1e-9;
const WORK_TO_COMPLETE: Work = 3 * MILLISECOND;
const WORK_PER_ENTRY: usize = 10;
const WORK_PER_EDGE: usize = 2;

#[derive(Clone)]
pub struct Plan {
    pub paths: Vec<Arc<Path>>,
    pub activities: Vec<f64>,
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

    /// Gives each block in turn its best response to the others, up to so many times.
    pub fn polish(&mut self, model: &Model, root: &Master, times: usize, budget: &mut Budget) {
        for _ in 0..times {
            let mut is_changed = false;
            for (block, diagram) in root.diagrams.iter().enumerate() {
                if !diagram.has_one_path() && budget.control.check().is_ok() {
                    is_changed |= self.improve(model, root, block, budget);
                }
            }
            if !is_changed {
                break;
            }
        }
    }

    /// Gives a block its best response, if that saves anything.
    fn improve(&mut self, model: &Model, root: &Master, place: usize, budget: &mut Budget) -> bool {
        let rise = |link: usize, activity: f64, weight: f64| {
            model.penalty(link, activity + weight) - model.penalty(link, activity)
        };
        let old = self.paths[place].clone();
        let new = self.response(model, root, place, &rise, budget);
        old.add_to(&mut self.activities, -1.0);
        let cost_of = |path: &Path| {
            let rises = path
                .entries
                .iter()
                .map(|it| rise(it.0, self.activities[it.0], it.1));
            path.cost + rises.sum::<f64>()
        };
        let is_better = cost_of(&new) < cost_of(&old) - LEAST_SAVING * model.stake;
        old.add_to(&mut self.activities, 1.0);
        if is_better {
            self.replace(place, new);
        }
        is_better
    }

    pub fn replace(&mut self, place: usize, path: Arc<Path>) {
        self.paths[place].add_to(&mut self.activities, -1.0);
        path.add_to(&mut self.activities, 1.0);
        self.paths[place] = path;
    }

    /// A block's best path beside the others, where `rise` gives the cost of adding a weight to a
    /// link at some activity. A label is costed as if no other layer changed, which is exact unless
    /// layers share a link.
    pub fn response(
        &mut self,
        model: &Model,
        root: &Master,
        place: usize,
        rise: &dyn Fn(usize, f64, f64) -> f64,
        budget: &mut Budget,
    ) -> Arc<Path> {
        let block = &model.blocks[place];
        let activities = &mut self.activities;
        let mut lengths = block.costs.clone();
        let mut labels = (0..lengths.len() as Label).peekable();
        for (layer, &held) in self.paths[place].labels.iter().enumerate() {
            let entries = |label| block.links_of.weights(label);
            entries(held).for_each(|(link, it)| activities[link as usize] -= it as f64);
            while let Some(label) = labels.next_if(|&it| block.layer_of[it as usize] == layer) {
                let entries = entries(label).map(|(link, it)| (link as usize, it as f64));
                let joins = entries.filter(|(link, _)| !block.misfits.contains(link));
                let rises = joins.map(|(link, it)| rise(link, activities[link], it));
                lengths[label as usize] += rises.sum::<f64>();
            }
            entries(held).for_each(|(link, it)| activities[link as usize] += it as f64);
        }
        let diagram = &root.diagrams[place];
        budget
            .charge(WORK_PER_ENTRY * block.links_of.entry_count() + WORK_PER_EDGE * diagram.size());
        let path = block.path(diagram.shortest(|label| lengths[label as usize]).0);
        if model.is_in_bounds(block, &path) {
            return path;
        }
        let labels = shortest_in_bounds(model, block, diagram, &lengths, &root.centres, budget);
        labels.map_or(path, |labels| block.path(labels))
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
