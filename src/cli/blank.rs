//! `solve --blank`: a puzzle without its answer.

use coverc::{Batch, Error, Printer, Spec};

use super::args::QueryArgs;
use super::run::Run;
use super::{Exit, batch};

pub fn run(mut run: Run, spec: &Spec, args: &QueryArgs) -> Result<Exit, Error> {
    if !args.each.is_empty() {
        return batch::run(run, spec, args, &Batch::blank);
    }
    let model = run.compile(spec)?;
    run.watch.finish();
    let mut out = &run.output;
    let printer = Printer::new(args.output.format(), &mut out).colour(run.output.has_colour());
    printer.blank(model)?;
    run.output.finish()?;
    run.stats.print("draw");
    Ok(Exit::Success)
}
