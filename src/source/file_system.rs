//! The files, which the core takes from its caller.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Where a spec, its imports and its data are read from. [`MemoryFiles`] has an example.
pub trait FileSystem: Send + Sync {
    /// The bytes of a file. Every read goes through here.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// The length of a regular file, or `None` for a folder, a pipe or a device.
    fn file_size(&self, path: &Path) -> io::Result<Option<u64>>;

    /// The one spelling that all paths to a file or folder share.
    ///
    /// A spec may read only where this lies below an allowed folder. By default it just works out
    /// `.` and `..`, which leaves a spec every file that `open` gives.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(plain_path(path))
    }

    /// The names in a folder, from which one is suggested when a file is missing.
    fn names_in(&self, folder: &Path) -> Vec<String> {
        let _ = folder;
        Vec::new()
    }
}

/// The path with each `.` dropped, and each `..` set against the name before it.
pub fn plain_path(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Files that are held in memory.
///
/// ```
/// use coverc::{MemoryFiles, Settings, Spec};
///
/// let files = MemoryFiles::new()
///     .file("pick.cover", "item a\noption pick[row.name] for row in load(\"data/staff.csv\") { a }")
///     .file("data/staff.csv", "name\nAnn\nBob\n");
/// let model = Spec::from_path("pick.cover").files(files).compile()?;
/// assert_eq!(model.count(&Settings::new())?.to_u64(), Some(2));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces one.
    pub fn file(mut self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        let path = plain_path(path.as_ref());
        self.0.insert(path, content.as_ref().into());
        self
    }

    fn content(&self, path: &Path) -> io::Result<&Arc<[u8]>> {
        let content = self.0.get(&plain_path(path));
        content.ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl FileSystem for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(self.content(path)?.clone())))
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        Ok(Some(self.content(path)?.len() as u64))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = plain_path(folder);
        let inside = self.0.keys().filter(|path| path.parent() == Some(&folder));
        let names = inside.filter_map(|path| path.file_name()?.to_str());
        names.map(String::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_path_has_no_detours() {
        let plain = |path| plain_path(Path::new(path));
        assert_eq!(plain("./specs/../data/d.csv"), Path::new("data/d.csv"));
        assert_eq!(plain("a/../../../b"), Path::new("../../b"));
    }
}
