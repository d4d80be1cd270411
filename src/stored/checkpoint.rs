//! The saved state of a count.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{
    Shard, decode, digits, encode, is_miscounted_in_format_1, matrix_hash, plan_hash, refusal,
};
use crate::matrix::Problem;
use crate::search::resumable::{CountState, Cube, Factor};
use crate::search::{self, shard::Plan};
use crate::source::Diagnostic;

const KIND: &str = "checkpoint";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedCount {
    matrix: String,
    /// Format 1 lacks it.
    goal: Option<String>,
    shard: Option<Shard>,
    /// The hash of the plan that the shard is a part of.
    pub plan: Option<String>,
    /// Under a cost goal, in the matrix's units.
    pub optimum: Option<i128>,
    ledger: Ledger,
}

/// The count is the product over the parts. Options are numbered from 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    taken: Vec<u32>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Part {
    options: Vec<u32>,
    #[serde(with = "digits")]
    counted: BigUint,
    pending: Vec<Subproblem>,
    is_whole: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Subproblem {
    taken: Vec<u32>,
    left: Vec<u32>,
    times: u64,
}

impl SavedCount {
    pub fn new(
        problem: &Problem,
        part: Option<(search::shard::Shard, Plan)>,
        state: &CountState,
    ) -> Self {
        Self {
            matrix: matrix_hash(problem),
            goal: Some(problem.goal.name().into()),
            shard: part.as_ref().map(|(shard, _)| (*shard).into()),
            plan: part.map(|(_, plan)| plan_hash(&plan)),
            optimum: state.optimum,
            ledger: state.into(),
        }
    }

    /// One that belongs to another run is refused. `None` if the count must be made again.
    pub fn parse(
        name: &str,
        content: &[u8],
        problem: &Problem,
        shard: Option<search::shard::Shard>,
    ) -> Result<Option<Self>, Diagnostic> {
        let saved: Self = decode(KIND, name, content)?;
        let shard = shard.map(Shard::from);
        let part = |shard: Option<Shard>| match shard {
            Some(Shard { index, of }) => format!("shard {index}/{of}"),
            None => "a whole count".into(),
        };
        let complaint =
            if saved.matrix != matrix_hash(problem) || !saved.state().fits(&problem.matrix) {
                "is the checkpoint of another spec, other data or another goal".into()
            } else if saved.shard != shard {
                format!(
                    "is the checkpoint of {}, and this is {}",
                    part(saved.shard),
                    part(shard)
                )
            } else {
                let is_sound = saved.goal.is_some() || !is_miscounted_in_format_1(problem);
                let goal = Some(problem.goal.name().into());
                return Ok(is_sound.then_some(Self { goal, ..saved }));
            };
        let help = "it was left as it is; name another file, or run the count that it belongs to";
        Err(refusal("foreign-file", name, &complaint, help))
    }

    pub fn to_text(&self) -> String {
        encode(KIND, self)
    }

    pub fn state(&self) -> CountState {
        let subproblem = |stored: &Subproblem| Cube {
            taken: stored.taken.clone(),
            left: stored.left.clone(),
            times: stored.times,
        };
        let part = |stored: &Part| Factor {
            options: stored.options.clone(),
            counted: stored.counted.clone(),
            pending: stored.pending.iter().map(subproblem).collect(),
            is_whole: stored.is_whole,
        };
        CountState {
            optimum: self.optimum,
            taken: self.ledger.taken.clone(),
            factors: self.ledger.parts.iter().map(part).collect(),
        }
    }

    pub fn set_state(&mut self, state: &CountState) {
        self.ledger = state.into();
    }
}

impl From<&CountState> for Ledger {
    fn from(state: &CountState) -> Self {
        let subproblem = |live: &Cube| Subproblem {
            taken: live.taken.clone(),
            left: live.left.clone(),
            times: live.times,
        };
        let part = |live: &Factor| Part {
            options: live.options.clone(),
            counted: live.counted.clone(),
            pending: live.pending.iter().map(subproblem).collect(),
            is_whole: live.is_whole,
        };
        Self {
            taken: state.taken.clone(),
            parts: state.factors.iter().map(part).collect(),
        }
    }
}
