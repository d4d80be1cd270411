//! Counts the classes of a problem from those of its components.
//!
//! A symmetry permutes the components that are alike, and acts on each as it pleases. So a class of
//! the whole is, for each kind of component, a multiset of that kind's classes.

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_integer::binomial;

use super::{Symmetries, aside};
use crate::control::Stop;
use crate::matrix::{Lists, OptionId, Problem};
use crate::search::presolve::{Reduction, components};
use crate::search::product::multiply;
use crate::search::symmetry::Group;
use crate::search::{Settings, with_optimum};

/// `None` if the problem does not fall apart.
pub fn count(
    problem: &Problem,
    group: &Group,
    settings: &Settings,
) -> Result<Option<BigUint>, Stop> {
    // An item that no component has, or a given that is forbidden, may rule out every cover.
    if Reduction::new(problem).is_none() {
        return Ok(Some(BigUint::ZERO));
    }
    let matrix = &*problem.matrix;
    let mut is_allowed = vec![true; matrix.option_count()];
    (problem.forbidden.iter()).for_each(|&option| is_allowed[option as usize] = false);
    let allowed = Vec::from_iter(matrix.options().filter(|&it| is_allowed[it as usize]));
    let mut rows = Lists::default();
    (allowed.iter()).for_each(|&option| rows.push(matrix.items_of(option).iter().copied()));
    let components = components(&rows, matrix.item_count(), settings);
    if components.len() <= 1 {
        return Ok(None);
    }
    let mut kinds = IndexMap::<Option<OptionId>, (Vec<OptionId>, u32)>::new();
    for component in components {
        let options = Vec::from_iter(component.iter().map(|&at| allowed[at as usize]));
        let kind = options.iter().map(|&option| group.leader(option)).min();
        kinds.entry(kind).or_insert((options, 0)).1 += 1;
    }
    let mut factors = Vec::new();
    for (options, copies) in kinds.into_values() {
        let part = Reduction::of_components(matrix, &options);
        let part = Problem {
            given: part.project(&problem.given),
            ..Problem::new(part.inner, problem.goal)
        };
        let classes = aside(settings, |quiet| match with_optimum(&part, quiet)? {
            Some(part) => Symmetries::of(&part, &quiet.control)?.count(&part, quiet),
            None => Ok(BigUint::ZERO),
        })?;
        if classes == BigUint::ZERO {
            return Ok(Some(classes));
        }
        factors.push(binomial(classes + copies - 1u8, copies.into()));
    }
    Ok(Some(multiply(&factors)))
}
