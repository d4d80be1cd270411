//! Answers. Each tuple here holds the fields of the Python class of its name, in their order.

use coverc::{Error, Format};
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::raise;
use crate::values::Plain;
use crate::words::FORMATS;

pub type Choice = (String, String, Plain, Plain, Plain, Vec<String>, usize);
pub type Item = (String, String, Plain, Option<Plain>, Option<Plain>);
type Penalty = (usize, String, Plain, Plain);
type Score = (String, Plain, Option<Plain>);

pub fn choice(choice: &coverc::Choice) -> Choice {
    (
        choice.to_string(),
        choice.name().into(),
        Plain::tuple(choice.index_values()),
        Plain::dict(choice.vars()),
        choice.cost().into(),
        choice.items().into(),
        choice.position(),
    )
}

fn choices(choices: &[coverc::Choice]) -> Vec<Choice> {
    choices.iter().map(choice).collect()
}

pub fn item(item: &coverc::Item) -> Item {
    let [min, max] = [item.min(), item.max()].map(|bound| bound.map(Plain::from));
    let index = Plain::tuple(item.index_values());
    (item.to_string(), item.name().into(), index, min, max)
}

/// A status, in the word that the command's JSON has for it.
pub fn word(status: &serde_json::Value) -> String {
    status.as_str().unwrap_or_default().into()
}

/// What `write` writes.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    write(&mut bytes).map(|()| bytes)
}

fn rendered(
    py: Python,
    format: &str,
    render: impl FnOnce(Format) -> Result<Vec<u8>, Error> + Send,
) -> PyResult<Vec<u8>> {
    let format = FORMATS.read(format)?;
    py.detach(|| render(format)).map_err(raise)
}

#[pyclass(frozen, module = "coverc._native")]
pub struct Solution(pub coverc::Solution);

#[pymethods]
impl Solution {
    fn status(&self) -> String {
        word(&json!(self.0.status()))
    }

    fn cost(&self) -> Plain {
        self.0.cost().into()
    }

    fn positions(&self) -> Vec<usize> {
        self.0.positions().collect()
    }

    fn options(&self) -> Vec<Choice> {
        choices(self.0.options())
    }

    fn goals(&self) -> Vec<Score> {
        let fields = |score: &coverc::Score| {
            let bound = score.bound().map(Plain::from);
            (score.text().into(), score.value().into(), bound)
        };
        self.0.goals().iter().map(fields).collect()
    }

    fn penalties(&self) -> Vec<Penalty> {
        let fields = |it: &coverc::Penalty| {
            let vars = Plain::dict(it.vars());
            (it.line(), it.statement().into(), vars, it.amount().into())
        };
        self.0.penalties().iter().map(fields).collect()
    }

    fn records(&self) -> Vec<Plain> {
        Vec::from_iter(self.0.records().iter().map(|record| Plain::dict(record)))
    }

    fn has_picture(&self, py: Python) -> PyResult<bool> {
        Ok(py.detach(|| self.0.picture()).map_err(raise)?.is_some())
    }

    fn render(&self, py: Python, format: &str) -> PyResult<Vec<u8>> {
        rendered(py, format, |format| self.0.render(format))
    }
}

#[pyclass(frozen, module = "coverc._native")]
pub struct Possible(pub coverc::Possible);

#[pymethods]
impl Possible {
    fn status(&self) -> String {
        word(&json!(self.0.outcome().status()))
    }

    /// Always, sometimes, never and undecided.
    fn options(&self) -> [Vec<Choice>; 4] {
        let it = &self.0;
        [it.always(), it.sometimes(), it.never(), it.undecided()].map(|list| choices(&list))
    }

    fn render(&self, py: Python, format: &str) -> PyResult<Vec<u8>> {
        rendered(py, format, |format| self.0.render(format))
    }
}

#[pyclass(frozen, module = "coverc._native")]
pub struct Clues(pub coverc::Clues);

#[pymethods]
impl Clues {
    fn options(&self) -> Vec<Choice> {
        choices(&self.0.options())
    }

    fn is_minimal(&self) -> bool {
        self.0.is_minimal()
    }

    fn render(&self, py: Python, format: &str) -> PyResult<Vec<u8>> {
        rendered(py, format, |format| self.0.render(format))
    }
}
