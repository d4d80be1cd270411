//! The texts of one run, and spans into them.

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use super::location::Milestones;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(NonZeroU32);

impl FileId {
    /// The spec itself.
    pub const FIRST: Self = Self(NonZeroU32::MIN);

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let clamp = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            file,
            start: clamp(range.start),
            end: clamp(range.end),
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holds(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The text before its accents were composed, if that changed it.
    pub as_typed: Option<Arc<str>>,
    /// The number of the text's first line: above 1 for a Markdown fence or a record of a batch.
    pub first_line: usize,
    /// In a table, the cells such as `1,234` that only their neighbours explain, in order.
    pub decimal_marks: Option<Arc<[DecimalMark]>>,
    /// What its reader had to assume. The user is told, but these are no warnings.
    pub notes: Vec<String>,
    pub milestones: Milestones,
}

/// Where a cell starts, and its decimal mark if its file settles that.
pub type DecimalMark = (u32, Option<u8>);

impl SourceFile {
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            as_typed: None,
            first_line: 1,
            decimal_marks: None,
            notes: Vec::new(),
            milestones: Milestones::default(),
        }
    }
}

/// Every text that a span may point into. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, file: SourceFile) -> FileId {
        let id = FileId(NonZeroU32::MIN.saturating_add(self.files.len() as u32));
        self.files.push(file);
        id
    }

    /// Gives an id a new text, so that a batch holds one record at a time.
    pub fn replace(&mut self, id: FileId, file: SourceFile) {
        self.files[id.index()] = file;
    }

    pub fn first(&self) -> Option<&SourceFile> {
        self.files.first()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        let ids = (0..).map(|index| FileId(NonZeroU32::MIN.saturating_add(index)));
        ids.zip(&self.files)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// What the readers of these texts had to assume, each once.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        let notes = self.files.iter().flat_map(|file| &file.notes);
        indexmap::IndexSet::<&str>::from_iter(notes.map(String::as_str)).into_iter()
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or("")
    }
}
