//! A matrix made in code.

use std::ops::{Bound, RangeBounds};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Error, Goal, Model};
use crate::matrix::{Entry, Item, MAX_TOTAL_WEIGHT, Matrix, Problem, UNBOUNDED};
use crate::model::{self, PlainNames};
use crate::source::{Diagnostic, Limits, Sources, closest};

/// Keeps every id well within 32 bits.
const MOST_ENTRIES: usize = 1 << 30;

/// Builds a [`Model`] with no spec. Mistakes are reported by [`build`](Self::build).
///
/// ```
/// use coverc::{Builder, Goal, Settings};
///
/// let mut builder = Builder::new();
/// builder.item("monday").bounded_item("hours", 0..=8).secondary_item("van");
/// builder.option("long").covers(["monday"]).weighted("hours", 8).cost(3);
/// builder.option("short").covers(["monday"]).weighted("hours", 4).coloured("van", "red").cost(5);
/// builder.option("too long").covers(["monday"]).weighted("hours", 9).cost(1).forbidden();
/// builder.option("paint").coloured("van", "red").cost(0).given();
///
/// let answer = builder.goal(Goal::MinCost).build()?.solve(&Settings::new())?;
/// assert_eq!(answer.solution().unwrap().options()[0].name(), "long");
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    items: Vec<(String, Item)>,
    options: Vec<OptionBuilder>,
    goal: Option<Goal>,
}

#[derive(Clone, Debug)]
enum Usage {
    Plain,
    Weight(u32),
    Colour(String),
}

/// An option of a [`Builder`], which has the example.
#[derive(Clone, Debug, Default)]
pub struct OptionBuilder {
    name: String,
    entries: Vec<(String, Usage)>,
    cost: Option<i64>,
    is_given: bool,
    is_forbidden: bool,
}

fn mistake(code: &'static str, message: String, help: &str) -> Error {
    Error::of(Diagnostic::error(code, message).help(help))
}

impl Builder {
    /// No items and no options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item that is covered exactly once.
    pub fn item(&mut self, name: impl ToString) -> &mut Self {
        self.bounded_item(name, 1..=1)
    }

    /// Adds an item whose weights add up to within the bounds. Repeat mode's are `1..`.
    pub fn bounded_item(
        &mut self,
        name: impl ToString,
        bounds: impl RangeBounds<u64>,
    ) -> &mut Self {
        let min = match bounds.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let (min, max) = match bounds.end_bound() {
            Bound::Included(&max) => (min, max),
            Bound::Excluded(&above) => above.checked_sub(1).map_or((1, 0), |max| (min, max)),
            Bound::Unbounded => (min, UNBOUNDED),
        };
        self.items.push((
            name.to_string(),
            Item::Primary {
                min: min.min(MAX_TOTAL_WEIGHT),
                max: if max < MAX_TOTAL_WEIGHT {
                    max
                } else {
                    UNBOUNDED
                },
            },
        ));
        self
    }

    /// Adds an item that is used at most once, or by any number of options with one colour.
    pub fn secondary_item(&mut self, name: impl ToString) -> &mut Self {
        self.items.push((name.to_string(), Item::Secondary));
        self
    }

    /// Adds an option with no entries yet.
    pub fn option(&mut self, name: impl ToString) -> &mut OptionBuilder {
        self.options.push_mut(OptionBuilder {
            name: name.to_string(),
            ..OptionBuilder::default()
        })
    }

    /// The default is `MinCost` if any option has a cost, and otherwise `Any`.
    pub fn goal(&mut self, goal: Goal) -> &mut Self {
        self.goal = Some(goal);
        self
    }

