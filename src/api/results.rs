//! What the questions give. All of it serialises with serde.

use std::fmt::{self, Display};

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::Error;
use crate::check::{Finding, Outcome};
use crate::matrix::OptionId;
use crate::model::Model;
use crate::query::{Status, Verdict};
use crate::value::{self, Value};

/// An exact number. It serialises as a number where a double or an integer shows the same digits,
/// and otherwise as a string such as `"1/3"`.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption only { a } cost 5 / 2").compile()?;
/// let answer = model.solve(&Settings::new())?;
/// let cost = answer.cost().unwrap();
/// assert_eq!((cost.to_string(), cost.to_f64(), cost.to_i64()), ("2.5".into(), 2.5, None));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(value::Number);

impl Number {
    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    /// `None` for a fraction, or if it does not fit.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i128()?.try_into().ok()
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(whole) => serializer.serialize_i64(whole),
            None if self.to_f64().to_string() == self.to_string() => {
                serializer.serialize_f64(self.to_f64())
            }
            None => serializer.collect_str(self),
        }
    }
}

/// An exact count of any size. It serialises as a string of digits.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a[1..70]\noption pick[k, j] for k in 1..70, j in 1..2 { a[k] }").compile()?;
/// let count = model.count(&Settings::new())?;
/// assert_eq!((count.to_string(), count.to_u64()), ((1u128 << 70).to_string(), None));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(super) BigUint);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u64(&self) -> Option<u64> {
        (&self.0).try_into().ok()
    }
}

impl Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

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
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Number>,
    solutions: Vec<Solution>,
}

impl Answer {
    pub(super) fn new(model: &Model, verdict: Verdict, solution: Option<Solution>) -> Self {
        let [cost, bound] =
            [verdict.cost, verdict.bound].map(|units| Some(Number(model.cost(units?))));
        Self {
            status: verdict.status,
            cost,
            bound,
            solutions: Vec::from_iter(solution),
        }
    }

    /// What is known.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The solution, or the best cover so far.
    pub fn solution(&self) -> Option<&Solution> {
        self.solutions.first()
    }

    /// Under a cost goal, what that cover costs.
    pub fn cost(&self) -> Option<&Number> {
        self.cost.as_ref()
    }

    /// Under a cost goal, no cover is better than this.
    pub fn bound(&self) -> Option<&Number> {
        self.bound.as_ref()
    }
}

/// The chosen options of one cover. [`Choice`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    options: Vec<Choice>,
}

impl Solution {
    pub(super) fn new(model: &Model, cover: &[OptionId]) -> Self {
        Self {
            options: cover
                .iter()
                .map(|&option| Choice::new(model, option))
                .collect(),
        }
    }

    /// In the order of their declaration.
    pub fn options(&self) -> &[Choice] {
        &self.options
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Plain(Value);

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.0, self.0.as_number(), self.0.as_seq()) {
            (Value::Bool(flag), ..) => serializer.serialize_bool(*flag),
            (_, Some(number), _) => Number(number).serialize(serializer),
            (_, _, Some(parts)) => serializer.collect_seq(parts.iter().map(Plain)),
            (other, ..) => serializer.serialize_str(&other.to_text()),
        }
    }
}

/// One chosen option. It displays as the spec would name it.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption work[day, 2] for day in [\"mon\"] { a }").compile()?;
/// let answer = model.solve(&Settings::new())?;
/// let choice = &answer.solution().unwrap().options()[0];
/// assert_eq!((choice.position(), choice.name(), choice.cost().to_i64()), (0, "work", Some(1)));
/// assert_eq!(choice.index(), ["mon", "2"]);
/// assert_eq!(choice.var("day").unwrap(), "mon");
/// assert_eq!(choice.items(), ["a"]);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    #[serde(skip)]
    position: usize,
    #[serde(skip)]
    label: String,
    name: String,
    index: Vec<Plain>,
    #[serde(serialize_with = "as_map")]
    vars: Vec<(String, Plain)>,
    cost: Number,
    items: Vec<String>,
}

fn as_map<S: Serializer>(pairs: &[(String, Plain)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

impl Choice {
    fn new(model: &Model, option: OptionId) -> Self {
        let (name, matrix) = (model.option_name(option), &model.problem.matrix);
        Self {
            position: option as usize,
            label: model.option_label(option),
            name: name.family.into(),
            index: name.index.into_iter().map(Plain).collect(),
            vars: model
                .option_vars(option)
                .into_iter()
                .map(|(name, value)| (name.into(), Plain(value)))
                .collect(),
            cost: Number(model.cost(matrix.cost(option))),
            items: matrix
                .items_of(option)
                .iter()
                .map(|&item| model.item_name(item).to_string())
                .collect(),
        }
    }

    /// Its place among all the options, from 0.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The name of its family.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values of its index, as `str` gives them.
    pub fn index(&self) -> Vec<String> {
        self.index
            .iter()
            .map(|value| value.0.to_text().into())
            .collect()
    }

    /// The value of one of its loop variables, as `str` gives it.
    pub fn var(&self, name: &str) -> Option<String> {
        self.vars
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.0.to_text().into())
    }

    /// 1 unless costs are written.
    pub fn cost(&self) -> &Number {
        &self.cost
    }

    /// The names of the items that it uses.
    pub fn items(&self) -> &[String] {
        &self.items
    }
}

impl Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.label)
    }
}

/// The result of one `expect`.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption only { a }\nexpect solutions == 2").compile()?;
/// let checked = &model.check(&Settings::new())[0];
/// assert_eq!((checked.claim(), checked.holds()), ("solutions == 2", false));
/// assert!(checked.failure().unwrap().to_string().contains("is 1"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    claim: String,
    status: &'static str,
    failure: Option<Error>,
}

impl Checked {
    pub(super) fn new(finding: Finding) -> Self {
        Self {
            claim: finding.name,
            status: finding.outcome.name(),
            failure: (finding.outcome != Outcome::Held).then(|| Error::new(finding.reports)),
        }
    }

    /// The claim as it is written, without `expect`.
    pub fn claim(&self) -> &str {
        &self.claim
    }

    /// False too if it is undecided or could not be evaluated.
    pub fn holds(&self) -> bool {
        self.failure.is_none()
    }

    /// The evidence against it, or why it is not known to hold.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }
}
