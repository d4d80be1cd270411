//! A spec that is not compiled yet.

use std::path::PathBuf;
use std::sync::mpsc;

use coverc::{Error, Example};
use pyo3::prelude::*;

use crate::call::Call;
use crate::errors::raise;
use crate::model::Model;
use crate::results::Solution;
use crate::values::{Plain, from_python};
use crate::words::{GOALS, MATRIX_FORMATS, MODES};

/// The value with its solution and its model, and the better values that are undecided.
type Extreme = (Plain, Solution, Model, Vec<Plain>);

#[pyclass(frozen, module = "coverc._native")]
pub struct Spec(coverc::Spec);

/// How a spec is to be read: the keywords of `Spec.from_path`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    mode: Option<String>,
    goal: Option<String>,
    matrix: Option<String>,
    encoding: Option<String>,
    allow_read: Vec<PathBuf>,
    limit_scale: Option<f64>,
    start: Option<PathBuf>,
}

impl Reading {
    fn apply(self, mut spec: coverc::Spec) -> PyResult<Spec> {
        if let Some(mode) = self.mode {
            spec = spec.mode(MODES.read(&mode)?);
        }
        if let Some(goal) = self.goal {
            spec = spec.goal(GOALS.read(&goal)?);
        }
        if let Some(format) = self.matrix {
            spec = spec.matrix(MATRIX_FORMATS.read(&format)?);
        }
        if let Some(label) = self.encoding {
            spec = spec.encoding(&label).map_err(raise)?;
        }
        if let Some(factor) = self.limit_scale {
            spec = spec.limit_scale(factor);
        }
        if let Some(path) = self.start {
            spec = spec.start_file(path);
        }
        let folders = self.allow_read.iter();
        Ok(Spec(folders.fold(spec, coverc::Spec::allow_read)))
    }
}

#[pymethods]
impl Spec {
    #[staticmethod]
    fn from_text(text: String, reading: Reading) -> PyResult<Self> {
        reading.apply(coverc::Spec::from_text(text))
    }

    #[staticmethod]
    fn from_path(path: PathBuf, reading: Reading) -> PyResult<Self> {
        let spec = coverc::Spec::from_path(&path);
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        reading.apply(match MATRIX_FORMATS.find(&ending) {
            Some(format) => spec.matrix(format),
            None => spec,
        })
    }

    fn with_params(
        &self,
        values: Vec<(String, Bound<PyAny>)>,
        files: Vec<(String, PathBuf)>,
    ) -> PyResult<Self> {
        let mut spec = self.0.clone();
        for (name, value) in values {
            spec = spec.param_value(&name, from_python(&value)?);
        }
        for (name, path) in files {
            spec = spec.param_file(&name, path);
        }
        Ok(Self(spec))
    }

    /// The model, and what its readers had to assume.
    fn compile(&self, py: Python, call: &Call) -> PyResult<(Model, Vec<String>)> {
        let spec = self.0.clone();
        call.run(py, move |settings| {
            let (sender, notes) = mpsc::channel();
            let listen = move |note: &str| drop(sender.send(note.to_owned()));
            let model = spec.compile_with(&settings.clone().on_note(listen))?;
            Ok((Model(model), notes.try_iter().collect()))
        })
    }

    fn eval(&self, py: Python, expression: String, call: &Call) -> PyResult<Plain> {
        let spec = self.0.clone();
        call.run(py, move |it| spec.eval(&expression, it).map(Plain))
    }

    /// Each param's name, default and comment.
    fn params(&self, py: Python, call: &Call) -> PyResult<Vec<(String, String, String)>> {
        let spec = self.0.clone();
        let fields =
            |it: &coverc::Param| (it.name().into(), it.default().into(), it.comment().into());
        call.run(py, move |_| Ok(spec.params()?.iter().map(fields).collect()))
    }

    fn extreme(
        &self,
        py: Python,
        param: String,
        values: &Bound<PyAny>,
        is_greatest: bool,
        call: &Call,
    ) -> PyResult<Option<Extreme>> {
        let spec = self.0.clone();
        let list = from_python(values)?.to_source();
        call.run(py, move |settings| {
            let extreme = match is_greatest {
                true => spec.greatest(&param, &list, settings)?,
                false => spec.least(&param, &list, settings)?,
            };
            let (Some(value), Some(solution), Some(model)) =
                (extreme.value(), extreme.solution(), extreme.model())
            else {
                let stop = extreme.outcome().stop();
                return stop.map_or(Ok(None), |stop| Err(Error::from(stop)));
            };
            let undecided = extreme.undecided().into_iter().map(Plain).collect();
            let (solution, model) = (Solution(solution.clone()), Model(model.clone()));
            Ok(Some((Plain(value), solution, model, undecided)))
        })
    }
}

/// The text of a bundled spec.
#[pyfunction]
pub fn example(name: &str) -> PyResult<&'static str> {
    Ok(Example::named(name).map_err(raise)?.text())
}
