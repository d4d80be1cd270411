//! Names and labels that the reasons share.

use indexmap::IndexMap;

use crate::matrix::{ItemId, OptionId};
use crate::model::Model;
use crate::source::{Diagnostic, Span, grouped};

const MOST_NAMED: usize = 24;
/// So many givens and forbids get labels.
const MOST_BLAMED: usize = 30;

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

pub fn items(model: &Model, items: &[ItemId]) -> String {
    listing(
        items.iter().map(|&item| model.item_name(item).to_string()),
        MOST_NAMED,
    )
}

pub fn options(model: &Model, options: &[OptionId]) -> String {
    listing(
        options.iter().map(|&option| model.option_label(option)),
        MOST_NAMED,
    )
}

pub fn unsolvable(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("unsolvable", format!("no solution: {}", message.as_ref()))
}

/// What an item asks, such as "exactly 2".
pub fn rule(model: &Model, item: ItemId) -> String {
    model
        .bounds(item)
        .map_or("secondary".into(), |bounds| bounds.to_string())
}

/// Labels each declaration of the items once.
pub fn label_items(mut error: Diagnostic, model: &Model, all: &[ItemId]) -> Diagnostic {
    let mut declared = IndexMap::<Span, Vec<ItemId>>::new();
    for (span, &item) in all
        .iter()
        .filter_map(|item| Some((model.item_span(*item)?, item)))
    {
        declared.entry(span).or_default().push(item);
    }
    for (span, own) in declared.into_iter().take(8) {
        let names = listing(own.iter().map(|&item| model.item_name(item).to_string()), 3);
        let is_alike = own
            .iter()
            .all(|&item| model.bounds(item) == model.bounds(own[0]));
        let rule = if is_alike {
            format!(
                ": {}{}",
                rule(model, own[0]),
                if own.len() > 1 && model.bounds(own[0]).is_some() {
                    " each"
                } else {
                    ""
                }
            )
        } else {
            String::new()
        };
        error = error.label(span, format!("{names}{rule}"));
    }
    error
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
    let (mut cells, mut references) = (
        IndexMap::<(Span, &str), Vec<OptionId>>::new(),
        IndexMap::<(Span, &str), Vec<OptionId>>::new(),
    );
    for (verb, option, origin) in given.chain(forbidden).take(MOST_BLAMED) {
        origin
            .and_then(|origin| origin.data)
            .into_iter()
            .for_each(|span| cells.entry((span, verb)).or_default().push(option));
        origin.into_iter().for_each(|origin| {
            references
                .entry((origin.reference, verb))
                .or_default()
                .push(option)
        });
    }
    for ((span, verb), own) in cells.into_iter().chain(references) {
        error = error.label(
            span,
            format!(
                "this {verb} {}",
                listing(own.iter().map(|&option| model.option_label(option)), 4)
            ),
        );
    }
    error
}
