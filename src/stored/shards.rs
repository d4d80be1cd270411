//! What a shard found, and the checks before such results are joined.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Recipe, decode, digits, encode, hex, refusal};
use crate::matrix::{Goal, Problem};
use crate::query::explain::listing;
use crate::search::{self, shard::Plan};
use crate::source::Diagnostic;

const KIND: &str = "shard result";
/// A damaged file could claim any number of shards.
const MOST_SHARDS_SOUGHT: usize = 1 << 20;
const MOST_SHARDS_LISTED: usize = 20;

/// Part `index` of `of`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

impl From<search::shard::Shard> for Shard {
    fn from(search::shard::Shard { index, of }: search::shard::Shard) -> Self {
        Self { index, of }
    }
}

/// A cover's options, after the place of its task in the whole search.
type PlacedCover = (usize, Vec<u32>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Count(#[serde(with = "digits")] BigUint),
    List {
        limit: Option<u64>,
        covers: Vec<PlacedCover>,
    },
    Best(Vec<PlacedCover>),
    /// The run was stopped.
    Unfinished,
}

impl Answer {
    pub fn covers(&self) -> &[PlacedCover] {
        match self {
            Self::List { covers, .. } | Self::Best(covers) => covers,
            Self::Count(_) | Self::Unfinished => &[],
        }
    }

    /// False if the other answers another question.
    fn add(&mut self, other: Self) -> bool {
        match (self, other) {
            (Self::Count(total), Self::Count(count)) => *total += count,
            (
                Self::List { limit, covers },
                Self::List {
                    limit: own,
                    covers: more,
                },
            ) if *limit == own => covers.extend(more),
            (Self::Best(covers), Self::Best(more)) => covers.extend(more),
            _ => return false,
        }
        true
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardResult {
    pub matrix: String,
    /// Format 1 lacks it.
    pub goal: Option<String>,
    pub shard: Shard,
    pub plan: String,
    /// Under a cost goal, where each shard had to find it first.
    pub optimum: Option<i128>,
    pub answer: Answer,
    /// The first shard carries it, if merging needs names or costs.
    pub recipe: Option<Recipe>,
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

impl ShardResult {
    pub fn parse(name: &str, content: &[u8]) -> Result<Self, Diagnostic> {
        decode(KIND, name, content)
    }

    pub fn to_text(&self) -> String {
        encode(KIND, self)
    }

    /// Whether its covers name only options of the problem.
    pub fn fits(&self, problem: &Problem) -> bool {
        let mut options = self.answer.covers().iter().flat_map(|(_, cover)| cover);
        options.all(|option| problem.matrix.options().contains(option))
    }

    /// Adds the answer of another shard, or says how that is from another run.
    fn add(&mut self, other: Self) -> Result<(), String> {
        if self.matrix != other.matrix {
            return Err("the spec, the data or the goal differs".into());
        }
        if self.shard.of != other.shard.of {
            return Err(format!(
                "it is one of {} shards, not of {}",
                other.shard.of, self.shard.of
            ));
        }
        if self.plan != other.plan || self.optimum != other.optimum {
            return Err("the search was cut up in another way".into());
        }
        let is_mixed = self.goal.is_some() != other.goal.is_some();
        self.goal = self.goal.take().or(other.goal);
        if is_mixed && self.goal.as_deref() == Some(Goal::Irredundant.name()) {
            return Err("one is in format 1, which overcounted under `goal irredundant`".into());
        }
        if !self.answer.add(other.answer) {
            return Err("it answers another question".into());
        }
        self.recipe = self.recipe.take().or(other.recipe);
        Ok(())
    }
}

/// The results of all the shards of one run, as one. Each comes with its name.
pub fn join(results: Vec<(String, ShardResult)>) -> Result<ShardResult, Diagnostic> {
    let mut joined: Option<(String, ShardResult)> = None;
    let mut names = BTreeMap::new();
    for (name, result) in results {
        let Shard { index, of } = result.shard;
        if matches!(result.answer, Answer::Unfinished) {
            let complaint = format!("is unfinished: shard {index}/{of} was stopped");
            let help = "run that shard again; with `--checkpoint` it goes on where it was";
            return Err(refusal("unfinished-shard", &name, &complaint, help));
        }
        match &mut joined {
            None => joined = Some((name.clone(), result)),
            Some((first, whole)) => whole.add(result).map_err(|how| {
                let complaint = format!("is from another run than {first}: {how}");
                let help = "merge only the shards of one command, spec and release";
                refusal("foreign-file", &name, &complaint, help)
            })?,
        }
        if let Some(first) = names.insert(index, name.clone()) {
            let complaint = format!("repeats shard {index}/{of}, which {first} holds");
            return Err(refusal(
                "repeated-shard",
                &name,
                &complaint,
                "name each shard once",
            ));
        }
    }
    let Some((_, whole)) = joined else {
        return Err(Diagnostic::error(
            "missing-shard",
            "there is nothing to merge",
        ));
    };
    let all = 1..=whole.shard.of.min(MOST_SHARDS_SOUGHT);
    let missing = Vec::from_iter(all.filter(|index| !names.contains_key(index)));
    if !missing.is_empty() {
        let listed = listing(missing.iter().map(usize::to_string), MOST_SHARDS_LISTED);
        let message = format!("of {} shards, these are missing: {listed}", whole.shard.of);
        return Err(Diagnostic::error("missing-shard", message)
            .help("run them, and name every shard's file"));
    }
    Ok(whole)
}
