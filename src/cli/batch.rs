//! `--each`: one answer for each record of a file.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use super::args::QueryArgs;
use super::input::{STDIN_NAME, claim_stdin};
use super::run::Run;
use super::{Abort, Activity, Exit, solve, terminal};
use crate::compile::{Failure, Inputs, Rebinder};
use crate::control::lock;
use crate::data::{RecordKind, Records};
use crate::model::Model;
use crate::query::{Desk, Feed, Outcome, Solver, Tally, Wanted, each};
use crate::report::{Format, Layout, Page, Printer};
use crate::search::Settings;
use crate::source::{Diagnostic, SourceFile, grouped, unreadable};

/// An answer that grows past this is passed on before it is whole.
const LARGEST_PARCEL: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Question {
    Solve(Wanted),
    Count,
}

impl Feed for Records {
    fn is_ready(&mut self) -> bool {
        Records::is_ready(self)
    }
}

pub fn open_records(
    (param, path): &(String, String),
    kind: RecordKind,
    inputs: &Inputs,
) -> Result<Records, Diagnostic> {
    if path == "-" {
        return Records::new(
            STDIN_NAME,
            param,
            claim_stdin()?,
            kind,
            inputs.encoding,
            &inputs.limits,
        );
    }
    let file = File::open(path).map_err(|error| unreadable(Path::new(path), &error))?;
    Records::new(path, param, file, kind, inputs.encoding, &inputs.limits)
}

pub fn no_records(path: &str) -> Diagnostic {
    Diagnostic::error(
        "no-records",
        format!(
            "there is no record in {}",
            if path == "-" { STDIN_NAME } else { path }
        ),
    )
    .help("give one a line, or for a grid a block of rows")
}

/// Compiles the spec for one record. Its errors say which record that is.
pub fn bind(
    rebinder: &mut Rebinder,
    number: u64,
    record: Result<SourceFile, Diagnostic>,
) -> Result<&Model, Failure> {
    let (name, line) = record
        .as_ref()
        .map_or((None, 0), |file| (Some(file.name.clone()), file.first_line));
    record
        .map_err(Failure::from)
        .and_then(|record| rebinder.bind(record))
        .map_err(|mut failure| {
            let place = name.map_or(String::new(), |name| format!(", at line {line} of {name}"));
            failure
                .diagnostics
                .iter_mut()
                .for_each(|error| error.notes.push(format!("in record {number}{place}")));
            failure
        })
}

/// The answers to a run of records.
#[derive(Default)]
struct Parcel {
    page: Page,
    messages: String,
    exit: Exit,
    records: u64,
}

struct Answerer<'a> {
    rebinder: Rebinder,
    solver: Solver,
    printer: Printer,
    settings: &'a Settings,
    question: Question,
}

