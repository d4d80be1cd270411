//! Each question, put to the library.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use coverc::{Error, Host, Model, Outcome, Settings, Spec, Status, Wanted};
use serde_json::{Value, json};

use crate::answers;
use crate::request::{Question, Request};
use crate::worker::{self, Worker};

/// A quarter of all that WebAssembly can address.
const SEARCH_BYTES: usize = 1 << 30;
const TIME_TO_LINT: Duration = Duration::from_secs(3);
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(4);
/// A search cannot be kept, so one for the next solution also takes those that follow at once.
const SOLUTIONS_AHEAD: usize = 50;
const TIME_AHEAD: Duration = Duration::from_millis(100);

/// When a search that already has its answer should end.
type Deadline = Arc<OnceLock<Duration>>;

pub fn answer(request: &Request) -> Result<Value, Error> {
    let deadline = Deadline::default();
    let settings = watched(deadline.clone());
    let model = || compile(request, &settings);
    match &request.question {
        Question::Open { path } => {
            answers::text(Spec::from_path(path).files(request.files()).text())
        }
        Question::Params => Ok(answers::params(&request.source().params()?)),
        Question::Format => answers::text(request.source().format()),
        Question::Lint => lint(request),
        Question::Solve => solve(&model()?, &settings),
        Question::More { known } => more(&model()?, known, &settings, &deadline),
        Question::Count => answers::count(&model()?.tally(&settings)),
        Question::Check => Ok(answers::claims(&model()?.check(&settings))),
        Question::Explain => explain(&model()?, &settings),
    }
}

/// Settings that send progress and notes to the page, and heed its Stop.
fn watched(deadline: Deadline) -> Settings {
    let settings = Settings::with_host(Worker).memory(SEARCH_BYTES);
    let canceller = settings.canceller();
    settings
        .on_note(|note| worker::send(&json!({ "kind": "note", "text": note })))
        .on_progress(move |progress| {
            worker::send(&answers::progress(progress));
            if worker::is_stop_wanted() || is_past(&deadline) {
                canceller.cancel();
            }
        })
}

fn is_past(deadline: &Deadline) -> bool {
    deadline.get().is_some_and(|&end| Worker.now() >= end)
}

fn compile(request: &Request, settings: &Settings) -> Result<Model, Error> {
    let model = request.spec()?.compile_with(settings)?;
    worker::send(&answers::compiled(&model));
    Ok(model)
}

fn lint(request: &Request) -> Result<Value, Error> {
    let settings = Settings::with_host(Worker).timeout(TIME_TO_LINT);
    Ok(answers::compiled(&request.spec()?.compile_with(&settings)?))
}

fn solve(model: &Model, settings: &Settings) -> Result<Value, Error> {
    let mut found = None;
    let outcome = model.search(Wanted::ONE, settings, &mut |solution| {
        found = Some(solution);
        ControlFlow::Break(())
    })?;
    match found {
        Some(solution) => answers::solved(&outcome, &solution),
        None => unsolved(&outcome, || outcome.brief_reason(settings)),
    }
}

fn more(
    model: &Model,
    known: &HashSet<Vec<usize>>,
    settings: &Settings,
    deadline: &Deadline,
) -> Result<Value, Error> {
    let limit = (known.len() + SOLUTIONS_AHEAD) as u64;
    let mut solutions = Vec::new();
    let mut has_broken_off = false;
    let outcome = model.search(Wanted::First(limit), settings, &mut |solution| {
        if !known.contains(&answers::positions(&solution)) {
            deadline.get_or_init(|| Worker.now() + TIME_AHEAD);
            solutions.push(answers::solution(&solution));
        }
        has_broken_off = is_past(deadline);
        match has_broken_off {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    })?;
    // A cover that is only the best so far is not a solution.
    let is_empty_handed = solutions.is_empty() || outcome.status() == Status::Feasible;
    if let Some(stop) = outcome.stop().filter(|_| is_empty_handed) {
        return Err(stop.into());
    }
    Ok(json!({
        "kind": "more",
        "solutions": solutions.into_iter().collect::<Result<Vec<_>, _>>()?,
        "isAll": !has_broken_off && outcome.stop().is_none() && outcome.found() < limit,
    }))
}

fn explain(model: &Model, settings: &Settings) -> Result<Value, Error> {
    let outcome = model.decide(settings)?;
    match outcome.status() {
        Status::Unsolvable => unsolved(&outcome, || outcome.reason(TIME_TO_EXPLAIN, settings)),
        _ => Ok(json!({ "kind": "solvable" })),
    }
}

/// A search that found nothing was either stopped or has a reason.
fn unsolved(outcome: &Outcome, reason: impl FnOnce() -> Option<Error>) -> Result<Value, Error> {
    if let Some(stop) = outcome.stop() {
        return Err(stop.into());
    }
    // The verdict stands even if the worker is ended while it looks for the reason.
    worker::send(&answers::unsolvable(None));
    Ok(answers::unsolvable(reason().as_ref()))
}
