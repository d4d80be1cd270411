//! What every engine offers the dispatcher.

use std::ops::ControlFlow;

use fastrand::Rng;
use num_bigint::BigUint;

use super::Settings;
use crate::control::Stop;
use crate::matrix::{Cost, Lists, OptionId};

pub type Cover = Vec<OptionId>;

/// Receives each solution on the calling thread, and may end the search.
pub type Visitor<'a> = dyn FnMut(&[OptionId]) -> ControlFlow<()> + 'a;

/// Judges a cover's cost and a bound.
pub type Suffices<'a> = dyn Fn(Cost, Cost) -> bool + 'a;

/// The most options that a pile of covers in memory holds.
const MOST_OPTIONS_HELD: usize = 1 << 20;

/// The result of a search for the best cover. With no cover and no stop, none exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Best {
    pub cover: Option<Cover>,
    /// No cover is better than this. The cover is proved best only if this is its cost.
    pub bound: Option<Cost>,
    /// The limit that ended the search, if one did.
    pub stop: Option<Stop>,
}

/// The solutions of one problem, as some engine finds them.
pub trait Solutions {
    /// Visits each once. `limit` says how many are wanted, and it is for the visitor to break there.
    fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop>;

    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        let mut count = 0u64;
        self.list(settings, None, &mut |_| {
            count += 1;
            ControlFlow::Continue(())
        })?;
        Ok(count.into())
    }

    /// Draws uniformly and independently. Gives none only if there is no solution.
    fn draw(
        &mut self,
        draws: usize,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Cover>, Stop> {
        let positions = positions(&self.count(settings)?, draws, rng);
        pick(&positions, |visit| self.list(settings, None, visit))
    }
}

/// For a problem that is already known to have no cover.
pub struct Nothing;

impl Solutions for Nothing {
    fn list(&self, _: &Settings, _: Option<u64>, _: &mut Visitor) -> Result<(), Stop> {
        Ok(())
    }
}

/// The first cover that `list` visits.
pub fn first(list: impl FnOnce(&mut Visitor) -> Result<(), Stop>) -> Result<Option<Cover>, Stop> {
    let mut found = None;
    list(&mut |cover| {
        found = Some(cover.to_vec());
        ControlFlow::Break(())
    })?;
    Ok(found)
}

/// The first `most` solutions, or all if they are fewer. `None` if they take too much memory.
pub fn hold(
    solutions: &dyn Solutions,
    most: u64,
    settings: &Settings,
) -> Result<Option<Lists>, Stop> {
    let mut covers = Lists::default();
    let fits = |covers: &Lists| covers.len() <= 1 || covers.entry_count() <= MOST_OPTIONS_HELD;
    solutions.list(settings, Some(most), &mut |cover| {
        covers.push(cover.iter().copied());
        match fits(&covers) && (covers.len() as u64) < most {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;
    Ok(Some(covers).filter(fits))
}

/// Uniform numbers below `count`, or none if that is 0. Rejection keeps them exactly uniform.
pub fn positions(count: &BigUint, draws: usize, rng: &mut Rng) -> Vec<BigUint> {
    let words = count.bits().div_ceil(32);
    let guess =
        || BigUint::new((0..words).map(|_| rng.u32(..)).collect()) >> (32 * words - count.bits());
    let below = std::iter::repeat_with(guess).filter(|drawn| drawn < count);
    below.take(if words == 0 { 0 } else { draws }).collect()
}

/// The places of `positions`, ordered so that popping gives the least position first.
pub fn falling_order(positions: &[BigUint]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..positions.len());
    order.sort_by_key(|&place| std::cmp::Reverse(&positions[place]));
    order
}

/// Picks the covers at these positions out of one pass of `list`.
pub fn pick(
    positions: &[BigUint],
    list: impl FnOnce(&mut Visitor) -> Result<(), Stop>,
) -> Result<Vec<Cover>, Stop> {
    if positions.is_empty() {
        return Ok(Vec::new());
    }
    let mut waiting = falling_order(positions);
    let mut drawn = vec![Vec::new(); positions.len()];
    let mut position = BigUint::ZERO;
    list(&mut |cover| {
        while let Some(place) = waiting.pop_if(|place| positions[*place] == position) {
            drawn[place] = cover.to_vec();
        }
        position += 1u8;
        match waiting.is_empty() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    Ok(drawn)
}
