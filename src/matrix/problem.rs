//! A matrix with a goal and the options that are settled beforehand.

use std::sync::Arc;

use super::{Cost, Matrix, OptionId};

/// Which covers are solutions. [`Spec`](crate::Spec) has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// All covers.
    #[default]
    Any,
    /// The covers of least total cost.
    MinCost,
    /// The covers of greatest total cost.
    MaxCost,
    /// The covers from which no option can be dropped.
    Irredundant,
}

impl Goal {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::MinCost => "min cost",
            Self::MaxCost => "max cost",
            Self::Irredundant => "irredundant",
        }
    }

    /// What costs are multiplied by, so that less is better.
    pub(crate) fn sign(self) -> Cost {
        if self == Self::MaxCost { -1 } else { 1 }
    }

    pub(crate) fn has_cost(self) -> bool {
        matches!(self, Self::MinCost | Self::MaxCost)
    }
}

/// The option lists may be unsorted, repeat themselves, or clash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Problem {
    pub matrix: Arc<Matrix>,
    pub goal: Goal,
    /// In every cover, and exempt from the test for redundancy.
    pub given: Vec<OptionId>,
    /// In no cover.
    pub forbidden: Vec<OptionId>,
    /// Narrows the search to solutions that hold these options, with none of a given's rights.
    pub taken: Vec<OptionId>,
    /// Under a cost goal, the optimum once it is known. The solutions are then the covers at
    /// least this good, so a narrowed search may have none.
    pub optimum: Option<Cost>,
}

impl Problem {
    pub fn new(matrix: impl Into<Arc<Matrix>>, goal: Goal) -> Self {
        Self {
            matrix: matrix.into(),
            goal,
            ..Self::default()
        }
    }
}
