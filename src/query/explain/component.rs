//! The independent part that is to blame, such as one person's own rules in a rota.
//!
//! A problem has a cover if each of its components has. So once all but one are solved, that one
//! has none, however hard it is to refute.

use std::collections::VecDeque;
use std::time::Duration;

use super::briefly;
use super::core::{Constraint, Core};
use crate::matrix::{Goal, Item, OptionId, Problem};
use crate::model::Model;
use crate::search::{Reduction, Settings, any_cover, components};

/// A component's first turn. Each later one is twice as long.
const FIRST_TURN: Duration = Duration::from_millis(5);

/// The constraints of a component with no cover, if the model has several. It has no cover itself.
pub fn hopeless(model: &Model, settings: &Settings) -> Option<Core> {
    let whole = &model.problem;
    let matrix = &*whole.matrix;
    let columns = matrix.columns();
    let is_in_none = |(item, kind): (u32, &Item)| {
        matches!(kind, Item::Primary { min: 1.., .. }) && columns.ids(item).is_empty()
    };
    if !matrix.connections().is_empty() || (0..).zip(matrix.items()).any(is_in_none) {
        return None;
    }
    let parts = components(matrix.rows(), matrix.item_count(), settings);
    (parts.len() > 1).then_some(())?;

    let flags = |options: &[OptionId]| {
        let mut flags = vec![false; matrix.option_count()];
        for &option in options {
            flags[option as usize] = true;
        }
        flags
    };
    let is_given = flags(&whole.given);
    let is_forbidden = flags(&whole.forbidden);
    let mut open = VecDeque::from_iter(parts.iter().map(|options| (options, FIRST_TURN)));
    loop {
        settings.control.check().ok()?;
        let (options, turn) = open.pop_front()?;
        let part = Reduction::of_components(matrix, options);
        let flagged = |flags: &[bool]| {
            Vec::from_iter(options.iter().copied().filter(|&it| flags[it as usize]))
        };
        let given = flagged(&is_given);
        let forbidden = flagged(&is_forbidden);
        let problem = Problem {
            given: part.project(&given),
            forbidden: part.project(&forbidden),
            ..Problem::new(part.inner, Goal::Any)
        };
        let answer = match open.is_empty() {
            true => Ok(None),
            false => any_cover(&problem, &briefly(settings, turn)),
        };
        match answer {
            Ok(Some(_)) => {}
            Err(_) => open.push_back((options, turn * 2)),
            Ok(None) => {
                let items = part.items.into_iter();
                let constraints = (given.into_iter().map(Constraint::Given))
                    .chain(forbidden.into_iter().map(Constraint::Forbid))
                    .chain(items.filter_map(|item| Constraint::behind(model, item)));
                return Some(constraints.collect());
            }
        }
    }
}
