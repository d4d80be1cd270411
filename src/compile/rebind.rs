//! Compiling one spec for many values of one param.

use super::build::{Build, Setting};
use super::spec::on_deep_stack;
use super::{Failure, Inputs, Spec};
use crate::data::RecordKind;
use crate::model::Model;
use crate::source::{FileId, SourceFile};

/// One for each thread, which binds inside `on_deep_stack`. A clone shares the matrix so far.
#[derive(Clone, Debug)]
pub struct Rebinder {
    build: Build,
    param: usize,
    pub kind: RecordKind,
    /// Holds each record in turn.
    file: FileId,
}

impl Rebinder {
    /// Fails on any mistake that does not depend on the param.
    pub fn new(spec: &Spec, inputs: &Inputs, name: &str) -> Result<Self, Failure> {
        on_deep_stack(|| {
            let mut build = Build::new(spec, inputs)?;
            let param = spec.program.find_param(name);
            if let Ok(param) = param {
                build.with_state(|state, _| state.set(param, Setting::Awaited));
            }
            build.update()?;
            let param = param?;
            let kind = build
                .with_state(|state, _| state.kind_of(param))
                .map_err(|error| build.fail(error))?;
            let file = build.model.sources.add(SourceFile::new("", ""));
            Ok(Self {
                build,
                param,
                kind,
                file,
            })
        })
    }

    /// The names of all the options' loop variables, for when no record has shown which are plain.
    pub fn var_names(&self) -> Vec<String> {
        let statements = self
            .build
            .model
            .state
            .iter()
            .flat_map(|state| &state.program.statements);
        let variables = statements.flat_map(|statement| match &statement.action {
            super::program::Action::Options(options) => &options.clauses.variables[..],
            _ => &[],
        });
        indexmap::IndexSet::<_>::from_iter(variables.map(|(name, _)| name.clone()))
            .into_iter()
            .collect()
    }

    /// Runs again only the statements whose values change. The matrix stays the same `Arc` unless
    /// an `item` or `option` statement is among them. A failure does no harm to later records.
    pub fn bind(&mut self, record: SourceFile) -> Result<&Model, Failure> {
        self.build.model.sources.replace(self.file, record);
        let read = self.build.with_state(|state, _| {
            state.machine.begin_compile();
            let value = state.read_text(self.param, self.kind, self.file)?;
            state.set(self.param, Setting::Set(value));
            Ok(())
        });
        read.map_err(|error| self.build.fail(error))?;
        self.build.update()?;
        Ok(&self.build.model)
    }
}
