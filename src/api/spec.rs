//! A spec, with what the caller changes about it.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, FileSystem, Goal, MatrixFormat, Mode, Model, Settings, Value};
use crate::compile::{self, Argument, Failure, Inputs, Param};
use crate::control::Control;
use crate::formats::plain;
use crate::report::start;
use crate::source::{Diagnostic, Encoding, Limits, SourceFile};

/// What messages call a spec that has no file.
const TEXT_NAME: &str = "<spec>";

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Text(String),
    Path(PathBuf),
}

/// A `.cover` spec or a plain matrix that is not compiled yet.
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
    pub(super) origin: Origin,
    pub(super) matrix: Option<MatrixFormat>,
    pub(super) encoding: Option<String>,
    pub(super) limit_scale: Option<f64>,
    start: Option<PathBuf>,
    pub(super) inputs: Inputs,
}

// Its file system is only ever read.
impl UnwindSafe for Spec {}
impl RefUnwindSafe for Spec {}

impl Spec {
    /// Paths in the text are relative to the working directory.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::new(Origin::Text(text.into()))
    }

    /// The file is read by `compile`.
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        Self::new(Origin::Path(path.as_ref().into()))
    }

    /// Another file, with the same params and other changes.
    pub fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.origin = Origin::Path(path.as_ref().into());
        self
    }

    /// Reads it as a plain matrix in this format. [`Model::export`] has an example.
    pub fn matrix(mut self, format: MatrixFormat) -> Self {
        self.matrix = Some(format);
        self
    }

    /// Replaces a param, as `-D NAME=VALUE` does.
    pub fn param(self, name: &str, value: impl ToString) -> Self {
        self.with(name, Argument::Text(value.to_string()))
    }

    /// Replaces a param with a value, which is not read as an expression. [`Value`] has an example.
    ///
    /// Where the default is a grid, a string or a list of rows is read as one.
    pub fn param_value(self, name: &str, value: impl Into<Value>) -> Self {
        self.with(name, Argument::Value(value.into().to_inner()))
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

    /// Has the model's searches start from the first solution in a file that a
    /// [`Printer`](crate::Printer) wrote as JSON, CSV or a workbook. Options that the spec no longer
    /// has are passed over with a [note](Settings::on_note). See [`Model::starting_from`].
    pub fn start_file(mut self, path: impl AsRef<Path>) -> Self {
        self.start = Some(path.as_ref().into());
        self
    }

    /// Lets `load` and `import` read below this folder too.
    pub fn allow_read(mut self, folder: impl AsRef<Path>) -> Self {
        self.inputs.access.allow(folder.as_ref());
        self
    }

    /// Reads every file from here, and not from the disk.
    pub fn files(mut self, files: impl FileSystem + 'static) -> Self {
        self.inputs.access.files = Arc::new(files);
        self
    }

    /// Reads the files that are not UTF-8 in this encoding, such as `windows-1250`.
    pub fn encoding(mut self, label: &str) -> Result<Self, Error> {
        self.inputs.encoding = Encoding::for_label(label).map_err(Error::of)?;
        self.encoding = Some(label.into());
        Ok(self)
    }

    /// Multiplies the limits on size, as `--limit-scale` does.
    pub fn limit_scale(mut self, factor: f64) -> Self {
        self.limit_scale = Some(factor);
        self.inputs.limits = Limits::scaled(factor);
        self
    }

    /// Its own text as the compiler reads it: decoded, with `\n` line ends and composed accents.
    ///
    /// ```
    /// use coverc::{MemoryFiles, Spec};
    ///
    /// let files = MemoryFiles::new().file("old.cover", b"item caf\xE9\r\n");
    /// assert_eq!(Spec::from_path("old.cover").files(files).text()?, "item café\n");
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn text(&self) -> Result<String, Error> {
        let file = self.read(self.inputs.limits.source_bytes);
        Ok(file.map_err(Error::of)?.text.to_string())
    }

    /// Compiles it, or gives all the mistakes that it finds.
    pub fn compile(&self) -> Result<Model, Error> {
        self.compile_with(&Settings::new())
    }

    /// The same, within the settings' time limits and canceller.
    pub fn compile_with(&self, settings: &Settings) -> Result<Model, Error> {
        let inputs = self.inputs_under(&settings.start(None).control);
        let model = match self.matrix {
            None => (self.parse(&inputs))
                .and_then(|spec| spec.compile(&inputs))
                .map_err(|failure| plain::suggest_format(failure, &inputs)),
            Some(format) => self.read_matrix(format, &inputs),
        };
        settings.pass_on_notes(model.as_ref());
        let model = Model::new(model.map_err(Error::of)?);
        let Some(path) = &self.start else {
            return Ok(model);
        };
        let bytes = inputs.access.read_named(path, inputs.limits.data_bytes);
        let bytes = bytes.map_err(Error::of)?;
        let start =
            start::read(&model.0, &path.to_string_lossy(), &bytes, &inputs).map_err(Error::of)?;
        start.note.iter().for_each(|note| settings.note(note));
        Ok(model.starting_with(start.options))
    }

    /// The value of an expression, as if it stood after the last statement. Only the `param`s and
    /// `let`s that it reads are run, unless it names options. A grid is given as a list of rows.
    ///
    /// ```
    /// # use coverc::{Settings, Spec, Value};
    /// let spec = Spec::from_path("specs/queens.cover").param("n", 5);
    /// assert_eq!(spec.eval("len(queen[_, _]) - n", &Settings::new())?, Value::from(20));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn eval(&self, expression: &str, settings: &Settings) -> Result<Value, Error> {
        if self.matrix.is_some() {
            let error = Error::new("wrong-format", "a plain matrix has no values to work with");
            return Err(error.with_help("give a `.cover` spec"));
        }
        let inputs = Inputs {
            expression: Some(expression.into()),
            ..self.inputs_under(&settings.start(None).control)
        };
        let evaluated = self.parse(&inputs).and_then(|spec| spec.evaluate(&inputs));
        settings.pass_on_notes(evaluated.as_ref().map(|(_, model)| model));
        let (value, _) = evaluated.map_err(Error::of)?;
        Ok(compile::on_deep_stack(|| Value::in_full(&value)))
    }

    pub(super) fn new(origin: Origin) -> Self {
        Self {
            origin,
            matrix: None,
            encoding: None,
            limit_scale: None,
            start: None,
            inputs: Inputs::default(),
        }
    }

    pub(super) fn with(mut self, name: &str, argument: Argument) -> Self {
        let name = name.into();
        self.inputs.params.push(Param { name, argument });
        self
    }

    pub(super) fn name(&self) -> Arc<str> {
        match &self.origin {
            Origin::Text(_) => TEXT_NAME.into(),
            Origin::Path(path) => path.to_string_lossy().into(),
        }
    }

    pub(super) fn inputs_under(&self, control: &Control) -> Inputs {
        Inputs {
            control: control.clone(),
            ..self.inputs.clone()
        }
    }

    /// The error for a flag that sweeps a param, if this is a plain matrix.
    pub(super) fn require_params(&self, flag: &str) -> Result<(), Diagnostic> {
        self.matrix.map_or(Ok(()), |_| Err(no_params(flag)))
    }

    pub(super) fn parse(&self, inputs: &Inputs) -> Result<compile::Spec, Failure> {
        match &self.origin {
            _ if self.matrix.is_some() => Err(no_params("--each").into()),
            Origin::Path(path) => compile::Spec::open(path, inputs),
            Origin::Text(_) => {
                let file = self.read(inputs.limits.source_bytes)?;
                Ok(compile::Spec::parse(file, Path::new(""), inputs))
            }
        }
    }

    /// Its own text. A file may have up to `limit` bytes.
    pub(super) fn read(&self, limit: usize) -> Result<SourceFile, Diagnostic> {
        match &self.origin {
            Origin::Text(text) => Encoding::default().decode(TEXT_NAME, text.as_bytes()),
            Origin::Path(path) => {
                let bytes = self.inputs.access.read_named(path, limit)?;
                self.inputs.encoding.decode(&self.name(), &bytes)
            }
        }
    }

    fn read_matrix(
        &self,
        format: MatrixFormat,
        inputs: &Inputs,
    ) -> Result<crate::model::Model, Failure> {
        if !inputs.params.is_empty() {
            return Err(no_params("-D").into());
        }
        plain::read(format, self.read(inputs.limits.data_bytes)?, inputs)
    }
}

fn no_params(flag: &str) -> Diagnostic {
    Diagnostic::error("unknown-param", "a plain matrix has no params")
        .help(format!("leave out `{flag}`, or give a `.cover` spec"))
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
