//! How a question was answered. A stopped search never reads as "no solution" or as "optimal".

use std::io::Write;
use std::time::Duration;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Count, Error, Model, Number, Score, Settings, Solution, Status, Stop};
use crate::matrix::Cost;
use crate::query::explain::{explain, explain_in_passing};
use crate::query::proof;
use crate::{model, query, report};

/// Decades, and still far from overflowing a clock.
const LONGEST_EXPLANATION: Duration = Duration::from_secs(1 << 30);

/// What [`Model::solve`](crate::Model::solve) found.
///
/// ```
/// # use coverc::{Settings, Spec, Status};
/// let model = Spec::from_text("item a\noption pick[k] for k in 3..5 { a } cost k").compile()?;
/// let answer = model.solve(&Settings::new())?;
/// assert_eq!((answer.status(), answer.bound()), (Status::Optimal, answer.cost()));
/// assert_eq!(answer.solution().unwrap().options()[0].to_string(), "pick[3]");
/// assert_eq!(serde_json::to_value(&answer).unwrap()["cost"], 3);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Answer {
    status: Status,
    cost: Option<Number>,
    bound: Option<Number>,
    goals: Vec<Score>,
    has_rules: bool,
    solution: Option<Solution>,
}

/// As `--format json` has it.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let amounts = [("cost", &self.cost), ("bound", &self.bound)];
        let amounts = Vec::from_iter(amounts.iter().filter(|(_, amount)| amount.is_some()));
        let count = 2 + amounts.len() + usize::from(self.has_rules);
        let mut fields = serializer.serialize_struct("Answer", count)?;
        fields.serialize_field("status", &self.status)?;
        for (name, amount) in amounts {
            fields.serialize_field(name, amount)?;
        }
        if self.has_rules {
            fields.serialize_field("goals", &self.goals)?;
        }
        fields.serialize_field("solutions", self.solution.as_slice())?;
        fields.end()
    }
}

impl Answer {
    pub(super) fn new(outcome: &Outcome, solution: Option<Solution>) -> Self {
        Self {
            status: outcome.status(),
            cost: outcome.cost(),
            bound: outcome.bound(),
            goals: outcome.goals(),
            has_rules: outcome.model.iter().any(|model| model.0.has_rules()),
            solution,
        }
    }

    /// What is known.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The solution, or the best cover so far.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// Under a cost goal, what that cover costs.
    pub fn cost(&self) -> Option<&Number> {
        self.cost.as_ref()
    }

    /// Under a cost goal, no cover is better than this.
    pub fn bound(&self) -> Option<&Number> {
        self.bound.as_ref()
    }

    /// Each of the ranked goals. The cost and the bound are the first one's.
    pub fn goals(&self) -> &[Score] {
        &self.goals
    }
}

/// How a search for solutions ended. [`Model::search`] has an example.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// `None` if the run was stopped before there was one.
    pub(super) model: Option<Model>,
    pub(super) inner: query::Outcome,
    /// Whether a list of solutions was asked for.
    pub(super) is_list: bool,
    pub(super) time_searched: Duration,
}

impl Outcome {
    pub(super) fn new(model: &Model, inner: query::Outcome, is_list: bool) -> Self {
        Self {
            model: Some(model.clone()),
            inner,
            is_list,
            time_searched: Duration::ZERO,
        }
    }

    /// What is known.
    pub fn status(&self) -> Status {
        self.inner.verdict.status
    }

    /// How many solutions were given.
    pub fn found(&self) -> u64 {
        self.inner.found
    }

    /// What cut the search short, if anything did.
    pub fn stop(&self) -> Option<Stop> {
        self.inner.stop
    }

    /// Under a cost goal, what each of the solutions costs.
    pub fn cost(&self) -> Option<Number> {
        amount(&self.model, self.inner.verdict.cost)
    }

    /// Under a cost goal, no cover is better than this.
    pub fn bound(&self) -> Option<Number> {
        amount(&self.model, self.inner.verdict.bound)
    }

    /// Each of the ranked goals, if there is a solution. The cost and the bound are the first one's.
    pub fn goals(&self) -> Vec<Score> {
        scores(&self.model, &self.inner.verdict)
    }

    /// Under a cost goal, a line such as "cost 12, not proved best (bound 11, gap 8.34%)".
    pub fn standing(&self) -> Option<String> {
        report::standing(&self.model.as_ref()?.0, &self.inner.verdict)
    }

