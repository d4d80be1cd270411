//! `--shard`, and `coverc merge`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use coverc::{Checkpoint, Error, Merged, Shard, ShardResult, Spec};

use super::args::{LimitArgs, OutputArgs, QueryArgs};
use super::checkpoint::CheckpointFile;
use super::run::Run;
use super::units::Part;
use super::{Exit, count, files, output, solve};

#[derive(Args)]
pub struct MergeArgs {
    /// The result of every shard
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn count(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    part: Part,
    mut checkpoint: Option<CheckpointFile>,
) -> Result<Exit, Error> {
    let shard = compile(&mut run, spec, args, part)?;
    let store = checkpoint.as_mut().map(|file| file as &mut dyn Checkpoint);
    let result = shard.count(store, &run.settings(&args.search))?;
    if let Some(checkpoint) = checkpoint {
        checkpoint.close(result.stop());
    }
    print(run, args, &result)
}

pub fn solve(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    part: Part,
    limit: Option<u64>,
) -> Result<Exit, Error> {
    let shard = compile(&mut run, spec, args, part)?;
    let result = shard.solve(limit, &run.settings(&args.search));
    print(run, args, &result)
}

fn compile(run: &mut Run, spec: &Spec, args: &QueryArgs, part: Part) -> Result<Shard, Error> {
    let help = "a shard's result is JSON; give the other name to `coverc merge`";
    output::refuse_binary_ending(args.output.output.as_deref(), help)?;
    let shard = spec.shard(part.index, part.of, &run.watch.compiling())?;
    run.compiled(Some(shard.model()))?;
    run.watch.allow_time_to_save();
    Ok(shard)
}

fn print(mut run: Run, args: &QueryArgs, result: &ShardResult) -> Result<Exit, Error> {
    run.watch.finish();
    run.stats.searched(&run.watch.progress());
    // An unfinished result tells `merge` what happened, but replaces no file.
    let has_old_file = args
        .output
        .output
        .as_ref()
        .is_some_and(|path| path.is_file());
    if result.stop().is_none() || !has_old_file {
        run.output.print(&result.to_string())?;
        run.output.finish()?;
    }
    run.stats.print("search");
    result
        .stop()
        .map_or(Ok(Exit::Success), |stop| Err(stop.into()))
}

pub fn merge(args: &MergeArgs) -> Result<Exit, Error> {
    let mut run = Run::start(&LimitArgs::default(), &args.output)?;
    let mut results = Vec::new();
    for named in &args.files {
        let path = files::input(named)?;
        let content = files::read(&path)?;
        results.push(ShardResult::parse(&path.to_string_lossy(), &content)?);
    }
    let merged = Merged::new(results, &run.watch.compiling())?;
    run.compiled(merged.model())?;
    let format = args.output.format();
    if let Some(tally) = merged.tally() {
        return count::print(run, format, &tally);
    }
    let is_list = merged.wanted().is_some_and(|wanted| wanted.is_several());
    let settings = run.watch.searching();
    solve::print(run, format, is_list, &settings, |visit| {
        merged.search(visit)
    })
}
