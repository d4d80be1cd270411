//! The way back from the covers that hold an orbit's first option to all that meet the orbit.
//!
//! Each member has a fixed symmetry that takes the first option to it. A cover that meets the orbit
//! is the image of just one cover under the symmetry of its earliest member. So an image is kept if
//! it has no earlier member than the one that it was made for, and each cover comes up once.

use std::rc::Rc;

use super::group::{Group, Images, SchreierTree, schreier_tree};
use crate::control::Budget;
use crate::matrix::OptionId;

/// This is more than the time, so that the budget bounds memory too.
const WORK_PER_IMAGE: usize = 10;

/// The generators of a reduction's group, on all the outer options. `None` past the budget.
pub fn outer_generators(
    group: &Group,
    outer: &[OptionId],
    count: usize,
    budget: &mut Budget,
) -> Option<Rc<[Images]>> {
    budget.spend(WORK_PER_IMAGE * count * group.generators.len())?;
    let generators = group.generators.iter().map(|generator| {
        let mut images = Vec::from_iter(0..count as OptionId);
        for &(source, image) in generator.moves(outer.len()) {
            images[outer[source as usize] as usize] = outer[image as usize];
        }
        images
    });
    Some(generators.collect())
}

pub struct Transversal {
    members: SchreierTree,
    generators: Rc<[Images]>,
}

impl Transversal {
    pub fn new(first: OptionId, generators: Rc<[Images]>, budget: &mut Budget) -> Self {
        let image = |generator: usize, option: OptionId| generators[generator][option as usize];
        let members = schreier_tree(first, usize::MAX, generators.len(), &image);
        budget.charge(WORK_PER_IMAGE * members.len() * generators.len());
        Self {
            members,
            generators,
        }
    }
}

/// Visits a cover's images under each transversal in turn, the last first.
pub fn each_image<E>(
    transversals: &[Rc<Transversal>],
    cover: &[OptionId],
    visit: &mut dyn FnMut(&[OptionId]) -> Result<(), E>,
) -> Result<(), E> {
    let Some((last, earlier)) = transversals.split_last() else {
        return visit(cover);
    };
    each_image(earlier, cover, visit)?;
    let size = cover.len();
    let mut images = cover.to_vec();
    for (rank, arrival) in last.members.values().enumerate().skip(1) {
        images.extend_from_within(arrival.from * size..(arrival.from + 1) * size);
        let image = &mut images[rank * size..];
        let generator = &last.generators[arrival.generator];
        image
            .iter_mut()
            .for_each(|it| *it = generator[*it as usize]);
        let is_earlier = |option| {
            last.members
                .get_index_of(option)
                .is_some_and(|it| it < rank)
        };
        if !image.iter().any(is_earlier) {
            each_image(earlier, image, visit)?;
        }
    }
    Ok(())
}
