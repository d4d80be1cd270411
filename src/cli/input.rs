//! From the command line to a spec.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use coverc::{Error, Example, Goal, MatrixFormat, Mode, Spec};

use super::choices::{GOALS, MATRIX_FORMATS, MODES};
use super::files::{self, Files};
use super::units;

#[derive(Args)]
pub struct SpecPath {
    /// A `.cover` file, a plain matrix, or `-` for stdin
    #[arg(value_name = "SPEC", value_hint = ValueHint::FilePath)]
    path: PathBuf,

    /// Read SPEC as a plain matrix in this format [default: by its ending]
    #[arg(long, value_name = "FORMAT", value_parser = MATRIX_FORMATS.parser(), help_heading = "Input")]
    from: Option<MatrixFormat>,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct SpecArgs {
    /// Replace a param with VALUE, or with what a file holds (NAME=@FILE)
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE", value_parser = units::assignment)]
    defines: Vec<(String, String)>,

    /// Override how often a primary item is covered
    #[arg(long, value_parser = MODES.parser())]
    mode: Option<Mode>,

    /// Override which covers are solutions
    #[arg(long, value_parser = GOALS.parser())]
    goal: Option<Goal>,

    /// Read files that are not UTF-8 in this encoding [default: windows-1252]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,

    /// Let `load` and `import` read below this folder too
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    allow_read: Vec<PathBuf>,

    /// Multiply the limits on the size of files, lists and the matrix
    #[arg(long, value_name = "FACTOR", value_parser = units::factor, help_heading = "Limits")]
    limit_scale: Option<f64>,
}

impl SpecPath {
    pub fn spec(&self, args: &SpecArgs) -> Result<Spec, Error> {
        let name = self.path.to_string_lossy();
        if Example::named(&name).is_ok()
            && let Err(error) = self.path.metadata()
        {
            let help =
                format!("for the bundled spec, run `coverc example {name} | coverc solve -`");
            return Err(Error::unreadable(&self.path, &error).with_help(help));
        }
        let spec = args.template()?.with_path(files::input(&self.path)?);
        Ok(
            match self.from.or_else(|| MATRIX_FORMATS.by_ending(&self.path)) {
                Some(format) => spec.matrix(format),
                None => spec,
            },
        )
    }
}

impl SpecArgs {
    /// A spec with all that these flags change, and no path yet.
    pub fn template(&self) -> Result<Spec, Error> {
        let mut spec = Spec::from_path(Path::new("")).files(Files);
        for folder in &self.allow_read {
            let found = folder.metadata();
            found.map_err(|error| Error::unreadable(folder, &error))?;
            spec = spec.allow_read(folder);
        }
        for (name, value) in &self.defines {
            spec = match value.strip_prefix('@') {
                None => spec.param(name, value),
                Some(text) if text.starts_with('@') => spec.param(name, text),
                Some(path) => {
                    let path = files::input(path)?;
                    if files::is_stdin(&path) {
                        files::keep_copy_of_stdin();
                    }
                    spec.param_file(name, path)
                }
            };
        }
        if let Some(mode) = self.mode {
            spec = spec.mode(mode);
        }
        if let Some(goal) = self.goal {
            spec = spec.goal(goal);
        }
        if let Some(label) = &self.encoding {
            spec = spec.encoding(label)?;
        }
        if let Some(factor) = self.limit_scale {
            spec = spec.limit_scale(factor);
        }
        Ok(spec)
    }
}
