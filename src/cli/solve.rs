//! `coverc solve` and `coverc sample`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use coverc::{
    Batch, Error, Format, Outcome, Printer, Settings, Solution, Spec, Status, Stop, Wanted,
};
use indicatif::HumanCount;

use super::args::{QueryArgs, ShardArgs};
use super::run::{Run, distinct};
use super::{Activity, Exit, Output, batch, blank, extreme, files, shards, terminal, units};

type Visit<'a> = dyn FnMut(Solution) -> ControlFlow<()> + 'a;

#[derive(Args)]
pub struct SolveArgs {
    /// Print up to N solutions
    #[arg(long, short = 'n', value_name = "N", value_parser = units::positive)]
    limit: Option<u64>,

    /// Print every solution
    #[arg(long, short, conflicts_with = "limit")]
    all: bool,

    /// Print a solution that varies with `--seed`; this is quick, and `sample` is uniform
    #[arg(long, conflicts_with_all = ["start", "shard", "least", "greatest"])]
    random: bool,

    /// Print no two solutions that a symmetry takes to one another
    #[arg(long, conflicts_with_all = ["random", "shard", "least", "greatest", "proof"])]
    distinct: bool,

    #[command(flatten)]
    query: QueryArgs,
    #[command(flatten)]
    part: ShardArgs,

    /// Solve for the least value in LIST (1..40) of the param NAME that has a solution
    #[arg(long, value_name = "NAME=LIST", value_parser = units::assignment, help_heading = "Input")]
    #[arg(conflicts_with_all = ["each", "limit", "all", "start", "proof", "shard"])]
    least: Option<(String, String)>,

    /// The same for the greatest
    #[arg(long, value_name = "NAME=LIST", value_parser = units::assignment, help_heading = "Input")]
    #[arg(conflicts_with_all = ["least", "each", "limit", "all", "start", "proof", "shard"])]
    greatest: Option<(String, String)>,

    /// Search from a solution that was printed as JSON, CSV or a workbook; it need not fit any more
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with = "each", help_heading = "Search")]
    start: Option<PathBuf>,

    /// If there is no solution, write a proof that VeriPB checks against `compile --to opb`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["each", "shard"], help_heading = "Output")]
    proof: Option<PathBuf>,

    /// Draw the puzzle without its answer: the walls, the givens and what `show` already knows
    #[arg(long, help_heading = "Output")]
    #[arg(conflicts_with_all = ["limit", "all", "random", "distinct", "start", "proof", "shard"])]
    #[arg(conflicts_with_all = ["least", "greatest"])]
    blank: bool,
}

#[derive(Args)]
pub struct SampleArgs {
    /// Draw N solutions, each independently of the others
    #[arg(long, short = 'n', value_name = "N", value_parser = units::positive, default_value_t = 1)]
    limit: u64,

    #[command(flatten)]
    query: QueryArgs,
}

pub fn solve(args: &SolveArgs) -> Result<Exit, Error> {
    let query = &args.query;
    let limit = (!args.all).then(|| args.limit.unwrap_or(1));
    let run = Run::start(&query.limits, &query.output)?;
    let wanted = match args.random {
        true => Wanted::Varied(limit.unwrap_or(u64::MAX)),
        false => limit.map_or(Wanted::All, Wanted::First),
    };
    let mut spec = query.spec()?;
    if args.blank {
        return blank::run(run, &spec, query);
    }
    if let Some(values) = &args.least {
        return extreme::run(run, &spec, query, Spec::least, values);
    }
    if let Some(values) = &args.greatest {
        return extreme::run(run, &spec, query, Spec::greatest, values);
    }
    if let Some(path) = &args.start {
        spec = spec.start_file(files::input(path)?);
    }
    match (args.part.shard, &args.proof) {
        (Some(part), _) => shards::solve(run, &spec, query, part, limit),
        (None, Some(path)) => answer_with_proof(run, &spec, query, wanted, path),
        (None, None) => answer(run, &spec, query, wanted, args.distinct),
    }
}

pub fn sample(args: &SampleArgs) -> Result<Exit, Error> {
    let run = Run::start(&args.query.limits, &args.query.output)?;
    answer(
        run,
        &args.query.spec()?,
        &args.query,
        Wanted::Random(args.limit),
        false,
    )
}

