//! Checkpoints and shard results. Every later release must read what is written here.
//!
//! So the types that serde sees are all this module's own, and nothing else can rename a field.

mod checkpoint;
mod recipe;
mod shards;

pub use checkpoint::SavedCount;
pub use recipe::Recipe;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
pub use shards::{Answer, Shard, ShardResult, join, plan_hash};

use crate::matrix::{Goal, Item, Literal, Problem};
use crate::source::Diagnostic;

/// Format 2 adds fields to format 1, so the same types read both.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    kind: &'a str,
    /// Of the text of `content`.
    sha256: &'a str,
    #[serde(borrow)]
    content: &'a RawValue,
}

fn hex(digest: Sha256) -> String {
    digest
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn checksum(text: &str) -> String {
    hex(Sha256::new_with_prefix(text))
}

/// A hash of everything that decides which covers are solutions. Names play no part.
pub fn matrix_hash(problem: &Problem) -> String {
    let matrix = &problem.matrix;
    let mut digest = Sha256::new_with_prefix(problem.goal.name());
    let mut add = |numbers: &[u64]| {
        numbers
            .iter()
            .for_each(|number| digest.update(number.to_le_bytes()))
    };
    add(&[matrix.item_count() as u64, matrix.option_count() as u64]);
    for item in matrix.items() {
        match *item {
            Item::Primary { min, max } => add(&[1, min, max]),
            Item::Secondary => add(&[0]),
        }
    }
    for option in matrix.options() {
        let cost = if problem.goal.has_cost() {
            matrix.cost(option)
        } else {
            0
        };
        add(&[
            cost as u64,
            (cost >> 64) as u64,
            matrix.items_of(option).len() as u64,
        ]);
        matrix.entries(option).for_each(|entry| {
            add(&[
                entry.item.into(),
                if matrix.item(entry.item).is_primary() {
                    entry.weight()
                } else {
                    entry.colour().into()
                },
            ])
        });
    }
    for settled in [&problem.given, &problem.forbidden] {
        let options =
            std::collections::BTreeSet::from_iter(settled.iter().map(|&option| u64::from(option)));
        add(&[options.len() as u64]);
        add(&Vec::from_iter(options));
    }
    let code = |when: Option<Literal>| {
        when.map_or(0, |it| 2 * u64::from(it.option) + 1 + u64::from(it.chosen))
    };
    for connection in matrix.connections() {
        add(&[
            code(connection.guard),
            connection.nodes.len() as u64,
            connection.links.len() as u64,
        ]);
        connection.nodes.iter().for_each(|&node| add(&[code(node)]));
        for link in &connection.links {
            add(&[link.ends[0].into(), link.ends[1].into(), code(link.when)]);
        }
    }
    hex(digest)
}

/// Whether format 1 may hold a wrong count for this problem. Under `goal irredundant` with no
/// slack in any item, it multiplied the whole count by itself for each component.
fn is_miscounted_in_format_1(problem: &Problem) -> bool {
    let has_slack = |item: &Item| matches!(item, Item::Primary { min, max } if min != max);
    problem.goal == Goal::Irredundant && !problem.matrix.items().iter().any(has_slack)
}

fn encode(kind: &str, content: &impl Serialize) -> String {
    let text = serde_json::value::to_raw_value(content).and_then(|content| {
        serde_json::to_string(&Envelope {
            format: VERSION,
            kind,
            sha256: &checksum(content.get()),
            content: &content,
        })
    });
    text.expect("stored types have only string keys") + "\n"
}

fn refusal(code: &'static str, name: &str, complaint: &str, help: &str) -> Diagnostic {
    Diagnostic::error(code, format!("{name} {complaint}")).help(help)
}

fn decode<T: DeserializeOwned>(kind: &str, name: &str, content: &[u8]) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let damaged = || {
        refusal(
            "damaged-file",
            name,
            &format!("is damaged, or is not a {kind}"),
            "it was left as it is; restore it from a copy, or move it away and run that part again",
        )
    };
    let Versioned { format } = serde_json::from_slice(content).map_err(|_| damaged())?;
    if format > VERSION {
        let complaint = "was written by a newer coverc";
        return Err(refusal(
            "newer-format",
            name,
            complaint,
            "upgrade coverc to read it",
        ));
    }
    let envelope: Envelope = serde_json::from_slice(content).map_err(|_| damaged())?;
    if envelope.kind != kind || format == 0 || envelope.sha256 != checksum(envelope.content.get()) {
        return Err(damaged());
    }
    serde_json::from_str(envelope.content.get()).map_err(|_| damaged())
}

/// Big numbers as strings of digits.
mod digits {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(
        number: &impl Display,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse()
            .map_err(|_| de::Error::custom("expected digits"))
    }
}
