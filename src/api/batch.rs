//! One answer for each record of a file, or each value of a list.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use super::cases::{Cases, Record};
use super::{Error, Model, Printer, Settings, Spec, Stop, Wanted};
use crate::compile::{self, Failure, Rebinder};
use crate::control::lock;
use crate::query::distinct::{in_words, require_items_alone, symmetries};
use crate::query::{Desk, Outcome, Solver, Tally, each};
use crate::report::{self, Case, Page};
use crate::search;
use crate::source::Diagnostic;

/// An answer that grows past this many bytes is passed on before it is whole.
const LARGEST_PARCEL: usize = 1 << 20;

/// A spec whose params take each record of a file, or each value of a list, in turn, as under `--each`.
///
/// It is an iterator of the records' models, which compile again only what the param changes.
/// [`solve`](Self::solve) and [`tally`](Self::tally) are much faster on small records: they share
/// the engine's tables and use every thread.
///
/// ```
/// use coverc::{Example, Format, MemoryFiles, Printer, Settings, Spec};
///
/// let files = MemoryFiles::new().file("sizes.txt", "4\n5\n6\n");
/// let spec = Spec::from_text(Example::named("queens")?.text()).files(files);
/// let settings = Settings::new();
/// for (model, count) in spec.each("n", "sizes.txt", &settings)?.zip([2, 10, 4]) {
///     assert_eq!(model?.count(&settings)?.to_u64(), Some(count));
/// }
///
/// let mut counts = Vec::new();
/// let printer = Printer::new(Format::Text, &mut counts);
/// let batch = spec.each("n", "sizes.txt", &settings)?;
/// assert_eq!(batch.tally(&settings, printer, &mut |error| panic!("{error}"))?.records, 3);
/// assert_eq!(counts, b"2\n10\n4\n");
/// # Ok::<(), coverc::Error>(())
/// ```
pub struct Batch {
    rebinder: Rebinder,
    records: Cases,
    first: Option<Model>,
    taken: u64,
    is_distinct: bool,
    /// Those that it was opened with.
    settings: Settings,
}

/// What became of the records of a [`Batch`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BatchSummary {
    /// How many have an answer, or a word in place of one.
    pub records: u64,
    /// How many of those were asked for a solution, and have none.
    pub unsolvable: u64,
    /// How many have a mistake.
    pub mistaken: u64,
    /// What cut the last answer short, if the rest were not tried.
    pub stop: Option<Stop>,
}

impl Spec {
    /// Opens a file of records for the param. Where no file has that name, it is a list
    /// expression such as `1..8`. It fails on any mistake that no record can mend.
    pub fn each(
        &self,
        param: &str,
        records: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Batch, Error> {
        self.each_combination([(param, records)], settings)
    }

    /// The same for several params: every combination of their values, the last varying fastest.
    ///
    /// ```
    /// # use coverc::{Settings, Spec};
    /// let spec = Spec::from_text("param a = 0\nparam b = 0\nitem x\noption o[k] for k in 1..a * b { x }");
    /// let settings = Settings::new();
    /// let batch = spec.each_combination([("a", "1..2"), ("b", "[3, 5]")], &settings)?;
    /// assert!(batch.map(|model| model.unwrap().options().len()).eq([3, 5, 6, 10]));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn each_combination<'a>(
        &self,
        params: impl IntoIterator<Item = (&'a str, impl AsRef<Path>)>,
        settings: &Settings,
    ) -> Result<Batch, Error> {
        let sweeps = params.into_iter();
        let sweeps = Vec::from_iter(sweeps.map(|(param, own)| (param.into(), own.as_ref().into())));
        let inputs = self.inputs_under(&settings.start(None).control);
        let opened = self
            .parse(&inputs)
            .and_then(|spec| Cases::open(&spec, &inputs, &sweeps));
        let opened = opened.inspect_err(|failure| settings.pass_on_notes(Err(failure)));
        let (mut rebinder, mut records) = opened.map_err(Error::of)?;
        // The first record is compiled here, so that all threads share its matrix.
        let first = records.peek().and_then(|record| {
            let bind = || {
                record
                    .bind(&mut rebinder, 1, &records.labels, settings)
                    .ok()
                    .cloned()
            };
            compile::on_deep_stack(bind)
        });
        Ok(Batch {
            rebinder,
            records,
            first: first.map(Model::new),
            taken: 0,
            is_distinct: false,
            settings: settings.clone(),
        })
    }
}

impl Iterator for Batch {
    type Item = Result<Model, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.records.next()?;
        self.taken += 1;
        let bound = compile::on_deep_stack(|| {
            let labels = &self.records.labels;
            record
                .bind(&mut self.rebinder, self.taken, labels, &self.settings)
                .cloned()
        });
        Some(bound.map(Model::new).map_err(Error::of))
    }
}

