//! `coverc count`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use coverc::{Batch, Error, Format, Printer, Tally};
use indicatif::HumanCount;

use super::args::{QueryArgs, ShardArgs};
use super::checkpoint::CheckpointFile;
use super::run::{Run, distinct};
use super::{Exit, batch, shards, terminal};

/// From here up, the count so far has been rounded.
const FIRST_ROUNDED: f64 = 1e15;

#[derive(Args)]
pub struct CountArgs {
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    part: ShardArgs,
    /// Count solutions that a symmetry takes to one another as one
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"])]
    distinct: bool,
    /// Save progress in FILE, and resume from it if it exists
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "each", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,
}

pub fn run(args: &CountArgs) -> Result<Exit, Error> {
    let query = &args.query;
    let format = query.output.format();
    Printer::new(format, &mut std::io::sink()).expect_count()?;
    let mut run = Run::start(&query.limits, &query.output)?;
    let spec = query.spec()?;
    let checkpoint = args
        .checkpoint
        .as_deref()
        .map(CheckpointFile::new)
        .transpose()?;
    if !query.each.is_empty() {
        return match args.distinct {
            true => batch::run(run, &spec, query, &Batch::tally_distinct),
            false => batch::run(run, &spec, query, &Batch::tally),
        };
    }
    if let Some(part) = args.part.shard {
        return shards::count(run, &spec, query, part, checkpoint);
    }
    let model = match run.compile(&spec) {
        Ok(model) => model,
        Err(error) => return print(run, format, &error.stop().ok_or(error)?.into()),
    };
    let settings = run.settings(&query.search);
    let tally = match checkpoint {
        None if args.distinct => match distinct(model, &settings) {
            Ok(distinct) => distinct.tally(&settings),
            Err(error) => error.stop().ok_or(error)?.into(),
        },
        None => model.tally(&settings),
        Some(mut checkpoint) => {
            run.watch.allow_time_to_save();
            let tally = model.tally_with_checkpoint(&mut checkpoint, &settings)?;
            checkpoint.close(tally.count().err());
            tally
        }
    };
    print(run, format, &tally)
}

/// Prints the count. Of an unfinished one, only stderr says how far it got.
pub fn print(mut run: Run, format: Format, tally: &Tally) -> Result<Exit, Error> {
    run.watch.finish();
    let progress = run.watch.progress();
    run.stats.searched(&progress);
    Printer::new(format, &mut &run.output).tally(tally)?;
    let exit = match tally.count() {
        Ok(_) => run.output.finish().map(|()| Exit::Success)?,
        Err(stop) => {
            run.output.pass_on()?;
            let stopped = Error::from(stop);
            terminal::report(&match progress.found {
                ..1.0 => stopped,
                found @ ..FIRST_ROUNDED => stopped.with_note(format!(
                    "at least {} found so far",
                    HumanCount(found as u64)
                )),
                found => stopped.with_note(format!("about {found:.2e} found so far")),
            });
            stop.into()
        }
    };
    run.stats.print("search");
    Ok(exit)
}
