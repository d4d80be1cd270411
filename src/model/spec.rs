//! A parsed spec, ready to be compiled with any params.

use std::path::Path;

use super::{Inputs, Model};
use crate::source::{Diagnostic, SourceFile, Sources};

/// Why there is no model. A diagnostic whose `stop` is set means that the run was cut short.
#[derive(Clone, Debug)]
pub struct Failure {
    pub sources: Sources,
    /// Never empty.
    pub diagnostics: Vec<Diagnostic>,
}

/// Cheap to clone. Mistakes in the text are reported by `compile`, with those that it finds.
#[derive(Clone, Debug)]
pub struct Spec {}

impl Spec {
    /// Paths in the text are relative to `folder`. Uses the limits and access of `inputs`.
    pub fn parse(_file: SourceFile, _folder: &Path, _inputs: &Inputs) -> Self {
        todo!()
    }

    pub fn open(_path: &Path, _inputs: &Inputs) -> Result<Self, Failure> {
        todo!()
    }

    pub fn has_param(&self, _name: &str) -> bool {
        todo!()
    }

    pub fn compile(&self, _inputs: &Inputs) -> Result<Model, Failure> {
        todo!()
    }
}