impl Batch {
    /// The model of the first record, unless that has a mistake. It has the spec's warnings.
    pub fn first(&self) -> Option<&Model> {
        self.first.as_ref()
    }

    /// Writes the solutions of each record that is left, in order. A record with a mistake gets
    /// a word in place of its answer, and its error goes to `complain`.
    pub fn solve(
        self,
        wanted: Wanted,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        self.answer(Question::Solve(wanted), settings, printer, complain)
    }

    /// The same for counts.
    pub fn tally(
        self,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        printer.expect_count()?;
        self.answer(Question::Count, settings, printer, complain)
    }

    /// As [`solve`](Self::solve), with one solution of each [class](crate::Distinct). The number of
    /// each record's symmetries is a [note](Settings::on_note).
    pub fn solve_distinct(
        self,
        wanted: Wanted,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        self.distinct()?.solve(wanted, settings, printer, complain)
    }

    /// The same for counts of classes.
    pub fn tally_distinct(
        self,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        self.distinct()?.tally(settings, printer, complain)
    }

    fn distinct(mut self) -> Result<Self, Error> {
        if let Some(model) = self.first.as_ref().map(|first| &first.0) {
            require_items_alone(model).map_err(|refusal| Error::at(refusal, &model.sources))?;
        }
        self.is_distinct = true;
        Ok(self)
    }

    /// As [`solve`](Self::solve), for which options are possible.
    pub fn possible(
        self,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        self.answer(Question::Possible, settings, printer, complain)
    }

    /// The same for clues.
    pub fn clues(
        self,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        self.answer(Question::Clues, settings, printer, complain)
    }

    /// The same for each puzzle without its answer, as [`Printer::blank`] draws it.
    pub fn blank(
        self,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        report::expect_pictures(printer.format).map_err(Error::of)?;
        self.answer(Question::Blank, settings, printer, complain)
    }

