//! A spec in the standard layout.

use super::spec::Origin;
use super::{Error, Spec};
use crate::compile::{Failure, on_deep_stack};
use crate::source::{Diagnostic, Form, SourceFile, Sources, normalise};
use crate::syntax;

/// What a spec's file should hold once it is formatted.
///
/// ```
/// use coverc::{MemoryFiles, Spec};
///
/// let files = MemoryFiles::new().file("old.cover", b"item a,b # caf\xE9\r\n");
/// let formatted = Spec::from_path("old.cover").files(files).format_file()?;
/// assert!(formatted.is_changed());
/// assert_eq!(formatted.bytes(), b"item a, b  # caf\xE9\r\n");
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formatted {
    bytes: Vec<u8>,
    is_changed: bool,
}

impl Formatted {
    /// The new content, in the file's own encoding.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether that differs from what the file holds.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }
}

impl Spec {
    /// Its text in the standard layout, or the mistakes in its syntax.
    ///
    /// Only white space changes. The kind of line end stays, as does a byte order mark. Nothing is
    /// evaluated, and no other file is read.
    ///
    /// ```
    /// let spec = coverc::Spec::from_text("item a,b # both\noption{a,b}");
    /// assert_eq!(spec.format()?, "item a, b  # both\noption { a, b }\n");
    /// # Ok::<(), coverc::Error>(())
    /// ```
    pub fn format(&self) -> Result<String, Error> {
        let (text, form) = self.lay_out(&self.saved()?)?;
        Ok(form.dress(&text))
    }

    /// The same as the bytes to save. It writes nothing: a [`Draft`](crate::Draft) does that safely.
    pub fn format_file(&self) -> Result<Formatted, Error> {
        let saved = self.saved()?;
        let (text, form) = self.lay_out(&saved)?;
        let bytes = form.encode(&form.dress(&text));
        let read_back = self.inputs.encoding.decode_to_edit(&self.name(), &bytes);
        if !read_back.is_ok_and(|(read_back, _)| read_back == text) {
            let message = format!("{} cannot be written back in its encoding", self.name());
            return Err(Error::new("encoding", message).with_help("save it as UTF-8"));
        }
        let is_changed = bytes != saved;
        Ok(Formatted { bytes, is_changed })
    }

    fn saved(&self) -> Result<Vec<u8>, Error> {
        let limit = self.inputs.limits.source_bytes;
        match &self.origin {
            _ if self.matrix.is_some() => {
                let message = format!("{} is a plain matrix, which has no layout", self.name());
                Err(Diagnostic::error("not-a-spec", message))
            }
            Origin::Text(text) => Ok(text.clone().into()),
            Origin::Path(path) => self.inputs.access.read_named(path, limit),
        }
        .map_err(Error::of)
    }

    fn lay_out(&self, saved: &[u8]) -> Result<(String, Form), Error> {
        let name = self.name();
        let decoded = self.inputs.encoding.decode_to_edit(&name, saved);
        let (typed, form) = decoded.map_err(Error::of)?;
        let mut sources = Sources::default();
        let file = sources.add(SourceFile::new(name, &*normalise(&typed)));
        match on_deep_stack(|| syntax::format(file, &typed)) {
            Ok(text) => Ok((text, form)),
            Err(diagnostics) => Err(Error::of(Failure {
                sources,
                diagnostics,
            })),
        }
    }
}
