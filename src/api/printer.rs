//! Results, written as the command line writes them.

use std::io::Write;

use super::{Error, Format, Outcome, Solution, Tally};
use crate::model::Model;
use crate::report::{self, Layout, Page};

/// Writes the answer to one question. Solutions are passed on as they come, unless the format is
/// a sheet of pictures or a workbook.
///
/// ```
/// use std::ops::ControlFlow;
/// use coverc::{Format, Printer, Settings, Spec, Wanted};
///
/// let model = Spec::from_text("item a\noption pick[k] for k in 1..2 { a }").compile()?;
/// let mut csv = Vec::new();
/// let mut printer = Printer::new(Format::Csv, &mut csv);
/// let outcome = model.search(Wanted::All, &Settings::new(), &mut |solution| {
///     printer.solution(&solution).unwrap();
///     ControlFlow::Continue(())
/// })?;
/// printer.finish(&outcome)?;
/// assert_eq!(csv, b"solution,option,k,cost\n1,pick[1],1,1\n2,pick[2],2,1\n");
/// # Ok::<(), coverc::Error>(())
/// ```
pub struct Printer<'a> {
    pub(super) format: Format,
    colour: bool,
    pub(super) out: &'a mut (dyn Write + Send),
    /// `None` before the first solution.
    started: Option<report::Printer>,
    page: Page,
}

impl<'a> Printer<'a> {
    /// Each solution reaches `out` in one write.
    pub fn new(format: Format, out: &'a mut (dyn Write + Send)) -> Self {
        Self {
            format,
            colour: false,
            out,
            started: None,
            page: Page::default(),
        }
    }

    /// Whether text gets a terminal's colours. By default it does not.
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// Writes the next solution of a search.
    pub fn solution(&mut self, solution: &Solution) -> Result<(), Error> {
        let model = &*solution.model.0;
        let printer = match &mut self.started {
            Some(printer) => printer,
            None => {
                let layout = self.layout(Some(model), solution.is_listed);
                layout.start_solutions(&mut self.page);
                self.started
                    .insert(printer_for(layout, Some(&solution.model)))
            }
        };
        printer
            .solution(model, &solution.found, &mut self.page)
            .map_err(Error::of)?;
        self.out.write_all(self.page.text.as_bytes())?;
        self.page.text.clear();
        Ok(())
    }

    /// Writes how that search ended.
    pub fn finish(mut self, outcome: &Outcome) -> Result<(), Error> {
        let model = outcome.model.as_ref().map(|model| &*model.0);
        let printer = self.started.take();
        let layout = || self.layout(None, outcome.is_list);
        let printer = printer.unwrap_or_else(|| printer_for(layout(), outcome.model.as_ref()));
        printer.end(model, &outcome.inner, &mut self.page);
        self.close()
    }

    /// Draws a puzzle without its answer: the walls, the givens, and the `show` marks that do not
    /// depend on a solution. Nothing is searched. The format must be one that has pictures.
    ///
    /// ```
    /// use coverc::{Format, Printer, Spec};
    ///
    /// let text = "item cell[0..2]
    ///     option put[c, d] for c in 0..2, d in 1..9 { cell[c] } draw d at (0, c)
    ///     given put[1, 7]";
    /// let mut line = Vec::new();
    /// Printer::new(Format::Line, &mut line).blank(&Spec::from_text(text).compile()?)?;
    /// assert_eq!(line, b".7.\n");
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn blank(mut self, model: &super::Model) -> Result<(), Error> {
        let printer = report::Printer::new(self.layout(None, false));
        printer.blank(&model.0, &mut self.page).map_err(Error::of)?;
        self.close()
    }

    /// Writes a count. Only JSON has anything to say of one that was stopped.
    pub fn tally(mut self, tally: &Tally) -> Result<(), Error> {
        self.expect_count()?;
        let model = tally.model.as_ref().map(|model| &*model.0);
        let layout = self.layout(None, false);
        if tally.inner.count.is_ok() {
            layout.start_counts(&mut self.page);
        }
        printer_for(layout, tally.model.as_ref()).count(model, &tally.inner, &mut self.page);
        self.close()
    }

    /// The error that writing a count would give, for a caller who wants it before counting.
    pub fn expect_count(&self) -> Result<(), Error> {
        if self.format != Format::Svg {
            return Ok(());
        }
        let error = Error::new("wrong-format", "a count has no picture");
        Err(error.with_help("use `--format text`, `json` or `csv`"))
    }

    pub(super) fn layout(&self, model: Option<&Model>, several: bool) -> Layout {
        let named = model.filter(|_| self.format.is_table());
        let mut columns = named.map(report::fields::names).unwrap_or_default();
        let has_fields = !columns.is_empty();
        if !has_fields {
            columns.extend(
                named
                    .into_iter()
                    .flat_map(Model::var_names)
                    .map(String::from),
            );
        }
        Layout {
            format: self.format,
            colour: self.colour,
            several,
            batch: false,
            params: Vec::new(),
            columns,
            has_fields,
        }
    }

    fn close(self) -> Result<(), Error> {
        let rest = self.page.into_bytes().map_err(Error::of)?;
        Ok(self.out.write_all(&rest)?)
    }
}

fn printer_for(layout: Layout, model: Option<&super::Model>) -> report::Printer {
    let mut printer = report::Printer::new(layout);
    printer.note_symmetries(model.and_then(super::Model::symmetry_count));
    printer
}
