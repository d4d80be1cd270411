//! Checkpoints and shard results. Every later release must read what is written here.

mod checkpoint;
mod shards;

use std::io::{self, Write};
use std::path::Path;

pub use checkpoint::Checkpoint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
pub use shards::{Answer, ShardResult, join, plan_hash};

use crate::matrix::{Item, Problem};
use crate::source::{Diagnostic, read_file};

const VERSION: u32 = 1;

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
    let (matrix, mut digest) = (
        &problem.matrix,
        Sha256::new_with_prefix(problem.goal.name()),
    );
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
    hex(digest)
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

fn refusal(code: &'static str, path: &Path, complaint: &str, help: &str) -> Diagnostic {
    Diagnostic::error(code, format!("{} {complaint}", path.display())).help(help)
}

fn decode<T: DeserializeOwned>(kind: &str, path: &Path) -> Result<T, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = read_file(path, usize::MAX / 2)?;
    let damaged = || {
        refusal(
            "damaged-file",
            path,
            &format!("is damaged, or is not a {kind}"),
            "it was left as it is; restore it from a copy, or move it away and run that part again",
        )
    };
    if serde_json::from_slice::<Versioned>(&bytes)
        .map_err(|_| damaged())?
        .format
        > VERSION
    {
        return Err(refusal(
            "newer-format",
            path,
            "was written by a newer coverc",
            "upgrade coverc to read it",
        ));
    }
    let envelope: Envelope = serde_json::from_slice(&bytes).map_err(|_| damaged())?;
    if envelope.kind != kind
        || envelope.format == 0
        || envelope.sha256 != checksum(envelope.content.get())
    {
        return Err(damaged());
    }
    serde_json::from_str(envelope.content.get()).map_err(|_| damaged())
}

/// Replaces a file only once the new one is whole and on the disk. A draft that a kill leaves
/// behind is overwritten by the next.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or(path.into());
    let draft = path.with_added_extension("draft");
    let _ = std::fs::remove_file(&draft);
    let written = std::fs::File::create_new(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())
            .and_then(|()| file.sync_all())
    });
    written
        .and_then(|()| std::fs::rename(&draft, &path))
        .inspect_err(|_| _ = std::fs::remove_file(&draft))
}
