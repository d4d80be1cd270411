//! Which parts of a matrix its rules made, and from which bindings.
//!
//! The spec's own items and options come first. The rest are helpers, whose values follow from
//! the own options, so each solution is one cover.

use super::Model;
use super::atoms::{Atom, Atoms};
use super::names::NOT_PLAIN;
use crate::matrix::{ItemId, OptionId};
use crate::source::Span;
use crate::value::Value;

/// One binding of a `require`. They count up through the spec.
pub type RuleId = u32;

/// Stands for the rule of an item that only defines helpers.
pub const NO_RULE: RuleId = RuleId::MAX;

/// A statement with the values of its loop variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub span: Span,
    pub vars: Vec<(String, Value)>,
}

/// The bindings of one statement that ask for something, which are consecutive.
#[derive(Debug)]
pub struct RuleBatch {
    pub span: Span,
    pub first_rule: RuleId,
    pub var_names: Vec<String>,
    /// For each rule, one for each name.
    pub vars: Vec<Atom>,
}

#[derive(Debug, Default)]
pub struct RuleNames {
    pub batches: Vec<RuleBatch>,
    pub atoms: Atoms,
    /// For each item after the spec's own.
    pub item_rules: Vec<RuleId>,
    pub connection_rules: Vec<RuleId>,
    /// Idle options that have come to have a primary item, and so have to be forbidden.
    pub woken: Vec<OptionId>,
}

impl RuleNames {
    fn batch(&self, rule: RuleId) -> &RuleBatch {
        let after = self
            .batches
            .partition_point(|batch| batch.first_rule <= rule);
        &self.batches[after - 1]
    }

    /// `place` counts the items after the spec's own.
    pub(super) fn item_span(&self, place: usize) -> Option<Span> {
        let rule = self.item_rules[place];
        (rule != NO_RULE).then(|| self.batch(rule).span)
    }
}

impl Model {
    /// Whether the spec has a `require`, a `penalty`, a switch or a goal beyond one `cost`.
    pub fn has_rules(&self) -> bool {
        self.spec_names().is_some_and(|names| names.has_rules)
    }

    /// How many options are the spec's own.
    pub fn own_options(&self) -> usize {
        (self.spec_names()).map_or(self.problem.matrix.option_count(), |names| {
            names.own_options
        })
    }

    /// How many items are the spec's own.
    pub fn own_items(&self) -> usize {
        (self.spec_names()).map_or(self.problem.matrix.item_count(), |names| names.items.len())
    }

    /// A cover, which is in increasing order, without its helpers.
    pub fn own<'a>(&self, cover: &'a [OptionId]) -> &'a [OptionId] {
        let own = self.own_options();
        &cover[..cover.partition_point(|&option| (option as usize) < own)]
    }

    /// The items that the spec wrote for one of its options.
    pub fn own_items_of(&self, option: OptionId) -> &[ItemId] {
        let own = self.own_items();
        let items = self.problem.matrix.items_of(option);
        &items[..items.partition_point(|&item| (item as usize) < own)]
    }

    /// Whether the option is chosen only if it is given: it has no primary item, and is no switch.
    pub fn is_idle(&self, option: OptionId) -> bool {
        let matrix = &self.problem.matrix;
        let is_switch = || {
            self.spec_names()
                .is_some_and(|names| names.batch(option).0.is_switch)
        };
        (option as usize) < self.own_options()
            && !(self.own_items_of(option).iter()).any(|&item| matrix.item(item).is_primary())
            && !is_switch()
    }

    /// The rule that an item enforces. `None` for the spec's own, and for one that defines helpers.
    pub fn rule_of(&self, item: ItemId) -> Option<RuleId> {
        let place = (item as usize).checked_sub(self.own_items())?;
        let rule = self.spec_names()?.rules.item_rules[place];
        (rule != NO_RULE).then_some(rule)
    }

    fn rule_names(&self) -> &RuleNames {
        &self.spec_names().expect("only a spec has rules").rules
    }

    /// The rule that one of the matrix's connections enforces.
    pub fn connection_rule(&self, connection: usize) -> RuleId {
        self.rule_names().connection_rules[connection]
    }

    pub fn rule(&self, rule: RuleId) -> Binding {
        let names = self.rule_names();
        let batch = names.batch(rule);
        let atoms = &batch.vars[(rule - batch.first_rule) as usize * batch.var_names.len()..];
        let vars = batch.var_names.iter().zip(atoms);
        let vars = vars.filter(|&(_, &atom)| atom != NOT_PLAIN);
        Binding {
            span: batch.span,
            vars: Vec::from_iter(vars.map(|(name, &atom)| (name.clone(), names.atoms.value(atom)))),
        }
    }
}
