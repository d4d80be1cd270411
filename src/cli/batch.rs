//! `--each`: one answer for each record of a file, or each value of a list.

use coverc::{Batch, BatchSummary, Error, Printer, Settings, Spec};
use indicatif::HumanCount;

use super::args::QueryArgs;
use super::run::Run;
use super::{Activity, Exit, files, terminal};

/// One of the questions that a [`Batch`] answers.
pub type Question = dyn Fn(
    Batch,
    &Settings,
    Printer,
    &mut (dyn FnMut(Error) + Send),
) -> Result<BatchSummary, Error>;

pub fn run(
    mut run: Run,
    spec: &Spec,
    args: &QueryArgs,
    question: &Question,
) -> Result<Exit, Error> {
    let mut params = Vec::new();
    for (param, source) in &args.each {
        params.push((param.as_str(), files::input(source)?));
    }
    let batch = spec.each_combination(params, &run.watch.compiling())?;
    run.compiled(batch.first())?;
    run.watch.show(Activity::Counting("records"));
    // Reports of progress read the clock, which tells on records that take microseconds.
    if !args.output.stats && !terminal::can_show_progress() {
        run.watch.ignore_progress();
    }
    let settings = run.settings(&args.search);
    run.output.keep_fresh();

    let mut out = &run.output;
    let printer = Printer::new(args.output.format(), &mut out).colour(run.output.has_colour());
    let complain = &mut |error| terminal::report(&error);
    let summary = question(batch, &settings, printer, complain)?;

    run.watch.finish();
    let records = HumanCount(summary.records);
    match summary.stop {
        None => run.output.finish()?,
        Some(stop) => {
            run.output.finish_partial()?;
            let note = format!("the answers end at record {records}");
            terminal::report(&Error::from(stop).with_note(note));
        }
    }
    run.stats.add("records", records);
    run.stats.searched(&run.watch.progress());
    run.stats.print("answer");
    Ok(match summary.stop {
        Some(stop) => stop.into(),
        None if summary.mistaken > 0 => Exit::BadInput,
        None if summary.unsolvable > 0 => Exit::Failed,
        None => Exit::Success,
    })
}