pub fn run(
    mut run: Run,
    args: &QueryArgs,
    each_arg: &(String, String),
    question: Question,
) -> Result<Exit, Abort> {
    let inputs = args.inputs(&run.watch)?;
    let mut rebinder = Rebinder::new(args.path.spec(&inputs, &run.watch)?, &inputs, &each_arg.0)?;
    let mut records = open_records(each_arg, rebinder.kind, &inputs)?;
    // The first record is compiled here, so that all threads share its matrix.
    let first = records
        .peek()
        .cloned()
        .ok_or_else(|| no_records(&each_arg.1))?;
    let model = bind(&mut rebinder, 1, first).ok();
    model
        .iter()
        .flat_map(|model| {
            model
                .warnings
                .iter()
                .map(|warning| (warning, &model.sources))
        })
        .for_each(|(warning, sources)| terminal::report(warning, sources));
    model.iter().for_each(|model| run.stats.compiled(model));
    let several = matches!(question, Question::Solve(wanted) if wanted.is_several());
    let layout = Layout {
        batch: true,
        ..run.layout(model, several)
    };
    let layout = Layout {
        columns: if run.format == Format::Csv && model.is_none() {
            rebinder.var_names()
        } else {
            layout.columns
        },
        ..layout
    };
    run.output.print(&match question {
        Question::Solve(_) => layout.heading(),
        Question::Count => layout.count_heading().into(),
    })?;
    run.watch.show(Activity::Counting("records"));
    run.output.keep_fresh();
    let all = args.search.settings(&run.watch);
    let settings = Settings {
        threads: 1,
        cache_bytes: all.cache_bytes / all.threads,
        ..all.unwatched()
    };
    let template = Mutex::new(rebinder);
    let answerer = || {
        let rebinder = lock(&template).clone();
        let mut answerer = Answerer {
            rebinder,
            solver: Solver::for_batches(),
            printer: Printer::new(layout.clone()),
            settings: &settings,
            question,
        };
        move |number, record, desk: &mut Desk<Parcel>| answerer.answer(number, record, desk)
    };
    let (mut whole, mut written) = (Parcel::default(), Ok(()));
    each(
        records,
        all.threads,
        answerer,
        &mut |mut parcel: Parcel, is_pause| {
            (whole.exit, whole.records) =
                (whole.exit.max(parcel.exit), whole.records + parcel.records);
            all.control.progress().solutions = whole.records as f64;
            if !parcel.messages.is_empty() {
                terminal::print(&parcel.messages);
            }
            written = whole
                .page
                .gather(&mut parcel.page)
                .map_err(Abort::from)
                .and_then(|()| Ok(run.output.print(&parcel.page.text)?));
            if is_pause && written.is_ok() {
                written = run.output.flush();
            }
            if written.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        },
    );
    written?;
    run.watch.finish();
    run.output.print(&whole.page.into_text())?;
    match all.control.check() {
        Err(stop) if whole.exit >= Exit::Limit => {
            run.output.finish_partial()?;
            terminal::report(
                &Diagnostic::from(stop).note(format!(
                    "the answers end at record {}",
                    grouped(whole.records)
                )),
                &Default::default(),
            );
        }
        _ => run.output.finish()?,
    }
    run.stats.runs_with(&all);
    run.stats.add("records", grouped(whole.records));
    run.stats.searched(&settings.control);
    run.stats.print("answer");
    Ok(whole.exit)
}

impl Answerer<'_> {
    fn answer(
        &mut self,
        number: u64,
        record: Result<SourceFile, Diagnostic>,
        desk: &mut Desk<Parcel>,
    ) -> ControlFlow<()> {
        self.printer.turn_to(number);
        desk.parcel.records += 1;
        let exit = self
            .try_answer(number, record, desk)
            .unwrap_or_else(|failure| {
                let (exit, page) = (Exit::of_failure(&failure), &mut desk.parcel.page);
                match (failure.diagnostics[0].stop, self.question) {
                    (Some(stop), Question::Solve(_)) => {
                        self.printer.end(None, &Outcome::empty(Some(stop)), page)
                    }
                    (Some(stop), Question::Count) => {
                        self.printer.count(None, &Tally::new(Err(stop), None), page)
                    }
                    (None, Question::Solve(_)) => {
                        self.printer.error(&failure.diagnostics[0].message, page)
                    }
                    (None, Question::Count) => self
                        .printer
                        .count_error(&failure.diagnostics[0].message, page),
                }
                let errors = failure
                    .diagnostics
                    .iter()
                    .filter(|error| error.stop.is_none());
                desk.parcel
                    .messages
                    .extend(errors.map(|error| terminal::render(error, &failure.sources)));
                exit
            });
        desk.parcel.exit = desk.parcel.exit.max(exit);
        if exit >= Exit::Limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn try_answer(
        &mut self,
        number: u64,
        record: Result<SourceFile, Diagnostic>,
        desk: &mut Desk<Parcel>,
    ) -> Result<Exit, Failure> {
        self.settings.control.check().map_err(Diagnostic::from)?;
        let model = bind(&mut self.rebinder, number, record)?;
        let Question::Solve(wanted) = self.question else {
            let tally = self.solver.count(&model.problem, self.settings);
            self.printer
                .count(Some(model), &tally, &mut desk.parcel.page);
            return Ok(tally.count.map_or_else(Exit::from, |_| Exit::Success));
        };
        let mut printed = Ok(());
        let outcome = self.solver.solve(
            &model.problem,
            self.settings,
            wanted,
            &mut |verdict, cover| {
                printed = self
                    .printer
                    .solution(model, verdict, cover, &mut desk.parcel.page);
                match printed {
                    Ok(()) if desk.parcel.page.text.len() > LARGEST_PARCEL => desk.deliver_now(),
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            },
        )?;
        printed?;
        self.printer
            .end(Some(model), &outcome, &mut desk.parcel.page);
        Ok(solve::exit(&outcome, wanted.is_several()))
    }
}
