//! What a caller may change about a spec.

use std::path::PathBuf;

use crate::control::Control;
use crate::matrix::Goal;
use crate::model::Mode;
use crate::source::{Access, Encoding, Limits};
use crate::value::Value;

/// What replaces a param's default.
#[derive(Clone, Debug)]
pub enum Argument {
    /// As in `-D NAME=TEXT`: read as the default's kind says.
    Text(String),
    /// As in `-D NAME=@FILE`. The file may lie anywhere.
    File(PathBuf),
    /// Taken as it is, unless the default is a grid.
    Value(Value),
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub argument: Argument,
}

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Of two with one name, the later counts.
    pub params: Vec<Param>,
    pub mode: Option<Mode>,
    pub goal: Option<Goal>,
    pub limits: Limits,
    pub access: Access,
    pub encoding: Encoding,
    pub control: Control,
    /// Whether to note what each name stands for, for an editor.
    pub keeps_mentions: bool,
    /// Read after the last statement, as one more definition.
    pub expression: Option<String>,
}
