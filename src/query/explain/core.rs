//! The part of a problem that a reason rests on.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::matrix::{Connection, Entry, Goal, Item, ItemId, Matrix, OptionId, Problem, UNBOUNDED};
use crate::model::{Model, RuleId};

/// Something that the user asked for, and could drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    Given(OptionId),
    Forbid(OptionId),
    Rule(RuleId),
    Item(ItemId),
}

impl Constraint {
    /// `None` for an item that only defines helpers. In a separable model every choice of the
    /// spec's own options can meet those, so they are never dropped and never blamed.
    pub fn behind(model: &Model, item: ItemId) -> Option<Self> {
        match (item as usize) < model.own_items() {
            true => Some(Self::Item(item)),
            false => model.rule_of(item).map(Self::Rule),
        }
    }
}

/// What enforces a rule in the matrix.
#[derive(Default)]
pub struct Lowered {
    pub items: Vec<ItemId>,
    /// By their places in the matrix.
    pub connections: Vec<usize>,
}

pub fn lowered_rules(model: &Model) -> FxHashMap<RuleId, Lowered> {
    let matrix = &model.problem.matrix;
    let mut rules = FxHashMap::<RuleId, Lowered>::default();
    for item in 0..matrix.item_count() as ItemId {
        if let Some(rule) = model.rule_of(item) {
            rules.entry(rule).or_default().items.push(item);
        }
    }
    for place in 0..matrix.connections().len() {
        let rule = rules.entry(model.connection_rule(place));
        rule.or_default().connections.push(place);
    }
    rules
}

/// The options that a connection depends on.
pub fn options_in(connection: &Connection) -> impl Iterator<Item = OptionId> {
    let links = connection.links.iter().map(|link| &link.when);
    let conditions = connection
        .nodes
        .iter()
        .chain(links)
        .chain([&connection.guard]);
    conditions.flatten().map(|literal| literal.option)
}

/// Constraints that cannot hold together, whatever else is dropped.
#[derive(Clone, Debug, Default)]
pub struct Core {
    /// An item that a rule was lowered to stands for that much of the rule.
    pub items: IndexSet<ItemId>,
    pub rules: IndexSet<RuleId>,
    pub given: IndexSet<OptionId>,
    pub forbidden: IndexSet<OptionId>,
}

impl FromIterator<Constraint> for Core {
    fn from_iter<I: IntoIterator<Item = Constraint>>(constraints: I) -> Self {
        let mut core = Self::default();
        for constraint in constraints {
            match constraint {
                Constraint::Given(option) => core.given.insert(option),
                Constraint::Forbid(option) => core.forbidden.insert(option),
                Constraint::Rule(rule) => core.rules.insert(rule),
                Constraint::Item(item) => core.items.insert(item),
            };
        }
        core
    }
}

impl Core {
    pub fn whole(model: &Model) -> Self {
        let problem = &model.problem;
        let connections = 0..problem.matrix.connections().len();
        Self {
            items: (0..problem.matrix.item_count() as ItemId).collect(),
            rules: connections
                .map(|place| model.connection_rule(place))
                .collect(),
            given: problem.given.iter().copied().collect(),
            forbidden: problem.forbidden.iter().copied().collect(),
        }
    }

    /// Each once, with the givens first.
    pub fn constraints(&self, model: &Model) -> Vec<Constraint> {
        let items = self.items.iter();
        let all = (self.given.iter().copied().map(Constraint::Given))
            .chain(self.forbidden.iter().copied().map(Constraint::Forbid))
            .chain(self.rules.iter().copied().map(Constraint::Rule))
            .chain(items.filter_map(|&item| Constraint::behind(model, item)));
        IndexSet::<Constraint>::from_iter(all).into_iter().collect()
    }

    /// The model's problem with every other constraint dropped.
    pub fn alone(&self, model: &Model) -> Problem {
        let is_kept = |item| match Constraint::behind(model, item) {
            Some(Constraint::Rule(rule)) if self.rules.contains(&rule) => true,
            Some(_) => self.items.contains(&item),
            None => true,
        };
        let whole = &model.problem.matrix;
        let connections = whole.connections().iter().enumerate();
        let connections =
            connections.filter(|(at, _)| self.rules.contains(&model.connection_rule(*at)));
        let connections = Vec::from_iter(connections.map(|(_, connection)| connection));
        Problem {
            given: self.given.iter().copied().collect(),
            forbidden: self.forbidden.iter().copied().collect(),
            ..Problem::new(restricted(whole, is_kept, &connections), Goal::Any)
        }
    }
}

/// The matrix with only these items and connections. Items and options keep their ids.
///
/// An option that loses its primary items can no longer be chosen. That loses nothing, since it
/// meets no floor, unless it is in a connection: such options get an item that asks for nothing.
pub fn restricted(
    whole: &Matrix,
    is_kept: impl Fn(ItemId) -> bool,
    connections: &[&Connection],
) -> Matrix {
    let is_kept = Vec::from_iter((0..whole.item_count() as ItemId).map(is_kept));
    let mut matrix = Matrix::default();
    for (&item, &is_kept) in whole.items().iter().zip(&is_kept) {
        matrix.add_item(if is_kept { item } else { Item::Secondary });
    }
    let mut is_connecting = vec![false; whole.option_count()];
    for &connection in connections {
        for option in options_in(connection) {
            is_connecting[option as usize] = whole.has_primary_item(option);
        }
        matrix.add_connection(connection.clone());
    }
    let anything = Item::Primary {
        min: 0,
        max: UNBOUNDED,
    };
    let free = (!connections.is_empty()).then(|| Entry::plain(matrix.add_item(anything)));
    for option in whole.options() {
        let entries = whole
            .entries(option)
            .filter(|entry| is_kept[entry.item as usize]);
        matrix.add_option(
            entries.chain(free.filter(|_| is_connecting[option as usize])),
            1,
        );
    }
    matrix
}
