//! Runs a search for solutions, and verifies each before anyone sees it.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Outcome, Status, Tally, Verdict};
use crate::control::Stop;
use crate::matrix::{Fault, OptionId, Problem, Verifier};
use crate::search::setting::{list_varied, optimise_varied};
use crate::search::{self, Batch, Best, Settings, Symmetries, Visitor};
use crate::source::Diagnostic;

/// Which solutions a search gives. [`Model::search`](crate::Model::search) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// Up to so many.
    First(u64),
    /// Every one.
    All,
    /// So many, drawn uniformly and independently.
    Random(u64),
    /// Up to so many different ones, which vary with the seed. They are not uniform, and each takes
    /// about as long as a first solution does.
    Varied(u64),
}

impl Wanted {
    /// Any one solution.
    pub const ONE: Self = Self::First(1);

    /// Whether the answer is a list.
    pub fn is_several(self) -> bool {
        !matches!(self, Self::First(1) | Self::Random(1) | Self::Varied(1))
    }
}

/// Receives each verified solution, and may end the search.
pub type Viewer<'a> = dyn FnMut(&Verdict, &[OptionId]) -> ControlFlow<()> + 'a;

#[derive(Default)]
pub struct Solver {
    pub(super) verifier: Verifier,
    pub(super) batch: Option<Batch>,
    /// If set, a count or a list has one solution of each class.
    symmetries: Option<Arc<Symmetries>>,
}

impl Solver {
    /// A solver for many small problems, one after another on this thread.
    pub fn for_batches() -> Self {
        Self {
            batch: Some(Batch::default()),
            ..Self::default()
        }
    }

    /// With symmetries, it is for the problem that they were found in.
    pub fn up_to(symmetries: Option<Arc<Symmetries>>) -> Self {
        Self {
            symmetries,
            ..Self::default()
        }
    }

    pub fn is_distinct(&self) -> bool {
        self.symmetries.is_some()
    }

    pub fn count(&mut self, problem: &Problem, settings: &Settings) -> Tally {
        let mut problem = Cow::Borrowed(problem);
        if problem.goal.has_cost() {
            problem = match search::with_optimum(&problem, settings) {
                Err(stop) => return Tally::new(Err(stop), None),
                Ok(None) => return Tally::new(Ok(BigUint::ZERO), None),
                Ok(Some(known)) => Cow::Owned(known),
            };
        }
        let count = match (&self.symmetries, &mut self.batch) {
            (Some(symmetries), _) => symmetries.count(&problem, settings),
            (None, Some(batch)) => batch.count(&problem, settings),
            (None, None) => search::count(&problem, settings),
        };
        Tally::new(count, problem.optimum)
    }

    /// Fails only if an engine gives a wrong answer.
    pub fn solve(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        wanted: Wanted,
        view: &mut Viewer,
    ) -> Result<Outcome, Diagnostic> {
        if self.is_distinct() && !matches!(wanted, Wanted::First(_) | Wanted::All) {
            let message = "distinct solutions cannot be drawn at random";
            return Err(Diagnostic::error("unsuited-distinct", message)
                .help("ask for the first so many, or for all"));
        }
        if !problem.goal.has_cost() || problem.optimum.is_some() {
            return self.list(problem, settings, wanted, view);
        }
        let best = match wanted {
            Wanted::Varied(1) => optimise_varied(problem, settings),
            _ => search::optimise(problem, settings),
        };
        let wants_ties = !matches!(wanted, Wanted::ONE | Wanted::Varied(1));
        let (Some(cover), None, true) = (&best.cover, best.stop, wants_ties) else {
            // A cover that is merely the best so far is no random draw.
            let cover = best.cover.filter(|_| !matches!(wanted, Wanted::Random(_)));
            return self.show_best(problem, Best { cover, ..best }, view);
        };
        let narrowed = Problem {
            optimum: Some(problem.matrix.total_cost(cover)),
            ..problem.clone()
        };
        let listed = self.list(&narrowed, settings, wanted, view)?;
        if listed.found > 0 || matches!(wanted, Wanted::Random(_)) {
            return Ok(listed);
        }
        let stop = listed.stop;
        Ok(Outcome {
            stop,
            ..self.show_best(problem, best, view)?
        })
    }

    /// Verifies and shows the result of a search for the best cover.
    pub fn show_best(
        &mut self,
        problem: &Problem,
        best: Best,
        view: &mut Viewer,
    ) -> Result<Outcome, Diagnostic> {
        let Some(cover) = best.cover else {
            let mut outcome = Outcome::empty(best.stop);
            outcome.verdict.bound = best.stop.and(best.bound);
            return Ok(outcome);
        };
        self.verifier
            .verify(problem, &cover)
            .map_err(wrong_answer)?;
        let cost = Some(problem.matrix.total_cost(&cover));
        let (status, bound) = match best.stop.is_none() || best.bound == cost {
            true => (Status::Optimal, cost),
            false => (Status::Feasible, best.bound),
        };
        let verdict = Verdict {
            status,
            cost,
            bound,
        };
        let _ = view(&verdict, &cover);
        Ok(Outcome {
            verdict,
            found: 1,
            stop: best.stop,
        })
    }

    fn list(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        wanted: Wanted,
        view: &mut Viewer,
    ) -> Result<Outcome, Diagnostic> {
        let search = |visit: &mut Visitor| {
            let limit = match wanted {
                Wanted::First(limit) => Some(limit),
                Wanted::All => None,
                Wanted::Random(draws) => return search::sample(problem, settings, draws, visit),
                Wanted::Varied(limit) => return list_varied(problem, settings, limit, visit),
            };
            match (&self.symmetries, &mut self.batch) {
                (Some(symmetries), _) => symmetries.list(problem, settings, limit, visit),
                (None, Some(batch)) => batch.list(problem, settings, limit, visit),
                (None, None) => search::list(problem, settings, limit, visit),
            }
        };
        show_all(&mut self.verifier, problem, search, view)
    }
}

/// Verifies and shows each cover that `search` visits. Under a cost goal the optimum is known.
pub fn show_all(
    verifier: &mut Verifier,
    problem: &Problem,
    search: impl FnOnce(&mut Visitor) -> Result<(), Stop>,
    view: &mut Viewer,
) -> Result<Outcome, Diagnostic> {
    let verdict = Verdict::solved(problem.optimum.filter(|_| problem.goal.has_cost()));
    let mut found = 0;
    let mut verified = Ok(());
    let searched = search(&mut |cover| {
        verified = verifier.verify(problem, cover);
        if verified.is_err() {
            return ControlFlow::Break(());
        }
        found += 1;
        view(&verdict, cover)
    });
    verified.map_err(wrong_answer)?;
    let stop = searched.err();
    Ok(match found {
        0 => Outcome::empty(stop),
        _ => Outcome {
            verdict,
            found,
            stop,
        },
    })
}

fn wrong_answer(fault: Fault) -> Diagnostic {
    Diagnostic::error(
        "internal-error",
        "the search gave a wrong answer, which was held back",
    )
    .note(format!("the verifier found {fault:?}"))
    .help("this is a bug in coverc: please report it, and try `--engine dlx` meanwhile")
}
