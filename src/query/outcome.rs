//! How a search ended. A stopped search never reads as "no solution" or as "optimal".

use num_bigint::BigUint;
use serde::Serialize;

use crate::control::Stop;
use crate::matrix::Cost;

/// What is known about a problem.
///
/// ```
/// # use coverc::{Settings, Spec, Status};
/// let model = Spec::from_text("item a").compile()?;
/// assert_eq!(model.solve(&Settings::new())?.status(), Status::Unsolvable);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and the goal has no cost.
    Solved,
    /// A cover is proved best.
    Optimal,
    /// A cover was found, but the run ended before it was proved best.
    Feasible,
    /// It is proved that there is no solution.
    Unsolvable,
    /// The run ended before any answer was known.
    Unknown,
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Optimal => "optimal",
            Self::Feasible => "feasible",
            Self::Unsolvable => "unsolvable",
            Self::Unknown => "unknown",
        }
    }
}

/// What is known of a problem. It is settled before the first solution is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub status: Status,
    /// Set, like `bound`, only under a cost goal.
    pub cost: Option<Cost>,
    pub bound: Option<Cost>,
}

impl Verdict {
    /// There are solutions. Under a cost goal they all cost the optimum.
    pub fn solved(optimum: Option<Cost>) -> Self {
        Self {
            status: optimum.map_or(Status::Solved, |_| Status::Optimal),
            cost: optimum,
            bound: optimum,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    /// How many solutions were shown.
    pub found: u64,
    pub stop: Option<Stop>,
}

impl Outcome {
    /// A search that has shown nothing: there is nothing to show, unless it was stopped.
    pub fn empty(stop: Option<Stop>) -> Self {
        let verdict = Verdict {
            status: stop.map_or(Status::Unsolvable, |_| Status::Unknown),
            cost: None,
            bound: None,
        };
        Self {
            verdict,
            found: 0,
            stop,
        }
    }
}

/// The result of counting.
#[derive(Clone, Debug)]
pub struct Tally {
    pub verdict: Verdict,
    pub count: Result<BigUint, Stop>,
}

impl Tally {
    pub fn new(count: Result<BigUint, Stop>, optimum: Option<Cost>) -> Self {
        let verdict = match &count {
            Ok(count) if *count != BigUint::ZERO => Verdict::solved(optimum),
            _ => Outcome::empty(count.as_ref().err().copied()).verdict,
        };
        Self { verdict, count }
    }
}
