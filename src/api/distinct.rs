//! Solutions up to symmetry.

use std::ops::ControlFlow;

use super::{Count, Error, Model, Outcome, Settings, Solution, Solutions, Tally, Wanted};
use crate::query::distinct::{in_words, symmetries};

/// A model's solutions, one of each class. Two are in one class if a symmetry takes one to the other.
///
/// A symmetry renames the options, the items and each item's colours so that kinds, bounds, weights,
/// costs and givens stay the same. Forbidden options are left out first.
///
/// ```
/// use coverc::{Settings, Spec};
///
/// let settings = Settings::new();
/// let distinct = Spec::from_path("specs/queens.cover").compile()?.distinct(&settings)?;
/// assert_eq!(distinct.symmetries().to_u64(), Some(8));
/// assert_eq!(distinct.count(&settings)?.to_u64(), Some(12));
/// assert_eq!(distinct.solutions(&settings).count(), 12);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Distinct {
    /// It knows its symmetries, and so answers with one solution of each class.
    model: Model,
    order: Count,
}

impl Model {
    /// Finds all its symmetries. A run that is stopped is an error, and so is a spec with a rule,
    /// a penalty, a switch or a goal expression.
    pub fn distinct(&self, settings: &Settings) -> Result<Distinct, Error> {
        let symmetries = symmetries(&self.0, &settings.start_unwatched().control);
        let symmetries = symmetries.map_err(|error| Error::at(error, &self.0.sources))?;
        Ok(Distinct {
            order: Count(symmetries.order()),
            model: self.up_to(symmetries),
        })
    }
}

/// Such as "up to 8 symmetries".
impl std::fmt::Display for Distinct {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "up to {}", in_words(&self.order.0))
    }
}

impl Distinct {
    /// How many symmetries there are, told apart by what they do to the options.
    pub fn symmetries(&self) -> &Count {
        &self.order
    }

    /// The exact number of classes. A run that is stopped is an error.
    pub fn count(&self, settings: &Settings) -> Result<Count, Error> {
        self.model.count(settings)
    }

    /// The same count, with what else is known.
    pub fn tally(&self, settings: &Settings) -> Tally {
        self.model.tally(settings)
    }

    /// A solution of each class, found as they are asked for.
    pub fn solutions(&self, settings: &Settings) -> Solutions {
        self.model.solutions(settings)
    }

    /// As [`Model::search`], with no two solutions of one class. Asking for random ones is an error.
    pub fn search(
        &self,
        wanted: Wanted,
        settings: &Settings,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        self.model.search(wanted, settings, visit)
    }
}
