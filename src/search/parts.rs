//! Groups of options that share no item, and so can be solved apart.

use super::residual::Residual;
use crate::matrix::{ItemId, Matrix, OptionId};

/// Sets of numbers that can be joined.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    /// The least member of its set.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

/// The options of each part of a residual's matrix, the smallest part first.
pub fn groups(matrix: &Matrix) -> Vec<Vec<OptionId>> {
    let mut sets = Sets::new(matrix.item_count());
    for items in matrix.options().map(|option| matrix.items_of(option)) {
        items.iter().for_each(|&item| sets.join(items[0], item));
    }
    let (mut groups, mut places) = (
        Vec::<Vec<OptionId>>::new(),
        vec![usize::MAX; matrix.item_count()],
    );
    for option in matrix.options() {
        let mut alone = usize::MAX;
        let place = matrix
            .items_of(option)
            .first()
            .map_or(&mut alone, |&item| &mut places[sets.find(item) as usize]);
        if *place == usize::MAX {
            *place = groups.len();
            groups.push(Vec::new());
        }
        groups[*place].push(option);
    }
    groups.sort_by_key(Vec::len);
    groups
}

/// The matrix of one or more whole parts. `options` are in increasing order.
pub fn extract(matrix: &Matrix, options: Vec<OptionId>) -> Residual {
    if options.len() == matrix.option_count() {
        return Residual {
            matrix: matrix.clone(),
            origin: options,
            ..Residual::default()
        };
    }
    let mut items = Vec::from_iter(
        options
            .iter()
            .flat_map(|&option| matrix.items_of(option))
            .copied(),
    );
    items.sort_unstable();
    items.dedup();
    let mut part = Matrix::default();
    items
        .iter()
        .for_each(|&item| _ = part.add_item(matrix.item(item)));
    for &option in &options {
        let entries = matrix
            .entries(option)
            .map(|entry| entry.on(items.partition_point(|&item| item < entry.item) as ItemId));
        part.add_option(entries, matrix.cost(option));
    }
    Residual {
        matrix: part,
        origin: options,
        ..Residual::default()
    }
}
