//! The operating system's files. Nothing else in the library touches them.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::FileSystem;

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;
/// A draft's name holds this much of its target's, so that it fits any file system.
const NAME_BYTES: usize = 100;

/// The operating system's files, which are the default. Where there are none, every read fails.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(File::open(path)?))
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        let metadata = fs::metadata(path)?;
        Ok(metadata.is_file().then_some(metadata.len()))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // The folder of a bare file name is the empty path.
        Path::new(".").join(path).canonicalize()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder));
        let entries = entries.into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }
}

/// A file that takes the place of another only once it is whole and on the disk. Dropping it
/// leaves things as they were.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("rota.csv");
/// let mut draft = coverc::Draft::new(&path)?;
/// draft.write_all(b"day,name\n")?;
/// assert!(!path.exists());
/// draft.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"day,name\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Starts an empty, hidden file beside `path`. A link stays, and what it leads to is replaced.
    /// A file that is read-only, or no regular file, is refused.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = Self::destination(path)?;
        let old = fs::metadata(&target).ok();
        if let Some(old) = &old
            && (old.permissions().readonly() || !old.is_file())
        {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let (folder, prefix) = draft_name(&target);
        let file = tempfile::Builder::new()
            .prefix(&prefix)
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, target })
    }

    /// The file that a draft would replace: where the path leads through its links, whether or not
    /// anything is there yet.
    pub fn destination(path: impl AsRef<Path>) -> io::Result<PathBuf> {
        let mut path = path.as_ref().to_owned();
        for _ in 0..MOST_LINKS {
            let name = path.file_name().ok_or(io::ErrorKind::IsADirectory)?;
            let folder = Disk.real_path(path.parent().unwrap_or(&path))?;
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) => return Ok(folder.join(name)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// Puts it in place.
    pub fn commit(self) -> io::Result<()> {
        let target = self.target.clone();
        self.commit_as(target)
    }

    /// Puts it under another name in the target's folder, and leaves the target as it is.
    pub fn commit_as(self, path: impl AsRef<Path>) -> io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(path)?;
        Ok(())
    }

    /// Removes the drafts of this file that killed processes have left.
    pub(crate) fn sweep(path: &Path) {
        let Ok(target) = Self::destination(path) else {
            return;
        };
        let (folder, prefix) = draft_name(&target);
        for name in Disk.names_in(folder) {
            if name.starts_with(&prefix) {
                let _ = fs::remove_file(folder.join(name));
            }
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file_mut().flush()
    }
}

/// The folder of a file's drafts, and how their names begin.
fn draft_name(target: &Path) -> (&Path, String) {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[..name.floor_char_boundary(NAME_BYTES)];
    let folder = target.parent().unwrap_or(target);
    (folder, format!(".{name}.coverc-draft-"))
}
