//! What the editor has open and can show, and places as it names them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use coverc::{Disk, FileSystem, Place};
use gen_lsp_types::{Location, MarkupKind, Position, Range, TextDocumentItem, Uri};
use serde_json::Value;

use super::buffer::Buffer;
use super::uri;
use crate::cli::lock;

pub struct Editor {
    /// The folders of its workspace.
    pub folders: Vec<PathBuf>,
    pub hover_markup: MarkupKind,
    pub nests_symbols: bool,
    buffers: Mutex<Vec<Arc<Buffer>>>,
}

impl Editor {
    /// Takes only what it needs from `initialize`, whose other parts clients spell in many ways.
    pub fn new(params: &Value) -> Self {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = (folders.map(|folder| &folder["uri"])).chain([&params["rootUri"]]);
        let mut folders = Vec::from_iter(uris.filter_map(|it| uri::to_path(it.as_str()?)));
        folders.dedup();
        let can = &params["capabilities"]["textDocument"];
        let mut formats = can["hover"]["contentFormat"]
            .as_array()
            .into_iter()
            .flatten();
        Self {
            folders,
            hover_markup: match formats.any(|format| format == "markdown") {
                true => MarkupKind::Markdown,
                false => MarkupKind::PlainText,
            },
            nests_symbols: can["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            buffers: Mutex::default(),
        }
    }

    /// A text with no file is taken to lie in the workspace, where its paths then start.
    pub fn new_buffer(&self, item: TextDocumentItem) -> Buffer {
        let path = uri::to_path(item.uri.as_ref()).unwrap_or_else(|| {
            let here = std::env::current_dir().unwrap_or_default();
            let name = item.uri.as_ref().replace(['/', '\\', ':'], "_");
            self.folders.first().unwrap_or(&here).join(name)
        });
        Buffer {
            uri: item.uri,
            real_path: real_path(&path),
            path,
            version: item.version,
            text: item.text.into(),
        }
    }

    /// Takes the place of any buffer with its URI.
    pub fn keep(&self, buffer: Buffer) -> Arc<Buffer> {
        let buffer = Arc::new(buffer);
        let mut buffers = lock(&self.buffers);
        buffers.retain(|other| other.uri != buffer.uri);
        buffers.push(buffer.clone());
        buffer
    }

    pub fn close(&self, uri: &Uri) {
        lock(&self.buffers).retain(|buffer| buffer.uri != *uri);
    }

    pub fn find(&self, test: impl Fn(&Buffer) -> bool) -> Option<Arc<Buffer>> {
        lock(&self.buffers).iter().find(|it| test(it)).cloned()
    }

    /// The buffer of a file, however its path is spelled.
    pub fn buffer_at(&self, path: &Path) -> Option<Arc<Buffer>> {
        self.find(|buffer| buffer.path == path).or_else(|| {
            let real = real_path(path);
            self.find(|buffer| buffer.real_path == real)
        })
    }

    /// An open file keeps the URI that the editor gave it.
    pub fn location(&self, place: &Place) -> Location {
        let buffer = self.buffer_at(&place.file);
        let [start, end] = [place.start, place.end].map(|at| {
            let line = at.line as u32;
            let margin = buffer.as_ref().map_or(0, |buffer| buffer.margin(line));
            Position::new(line, at.column as u32 + margin)
        });
        let closed = || uri::from_path(&place.file).into();
        Location {
            uri: buffer.map_or_else(closed, |buffer| buffer.uri.clone()),
            range: Range { start, end },
        }
    }

    pub fn range(&self, place: &Place) -> Range {
        self.location(place).range
    }
}

/// The path with its links followed, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    Disk.real_path(path)
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => real_path(folder).join(name),
            (Some(folder), None) => real_path(folder).parent().unwrap_or(folder).into(),
            (None, _) => path.into(),
        })
}
