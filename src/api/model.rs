//! The questions that a compiled problem answers.

use std::io::Write;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use super::{
    Answer, BigUint, Checked, Choice, Count, Error, ExportFormat, Goal, Item, Outcome, Settings,
    Solution, Solutions, Tally, Wanted,
};
use crate::check::{self, Judge};
use crate::formats::export;
use crate::matrix::{ItemId, Literal, OptionId, Problem};
use crate::query::{Solver, proof, refereed};
use crate::search::Symmetries;
use crate::source::printable;
use crate::{model, report};

/// How long `Model::explain` looks for a plainer reason.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(3);

/// A compiled problem. Cloning shares it, and every solution that it gives has been verified.
///
/// ```
/// use coverc::{Settings, Spec, Status};
///
/// let text = "item a\noption dear { a } cost 2.5\noption cheap { a } cost 1\nexpect always cheap";
/// let model = Spec::from_text(text).compile()?;
/// let settings = Settings::new();
/// assert!(model.warnings().is_empty());
/// assert_eq!(model.solve(&settings)?.status(), Status::Optimal);
/// assert_eq!(model.count(&settings)?.to_u64(), Some(1));
/// assert!(model.check(&settings).iter().all(|claim| claim.holds()));
/// assert!(model.explain(&settings)?.is_none());
///
/// let reason = Spec::from_text("item friday").compile()?.explain(&settings)?.unwrap();
/// assert!(reason.to_string().contains("no option covers friday"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model(
    pub(super) Arc<model::Model>,
    /// The options that its searches start from, in increasing order.
    Option<Arc<[OptionId]>>,
    /// Set within a `Distinct`, whose answers are up to these.
    Option<Arc<Symmetries>>,
);

// A model is never changed, so a panic cannot leave it half done.
impl UnwindSafe for Model {}
impl RefUnwindSafe for Model {}

/// Questions.
impl Model {
    /// One solution. A run that is stopped is no error: its status says what is known.
    pub fn solve(&self, settings: &Settings) -> Result<Answer, Error> {
        let mut found = None;
        let outcome = self.search(Wanted::ONE, settings, &mut |solution| {
            found = Some(solution);
            ControlFlow::Break(())
        })?;
        Ok(Answer::new(&outcome, found))
    }

    /// The exact number of solutions. A run that is stopped is an error.
    pub fn count(&self, settings: &Settings) -> Result<Count, Error> {
        Ok(self.tally(settings).count()?)
    }

    /// The same count, with what else is known.
    pub fn tally(&self, settings: &Settings) -> Tally {
        let call = settings.start(Some(self));
        Tally::new(self, self.solver().count(&self.0.problem, &call))
    }

    /// All the solutions, found as they are asked for.
    pub fn solutions(&self, settings: &Settings) -> Solutions {
        Solutions::new(self, Wanted::All, settings)
    }

    /// So many solutions, each drawn uniformly and independently.
    pub fn sample(&self, draws: u64, settings: &Settings) -> Solutions {
        Solutions::new(self, Wanted::Random(draws), settings)
    }

    /// Gives each solution to `visit` on this thread, until it breaks. Under a cost goal, a run
    /// that is stopped gives the best cover so far.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use coverc::{Settings, Spec, Status, Wanted};
    ///
    /// let model = Spec::from_path("specs/queens.cover").compile()?;
    /// let outcome = model.search(Wanted::First(5), &Settings::new(), &mut |solution| {
    ///     assert_eq!(solution.options().len(), 8);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!((outcome.status(), outcome.found()), (Status::Solved, 5));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn search(
        &self,
        wanted: Wanted,
        settings: &Settings,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        let call = settings.start(Some(self));
        let started = call.control.now();
        let is_list = wanted.is_several();
        let outcome = self.solver().answer(&self.0, &call, wanted, &mut |found| {
            visit(Solution::new(self, found, is_list))
        });
        Ok(Outcome {
            time_searched: call.control.now().saturating_sub(started),
            ..Outcome::new(self, outcome.map_err(Error::of)?, is_list)
        })
    }

    /// Whether there is a cover at all, whatever the goal. A run that is stopped is an error.
    pub fn decide(&self, settings: &Settings) -> Result<Outcome, Error> {
        let call = settings.start(Some(self));
        let problem = Problem {
            goal: Goal::Any,
            ..self.0.problem.clone()
        };
        let outcome = refereed(
            &self.0,
            &mut |view| Solver::default().solve(&problem, &call, Wanted::ONE, view),
            &mut |_| ControlFlow::Break(()),
        );
        let outcome = outcome.map_err(Error::of)?;
        match outcome.stop {
            Some(stop) => Err(stop.into()),
            None => Ok(Outcome::new(self, outcome, false)),
        }
    }

    /// Why there is no solution, or `None` if there is one.
    pub fn explain(&self, settings: &Settings) -> Result<Option<Error>, Error> {
        let settings = settings.for_one_call();
        Ok(self.decide(&settings)?.reason(TIME_TO_EXPLAIN, &settings))
    }

    /// Fails if [`Outcome::write_proof`] would, because the proof's format cannot say the model.
    pub fn require_provable(&self) -> Result<(), Error> {
        proof::require_provable(&self.0).map_err(|refusal| Error::at(refusal, &self.0.sources))
    }

    /// Judges each `expect` of the spec. [`Check`](crate::Check) does it for many specs.
    pub fn check(&self, settings: &Settings) -> Vec<Checked> {
        let call = settings.start(Some(self));
        let findings = check::claims(&"".into(), &self.0, &mut Judge::default(), &call, |_| true);
        let claims = findings.into_iter().filter(|finding| finding.is_claim);
        claims.map(Checked::new).collect()
    }
}

