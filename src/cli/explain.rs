//! `coverc explain`.

use std::time::Duration;

use clap::Args;
use coverc::Error;
use serde_json::json;

use super::args::{LimitArgs, SearchArgs, TextOrJson};
use super::input::{SpecArgs, SpecPath};
use super::run::Run;
use super::{Activity, Exit, Output};

/// How long a reason may take where there is no `--timeout`.
const USUAL_TIME: Duration = Duration::from_secs(4);
const SOLVABLE: &str =
    "This spec is solvable, so there is nothing to explain. `coverc solve` prints a solution.\n";

#[derive(Args)]
pub struct ExplainArgs {
    #[command(flatten)]
    path: SpecPath,
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How to write the reason
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: TextOrJson,
}

pub fn run(args: &ExplainArgs) -> Result<Exit, Error> {
    let mut run = Run::new(args.limits.watch(), Output::stdout(), false);
    let model = run.compile(&args.path.spec(&args.spec)?)?;
    let settings = run.settings(&args.search);
    run.watch.show(Activity::Doing("looking for a solution"));
    let outcome = model.decide(&settings)?;

    run.watch.show(Activity::Doing(
        "there is no solution; looking for the reason",
    ));
    run.watch.allow_time_to_save();
    let time = match args.limits.timeout {
        Some(timeout) => timeout.saturating_sub(run.watch.started.elapsed()),
        None => USUAL_TIME,
    };
    let reason = outcome.reason(time, &settings);

    run.watch.finish();
    run.output.print(&match (args.format, &reason) {
        (TextOrJson::Text, Some(reason)) => reason.render(run.output.has_colour()),
        (TextOrJson::Text, None) => SOLVABLE.into(),
        (TextOrJson::Json, _) => {
            let answer =
                json!({ "format": 1, "status": outcome.status(), "reason": json!(reason)[0] });
            format!("{answer:#}\n")
        }
    })?;
    run.output.finish()?;
    Ok(reason.map_or(Exit::Success, |_| Exit::Failed))
}
