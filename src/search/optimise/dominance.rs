//! Items that others imply, and options that others can stand in for.
//!
//! An implied item adds nothing to the constraints. A dominated option can be swapped for its rival
//! in any cover at no loss. Each rule gives up when its budget is spent, which only leaves more.

use super::reduce::Keep;
use crate::control::Budget;
use crate::control::Control;
use crate::matrix::{Cost, ItemId, OptionId};
use crate::search::linear::{LinearForm, Range};

/// The range of an item that asks for nothing.
const ANYTHING: Range = (0, i64::MAX);

/// Each rule gives up after this many comparisons for each entry of the form.
const EFFORT: usize = 24;

fn budget<'a>(form: &LinearForm, control: &'a Control) -> Budget<'a> {
    Budget::new((EFFORT * form.size() + 50_000) as u64, control)
}

/// A subset's signature has no bit that its superset's lacks.
fn signature(ids: impl Iterator<Item = u32>) -> u128 {
    ids.fold(0, |bits, id| {
        bits | 1 << (id.wrapping_mul(0x9E37_79B1) >> 25)
    })
}

/// Both lists are sorted.
fn is_subset(small: &[u32], mut large: &[u32]) -> bool {
    small.iter().all(|id| {
        let is_long = large.len() > 8 * small.len();
        let at = match is_long {
            true => large.partition_point(|other| other < id),
            false => large.iter().take_while(|&other| other < id).count(),
        };
        large = &large[at..];
        large.first() == Some(id)
    })
}

/// Opens the range of each item that another implies, and returns the options ruled out on the way.
pub fn drop_implied_items(
    form: &LinearForm,
    ranges: &mut [Range],
    control: &Control,
) -> Vec<OptionId> {
    let options = |item: ItemId| form.options_of.ids(item);
    let is_plain = |item: ItemId| form.demand(item).heaviest == 1;
    let signatures = form
        .items()
        .map(|id| signature(options(id).iter().copied()));
    let signatures: Vec<u128> = signatures.collect();
    let mut order: Vec<ItemId> = form.items().filter(|&item| is_plain(item)).collect();
    order.sort_by_key(|&item| options(item).len());
    let mut left = Vec::new();
    let mut budget = budget(form, control);
    for inner in order {
        if ranges[inner as usize] == ANYTHING {
            continue;
        }
        let neighbours = options(inner).iter().map(|&id| form.items_of.ids(id));
        let candidates = neighbours.min_by_key(|items| items.len());
        for &outer in candidates.unwrap_or_default() {
            if signatures[inner as usize] & !signatures[outer as usize] != 0
                || outer == inner
                || ranges[outer as usize] == ANYTHING
                || options(outer).len() < options(inner).len()
                || !is_plain(outer)
            {
                continue;
            }
            let small = form.demand(inner);
            let large = form.demand(outer);
            let implies_outer = !large.has_ceiling() && large.min <= small.min;
            let implies_inner = small.min == 0 && small.max >= large.max;
            let fills_outer = small.min >= large.max;
            if !(implies_outer || implies_inner || fills_outer) {
                continue;
            }
            budget.charge(4);
            if !is_subset(options(inner), options(outer)) {
                continue;
            }
            budget.charge(options(inner).len());
            if implies_outer {
                ranges[outer as usize] = ANYTHING;
            } else if implies_inner {
                ranges[inner as usize] = ANYTHING;
                break;
            } else if options(outer).len() > options(inner).len() {
                budget.charge(options(outer).len());
                let outside = |id: &&u32| options(inner).binary_search(id).is_err();
                left.extend(options(outer).iter().filter(outside));
            } else if small.max <= large.max && large.min <= small.min {
                ranges[outer as usize] = ANYTHING;
            }
        }
        budget.charge(candidates.map_or(0, <[u32]>::len));
        if budget.is_spent() {
            break;
        }
    }
    left
}

/// Options that cost more than covering each of their items by its cheapest harmless option.
pub fn overpriced_options(form: &LinearForm) -> Vec<OptionId> {
    let mut cheapest: Vec<Cost> = (form.demands.iter())
        .map(|demand| if demand.min == 0 { 0 } else { Cost::MAX })
        .collect();
    for option in form.options() {
        let items = form.items_of.ids(option);
        if !items.iter().any(|&item| form.demand(item).has_ceiling()) {
            for &item in items.iter().filter(|&&item| form.demand(item).min == 1) {
                let least = &mut cheapest[item as usize];
                *least = form.cost(option).max(0).min(*least);
            }
        }
    }
    let is_overpriced = |&option: &OptionId| {
        let mut prices = form.items_of.ids(option).iter();
        let cost = form.cost(option);
        let rest = |rest: Cost, &item: &u32| {
            let price = cheapest[item as usize];
            (price < rest).then(|| rest - price)
        };
        cost > 0 && prices.try_fold(cost, rest).is_some()
    };
    form.options().filter(is_overpriced).collect()
}

/// Options for which a rival covers as much, crowds no more and costs no more.
///
/// Items that `ranges` has opened are ignored.
pub fn dominated_options(
    form: &LinearForm,
    ranges: &[Range],
    keep: Keep,
    control: &Control,
) -> Vec<OptionId> {
    let is_needed = |item: &u32| ranges[*item as usize].0 > 0;
    let is_capped = |item: &u32| ranges[*item as usize].1 < form.demand(*item).supply;
    let items = |option: OptionId| form.items_of.ids(option).iter().copied();
    let needed = form
        .options()
        .map(|id| signature(items(id).filter(is_needed)));
    let needed: Vec<u128> = needed.collect();
    // The weights of the option under test.
    let mut weights = vec![0; form.item_count()];
    let mut is_left = vec![false; form.option_count()];
    let mut budget = budget(form, control);
    for option in form.options() {
        // Were both chosen, the option must be one that can be dropped.
        let is_spare = items(option).all(|item| ranges[item as usize].0 <= 1);
        let may_drop = is_spare && keep.allows(form.cost(option));
        let excludes_rivals = items(option).any(|item| ranges[item as usize] == (1, 1));
        let columns = items(option).filter(is_needed);
        let columns = columns.map(|item| form.options_of.ids(item));
        let rivals = columns.min_by_key(|rivals| rivals.len());
        let (true, Some(rivals)) = (may_drop || excludes_rivals, rivals) else {
            continue;
        };
        for (item, weight) in form.items_of.weights(option) {
            weights[item as usize] = weight;
        }
        let wanted = items(option).filter(is_needed).count();
        let stands_in = |rival: OptionId| {
            let mut met = 0;
            for (item, weight) in form.items_of.weights(rival) {
                let own = weights[item as usize];
                if weight > own && is_capped(&item) {
                    return false;
                }
                met += usize::from(own > 0 && weight >= own && is_needed(&item));
            }
            met == wanted
        };
        is_left[option as usize] = rivals.iter().any(|&rival| {
            needed[option as usize] & !needed[rival as usize] == 0
                && rival != option
                && !is_left[rival as usize]
                && keep.allows(form.cost(option) - form.cost(rival))
                && {
                    budget.charge(form.items_of.ids(rival).len());
                    stands_in(rival)
                }
        });
        items(option).for_each(|item| weights[item as usize] = 0);
        budget.charge(rivals.len());
        if budget.is_spent() {
            break;
        }
    }
    let left = form.options().filter(|&option| is_left[option as usize]);
    left.collect()
}
