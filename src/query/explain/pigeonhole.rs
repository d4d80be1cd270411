//! More rules than there are places to meet them in.

use std::collections::BTreeSet;

use super::core::{Constraint, Core};
use super::phrases::{items, label_items, unsolvable};
use super::rules;
use crate::matrix::{ItemId, Literal, OptionId};
use crate::model::Model;
use crate::search::Settings;
use crate::search::refute::pigeonhole;
use crate::source::{Diagnostic, plural};

/// Names the rules that hold the argument's helpers, and the items of the options that those
/// follow from. The argument is then found afresh with all else dropped, which checks that core.
pub fn find(model: &Model, settings: &Settings) -> Option<Diagnostic> {
    model.has_rules().then_some(())?;
    let matrix = &model.problem.matrix;
    let argument = pigeonhole::of_problem(&model.problem, &settings.control)?;
    let items_of = |option: OptionId| matrix.items_of(option).iter().copied();
    let helpers = argument.pigeons.iter().flatten();
    let near = BTreeSet::from_iter(helpers.flat_map(|literal| items_of(literal.option)));
    let is_own = |&item: &ItemId| (item as usize) < model.own_items();
    let inputs = (0..model.own_options() as OptionId)
        .filter(|&option| items_of(option).any(|item| near.contains(&item)));
    let own = BTreeSet::from_iter(inputs.flat_map(items_of).filter(is_own));
    let blamed = near.union(&own);
    let core = Core::from_iter(blamed.filter_map(|&item| Constraint::behind(model, item)));
    let argument = pigeonhole::of_problem(&core.alone(model), &settings.control)?;

    let ids = Vec::from_iter(core.items);
    let rules = Vec::from_iter(core.rules);
    // Rules that a helper has no part in are told better by the other reasons.
    let is_helper = |literal: &Literal| literal.option as usize >= model.own_options();
    let has_helpers = argument.pigeons.iter().flatten().any(is_helper);
    (has_helpers && rules.len() == argument.pigeons.len() && !ids.is_empty()).then_some(())?;
    let count = plural(rules.len() as u64, "rule");
    let mut error = unsolvable(format!("{count} cannot all hold"));
    for statement in rules::names(model, &rules) {
        error = error.note(format!("rule: {statement}"));
    }
    error = error.note(format!("items: {}", items(model, &ids)));
    error = error.note(format!(
        "each rule needs a choice of its own, and the items leave room for {}",
        plural(argument.holes.len() as u64, "such choice"),
    ));
    error = rules::label(error, model, &rules);
    Some(label_items(error, model, &ids).help("give the rules more to choose from, or drop some"))
}
