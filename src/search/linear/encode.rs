//! From a matrix to a linear form and back.
//!
//! Only colours are not linear. Each colour that several options share gets a switch that is on just
//! when one of them is chosen, and an item then allows one switch at most.

use super::{LinearForm, Range};
use crate::matrix::{Cost, Entry, Item, Lists, Matrix, OptionId, Tag, UNBOUNDED};

/// A matrix as a form. Its options come first, then a pair of switches for each shared colour.
///
/// The options decide the switches, so the covers of the two correspond one to one.
pub struct Encoding {
    pub form: LinearForm,
    /// For each pair of switches, the options that use its colour.
    users: Vec<Vec<OptionId>>,
}

/// A form written item by item.
struct Items {
    ranges: Vec<Range>,
    options_of: Lists,
}

impl Items {
    fn add(&mut self, range: Range, entries: impl IntoIterator<Item = (OptionId, Tag)>) {
        for (option, tag) in entries {
            self.options_of.add(option, tag);
        }
        self.options_of.close();
        self.ranges.push(range);
    }

    fn add_plain(&mut self, range: Range, options: impl IntoIterator<Item = OptionId>) {
        self.add(
            range,
            options.into_iter().map(|option| (option, Tag::PLAIN)),
        );
    }

    /// `on` is chosen if any of `users` is, and the option after it if none is.
    fn add_switches(&mut self, on: OptionId, users: &[OptionId]) {
        let off = on + 1;
        self.add_plain((1, 1), [on, off]);
        self.add_plain((1, i64::MAX), users.iter().copied().chain([off]));
        for &user in users {
            self.add_plain((0, 1), [user, off]);
        }
    }
}

impl Encoding {
    /// Every cost is multiplied by `sign`.
    pub fn new(matrix: &Matrix, sign: Cost) -> Self {
        let columns = matrix.columns();
        let mut costs: Vec<Cost> = matrix.options().map(|id| sign * matrix.cost(id)).collect();
        let mut users = Vec::new();
        let mut items = Items {
            ranges: Vec::new(),
            options_of: Lists::with_capacity(matrix.item_count(), matrix.entry_count()),
        };
        for (id, &item) in (0..).zip(matrix.items()) {
            let uses = columns.tagged(id);
            if let Item::Primary { min, max } = item {
                let range = (min as i64, i64::try_from(max).unwrap_or(i64::MAX));
                items.add(range, uses);
                continue;
            }
            let mut uses: Vec<_> = uses.map(|(id, entry)| (entry.colour(), id)).collect();
            uses.sort_unstable();
            let groups = || uses.chunk_by(|a, b| a.0 == b.0 && a.0 != 0);
            if groups().count() < 2 {
                continue;
            }
            let mut rivals = Vec::new();
            for group in groups() {
                if let [(_, only)] = group {
                    rivals.push(*only);
                    continue;
                }
                let group: Vec<OptionId> = group.iter().map(|&(_, option)| option).collect();
                let on = costs.len() as OptionId;
                costs.extend([0, 0]);
                items.add_switches(on, &group);
                rivals.push(on);
                users.push(group);
            }
            rivals.sort_unstable();
            items.add_plain((0, 1), rivals);
        }
        drop(columns);
        let form = LinearForm::by_item(costs, &items.ranges, items.options_of);
        Self { form, users }
    }

    fn first_switch(&self) -> OptionId {
        (self.form.option_count() - 2 * self.users.len()) as OptionId
    }

    /// Turns a cover of the matrix, in increasing order, into one of the form.
    pub fn with_switches(&self, cover: Vec<OptionId>) -> Vec<OptionId> {
        let is_off = |users: &[OptionId]| users.iter().all(|it| cover.binary_search(it).is_err());
        let pairs = (self.first_switch()..).step_by(2).zip(&self.users);
        let switches = Vec::from_iter(pairs.map(|(on, users)| on + OptionId::from(is_off(users))));
        [cover, switches].concat()
    }

    /// Turns a cover of the form into one of the matrix.
    pub fn without_switches(&self, mut cover: Vec<OptionId>) -> Vec<OptionId> {
        cover.retain(|&option| option < self.first_switch());
        cover
    }
}

impl LinearForm {
    /// A matrix with the same covers.
    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = Matrix::default();
        for demand in &self.demands {
            matrix.add_item(match (demand.min as u64, demand.max as u64) {
                (0, 1) if demand.heaviest == 1 => Item::Secondary,
                (min, max) if demand.has_ceiling() => Item::Primary { min, max },
                (min, _) => Item::Primary {
                    min,
                    max: UNBOUNDED,
                },
            });
        }
        for option in self.options() {
            let mut items = self.items_of.ids(option).iter();
            // An option can be chosen only if it has a primary item.
            let licence = (!items.any(|&item| matrix.item(item).is_primary()))
                .then(|| Entry::plain(matrix.add_item(Item::Primary { min: 0, max: 1 })));
            let entries = self.items_of.weights(option);
            let entries = entries.map(|(item, weight)| Entry::weighted(item, weight as u64));
            matrix.add_option(entries.chain(licence), self.cost(option));
        }
        matrix
    }
}
