//! A spec's statements with their names resolved.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::eval::{Clauses, Needs, Node, Scope};
use crate::matrix::Goal;
use crate::source::{Diagnostic, FileId, Sources, Span};
use crate::syntax::ast::{Bounds, Claim, Mode, Usage};

#[derive(Debug, Default)]
pub struct Program {
    pub sources: Sources,
    pub folders: Arc<FxHashMap<FileId, PathBuf>>,
    pub statements: Vec<Statement>,
    pub globals: Vec<Global>,
    /// The names of the spec's own file.
    pub scope: Scope,
    pub item_families: IndexSet<String>,
    pub option_families: IndexSet<String>,
    pub mode: Option<(Mode, Span)>,
    pub goal: Option<(Goal, Span)>,
    pub has_costs: bool,
    /// Whether a statement that may have added items or options could not be read.
    pub has_gaps: bool,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Global {
    pub name: String,
    pub is_param: bool,
    /// The statement that defines it.
    pub statement: usize,
    /// The statements that read it.
    pub readers: Vec<usize>,
}

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
    pub needs: Needs,
}

#[derive(Debug)]
pub enum Action {
    Define(usize, Node),
    Assert {
        condition: Node,
        message: Node,
        clauses: Clauses,
    },
    Items(Box<Items>),
    Options(Box<Options>),
    Given(Selection),
    Forbid(Selection),
    /// With the params that it replaces.
    Expect(Claim<Node, Selection>, Vec<(usize, Node)>),
}

#[derive(Debug)]
pub struct Reference {
    pub family: usize,
    pub index: Vec<Node>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Selection {
    pub references: Vec<Reference>,
    pub clauses: Clauses,
}

#[derive(Debug)]
pub struct Items {
    pub selection: Selection,
    pub secondary: bool,
    pub bounds: Bounds<Node>,
}

#[derive(Debug)]
pub struct Options {
    pub head: Span,
    pub reference: Reference,
    pub clauses: Clauses,
    pub entries: Vec<Entry>,
    pub cost: Option<Node>,
    pub marks: Vec<Mark>,
}

#[derive(Debug)]
pub struct Entry {
    pub reference: Reference,
    pub usage: Usage<Node>,
    pub clauses: Clauses,
}

#[derive(Debug)]
pub struct Mark {
    pub value: Node,
    pub position: Node,
    pub region: Option<Node>,
    pub clauses: Clauses,
}

pub fn find_param(globals: &[Global], name: &str) -> Result<usize, Diagnostic> {
    let is_named = |global: &Global| global.name == name;
    globals
        .iter()
        .position(|global| global.is_param && is_named(global))
        .ok_or_else(|| {
            let params = Vec::from_iter(
                globals
                    .iter()
                    .filter(|global| global.is_param)
                    .map(|global| global.name.as_str()),
            );
            let help = match crate::source::closest(name, &params) {
                _ if globals.iter().any(is_named) => format!(
                    "`{name}` is a `let`; declare it with `param` so that it can be replaced"
                ),
                Some(meant) => format!("did you mean `{meant}`?"),
                None if params.is_empty() => {
                    format!("the spec has none; declare one with `param {name} = ...`")
                }
                None => format!("the params are {}", params.join(", ")),
            };
            Diagnostic::error("unknown-param", format!("there is no param `{name}`")).help(help)
        })
}
