//! The saved state of a count.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Shard, decode, digits, encode, matrix_hash, refusal};
use crate::matrix::Problem;
use crate::search::{self, ledger};
use crate::source::Diagnostic;

const KIND: &str = "checkpoint";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedCount {
    pub matrix: String,
    pub shard: Option<Shard>,
    /// The hash of the plan that the shard is a part of.
    pub plan: Option<String>,
    /// Under a cost goal, in the matrix's units.
    pub optimum: Option<i128>,
    pub ledger: Ledger,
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
    /// One that belongs to another run is refused.
    pub fn parse(
        name: &str,
        content: &[u8],
        problem: &Problem,
        shard: Option<search::shard::Shard>,
    ) -> Result<Self, Diagnostic> {
        let saved: Self = decode(KIND, name, content)?;
        let shard = shard.map(Shard::from);
        let part = |shard: Option<Shard>| match shard {
            Some(Shard { index, of }) => format!("shard {index}/{of}"),
            None => "a whole count".into(),
        };
        let complaint =
            if saved.matrix != matrix_hash(problem) || !saved.ledger().fits(&problem.matrix) {
                "is the checkpoint of another spec, other data or another goal".into()
            } else if saved.shard != shard {
                format!(
                    "is the checkpoint of {}, and this is {}",
                    part(saved.shard),
                    part(shard)
                )
            } else {
                return Ok(saved);
            };
        let help = "it was left as it is; name another file, or run the count that it belongs to";
        Err(refusal("foreign-file", name, &complaint, help))
    }

    pub fn to_text(&self) -> String {
        encode(KIND, self)
    }

    pub fn ledger(&self) -> ledger::Ledger {
        let subproblem = |stored: &Subproblem| ledger::Subproblem {
            taken: stored.taken.clone(),
            left: stored.left.clone(),
            times: stored.times,
        };
        let part = |stored: &Part| ledger::Part {
            options: stored.options.clone(),
            counted: stored.counted.clone(),
            pending: stored.pending.iter().map(subproblem).collect(),
            is_whole: stored.is_whole,
        };
        ledger::Ledger {
            taken: self.ledger.taken.clone(),
            parts: self.ledger.parts.iter().map(part).collect(),
        }
    }

    pub fn set_ledger(&mut self, ledger: &ledger::Ledger) {
        self.ledger = ledger.into();
    }
}

impl From<&ledger::Ledger> for Ledger {
    fn from(ledger: &ledger::Ledger) -> Self {
        let subproblem = |live: &ledger::Subproblem| Subproblem {
            taken: live.taken.clone(),
            left: live.left.clone(),
            times: live.times,
        };
        let part = |live: &ledger::Part| Part {
            options: live.options.clone(),
            counted: live.counted.clone(),
            pending: live.pending.iter().map(subproblem).collect(),
            is_whole: live.is_whole,
        };
        Self {
            taken: ledger.taken.clone(),
            parts: ledger.parts.iter().map(part).collect(),
        }
    }
}
