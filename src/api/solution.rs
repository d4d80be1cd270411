//! A solution, and the options and items that it speaks of.

use std::fmt::{self, Debug, Display};
use std::sync::OnceLock;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Error, Format, Model, Number, Penalty, Printer, Score, Status, Value};
use crate::matrix::{ItemId, OptionId};
use crate::query::{Found, Outcome};
use crate::{model, report};

/// The chosen options of one cover, which has been verified.
///
/// ```
/// use coverc::{Format, Settings, Spec};
///
/// let model = Spec::from_path("specs/queens.cover").param("n", 4).compile()?;
/// let answer = model.solve(&Settings::new())?;
/// let solution = answer.solution().unwrap();
/// assert_eq!(solution.options().len(), 4);
/// assert_eq!(solution.render(Format::Grid)?, b".Q..\n...Q\nQ...\n..Q.\n");
/// assert!(solution.render(Format::Svg)?.starts_with(b"<svg"));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone)]
pub struct Solution {
    pub(super) model: Model,
    pub(super) found: Found<'static>,
    /// Whether it was asked for as one of a list.
    pub(super) is_listed: bool,
    /// Names are looked up only if they are asked for.
    options: OnceLock<Vec<Choice>>,
}

impl Solution {
    pub(super) fn new(model: &Model, found: Found, is_listed: bool) -> Self {
        Self {
            model: model.clone(),
            found: found.into_owned(),
            is_listed,
            options: OnceLock::new(),
        }
    }

    /// In the order of their declaration.
    pub fn options(&self) -> &[Choice] {
        let choice = |&option| Choice::new(&self.model.0, option);
        self.options
            .get_or_init(|| self.found.options.iter().map(choice).collect())
    }

    /// The [positions](Choice::position) of those options, which takes no look-up of names.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = usize> {
        self.found.options.iter().map(|&option| option as usize)
    }

    /// [`Feasible`](Status::Feasible) if it is only the best cover so far.
    pub fn status(&self) -> Status {
        self.found.verdict.status
    }

    /// Each of the ranked goals, with its bound. Empty unless the goal has a cost.
    pub fn goals(&self) -> Vec<Score> {
        Score::all(&self.model.0, &self.found.verdict)
    }

    /// The penalties that it pays, largest first. [`Penalty`] has an example.
    pub fn penalties(&self) -> Vec<Penalty> {
        let penalties = self.found.penalties.iter();
        Vec::from_iter(penalties.map(|penalty| Penalty::new(&self.model.0, penalty)))
    }

    /// Its options' costs and its penalties added up, whatever the goal.
    pub fn cost(&self) -> Number {
        Number(self.found.cost(&self.model.0))
    }

    /// What the spec draws for it, as SVG with no cost or penalties below. `None` if that is
    /// nothing, where [`render`](Self::render) would list the options.
    ///
    /// ```
    /// # use coverc::{Settings, Spec};
    /// let picture = |text| {
    ///     let answer = Spec::from_text(text).compile()?.solve(&Settings::new())?;
    ///     answer.solution().unwrap().picture()
    /// };
    /// assert!(picture("item a\noption { a } draw 7 at (0, 0)")?.unwrap().contains(">7<"));
    /// assert_eq!(picture("item a\noption { a }")?, None);
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn picture(&self) -> Result<Option<String>, Error> {
        let model = &self.model.0;
        let picture = report::picture_alone(model, &self.found.options);
        picture.map_err(|error| Error::at(error, &model.sources))
    }

    /// What `coverc solve` would write for it: a picture, a table or a list.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, Error> {
        let alone = Self::new(&self.model, self.found.clone(), false);
        let outcome = Outcome {
            verdict: self.found.verdict,
            found: 1,
            stop: None,
        };
        let mut bytes = Vec::new();
        let mut printer = Printer::new(format, &mut bytes);
        printer.solution(&alone)?;
        printer.finish(&super::Outcome::new(&self.model, outcome, false))?;
        Ok(bytes)
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.options() == other.options()
    }
}

impl Eq for Solution {}

