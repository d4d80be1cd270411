//! `coverc check`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use coverc::{Check, CheckFormat, CheckReport, CheckStatus, Checked, Error};

use super::args::{LimitArgs, SearchArgs};
use super::choices::CHECK_FORMATS;
use super::exit::is_closed_pipe;
use super::input::SpecArgs;
use super::{Activity, Exit, Output, discover, files, output, terminal, units};

#[derive(Args)]
pub struct CheckArgs {
    /// Specs, Markdown files with `cover` fences, folders of either, or `-` for stdin
    #[arg(value_name = "PATH", default_value = ".", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Fail on any warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    spec: SpecArgs,
    /// Judge the claims with the param NAME as each record of FILE (`-` is stdin) or value of LIST
    #[arg(long, value_name = "NAME=FILE|LIST", value_parser = units::assignment, help_heading = "Input")]
    each: Vec<(String, String)>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How to write the results
    #[arg(long, default_value = "text", value_parser = CHECK_FORMATS.parser(), help_heading = "Output")]
    format: CheckFormat,
    /// Write to FILE, which is replaced only once the new one is whole
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    output: Option<PathBuf>,
}

pub fn run(args: &CheckArgs) -> Result<Exit, Error> {
    let mut watch = args.limits.watch();
    watch.allow_time_to_save();
    let path = args.output.as_deref();
    output::refuse_binary_ending(path, "see `--format` for the formats of a report")?;
    let output = Output::open("-o", path)?;
    let check = args.check()?;
    files::spare_inputs()?;

    watch.show(match terminal::is_typed_at() {
        true => Activity::Reading,
        false => Activity::Counting("checks"),
    });
    if !terminal::can_show_progress() {
        watch.ignore_progress();
    }
    let mut report = CheckReport::new(args.format).colour(output.has_colour());
    let mut exit = Exit::Success;
    check.run(&args.search.apply(watch.searching()), &mut |checked| {
        exit = exit.max(match checked.status() {
            CheckStatus::Failed => Exit::Failed,
            CheckStatus::Error => Exit::BadInput,
            CheckStatus::Undecided(stop) => stop.into(),
            _ => Exit::Success,
        });
        args.log(&checked, &output);
        report.add(checked);
    })?;

    watch.finish();
    let printed = output.print(&report.render()).map_err(Error::from);
    match printed.and_then(|()| output.finish()) {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ => Ok(exit),
    }
}

impl CheckArgs {
    fn check(&self) -> Result<Check, Error> {
        let template = self.spec.template()?;
        let mut specs = Vec::new();
        for named in indexmap::IndexSet::<_>::from_iter(&self.paths) {
            for path in discover::specs_at(named)? {
                specs.push(template.clone().with_path(files::input(path)?));
            }
        }
        let mut check = Check::new(specs).deny_warnings(self.deny_warnings);
        for (param, path) in &self.each {
            let path = files::input(path)?;
            // Several specs may have the param, and each needs all the records.
            if files::is_stdin(&path)
                && (self.paths.len() > 1 || self.paths[0].extension() != Some("cover".as_ref()))
            {
                files::keep_copy_of_stdin();
            }
            check = check.each(param, path);
        }
        Ok(check)
    }

    /// Shows a result as it comes, where people are watching.
    fn log(&self, checked: &Checked, output: &Output) {
        let is_text = self.format == CheckFormat::Text;
        if let Some(line) = checked.log_line(output.has_colour()).filter(|_| is_text) {
            // A reader that has gone does not change the verdict.
            let _ = output.print(&line).map(|()| output.pass_on());
        }
        if let Some(failure) = checked
            .failure()
            .filter(|_| is_text || self.output.is_some())
        {
            terminal::report(failure);
        }
    }
}
