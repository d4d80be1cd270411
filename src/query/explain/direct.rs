//! The reasons that take no reasoning: givens that clash, and an item with too few options.

use super::core::Core;
use super::phrases::{
    bounds, items, label_items, label_settled, options, tell_ruled_out, unsolvable,
};
use super::settled::{Clash, Settled};
use crate::matrix::{Entry, Item, ItemId, OptionId};
use crate::model::Model;
use crate::source::Diagnostic;

/// The compiler may cut a weight down to this, or to just past the item's ceiling.
const CAPPED_WEIGHT: u64 = 1 << 32;

/// `None` if it is on a rule, which has no bounds to quote.
pub fn clash(model: &Model, clash: &Clash) -> Option<Diagnostic> {
    Some(match clash {
        &Clash::Forbidden(option) => {
            let name = model.option_label(option);
            let error = unsolvable(format!("{name} is both given and forbidden"));
            label_settled(error, model, &[option], &[option]).help("remove one of the two")
        }
        Clash::Crowded { item, .. } if model.rule_of(*item).is_some() => return None,
        Clash::Crowded { item, givens } => {
            let name = model.item_name(*item);
            let culprits = options(model, givens);
            let error = unsolvable(match givens.len() {
                1 => format!("the given {culprits} is too much for {name}"),
                _ => format!("the givens {culprits} clash on {name}"),
            });
            let error = error.note(overload(model, *item, givens));
            let error = label_settled(error, model, givens, &[]);
            label_items(error, model, &[*item]).help("change or remove one of them")
        }
    })
}

/// What the givens do to the item that they clash on.
fn overload(model: &Model, item: ItemId, givens: &[OptionId]) -> String {
    let matrix = &*model.problem.matrix;
    let entries = givens.iter().flat_map(|&given| matrix.entries(given));
    let uses: Vec<Entry> = entries.filter(|entry| entry.item == item).collect();
    if matrix.item(item).is_primary() {
        let total: u64 = uses.iter().map(|entry| entry.weight()).sum();
        let amount = match total < CAPPED_WEIGHT {
            true => model.weight(item, total).to_string(),
            false => "more than that".into(),
        };
        let subject = if uses.len() == 1 {
            "it puts"
        } else {
            "they put"
        };
        let name = model.item_name(item);
        return format!(
            "{name} takes {}, and {subject} {amount} on it",
            bounds(model, item)
        );
    }
    match uses[..] {
        [first, second] if first.colour() != 0 && second.colour() != 0 => format!(
            "they give it the colours {} and {}",
            model.colour(first.colour()),
            model.colour(second.colour())
        ),
        _ => "an option that uses it with no colour shares it with no other".into(),
    }
}

/// Of the items whose options cannot meet them, the one with the fewest options to account for.
pub fn starved(model: &Model, settled: &Settled) -> Option<Diagnostic> {
    let matrix = &*settled.problem.matrix;
    let columns = matrix.columns();
    let is_out = Vec::from_iter(matrix.options().map(|option| settled.is_ruled_out(option)));
    let supply = |item: ItemId| -> u64 {
        let live = columns.tagged(item).filter(|use_| !is_out[use_.0 as usize]);
        live.map(|(_, tag)| tag.weight()).sum()
    };
    let is_short = |&item: &ItemId| matches!(matrix.item(item), Item::Primary { min, .. } if supply(item) < min);
    let mut short = Vec::from_iter((0..model.own_items() as ItemId).filter(is_short));
    let item = *short.iter().min_by_key(|&&item| columns.ids(item).len())?;
    short.retain(|&other| other != item);

    let mut core = Core::default();
    core.items.insert(item);
    let users = columns.ids(item).iter().copied();
    let lost = settled.blame(users.filter(|&option| is_out[option as usize]), &mut core);
    let name = model.item_name(item);
    let mut error = unsolvable(match supply(item) {
        0 if lost.is_empty() => format!("no option covers {name}"),
        0 => format!("every option that covers {name} is ruled out"),
        left => format!(
            "{name} needs {}, and its options can give only {}",
            bounds(model, item),
            model.weight(item, left)
        ),
    });
    error = tell_ruled_out(error, model, &core, &lost);
    if !short.is_empty() {
        error = error.note(format!("also short of options: {}", items(model, &short)));
    }
    let help = match core.given.is_empty() && core.forbidden.is_empty() {
        true => "add an option that covers it, or lower its bounds",
        false => "relax a `forbid` or a `given` shown here, or add an option",
    };
    Some(label_items(error, model, &[item]).help(help))
}
