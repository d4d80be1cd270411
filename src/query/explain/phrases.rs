//! Names and labels that the reasons share.

use indexmap::{IndexMap, IndexSet};

use super::core::Core;
use super::rules;
use super::settled::Cause;
use crate::matrix::{ItemId, OptionId};
use crate::model::Model;
use crate::source::{Diagnostic, Span, grouped, plural};

/// So many items or options are named in one list.
pub const MOST_NAMED: usize = 24;
/// So many are named in a label.
pub const MOST_IN_LABEL: usize = 3;
/// So many givens and forbids get labels.
const MOST_BLAMED: usize = 30;
/// So many declarations get labels.
pub const MOST_DECLARATIONS: usize = 8;
/// So many options that find no room get a sentence each.
const MOST_CROWDED: usize = 12;

/// Such as "a, b and c". Only the first `most` are named.
pub fn listing(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let count = names.len();
    let mut names = Vec::from_iter(names.take(most));
    let last = if count > most {
        format!("{} more", grouped((count - most) as u64))
    } else {
        names.pop().unwrap_or("nothing".into())
    };
    if names.is_empty() {
        last
    } else {
        format!("{} and {last}", names.join(", "))
    }
}

/// The spec's own items by name, and the others by the rules that they were lowered from.
pub fn items(model: &Model, items: &[ItemId]) -> String {
    let own = own_items(model, items).into_iter();
    let own = own.map(|item| model.item_name(item).to_string());
    let rules = rules::names(model, &rules::behind(model, items));
    match (own.len(), rules.len()) {
        (_, 0) => listing(own, MOST_NAMED),
        (0, _) => rules.join(", and "),
        _ => format!("{}, and {}", listing(own, MOST_NAMED), rules.join(", and ")),
    }
}

pub fn own_items(model: &Model, items: &[ItemId]) -> Vec<ItemId> {
    let is_own = |item: &ItemId| (*item as usize) < model.own_items();
    items.iter().copied().filter(is_own).collect()
}

pub fn options(model: &Model, options: &[OptionId]) -> String {
    listing(
        options.iter().map(|&option| model.option_label(option)),
        MOST_NAMED,
    )
}

/// What items are counted together with.
#[derive(PartialEq, Eq, Hash)]
pub enum Family<'a> {
    /// The items of a plain matrix are all of one family, whose name is empty.
    Items(&'a str),
    /// The bindings of one statement.
    Rules(Option<Span>),
}

pub fn family(model: &Model, item: ItemId) -> Family<'_> {
    match (item as usize) < model.own_items() {
        true if model.is_plain() => Family::Items(""),
        true => Family::Items(model.item_name(item).family),
        false => Family::Rules(model.item_span(item)),
    }
}

pub fn unsolvable(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("unsolvable", format!("no solution: {}", message.as_ref()))
}

/// What an item asks, such as "exactly 2".
pub fn bounds(model: &Model, item: ItemId) -> String {
    model
        .bounds(item)
        .map_or("secondary".into(), |bounds| bounds.to_string())
}

/// Says what rules each of the options out, and labels the core's givens and forbids.
pub fn tell_ruled_out(
    mut error: Diagnostic,
    model: &Model,
    core: &Core,
    ruled_out: &[(OptionId, Cause)],
) -> Diagnostic {
    let forbidden = Vec::from_iter(core.forbidden.iter().copied());
    if !forbidden.is_empty() {
        error = error.note(format!("forbidden: {}", options(model, &forbidden)));
    }
    let crowded = ruled_out.iter().filter_map(|&(option, cause)| match cause {
        Cause::Crowded { item, givens } => Some((option, item, givens)),
        Cause::Forbidden => None,
    });
    let mut labelled = IndexSet::new();
    for (option, item, givens) in crowded.clone().take(MOST_CROWDED) {
        let option = model.option_label(option);
        let name = items(model, &[item]);
        let rivals = options(model, givens);
        error = error.note(match givens.len() {
            0 => format!("{option} is too much for {name}"),
            1 => format!("{option} clashes with the given {rivals} on {name}"),
            _ => format!("{option} clashes with the givens {rivals} on {name}"),
        });
        labelled.extend((givens.is_empty() || model.rule_of(item).is_some()).then_some(item));
    }
    let mut full = IndexSet::new();
    let mut rivals = IndexSet::new();
    let rest = crowded.skip(MOST_CROWDED);
    for (_, item, givens) in rest.clone() {
        if full.insert(item) || givens.first().is_some_and(|first| !rivals.contains(first)) {
            rivals.extend(givens.iter().copied());
        }
    }
    if !full.is_empty() {
        let beside = match rivals.is_empty() {
            true => String::new(),
            false => format!(", given {}", options(model, &Vec::from_iter(rivals))),
        };
        error = error.note(format!(
            "there is no room for {} on {}{beside}",
            plural(rest.count() as u64, "more option"),
            items(model, &Vec::from_iter(full))
        ));
    }
    let given = Vec::from_iter(core.given.iter().copied());
    let error = label_settled(error, model, &given, &forbidden);
    label_items(error, model, &Vec::from_iter(labelled))
}

/// Labels each declaration of the items once, or the rule that an item was lowered from.
pub fn label_items(mut error: Diagnostic, model: &Model, all: &[ItemId]) -> Diagnostic {
    let mut declared = IndexMap::<Span, Vec<ItemId>>::new();
    for item in own_items(model, all) {
        if let Some(span) = model.item_span(item) {
            declared.entry(span).or_default().push(item);
        }
    }
    for (span, own) in declared.into_iter().take(MOST_DECLARATIONS) {
        let names = listing(
            own.iter().map(|&item| model.item_name(item).to_string()),
            MOST_IN_LABEL,
        );
        let first = model.bounds(own[0]);
        let is_alike = own.iter().all(|&item| model.bounds(item) == first);
        let text = match first {
            _ if !is_alike => names,
            Some(bounds) if own.len() > 1 => format!("{names}: {bounds} each"),
            _ => format!("{names}: {}", bounds(model, own[0])),
        };
        error = error.label(span, text);
    }
    rules::label(error, model, &rules::behind(model, all))
}

/// Labels the data behind each given and forbidden option, and then the statements.
pub fn label_settled(
    mut error: Diagnostic,
    model: &Model,
    given: &[OptionId],
    forbidden: &[OptionId],
) -> Diagnostic {
    let given = given
        .iter()
        .map(|&option| ("gives", option, model.given_origin(option)));
    let forbidden = forbidden
        .iter()
        .map(|&option| ("forbids", option, model.forbid_origin(option)));
    let mut cells = IndexMap::<(Span, &str), Vec<OptionId>>::new();
    let mut references = cells.clone();
    for (verb, option, origin) in given.chain(forbidden).take(MOST_BLAMED) {
        let Some(origin) = origin else { continue };
        if let Some(cell) = origin.data {
            cells.entry((cell, verb)).or_default().push(option);
        }
        let reference = references.entry((origin.reference, verb));
        reference.or_default().push(option);
    }
    for ((span, verb), own) in cells.into_iter().chain(references) {
        let names = listing(
            own.iter().map(|&option| model.option_label(option)),
            MOST_IN_LABEL,
        );
        error = error.label(span, format!("this {verb} {names}"));
    }
    error
}