    /// The model of all that has been added.
    pub fn build(&self) -> Result<Model, Error> {
        let mut matrix = Matrix::default();
        let mut ids = IndexMap::with_hasher(FxBuildHasher);
        let mut colours = IndexSet::new();
        for (name, item) in &self.items {
            if matches!(item, Item::Primary { min, max } if min > max) {
                return Err(mistake(
                    "bad-bounds",
                    format!("no total is within the bounds of `{name}`"),
                    "give a range that is not empty",
                ));
            }
            if ids.insert(name.as_str(), matrix.add_item(*item)).is_some() {
                return Err(mistake(
                    "declared-twice",
                    format!("`{name}` is declared twice"),
                    "give each item a name of its own",
                ));
            }
        }
        let sizes = self.options.iter().map(|option| option.entries.len() + 1);
        if sizes.sum::<usize>() >= MOST_ENTRIES {
            let refusal = Limits::exceeded("the matrix", MOST_ENTRIES, "entries");
            return Err(Error::of(refusal));
        }
        for option in &self.options {
            matrix.add_option(
                option.resolved(&matrix, &ids, &mut colours)?,
                option.cost.unwrap_or(1).into(),
            );
        }
        let marked = |test: fn(&OptionBuilder) -> bool| {
            (0..)
                .zip(&self.options)
                .filter(|(_, option)| test(option))
                .map(|(id, _)| id)
                .collect()
        };
        let goal =
            self.goal
                .unwrap_or(if self.options.iter().any(|option| option.cost.is_some()) {
                    Goal::MinCost
                } else {
                    Goal::Any
                });
        let problem = Problem {
            given: marked(|option| option.is_given),
            forbidden: marked(|option| option.is_forbidden),
            ..Problem::new(matrix, goal)
        };
        let names = PlainNames {
            items: ids.into_keys().map(String::from).collect(),
            options: self
                .options
                .iter()
                .map(|option| option.name.clone())
                .collect(),
            colours: colours.into_iter().collect(),
            ..PlainNames::default()
        };
        Ok(Model::new(model::Model::plain(
            problem,
            Sources::default(),
            names,
        )))
    }
}

impl OptionBuilder {
    fn add(&mut self, item: impl ToString, usage: Usage) -> &mut Self {
        self.entries.push((item.to_string(), usage));
        self
    }

    /// Uses each of the items once.
    pub fn covers(&mut self, items: impl IntoIterator<Item: ToString>) -> &mut Self {
        let items = items.into_iter();
        self.entries.reserve(items.size_hint().0);
        items.fold(self, |option, item| option.add(item, Usage::Plain))
    }

    /// Counts so much toward a primary item's bounds.
    pub fn weighted(&mut self, item: impl ToString, weight: u32) -> &mut Self {
        self.add(item, Usage::Weight(weight))
    }

    /// Uses a secondary item with a colour.
    pub fn coloured(&mut self, item: impl ToString, colour: impl ToString) -> &mut Self {
        self.add(item, Usage::Colour(colour.to_string()))
    }

    /// The default is 1.
    pub fn cost(&mut self, cost: i64) -> &mut Self {
        self.cost = Some(cost);
        self
    }

    /// Puts it in every cover.
    pub fn given(&mut self) -> &mut Self {
        self.is_given = true;
        self
    }

    /// Puts it in none.
    pub fn forbidden(&mut self) -> &mut Self {
        self.is_forbidden = true;
        self
    }

    fn resolved(
        &self,
        matrix: &Matrix,
        ids: &IndexMap<&str, u32, FxBuildHasher>,
        colours: &mut IndexSet<String>,
    ) -> Result<Vec<Entry>, Error> {
        let option = &self.name;
        let mut entries = Vec::with_capacity(self.entries.len());
        let mut seen = FxHashSet::with_capacity_and_hasher(self.entries.len(), FxBuildHasher);
        for (name, usage) in &self.entries {
            let &item = ids.get(name.as_str()).ok_or_else(|| {
                let help = closest(name, ids.keys())
                    .map_or("add it to the builder".into(), |meant| {
                        format!("did you mean `{meant}`?")
                    });
                mistake(
                    "unknown-item",
                    format!("`{option}` uses `{name}`, which is not an item"),
                    &help,
                )
            })?;
            if !seen.insert(item) {
                return Err(mistake(
                    "named-twice",
                    format!("`{option}` uses `{name}` twice"),
                    "use it once, with a weight if need be",
                ));
            }
            entries.extend(match (usage, matrix.item(item).is_primary()) {
                (Usage::Plain, _) => Some(Entry::plain(item)),
                (&Usage::Weight(weight), true) => {
                    (weight > 0).then(|| Entry::weighted(item, weight.into()))
                }
                (Usage::Colour(colour), false) => Some(Entry::coloured(
                    item,
                    colours.insert_full(colour.clone()).0 as u32 + 1,
                )),
                (_, true) => {
                    return Err(mistake(
                        "colour-on-primary",
                        format!("`{option}` gives `{name}` a colour"),
                        "only a secondary item takes one",
                    ));
                }
                (_, false) => {
                    return Err(mistake(
                        "weight-on-secondary",
                        format!("`{option}` gives `{name}` a weight"),
                        "only a primary item takes one",
                    ));
                }
            });
        }
        Ok(entries)
    }
}
