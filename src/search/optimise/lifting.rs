//! Ties a capacity to the option that shuts it.
//!
//! Where choosing one option rules out every option of an item, as a shut bin rules out all that
//! could go in it, that option may take up the item's whole ceiling. No cover changes. But the
//! relaxation now has to pay for a bin in proportion to how full it is.

use rustc_hash::FxHashSet;

use crate::control::{Budget, Control, Work};
use crate::matrix::{ItemId, Lists, MAX_TOTAL_WEIGHT, OptionId, Tag};
use crate::search::linear::{Domain, LinearForm};

/// It may cost so many passes over the form.
const PASSES: Work = 30;
/// At most so many options are tried for one item.
const MOST_CANDIDATES: usize = 3;

/// The options that choosing this one rules out. `None` if it cannot be chosen.
fn ruled_out(
    form: &LinearForm,
    domain: &mut Domain,
    option: OptionId,
    budget: &mut Budget,
) -> Option<FxHashSet<OptionId>> {
    let mark = domain.trail().len();
    let holds = domain.decide(form, [(option, true)]).is_ok();
    let settled = &domain.trail()[mark..];
    budget.charge(settled.iter().map(|it| form.items_of.ids(it.0).len()).sum());
    let left = settled.iter().filter(|(_, is_taken)| !is_taken);
    let left = holds.then(|| left.map(|&(option, _)| option).collect());
    domain.undo_to(form, mark);
    left
}

fn shutter(
    form: &LinearForm,
    domain: &mut Domain,
    item: ItemId,
    budget: &mut Budget,
) -> Option<OptionId> {
    let options = form.options_of.ids(item);
    let by_first = ruled_out(form, domain, *options.first()?, budget)?;
    let by_last = ruled_out(form, domain, *options.last()?, budget)?;
    let mut candidates = Vec::from_iter(by_first.intersection(&by_last).copied());
    candidates.retain(|candidate| options.binary_search(candidate).is_err());
    candidates.sort_unstable();
    candidates.truncate(MOST_CANDIDATES);
    candidates.into_iter().find(|&candidate| {
        let left = ruled_out(form, domain, candidate, budget);
        left.is_some_and(|left| options.iter().all(|option| left.contains(option)))
    })
}

/// A form with the same covers and a tighter relaxation, if it finds one.
pub fn lifted(form: &LinearForm, control: &Control) -> Option<LinearForm> {
    let is_capacity = |&item: &ItemId| {
        let demand = form.demand(item);
        let is_bounded = demand.min <= 0 && demand.max > 1 && demand.has_ceiling();
        is_bounded && demand.supply + demand.max <= MAX_TOTAL_WEIGHT as i64
    };
    let mut capacities = form.items().filter(is_capacity).peekable();
    capacities.peek()?;
    let budget = &mut Budget::new(PASSES * form.size() as Work, control);
    let mut domain = Domain::new(form);
    domain.propagate(form).ok()?;
    // Each is true of the form as it was, so they all hold together.
    let mut shutters = Vec::new();
    for item in capacities {
        if budget.is_spent() {
            break;
        }
        shutters.extend(shutter(form, &mut domain, item, budget).map(|option| (option, item)));
    }
    shutters.sort_unstable();
    let mut shutters = shutters.into_iter().peekable();
    shutters.peek()?;
    let mut items_of = Lists::default();
    for option in form.options() {
        for (item, tag) in form.items_of.tagged(option) {
            items_of.add(item, tag);
        }
        while let Some((_, item)) = shutters.next_if(|shutter| shutter.0 == option) {
            items_of.add(item, Tag::weighted(form.demand(item).max as u64));
        }
        items_of.close();
    }
    Some(LinearForm::new(
        form.costs.clone(),
        &form.ranges(),
        items_of,
    ))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    const OPTIONS: u32 = 8;

    /// Pairs that exclude each other, and some sums.
    fn random_form(rng: &mut Rng) -> LinearForm {
        let mut options_of = Lists::default();
        let mut ranges = Vec::new();
        for _ in 0..rng.u8(4..14) {
            let first = rng.u32(..OPTIONS - 1);
            options_of.push([first, rng.u32(first + 1..OPTIONS)]);
            ranges.push((rng.i64(0..8) / 7, 1));
        }
        for _ in 0..3 {
            for option in 0..OPTIONS {
                if rng.u8(..3) == 0 {
                    options_of.add(option, Tag::weighted(rng.u64(1..4)));
                }
            }
            options_of.close();
            ranges.push((rng.i64(0..8) / 7, rng.i64(2..5)));
        }
        LinearForm::by_item(vec![1; OPTIONS as usize], &ranges, options_of)
    }

    #[test]
    fn no_cover_changes() {
        let mut changed = 0;
        for seed in 0..500 {
            let form = random_form(&mut Rng::with_seed(seed));
            let Some(lifted) = lifted(&form, &Control::default()) else {
                continue;
            };
            changed += 1;
            for mask in 0..1 << OPTIONS {
                let chosen = Vec::from_iter(form.options().filter(|it| mask >> it & 1 == 1));
                assert_eq!(lifted.is_cover(&chosen), form.is_cover(&chosen), "{seed}");
            }
        }
        assert!(changed > 20, "{changed}");
    }
}
