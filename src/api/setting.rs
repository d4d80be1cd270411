//! For those who set puzzles: which options are possible, and clues that leave one solution.

use std::time::Duration;

use super::{Choice, Error, Format, Model, Outcome, Printer, Settings, Solution, Stop};
use crate::query::{self, Solver};
use crate::report::{self, Page};
use crate::search::setting::Presence;

impl Model {
    /// Which options are in every solution, in some, and in none. It takes at most one search for
    /// each option, however many solutions there are. A run that is stopped is no error.
    pub fn possible(&self, settings: &Settings) -> Result<Possible, Error> {
        let call = settings.start(Some(self));
        let started = call.control.now();
        let inner = Solver::default().possible(&self.0, &call);
        let inner = inner.map_err(Error::of)?;
        let outcome = self.outcome(inner.outcome, call.control.now().saturating_sub(started));
        Ok(Possible { outcome, inner })
    }

    /// Givens that leave exactly one solution, none of which can be dropped. They are taken from
    /// the model's own, and from a random solution if those leave several. The seed varies them.
    /// A run that is stopped is no error.
    pub fn clues(&self, settings: &Settings) -> Result<Clues, Error> {
        let call = settings.start(Some(self));
        let started = call.control.now();
        let inner = Solver::default().clues(&self.0, &call);
        let inner = inner.map_err(Error::of)?;
        let outcome = self.outcome(inner.outcome, call.control.now().saturating_sub(started));
        Ok(Clues { outcome, inner })
    }

    fn outcome(&self, inner: query::Outcome, time_searched: Duration) -> Outcome {
        Outcome {
            time_searched,
            ..Outcome::new(self, inner, false)
        }
    }
}

/// What [`Model::possible`] found. Each option is in one of its four lists, which are in the order
/// of declaration.
///
/// ```
/// use coverc::{Settings, Spec};
///
/// let model = Spec::from_path("specs/queens.cover").param("n", 4).compile()?;
/// let possible = model.possible(&Settings::new())?;
/// assert_eq!((possible.always().len(), possible.sometimes().len()), (0, 8));
/// assert_eq!(possible.never()[0].to_string(), "queen[1,1]");
/// assert!(possible.undecided().is_empty());
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Possible {
    outcome: Outcome,
    inner: query::Possible,
}

impl Possible {
    /// How the run ended. After a stop the status is [`Unknown`](crate::Status::Unknown).
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The options that every solution has. Empty if there is no solution.
    pub fn always(&self) -> Vec<Choice> {
        self.options(Presence::Always)
    }

    /// Those that some solutions have and others lack.
    pub fn sometimes(&self) -> Vec<Choice> {
        self.options(Presence::Sometimes)
    }

    /// Those that no solution has.
    pub fn never(&self) -> Vec<Choice> {
        self.options(Presence::Never)
    }

    /// Empty unless the run was stopped.
    pub fn undecided(&self) -> Vec<Choice> {
        self.options(Presence::Undecided)
    }

    /// What `coverc possible` would write.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        Printer::new(format, &mut bytes).possible(self)?;
        Ok(bytes)
    }

    fn options(&self, presence: Presence) -> Vec<Choice> {
        choices(&self.outcome, &mut self.inner.options(presence))
    }
}

/// What [`Model::clues`] found.
///
/// ```
/// use coverc::{Format, Settings, Spec};
///
/// let sudoku = Spec::from_path("specs/sudoku.cover");
/// let blank = sudoku.clone().param("puzzle", ".".repeat(81)).compile()?;
/// let clues = blank.clues(&Settings::new().seed(7))?;
/// assert!(clues.is_minimal() && clues.options().len() >= 17);
///
/// let line = String::from_utf8(clues.render(Format::Line)?).unwrap();
/// let puzzle = sudoku.param("puzzle", line.trim()).compile()?;
/// assert_eq!(puzzle.count(&Settings::new())?.to_u64(), Some(1));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clues {
    outcome: Outcome,
    inner: query::Clues,
}

impl Clues {
    /// How the run ended. The status is [`Feasible`](crate::Status::Feasible) if it was stopped with
    /// clues that leave one solution, but before each was shown to be needed.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The clues, in the order of their declaration.
    pub fn options(&self) -> Vec<Choice> {
        choices(&self.outcome, &mut self.inner.options.iter().copied())
    }

    /// The one solution that they leave. `None` if there is none, or the run was stopped too soon.
    pub fn solution(&self) -> Option<Solution> {
        let (model, found) = self
            .outcome
            .model
            .as_ref()
            .zip(self.inner.solution.clone())?;
        Some(Solution::new(model, found, false))
    }

    /// Whether they leave one solution, and each is shown to be needed for that.
    pub fn is_minimal(&self) -> bool {
        self.inner.solution.is_some() && self.outcome.stop().is_none()
    }

    /// What `coverc clues` would write.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        Printer::new(format, &mut bytes).clues(self)?;
        Ok(bytes)
    }
}

fn choices(outcome: &Outcome, options: &mut dyn Iterator<Item = u32>) -> Vec<Choice> {
    let choice = |option| Some(Choice::new(&outcome.model.as_ref()?.0, option));
    options.filter_map(choice).collect()
}

/// For a run that was stopped before its search began.
impl From<Stop> for Possible {
    fn from(stop: Stop) -> Self {
        let outcome = Outcome::from(stop);
        let inner = query::Possible::empty(outcome.inner, 0);
        Self { outcome, inner }
    }
}

/// For a run that was stopped before its search began.
impl From<Stop> for Clues {
    fn from(stop: Stop) -> Self {
        let outcome = Outcome::from(stop);
        let inner = query::Clues::empty(outcome.inner);
        Self { outcome, inner }
    }
}

impl Printer<'_> {
    /// Writes which options are possible. A picture shows each cell's candidates.
    pub fn possible(self, possible: &Possible) -> Result<(), Error> {
        let model = possible.outcome.model.as_ref().map(|model| &*model.0);
        let mut layout = self.layout(model, false);
        let mut page = Page::default();
        if possible.outcome.found() > 0 {
            layout.start_possible(model, &mut page);
        }
        let written = report::Printer::new(layout).possible(model, &possible.inner, &mut page);
        written.map_err(Error::of)?;
        self.write_page(page)
    }

    /// Writes the clues alone. Only JSON has their solution too.
    pub fn clues(self, clues: &Clues) -> Result<(), Error> {
        let model = clues.outcome.model.as_ref().map(|model| &*model.0);
        let layout = self.layout(model, false);
        let mut page = Page::default();
        if clues.outcome.found() > 0 {
            layout.start_solutions(&mut page);
        }
        let written = report::Printer::new(layout).clues(model, &clues.inner, &mut page);
        written.map_err(Error::of)?;
        self.write_page(page)
    }

    fn write_page(self, page: Page) -> Result<(), Error> {
        Ok(self.out.write_all(&page.into_bytes().map_err(Error::of)?)?)
    }
}
