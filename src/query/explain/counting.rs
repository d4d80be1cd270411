//! A counting argument, put into words.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::direct::Givens;
use super::phrases::{items, label_items, label_settled, listing, unsolvable};
use crate::matrix::{ItemId, OptionId};
use crate::model::Model;
use crate::search::Settings;
use crate::search::refute::{Argument, Measure, Term, plainest};
use crate::source::{Diagnostic, grouped};
use crate::value::Number;

const WORK: u64 = 100_000_000;

/// The argument, and whether it is simple enough to stand in for any other reason.
pub fn argument(model: &Model, settings: &Settings) -> Option<(Diagnostic, bool)> {
    let mut families = IndexSet::new();
    let ids = 0..model.problem.matrix.item_count() as ItemId;
    let family = |item| {
        if model.is_plain() {
            ""
        } else {
            model.item_name(item).family
        }
    };
    let members = Vec::from_iter(ids.map(|item| {
        (
            families.insert_full(family(item)).0,
            &Number::ONE / &model.weight(item, 1),
        )
    }));
    // Each family's weights are put in the finest unit that any of its items has.
    let mut finest = vec![1i128; families.len()];
    for (family, parts) in &members {
        finest[*family] =
            num_integer::lcm(finest[*family], parts.to_i128().unwrap_or(1).min(1 << 20))
                .min(1 << 20);
    }
    let place = |item: ItemId| {
        let (family, parts) = &members[item as usize];
        (
            *family,
            (finest[*family] / parts.to_i128().unwrap_or(1)).max(1) as i64,
        )
    };
    let (error, is_plain, terms) = match plainest(&model.problem, &settings.control, WORK, &place)?
    {
        Argument::Clash => return None,
        Argument::Shortage { terms, surplus } => shortage(model, terms, surplus),
        Argument::Remainder { terms, modulus } => remainder(model, terms, modulus),
    };
    let (given, forbidden) = culprits(model, &terms)?;
    let error = if given.is_empty() {
        error
    } else {
        error.note("the counts are of what the givens leave")
    };
    let is_plain = is_plain && (given.len() <= 4 || terms.len() <= 8);
    let error = label_settled(error, model, &given, &forbidden);
    let [needed, offered] =
        [1, -1].map(|sign| ids_of(terms.iter().filter(|term| term.factor.signum() == sign)));
    Some((
        label_items(label_items(error, model, &needed), model, &offered),
        is_plain,
    ))
}

fn ids_of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Vec<ItemId> {
    IndexSet::<ItemId>::from_iter(terms.into_iter().map(|term| term.item))
        .into_iter()
        .collect()
}

/// A few items by name, and many as "31 `guest` items".
fn group(model: &Model, terms: &[Term]) -> String {
    let ids = ids_of(terms);
    if ids.len() <= 6 {
        return items(model, &ids);
    }
    let mut families = IndexMap::<&str, u64>::new();
    ids.iter().for_each(|&item| {
        *families
            .entry(if model.is_plain() {
                ""
            } else {
                model.item_name(item).family
            })
            .or_default() += 1
    });
    let family = |(name, count): (&str, u64)| {
        if name.is_empty() {
            grouped(count)
        } else {
            format!("{} `{name}`", grouped(count))
        }
    };
    format!("{} items", listing(families.into_iter().map(family), 4))
}

/// What one unit of the item, as the user counts it, adds to the argument.
fn worth(model: &Model, term: &Term) -> Number {
    let factor = Number::from(term.factor.abs());
    if term.measure == Measure::Weight {
        &factor / &model.weight(term.item, 1)
    } else {
        factor
    }
}

fn common_worth(model: &Model, terms: &[Term]) -> Option<Number> {
    let first = worth(model, terms.first()?);
    terms
        .iter()
        .all(|term| worth(model, term) == first && term.measure == terms[0].measure)
        .then_some(first)
}

fn total(terms: &[Term]) -> i128 {
    terms
        .iter()
        .map(|term| i128::from(term.factor.abs()) * i128::from(term.reachable))
        .sum()
}

/// The items of one side, with what each counts for.
fn breakdown(model: &Model, terms: &[Term], unit: &Number) -> String {
    let mut by_worth = IndexMap::<(Number, Measure), Vec<ItemId>>::new();
    terms.iter().for_each(|term| {
        by_worth
            .entry((&worth(model, term) / unit, term.measure))
            .or_default()
            .push(term.item)
    });
    let part = |((worth, measure), ids): ((Number, Measure), Vec<ItemId>)| {
        let what = if measure == Measure::Options {
            "the number of options on "
        } else {
            ""
        };
        let times = if worth == Number::ONE {
            String::new()
        } else {
            format!(", each counted {worth} times")
        };
        format!("{what}{}{times}", items(model, &ids))
    };
    Vec::from_iter(by_worth.into_iter().take(6).map(part)).join("; ")
}

