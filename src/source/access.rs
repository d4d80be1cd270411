//! Which files a spec may read, and reading them within a size limit.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Archive, Diagnostic, Disk, FileSystem, Limits, closest};
use crate::control::lock;

/// The folders and files open to `load` and `import`. The default is the working directory.
#[derive(Clone)]
pub struct Access {
    pub files: Arc<dyn FileSystem>,
    allowed: Vec<PathBuf>,
    copies: Copies,
}

#[derive(Clone)]
enum Copies {
    None,
    /// A copy is kept of all that is read.
    Recording(Arc<Mutex<Archive>>),
    /// Only the copies are read.
    Replaying(Arc<Archive>),
}

impl Default for Access {
    fn default() -> Self {
        Self {
            files: Arc::new(Disk),
            allowed: vec![PathBuf::new()],
            copies: Copies::None,
        }
    }
}

impl std::fmt::Debug for Access {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_tuple("Access").field(&self.allowed).finish()
    }
}

impl Access {
    pub fn replaying(archive: Archive) -> Self {
        Self {
            copies: Copies::Replaying(archive.into()),
            ..Self::default()
        }
    }

    pub fn start_recording(&mut self) {
        self.copies = Copies::Recording(Arc::default());
    }

    /// What has been recorded so far.
    pub fn archive(&self) -> Archive {
        match &self.copies {
            Copies::Recording(archive) => lock(archive).clone(),
            _ => Archive::default(),
        }
    }

    /// Opens a folder and all below it, or one file. A path that does not exist opens nothing.
    pub fn allow(&mut self, path: &Path) {
        self.allowed.push(path.into());
    }

    /// Opens a file that the caller names, which may lie anywhere and may be a pipe.
    pub fn open_named(&self, path: &Path) -> Result<Box<dyn Read + Send>, Diagnostic> {
        let opened = self.files.open(path);
        opened.map_err(|error| self.unreadable(path, &error))
    }

    /// Reads such a file, of at most `limit` bytes.
    pub fn read_named(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        self.through_copies(path, || self.read_as(path, path, limit))
    }

    /// Reads a file that a spec names, of at most `limit` bytes.
    pub fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        self.through_copies(path, || self.read_as(&self.resolve(path)?, path, limit))
    }

    /// The real path of a regular file that a spec may read. The caller adds an error's place.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        if let Copies::Replaying(archive) = &self.copies {
            return archive.resolve(path);
        }
        let shown = path.display();
        if !self.is_allowed(path) {
            let is_link = path.file_name().is_some()
                && path.parent().is_some_and(|folder| self.is_allowed(folder));
            let how = if is_link { "links" } else { "lies" };
            let message = format!("{shown} {how} outside the folders that a spec may read");
            return Err(Diagnostic::error("read-denied", message)
                .note("a spec reads only below its own folder and the working directory")
                .help("allow another folder with `--allow-read DIR`"));
        }
        let unreadable = |error| self.unreadable(path, &error);
        let real = self.files.real_path(path).map_err(unreadable)?;
        if self.files.file_size(&real).map_err(unreadable)?.is_none() {
            let error = Diagnostic::error("not-a-file", format!("{shown} is not a regular file"));
            return Err(error.help("a spec cannot read a folder, a pipe or a device"));
        }
        if let Copies::Recording(archive) = &self.copies {
            lock(archive).keep_alias(path, &real);
        }
        Ok(real)
    }

    /// Why a file could not be read, with the name of a neighbour that may have been meant.
    pub fn unreadable(&self, path: &Path, error: &io::Error) -> Diagnostic {
        if error.kind() != io::ErrorKind::NotFound {
            return unreadable(path, error);
        }
        let message = format!("there is no file {}", path.display());
        let missing = Diagnostic::error("missing-file", message);
        let mut names = self.files.names_in(path.parent().unwrap_or(path));
        names.sort_unstable();
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        match closest(&typed, names) {
            Some(name) => missing
                .slip(&typed, Some(&name))
                .help(format!("did you mean `{name}`?")),
            None => missing.help("check the name and the folder"),
        }
    }

    /// A missing file is judged by its folder, so that a spec cannot probe for files outside.
    fn is_allowed(&self, path: &Path) -> bool {
        let real = |path: &Path| self.files.real_path(path).ok();
        let mut roots = self.allowed.iter().filter_map(|root| real(root));
        let nearest = path.ancestors().find_map(real);
        nearest.is_some_and(|nearest| roots.any(|root| nearest.starts_with(root)))
    }

    fn through_copies(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<Vec<u8>, Diagnostic>,
    ) -> Result<Vec<u8>, Diagnostic> {
        match &self.copies {
            Copies::None => read(),
            Copies::Recording(archive) => read().inspect(|bytes| lock(archive).keep(path, bytes)),
            Copies::Replaying(archive) => archive.read(path),
        }
    }

    fn read_as(&self, real: &Path, shown: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let unreadable = |error| self.unreadable(shown, &error);
        let too_large = || Limits::exceeded(&shown.to_string_lossy(), limit, "bytes");
        let file = self.files.open(real).map_err(unreadable)?;
        let size = self.files.file_size(real).ok().flatten().unwrap_or(0);
        if size > limit as u64 {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        let read = file.take(limit as u64 + 1).read_to_end(&mut bytes);
        match read.map_err(unreadable)? > limit {
            true => Err(too_large()),
            false => Ok(bytes),
        }
    }
}

/// Why a file that is there could not be read.
pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot read {}: {error}", path.display());
    Diagnostic::error("unreadable-file", message)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// A scratch folder that holds `secret.txt` and `spec/staff.csv`. Only `spec` is open.
    fn project() -> (tempfile::TempDir, PathBuf, Access) {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("spec");
        fs::create_dir(&folder).unwrap();
        fs::write(top.path().join("secret.txt"), "hidden").unwrap();
        fs::write(folder.join("staff.csv"), "name").unwrap();
        let access = Access {
            allowed: vec![folder.clone()],
            ..Access::default()
        };
        (top, folder, access)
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