    fn answer(
        self,
        question: Question,
        settings: &Settings,
        printer: Printer,
        complain: &mut (dyn FnMut(Error) + Send),
    ) -> Result<BatchSummary, Error> {
        let mut layout = self.layout(question, &printer);
        let mut page = Page::default();
        match question {
            Question::Solve(_) | Question::Clues => layout.start_solutions(&mut page),
            Question::Possible => layout.start_possible(self.first().map(|it| &*it.0), &mut page),
            Question::Count => layout.start_counts(&mut page),
            Question::Blank => {}
        }
        let call = settings.start(None);
        let each_thread = search::Settings {
            threads: 1,
            cache_bytes: call.cache_bytes / call.threads,
            ..call.unwatched()
        };
        let template = Mutex::new(self.rebinder);
        let answerer = || {
            let mut answerer = Answerer {
                rebinder: lock(&template).clone(),
                solver: Solver::for_batches(),
                printer: report::Printer::new(layout.clone()),
                labels: &layout.params,
                settings,
                search: &each_thread,
                question,
                is_distinct: self.is_distinct,
            };
            move |number, record, desk: &mut Desk<Parcel>| {
                answerer.answer(self.taken + number, record, desk)
            }
        };
        let mut summary = BatchSummary::default();
        let mut deliver = |parcel: Parcel, is_pause: bool| -> Result<(), Error> {
            summary.add(parcel.summary);
            call.control.progress().solutions = summary.records as f64;
            parcel.notes.iter().for_each(|note| settings.note(note));
            parcel.errors.into_iter().for_each(&mut *complain);
            page.gather(parcel.page).map_err(Error::of)?;
            printer.out.write_all(page.text.as_bytes())?;
            page.text.clear();
            if is_pause {
                printer.out.flush()?;
            }
            Ok(())
        };
        let mut delivered = Ok(());
        each(self.records, &call, answerer, &mut |parcel, is_pause| {
            delivered = deliver(parcel, is_pause);
            match delivered {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        delivered?;
        let searched = each_thread.control.progress().clone();
        call.control.progress().engine = searched.engine;
        call.control.progress().nodes = searched.nodes;
        printer
            .out
            .write_all(&page.into_bytes().map_err(Error::of)?)?;
        Ok(summary)
    }

    fn layout(&self, question: Question, printer: &Printer) -> report::Layout {
        let several = matches!(question, Question::Solve(wanted) if wanted.is_several());
        let mut layout = printer.layout(self.first.as_ref().map(|model| &*model.0), several);
        layout.batch = true;
        layout.params = self.records.labels.clone();
        if layout.format.is_table() && !layout.has_fields {
            layout.columns = self.rebinder.var_names(self.first().map(|it| &*it.0));
        }
        layout
    }
}

impl BatchSummary {
    fn note(&mut self, outcome: &Outcome) {
        self.unsolvable += u64::from(outcome.found == 0 && outcome.stop.is_none());
        self.stop = outcome.stop;
    }

    fn add(&mut self, later: Self) {
        self.records += later.records;
        self.unsolvable += later.unsolvable;
        self.mistaken += later.mistaken;
        self.stop = self.stop.or(later.stop);
    }
}

#[derive(Clone, Copy)]
enum Question {
    Solve(Wanted),
    Count,
    Possible,
    Clues,
    Blank,
}

/// The answers to a run of records.
#[derive(Default)]
struct Parcel {
    page: Page,
    notes: Vec<String>,
    errors: Vec<Error>,
    summary: BatchSummary,
}

/// One thread's share of the work.
struct Answerer<'a> {
    rebinder: Rebinder,
    solver: Solver,
    printer: report::Printer,
    labels: &'a [String],
    settings: &'a Settings,
    search: &'a search::Settings,
    question: Question,
    is_distinct: bool,
}

impl Answerer<'_> {
    fn answer(&mut self, number: u64, record: Record, desk: &mut Desk<Parcel>) -> ControlFlow<()> {
        self.printer.turn_to(Case {
            record: number,
            values: record.values.clone(),
            ..Case::FIRST
        });
        desk.parcel.summary.records += 1;
        if let Err(failure) = self.try_answer(number, record, desk) {
            self.stand_in(failure, &mut desk.parcel);
        }
        match desk.parcel.summary.stop {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    }

    fn try_answer(
        &mut self,
        number: u64,
        record: Record,
        desk: &mut Desk<Parcel>,
    ) -> Result<(), Failure> {
        self.search.control.check().map_err(Diagnostic::from)?;
        let model = record.bind(&mut self.rebinder, number, self.labels, self.settings)?;
        if self.is_distinct {
            let found = symmetries(model, &self.search.control);
            let found = found.map_err(|error| Failure::new(error, &model.sources))?;
            let order = found.order();
            let note = format!("record {number} is up to {}", in_words(&order));
            desk.parcel.notes.push(note);
            self.printer.note_symmetries(Some(order));
            self.solver = Solver::up_to(Some(found.into()));
        }
        let Parcel { page, summary, .. } = &mut desk.parcel;
        let wanted = match self.question {
            Question::Solve(wanted) => wanted,
            Question::Count => {
                let tally = self.solver.count(&model.problem, self.search);
                self.printer.count(Some(model), &tally, page);
                summary.stop = tally.count.err();
                return Ok(());
            }
            Question::Blank => return self.printer.blank(model, page),
            Question::Possible => {
                let possible = self.solver.possible(model, self.search)?;
                summary.note(&possible.outcome);
                return self.printer.possible(Some(model), &possible, page);
            }
            Question::Clues => {
                let clues = self.solver.clues(model, self.search)?;
                summary.note(&clues.outcome);
                return self.printer.clues(Some(model), &clues, page);
            }
        };
        let mut printed = Ok(());
        let outcome = self
            .solver
            .answer(model, self.search, wanted, &mut |found| {
                let page = &mut desk.parcel.page;
                printed = self.printer.solution(model, &found, page);
                match printed {
                    Ok(()) if page.text.len() > LARGEST_PARCEL => desk.deliver_now(),
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                }
            })?;
        printed?;
        let Parcel { page, summary, .. } = &mut desk.parcel;
        self.printer.end(Some(model), &outcome, page);
        match (outcome.found, outcome.stop) {
            // The best cover that the limits allow is an answer.
            (1, Some(Stop::Timeout | Stop::Memory)) if !wanted.is_several() => {}
            _ => summary.note(&outcome),
        }
        Ok(())
    }

    /// Writes a word in place of an answer, so that answers and records stay in step.
    fn stand_in(&mut self, mut failure: Failure, parcel: &mut Parcel) {
        let page = &mut parcel.page;
        let message = &failure.diagnostics[0].message;
        match (failure.stop(), self.question) {
            (Some(stop), Question::Count) => {
                self.printer.count(None, &Tally::new(Err(stop), None), page)
            }
            (Some(stop), _) => self.printer.end(None, &Outcome::empty(Some(stop)), page),
            (None, Question::Count) => self.printer.count_error(message, page),
            (None, _) => self.printer.error(message, page),
        }
        parcel.summary.stop = failure.stop();
        failure.diagnostics.retain(|error| error.stop.is_none());
        if !failure.diagnostics.is_empty() {
            parcel.summary.mistaken += 1;
            parcel.errors.push(Error::of(failure));
        }
    }
}
