//! Why a problem has no solution, in the user's own names.

mod conflict;
mod counting;
mod direct;
mod fix;
mod phrases;

use std::time::Duration;

pub use phrases::{items, listing, options};

use crate::model::Model;
use crate::search::Settings;
use crate::source::Diagnostic;

/// How long a reason may take when it was not what was asked for.
pub const SHORT_BUDGET: Duration = Duration::from_millis(1500);

/// Settings for a side search that may take `budget`.
pub fn briefly(settings: &Settings, budget: Duration) -> Settings {
    Settings {
        control: settings.control.unwatched().within(budget),
        ..settings.clone()
    }
}

/// The plainest reason that it finds in about `budget`. The model is known to have no cover.
pub fn explain(model: &Model, settings: &Settings, budget: Duration) -> Diagnostic {
    if let Some(clash) = direct::clash(model) {
        return clash;
    }
    let reason = direct::starved(model).unwrap_or_else(|| {
        match counting::argument(model, &briefly(settings, budget / 4)) {
            Some((argument, true)) => argument,
            argument => match (
                conflict::smallest(model, &briefly(settings, budget / 2)),
                argument,
            ) {
                ((_, false), Some((argument, _))) => argument,
                ((conflict, _), _) => conflict,
            },
        }
    });
    fix::suggest(reason, model, settings, budget / 4)
}
