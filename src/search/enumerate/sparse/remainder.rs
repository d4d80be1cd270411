//! What is still open, as a matrix of its own for a faster engine.

use super::State;
use crate::matrix::{Entry, Item, ItemId, Matrix, OptionId, UNBOUNDED};
use crate::search::presolve::Reduction;

const DROPPED: ItemId = ItemId::MAX;

impl State<'_> {
    /// Its search tree is the state's subtree, since options keep their order and slacks their
    /// values. The primary items come first, in their order.
    pub fn remainder(&self) -> Reduction {
        let outer = self.tables.matrix;
        let options: Vec<OptionId> = outer.options().filter(|&id| self.is_live(id)).collect();
        let mut uses = vec![0u32; outer.item_count()];
        for &item in options.iter().flat_map(|&option| outer.items_of(option)) {
            uses[item as usize] += 1;
        }
        let mut matrix = Matrix::default();
        let mut items = Vec::new();
        let mut ids = vec![DROPPED; outer.item_count()];
        for primary in [true, false] {
            for (id, &item) in (0..).zip(outer.items()) {
                if item.is_primary() == primary
                    && let Some(rest) = self.rest_of(id, item, uses[id as usize])
                {
                    ids[id as usize] = matrix.add_item(rest);
                    items.push(id);
                }
            }
        }
        for &option in &options {
            let entries = outer.entries(option).filter_map(|mut entry: Entry| {
                entry.item = ids[entry.item as usize];
                (entry.item != DROPPED).then_some(entry)
            });
            matrix.add_option(entries, 1);
        }
        Reduction {
            inner: matrix,
            options,
            items,
            taken: self.taken.clone(),
        }
    }

    /// What an item still asks, or `None` if it can no longer matter.
    fn rest_of(&self, id: ItemId, item: Item, uses: u32) -> Option<Item> {
        let used = self.used[id as usize];
        let Item::Primary { min, max } = item else {
            return (used == 0 && uses > 1).then_some(item);
        };
        let min = min.saturating_sub(used);
        let supply = self.margin(id) - super::base_margin(item, used);
        match max - used {
            room if room < supply || room == min && min > 0 => {
                Some(Item::Primary { min, max: room })
            }
            _ => (min > 0).then_some(Item::Primary {
                min,
                max: UNBOUNDED,
            }),
        }
    }
}
