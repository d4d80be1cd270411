//! `coverc compile`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::args::LimitArgs;
use super::input::{SpecArgs, SpecPath};
use super::run::spare_inputs;
use super::stats::Stats;
use super::{Abort, Activity, Exit, Output};
use crate::formats::export;
use crate::report::sizes;

#[derive(Args)]
pub struct CompileArgs {
    #[command(flatten)]
    path: SpecPath,

    #[command(flatten)]
    spec: SpecArgs,

    #[command(flatten)]
    limits: LimitArgs,
    /// Write the matrix in this format [default: by the ending of `-o`, or else print its size]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    to: Option<export::Format>,

    /// Write to FILE, which is replaced only once the new one is whole
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = "Output")]
    output: Option<PathBuf>,

    /// Print sizes and times on stderr
    #[arg(long, help_heading = "Output")]
    stats: bool,
}

pub fn run(args: &CompileArgs) -> Result<Exit, Abort> {
    let watch = args.limits.watch();
    let mut stats = Stats::new(args.stats, watch.started);
    let inputs = args.spec.inputs(&watch)?;
    spare_inputs(args.output.as_deref(), &inputs, [args.path.path.as_path()])?;
    let output = Output::open(args.output.as_deref())?;
    let model = args.path.load(&inputs, &watch)?;
    stats.compiled(model);
    watch.show(Activity::Doing("writing"));
    match args
        .to
        .or_else(|| super::named_by_ending(args.output.as_deref()?))
    {
        None => output.print(&sizes(model))?,
        Some(format) => {
            export::write(model, format, &mut *output.writer()).map_err(|error| match error {
                export::Error::CannotSay(refusal) => Abort::at(refusal, &model.sources),
                export::Error::Write(error) => error.into(),
            })?
        }
    }
    watch.finish();
    output.finish()?;
    stats.print("write");
    Ok(Exit::Success)
}
