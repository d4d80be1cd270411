//! `solve --least` and `--greatest`.

use coverc::{Error, Extreme, Format, Outcome, Printer, Settings, Spec, Status, Stop};

use super::args::QueryArgs;
use super::run::Run;
use super::{Activity, Exit, solve, terminal};

pub type Sweep = fn(&Spec, &str, &str, &Settings) -> Result<Extreme, Error>;

pub fn run(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    sweep: Sweep,
    (param, list): &(String, String),
) -> Result<Exit, Error> {
    let format = args.output.format();
    let settings = run.settings(&args.search);
    run.watch.show(Activity::Doing("trying the values"));
    // A stop may find it deep in a large model, and the best so far must not be lost.
    run.watch.allow_time_to_save();
    let extreme = match sweep(spec, param, list, &settings) {
        Ok(extreme) => extreme,
        Err(error) => {
            let stopped = error.stop().map(Outcome::from).ok_or(error);
            return solve::print(run, format, false, &settings, |_| stopped);
        }
    };
    run.compiled(extreme.model())?;
    run.watch.finish();
    let mut out = &run.output;
    let printer = Printer::new(format, &mut out).colour(run.output.has_colour());
    printer.extreme(&extreme)?;

    let outcome = extreme.outcome();
    let is_whole = outcome.found() > 0 || outcome.stop().is_none() && format.can_say_none();
    match is_whole {
        true => run.output.finish()?,
        false => run.output.pass_on()?,
    }
    for message in shortfalls(&extreme, format, param, list) {
        terminal::report(&message);
    }
    run.stats.searched(&run.watch.progress());
    run.stats.print("search");
    let exit = match (outcome.found(), outcome.stop()) {
        (0, None) => Exit::Failed,
        (1, None | Some(Stop::Timeout | Stop::Memory)) => Exit::Success,
        (_, stop) => stop.map_or(Exit::Success, Exit::from),
    };
    // Freeing a large model would take longer than ending the process.
    std::mem::forget(extreme);
    Ok(exit)
}

/// What is not known, unless the results say it themselves.
fn shortfalls(extreme: &Extreme, format: Format, param: &str, list: &str) -> Vec<Error> {
    let outcome = extreme.outcome();
    match (outcome.found(), outcome.stop()) {
        (0, None) => {
            let message = format!("no solution for any {param} in {list}");
            let help = format!(
                "for the reason at one value, run `coverc explain` with `-D {param}=VALUE`"
            );
            vec![Error::new("unsolvable", message).with_help(help)]
        }
        (0, Some(stop)) => {
            vec![(extreme.standing().iter()).fold(Error::from(stop), Error::with_note)]
        }
        _ if matches!(format, Format::Text | Format::Json) => Vec::new(),
        _ => {
            let cost = outcome
                .standing()
                .filter(|_| outcome.status() == Status::Feasible);
            let doubts = extreme.standing().into_iter().chain(cost);
            doubts
                .map(|doubt| Error::new("not-proved", doubt).into_warning())
                .collect()
        }
    }
}
