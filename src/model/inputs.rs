//! What a caller may change about a spec.

use std::path::PathBuf;

use crate::control::Control;
use crate::eval::Value;
use crate::matrix::Goal;
use crate::source::{Access, Limits, SourceFile};

/// How often a primary item with no bounds is covered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Exact,
    Repeat,
}

/// What replaces a param's default.
#[derive(Clone, Debug)]
pub enum Argument {
    /// As in `-D NAME=TEXT`: read as the default's kind says.
    Text(String),
    /// As in `-D NAME=@FILE`. The file may lie anywhere.
    File(PathBuf),
    /// A text that has been read already, from standard input for one.
    Source(SourceFile),
    Value(Value),
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub argument: Argument,
}

/// How a param's text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Text,
    Grid,
    Expression,
}

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Of two with one name, the later counts.
    pub params: Vec<Param>,
    pub mode: Option<Mode>,
    pub goal: Option<Goal>,
    pub limits: Limits,
    pub access: Access,
    pub control: Control,
}
