//! What a puzzle's setter asks: for a solution that varies, for the options that are possible, and
//! for clues that leave one solution.

mod backbone;
mod clues;
mod oracle;
mod orbits;
mod random;
mod reordered;
#[cfg(test)]
mod tests;

pub use backbone::{Presence, presences};
pub use clues::{Role, set_puzzle};
pub use random::{list_varied, optimise_varied};

use crate::matrix::{Literal, Matrix, OptionId};

/// The options that are no helpers.
fn own_options(matrix: &Matrix) -> impl Iterator<Item = OptionId> {
    matrix.options().take_while(|&it| !matrix.is_helper(it))
}

fn holds(cover: &[OptionId], option: OptionId) -> bool {
    cover.binary_search(&option).is_ok()
}

fn with(option: OptionId) -> Literal {
    let chosen = true;
    Literal { option, chosen }
}

fn without(option: OptionId) -> Literal {
    let chosen = false;
    Literal { option, chosen }
}
