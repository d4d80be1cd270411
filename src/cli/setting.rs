//! `coverc possible` and `coverc clues`.

use coverc::{Batch, Clues, Error, Format, Outcome, Possible, Printer, Settings, Status};

use super::args::QueryArgs;
use super::run::Run;
use super::{Activity, Exit, batch, terminal};

pub fn possible(args: &QueryArgs) -> Result<Exit, Error> {
    let mut run = Run::start(&args.limits, &args.output)?;
    let spec = args.spec()?;
    if !args.each.is_empty() {
        return batch::run(run, &spec, args, &Batch::possible);
    }
    let compiled = run.compile(&spec);
    let settings = run.settings(&args.search);
    run.watch.show(Activity::Counting("options decided"));
    let possible = match compiled {
        Ok(model) => model.possible(&settings)?,
        Err(error) => error.stop().map(Possible::from).ok_or(error)?,
    };
    run.watch.finish();
    let format = args.output.format();
    let mut out = &run.output;
    let printer = Printer::new(format, &mut out).colour(run.output.has_colour());
    printer.possible(&possible)?;
    let outcome = possible.outcome();
    let is_printed = outcome.found() > 0 && !matches!(format, Format::Grid | Format::Line);
    let doubt = is_printed.then_some("some options are undecided");
    finish(run, format, outcome, doubt, &settings)
}

pub fn clues(args: &QueryArgs) -> Result<Exit, Error> {
    let mut run = Run::start(&args.limits, &args.output)?;
    let spec = args.spec()?;
    if !args.each.is_empty() {
        return batch::run(run, &spec, args, &Batch::clues);
    }
    let compiled = run.compile(&spec);
    let settings = run.settings(&args.search);
    run.watch.show(Activity::Counting("clues tried"));
    let clues = match compiled {
        Ok(model) => model.clues(&settings)?,
        Err(error) => error.stop().map(Clues::from).ok_or(error)?,
    };
    run.watch.finish();
    let format = args.output.format();
    let mut out = &run.output;
    let printer = Printer::new(format, &mut out).colour(run.output.has_colour());
    printer.clues(&clues)?;
    let doubt = "these clues leave one solution, but some may not be needed";
    let doubt = (clues.outcome().found() > 0).then_some(doubt);
    finish(run, format, clues.outcome(), doubt, &settings)
}

/// `doubt` says what a stop leaves open in the results, if any were printed.
fn finish(
    mut run: Run,
    format: Format,
    outcome: &Outcome,
    doubt: Option<&str>,
    settings: &Settings,
) -> Result<Exit, Error> {
    let is_unsolvable = outcome.status() == Status::Unsolvable;
    match (outcome.stop(), doubt) {
        (Some(_), Some(_)) => run.output.finish_partial()?,
        (None, _) if !is_unsolvable || format.can_say_none() => run.output.finish()?,
        _ => run.output.pass_on()?,
    }
    run.stats.searched(&run.watch.progress());
    let stopped = outcome.stop().map(Error::from);
    let stopped = stopped.map(|stopped| doubt.into_iter().fold(stopped, Error::with_note));
    if let Some(message) = stopped.or_else(|| outcome.brief_reason(settings)) {
        terminal::report(&message);
    }
    run.stats.print("search");
    Ok(match outcome.stop() {
        Some(stop) => stop.into(),
        None if is_unsolvable => Exit::Failed,
        None => Exit::Success,
    })
}
