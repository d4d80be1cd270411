//! An augmented Lagrangian with one whole path for each block.
//!
//! The blocks take turns to answer the prices, which start from the root's and stiffen until the
//! joining rows hold. Every path meets its block's own rows, even those that its diagram lacks,
//! which a dive's mixtures meet only on average. So it is the better start where many are lacking.

use fastrand::Rng;

use super::master::Master;
use super::model::Model;
use super::plan::Plan;
use crate::control::Budget;

const SWEEPS: usize = 20;
/// Stiffness is in stakes.
const FIRST_STIFFNESS: f64 = 0.005;
const STIFFENING: f64 = 1.23;
/// After each sweep a centre moves this far towards its price.
const DRIFT: f64 = 0.15;

pub struct Bargain {
    plan: Plan,
    centres: Vec<f64>,
    stiffness: f64,
    sweeps: usize,
}

impl Bargain {
    pub fn new(model: &Model, root: &Master) -> Self {
        Self {
            plan: Plan::rounded(model, root),
            centres: root.centres.clone(),
            stiffness: FIRST_STIFFNESS * model.stake,
            sweeps: 0,
        }
    }

    /// Gives each block a turn. After the last sweep, gives the plan.
    pub fn sweep(
        &mut self,
        model: &Model,
        root: &Master,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Plan> {
        let price = |link: usize, activity: f64, centre: f64| {
            let link = &model.links[link];
            link.price(activity, centre, self.stiffness * link.softness)
        };
        let rise = |link: usize, activity: f64, weight: f64| {
            -weight * price(link, activity + weight / 2.0, self.centres[link])
        };
        let mut order = Vec::from_iter(0..model.blocks.len());
        rng.shuffle(&mut order);
        for place in order {
            budget.control.check().ok()?;
            let path = self.plan.response(model, root, place, &rise, budget);
            self.plan.replace(place, path);
        }
        for (link, centre) in self.centres.iter_mut().enumerate() {
            *centre += DRIFT * (price(link, self.plan.activities[link], *centre) - *centre);
        }
        self.stiffness *= STIFFENING;
        self.sweeps += 1;
        (self.sweeps >= SWEEPS).then(|| self.plan.clone())
    }
}