    /// If there is no solution, the plainest reason that is found in about `time`.
    pub fn reason(&self, time: Duration, settings: &Settings) -> Option<Error> {
        let model = self.unsolvable()?;
        let reason = explain(
            model,
            &settings.start_unwatched(),
            time.min(LONGEST_EXPLANATION),
        );
        Some(Error::at(reason, &model.sources))
    }

    /// The same for someone who did not ask: it takes little time beside that of the search.
    pub fn brief_reason(&self, settings: &Settings) -> Option<Error> {
        let model = self.unsolvable()?;
        let reason = explain_in_passing(model, &settings.start_unwatched(), self.time_searched);
        Some(Error::at(reason, &model.sources))
    }

    /// If there is no solution, writes a proof in VeriPB's format, and says whether it did. The
    /// proof checks against the model's export as [`Opb`](crate::ExportFormat::Opb). Finding it
    /// takes a search of its own, and after an error what was written is no proof.
    ///
    /// ```
    /// use coverc::{Settings, Spec};
    ///
    /// let text = "item guest[1..9]\nitem seat[1..8] at most 1
    ///     option sit[g, s] for g in 1..9, s in 1..8 { guest[g], seat[s] }";
    /// let outcome = Spec::from_text(text).compile()?.decide(&Settings::new())?;
    /// let mut proof = Vec::new();
    /// assert!(outcome.write_proof(&Settings::new(), &mut proof)?);
    /// assert!(String::from_utf8_lossy(&proof).contains("conclusion UNSAT"));
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn write_proof(&self, settings: &Settings, out: &mut dyn Write) -> Result<bool, Error> {
        let Some(model) = self.unsolvable() else {
            return Ok(false);
        };
        let written = proof::write(model, &settings.start_unwatched(), out);
        written.map(|()| true).map_err(|error| match error {
            proof::Error::Failed(failure) => Error::at(failure, &model.sources),
            proof::Error::Write(error) => error.into(),
        })
    }

    fn unsolvable(&self) -> Option<&model::Model> {
        let model = self.model.as_ref()?;
        (self.status() == Status::Unsolvable).then_some(&*model.0)
    }
}

/// The outcome of a run that was stopped before its search began.
impl From<Stop> for Outcome {
    fn from(stop: Stop) -> Self {
        Self {
            model: None,
            inner: query::Outcome::empty(Some(stop)),
            is_list: false,
            time_searched: Duration::ZERO,
        }
    }
}

/// How a count ended.
///
/// ```
/// # use coverc::{Settings, Spec, Status};
/// let model = Spec::from_text("item a\noption pick[k] for k in 1..5 { a } cost k % 2").compile()?;
/// let tally = model.tally(&Settings::new());
/// assert_eq!(tally.count()?.to_u64(), Some(2));
/// assert_eq!((tally.status(), tally.cost()), (Status::Optimal, Some(0.into())));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tally {
    /// `None` if the run was stopped before there was one, or if merged shards needed none.
    pub(super) model: Option<Model>,
    pub(super) inner: query::Tally,
}

impl Tally {
    pub(super) fn new(model: &Model, inner: query::Tally) -> Self {
        let model = Some(model.clone());
        Self { model, inner }
    }

    /// The exact number of solutions, or what stopped the count.
    pub fn count(&self) -> Result<Count, Stop> {
        self.inner.count.clone().map(Count)
    }

    /// What is known.
    pub fn status(&self) -> Status {
        self.inner.verdict.status
    }

    /// Under a cost goal, what each of the solutions costs.
    pub fn cost(&self) -> Option<Number> {
        amount(&self.model, self.inner.verdict.cost)
    }

    /// Each of the ranked goals, if there is a solution. The cost is the first one's.
    pub fn goals(&self) -> Vec<Score> {
        scores(&self.model, &self.inner.verdict)
    }
}

/// The tally of a run that was stopped before its count began.
impl From<Stop> for Tally {
    fn from(stop: Stop) -> Self {
        Self {
            model: None,
            inner: query::Tally::new(Err(stop), None),
        }
    }
}

fn scores(model: &Option<Model>, verdict: &query::Verdict) -> Vec<Score> {
    model
        .as_ref()
        .map_or_else(Vec::new, |model| Score::all(&model.0, verdict))
}

fn amount(model: &Option<Model>, units: Option<Cost>) -> Option<Number> {
    Some(Number(model.as_ref()?.0.cost(units?)))
}
