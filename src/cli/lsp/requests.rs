//! The requests that the server answers.

use std::sync::Arc;

use coverc::{Outline, Position};
use gen_lsp_types::{TextDocumentPositionParams, Uri};
use lsp_server::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Revision;
use super::editor::Editor;
use super::transport::{Refusal, Reply};

/// The result of `initialize`.
pub fn capabilities() -> Value {
    const WHOLE_TEXTS: u32 = 1;
    json!({
        "serverInfo": { "name": "coverc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXTS, "save": true },
            "hoverProvider": true,
            "completionProvider": {},
            "signatureHelpProvider": { "triggerCharacters": ["("], "retriggerCharacters": [","] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        },
    })
}

/// The specs as they were when a request came.
pub struct Session {
    pub editor: Arc<Editor>,
    pub specs: Vec<Arc<Revision>>,
}

/// A position in an open spec.
pub struct Point<'a> {
    pub revision: &'a Revision,
    pub outline: &'a Outline,
    pub at: Position,
}

impl Session {
    pub fn answer(&self, method: &str, params: Value) -> Reply {
        match method {
            "textDocument/hover" => self.at_point(&params, Self::hover),
            "textDocument/completion" => self.at_point(&params, Self::completions),
            "textDocument/signatureHelp" => self.at_point(&params, Self::signature),
            "textDocument/definition" => self.at_point(&params, Self::definitions),
            "textDocument/documentHighlight" => self.at_point(&params, Self::highlights),
            "textDocument/prepareRename" => self.at_point(&params, Self::prepare_rename),
            "textDocument/references" => {
                let with_definitions = params["context"]["includeDeclaration"] != false;
                self.at_point(&params, |_, point| self.references(point, with_definitions))
            }
            "textDocument/rename" => {
                let name: String = read(&params["newName"])?;
                self.at_point(&params, |_, point| self.rename(point, &name))
            }
            "textDocument/documentSymbol" => self.on_spec(&params, Self::symbols),
            "textDocument/formatting" => self.on_spec(&params, Self::format),
            "textDocument/codeAction" => {
                let uri = read(&params["textDocument"]["uri"])?;
                Ok(json!(self.fixes(&uri, read(&params["range"])?)))
            }
            _ => {
                let message = format!("there is no method `{method}`");
                Err(Refusal(ErrorCode::MethodNotFound, message))
            }
        }
    }

    pub fn spec(&self, uri: &Uri) -> Option<&Revision> {
        let spec = self.specs.iter().find(|spec| spec.buffer.uri == *uri);
        spec.map(Arc::as_ref)
    }

    /// There is nothing to say about a text that is not an open spec.
    fn on_spec<'a, T: Serialize>(
        &'a self,
        params: &Value,
        answer: impl FnOnce(&'a Self, &'a Revision) -> Reply<T>,
    ) -> Reply {
        match self.spec(&read(&params["textDocument"]["uri"])?) {
            Some(revision) => Ok(json!(answer(self, revision)?)),
            None => Ok(Value::Null),
        }
    }

    fn at_point<T: Serialize>(
        &self,
        params: &Value,
        answer: impl FnOnce(&Self, &Point) -> Reply<T>,
    ) -> Reply {
        let TextDocumentPositionParams { position, .. } = read(params)?;
        self.on_spec(params, |_, revision| {
            let margin = revision.buffer.margin(position.line);
            let point = Point {
                revision,
                outline: revision.outline()?,
                at: Position {
                    line: position.line as usize,
                    column: position.character.saturating_sub(margin) as usize,
                },
            };
            answer(self, &point)
        })
    }
}

fn read<T: DeserializeOwned>(params: &Value) -> Reply<T> {
    T::deserialize(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}
