//! Compiling one spec for many values of one param.

use super::{Failure, Inputs, Model, ParamKind, Spec};
use crate::source::SourceFile;

/// One for each thread. A clone shares the matrix that has been compiled so far.
#[derive(Clone, Debug)]
pub struct Rebinder {}

impl Rebinder {
    /// Fails on any mistake that does not depend on the param.
    pub fn new(_spec: &Spec, _inputs: &Inputs, _param: &str) -> Result<Self, Failure> {
        todo!()
    }

    pub fn kind(&self) -> ParamKind {
        todo!()
    }

    /// Runs again only the statements whose values change. The matrix stays the same `Arc` unless
    /// an `item` or `option` statement is among them. A failure does no harm to later records.
    pub fn bind(&mut self, _record: SourceFile) -> Result<&Model, Failure> {
        todo!()
    }
}
