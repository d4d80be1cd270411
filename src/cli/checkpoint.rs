//! `--checkpoint`: the library's checkpoint file, with word of how saving goes.

use std::path::{Path, PathBuf};

use coverc::{Checkpoint, Error, Stop};

use super::{files, terminal};

pub struct CheckpointFile {
    path: PathBuf,
    /// Whether the file holds the latest progress. `None` until it has held any.
    is_current: Option<bool>,
}

impl CheckpointFile {
    pub fn new(path: &Path) -> Result<Self, Error> {
        files::note_output("--checkpoint", path)?;
        Ok(Self {
            path: path.into(),
            is_current: None,
        })
    }

    /// Says how to go on, if the count was stopped.
    pub fn close(self, stop: Option<Stop>) {
        if stop.is_some() && self.is_current == Some(true) {
            let name = terminal::printable(&self.path);
            terminal::print(&format!(
                "Progress is saved in {name}; the same command goes on from there.\n"
            ));
        }
    }
}

impl Checkpoint for CheckpointFile {
    fn name(&self) -> String {
        self.path.name()
    }

    fn load(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let content = self.path.load()?;
        self.is_current = content.as_ref().map(|_| true);
        Ok(content)
    }

    fn save(&mut self, content: &[u8]) -> Result<(), Error> {
        files::spare_inputs()?;
        let saved = self.path.save(content);
        if let (Err(error), Some(true)) = (&saved, self.is_current) {
            let warning = error.clone().into_warning();
            terminal::report(
                &warning.with_note("the count goes on, and the last good checkpoint stays"),
            );
        }
        self.is_current = Some(saved.is_ok());
        saved
    }
}
