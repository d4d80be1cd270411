//! Places as editors count them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::control::lock;
use crate::source::{FileId, FileSystem, Ruler, Sources, Span, plain_path};

/// A point between two characters, in the text as it was typed. [`Outline`](crate::Outline) has
/// an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Position {
    /// From 0.
    pub line: usize,
    /// UTF-16 units from 0, as JavaScript and language servers count. A byte order mark is not one.
    pub column: usize,
}

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// A spec that is only a text is called `<spec>`.
    pub file: PathBuf,
    /// Before its first character.
    pub start: Position,
    /// After its last.
    pub end: Position,
}

/// A change to a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced.
    pub place: Place,
    /// What replaces it.
    pub text: String,
}

pub(super) struct Page {
    pub path: PathBuf,
    /// The spelling that all paths to the file share.
    pub real_path: PathBuf,
    ruler: Ruler,
}

/// Turns spans into places and back. A file is measured when it is first needed.
pub(super) struct Atlas {
    pub sources: Sources,
    files: Arc<dyn FileSystem>,
    pages: Mutex<FxHashMap<FileId, Arc<Page>>>,
}

impl Atlas {
    pub fn new(sources: Sources, files: Arc<dyn FileSystem>) -> Self {
        let pages = Mutex::default();
        Self {
            sources,
            files,
            pages,
        }
    }

    pub fn page(&self, id: FileId) -> Arc<Page> {
        let measure = || {
            let file = self.sources.file(id);
            let real = |path: &Path| self.files.real_path(path).unwrap_or_else(|_| path.into());
            let named = Path::new(&*file.name);
            let (plain, real_path) = (plain_path(named), real(named));
            // After a link, `..` does not lead back.
            let is_same = real(&plain) == real_path;
            Arc::new(Page {
                path: if is_same { plain } else { real_path.clone() },
                real_path,
                ruler: Ruler::new(file),
            })
        };
        lock(&self.pages).entry(id).or_insert_with(measure).clone()
    }

    pub fn place(&self, span: Span) -> Place {
        let page = self.page(span.file);
        let [start, end] = [span.start, span.end].map(|offset| {
            let (line, column) = page.ruler.position(offset as usize);
            Position { line, column }
        });
        let file = page.path.clone();
        Place { file, start, end }
    }

    /// The byte at a position in the spec's own file.
    pub fn offset(&self, at: Position) -> usize {
        let offset = self.page(FileId::FIRST).ruler.offset(at.line, at.column);
        let text = &self.sources.file(FileId::FIRST).text;
        text.floor_char_boundary(offset)
    }
}
