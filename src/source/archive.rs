//! Copies of the files that a compile read, so that it can be repeated anywhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Diagnostic;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Archive {
    /// By the path as it was written.
    files: BTreeMap<String, Content>,
    /// For each path that was resolved, the first that led to the same file.
    aliases: BTreeMap<String, String>,
    #[serde(skip)]
    first_names: BTreeMap<PathBuf, String>,
}

fn absent(path: &Path) -> Diagnostic {
    Diagnostic::error(
        "missing-file",
        format!("the stored spec does not hold {}", path.display()),
    )
}

impl Archive {
    pub(super) fn keep(&mut self, path: &Path, bytes: &[u8]) {
        let content = str::from_utf8(bytes).map_or_else(
            |_| Content::Bytes(bytes.into()),
            |text| Content::Text(text.into()),
        );
        self.files.insert(path.to_string_lossy().into(), content);
    }

    pub(super) fn keep_alias(&mut self, path: &Path, real: &Path) {
        let name = path.to_string_lossy().into_owned();
        self.aliases.insert(
            name.clone(),
            self.first_names.entry(real.into()).or_insert(name).clone(),
        );
    }

    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        Ok(
            match self
                .files
                .get(&*path.to_string_lossy())
                .ok_or_else(|| absent(path))?
            {
                Content::Text(text) => text.clone().into_bytes(),
                Content::Bytes(bytes) => bytes.clone(),
            },
        )
    }

    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        self.aliases
            .get(&*path.to_string_lossy())
            .map(PathBuf::from)
            .ok_or_else(|| absent(path))
    }
}
