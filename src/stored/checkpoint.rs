//! The saved state of a count.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{decode, encode, matrix_hash, refusal, replace};
use crate::matrix::Problem;
use crate::search::ledger::Ledger;
use crate::search::shard::Shard;
use crate::source::Diagnostic;

const KIND: &str = "checkpoint";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub matrix: String,
    pub shard: Option<Shard>,
    /// The hash of the plan that the shard is a part of.
    pub plan: Option<String>,
    /// Under a cost goal, in the matrix's units.
    pub optimum: Option<i128>,
    pub ledger: Ledger,
}

impl Checkpoint {
    /// `None` if there is no such file. One that belongs to another run is refused.
    pub fn read(
        path: &Path,
        problem: &Problem,
        shard: Option<Shard>,
    ) -> Result<Option<Self>, Diagnostic> {
        if !path.exists() {
            return Ok(None);
        }
        let checkpoint: Self = decode(KIND, path)?;
        let name = |shard: Option<Shard>| {
            shard.map_or("a whole count".into(), |Shard { index, of }| {
                format!("shard {index}/{of}")
            })
        };
        let complaint = if checkpoint.matrix != matrix_hash(problem)
            || !checkpoint.ledger.fits(&problem.matrix)
        {
            "is the checkpoint of another spec, other data or another goal".into()
        } else if checkpoint.shard != shard {
            format!(
                "is the checkpoint of {}, and this is {}",
                name(checkpoint.shard),
                name(shard)
            )
        } else {
            return Ok(Some(checkpoint));
        };
        Err(refusal(
            "foreign-file",
            path,
            &complaint,
            "it was left as it is; name another file, or run the count that it belongs to",
        ))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        replace(path, &encode(KIND, self))
    }
}