impl Debug for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Solution");
        fields.field("options", &self.options()).finish()
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_rules = self.model.0.has_rules();
        let mut fields = serializer.serialize_struct("Solution", 1 + usize::from(has_rules))?;
        fields.serialize_field("options", self.options())?;
        if has_rules {
            fields.serialize_field("penalties", &self.penalties())?;
        }
        fields.end()
    }
}

/// One option. It displays as the spec would name it.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption work[day, 2] for day in [\"mon\"] { a }").compile()?;
/// let answer = model.solve(&Settings::new())?;
/// let choice = &answer.solution().unwrap().options()[0];
/// assert_eq!((choice.position(), choice.name(), choice.cost().to_i64()), (0, "work", Some(1)));
/// assert_eq!(choice.index(), ["mon", "2"]);
/// assert_eq!(choice.index_values(), ["mon".into(), coverc::Value::from(2)]);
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
    index: Vec<Value>,
    #[serde(serialize_with = "as_map")]
    vars: Vec<(String, Value)>,
    cost: Number,
    items: Vec<String>,
}

pub(super) fn as_map<S: Serializer>(
    pairs: &[(String, Value)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

impl Choice {
    pub(super) fn new(model: &model::Model, option: OptionId) -> Self {
        let name = model.option_name(option);
        let vars = model.option_vars(option).into_iter();
        let item_name = |&item| model.item_name(item).to_string();
        Self {
            position: option as usize,
            label: model.option_label(option),
            name: name.family.into(),
            index: name.index.iter().map(Value::of).collect(),
            vars: Vec::from_iter(vars.map(|(name, value)| (name.into(), Value::of(&value)))),
            cost: Number(model.option_cost(option)),
            items: model.own_items_of(option).iter().map(item_name).collect(),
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

    /// The values of its index.
    pub fn index_values(&self) -> &[Value] {
        &self.index
    }

    /// The same, as `str` gives them.
    pub fn index(&self) -> Vec<String> {
        self.index.iter().map(Value::to_string).collect()
    }

    /// Its loop variables, with their values.
    pub fn vars(&self) -> &[(String, Value)] {
        &self.vars
    }

    /// The value of one of them, as `str` gives it.
    pub fn var(&self, name: &str) -> Option<String> {
        let (_, value) = self.vars.iter().find(|(own, _)| own == name)?;
        Some(value.to_string())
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

/// One item. It displays as the spec would name it.
///
/// ```
/// # use coverc::Spec;
/// let model = Spec::from_text("item hours[\"Ann\"] at most 7.5\nsecondary item van").compile()?;
/// let items = Vec::from_iter(model.items());
/// assert_eq!((items[0].name(), items[0].index_values()), ("hours", &["Ann".into()][..]));
/// assert_eq!(items[0].max().unwrap().to_f64(), 7.5);
/// assert_eq!((items[1].to_string(), items[1].is_primary()), ("van".into(), false));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    #[serde(skip)]
    label: String,
    name: String,
    index: Vec<Value>,
    min: Option<Number>,
    max: Option<Number>,
}

impl Item {
    pub(super) fn new(model: &model::Model, item: ItemId) -> Self {
        let name = model.item_name(item);
        let bounds = model.bounds(item);
        Self {
            label: name.to_string(),
            name: name.family.into(),
            index: name.index.iter().map(Value::of).collect(),
            min: bounds.as_ref().map(|bounds| Number(bounds.min.clone())),
            max: bounds.and_then(|bounds| bounds.max).map(Number),
        }
    }

    /// The name of its family.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values of its index.
    pub fn index_values(&self) -> &[Value] {
        &self.index
    }

    /// False for a secondary item, which has no bounds.
    pub fn is_primary(&self) -> bool {
        self.min.is_some()
    }

    /// The least that the weights on a primary item add up to.
    pub fn min(&self) -> Option<&Number> {
        self.min.as_ref()
    }

    /// The most, if there is a limit.
    pub fn max(&self) -> Option<&Number> {
        self.max.as_ref()
    }
}

impl Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.label)
    }
}
