//! `coverc compile`.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use clap::{Args, ValueHint};
use coverc::{Error, ExportFormat};

use super::args::LimitArgs;
use super::choices::EXPORT_FORMATS;
use super::input::{SpecArgs, SpecPath};
use super::run::Run;
use super::{Activity, Exit, Output, output};

#[derive(Args)]
pub struct CompileArgs {
    #[command(flatten)]
    path: SpecPath,

    #[command(flatten)]
    spec: SpecArgs,

    #[command(flatten)]
    limits: LimitArgs,
    /// Write the matrix in this format [default: by the ending of `-o`, or else print its size]
    #[arg(long, value_name = "FORMAT", value_parser = EXPORT_FORMATS.parser(), help_heading = "Output")]
    to: Option<ExportFormat>,

    /// Write to FILE, which is replaced only once the new one is whole
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = "Output")]
    output: Option<PathBuf>,

    /// Print sizes and times on stderr
    #[arg(long, help_heading = "Output")]
    stats: bool,
}

pub fn run(args: &CompileArgs) -> Result<Exit, Error> {
    let path = args.output.as_deref();
    output::refuse_binary_ending(path, "see `--to` for the formats of a matrix")?;
    let mut run = Run::new(args.limits.watch(), Output::open("-o", path)?, args.stats);
    let model = run.compile(&args.path.spec(&args.spec)?)?;
    run.watch.show(Activity::Doing("writing"));
    match args.to.or_else(|| EXPORT_FORMATS.by_ending(path?)) {
        None => run.output.print(&model.size().to_string())?,
        Some(format) => {
            // An export makes many small writes, and each would take the output's lock.
            let mut out = BufWriter::new(&run.output);
            model.export(format, &mut out)?;
            out.into_inner().map_err(io::Error::from)?;
        }
    }
    run.watch.finish();
    run.output.finish()?;
    run.stats.print("write");
    Ok(Exit::Success)
}
