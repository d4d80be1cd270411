//! The questions that a compiled problem answers.

use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};

use super::{Answer, Checked, Count, Error, Settings, Solution};
use crate::check::{self, Judge, Outcome};
use crate::control::{Control, Stop};
use crate::model;
use crate::query::explain::{SHORT_BUDGET, explain};
use crate::query::{Solver, Wanted};
use crate::search::any_cover;
use crate::source::Diagnostic;

/// A compiled problem. Cloning shares it, and every solution that it gives has been verified.
///
/// ```
/// use coverc::{Settings, Spec, Status};
///
/// let text = "item a\noption dear { a } cost 2.5\noption cheap { a } cost 1\nexpect always cheap";
/// let (model, settings) = (Spec::from_text(text).compile()?, Settings::new());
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
pub struct Model(Arc<model::Model>);

impl Model {
    pub(super) fn new(model: model::Model) -> Self {
        Self(model.into())
    }

    /// What is legal in the spec, but suspect.
    pub fn warnings(&self) -> Vec<Error> {
        self.0
            .warnings
            .iter()
            .map(|warning| Error::at(warning.clone(), &self.0.sources))
            .collect()
    }

    /// One solution. A run that is stopped is no error: its status says what is known.
    pub fn solve(&self, settings: &Settings) -> Result<Answer, Error> {
        let mut solution = None;
        let outcome = Solver::default().solve(
            &self.0.problem,
            &settings.start(),
            Wanted::ONE,
            &mut |_, cover| {
                solution = Some(Solution::new(&self.0, cover));
                ControlFlow::Break(())
            },
        );
        Ok(Answer::new(
            &self.0,
            outcome.map_err(Error::of)?.verdict,
            solution,
        ))
    }

    /// The exact number of solutions. A run that is stopped is an error.
    pub fn count(&self, settings: &Settings) -> Result<Count, Error> {
        Solver::default()
            .count(&self.0.problem, &settings.start())
            .count
            .map(Count)
            .map_err(Error::stopped)
    }

    /// All the solutions, found as they are asked for.
    pub fn solutions(&self, settings: &Settings) -> Solutions {
        self.stream(Wanted::All, settings)
    }

    /// So many solutions, each drawn uniformly and independently.
    pub fn sample(&self, draws: u64, settings: &Settings) -> Solutions {
        self.stream(Wanted::Random(draws), settings)
    }

    fn stream(&self, wanted: Wanted, settings: &Settings) -> Solutions {
        let (model, settings, (sender, receiver)) =
            (self.0.clone(), settings.start(), mpsc::sync_channel(64));
        let control = settings.control.clone();
        std::thread::spawn(move || {
            let outcome = Solver::default().solve(
                &model.problem,
                &settings,
                wanted,
                &mut |verdict, cover| {
                    // A cover that is only the best so far is not a solution.
                    match verdict.cost == verdict.bound
                        && sender.send(Ok(Solution::new(&model, cover))).is_ok()
                    {
                        true => ControlFlow::Continue(()),
                        false => ControlFlow::Break(()),
                    }
                },
            );
            if let Some(error) =
                outcome.map_or_else(Some, |outcome| outcome.stop.map(Diagnostic::from))
            {
                let _ = sender.send(Err(Error::of(error)));
            }
        });
        Solutions { receiver, control }
    }

    /// Judges each `expect` of the spec.
    pub fn check(&self, settings: &Settings) -> Vec<Checked> {
        let findings = check::claims(
            &"".into(),
            &self.0,
            &mut Judge::default(),
            &settings.start(),
            |_| true,
        );
        findings
            .into_iter()
            .filter(|finding| finding.outcome != Outcome::OnlyCompiled)
            .map(Checked::new)
            .collect()
    }

    /// Why there is no solution, or `None` if there is one.
    pub fn explain(&self, settings: &Settings) -> Result<Option<Error>, Error> {
        let settings = settings.start();
        let cover = any_cover(&self.0.problem, &settings).map_err(Error::stopped)?;
        Ok(cover.is_none().then(|| {
            Error::at(
                explain(&self.0, &settings, 2 * SHORT_BUDGET),
                &self.0.sources,
            )
        }))
    }
}

/// Solutions from a search on other threads, which ends when this is dropped. If the search is
/// stopped, the last element is an error.
///
/// ```
/// use coverc::{Settings, Spec};
///
/// let model = Spec::from_path("specs/queens.cover").compile()?;
/// assert_eq!(model.solutions(&Settings::new()).count(), 92);
/// for solution in model.sample(3, &Settings::new().seed(1)) {
///     assert_eq!(solution?.options().len(), 8);
/// }
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Debug)]
pub struct Solutions {
    receiver: mpsc::Receiver<Result<Solution, Error>>,
    control: Control,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.receiver.recv().ok()
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.control.stop(Stop::Interrupted);
    }
}
