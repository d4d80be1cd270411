//! `coverc check`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::{Args, ValueHint};

use super::args::{LimitArgs, SearchArgs};
use super::input::{SpecArgs, read_stdin};
use super::run::spare_inputs;
use super::{Abort, Activity, Exit, Output, batch, terminal, units};
use crate::check::formats::{self, Format, Summary};
use crate::check::{self, Finding, Judge, Outcome, Target};
use crate::compile::{Failure, Inputs, Rebinder, Spec};
use crate::control::lock;
use crate::query::{Desk, Feed, each};
use crate::search::Settings;
use crate::source::Diagnostic;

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
    /// Judge the claims for each record of FILE (`-` is stdin), as the value of the param NAME
    #[arg(long, value_name = "NAME=FILE", value_parser = units::assignment, help_heading = "Input")]
    each: Option<(String, String)>,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// How to write the results
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
    /// Write to FILE, which is replaced only once the new one is whole
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    output: Option<PathBuf>,
}

struct Parsed {
    file: Arc<str>,
    spec: Result<Spec, Failure>,
}

impl<T: Send> Feed for std::vec::IntoIter<T> {
    fn is_ready(&mut self) -> bool {
        true
    }
}

/// Takes findings as they come.
struct Tally<'a> {
    args: &'a CheckArgs,
    output: &'a Output,
    settings: &'a Settings,
    kept: Vec<Finding>,
    summary: Summary,
    exit: Exit,
}

impl Tally<'_> {
    fn take(&mut self, findings: Vec<Finding>) -> ControlFlow<()> {
        for finding in findings {
            self.summary.add(finding.outcome);
            self.exit = self.exit.max(match finding.outcome {
                Outcome::Failed => Exit::Failed,
                Outcome::Error => Exit::BadInput,
                Outcome::Undecided(stop) => stop.into(),
                _ => Exit::Success,
            });
            self.settings.control.progress().solutions += 1.0;
            // Of a long batch, people see only the records that went wrong.
            if self.args.format == Format::Text
                && finding.record.is_some()
                && !finding.outcome.is_bad()
            {
                continue;
            }
            if self.args.format == Format::Text {
                // A reader that has gone does not change the verdict.
                let _ = self
                    .output
                    .print(&formats::text::line(&finding, self.output.has_colour()))
                    .map(|()| self.output.flush());
            }
            if self.args.format == Format::Text || self.args.output.is_some() {
                finding.reports.iter().for_each(|report| {
                    terminal::print(&format!(
                        "{}\n",
                        report.render(terminal::stderr_has_colour())
                    ))
                });
            }
            self.kept.push(finding);
        }
        ControlFlow::Continue(())
    }
}

pub fn run(args: &CheckArgs) -> Result<Exit, Abort> {
    let watch = args.limits.watch();
    watch.allow_time_to_save();
    let inputs = args.spec.inputs(&watch)?;
    spare_inputs(
        args.output.as_deref(),
        &inputs,
        args.paths.iter().map(PathBuf::as_path),
    )?;
    let output = Output::open(args.output.as_deref())?;
    let mut targets = Vec::new();
    for path in indexmap::IndexSet::<&PathBuf>::from_iter(&args.paths) {
        match path == "-" {
            true => targets.push(Target::Text(
                read_stdin(inputs.limits.source_bytes, &inputs.access, &watch)?,
                PathBuf::new(),
            )),
            false => targets.extend(check::discover(path, &inputs)),
        }
    }
    if targets.is_empty() {
        return Err(Diagnostic::error("no-specs", "there is no spec to check").help("give `.cover` files, Markdown with `cover` fences, or folders that hold them and that git does not ignore").into());
    }
    let specs = Vec::from_iter(targets.iter().map(|target| Parsed {
        file: target.name(),
        spec: target.open(&inputs),
    }));
    refuse_unknown_params(args, &specs)?;
    watch.show(Activity::Counting("checks"));
    let all = args.search.settings(&watch);
    let mut tally = Tally {
        args,
        output: &output,
        settings: &all,
        kept: Vec::new(),
        summary: Summary::default(),
        exit: Exit::Success,
    };
    let threads = if args.each.is_some() {
        1
    } else {
        (2 * all.threads).div_ceil(specs.len()).min(all.threads)
    };
    let settings = Settings {
        threads,
        cache_bytes: all.cache_bytes / all.threads.min(specs.len()),
        ..all.unwatched()
    };
    let has_records = |parsed: &Parsed| {
        args.each
            .as_ref()
            .zip(parsed.spec.as_ref().ok())
            .is_some_and(|((name, _), spec)| spec.has_param(name))
    };
    let (batched, plain): (Vec<_>, Vec<_>) = specs.into_iter().partition(has_records);
    let check_spec = |_, parsed: Parsed, desk: &mut Desk<Vec<Finding>>| {
        desk.parcel.extend(
            match parsed
                .spec
                .and_then(|spec| spec.compile(&own_inputs(&spec, &inputs)))
            {
                Ok(model) => [
                    check::warnings(&parsed.file, &model, args.deny_warnings),
                    check::claims(
                        &parsed.file,
                        &model,
                        &mut Judge::default(),
                        &settings,
                        |_| true,
                    ),
                ]
                .concat(),
                Err(failure) => vec![Finding::of_failure(&parsed.file, "compile", failure)],
            },
        );
        ControlFlow::Continue(())
    };
    each(
        plain.into_iter(),
        all.threads,
        || check_spec,
        &mut |findings, _| tally.take(findings),
    );
    for (Parsed { file, spec }, records) in batched.into_iter().zip(args.each.iter().cycle()) {
        if let Err(failure) = spec.and_then(|spec| {
            check_records(
                &file,
                &spec,
                &own_inputs(&spec, &inputs),
                records,
                &settings,
                &mut tally,
            )
        }) {
            let _ = tally.take(vec![Finding::of_failure(&file, "compile", failure)]);
        }
    }
    watch.finish();
    let (exit, report) = (
        tally.exit,
        formats::write(
            args.format,
            &tally.kept,
            &tally.summary,
            output.has_colour(),
        ),
    );
    match output
        .print(&report)
        .map_err(Abort::from)
        .and_then(|()| output.finish())
    {
        Ok(()) | Err(Abort::ClosedPipe) => Ok(exit),
        Err(abort) => Err(abort),
    }
}

