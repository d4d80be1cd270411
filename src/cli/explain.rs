//! `coverc explain`.

use std::time::Duration;

use clap::{Args, ValueEnum};

use super::args::{LimitArgs, SearchArgs};
use super::input::{SpecArgs, SpecPath};
use super::{Abort, Activity, Exit, Output};
use crate::check::formats::diagnostic_json;
use crate::query::explain::explain;
use crate::search::any_cover;
use crate::source::Report;

const BUDGET: Duration = Duration::from_secs(4);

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
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: &ExplainArgs) -> Result<Exit, Abort> {
    let (watch, output) = (args.limits.watch(), Output::open(None)?);
    let model = args.path.load(&args.spec.inputs(&watch)?, &watch)?;
    let settings = args.search.settings(&watch);
    watch.show(Activity::Doing("looking for a solution"));
    let reason = any_cover(&model.problem, &settings)?.is_none().then(|| {
        watch.show(Activity::Doing(
            "there is no solution; looking for the reason",
        ));
        watch.allow_time_to_save();
        let budget = args.limits.timeout.map_or(BUDGET, |timeout| {
            timeout
                .saturating_sub(watch.started.elapsed())
                .min(Duration::from_secs(1 << 30))
        });
        Report::new(explain(model, &settings, budget), &model.sources)
    });
    watch.finish();
    output.print(&match (args.format, &reason) {
        (Format::Text, Some(reason)) => reason.render(output.has_colour()),
        (Format::Text, None) => "This spec is solvable, so there is nothing to explain. `coverc solve` prints a solution.\n".into(),
        (Format::Json, _) => {
            let status = if reason.is_some() { "unsolvable" } else { "solved" };
            format!("{:#}\n", serde_json::json!({ "format": 1, "status": status, "reason": reason.as_ref().map(diagnostic_json) }))
        }
    })?;
    output.finish()?;
    Ok(if reason.is_some() {
        Exit::Failed
    } else {
        Exit::Success
    })
}
