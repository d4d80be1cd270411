//! Solves each component of a problem apart, and joins the results.
//!
//! Components share no item, so the covers of the whole are the ways to take one cover of each.
//! That holds for every goal: a cover is best, or irredundant, just when each of its parts is.

use std::ops::ControlFlow;

use fastrand::Rng;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Settings;
use super::presolve::{Reduction, components};
use super::solutions::{Cover, Solutions, Visitor, hold};
use crate::control::Stop;
use crate::matrix::{Goal, Lists, OptionId, Problem};

/// A component with more covers than this is not held in memory.
const MOST_HELD: u64 = 1 << 12;
const COVERS_BETWEEN_POLLS: u64 = 64;

/// An engine for one or more whole components.
pub type Solver = fn(Problem) -> Box<dyn Solutions>;

/// Fills in what a goal needs to know about the components that hold these options.
type Pose = dyn Fn(&mut Problem, &[OptionId]);

pub struct Product {
    whole: Reduction,
    /// The options of each, the smallest first: it is the soonest to show that there is no cover.
    components: Vec<Vec<OptionId>>,
    solver: Solver,
    pose: Box<Pose>,
    /// Beside `components`, once there has been a draw.
    samplers: Vec<Box<dyn Solutions>>,
}

/// A component's covers, which are stepped through as a digit of an odometer is.
struct Digit {
    options: Vec<OptionId>,
    covers: Lists,
    place: u32,
}

impl Digit {
    /// Steps on, and says whether that rolled it over.
    fn turn(&mut self) -> bool {
        self.place = (self.place + 1) % self.covers.len() as u32;
        self.place == 0
    }
}

fn outer<'a>(options: &'a [OptionId], cover: &'a [OptionId]) -> impl Iterator<Item = OptionId> {
    cover.iter().map(|&option| options[option as usize])
}

/// Multiplies by halves, which keeps a million factors from taking quadratic time.
pub fn multiply(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        [only] => only.clone(),
        _ => multiply(&factors[..factors.len() / 2]) * multiply(&factors[factors.len() / 2..]),
    }
}

impl Product {
    pub fn new(whole: Reduction, solver: Solver, settings: &Settings) -> Self {
        Self {
            components: components(whole.inner.rows(), whole.inner.item_count(), settings),
            whole,
            solver,
            pose: Box::new(|_, _| {}),
            samplers: Vec::new(),
        }
    }

    /// For a goal other than `Goal::Any`.
    pub fn posed(self, pose: impl Fn(&mut Problem, &[OptionId]) + 'static) -> Self {
        let pose = Box::new(pose);
        Self { pose, ..self }
    }

    pub fn whole(&self) -> &Reduction {
        &self.whole
    }

    pub fn components(&self) -> &[Vec<OptionId>] {
        &self.components
    }

    fn problem(&self, options: &[OptionId]) -> Problem {
        let part = Reduction::of_components(&self.whole.inner, options);
        let mut problem = Problem::new(part.inner, Goal::Any);
        (self.pose)(&mut problem, options);
        problem
    }

    fn part(&self, options: &[OptionId]) -> Box<dyn Solutions> {
        (self.solver)(self.problem(options))
    }
}

impl Solutions for Product {
    /// Small components are the digits of an odometer, which turns once for each cover of the rest.
    fn list(
        &self,
        settings: &Settings,
        limit: Option<u64>,
        visit: &mut Visitor,
    ) -> Result<(), Stop> {
        let mut digits = Vec::new();
        let mut rest = Vec::new();
        let mut wanted = limit.unwrap_or(u64::MAX);
        for (at, options) in self.components.iter().enumerate() {
            let held = match at + 1 == self.components.len() && rest.is_empty() {
                true => None,
                false => hold(&*self.part(options), wanted.min(MOST_HELD), settings)?,
            };
            match held {
                Some(covers) if covers.len() == 0 => return Ok(()),
                Some(covers) if (covers.len() as u64) < MOST_HELD || wanted <= MOST_HELD => {
                    wanted = limit.map_or(wanted, |_| wanted.div_ceil(covers.len() as u64));
                    let options = options.clone();
                    digits.push(Digit {
                        options,
                        covers,
                        place: 0,
                    });
                }
                _ => rest.extend(options),
            }
        }
        rest.sort_unstable();
        let mut lifted = Vec::new();
        let mut stopped = Ok(());
        let mut turns = 0u64;
        self.part(&rest)
            .list(settings, limit.map(|_| wanted), &mut |cover| {
                loop {
                    let held = digits
                        .iter()
                        .flat_map(|it| outer(&it.options, it.covers.ids(it.place)));
                    self.whole
                        .lift_into(outer(&rest, cover).chain(held), &mut lifted);
                    visit(&lifted)?;
                    turns += 1;
                    if turns.is_multiple_of(COVERS_BETWEEN_POLLS) && !digits.is_empty() {
                        settings.control.progress().solutions = turns as f64;
                        stopped = settings.control.check();
                        stopped.map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
                    }
                    if digits.iter_mut().all(Digit::turn) {
                        return ControlFlow::Continue(());
                    }
                }
            })?;
        stopped
    }

    /// Components that are alike are counted once.
    fn count(&self, settings: &Settings) -> Result<BigUint, Stop> {
        let mut known = FxHashMap::<Problem, BigUint>::default();
        let mut counts = Vec::new();
        for options in &self.components {
            let problem = self.problem(options);
            let count = match known.get(&problem) {
                Some(count) => count.clone(),
                None => (self.solver)(problem.clone()).count(settings)?,
            };
            if count == BigUint::ZERO {
                return Ok(count);
            }
            known.insert(problem, count.clone());
            counts.push(count);
        }
        Ok(multiply(&counts))
    }

    fn draw(
        &mut self,
        draws: usize,
        rng: &mut Rng,
        settings: &Settings,
    ) -> Result<Vec<Cover>, Stop> {
        if self.samplers.is_empty() {
            self.samplers = self.components.iter().map(|it| self.part(it)).collect();
        }
        let mut covers = vec![Vec::new(); draws];
        for (options, sampler) in self.components.iter().zip(&mut self.samplers) {
            let drawn = sampler.draw(draws, rng, settings)?;
            if drawn.is_empty() {
                return Ok(drawn);
            }
            for (cover, own) in covers.iter_mut().zip(drawn) {
                cover.extend(outer(options, &own));
            }
        }
        Ok(covers.iter().map(|cover| self.whole.lift(cover)).collect())
    }
}
