//! The methods that take part in a contest, and a turn of each.

use super::Contest;

use fastrand::Rng;

use crate::matrix::OptionId;
use crate::search::Settings;
use crate::search::exact::Scout;
use crate::search::optimise::construct::{dive, greedy};
use crate::search::optimise::encode::to_matrix;
use crate::search::optimise::meter::Meter;
use crate::search::optimise::neighbourhood::Neighbourhoods;
use crate::search::optimise::relax::Relaxation;
use crate::search::optimise::tree::Tree;
use crate::search::optimise::weighting::{Weighting, core};

/// A dive keeps so many options of each item.
const DIVE_OPTIONS_EACH: usize = 20;

pub enum Method {
    Prices,
    Weighting(Option<Box<Weighting>>),
    Dives(Rng),
    Neighbourhoods(Neighbourhoods),
    Scout(Option<Box<Scout>>),
    Tree(Tree),
}

pub struct Worker {
    pub method: Method,
    /// The work that it may still do. One long step leaves it in debt.
    pub credit: i64,
    pub spent: u64,
    /// How much it has improved the best cover lately, for its work.
    pub favour: f64,
    pub found: Option<Vec<OptionId>>,
    pub relaxation: Option<Relaxation>,
}

impl Contest {
    pub(super) fn employ(&self, worker: &mut Worker, seed: u64, settings: &Settings) {
        let (program, ceiling) = (&*self.program, self.ceiling - self.rest.offset);
        let (Some(relaxation), meter) = (
            &self.relaxation,
            &mut Meter::new(worker.credit as u64, &settings.control),
        ) else {
            return;
        };
        let best = || {
            self.best
                .as_ref()
                .map(|best| self.rest.project(best))
                .unwrap_or_default()
        };
        let found = match &mut worker.method {
            Method::Prices => {
                let relaxation = worker.relaxation.insert(relaxation.clone());
                relaxation.settle(program, ceiling as f64, meter);
                settings
                    .tuning
                    .heuristics
                    .then(|| greedy(program, &relaxation.estimate, meter))
                    .flatten()
            }
            Method::Weighting(search) => {
                // Its core follows the prices until they settle.
                let mut own = search.take().unwrap_or_else(|| {
                    meter.charge(12 * program.size());
                    Weighting::new(program, relaxation, &best(), seed).into()
                });
                let found = own.run(ceiling, meter);
                *search = Some(own).filter(|_| self.is_priced);
                found
            }
            Method::Dives(rng) if program.is_covering() => {
                let core = core(program, relaxation, &[], DIVE_OPTIONS_EACH);
                meter.charge(10 * program.size());
                dive(
                    &core.program,
                    &relaxation.estimate.within(&core),
                    rng,
                    meter,
                )
                .map(|cover| core.lift(&cover))
            }
            Method::Dives(rng) => dive(program, &relaxation.estimate, rng, meter),
            Method::Neighbourhoods(search) => {
                let mut usage = vec![-1.0; self.whole.option_count()];
                self.rest
                    .options
                    .iter()
                    .zip(&relaxation.estimate.usage)
                    .for_each(|(&option, &used)| usage[option as usize] = used);
                self.rest
                    .taken
                    .iter()
                    .for_each(|&option| usage[option as usize] = 1.0);
                worker.found = self
                    .best
                    .as_ref()
                    .and_then(|best| search.run(&self.whole, best, &usage, settings, meter));
                None
            }
            Method::Scout(scout) => {
                let scout = scout.get_or_insert_with(|| Scout::new(&to_matrix(program)).into());
                let (found, work) = scout.run(worker.credit as u64, seed, settings);
                meter.charge(work as usize);
                found
            }
            Method::Tree(lane) => lane.run(ceiling, meter),
        };
        worker.found = worker
            .found
            .take()
            .or(found.map(|cover| self.rest.lift(&cover)));
        worker.credit -= meter.spent() as i64;
        worker.spent += meter.spent();
    }
}
