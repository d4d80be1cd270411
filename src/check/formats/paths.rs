//! File names as a code host matches them against a repository's.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::source::{FileSystem, plain_path};

pub struct Paths<'a> {
    files: &'a dyn FileSystem,
    /// The working directory.
    here: PathBuf,
    known: FxHashMap<Arc<str>, String>,
}

impl<'a> Paths<'a> {
    pub fn new(files: &'a dyn FileSystem) -> Self {
        Self {
            files,
            here: files.real_path(Path::new(".")).unwrap_or_default(),
            known: FxHashMap::default(),
        }
    }

    /// The path from the working directory, with no `.` or `..` on the way and `/` between names.
    pub fn plain(&mut self, name: &Arc<str>) -> &str {
        self.known.entry(name.clone()).or_insert_with(|| {
            let path = Path::new(&**name);
            let below_here = |path: PathBuf| Some(path.strip_prefix(&self.here).ok()?.to_owned());
            // A `..` after a link does not lead back, so the real path comes first.
            let plain = (self.files.real_path(path).ok().and_then(below_here))
                .or_else(|| below_here(plain_path(path)))
                .unwrap_or_else(|| plain_path(path));
            plain.to_string_lossy().replace(MAIN_SEPARATOR, "/")
        })
    }
}
