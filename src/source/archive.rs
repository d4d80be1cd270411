//! Copies of the files that a compile read, so that it can be repeated anywhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Diagnostic;

#[derive(Clone, Debug, Default)]
pub struct Archive {
    /// By the path as it was written.
    pub files: BTreeMap<String, Vec<u8>>,
    /// For each path that was resolved, the first that led to the same file.
    pub aliases: BTreeMap<String, String>,
    first_names: BTreeMap<PathBuf, String>,
}

fn absent(path: &Path) -> Diagnostic {
    let message = format!("the stored spec does not hold {}", path.display());
    Diagnostic::error("missing-file", message)
}

impl Archive {
    pub(super) fn keep(&mut self, path: &Path, bytes: &[u8]) {
        let name = path.to_string_lossy().into_owned();
        self.files.insert(name, bytes.into());
    }

    pub(super) fn keep_alias(&mut self, path: &Path, real: &Path) {
        let name = path.to_string_lossy().into_owned();
        let first = self.first_names.entry(real.into()).or_insert(name.clone());
        self.aliases.insert(name, first.clone());
    }

    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.files.get(&*path.to_string_lossy());
        bytes.cloned().ok_or_else(|| absent(path))
    }

    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let first = self.aliases.get(&*path.to_string_lossy());
        first.map(PathBuf::from).ok_or_else(|| absent(path))
    }
}
