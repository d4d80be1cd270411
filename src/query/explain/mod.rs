//! Why a problem has no solution, in the user's own names.
//!
//! Each kind of reason yields a [`Core`]: all that it rests on, which has no solution by itself.
//! The words name the whole core, and are true of it with everything else dropped.

mod board;
mod component;
mod conflict;
mod core;
mod counting;
mod direct;
mod fix;
mod phrases;
mod pigeonhole;
mod rotation;
mod rules;
mod settled;
mod shrink;
mod sums;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use phrases::{items, listing, options};
pub use settled::Settled;

use self::core::Core;
use crate::model::Model;
use crate::search::Settings;
use crate::source::Diagnostic;

/// How long a reason may take when it was not what was asked for.
pub const SHORT_BUDGET: Duration = Duration::from_millis(1500);
/// A wait that nobody minds, however quick the search was.
const UNNOTICED: Duration = Duration::from_millis(300);
/// A plain matrix mostly comes from a program, which waits for the verdict alone.
const UNNOTICED_BY_A_PROGRAM: Duration = Duration::from_millis(40);
/// Beyond those, it may take one part in so many of what the search took.
const PARTS_OF_SEARCH: u32 = 8;
/// Finding the component to blame may take so many budgets more. It is the most useful step, and
/// is long only where several components are hard.
const FOR_COMPONENTS: u32 = 3;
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

/// The same after a search that took `searched`: in a small part of that, with a fix only if small.
pub fn explain_in_passing(model: &Model, settings: &Settings, searched: Duration) -> Diagnostic {
    let least = model
        .spec_names()
        .map_or(UNNOTICED_BY_A_PROGRAM, |_| UNNOTICED);
    let budget = (searched / PARTS_OF_SEARCH).clamp(least, SHORT_BUDGET);
    with_fix(model, settings, budget, SMALL_FIX)
}

fn with_fix(model: &Model, settings: &Settings, budget: Duration, largest: usize) -> Diagnostic {
    let Ok(model) = model.separable(&settings.control.unwatched()) else {
        return conflict::none_found();
    };
    let countable = rules::countable_part(&model);
    let settled = Settled::new(&countable);
    if let Some(clash) = settled
        .as_ref()
        .err()
        .and_then(|it| direct::clash(&model, it))
    {
        return clash;
    }
    let settled = settled.as_ref().ok();
    let mut wanted = fix::Wanted {
        largest,
        only_fewest: false,
    };
    let starved = settled.and_then(|settled| direct::starved(&model, settled));
    let reason = starved.unwrap_or_else(|| {
        let component = component::hopeless(&model, &briefly(settings, budget * FOR_COMPONENTS));
        wanted.only_fewest = component.is_some();
        reason(&model, settled, component, settings, budget * 3 / 4)
    });
    fix::suggest(reason, &model, settings, budget / 4, wanted)
}

/// `settled` is of the model's countable part, unless its givens clash.
fn reason(
    model: &Model,
    settled: Option<&Settled>,
    component: Option<Core>,
    settings: &Settings,
    budget: Duration,
) -> Diagnostic {
    let settings = &briefly(settings, budget);
    if let Some(crowded) = pigeonhole::find(model, settings) {
        return crowded;
    }
    let counting = &briefly(settings, budget / 3);
    let count = settled.and_then(|settled| counting::find(model, settled, counting));
    let told = match count
        .as_ref()
        .and_then(|count| sums::describe(model, count))
    {
        Some(told) if told.is_plain => return told.words,
        intricate => intricate,
    };
    // A count that cannot be told still marks out a core, which a search might never find.
    let counted = match count {
        Some(count) => told.is_none().then_some(count.core),
        None if model.has_rules() => counting::core_with_helpers(model, counting),
        None => None,
    };
    let core = counted.or(component).unwrap_or_else(|| Core::whole(model));
    let conflict = conflict::smallest(model, &core, settings);
    match told {
        Some(told) if !conflict.is_minimal => told.words,
        _ => conflict::describe(model, &conflict),
    }
}
