//! From the command line to a model.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};

use serde::{Deserialize, Serialize};

use super::{Abort, Activity, Watch, example, terminal, units};
use crate::compile::{Argument, Inputs, Param, Spec};
use crate::formats::plain;
use crate::matrix::Goal;
use crate::model::{Mode, Model};
use crate::source::{self, Access, Diagnostic, Limits, SourceFile};

pub const STDIN_NAME: &str = "<stdin>";

#[derive(Args, Clone, Serialize, Deserialize)]
pub struct SpecPath {
    /// A `.cover` file, a plain matrix, or `-` for stdin
    #[arg(value_name = "SPEC", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,

    /// Read SPEC as a plain matrix in this format [default: by its ending]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    pub from: Option<plain::Format>,
}

#[derive(Args, Clone, Serialize, Deserialize)]
#[command(next_help_heading = "Input")]
pub struct SpecArgs {
    /// Replace a param with VALUE, or with what a file holds (NAME=@FILE)
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = units::assignment)]
    pub defines: Vec<(String, String)>,

    /// Override how often a primary item is covered
    #[arg(long)]
    mode: Option<ModeArg>,

    /// Override which covers are solutions
    #[arg(long)]
    goal: Option<GoalArg>,

    /// Let `load` and `import` read below this folder too
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[serde(skip)]
    allow_read: Vec<PathBuf>,

    /// Multiply the limits on the size of files, lists and the matrix
    #[arg(long, value_name = "FACTOR", value_parser = units::factor, help_heading = "Limits")]
    limit_scale: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ModeArg {
    Exact,
    Repeat,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GoalArg {
    Any,
    Min,
    Max,
    Irredundant,
}

impl SpecArgs {
    pub fn inputs(&self, watch: &Watch) -> Result<Inputs, Abort> {
        self.inputs_through(Access::default(), watch)
    }

    pub fn inputs_through(&self, mut access: Access, watch: &Watch) -> Result<Inputs, Abort> {
        let limits = self
            .limit_scale
            .map_or_else(Limits::default, Limits::scaled);

        for folder in &self.allow_read {
            folder
                .metadata()
                .map_err(|error| source::unreadable(folder, &error))?;
            access.allow(folder);
        }
        let mut params = Vec::new();
        for (name, value) in &self.defines {
            let argument = match value.strip_prefix('@') {
                Some("-") => Argument::Source(read_stdin(limits.data_bytes, &access, watch)?),
                Some(text) if text.starts_with('@') => Argument::Text(text.into()),
                Some(path) => Argument::File(path.into()),
                None => Argument::Text(value.clone()),
            };
            let name = name.clone();
            params.push(Param { name, argument });
        }
        Ok(Inputs {
            params,
            mode: self.mode.map(|mode| match mode {
                ModeArg::Exact => Mode::Exact,
                ModeArg::Repeat => Mode::Repeat,
            }),
            goal: self.goal.map(|goal| match goal {
                GoalArg::Any => Goal::Any,
                GoalArg::Min => Goal::MinCost,
                GoalArg::Max => Goal::MaxCost,
                GoalArg::Irredundant => Goal::Irredundant,
            }),
            limits,
            access,
            encoding: source::Encoding::default(),
            control: watch.control.clone(),
        })
    }
}

impl SpecPath {
    fn plain_format(&self) -> Option<plain::Format> {
        self.from.or_else(|| super::named_by_ending(&self.path))
    }

    /// Compiles the spec or reads the matrix, and prints any warnings.
    ///
    /// The model is never freed: for a large one that would take longer than ending the process.
    pub fn load(&self, inputs: &Inputs, watch: &Watch) -> Result<&'static Model, Abort> {
        let model = match self.plain_format() {
            Some(_) if !inputs.params.is_empty() => return Err(no_params("-D").into()),
            Some(format) => {
                let file = self.read(inputs, watch)?;
                plain::read(format, file, inputs)?
            }
            None => self.spec(inputs, watch)?.compile(inputs)?,
        };
        for warning in &model.warnings {
            terminal::report(warning, &model.sources);
        }
        Ok(Box::leak(Box::new(model)))
    }

    pub fn spec(&self, inputs: &Inputs, watch: &Watch) -> Result<&'static Spec, Abort> {
        let spec = match self.plain_format() {
            Some(_) => return Err(no_params("--each").into()),
            None if self.path == Path::new("-") => {
                let file = read_stdin(inputs.limits.source_bytes, &inputs.access, watch)?;
                Spec::parse(file, Path::new(""), inputs)
            }
            None => Spec::open(&self.path, inputs).map_err(|mut failure| {
                let name = self.path.to_string_lossy();
                if example::text(&name).is_some() && !self.path.exists() {
                    let help = format!(
                        "for the bundled spec, run `coverc example {name} | coverc solve -`"
                    );
                    failure.diagnostics[0].help = Some(help);
                }
                failure
            })?,
        };
        Ok(Box::leak(Box::new(spec)))
    }

    fn read(&self, inputs: &Inputs, watch: &Watch) -> Result<SourceFile, Diagnostic> {
        let limit = inputs.limits.data_bytes;
        if self.path == Path::new("-") {
            return read_stdin(limit, &inputs.access, watch);
        }
        source::decode(
            &self.path.to_string_lossy(),
            &inputs.access.read_named(&self.path, limit)?,
        )
    }
}

fn no_params(flag: &str) -> Diagnostic {
    Diagnostic::error("unknown-param", "a plain matrix has no params")
        .help(format!("leave out `{flag}`, or give a `.cover` spec"))
}

/// Standard input, for the first that asks.
pub fn claim_stdin() -> Result<std::io::Stdin, Diagnostic> {
    static CLAIMED: std::sync::OnceLock<()> = std::sync::OnceLock::new();
    CLAIMED.set(()).map_err(|()| {
        Diagnostic::error(
            "stdin-twice",
            "standard input is named twice, and can be read only once",
        )
        .help("put one of the two in a file")
    })?;
    Ok(std::io::stdin())
}

pub fn read_stdin(limit: usize, access: &Access, watch: &Watch) -> Result<SourceFile, Diagnostic> {
    let bytes = access.through(Path::new("-"), || {
        let stdin = claim_stdin()?;
        if stdin.is_terminal() {
            watch.show(Activity::Reading);
        }
        source::read_stream(STDIN_NAME, stdin, limit)
    })?;
    watch.show(Activity::Compiling);
    source::decode(STDIN_NAME, &bytes)
}
