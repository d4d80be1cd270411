//! A parsed spec, ready to be compiled with any params.

use std::path::Path;
use std::sync::Arc;

use super::build::Build;
use super::program::Program;
use super::{Inputs, declare};
use crate::control::Stop;
use crate::eval::Scope;
use crate::model::Model;
use crate::source::{Access, Diagnostic, SourceFile, Sources};

/// Enough for the deepest expression that the limits allow, even unoptimised.
const STACK_BYTES: usize = 64 << 20;

/// Why there is no model. A diagnostic whose `stop` is set means that the run was cut short.
#[derive(Clone, Debug)]
pub struct Failure {
    pub sources: Sources,
    /// Never empty.
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn new(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self {
            sources: sources.clone(),
            diagnostics: vec![diagnostic],
        }
    }

    /// Why the work was stopped, if it was.
    pub fn stop(&self) -> Option<Stop> {
        self.diagnostics.iter().find_map(|error| error.stop)
    }
}

/// For a diagnostic with no label.
impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(diagnostic, &Sources::default())
    }
}

/// Cheap to clone. Mistakes in the text are reported by `compile`, with those that it finds.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(super) program: Arc<Program>,
    pub(super) access: Access,
}

impl Spec {
    /// Paths in the text are relative to `folder`. Uses the limits and access of `inputs`.
    pub fn parse(file: SourceFile, folder: &Path, inputs: &Inputs) -> Self {
        Self::read(file, folder, None, inputs)
    }

    pub fn open(path: &Path, inputs: &Inputs) -> Result<Self, Failure> {
        let file = inputs.encoding.decode(
            &path.to_string_lossy(),
            &inputs.access.read_named(path, inputs.limits.source_bytes)?,
        )?;
        Ok(Self::read(
            file,
            path.parent().unwrap_or(Path::new("")),
            Some(path),
            inputs,
        ))
    }

    fn read(file: SourceFile, folder: &Path, path: Option<&Path>, inputs: &Inputs) -> Self {
        let mut inputs = inputs.clone();
        inputs.access.allow(folder);
        let program = on_deep_stack(|| declare::declare(file, folder, path, &inputs)).into();
        Self {
            program,
            access: inputs.access,
        }
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.require_param(name).is_ok()
    }

    pub fn require_param(&self, name: &str) -> Result<(), Diagnostic> {
        self.program.find_param(name).map(drop)
    }

    /// Its own text and those of its imports.
    pub fn sources(&self) -> &Sources {
        &self.program.sources
    }

    pub fn scope(&self) -> &Scope {
        &self.program.scope
    }

    /// The mistakes that show before anything is run.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.program.errors
    }

    /// Whether the text has mistakes that no param can mend.
    pub fn is_broken(&self) -> bool {
        !self.program.errors.is_empty()
    }

    pub fn compile(&self, inputs: &Inputs) -> Result<Model, Failure> {
        on_deep_stack(|| {
            let mut build = Build::new(self, inputs)?;
            build.update()?;
            Ok(build.model)
        })
    }
}

/// Runs `work` where the caller's own stack size does not matter.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// The same, for code of a known depth. Most has room where it is, which saves making a stack.
pub(super) fn on_stack_for<T: Send>(depth: usize, work: impl FnOnce() -> T + Send) -> T {
    /// Levels of evaluation that take as much as a walk through the deepest value.
    const SPARE_LEVELS: usize = 32;
    let needed = STACK_BYTES / 2 / crate::syntax::MAX_DEPTH * (depth + SPARE_LEVELS);
    stacker::maybe_grow(needed, STACK_BYTES, work)
}
