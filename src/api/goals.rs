//! What a solution pays, and how each goal stands.

use serde::Serialize;

use super::solution::as_map;
use super::{Number, Value};
use crate::model::Model;
use crate::query::Verdict;
use crate::syntax::on_one_line;
use crate::{compile, report};

/// One binding of a `penalty` that does not come to 0.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let text = "item day
///     option work[p] for p in [\"Ann\", \"Bob\"] { day }
///     penalty len(p) for p in [\"Ann\", \"Bob\"] where not work[p]
///     goal min cost then max count([work[\"Bob\"]])";
/// let answer = Spec::from_text(text).compile()?.solve(&Settings::new())?;
/// let penalty = &answer.solution().unwrap().penalties()[0];
/// assert_eq!((penalty.line(), penalty.amount().to_i64()), (3, Some(3)));
/// assert_eq!(penalty.vars(), [("p".into(), "Ann".into())]);
/// assert_eq!(answer.goals()[1].value().to_i64(), Some(1));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Penalty {
    line: usize,
    #[serde(skip)]
    statement: String,
    #[serde(serialize_with = "as_map")]
    vars: Vec<(String, Value)>,
    amount: Number,
}

impl Penalty {
    pub(super) fn new(model: &Model, penalty: &compile::Penalty) -> Self {
        let vars = penalty.vars.iter();
        Self {
            line: model.sources.locate(penalty.span).line,
            statement: on_one_line(model.sources.text(penalty.span)),
            vars: Vec::from_iter(vars.map(|(name, value)| (name.clone(), Value::of(value)))),
            amount: Number(penalty.amount.clone()),
        }
    }

    /// Where its statement starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// That statement, on one line.
    pub fn statement(&self) -> &str {
        &self.statement
    }

    /// Its loop variables, with their values.
    pub fn vars(&self) -> &[(String, Value)] {
        &self.vars
    }

    /// A negative one is a reward.
    pub fn amount(&self) -> &Number {
        &self.amount
    }
}

/// How one `min` or `max` of the goal stands. [`Penalty`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    text: String,
    value: Number,
    bound: Option<Number>,
}

impl Score {
    pub(super) fn all(model: &Model, verdict: &Verdict) -> Vec<Self> {
        let scores = report::scores(model, verdict).into_iter();
        Vec::from_iter(scores.map(|score| Self {
            text: score.text,
            value: Number(score.value),
            bound: score.bound.map(Number),
        }))
    }

    /// As it is written, such as `min cost`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it comes to in the solution.
    pub fn value(&self) -> &Number {
        &self.value
    }

    /// The best solutions do not beat this.
    pub fn bound(&self) -> Option<&Number> {
        self.bound.as_ref()
    }
}
