//! What the page asks.

use std::collections::{BTreeMap, HashSet};

use coverc::{Error, MemoryFiles, Spec};
use serde::Deserialize;

use crate::worker;

#[derive(Deserialize)]
pub struct Request {
    pub question: Question,
    text: String,
    params: BTreeMap<String, Argument>,
    paths: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Question {
    /// The text of one of the files.
    Open {
        path: String,
    },
    Params,
    Format,
    Lint,
    Solve,
    /// Solutions other than these, each of which is the positions of its options.
    More {
        known: HashSet<Vec<usize>>,
    },
    Count,
    Check,
    Explain,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Argument {
    Text(String),
    File(String),
}

impl Request {
    /// The text alone, for questions about its syntax.
    pub fn source(&self) -> Spec {
        Spec::from_text(&self.text)
    }

    pub fn files(&self) -> MemoryFiles {
        let parts = self.paths.iter().zip(1..);
        parts.fold(MemoryFiles::new(), |files, (path, part)| {
            files.file(path, worker::part(part))
        })
    }

    /// The spec with its files and params.
    pub fn spec(&self) -> Result<Spec, Error> {
        let mut spec = self.source().files(self.files());
        // The page keeps the value of a param that an edit has taken away, in case it comes back.
        for param in spec.params()? {
            spec = match self.params.get(param.name()) {
                Some(Argument::Text(text)) => spec.param(param.name(), text),
                Some(Argument::File(path)) => spec.param_file(param.name(), path),
                None => spec,
            };
        }
        Ok(spec)
    }
}
