//! Items that others imply, and options that others can stand in for.

use super::meter::Meter;
use super::program::{Program, Range};
use super::reduce::Keep;
use crate::control::Control;
use crate::matrix::{Cost, ItemId, OptionId};

/// The range of an item that asks for nothing.
const ANYTHING: Range = (0, i64::MAX);

/// Each rule gives up after this many comparisons for each entry of the program.
const EFFORT: usize = 24;

fn meter<'a>(program: &Program, control: &'a Control) -> Meter<'a> {
    Meter::new((EFFORT * program.size() + 50_000) as u64, control)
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
    program: &Program,
    ranges: &mut [Range],
    control: &Control,
) -> Vec<OptionId> {
    let options = |item: ItemId| program.options_of.ids(item);
    let is_plain = |item: ItemId| program.demand(item).heaviest == 1;
    let signatures = program
        .items()
        .map(|id| signature(options(id).iter().copied()));
    let signatures: Vec<u128> = signatures.collect();
    let mut order: Vec<ItemId> = program.items().filter(|&item| is_plain(item)).collect();
    order.sort_by_key(|&item| options(item).len());
    let (mut left, mut meter) = (Vec::new(), meter(program, control));
    for inner in order {
        if ranges[inner as usize] == ANYTHING {
            continue;
        }
        let neighbours = options(inner).iter().map(|&id| program.items_of.ids(id));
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
            let (small, large) = (program.demand(inner), program.demand(outer));
            let implies_outer = !large.has_ceiling() && large.min <= small.min;
            let implies_inner = small.min == 0 && small.max >= large.max;
            let fills_outer = small.min >= large.max;
            if !(implies_outer || implies_inner || fills_outer) {
                continue;
            }
            meter.charge(4);
            if !is_subset(options(inner), options(outer)) {
                continue;
            }
            meter.charge(options(inner).len());
            if implies_outer {
                ranges[outer as usize] = ANYTHING;
            } else if implies_inner {
                ranges[inner as usize] = ANYTHING;
                break;
            } else if options(outer).len() > options(inner).len() {
                meter.charge(options(outer).len());
                let outside = |id: &&u32| options(inner).binary_search(id).is_err();
                left.extend(options(outer).iter().filter(outside));
            } else if small.max <= large.max && large.min <= small.min {
                ranges[outer as usize] = ANYTHING;
            }
        }
        meter.charge(candidates.map_or(0, <[u32]>::len));
        if meter.is_spent() {
            break;
        }
    }
    left
}

/// Options that cost more than covering each of their items by its cheapest harmless option.
pub fn overpriced_options(program: &Program) -> Vec<OptionId> {
    let mut cheapest: Vec<Cost> = (program.demands.iter())
        .map(|demand| if demand.min == 0 { 0 } else { Cost::MAX })
        .collect();
    for option in program.options() {
        let items = program.items_of.ids(option);
        if !items.iter().any(|&item| program.demand(item).has_ceiling()) {
            for &item in items.iter().filter(|&&item| program.demand(item).min == 1) {
                let least = &mut cheapest[item as usize];
                *least = program.cost(option).max(0).min(*least);
            }
        }
    }
    let is_overpriced = |&option: &OptionId| {
        let mut prices = program.items_of.ids(option).iter();
        let cost = program.cost(option);
        let rest = |rest: Cost, &item: &u32| {
            let price = cheapest[item as usize];
            (price < rest).then(|| rest - price)
        };
        cost > 0 && prices.try_fold(cost, rest).is_some()
    };
    program.options().filter(is_overpriced).collect()
}

/// Options for which a rival covers as much, crowds no more and costs no more.
///
/// Items that `ranges` has opened are ignored.
pub fn dominated_options(
    program: &Program,
    ranges: &[Range],
    keep: Keep,
    control: &Control,
) -> Vec<OptionId> {
    let is_needed = |item: &u32| ranges[*item as usize].0 > 0;
    let is_capped = |item: &u32| ranges[*item as usize].1 < program.demand(*item).supply;
    let items = |option: OptionId| program.items_of.ids(option).iter().copied();
    let needed = program
        .options()
        .map(|id| signature(items(id).filter(is_needed)));
    let needed: Vec<u128> = needed.collect();
    // The weights of the option under test.
    let mut weights = vec![0; program.item_count()];
    let mut is_left = vec![false; program.option_count()];
    let mut meter = meter(program, control);
    for option in program.options() {
        // Were both chosen, the option must be one that can be dropped.
        let is_spare = items(option).all(|item| ranges[item as usize].0 <= 1);
        let may_drop = is_spare && keep.allows(program.cost(option));
        let excludes_rivals = items(option).any(|item| ranges[item as usize] == (1, 1));
        let columns = items(option).filter(is_needed);
        let columns = columns.map(|item| program.options_of.ids(item));
        let rivals = columns.min_by_key(|rivals| rivals.len());
        let (true, Some(rivals)) = (may_drop || excludes_rivals, rivals) else {
            continue;
        };
        for (item, weight) in program.items_of.entries(option) {
            weights[item as usize] = weight;
        }
        let wanted = items(option).filter(is_needed).count();
        let stands_in = |rival: OptionId| {
            let mut met = 0;
            for (item, weight) in program.items_of.entries(rival) {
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
                && keep.allows(program.cost(option) - program.cost(rival))
                && {
                    meter.charge(program.items_of.ids(rival).len());
                    stands_in(rival)
                }
        });
        items(option).for_each(|item| weights[item as usize] = 0);
        meter.charge(rivals.len());
        if meter.is_spent() {
            break;
        }
    }
    let left = program.options().filter(|&option| is_left[option as usize]);
    left.collect()
}
