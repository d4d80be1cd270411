//! Finds the first of a list of values for which a spec has a solution.
//!
//! A time limit changes only the order of the tries, and cuts some short. A search that ends gives
//! the same whenever it is run, so the answer is the same too once no better value is undecided.

mod schedule;

use std::ops::ControlFlow;
use std::time::Duration;

use super::{Found, Outcome, Solver, Viewer, Wanted, refereed};
use crate::compile::Failure;
use crate::control::{Control, Stop};
use crate::model::Model;
use crate::search::{self, Best, Settings};
use crate::source::Diagnostic;
use schedule::Schedule;

/// Under a cost goal, this share of a time limit is kept for the best cover of the value found.
const KEPT_FOR_COST: f64 = 0.4;

pub struct Solved {
    pub place: usize,
    pub model: Model,
    pub found: Found<'static>,
    pub outcome: Outcome,
}

pub struct Swept {
    pub best: Option<Solved>,
    /// Places before the best that a limit has left open.
    pub undecided: Vec<usize>,
    pub stop: Option<Stop>,
}

/// A mistake at some value is the result if no earlier value has a solution. One that is merely
/// too large is passed over while earlier ones are undecided.
pub fn first_solvable(
    count: usize,
    compile: &dyn Fn(usize, Control) -> Result<Model, Failure>,
    settings: &Settings,
) -> Result<Swept, Failure> {
    let time = settings.control.time_left();
    let mut sweep = Sweep {
        schedule: Schedule::new(count, time),
        settings: settings.clone(),
        best: None,
        mistake: None,
    };
    let mut reserve = time.map(|time| time.mul_f64(KEPT_FOR_COST));
    let mut stop = None;
    while let Some(place) = sweep.schedule.next(sweep.time_left()) {
        stop = sweep.settings.control.check().err();
        if stop.is_some() {
            break;
        }
        sweep.attempt(place, compile)?;
        if let Some(reserve) = reserve.take_if(|_| sweep.has_cost()) {
            let share = sweep.time_left().saturating_sub(reserve);
            sweep.settings.control = settings.control.within(share);
        }
    }
    let mut undecided = Vec::from_iter(sweep.schedule.undecided());
    if let Some((place, failure)) = sweep.mistake.take() {
        if undecided.is_empty() || !failure.diagnostics[0].is_limit() {
            return Err(failure);
        }
        undecided.extend(place..sweep.best.as_ref().map_or(count, |best| best.place));
    }
    if sweep.has_cost()
        && let Some(best) = &mut sweep.best
    {
        let (found, outcome) = answer(&best.model, settings)?;
        stop = outcome.stop.or(stop);
        if let Some(found) = found {
            best.found = found;
            best.outcome = outcome;
        }
    }
    Ok(Swept {
        best: sweep.best,
        undecided,
        stop,
    })
}

struct Sweep {
    schedule: Schedule,
    settings: Settings,
    best: Option<Solved>,
    /// The first, if it comes before the best.
    mistake: Option<(usize, Failure)>,
}

impl Sweep {
    fn time_left(&self) -> Duration {
        self.settings.control.time_left().unwrap_or(Duration::MAX)
    }

    fn has_cost(&self) -> bool {
        (self.best.iter()).any(|best| best.model.problem.goal.has_cost())
    }

    fn attempt(
        &mut self,
        place: usize,
        compile: &dyn Fn(usize, Control) -> Result<Model, Failure>,
    ) -> Result<(), Failure> {
        let control = &self.settings.control;
        let within = |time: Option<Duration>| control.within(time.unwrap_or(Duration::MAX));
        let started = control.now();
        let time_to_compile = self.schedule.time_to_compile(place, self.time_left());
        let compiled = compile(place, within(time_to_compile));
        let compile_time = control.now() - started;
        let model = match compiled {
            Ok(model) => model,
            Err(failure) => {
                self.schedule.note(place, compile_time, None);
                if failure.stop().is_none() {
                    self.schedule.end_at(place);
                    self.mistake = Some((place, failure));
                }
                return Ok(());
            }
        };
        let settings = Settings {
            control: within(
                self.schedule
                    .time_to_search(place, compile_time, self.time_left()),
            ),
            ..self.settings.clone()
        };
        let (found, outcome) = decide(&model, &settings)?;
        let search_time = control.now() - started - compile_time;
        self.schedule.note(place, compile_time, Some(search_time));
        match (found, outcome.stop) {
            (None, Some(_)) => {}
            (None, None) => self.schedule.refute(place),
            (Some(found), _) => {
                self.schedule.end_at(place);
                self.mistake = None;
                self.best = Some(Solved {
                    place,
                    model,
                    found,
                    outcome,
                });
            }
        }
        Ok(())
    }
}

type Answer = Result<(Option<Found<'static>>, Outcome), Failure>;

fn first(
    model: &Model,
    search: &mut dyn FnMut(&mut Viewer) -> Result<Outcome, Diagnostic>,
) -> Answer {
    let mut first = None;
    let outcome = refereed(model, search, &mut |found| {
        first = Some(found.into_owned());
        ControlFlow::Break(())
    })?;
    Ok((first, outcome))
}

fn answer(model: &Model, settings: &Settings) -> Answer {
    first(model, &mut |view| {
        Solver::default().solve(&model.problem, settings, Wanted::ONE, view)
    })
}

/// Under a cost goal any cover will do, and stands as the best so far of a search that was stopped.
fn decide(model: &Model, settings: &Settings) -> Answer {
    if !model.problem.goal.has_cost() {
        return answer(model, settings);
    }
    first(model, &mut |view| {
        let (cover, stop) = match search::any_cover(&model.problem, settings) {
            Ok(None) => (None, None),
            Ok(cover) => (cover, Some(Stop::Timeout)),
            Err(stop) => (None, Some(stop)),
        };
        let bound = None;
        Solver::default().show_best(&model.problem, Best { cover, bound, stop }, view)
    })
}
