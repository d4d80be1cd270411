//! The files as a spec sees them: open buffers over the disk. It remembers what was read.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use coverc::{Disk, FileSystem};

use super::buffer::Buffer;
use super::editor::{Editor, real_path};
use crate::cli::lock;

/// Enough about a file to tell that it has changed.
#[derive(Clone, PartialEq, Eq)]
enum Stamp {
    Open(String, Arc<str>),
    Saved(Option<SystemTime>, u64),
    Missing,
}

#[derive(Clone)]
pub struct Overlay {
    editor: Arc<Editor>,
    /// The spec's own text, which stays as it was when the editor moves on.
    own: Arc<Buffer>,
    read: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
}

impl Overlay {
    pub fn new(editor: Arc<Editor>, own: Arc<Buffer>) -> Self {
        let read = Arc::default();
        Self { editor, own, read }
    }

    /// Whether a file that was read, or looked for in vain, is no longer as it was.
    pub fn is_stale(&self) -> bool {
        let read = lock(&self.read).clone();
        read.iter().any(|(path, stamp)| self.stamp(path) != *stamp)
    }

    fn buffer(&self, path: &Path) -> Option<Arc<Buffer>> {
        match path == self.own.path {
            true => Some(self.own.clone()),
            false => self.editor.buffer_at(path),
        }
    }

    fn stamp(&self, path: &Path) -> Stamp {
        match (self.buffer(path), path.metadata()) {
            (Some(buffer), _) => Stamp::Open(buffer.uri.to_string(), buffer.text.clone()),
            (None, Ok(file)) => Stamp::Saved(file.modified().ok(), file.len()),
            (None, Err(_)) => Stamp::Missing,
        }
    }

    /// Comes before the read, so that a change between the two is seen as one.
    fn remember(&self, path: &Path) {
        let stamp = self.stamp(path);
        lock(&self.read).entry(path.into()).or_insert(stamp);
    }
}

impl FileSystem for Overlay {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.remember(path);
        match self.buffer(path) {
            Some(buffer) => Ok(Box::new(Cursor::new(Arc::<[u8]>::from(
                buffer.text.clone(),
            )))),
            None => Disk.open(path),
        }
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        match self.buffer(path) {
            Some(buffer) => Ok(Some(buffer.text.len() as u64)),
            None => Disk.file_size(path),
        }
    }

    /// A buffer that was never saved exists too, and so do the folders above it.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path).or_else(|error| {
            self.remember(path);
            let real = real_path(path);
            let below = (self.editor).find(|buffer| buffer.real_path.starts_with(&real));
            below.map(|_| real).ok_or(error)
        })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }
}
