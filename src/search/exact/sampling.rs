//! Uniform, independent draws.

use std::ops::ControlFlow;

use fastrand::Rng;
use num_bigint::BigUint;

use super::counting::{Counted, count_tasks};
use super::frontier::Urn;
use super::listing::list_part;
use super::pool::estimate;
use super::sparse::Tables;
use super::tree::{Covers, MILLISECOND, Task};
use super::walker::Walker;
use crate::control::Stop;
use crate::matrix::{Matrix, OptionId};
use crate::search::residual::Residual;
use crate::search::{Settings, Visitor, parts};

/// Up to so many covers are simply listed and held.
const FEW: u64 = 1 << 13;
/// Draws are made so many at a time, which bounds memory.
const HANDFUL: u64 = 1 << 12;

fn below(bound: &BigUint, rng: &mut Rng) -> BigUint {
    let words = bound.bits().div_ceil(32);
    loop {
        let drawn =
            BigUint::new((0..words).map(|_| rng.u32(..)).collect()) >> (32 * words - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}

/// Draws positions among `count` covers, and picks them out of one pass of `list`.
pub fn by_position(
    count: &BigUint,
    draws: u64,
    rng: &mut Rng,
    list: impl FnOnce(&mut Visitor) -> Result<(), Stop>,
) -> Result<Vec<Vec<OptionId>>, Stop> {
    let mut wanted = Vec::from_iter((0..draws as usize).map(|place| {
        (
            u128::try_from(below(count, rng)).unwrap_or(u128::MAX),
            place,
        )
    }));
    wanted.sort_unstable_by(|a, b| b.cmp(a));
    let (mut drawn, mut position) = (vec![Vec::new(); wanted.len()], 0);
    list(&mut |cover| {
        while let Some((_, place)) = wanted.pop_if(|(next, _)| *next == position) {
            drawn[place] = cover.to_vec();
        }
        position += 1;
        if wanted.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    Ok(drawn)
}

enum Source {
    Held(Covers),
    Swept(Urn),
    Listed(BigUint),
}

impl Source {
    /// `None` if there is no cover.
    fn new(matrix: &Matrix, settings: &Settings) -> Result<Option<Self>, Stop> {
        let (mut covers, few) = (
            Covers::default(),
            if settings.tuning.eager { 2 } else { FEW },
        );
        list_part(matrix, settings, Some(few), &mut |cover| {
            covers.push(cover.iter().copied());
            if covers.len() as u64 == few {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if (covers.len() as u64) < few {
            return Ok((covers.len() > 0).then_some(Self::Held(covers)));
        }
        // A sweep gets more states the longer a listing would take. `--memory` has no say, since
        // the draws for a seed depend on which way is taken.
        let guesses = estimate(
            &mut Walker::new(&Tables::new(matrix), settings),
            &[&Task::root()],
            MILLISECOND,
            &mut Rng::with_seed(0),
        );
        let most_states = (guesses / 100.0).clamp(1e4, 8e6) as usize;
        if settings.tuning.frontier
            && let Some(urn) = Urn::new(matrix, most_states, &settings.control)?
        {
            return Ok(Some(Self::Swept(urn)));
        }
        let start = Counted {
            count: BigUint::ZERO,
            pending: vec![Task::root()],
        };
        count_tasks(matrix, start, true, settings, &mut |_| {})
            .map(|count| Some(Self::Listed(count)))
    }

    fn draw(
        &self,
        matrix: &Matrix,
        draws: u64,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        match self {
            Self::Held(covers) => Ok((0..draws)
                .map(|_| covers.get(rng.u64(..covers.len() as u64) as usize).to_vec())
                .collect()),
            Self::Swept(urn) => Ok((0..draws)
                .map(|_| urn.cover(below(urn.count(), rng)))
                .collect()),
            Self::Listed(count) => by_position(count, draws, rng, |visit| {
                list_part(matrix, settings, None, visit)
            }),
        }
    }
}

pub fn sample(
    residual: &Residual,
    settings: &Settings,
    mut draws: u64,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let (mut rng, mut sources) = (Rng::with_seed(settings.seed), Vec::new());
    for group in parts::groups(&residual.matrix) {
        let part = parts::extract(&residual.matrix, group);
        let Some(source) = Source::new(&part.matrix, settings)? else {
            return Ok(());
        };
        sources.push((part, source));
    }
    // Where each handful takes a pass over all covers, handfuls are large.
    let is_listed = sources
        .iter()
        .any(|(_, source)| matches!(source, Source::Listed(_)));
    let handful = if is_listed {
        64 * HANDFUL
    } else {
        (HANDFUL / sources.len().max(1) as u64).max(1)
    };
    while draws > 0 {
        settings.control.check()?;
        let mut covers = vec![Vec::new(); draws.min(handful) as usize];
        draws -= covers.len() as u64;
        for (part, source) in &sources {
            let drawn = source.draw(&part.matrix, covers.len() as u64, &mut rng, settings)?;
            covers
                .iter_mut()
                .zip(drawn)
                .for_each(|(cover, own)| cover.extend(part.lift(&own)));
        }
        if covers
            .iter()
            .try_for_each(|cover| visit(&residual.lift(cover)))
            .is_break()
        {
            break;
        }
    }
    Ok(())
}
