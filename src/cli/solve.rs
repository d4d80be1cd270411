//! `coverc solve` and `coverc sample`.

use std::ops::ControlFlow;

use clap::Args;

use super::args::QueryArgs;
use super::batch::{self, Question};
use super::run::Run;
use super::{Abort, Exit, terminal, units};
use crate::control::Stop;
use crate::model::Model;
use crate::query::explain::explain_in_passing;
use crate::query::{Outcome, Solver, Status, Viewer, Wanted};
use crate::report::{Format, Page, Printer, standing};
use crate::search::Settings;
use crate::source::{Diagnostic, Sources, grouped};

#[derive(Args)]
pub struct SolveArgs {
    /// Print up to N solutions
    #[arg(long, short = 'n', value_name = "N", value_parser = units::positive)]
    limit: Option<u64>,

    /// Print every solution
    #[arg(long, short, conflicts_with = "limit")]
    all: bool,
    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    part: super::args::ShardArgs,
}

#[derive(Args)]
pub struct SampleArgs {
    /// Draw N solutions, each independently of the others
    #[arg(long, short = 'n', value_name = "N", value_parser = units::positive, default_value_t = 1)]
    limit: u64,

    #[command(flatten)]
    query: QueryArgs,
}

pub fn solve(args: &SolveArgs) -> Result<Exit, Abort> {
    let (query, wanted) = (
        &args.query,
        if args.all {
            Wanted::All
        } else {
            Wanted::First(args.limit.unwrap_or(1))
        },
    );
    match args.part.shard {
        Some(shard) => super::shards::run(
            Run::start(&query.limits, &query.output)?,
            query,
            shard,
            Question::Solve(wanted),
            None,
        ),
        None => answer(query, wanted),
    }
}

pub fn sample(args: &SampleArgs) -> Result<Exit, Abort> {
    answer(&args.query, Wanted::Random(args.limit))
}

fn answer(args: &QueryArgs, wanted: Wanted) -> Result<Exit, Abort> {
    let mut run = Run::start(&args.limits, &args.output)?;
    if let Some(each) = &args.each {
        return batch::run(run, args, each, Question::Solve(wanted));
    }
    let model = match run.load(args)? {
        Ok(model) => model,
        Err(stop) => return stopped_compiling(run, stop),
    };
    let settings = args.search.settings(&run.watch);
    run.stats.runs_with(&settings);
    print_solutions(run, model, &settings, wanted.is_several(), |view| {
        Solver::default().solve(&model.problem, &settings, wanted, view)
    })
}

/// Prints the solutions that `search` shows as they come, and then how it ended.
pub fn print_solutions(
    mut run: Run,
    model: &Model,
    settings: &Settings,
    several: bool,
    search: impl FnOnce(&mut Viewer) -> Result<Outcome, Diagnostic>,
) -> Result<Exit, Abort> {
    let layout = run.layout(Some(model), several);
    let mut page = Page::default();
    let mut heading = Some(layout.heading());
    let mut printer = Printer::new(layout);
    let mut printed = Ok(());
    if several {
        run.output.keep_fresh();
    }
    let outcome = search(&mut |verdict, cover| {
        if !several {
            run.watch.finish();
        }
        page.text.extend(heading.take());
        printed = (printer.solution(model, verdict, cover, &mut page))
            .map_err(Abort::from)
            .and_then(|()| Ok(run.output.print(&page.text)?));
        page.text.clear();
        match printed {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    })?;
    printed?;
    run.stats.searched(&settings.control);
    run.stats.add("solutions", grouped(outcome.found));
    let searched = run.watch.started.elapsed();
    printer.end(Some(model), &outcome, &mut page);
    let exit = conclude(run, Some(model), &outcome, several, page)?;
    if outcome.verdict.status == Status::Unsolvable {
        let reason = explain_in_passing(model, settings, searched);
        terminal::report(&reason, &model.sources);
    }
    Ok(exit)
}

fn stopped_compiling(run: Run, stop: Stop) -> Result<Exit, Abort> {
    let (outcome, mut page) = (Outcome::empty(Some(stop)), Page::default());
    Printer::new(run.layout(None, false)).end(None, &outcome, &mut page);
    conclude(run, None, &outcome, false, page)
}

fn conclude(
    run: Run,
    model: Option<&Model>,
    outcome: &Outcome,
    several: bool,
    page: Page,
) -> Result<Exit, Abort> {
    run.watch.finish();
    run.output.print(&page.into_text())?;
    match (outcome.found, outcome.stop) {
        (0, Some(_)) => run.output.abandon()?,
        (0, None) if !run.format.can_say_none() => run.output.abandon()?,
        (_, Some(_)) if several => run.output.finish_partial()?,
        _ => run.output.finish()?,
    }
    if let Some(diagnostic) = shortfall(model, outcome, several, run.format) {
        terminal::report(&diagnostic, &Sources::default());
    }
    run.stats.print("search");
    Ok(exit(outcome, several))
}

pub fn exit(outcome: &Outcome, several: bool) -> Exit {
    match (outcome.found, outcome.stop) {
        (0, None) => Exit::Failed,
        (_, None) => Exit::Success,
        (1, Some(Stop::Timeout | Stop::Memory)) if !several => Exit::Success,
        (_, Some(stop)) => stop.into(),
    }
}

/// What a stop left unknown, unless the results say it themselves.
fn shortfall(
    model: Option<&Model>,
    outcome: &Outcome,
    several: bool,
    format: Format,
) -> Option<Diagnostic> {
    let stopped = Diagnostic::from(outcome.stop?);
    let standing = model.and_then(|model| standing(model, &outcome.verdict));
    match outcome.found {
        0 => Some(match model.zip(outcome.verdict.bound) {
            Some((model, bound)) => {
                stopped.note(format!("no cover can be better than {}", model.cost(bound)))
            }
            None => stopped,
        }),
        found if several => Some(stopped.note(format!(
            "the list is not complete: it stops at {}",
            grouped(found)
        ))),
        _ if matches!(format, Format::Text | Format::Json) => None,
        _ if outcome.verdict.status == Status::Feasible => {
            Some(Diagnostic::warning("not-proved", standing?))
        }
        _ => None,
    }
}
