//! Why a problem has no solution, in the user's own names.
//!
//! Each kind of reason yields a [`Core`]: all that it rests on, which has no solution by itself.
//! The words name the whole core, and are true of it with everything else dropped.

mod conflict;
mod core;
mod counting;
mod direct;
mod fix;
mod phrases;
mod rotation;
mod settled;
mod shrink;
mod sums;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use phrases::{items, listing, options};
pub use settled::Settled;

use crate::model::Model;
use crate::search::Settings;
use crate::source::Diagnostic;

/// How long a reason may take when it was not what was asked for.
pub const SHORT_BUDGET: Duration = Duration::from_millis(1500);
/// A wait that nobody minds, however quick the search was.
const UNNOTICED: Duration = Duration::from_millis(300);
/// A fix that nobody asked for leaves no more items uncovered than this.
const SMALL_FIX: usize = 3;

/// Settings for a side search that may take `budget`.
pub fn briefly(settings: &Settings, budget: Duration) -> Settings {
    Settings {
        control: settings.control.unwatched().within(budget),
        ..settings.clone()
    }
}

/// The plainest reason that it finds in about `budget`, and the nearest fix. The model is known to
/// have no cover.
pub fn explain(model: &Model, settings: &Settings, budget: Duration) -> Diagnostic {
    with_fix(model, settings, budget, usize::MAX)
}

/// The same after a search that took `searched`: in about as long again, with a fix only if small.
pub fn explain_in_passing(model: &Model, settings: &Settings, searched: Duration) -> Diagnostic {
    let budget = searched.clamp(UNNOTICED, SHORT_BUDGET);
    with_fix(model, settings, budget, SMALL_FIX)
}

fn with_fix(model: &Model, settings: &Settings, budget: Duration, largest: usize) -> Diagnostic {
    let settled = match Settled::new(&model.problem) {
        Ok(settled) => settled,
        Err(clash) => return direct::clash(model, &clash),
    };
    let reason = reason(model, &settled, settings, budget * 3 / 4);
    fix::suggest(reason, model, settings, budget / 4, largest)
}

fn reason(model: &Model, settled: &Settled, settings: &Settings, budget: Duration) -> Diagnostic {
    if let Some(starved) = direct::starved(model, settled) {
        return starved;
    }
    let settings = &briefly(settings, budget);
    let count = counting::find(model, settled, &briefly(settings, budget / 3));
    let count = match count.map(|count| sums::describe(model, &count)) {
        Some(count) if count.is_plain => return count.words,
        intricate => intricate,
    };
    let conflict = conflict::smallest(model, settings);
    match count {
        Some(count) if !conflict.is_minimal => count.words,
        _ => conflict::describe(model, &conflict),
    }
}
