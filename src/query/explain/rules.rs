//! Rules in reasons: by their statement and loop values, and never by what they were lowered to.

use indexmap::{IndexMap, IndexSet};

use super::core::restricted;
use super::phrases::{MOST_DECLARATIONS, MOST_IN_LABEL, MOST_NAMED, listing};
use crate::matrix::{ItemId, OptionId, Problem, Tag};
use crate::model::{Model, RuleId};
use crate::source::{Diagnostic, Span};
use crate::syntax::{before_clauses, on_one_line};

/// A statement is quoted up to so many characters.
const LONGEST_QUOTE: usize = 80;

/// Whether the option is forbidden only because it has no primary item of the spec's own.
pub fn is_merely_idle(model: &Model, option: OptionId) -> bool {
    model.is_idle(option) && model.forbid_origin(option).is_none()
}

/// The part of the problem that a sum can be told of: the spec's own items, and the rules that
/// just bound how many of some of its own options are chosen.
pub fn countable_part(model: &Model) -> Problem {
    let whole = &model.problem;
    if !model.has_rules() {
        return whole.clone();
    }
    let columns = whole.matrix.columns();
    let is_own = |(option, tag): (OptionId, Tag)| {
        (option as usize) < model.own_options() && tag == Tag::PLAIN
    };
    let is_countable = |item: ItemId| {
        (item as usize) < model.own_items()
            || model.rule_of(item).is_some() && columns.tagged(item).all(is_own)
    };
    let mut forbidden = whole.forbidden.clone();
    forbidden.retain(|&option| !model.is_idle(option));
    Problem {
        matrix: restricted(&whole.matrix, is_countable, &[]).into(),
        forbidden,
        ..whole.clone()
    }
}

/// The rules that the items among these were lowered from.
pub fn behind(model: &Model, items: &[ItemId]) -> Vec<RuleId> {
    let rules = items.iter().filter_map(|&item| model.rule_of(item));
    IndexSet::<RuleId>::from_iter(rules).into_iter().collect()
}

fn by_statement(model: &Model, rules: &[RuleId]) -> IndexMap<Span, Vec<RuleId>> {
    let mut statements = IndexMap::<Span, Vec<RuleId>>::new();
    for &rule in rules {
        statements
            .entry(model.rule(rule).span)
            .or_default()
            .push(rule);
    }
    statements
}

/// Such as `p = "Ada" and p = "Bo"`. `None` if the statement has no loop values to tell them by.
fn bindings(model: &Model, rules: &[RuleId], most: usize) -> Option<String> {
    let binding = |&rule: &RuleId| {
        let vars = model.rule(rule).vars.into_iter();
        let vars = Vec::from_iter(vars.map(|(name, value)| format!("{name} = {}", value.brief())));
        match vars.len() {
            1 => vars.concat(),
            _ => format!("({})", vars.join(", ")),
        }
    };
    let has_values = rules.iter().any(|&rule| !model.rule(rule).vars.is_empty());
    has_values.then(|| listing(rules.iter().map(binding), most))
}

/// The statement without its clauses, which may name things that have no part in the reason.
fn quote(model: &Model, statement: Span) -> String {
    let whole = on_one_line(model.sources.text(statement));
    let head = String::from_iter(before_clauses(&whole).chars().take(LONGEST_QUOTE));
    let ellipsis = if head.len() < whole.len() { " …" } else { "" };
    format!("`{}{ellipsis}`", head.trim_end())
}

/// A phrase for each statement, with those of its bindings that are among the rules.
pub fn names(model: &Model, rules: &[RuleId]) -> Vec<String> {
    let name = |(statement, own): (Span, Vec<RuleId>)| match bindings(model, &own, MOST_NAMED) {
        Some(bindings) => format!("{} for {bindings}", quote(model, statement)),
        None => quote(model, statement),
    };
    by_statement(model, rules).into_iter().map(name).collect()
}

/// Labels each statement of the rules once.
pub fn label(mut error: Diagnostic, model: &Model, rules: &[RuleId]) -> Diagnostic {
    for (statement, own) in by_statement(model, rules)
        .into_iter()
        .take(MOST_DECLARATIONS)
    {
        let text = match bindings(model, &own, MOST_IN_LABEL) {
            Some(bindings) => format!("this rule, for {bindings}"),
            None => "this rule".into(),
        };
        error = error.label(statement, text);
    }
    error
}
