//! Making a problem smaller before it is searched. No cover is lost, so counts hold too.

mod components;
mod probing;
mod reduction;
mod settle;

pub use components::{UnionFind, components, items_used};
pub use reduction::Reduction;
use rustc_hash::FxHashMap;
pub use settle::{Load, settle};

use super::Settings;
use crate::control::Stop;
use crate::matrix::{ItemId, Matrix, Problem};

/// Settles the givens and the forced and blocked options. `None` if there is no cover.
pub fn presolved(problem: &Problem, settings: &Settings) -> Result<Option<Reduction>, Stop> {
    let Some(settled) = Reduction::new(problem) else {
        return Ok(None);
    };
    if !settings.tuning.presolve {
        return Ok(Some(settled));
    }
    settings.control.check()?;
    let Some((taken, left)) = probing::decided(&settled.inner) else {
        return Ok(None);
    };
    settings.control.check()?;
    let probed = match taken.is_empty() && left.is_empty() {
        true => Some(settled),
        false => Reduction::of(&settled.inner, &taken, &left).map(|next| settled.then(next)),
    };
    Ok(probed.map(without_duplicate_items))
}

/// Keeps the first of any items that have the same bounds and the same entries.
pub fn without_duplicate_items(mut reduction: Reduction) -> Reduction {
    let matrix = &reduction.inner;
    let columns = matrix.columns();
    let mut firsts = FxHashMap::default();
    let is_new = |item: ItemId| {
        let first = *firsts
            .entry((matrix.item(item), columns.ids(item)))
            .or_insert(item);
        first == item || !columns.tagged(first).eq(columns.tagged(item))
    };
    let is_kept = Vec::from_iter((0..matrix.item_count() as ItemId).map(is_new));
    if !is_kept.contains(&false) {
        return reduction;
    }
    let mut inner = Matrix::default();
    let items = matrix.items().iter().zip(&is_kept);
    let ids = Vec::from_iter(items.map(|(&item, is_kept)| is_kept.then(|| inner.add_item(item))));
    for option in matrix.options() {
        let entries = matrix.entries(option);
        let entries = entries.filter_map(|entry| Some(entry.on(ids[entry.item as usize]?)));
        inner.add_option(entries, matrix.cost(option));
    }
    let mut is_kept = is_kept.into_iter();
    reduction.items.retain(|_| is_kept.next() == Some(true));
    Reduction { inner, ..reduction }
}
