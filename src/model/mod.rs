//! A matrix together with what the user called its parts.

pub mod atoms;
pub mod family;
pub mod goals;
pub mod names;
mod origin;
pub mod picture;
pub mod rules;

use std::sync::Arc;

pub use crate::syntax::ast::{Lattice, Mode, Style};
pub use goals::RankedGoal;
pub use names::{Bounds, Name, PlainNames, StatementSize};
pub use origin::Origin;
pub use picture::{Axis, Mark, Picture, Region};
pub use rules::{Binding, RuleId};

use crate::matrix::{Item, ItemId, OptionId, Problem, UNBOUNDED};
use crate::source::{Diagnostic, Sources, Span};
use crate::value::{Number, Value};
use names::{Names, SpecNames};

/// Cloning shares the matrix and the names.
#[derive(Clone, Debug)]
pub struct Model {
    pub problem: Problem,
    pub sources: Sources,
    pub warnings: Vec<Diagnostic>,
    pub names: Arc<Names>,
    /// One for each of `problem.given`.
    pub given_origins: Vec<Origin>,
    /// One for each of `problem.forbidden`.
    pub forbid_origins: Vec<Origin>,
    /// `None` for a plain matrix.
    pub state: Option<Box<crate::compile::State>>,
}

impl Model {
    /// A model with no spec behind it.
    pub fn plain(problem: Problem, sources: Sources, names: PlainNames) -> Self {
        Self::new(problem, sources, Names::Plain(names))
    }

    pub fn new(problem: Problem, sources: Sources, names: Names) -> Self {
        Self {
            problem,
            sources,
            warnings: Vec::new(),
            names: Arc::new(names),
            given_origins: Vec::new(),
            forbid_origins: Vec::new(),
            state: None,
        }
    }

    pub fn spec_names(&self) -> Option<&SpecNames> {
        match &*self.names {
            Names::Spec(names) => Some(names),
            Names::Plain(_) => None,
        }
    }

    pub fn is_plain(&self) -> bool {
        self.spec_names().is_none()
    }

    pub fn item_name(&self, item: ItemId) -> Name<'_> {
        self.names.item(item)
    }

    pub fn option_name(&self, option: OptionId) -> Name<'_> {
        self.names.option(option)
    }

    /// The name, or for an option that its name does not single out, the name and the items.
    pub fn option_label(&self, option: OptionId) -> String {
        let name = self.option_name(option);
        if !self.is_shown_by_items(option) {
            return name.to_string();
        }
        let items = self.own_items_of(option).iter();
        let items: Vec<_> = items.map(|&id| self.item_name(id).to_string()).collect();
        let label = format!("{name} {{{}}}", items.join(" "));
        label.trim_start().to_owned()
    }

    /// Whether an option has no name, or shares it with others.
    pub fn is_shown_by_items(&self, option: OptionId) -> bool {
        self.spec_names()
            .is_some_and(|names| names.is_nameless(option))
    }

    /// The REF that first declared the item.
    pub fn item_span(&self, item: ItemId) -> Option<Span> {
        self.names.item_span(item)
    }

    /// The head of the statement that made the option.
    pub fn option_span(&self, option: OptionId) -> Option<Span> {
        self.names.option_span(option)
    }

    /// The option's loop variables that hold a number, a string, a boolean or a tuple of those,
    /// and such fields of those that hold a record.
    pub fn option_vars(&self, option: OptionId) -> Vec<(&str, Value)> {
        self.spec_names()
            .map_or_else(Vec::new, |names| names.vars(option))
    }

    /// Every name that `option_vars` can give, in order of first appearance.
    pub fn var_names(&self) -> Vec<&str> {
        self.spec_names()
            .map_or_else(Vec::new, SpecNames::var_names)
    }

    /// What `Entry::colour` stands for. Colours count from 1.
    pub fn colour(&self, colour: u32) -> Value {
        self.names.colour(colour)
    }

    /// Whether the spec writes costs. If not, each option costs 1.
    pub fn has_costs(&self) -> bool {
        match self.spec_names() {
            Some(names) => names.has_costs,
            None => {
                let matrix = &self.problem.matrix;
                self.cost(1) != Number::ONE || matrix.options().any(|id| matrix.cost(id) != 1)
            }
        }
    }

    /// An item's weight, or a total of its weights, as the user wrote it.
    pub fn weight(&self, item: ItemId, units: impl Into<i128>) -> Number {
        let units = Number::from(units.into());
        let unit = self.spec_names().and_then(|n| n.weight_units.get(&item));
        unit.map_or_else(|| units.clone(), |unit| &units * unit)
    }

    /// A primary item's bounds as the user wrote them. The matrix holds them rounded inward.
    pub fn bounds(&self, item: ItemId) -> Option<Bounds> {
        match (self.spec_names(), self.problem.matrix.item(item)) {
            (_, Item::Secondary) => None,
            (Some(names), _) if names.is_own_item(item) => names.bounds(item).cloned(),
            (_, Item::Primary { min, max }) => Some(Bounds {
                min: i128::from(min).into(),
                max: (max != UNBOUNDED).then(|| i128::from(max).into()),
            }),
        }
    }

    /// The items that the mode bounds, having no bounds of their own, and that mode.
    pub fn follows_mode(&self, item: ItemId) -> Option<Mode> {
        match &*self.names {
            Names::Spec(names) => names.follows_mode(item),
            Names::Plain(names) => names.mode.filter(|_| {
                self.problem.matrix.item(item).is_primary()
                    && names.bounded.binary_search(&item).is_err()
            }),
        }
    }

    /// The first `given` that names the option.
    pub fn given_origin(&self, option: OptionId) -> Option<Origin> {
        let place = self.problem.given.iter().position(|&id| id == option)?;
        self.given_origins.get(place).copied()
    }

    /// The first `forbid` that names the option.
    pub fn forbid_origin(&self, option: OptionId) -> Option<Origin> {
        let place = self.problem.forbidden.iter().position(|&id| id == option)?;
        self.forbid_origins.get(place).copied()
    }

    /// `None` if no option draws. What `show` draws comes from a `Referee`.
    pub fn picture(&self) -> Option<&Picture> {
        self.spec_names()?.picture.as_ref()
    }

    pub fn draws(&self, option: OptionId) -> bool {
        self.picture()
            .is_some_and(|picture| picture.marks(option).len() > 0)
    }

    /// What each statement added, in the spec's order.
    pub fn sizes(&self) -> &[StatementSize] {
        self.spec_names().map_or(&[], |names| &names.sizes)
    }
}
