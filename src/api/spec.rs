//! A spec, with what the caller changes about it.

use std::path::{Path, PathBuf};

use super::{Error, Goal, Mode, Model, Settings};
use crate::compile::{self, Argument, Inputs, Param};
use crate::source::{Limits, decode};

#[derive(Clone, Debug)]
enum Origin {
    Text(String),
    Path(PathBuf),
}

/// A `.cover` spec that is not compiled yet.
///
/// ```
/// use coverc::{Goal, Mode, Settings, Spec};
///
/// let spec = Spec::from_path("specs/queens.cover").param("n", 5);
/// assert_eq!(spec.compile()?.count(&Settings::new())?.to_u64(), Some(10));
///
/// let folder = tempfile::tempdir().unwrap();
/// let sizes = folder.path().join("sizes.json");
/// std::fs::write(&sizes, "[1, 2]").unwrap();
/// let model = Spec::from_text("param sizes = []\nitem a\noption pick[k] for k in sizes { a }")
///     .param_file("sizes", &sizes)
///     .allow_read(folder.path())
///     .limit_scale(2.0)
///     .mode(Mode::Repeat)
///     .goal(Goal::Any)
///     .compile_with(&Settings::new())?;
/// assert_eq!(model.count(&Settings::new())?.to_u64(), Some(3));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spec {
    origin: Origin,
    inputs: Inputs,
}

impl Spec {
    /// Paths in the text are relative to the working directory.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self {
            origin: Origin::Text(text.into()),
            inputs: Inputs::default(),
        }
    }

    /// The file is read by `compile`.
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        Self {
            origin: Origin::Path(path.as_ref().into()),
            inputs: Inputs::default(),
        }
    }

    fn with(mut self, name: &str, argument: Argument) -> Self {
        self.inputs.params.push(Param {
            name: name.into(),
            argument,
        });
        self
    }

    /// Replaces a param, as `-D NAME=VALUE` does.
    pub fn param(self, name: &str, value: impl ToString) -> Self {
        self.with(name, Argument::Text(value.to_string()))
    }

    /// Replaces a param, as `-D NAME=@FILE` does.
    pub fn param_file(self, name: &str, path: impl AsRef<Path>) -> Self {
        self.with(name, Argument::File(path.as_ref().into()))
    }

    /// Overrides the spec's mode.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.inputs.mode = Some(mode);
        self
    }

    /// Overrides the spec's goal.
    pub fn goal(mut self, goal: Goal) -> Self {
        self.inputs.goal = Some(goal);
        self
    }

    /// Lets `load` and `import` read below this folder too.
    pub fn allow_read(mut self, folder: impl AsRef<Path>) -> Self {
        self.inputs.access.allow(folder.as_ref());
        self
    }

    /// Multiplies the limits on size, as `--limit-scale` does.
    pub fn limit_scale(mut self, factor: f64) -> Self {
        self.inputs.limits = Limits::scaled(factor);
        self
    }

    /// Compiles it, or gives all the mistakes that it finds.
    pub fn compile(&self) -> Result<Model, Error> {
        self.compile_with(&Settings::new())
    }

    /// The same, within the settings' timeout and canceller.
    pub fn compile_with(&self, settings: &Settings) -> Result<Model, Error> {
        let inputs = Inputs {
            control: settings.start().control,
            ..self.inputs.clone()
        };
        let spec = match &self.origin {
            Origin::Path(path) => compile::Spec::open(path, &inputs),
            Origin::Text(text) => decode("<spec>", text.as_bytes())
                .map(|file| compile::Spec::parse(file, Path::new(""), &inputs))
                .map_err(Into::into),
        };
        spec.and_then(|spec| spec.compile(&inputs))
            .map(Model::new)
            .map_err(Error::of)
    }
}

/// Makes a spec a test: `#[test] fn rota() { coverc::assert_holds("rota.cover") }`.
///
/// # Panics
///
/// With the full diagnostic, unless the spec compiles and every `expect` in it holds.
///
/// ```
/// coverc::assert_holds("specs/knuth.cover");
/// ```
#[track_caller]
pub fn assert_holds(path: impl AsRef<Path>) {
    let failures = match Spec::from_path(&path).compile() {
        Ok(model) => Vec::from_iter(
            model
                .check(&Settings::new())
                .iter()
                .filter_map(|checked| checked.failure().cloned()),
        ),
        Err(error) => vec![error],
    };
    let reports = String::from_iter(failures.iter().map(|failure| format!("{failure:?}")));
    assert!(
        failures.is_empty(),
        "{} does not hold\n\n{reports}",
        path.as_ref().display()
    );
}