/// A param applies to the specs that have it, and some spec must.
fn refuse_unknown_params(args: &CheckArgs, specs: &[Parsed]) -> Result<(), Diagnostic> {
    for (name, _) in args.spec.defines.iter().chain(&args.each) {
        let refusals = specs.iter().map(|parsed| {
            parsed
                .spec
                .as_ref()
                .ok()
                .filter(|spec| !spec.is_broken())?
                .require_param(name)
                .err()
        });
        refusals
            .collect::<Option<Vec<_>>>()
            .and_then(|mut refusals| refusals.pop())
            .map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn own_inputs(spec: &Spec, inputs: &Inputs) -> Inputs {
    Inputs {
        params: inputs
            .params
            .iter()
            .filter(|param| spec.has_param(&param.name))
            .cloned()
            .collect(),
        ..inputs.clone()
    }
}

fn check_records(
    file: &Arc<str>,
    spec: &Spec,
    inputs: &Inputs,
    source: &(String, String),
    settings: &Settings,
    tally: &mut Tally,
) -> Result<(), Failure> {
    let rebinder = Rebinder::new(spec, inputs, &source.0)?;
    let mut records = batch::open_records(source, rebinder.kind, inputs)?;
    records.peek().ok_or_else(|| batch::no_records(&source.1))?;
    let (template, deny_warnings) = (Mutex::new(rebinder), tally.args.deny_warnings);
    let checker = || {
        let (mut rebinder, mut judge) = (lock(&template).clone(), Judge::for_batches());
        move |number,
              record: Result<crate::source::SourceFile, Diagnostic>,
              desk: &mut Desk<Vec<Finding>>| {
            let place = record.as_ref().map_or(String::new(), |file| {
                format!(", at line {} of {}", file.first_line, file.name)
            });
            let mut findings = match batch::bind(&mut rebinder, number, record) {
                Err(failure) => vec![Finding::of_failure(file, "compile", failure)],
                Ok(model) => {
                    desk.parcel.extend(if number == 1 {
                        check::warnings(file, model, deny_warnings)
                    } else {
                        Vec::new()
                    });
                    // A claim that replaces the param is the same for every record.
                    let mut findings = check::claims(file, model, &mut judge, settings, |claim| {
                        number == 1 || !model.claim_replaces(claim, &source.0)
                    });
                    findings
                        .iter_mut()
                        .flat_map(|finding| &mut finding.reports)
                        .for_each(|report| report.add_note(&format!("in record {number}{place}")));
                    findings
                }
            };
            findings
                .iter_mut()
                .for_each(|finding| finding.record = Some(number));
            let is_stopped = findings
                .iter()
                .any(|finding| matches!(finding.outcome, Outcome::Undecided(_)));
            desk.parcel.extend(findings);
            if is_stopped {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    };
    each(
        records,
        tally.settings.threads,
        checker,
        &mut |findings, _| tally.take(findings),
    );
    Ok(())
}
