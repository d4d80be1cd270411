//! Which files a spec may read, and reading them within a size limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use std::sync::{Arc, Mutex};

use super::{Archive, Diagnostic, Limits, closest};
use crate::control::lock;

/// The folders and files open to `load` and `import`. The default is the working directory.
#[derive(Clone, Debug)]
pub struct Access {
    /// Free of symbolic links.
    allowed: Vec<PathBuf>,
    medium: Medium,
}

#[derive(Clone, Debug)]
enum Medium {
    Disk,
    /// The disk, with a copy kept of all that is read.
    Recording(Arc<Mutex<Archive>>),
    /// Only the copies.
    Replaying(Arc<Archive>),
}

impl Default for Access {
    fn default() -> Self {
        let mut access = Self {
            allowed: Vec::new(),
            medium: Medium::Disk,
        };
        access.allow(Path::new("."));
        access
    }
}

impl Access {
    pub fn recording() -> Self {
        Self {
            medium: Medium::Recording(Arc::default()),
            ..Self::default()
        }
    }

    pub fn replaying(archive: Archive) -> Self {
        Self {
            allowed: Vec::new(),
            medium: Medium::Replaying(archive.into()),
        }
    }

    /// What has been recorded so far.
    pub fn archive(&self) -> Archive {
        match &self.medium {
            Medium::Recording(archive) => lock(archive).clone(),
            _ => Archive::default(),
        }
    }

    /// The bytes that `read` gives for a path, unless they are replayed.
    pub fn through(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<Vec<u8>, Diagnostic>,
    ) -> Result<Vec<u8>, Diagnostic> {
        match &self.medium {
            Medium::Disk => read(),
            Medium::Recording(archive) => read().inspect(|bytes| lock(archive).keep(path, bytes)),
            Medium::Replaying(archive) => archive.read(path),
        }
    }

    /// Reads a file that is named on the command line.
    pub fn read_named(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        self.through(path, || read_file(path, limit))
    }

    /// Opens a folder and all below it, or one file. A path that does not exist opens nothing.
    pub fn allow(&mut self, path: &Path) {
        self.allowed.extend(or_here(path).canonicalize());
    }

    /// The real path of a regular file that a spec may read. The caller adds an error's place.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        if let Medium::Replaying(archive) = &self.medium {
            return archive.resolve(path);
        }
        let shown = path.display();
        // A missing file is judged by its folder, so that a spec cannot probe for files outside.
        let nearest = path
            .ancestors()
            .find_map(|part| or_here(part).canonicalize().ok());
        let inside = |real: &PathBuf| self.allowed.iter().any(|root| real.starts_with(root));
        if !nearest.as_ref().is_some_and(inside) {
            let how = if path.is_symlink() { "links" } else { "lies" };
            let message = format!("{shown} {how} outside the folders that a spec may read");
            return Err(Diagnostic::error("read-denied", message)
                .note("a spec reads only below its own folder and the working directory")
                .help("allow another folder with `--allow-read DIR`"));
        }
        let real = path.canonicalize();
        let real = real.map_err(|error| unreadable(path, &error))?;
        if !real.is_file() {
            let error = Diagnostic::error("not-a-file", format!("{shown} is not a regular file"));
            return Err(error.help("a spec cannot read a folder, a pipe or a device"));
        }
        if let Medium::Recording(archive) = &self.medium {
            lock(archive).keep_alias(path, &real);
        }
        Ok(real)
    }

    /// Reads a file that a spec names, of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        self.through(path, || read_as(&self.resolve(path)?, path, limit))
    }
}

/// Reads a file named on the command line, which may lie anywhere and may be a pipe.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    read_as(path, path, limit)
}

/// Reads a stream, such as standard input, to its end.
pub fn read_stream(name: &str, stream: impl Read, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    fill(Vec::new(), stream, Path::new(name), limit)
}

fn read_as(real: &Path, shown: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let file = File::open(real).map_err(|error| unreadable(shown, &error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > limit as u64 {
        return Err(too_large(shown, limit));
    }
    fill(Vec::with_capacity(size as usize + 1), file, shown, limit)
}

fn fill(
    mut bytes: Vec<u8>,
    stream: impl Read,
    shown: &Path,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    match stream.take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(size) if size > limit => Err(too_large(shown, limit)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(shown, &error)),
    }
}

fn too_large(path: &Path, limit: usize) -> Diagnostic {
    Limits::exceeded(&path.to_string_lossy(), limit, "bytes")
}

/// The parent of a bare file name is the empty path.
fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    }
}

/// Why a file could not be read, with the name of a neighbour that may have been meant.
pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let shown = path.display();
    if error.kind() != io::ErrorKind::NotFound {
        return Diagnostic::error("unreadable-file", format!("cannot read {shown}: {error}"));
    }
    let missing = Diagnostic::error("missing-file", format!("there is no file {shown}"));
    let neighbours = fs::read_dir(or_here(path.parent().unwrap_or(path)));
    let mut names: Vec<_> = (neighbours.into_iter().flatten().flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort_unstable();
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    match closest(&typed, names) {
        Some(name) => missing.help(format!("did you mean `{name}`?")),
        None => missing.help("check the name and the folder"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A scratch folder that holds `secret.txt` and `spec/staff.csv`. Only `spec` is open.
    fn project() -> (tempfile::TempDir, PathBuf, Access) {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("spec");
        fs::create_dir(&folder).unwrap();
        fs::write(top.path().join("secret.txt"), "hidden").unwrap();
        fs::write(folder.join("staff.csv"), "name").unwrap();
        let allowed = vec![folder.canonicalize().unwrap()];
        (
            top,
            folder,
            Access {
                allowed,
                medium: Medium::Disk,
            },
        )
    }

    #[test]
    fn only_regular_files_below_an_open_folder_are_read() {
        let (top, folder, mut access) = project();
        let read = |name| access.read(&folder.join(name), 4).map_err(|e| e.code);
        assert_eq!(read("../spec/staff.csv"), Ok(b"name".to_vec()));
        assert_eq!(read("../secret.txt"), Err("read-denied"));
        assert_eq!(read("../absent.txt"), Err("read-denied"));
        assert_eq!(read("."), Err("not-a-file"));
        access.allow(top.path());
        let refusal = access.read(&folder.join("../secret.txt"), 4).unwrap_err();
        assert_eq!(refusal.code, "too-large");
    }

    #[test]
    fn a_missing_file_gets_a_suggestion() {
        let (_top, folder, access) = project();
        let error = access.read(&folder.join("staf.csv"), 9).unwrap_err();
        assert_eq!(error.help.as_deref(), Some("did you mean `staff.csv`?"));
    }

    #[cfg(unix)]
    #[test]
    fn links_do_not_lead_outside() {
        let (top, folder, access) = project();
        let link = |to: PathBuf, name| std::os::unix::fs::symlink(to, folder.join(name)).unwrap();
        link(top.path().join("secret.txt"), "file");
        link(top.path().into(), "up");
        link(folder.join("staff.csv"), "inner");
        let read = |name| access.read(&folder.join(name), 9).map_err(|e| e.code);
        assert_eq!(read("file"), Err("read-denied"));
        assert_eq!(read("up/secret.txt"), Err("read-denied"));
        assert_eq!(read("inner"), Ok(b"name".to_vec()));
    }
}
