//! The master's bound again, in integers.
//!
//! The certificate lets each option go its own way. A block must follow a path, so its options
//! cost at least its shortest path under the same reduced costs, and the floor rises by the difference.

use std::sync::Arc;

use super::master::Master;
use super::model::Model;
use crate::control::Budget;
use crate::matrix::{Cost, OptionId};
use crate::search::linear::{Conflict, Domain};
use crate::search::optimise::certificate::{Certificate, Scale};

const WORK_PER_ENTRY: usize = 4;
const WORK_PER_EDGE: usize = 3;
const WORK_PER_PRUNED_EDGE: usize = 14;

/// It holds for the covers whose paths are in the master's diagrams.
pub struct Proof {
    certificate: Certificate,
    /// The reduced cost of each label of each block.
    lengths: Vec<Vec<i128>>,
    rise: i128,
}

impl Proof {
    pub fn new(model: &Model, master: &Master, scale: Scale, budget: &mut Budget) -> Self {
        let form = &model.form;
        let prices = row_prices(model, &master.best_prices);
        let certificate = Certificate::new(form, &Domain::new(form), scale, &prices);
        budget.charge(WORK_PER_ENTRY * form.size());
        let reduced = |option: &OptionId| certificate.reduced_cost(*option);
        let mut lengths = Vec::new();
        let mut rise = 0;
        for (block, diagram) in model.blocks.iter().zip(&master.diagrams) {
            let labels = block.options_of.iter();
            let own: Vec<i128> = labels.map(|it| it.iter().map(reduced).sum()).collect();
            let apart: i128 = block.options.iter().map(|it| reduced(it).min(0)).sum();
            rise += diagram.to_sink(|label| own[label as usize])[0] - apart;
            lengths.push(own);
            budget.charge(WORK_PER_EDGE * diagram.size());
        }
        Self {
            certificate,
            lengths,
            rise,
        }
    }

    pub fn bound(&self) -> Cost {
        self.certificate.bound_after(self.rise)
    }

    /// Drops the edges that no cover within `ceiling` takes.
    pub fn prune(
        &self,
        model: &Model,
        master: &mut Master,
        ceiling: Cost,
        budget: &mut Budget,
    ) -> Result<(), Conflict> {
        let spare = self.certificate.gap(&model.form, ceiling) - self.rise;
        if spare < 0 {
            return Err(Conflict);
        }
        for (block, lengths) in self.lengths.iter().enumerate() {
            let diagram = &master.diagrams[block];
            if !diagram.has_one_path() && budget.control.check().is_ok() {
                budget.charge(WORK_PER_PRUNED_EDGE * diagram.size());
                let diagram = diagram.within(spare, |label| lengths[label as usize]);
                master.confine(model, block, Arc::new(diagram), budget);
            }
        }
        Ok(())
    }
}

/// A price for every row of the form. A table's is the least reduced cost of its levels.
fn row_prices(model: &Model, link_prices: &[f64]) -> Vec<f64> {
    let mut prices = vec![0.0; model.form.item_count()];
    for (link, &price) in model.links.iter().zip(link_prices) {
        prices[link.row as usize] = price;
        if let Some(table) = link.slack.table {
            let levels = link.slack.levels.iter();
            let costs = levels.map(|level| level.cost - price * level.weight as f64);
            prices[table as usize] = costs.fold(f64::INFINITY, f64::min);
        }
    }
    prices
}
