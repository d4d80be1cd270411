//! All the covers of a problem, whatever they cost: `listing` lists them and `count` counts them.

use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;

use super::count::{self, Sampler};
use super::presolve::presolved;
use super::product::Product;
use super::solutions::{Cover, Solutions, Visitor, hold, pick, positions};
use super::{Settings, listing};
use crate::control::Stop;
use crate::matrix::{Lists, Matrix, Problem};

/// To draw from fewer covers than this, they are simply listed and held.
const FEW: u64 = 1 << 13;

/// `None` if presolving shows that there is no cover.
pub fn of(problem: &Problem, settings: &Settings) -> Result<Option<Product>, Stop> {
    let solver = |part: Problem| -> Box<dyn Solutions> {
        Box::new(Covers {
            matrix: part.matrix,
            source: None,
        })
    };
    Ok(presolved(problem, settings)?.map(|whole| Product::new(whole, solver, settings)))
}

/// The covers of a presolved matrix.
struct Covers {
    matrix: Arc<Matrix>,
    source: Option<Source>,
}

/// Where draws come from. Each way numbers the covers from 0.
enum Source {
    Held(Lists),
    Swept(Sampler),
    /// So many covers, which are listed again for each batch of draws.
    Listed(BigUint),
}

impl Covers {
    fn source(&self, settings: &Settings) -> Result<Source, Stop> {
        let few = if settings.tuning.eager { 2 } else { FEW };
        let held = hold(self, few, settings)?.filter(|covers| (covers.len() as u64) < few);
        if let Some(covers) = held {
            return Ok(Source::Held(covers));
        }
        Ok(match Sampler::new(&self.matrix, settings)? {
            Some(sampler) => Source::Swept(sampler),
            None => Source::Listed(self.count(settings)?),
        })
    }
}

impl Solutions for Covers {
    fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        listing::list(&self.matrix, settings, limit, visit)
    }

    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        count::whole(&self.matrix, settings)
    }

    fn draw(
        &mut self,
        draws: usize,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Cover>, Stop> {
        let mut source = self
            .source
            .take()
            .map_or_else(|| self.source(settings), Ok)?;
        let drawn = match &mut source {
            Source::Held(covers) if covers.len() == 0 => Ok(Vec::new()),
            Source::Held(covers) => {
                let draw = |_| covers.ids(rng.u32(..covers.len() as u32)).to_vec();
                Ok((0..draws).map(draw).collect())
            }
            Source::Swept(sampler) => {
                sampler.covers(positions(sampler.count(), draws, rng), &settings.control)
            }
            Source::Listed(count) => pick(&positions(count, draws, rng), |visit| {
                self.list(settings, None, visit)
            }),
        };
        self.source = Some(source);
        drawn
    }
}
