//! Sets twin options aside: those that are the same in every way, and cannot both be chosen.
//!
//! Swapping two is a symmetry, so a class does not say which was chosen, and the first can stand for
//! all. The symmetries that are left must keep how many each option stands for.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::matrix::{Entry, Item, Matrix, Problem};

pub struct Twinless {
    /// The later twins are forbidden.
    pub problem: Problem,
    /// For each option, how many later twins it has.
    pub twins: Vec<usize>,
}

impl Twinless {
    /// `None` if there are no twins.
    pub fn of(problem: &Problem) -> Option<Self> {
        let matrix = &*problem.matrix;
        let settled = FxHashSet::from_iter(problem.given.iter().chain(&problem.forbidden));
        let mut twinless = Self {
            problem: problem.clone(),
            twins: vec![0; matrix.option_count()],
        };
        let mut firsts = FxHashMap::default();
        for option in matrix.options().filter(|option| !settled.contains(option)) {
            let mut entries = Vec::from_iter(matrix.entries(option));
            entries.sort_unstable();
            if !clashes_with_itself(matrix, &entries) {
                continue;
            }
            let first = *firsts
                .entry((entries, matrix.cost(option)))
                .or_insert(option);
            if first != option {
                twinless.twins[first as usize] += 1;
                twinless.problem.forbidden.push(option);
            }
        }
        (twinless.problem.forbidden.len() > problem.forbidden.len()).then_some(twinless)
    }
}

/// Whether no cover has two options with these entries.
pub fn clashes_with_itself(matrix: &Matrix, entries: &[Entry]) -> bool {
    entries.iter().any(|entry| match matrix.item(entry.item) {
        Item::Primary { max, .. } => entry.weight() > max / 2,
        Item::Secondary => entry.colour() == 0,
    })
}
