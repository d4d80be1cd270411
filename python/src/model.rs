//! The questions that a compiled problem answers.

use std::ops::ControlFlow;

use coverc::{BigUint, Checked, Error, Outcome, Printer, Settings, Wanted};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::errors::{Report, report};
use crate::results::{Choice, Clues, Item, Possible, Solution, choice, item, word, written};
use crate::stream::Stream;
use crate::words::{EXPORT_FORMATS, FORMATS};

#[pyclass(frozen, module = "coverc._native")]
pub struct Model(pub coverc::Model);

impl Model {
    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        call: &Call,
        question: impl FnOnce(&coverc::Model, &Settings) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.0.clone();
        call.run(py, move |settings| question(&model, settings))
    }
}

/// `None` is for a proof that there is no solution, so a stop with nothing found is an error.
fn unless_stopped<T>(found: Option<T>, outcome: &Outcome) -> Result<Option<T>, Error> {
    match (found, outcome.stop()) {
        (None, Some(stop)) => Err(stop.into()),
        (found, _) => Ok(found),
    }
}

fn wanted(limit: Option<u64>, is_random: bool) -> Wanted {
    match is_random {
        true => Wanted::Varied(limit.unwrap_or(u64::MAX)),
        false => limit.map_or(Wanted::All, Wanted::First),
    }
}

#[pymethods]
impl Model {
    fn solve(&self, py: Python, is_random: bool, call: &Call) -> PyResult<Option<Solution>> {
        self.ask(py, call, move |model, settings| {
            let mut found = None;
            let outcome = model.search(wanted(Some(1), is_random), settings, &mut |solution| {
                found = Some(Solution(solution));
                ControlFlow::Break(())
            })?;
            unless_stopped(found, &outcome)
        })
    }

    fn count(&self, py: Python, is_distinct: bool, call: &Call) -> PyResult<BigUint> {
        let count = self.ask(py, call, move |model, settings| match is_distinct {
            true => model.distinct(settings)?.count(settings),
            false => model.count(settings),
        });
        Ok(count?.to_big())
    }

    fn solutions(
        &self,
        limit: Option<u64>,
        is_distinct: bool,
        is_random: bool,
        call: Py<Call>,
    ) -> PyResult<Stream> {
        let (model, wanted) = (self.0.clone(), wanted(limit, is_random));
        Stream::start(call, move |settings, visit| match is_distinct {
            true => model.distinct(settings)?.search(wanted, settings, visit),
            false => model.search(wanted, settings, visit),
        })
    }

    fn sample(&self, draws: u64, call: Py<Call>) -> PyResult<Stream> {
        let (model, wanted) = (self.0.clone(), Wanted::Random(draws));
        Stream::start(call, move |it, visit| model.search(wanted, it, visit))
    }

    fn symmetries(&self, py: Python, call: &Call) -> PyResult<BigUint> {
        let distinct = self.ask(py, call, coverc::Model::distinct)?;
        Ok(distinct.symmetries().to_big())
    }

    /// Each claim's text, status and evidence.
    fn check(&self, py: Python, call: &Call) -> PyResult<Vec<(String, String, Option<Report>)>> {
        let fields = |claim: &Checked| {
            let status = word(&json!(claim)["status"]);
            (claim.claim().into(), status, claim.failure().map(report))
        };
        let claims = self.ask(py, call, |model, settings| Ok(model.check(settings)))?;
        Ok(claims.iter().map(fields).collect())
    }

    fn explain(&self, py: Python, call: &Call) -> PyResult<Option<Report>> {
        let reason = self.ask(py, call, coverc::Model::explain)?;
        Ok(reason.as_ref().map(report))
    }

    fn proof(&self, py: Python, call: &Call) -> PyResult<Option<Vec<u8>>> {
        self.ask(py, call, |model, settings| {
            model.require_provable()?;
            let mut proof = Vec::new();
            let is_proved = model.decide(settings)?.write_proof(settings, &mut proof)?;
            Ok(is_proved.then_some(proof))
        })
    }

    fn possible(&self, py: Python, call: &Call) -> PyResult<Possible> {
        self.ask(py, call, coverc::Model::possible).map(Possible)
    }

    fn clues(&self, py: Python, call: &Call) -> PyResult<Option<(Clues, Solution)>> {
        self.ask(py, call, |model, settings| {
            let clues = model.clues(settings)?;
            let solution = unless_stopped(clues.solution(), clues.outcome())?;
            Ok(solution.map(|solution| (Clues(clues), Solution(solution))))
        })
    }

    fn export(&self, py: Python, format: &str, call: &Call) -> PyResult<Vec<u8>> {
        let format = EXPORT_FORMATS.read(format)?;
        self.ask(py, call, move |it, _| written(|out| it.export(format, out)))
    }

    fn blank(&self, py: Python, format: &str, call: &Call) -> PyResult<Vec<u8>> {
        let format = FORMATS.read(format)?;
        self.ask(py, call, move |model, _| {
            written(|out| Printer::new(format, out).blank(model))
        })
    }

    fn starting_from(&self, py: Python, solution: &Solution) -> Self {
        Self(py.detach(|| self.0.starting_from(&solution.0)))
    }

    fn warnings(&self) -> Vec<Report> {
        self.0.warnings().iter().map(report).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn goal(&self) -> String {
        self.0.goal().to_string()
    }

    /// Items, options and entries.
    fn size(&self) -> (usize, usize, usize) {
        let size = self.0.size();
        (size.items(), size.options(), size.entries())
    }

    fn items(&self, py: Python) -> Vec<Item> {
        py.detach(|| self.0.items().map(|own| item(&own)).collect())
    }

    fn options(&self, py: Python) -> Vec<Choice> {
        py.detach(|| self.0.options().map(|own| choice(&own)).collect())
    }
}
