//! Dives: fixes the labels that the mixtures use most, solves again, and so on down to a plan.
//!
//! A dive starts from the root, or from a plan of which only a part is free.

use std::sync::Arc;

use fastrand::Rng;

use super::diagram::{Diagram, Label};
use super::master::Master;
use super::model::Model;
use super::plan::Plan;
use crate::control::Budget;

/// Each step fixes this share of the labels in doubt.
const SHARE_FIXED: f64 = 0.07;
/// Added to each usage at random, so that dives differ.
const NOISE: f64 = 0.1;
/// A label is in doubt if its usage is further than this from 0 and from 1.
const DOUBT: f64 = 0.02;
const FIRST_ROUNDS: usize = 10;
const ROUNDS_PER_STEP: usize = 4;
const WORK_PER_LABEL: usize = 3;

/// Which part of a plan is free.
#[derive(Clone, Copy, Debug)]
pub enum Freedom {
    /// Some of the blocks.
    Blocks,
    /// A run of layers, across all the blocks.
    Window,
    /// The labels that the root does not use much.
    Doubts,
}

pub enum Progress {
    Deeper,
    /// The bound has passed the cutoff.
    CutOff,
    Landed(Plan),
}

pub struct Dive {
    master: Master,
    is_fresh: bool,
}

impl Dive {
    pub fn from_root(model: &Model, root: &Master) -> Self {
        let mut master = root.clone();
        master.ease(model);
        Self {
            master,
            is_fresh: true,
        }
    }

    /// `share` says how much is free, from 0 to 1. Loose blocks always are.
    pub fn near(
        model: &Model,
        root: &Master,
        plan: &Plan,
        (freedom, share): (Freedom, f64),
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Self {
        let mut dive = Self::from_root(model, root);
        let window = window(model, share, rng);
        for (place, block) in model.blocks.iter().enumerate() {
            let path = &plan.paths[place].labels;
            if block.is_loose || !root.diagrams[place].has(path) || budget.control.check().is_err()
            {
                continue;
            }
            let mut is_free = vec![false; path.len()];
            match freedom {
                Freedom::Blocks if rng.f64() < share => continue,
                Freedom::Blocks => {}
                Freedom::Window => {
                    for (&layer, links) in block.layer_of.iter().zip(block.links_of.iter()) {
                        is_free[layer] |= links.iter().any(|&link| window[link as usize]);
                    }
                    // A layer between two that are free may hold a helper of theirs.
                    for layer in 2..is_free.len() {
                        is_free[layer - 1] |= is_free[layer - 2] && is_free[layer];
                    }
                }
                Freedom::Doubts => {
                    let usage = root.usage(model, place);
                    for (is_free, &label) in is_free.iter_mut().zip(path) {
                        *is_free = usage[label as usize] < 2.0 * share || rng.f64() < share / 2.0;
                    }
                }
            }
            if is_free.contains(&true) {
                let allows = |label: Label| {
                    let layer = block.layer_of[label as usize];
                    is_free[layer] || path[layer] == label
                };
                dive.master.allow(model, place, allows, budget);
            } else {
                let diagram = Arc::new(Diagram::of_path(path));
                dive.master.confine(model, place, diagram, budget);
            }
        }
        dive
    }

    pub fn step(
        &mut self,
        model: &Model,
        cutoff: f64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Progress {
        self.settle(model, cutoff, budget);
        if self.master.bound > cutoff {
            return Progress::CutOff;
        }
        let mut doubts = doubts(model, &self.master, budget);
        if doubts.is_empty() {
            return Progress::Landed(Plan::rounded(model, &self.master));
        }

        doubts
            .iter_mut()
            .for_each(|it| it.usage += NOISE * rng.f64());
        doubts.sort_by(|a, b| b.usage.total_cmp(&a.usage));
        doubts.truncate(1 + (SHARE_FIXED * doubts.len() as f64) as usize);
        doubts.sort_by_key(|doubt| doubt.block);
        for doubts in doubts.chunk_by(|a, b| a.block == b.block) {
            self.fix(model, doubts, budget);
        }
        Progress::Deeper
    }

    fn settle(&mut self, model: &Model, cutoff: f64, budget: &mut Budget) {
        let rounds = match std::mem::take(&mut self.is_fresh) {
            true => FIRST_ROUNDS,
            false => ROUNDS_PER_STEP,
        };
        for _ in 0..rounds {
            self.master.round(model, budget);
            if self.master.bound > cutoff || budget.control.check().is_err() {
                break;
            }
        }
    }

    /// Fixes as many of one block's labels as some path in use has together.
    fn fix(&mut self, model: &Model, doubts: &[Doubt], budget: &mut Budget) {
        let block = doubts[0].block;
        let layer_of = |label: Label| model.blocks[block].layer_of[label as usize];
        let mut paths = Vec::from_iter(self.master.mixtures[block].iter().map(|it| &it.0.labels));
        let mut fixed = vec![None; paths[0].len()];
        for &Doubt { label, .. } in doubts {
            if paths.iter().any(|path| path[layer_of(label)] == label) {
                paths.retain(|path| path[layer_of(label)] == label);
                fixed[layer_of(label)] = Some(label);
            }
        }
        let allows = |label| fixed[layer_of(label)].is_none_or(|only| only == label);
        self.master.allow(model, block, allows, budget);
    }
}

/// A label that some of a block's paths take, and some do not.
struct Doubt {
    block: usize,
    label: Label,
    usage: f64,
}

/// Loose blocks have none. They are settled once the others are, since fixing a helper early
/// would tie every block to it.
fn doubts(model: &Model, master: &Master, budget: &mut Budget) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    let is_open =
        |&block: &usize| !model.blocks[block].is_loose && master.mixtures[block].len() > 1;
    for block in (0..model.blocks.len()).filter(is_open) {
        let usage = master.usage(model, block);
        budget.charge(WORK_PER_LABEL * usage.len());
        let labels = (0..).zip(usage);
        let doubted = labels.filter(|(_, usage)| (DOUBT..1.0 - DOUBT).contains(usage));
        doubts.extend(doubted.map(|(label, usage)| Doubt {
            block,
            label,
            usage,
        }));
    }
    doubts
}

/// The links that lie within a run of layers of some block. Each block has its own order of
/// layers, so only links can line them up.
fn window(model: &Model, share: f64, rng: &mut Rng) -> Vec<bool> {
    let firm = Vec::from_iter(model.blocks.iter().filter(|block| !block.is_loose));
    let block = firm[rng.usize(..firm.len())];
    let layers = block.layer_of.last().map_or(1, |last| last + 1);
    let start = rng.usize(..layers);
    let mut is_inside = vec![None; model.links.len()];
    for (&layer, links) in block.layer_of.iter().zip(block.links_of.iter()) {
        let is_in_run = (((layer + layers - start) % layers) as f64) < share * layers as f64;
        for &link in links {
            *is_inside[link as usize].get_or_insert(true) &= is_in_run;
        }
    }
    is_inside.into_iter().map(|it| it == Some(true)).collect()
}
