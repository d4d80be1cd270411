//! `coverc fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use coverc::{Draft, Error, Spec};
use indexmap::IndexSet;

use super::exit::is_closed_pipe;
use super::files::{self, Files};
use super::{Exit, Output, discover, output, terminal, units};

#[derive(Args)]
pub struct FmtArgs {
    /// Specs to rewrite, folders of them, or `-` to format stdin to stdout
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing; name the specs that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Read and write files that are not UTF-8 in this encoding [default: windows-1252]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Multiply the limit on the size of a spec
    #[arg(long, value_name = "FACTOR", value_parser = units::factor)]
    limit_scale: Option<f64>,
}

pub fn run(args: &FmtArgs) -> Result<Exit, Error> {
    let template = args.template()?;
    let output = Output::stdout();
    let mut exit = Exit::Success;
    let mut paths = IndexSet::new();
    for named in &args.paths {
        match specs_at(named) {
            Ok(found) => paths.extend(found),
            Err(error) => exit = Exit::report(&error),
        }
    }
    for path in &paths {
        let result = args.format(template.clone().with_path(path), path, &output);
        exit = exit.max(result.unwrap_or_else(|error| Exit::report(&error)));
    }
    if exit == Exit::Failed {
        terminal::print("help: run `coverc fmt` without `--check` to format them\n");
    }
    Ok(exit)
}

/// A folder's Markdown files are passed over, and one that is named is refused.
fn specs_at(named: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = discover::specs_at(named)?;
    found.retain(|path| !discover::is_markdown(path));
    if !found.is_empty() {
        return found.iter().map(files::input).collect();
    }
    let name = terminal::printable(named);
    if named.is_dir() {
        terminal::print(&format!("note: there is no `.cover` file in {name}\n"));
        return Ok(Vec::new());
    }
    let error = Error::new("not-a-spec", format!("{name} is Markdown, not a spec"));
    Err(error.with_help("`coverc fmt` takes `.cover` files; pipe a fence through `coverc fmt -`"))
}

impl FmtArgs {
    fn template(&self) -> Result<Spec, Error> {
        let spec = Spec::from_path("").files(Files);
        let spec = spec.limit_scale(self.limit_scale.unwrap_or(1.0));
        match &self.encoding {
            Some(label) => spec.encoding(label),
            None => Ok(spec),
        }
    }

    fn format(&self, spec: Spec, path: &Path, mut output: &Output) -> Result<Exit, Error> {
        let formatted = spec.format_file()?;
        let name = terminal::printable(path);
        if self.check && formatted.is_changed() {
            let printed = output.print(&format!("{name}\n")).map_err(Error::from);
            // A reader that has gone does not change the verdict.
            return match printed.and_then(|()| output.pass_on()) {
                Err(error) if !is_closed_pipe(&error) => Err(error),
                _ => Ok(Exit::Failed),
            };
        }
        if files::is_stdin(path) && !self.check {
            output.write_all(formatted.bytes())?;
            output.pass_on()?;
        } else if formatted.is_changed() {
            replace(path, formatted.bytes()).map_err(|error| {
                output::cannot_write(path, &error).with_help(
                    "make the file and its folder writable, or pipe it through `coverc fmt -`",
                )
            })?;
            terminal::print(&format!("formatted {name}\n"));
        }
        Ok(Exit::Success)
    }
}

fn replace(path: &Path, content: &[u8]) -> std::io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(content)?;
    draft.commit()
}
