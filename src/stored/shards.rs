//! What a shard found, and the checks before such results are joined.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{decode, encode, hex, refusal};
use crate::matrix::OptionId;
use crate::query::explain::listing;
use crate::search::ledger::digits;
use crate::search::shard::{Plan, Shard};
use crate::source::Diagnostic;

const KIND: &str = "shard result";

/// Each cover comes with the place of its task in the whole search.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Count(#[serde(with = "digits")] BigUint),
    List {
        limit: Option<u64>,
        covers: Vec<(usize, Vec<OptionId>)>,
    },
    Best(Vec<(usize, Vec<OptionId>)>),
    /// The run was stopped.
    Unfinished,
}

/// `R` is what it takes to compile the spec again, which the first shard carries.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShardResult<R> {
    pub matrix: String,
    pub shard: Shard,
    pub plan: String,
    /// Under a cost goal, where each shard had to find it first.
    pub optimum: Option<i128>,
    pub answer: Answer,
    pub recipe: Option<R>,
}

pub fn plan_hash(plan: &Plan) -> String {
    let mut digest = Sha256::new();
    for (task, shard) in plan.outline() {
        digest.update(
            [
                shard as u64,
                task.times,
                task.taken.len() as u64,
                task.left.len() as u64,
            ]
            .map(u64::to_le_bytes)
            .concat(),
        );
        digest.update(Vec::from_iter(
            task.taken
                .iter()
                .chain(&task.left)
                .flat_map(|option| option.to_le_bytes()),
        ));
    }
    hex(digest)
}

impl<R: Serialize> ShardResult<R> {
    pub fn to_text(&self) -> String {
        encode(KIND, self)
    }
}

/// The results of all the shards of one run, as one: the first shard's, with the others' answers added.
pub fn join<R: serde::de::DeserializeOwned>(
    paths: &[PathBuf],
) -> Result<ShardResult<R>, Diagnostic> {
    let (mut whole, mut seen) = (
        None::<ShardResult<R>>,
        std::collections::BTreeMap::<usize, &Path>::new(),
    );
    for path in paths {
        let next: ShardResult<R> = decode(KIND, path)?;
        let Shard { index, of } = next.shard;
        if matches!(next.answer, Answer::Unfinished) {
            return Err(refusal(
                "unfinished-shard",
                path,
                &format!("is unfinished: shard {index}/{of} was stopped"),
                "run that shard again; with `--checkpoint` it goes on where it was",
            ));
        }
        let foreign = |how: &str| {
            refusal(
                "foreign-file",
                path,
                &format!("is from another run than {}: {how}", paths[0].display()),
                "merge only the shards of one command, spec and release",
            )
        };
        match &mut whole {
            Some(whole) if whole.matrix != next.matrix => {
                return Err(foreign("the spec, the data or the goal differs"));
            }
            Some(whole) if whole.shard.of != of => {
                return Err(foreign(&format!(
                    "it is one of {of} shards, not of {}",
                    whole.shard.of
                )));
            }
            Some(whole) if (&whole.plan, whole.optimum) != (&next.plan, next.optimum) => {
                return Err(foreign("the search was cut up in another way"));
            }
            Some(whole) => {
                match (&mut whole.answer, next.answer) {
                    (Answer::Count(total), Answer::Count(count)) => *total += count,
                    (
                        Answer::List { limit, covers },
                        Answer::List {
                            limit: own,
                            covers: more,
                        },
                    ) if *limit == own => covers.extend(more),
                    (Answer::Best(covers), Answer::Best(more)) => covers.extend(more),
                    _ => return Err(foreign("it answers another question")),
                }
                whole.recipe = whole.recipe.take().or(next.recipe);
            }
            None => whole = Some(next),
        }
        if let Some(first) = seen.insert(index, path) {
            return Err(refusal(
                "repeated-shard",
                path,
                &format!(
                    "repeats shard {index}/{of}, which {} holds",
                    first.display()
                ),
                "name each shard once",
            ));
        }
    }
    let whole =
        whole.ok_or_else(|| Diagnostic::error("missing-shard", "there is nothing to merge"))?;
    let missing =
        Vec::from_iter((1..=whole.shard.of.min(1 << 20)).filter(|index| !seen.contains_key(index)));
    if !missing.is_empty() {
        let message = format!(
            "of {} shards, these are missing: {}",
            whole.shard.of,
            listing(missing.iter().map(usize::to_string), 20)
        );
        return Err(Diagnostic::error("missing-shard", message)
            .help("run them, and name every shard's file"));
    }
    Ok(whole)
}
