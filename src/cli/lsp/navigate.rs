//! Definitions, references and the list of a spec's names.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use coverc::{Settings, Symbol, SymbolKind};
use gen_lsp_types::{DocumentHighlight, DocumentHighlightKind, Location, SymbolKind as Icon};
use ignore::WalkBuilder;
use serde_json::{Value, json};

use super::Revision;
use super::requests::{Point, Session};
use super::revision::TIME_LIMIT;
use super::transport::{self, Reply};
use crate::cli::discover::is_cover;

/// How long the workspace is searched for specs. It may be a whole home folder.
const LONGEST_WALK: Duration = Duration::from_secs(3);

impl Session {
    pub fn definitions(&self, point: &Point) -> Reply<Vec<Location>> {
        let symbol = point.outline.symbol_at(point.at);
        let places = symbol.iter().flat_map(|symbol| &symbol.definitions);
        Ok(places.map(|place| self.editor.location(place)).collect())
    }

    pub fn references(&self, point: &Point, with_definitions: bool) -> Reply<Vec<Location>> {
        let settings = Settings::new().overall_timeout(TIME_LIMIT);
        let uses = (point.outline).uses(point.at, &self.possible_importers(point), &settings)?;
        let wanted = (uses.iter()).filter(|found| with_definitions || !found.is_definition);
        Ok(wanted.map(|it| self.editor.location(&it.place)).collect())
    }

    pub fn highlights(&self, point: &Point) -> Reply<Vec<DocumentHighlight>> {
        let settings = Settings::new().overall_timeout(TIME_LIMIT);
        let uses = point.outline.uses(point.at, &[], &settings)?;
        let highlights = uses.iter().filter_map(|found| {
            let Location { uri, range } = self.editor.location(&found.place);
            let kind = Some(match found.is_definition {
                true => DocumentHighlightKind::Write,
                false => DocumentHighlightKind::Read,
            });
            (uri == point.revision.buffer.uri).then_some(DocumentHighlight { range, kind })
        });
        Ok(highlights.collect())
    }

    pub fn symbols(&self, revision: &Revision) -> Reply<Vec<Value>> {
        let entry = |symbol: &Symbol| {
            let kind = match symbol.kind {
                SymbolKind::Param => Icon::Property,
                SymbolKind::Function => Icon::Function,
                SymbolKind::Items => Icon::Struct,
                SymbolKind::Options => Icon::Class,
                _ => Icon::Constant,
            };
            let (name, location) = (&symbol.name, self.editor.location(&symbol.place));
            match self.editor.nests_symbols {
                true => json!({
                    "name": name,
                    "kind": kind,
                    "range": self.editor.range(&symbol.statement),
                    "selectionRange": location.range,
                }),
                false => json!({ "name": name, "kind": kind, "location": location }),
            }
        };
        Ok(revision.outline()?.symbols().iter().map(entry).collect())
    }

    /// For a `let`, the specs that are open, in the workspace, or beside its file.
    pub fn possible_importers(&self, point: &Point) -> Vec<PathBuf> {
        let is_let = |it: &Symbol| matches!(it.kind, SymbolKind::Constant | SymbolKind::Function);
        let Some(symbol) = point.outline.symbol_at(point.at).filter(is_let) else {
            return Vec::new();
        };
        let places = symbol.definitions.iter().chain([&symbol.place]);
        let beside = places.filter_map(|place| Some((place.file.parent()?, Some(1))));
        let folders = self.editor.folders.iter().map(|it| (it.as_path(), None));
        let walk = |(folder, depth)| WalkBuilder::new(folder).max_depth(depth).build();
        let mut paths = Vec::from_iter(self.specs.iter().map(|it| it.buffer.path.clone()));
        let started = Instant::now();
        for entry in beside.chain(folders).flat_map(walk).flatten() {
            if started.elapsed() > LONGEST_WALK {
                const WARNING: u32 = 2;
                let message = "coverc: the workspace is too large to search in full for imports";
                let warning = json!({ "type": WARNING, "message": message });
                transport::notify("window/showMessage", warning);
                break;
            }
            let path = entry.into_path();
            if is_cover(&path) && path.is_file() {
                paths.push(path);
            }
        }
        paths
    }
}