/// What it holds.
impl Model {
    pub(super) fn new(model: model::Model) -> Self {
        Self(model.into(), None, None)
    }

    /// The same model, whose searches start from a solution of this one or of another. Options are
    /// matched by name, and need not make a cover. That changes no optimum and no count.
    ///
    /// ```
    /// use coverc::{Settings, Spec};
    ///
    /// let spec = Spec::from_path("specs/rota.cover");
    /// let settings = Settings::new();
    /// let earlier = spec.compile()?.solve(&settings)?;
    /// let again = spec.compile()?.starting_from(earlier.solution().unwrap());
    /// assert_eq!(again.solve(&settings)?.cost(), earlier.cost());
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn starting_from(&self, solution: &Solution) -> Self {
        let start = report::start::carry_over(&self.0, &solution.model.0, &solution.found.options);
        self.starting_with(start.options)
    }

    pub(super) fn starting_with(&self, options: Vec<OptionId>) -> Self {
        Self(self.0.clone(), Some(options.into()), None)
    }

    pub(super) fn up_to(&self, symmetries: Symmetries) -> Self {
        Self(self.0.clone(), self.1.clone(), Some(symmetries.into()))
    }

    pub(super) fn symmetry_count(&self) -> Option<BigUint> {
        self.2.as_deref().map(Symmetries::order)
    }

    fn solver(&self) -> Solver {
        Solver::up_to(self.2.clone())
    }

    /// Whether each of the spec's own options is in the start. Empty if there is none.
    pub(super) fn start(&self) -> Vec<Literal> {
        let Some(start) = &self.1 else {
            return Vec::new();
        };
        let literal = |option| Literal {
            option,
            chosen: start.binary_search(&option).is_ok(),
        };
        (0..self.0.own_options() as OptionId).map(literal).collect()
    }

    /// What is legal in the spec, but suspect.
    pub fn warnings(&self) -> Vec<Error> {
        let warnings = self.0.warnings.iter().cloned();
        Vec::from_iter(warnings.map(|warning| Error::at(warning, &self.0.sources)))
    }

    /// What the readers of its files had to assume, such as an encoding. These are no warnings.
    pub fn notes(&self) -> Vec<String> {
        self.0
            .sources
            .notes()
            .map(|note| printable(note).into())
            .collect()
    }

    /// Which covers are solutions.
    pub fn goal(&self) -> Goal {
        self.0.problem.goal
    }

    /// The items, in the order of their declaration.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item> {
        let count = self.0.own_items() as ItemId;
        (0..count).map(|item| Item::new(&self.0, item))
    }

    /// The options, in the order of their declaration.
    pub fn options(&self) -> impl ExactSizeIterator<Item = Choice> {
        let options = 0..self.0.own_options() as OptionId;
        options.map(|option| Choice::new(&self.0, option))
    }

    /// The size of the matrix. It displays statement by statement, as `coverc compile` prints it.
    ///
    /// ```
    /// let model = coverc::Spec::from_path("specs/queens.cover").compile()?;
    /// let size = model.size();
    /// assert_eq!((size.items(), size.options(), size.entries()), (46, 64, 256));
    /// assert!(size.to_string().contains("option queen"));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn size(&self) -> Size {
        Size(self.clone())
    }

    /// Writes the matrix for another tool. If the format cannot say it, nothing is written.
    ///
    /// ```
    /// use coverc::{ExportFormat, MatrixFormat, Settings, Spec};
    ///
    /// let mut dlx = Vec::new();
    /// Spec::from_path("specs/queens.cover").compile()?.export(ExportFormat::Dlx, &mut dlx)?;
    /// let again = Spec::from_text(String::from_utf8_lossy(&dlx)).matrix(MatrixFormat::Dlx).compile()?;
    /// assert_eq!(again.count(&Settings::new())?.to_u64(), Some(92));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn export(&self, format: ExportFormat, out: &mut dyn Write) -> Result<(), Error> {
        export::write(&self.0, format, out).map_err(|error| match error {
            export::Error::CannotSay(refusal) => Error::at(refusal, &self.0.sources),
            export::Error::Write(error) => error.into(),
        })
    }
}

/// The size of a matrix, with what its rules were lowered to. [`Model::size`] has an example.
#[derive(Clone, Debug)]
pub struct Size(Model);

impl Size {
    /// Primary and secondary.
    pub fn items(&self) -> usize {
        self.0.0.problem.matrix.item_count()
    }

    /// Given and forbidden ones too.
    pub fn options(&self) -> usize {
        self.0.0.problem.matrix.option_count()
    }

    /// Uses of an item by an option.
    pub fn entries(&self) -> usize {
        self.0.0.problem.matrix.entry_count()
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&report::sizes(&self.0.0))
    }
}

/// As a spec writes it, such as `min cost`.
impl std::fmt::Display for Goal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name())
    }
}
