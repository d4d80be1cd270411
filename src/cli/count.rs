//! `coverc count`.

use clap::Args;

use super::args::QueryArgs;
use super::batch::{self, Question};
use super::run::Run;
use super::{Abort, Exit, terminal};
use crate::model::Model;
use crate::query::{Solver, Tally};
use crate::report::{Format, Page, Printer};
use crate::source::{Diagnostic, Sources, grouped};

#[derive(Args)]
pub struct CountArgs {
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    part: super::args::ShardArgs,
    /// Save progress in FILE, and resume from it if it exists
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "each",
        help_heading = "Long runs"
    )]
    checkpoint: Option<std::path::PathBuf>,
}

pub fn run(
    CountArgs {
        query: args,
        part,
        checkpoint,
    }: &CountArgs,
) -> Result<Exit, Abort> {
    if args.output.format() == Format::Svg {
        let error = Diagnostic::error("wrong-format", "a count has no picture");
        return Err(error.help("use `--format text`, `json` or `csv`").into());
    }
    let mut run = Run::start(&args.limits, &args.output)?;
    if let Some(each) = &args.each {
        return batch::run(run, args, each, Question::Count);
    }
    if checkpoint.is_some() && *checkpoint == args.output.output {
        return Err(
            Diagnostic::error("output-is-input", "`-o` would replace the checkpoint")
                .help("give them a file each")
                .into(),
        );
    }
    if let Some(shard) = part.shard {
        return super::shards::run(run, args, shard, Question::Count, checkpoint.as_deref());
    }
    let model = match run.load(args)? {
        Ok(model) => model,
        Err(stop) => return print_count(run, None, &Tally::new(Err(stop), None)),
    };
    let settings = args.search.settings(&run.watch);
    run.stats.runs_with(&settings);
    let tally = match checkpoint {
        None => Solver::default().count(&model.problem, &settings),
        Some(path) => {
            run.watch.allow_time_to_save();
            let counted = super::long_count::count(&model.problem, None, Some(path), &settings)?;
            let optimum = counted.as_ref().ok().and_then(|(_, state)| state.optimum);
            Tally::new(counted.map(|(count, _)| count), optimum)
        }
    };
    print_count(run, Some(model), &tally)
}

/// Prints the count. Of an unfinished one, only stderr says how far it got.
pub fn print_count(mut run: Run, model: Option<&Model>, tally: &Tally) -> Result<Exit, Abort> {
    run.watch.finish();
    run.stats.searched(&run.watch.control);
    let (layout, mut page) = (run.layout(None, false), Page::default());
    if tally.count.is_ok() {
        page.text.push_str(layout.count_heading());
    }
    Printer::new(layout).count(model, tally, &mut page);
    run.output.print(&page.text)?;
    let exit = match tally.count {
        Ok(_) => run.output.finish().map(|()| Exit::Success)?,
        Err(stop) => {
            run.output.abandon()?;
            let found = run.watch.control.progress().solutions;
            let stopped = match found {
                ..1.0 => Diagnostic::from(stop),
                ..1e15 => Diagnostic::from(stop)
                    .note(format!("at least {} found so far", grouped(found as u64))),
                _ => Diagnostic::from(stop).note(format!("about {found:.2e} found so far")),
            };
            terminal::report(&stopped, &Sources::default());
            stop.into()
        }
    };
    run.stats.print("search");
    Ok(exit)
}
