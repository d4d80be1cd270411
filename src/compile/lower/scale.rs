//! Turns exact weights, bounds and costs into the matrix's integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use rustc_hash::FxHashMap;

use crate::eval::Evaluated;
use crate::matrix::{
    Cost, Entry, Item, ItemId, MAX_TOTAL_COST, MAX_TOTAL_WEIGHT, Matrix, UNBOUNDED,
};
use crate::model::names::{Bounds, SpecNames};
use crate::source::Diagnostic;
use crate::value::{Distinct, Number};

/// Past this, a common denominator is of no use to any matrix.
const WIDEST_DENOMINATOR: u64 = 256;

fn widen(denominator: &mut BigInt, number: &Number) {
    if let Number::Big(ratio) = number
        && denominator.bits() <= WIDEST_DENOMINATOR
        && !denominator.is_multiple_of(ratio.denom())
    {
        *denominator = denominator.lcm(ratio.denom());
    }
}

/// Costs in units of their common denominator, and that unit. Fails with the place of one too large.
pub fn whole_costs(costs: &[Number]) -> Result<(Vec<Cost>, Option<Number>), usize> {
    let mut denominator = BigInt::one();
    costs.iter().for_each(|cost| widen(&mut denominator, cost));
    let factor = Number::from(denominator);
    let mut total = 0;
    let mut units = vec![0; costs.len()];
    for (at, cost) in costs.iter().enumerate() {
        // What stays 0 is not written, so that the system need not give it memory.
        if *cost != Number::ZERO {
            units[at] = (cost * &factor)
                .to_i128()
                .filter(|units| units.unsigned_abs() <= (MAX_TOTAL_COST - total) as u128)
                .ok_or(at)?;
            total += units[at].abs();
        }
    }
    Ok((
        units,
        (factor != Number::ONE).then(|| &Number::ONE / &factor),
    ))
}

pub fn costs_too_fine() -> Diagnostic {
    Diagnostic::error(
        "too-precise",
        "the costs, over their common denominator, add up to more than 124 bits can hold",
    )
    .help("round them, as in `round(cost * 1000) / 1000`, or use larger units")
}

fn item_of(bounds: &Bounds, factor: &Number) -> Item {
    let fitting = |bound: Number| {
        bound
            .to_i128()
            .filter(|&units| units < MAX_TOTAL_WEIGHT.into())
            .map(|units| units as u64)
    };
    let max = bounds
        .max
        .as_ref()
        .and_then(|max| fitting((max * factor).floor()));
    Item::Primary {
        min: fitting((&bounds.min * factor).ceil()).unwrap_or(MAX_TOTAL_WEIGHT),
        max: max.unwrap_or(UNBOUNDED),
    }
}

pub fn to_integers(
    mut draft: Matrix,
    weights: &Distinct,
    costs: &[Number],
    names: &mut SpecNames,
) -> Evaluated<Matrix> {
    let weights = Vec::from_iter(
        [Number::ZERO, Number::ONE]
            .into_iter()
            .chain(weights.iter().filter_map(|weight| weight.as_number())),
    );
    let is_primary = |draft: &Matrix, entry: &Entry| draft.item(entry.item).is_primary();
    let mut denominators = FxHashMap::<ItemId, BigInt>::default();
    if weights.len() > 2 {
        for entry in draft
            .options()
            .flat_map(|option| draft.entries(option))
            .filter(|entry| entry.weight() > 1 && is_primary(&draft, entry))
        {
            widen(
                denominators.entry(entry.item).or_insert_with(BigInt::one),
                &weights[entry.weight() as usize],
            );
        }
    }
    let factors = FxHashMap::<ItemId, Number>::from_iter(
        denominators
            .into_iter()
            .map(|(item, denominator)| (item, denominator.into())),
    );
    let mut latest = (u32::MAX, Item::Secondary);
    for item in 0..draft.item_count() as ItemId {
        let Some(bounds) = names.bounds(item) else {
            continue;
        };
        let declaration = names.items[item as usize].0;
        if latest.0 != declaration {
            latest = (declaration, item_of(bounds, &Number::ONE));
        }
        draft.set_item(
            item,
            factors
                .get(&item)
                .map_or(latest.1, |factor| item_of(bounds, factor)),
        );
    }
    let (costs, unit) = whole_costs(costs).map_err(|at| {
        costs_too_fine().label(names.batch(at as u32).0.span, "the limit is passed here")
    })?;
    names.cost_unit = unit;
    draft.set_costs(costs);
    if factors.is_empty() {
        return Ok(draft);
    }
    let mut totals = vec![0; draft.item_count()];
    let scaled = draft.reweighted(|item, entry| {
        let (Some(factor), Item::Primary { min, max }) = (factors.get(&entry.item), item) else { return Ok(entry) };
        let units = &weights[entry.weight() as usize] * factor;
        // Past the bounds, one huge weight is as good as another.
        let enough = Number::from(i128::from(if max == UNBOUNDED { min } else { max + 1 }.max(1 << 32)));
        let is_capped = names.bounds(entry.item).is_some_and(|bounds| bounds.max.is_some() == (max != UNBOUNDED));
        let units = if is_capped { units.min(enough) } else { units }.to_i128();
        let total = &mut totals[entry.item as usize];
        *total = units.map_or(i128::MAX, |units| units.saturating_add(*total));
        match units {
            Some(units) if *total < MAX_TOTAL_WEIGHT.into() => Ok(Entry::weighted(entry.item, units as u64)),
            _ => Err(Diagnostic::error("too-precise", format!("the weights on {:#}, over their common denominator, add up to more than 62 bits can hold", names.item(entry.item)))
                .label(names.declaration(entry.item).span, "this item")
                .help("round them, as in `round(weight * 1000) / 1000`, or use larger units")),
        }
    })?;
    let units = factors.iter().filter(|(_, factor)| **factor != Number::ONE);
    names.weight_units = units
        .map(|(&item, factor)| (item, &Number::ONE / factor))
        .collect();
    Ok(scaled)
}