fn shortage(model: &Model, terms: Vec<Term>, surplus: i128) -> (Diagnostic, bool, Vec<Term>) {
    let (needed, offered): (Vec<Term>, Vec<Term>) = terms.iter().partition(|term| term.factor > 0);
    let unit = common_worth(model, &offered).or_else(|| common_worth(model, &needed));
    let (is_plain, unit) = (unit.is_some(), unit.unwrap_or(Number::ONE));
    let amount = |units: i128| &Number::from(units) / &unit;
    let (need, room, [demand, supply]) = (
        amount(total(&needed)),
        amount(total(&offered) + surplus),
        [&needed, &offered].map(|side| group(model, side)),
    );
    let ending = |side: &[Term]| if ids_of(side).len() == 1 { "s" } else { "" };
    let mut error = unsolvable(match offered.is_empty() {
        true => format!(
            "{demand} need{} {need} in all, and the options can give only {room}",
            ending(&needed)
        ),
        false => format!(
            "{demand} need{} {need} in all, and {supply} leave{} room for only {room}",
            ending(&needed),
            ending(&offered)
        ),
    });
    error = error.note(format!("needed by {}", breakdown(model, &needed, &unit)));
    if !offered.is_empty() {
        let exception = if surplus > 0 {
            format!(", but for {} in all, which is counted in", amount(surplus))
        } else {
            String::new()
        };
        error = error
            .note(format!("room in {}", breakdown(model, &offered, &unit)))
            .note(format!(
                "every option takes as much of that room as it meets of the need{exception}"
            ));
    }
    for term in terms
        .iter()
        .filter(|term| term.stated != term.reachable && term.measure == Measure::Weight)
        .take(3)
    {
        let [stated, reachable] =
            [term.stated, term.reachable].map(|units| model.weight(term.item, units));
        error = error.note(format!(
            "{} counts as {reachable}, since its weights cannot add up to {stated}",
            model.item_name(term.item)
        ));
    }
    (
        error.help(format!(
            "make room for {} more, or ask for that much less",
            &need - &room
        )),
        is_plain,
        terms,
    )
}

fn remainder(model: &Model, terms: Vec<Term>, modulus: u128) -> (Diagnostic, bool, Vec<Term>) {
    let unit = common_worth(model, &terms).filter(|_| terms.iter().all(|term| term.factor > 0));
    let (is_plain, unit) = (unit.is_some(), unit.unwrap_or(Number::ONE));
    let step = &Number::from(modulus as i128) / &unit;
    let is_exact = terms.iter().all(|term| {
        model
            .bounds(term.item)
            .is_some_and(|bounds| bounds.max == Some(bounds.min))
    });
    let sum: i128 = terms
        .iter()
        .map(|term| i128::from(term.factor) * i128::from(term.stated))
        .sum();
    let need = if is_exact {
        format!("must add up to {}", &Number::from(sum) / &unit)
    } else {
        "must add up to something in between".into()
    };
    let mut error = unsolvable(format!(
        "every option adds a multiple of {step} to {}, which{} {need}",
        group(model, &terms),
        if is_plain { "" } else { ", counted as below," }
    ));
    for (sign, verb) in [(1, "adding"), (-1, "subtracting")] {
        let side = Vec::from_iter(
            terms
                .iter()
                .copied()
                .filter(|term| term.factor.signum() == sign),
        );
        error.notes.extend(
            (!side.is_empty()).then(|| format!("{verb} {}", breakdown(model, &side, &unit))),
        );
    }
    (
        error.help("change the number of items or their bounds, or add an option of another size"),
        is_plain,
        terms,
    )
}

/// The givens and forbids that the argument rests on: they use its items, or rule out an option that would break it.
fn culprits(model: &Model, terms: &[Term]) -> Option<(Vec<OptionId>, Vec<OptionId>)> {
    let (matrix, givens) = (&*model.problem.matrix, Givens::of(model).ok()?);
    let mut by_item = FxHashMap::<ItemId, Vec<&Term>>::default();
    terms
        .iter()
        .for_each(|term| by_item.entry(term.item).or_default().push(term));
    let gain = |option: OptionId| -> i128 {
        let uses = matrix.entries(option).flat_map(|entry| {
            by_item
                .get(&entry.item)
                .into_iter()
                .flatten()
                .map(move |term| (term, entry))
        });
        uses.map(|(term, entry)| {
            i128::from(term.factor)
                * if term.measure == Measure::Weight && matrix.item(entry.item).is_primary() {
                    entry.weight().into()
                } else {
                    1
                }
        })
        .sum()
    };
    let forbidden = FxHashSet::from_iter(model.problem.forbidden.iter().copied());
    let mut given = IndexSet::<OptionId>::from_iter(
        givens
            .options
            .iter()
            .copied()
            .filter(|&option| gain(option) < 0),
    );
    let (barred, crowded): (Vec<_>, Vec<_>) = matrix
        .options()
        .filter(|&option| gain(option) > 0 && !givens.options.contains(&option))
        .partition(|option| forbidden.contains(option));
    given.extend(
        crowded
            .into_iter()
            .filter_map(|option| givens.obstacle(matrix, option))
            .take(200)
            .flat_map(|entry| givens.rivals(matrix, entry)),
    );
    Some((given.into_iter().collect(), barred))
}