fn answer(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    wanted: Wanted,
    is_distinct: bool,
) -> Result<Exit, Error> {
    if !args.each.is_empty() {
        let solve = if is_distinct {
            Batch::solve_distinct
        } else {
            Batch::solve
        };
        return batch::run(
            run,
            spec,
            args,
            &move |batch, settings, printer, complain| {
                solve(batch, wanted, settings, printer, complain)
            },
        );
    }
    let compiled = run.compile(spec);
    let settings = run.settings(&args.search);
    let stopped = |error: Error| error.stop().map(Outcome::from).ok_or(error);
    let search = |visit: &mut Visit| match compiled {
        Ok(model) if is_distinct => distinct(model, &settings)
            .map_or_else(stopped, |it| it.search(wanted, &settings, visit)),
        Ok(model) => model.search(wanted, &settings, visit),
        Err(error) => stopped(error),
    };
    print(
        run,
        args.output.format(),
        wanted.is_several(),
        &settings,
        search,
    )
}

/// The file is replaced only by a whole proof. A limit that ends the proof leaves the verdict.
fn answer_with_proof(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    wanted: Wanted,
    path: &Path,
) -> Result<Exit, Error> {
    let file = Output::open("--proof", Some(path))?;
    let compiled = run.compile(spec);
    let settings = run.settings(&args.search);
    let watch = run.watch.clone();
    let mut proved = Ok(false);
    let exit = print(
        run,
        args.output.format(),
        wanted.is_several(),
        &settings,
        |visit| {
            let model = match compiled {
                Ok(model) => model,
                Err(error) => return error.stop().map(Outcome::from).ok_or(error),
            };
            model.require_provable()?;
            let outcome = model.search(wanted, &settings, visit)?;
            watch.show(Activity::Doing("there is no solution; writing the proof"));
            proved = outcome.write_proof(&settings, &mut &file);
            Ok(outcome)
        },
    )?;
    match proved? {
        true => file.finish()?,
        false => terminal::print("note: no proof was written, as only \"no solution\" has one\n"),
    }
    Ok(exit)
}

/// Prints the solutions that `search` gives as they come, and then how it ended.
pub fn print(
    mut run: Run,
    format: Format,
    is_list: bool,
    settings: &Settings,
    search: impl FnOnce(&mut Visit) -> Result<Outcome, Error>,
) -> Result<Exit, Error> {
    if is_list {
        run.output.keep_fresh();
    }
    let mut out = &run.output;
    let mut printer = Printer::new(format, &mut out).colour(run.output.has_colour());
    let mut printed = Ok(());
    let outcome = search(&mut |solution| {
        if !is_list {
            run.watch.finish();
        }
        printed = printer.solution(&solution);
        match printed {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    })?;
    printed?;
    run.watch.finish();
    printer.finish(&outcome)?;
    match (outcome.found(), outcome.stop()) {
        (0, Some(_)) => run.output.pass_on()?,
        (0, None) if !format.can_say_none() => run.output.pass_on()?,
        (_, Some(_)) if is_list => run.output.finish_partial()?,
        _ => run.output.finish()?,
    }
    run.stats.searched(&run.watch.progress());
    run.stats.add("solutions", HumanCount(outcome.found()));
    // The verdict is out before any time goes into its reason.
    if let Some(message) = outcome
        .brief_reason(settings)
        .or_else(|| shortfall(&outcome, is_list, format))
    {
        terminal::report(&message);
    }
    run.stats.print("search");
    Ok(match (outcome.found(), outcome.stop()) {
        (0, None) => Exit::Failed,
        (_, None) => Exit::Success,
        (1, Some(Stop::Timeout | Stop::Memory)) if !is_list => Exit::Success,
        (_, Some(stop)) => stop.into(),
    })
}

/// What a stop left unknown, unless the results say it themselves.
fn shortfall(outcome: &Outcome, is_list: bool, format: Format) -> Option<Error> {
    let stopped = Error::from(outcome.stop()?);
    match (outcome.found(), outcome.bound()) {
        (0, None) => Some(stopped),
        (0, Some(bound)) => Some(stopped.with_note(format!("no cover can be better than {bound}"))),
        (found, _) if is_list => {
            let note = format!(
                "the list is not complete: it stops at {}",
                HumanCount(found)
            );
            Some(stopped.with_note(note))
        }
        _ if matches!(format, Format::Text | Format::Json) => None,
        _ if outcome.status() == Status::Feasible => {
            Some(Error::new("not-proved", outcome.standing()?).into_warning())
        }
        _ => None,
    }
}
