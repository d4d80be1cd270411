//! Any shortage at all, from the problem with fractions of options allowed.
//!
//! Coordinate descent finds the fractions that break the bounds least, in the sense of least
//! squares. If that is not zero, the amounts by which the bounds are missed are the factors of a
//! shortage (Farkas's lemma). They are level across a Hall set, so rounding finds one early.

use num_integer::Integer;

use super::system::System;
use crate::control::Budget;

/// A bound, in units of its heaviest weight.
#[derive(Clone, Copy)]
struct Gauge {
    load: f64,
    min: f64,
    max: f64,
    per_weight: f64,
}

impl Gauge {
    /// Positive below the floor, negative above the ceiling.
    #[inline]
    fn miss(&self) -> f64 {
        let raised = if self.load < self.min {
            self.min
        } else {
            self.load
        };
        (if raised > self.max { self.max } else { raised }) - self.load
    }
}

struct Descent<'a> {
    system: &'a System,
    gauges: Vec<Gauge>,
    /// For each option, how much of it is taken, and how far a unit of slope moves that.
    shares: Vec<(f64, f64)>,
}

impl<'a> Descent<'a> {
    fn new(system: &'a System) -> Self {
        let gauges = system.bounds.iter().map(|bound| {
            let per_weight = 1.0 / bound.heaviest.max(1) as f64;
            Gauge {
                load: 0.0,
                min: bound.min as f64 * per_weight,
                max: bound.max as f64 * per_weight,
                per_weight,
            }
        });
        let gauges: Vec<Gauge> = gauges.collect();
        let square = |(at, weight): (usize, u64)| (weight as f64 * gauges[at].per_weight).powi(2);
        let curvature = |option| system.entries(option).map(square).sum::<f64>();
        let shares = system
            .options()
            .map(|option| (0.0, 1.0 / curvature(option).max(1e-9)));
        Self {
            system,
            shares: shares.collect(),
            gauges,
        }
    }

    /// Moves each share in turn. `overshoot`, below 2, carries news across a large board sooner.
    fn sweep(&mut self, overshoot: f64) {
        for (option, (share, reach)) in self.shares.iter_mut().enumerate() {
            let entries = self.system.entries(option);
            let pull = |(at, weight): (usize, u64)| {
                let gauge = &self.gauges[at];
                gauge.miss() * (gauge.per_weight * weight as i64 as f64)
            };
            let slope: f64 = entries.clone().map(pull).sum();
            let step = (*share + overshoot * *reach * slope).clamp(0.0, 1.0) - *share;
            if step != 0.0 {
                *share += step;
                for (at, weight) in entries {
                    let gauge = &mut self.gauges[at];
                    gauge.load += step * (gauge.per_weight * weight as i64 as f64);
                }
            }
        }
    }

    /// The misses as whole factors that pass the exact check, the plainest first.
    fn rounded(&self, worst: f64) -> Option<Vec<i64>> {
        const FINE: u64 = 1 << 12;
        let bounds = &self.system.bounds;
        let missed = bounds
            .iter()
            .zip(&self.gauges)
            .filter(|(_, gauge)| gauge.miss() != 0.0);
        let mut weights = missed.map(|(bound, _)| bound.heaviest.max(1));
        let common = weights.try_fold(1, |common: u64, weight| {
            (weight <= FINE)
                .then(|| common.lcm(&weight))
                .filter(|&common| common <= FINE)
        });
        let common = common.unwrap_or(FINE * FINE) as f64;
        let attempt = |level: &dyn Fn(f64) -> f64| {
            let factor = |gauge: &Gauge| {
                (level(gauge.miss() / worst) * common * gauge.per_weight).round() as i64
            };
            let factors: Vec<i64> = self.gauges.iter().map(factor).collect();
            self.system.shortfall(&factors).map(|_| factors)
        };
        let above = |cut: f64| attempt(&|miss| if miss.abs() > cut { miss.signum() } else { 0.0 });
        let in_steps = |steps: f64| attempt(&|miss| (miss * steps).round());
        let finest = (FINE * FINE * 32) as f64 / common;
        ([0.7, 0.4, 0.1].into_iter().find_map(above))
            .or_else(|| [2.0, 3.0, 4.0, 12.0, finest].into_iter().find_map(in_steps))
    }
}

/// The factors of a shortage, if one shows before the budget is spent.
pub fn shortage(system: &System, budget: &mut Budget) -> Option<Vec<i64>> {
    /// Misses below this are taken to mean that fractions can meet every bound.
    const MET: f64 = 1e-7;
    budget.spend(system.size())?;
    let mut descent = Descent::new(system);
    let mut sweeps = 0;
    loop {
        let overshoot = 2.0 - 1.0 / (1.0 + f64::from(sweeps) / 32.0).min(20.0);
        for _ in 0..2 + sweeps / 4 {
            budget.spend(2 * system.size())?;
            descent.sweep(overshoot);
            sweeps += 1;
        }
        let misses = descent.gauges.iter().map(|gauge| gauge.miss().abs());
        let worst = Some(misses.fold(0.0, f64::max)).filter(|&worst| worst > MET)?;
        if let Some(factors) = descent.rounded(worst) {
            return Some(factors);
        }
        budget.spend(16 * system.bounds.len())?;
    }
}
