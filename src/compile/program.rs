//! A spec's statements with their names resolved.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::eval::{Clauses, Needs, Node, Reference, Scope};
use crate::matrix::Goal;
use crate::source::{Diagnostic, FileId, Sources, Span};
use crate::syntax::ast::{Bounds, Claim, Lattice, Mode, Rank, Style, Usage};

#[derive(Debug, Default)]
pub struct Program {
    pub sources: Sources,
    pub folders: Arc<FxHashMap<FileId, PathBuf>>,
    pub statements: Vec<Statement>,
    /// Claims and `show` marks run only once the model is made.
    pub claims: Vec<(Expect, Needs, Span)>,
    pub shows: Vec<(Mark, Needs)>,
    pub globals: Vec<Global>,
    pub params: Params,
    /// The names of the spec's own file.
    pub scope: Scope,
    pub item_families: IndexSet<String>,
    pub option_families: IndexSet<String>,
    pub mode: Option<(Mode, Span)>,
    pub goal: Option<(Goal, Span)>,
    pub picture: Option<(Lattice, Span)>,
    /// Whether `min cost` is among the ranks of the goal.
    pub minimises_cost: bool,
    /// The first cost of an option, and the heads of the `option` statements with none.
    pub priced: Option<Span>,
    pub unpriced: Vec<Span>,
    /// The first `require`, `penalty`, switch or goal beyond one `cost`, and what to call it.
    pub first_rule: Option<(Span, &'static str)>,
    pub first_penalty: Option<Span>,
    /// For each option family that expressions or wildcards name, its last statement.
    pub completes: FxHashMap<usize, usize>,
    pub gaps: Gaps,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// What the statements that could not be read may have done to the matrix.
#[derive(Debug, Default)]
pub struct Gaps {
    /// Whether any may have changed it.
    pub exist: bool,
    /// The families that they may have added to.
    pub names: FxHashSet<String>,
    /// Whether one is an `item` statement, whose list of families may have broken off.
    pub have_items: bool,
    /// Whether one may have changed every family, as `mode` does.
    pub are_everywhere: bool,
}

impl Gaps {
    pub fn may_hide(&self, family: &str) -> bool {
        self.are_everywhere || self.names.contains(family)
    }
}

impl Program {
    pub fn find_param(&self, name: &str) -> Result<usize, Diagnostic> {
        find_param(&self.params, &self.globals, name)
    }

    /// Whether an option may go without a cost, and then costs 0.
    pub fn is_free_by_default(&self, mode: Mode) -> bool {
        self.first_penalty.is_some() && mode == Mode::Exact
    }

    /// Whether some code can run only once there are options.
    pub fn needs_options(&self, needs: &Needs) -> bool {
        let is_late = |&global: &usize| self.statements[self.globals[global].statement].is_late;
        !needs.families.is_empty() || needs.globals.iter().any(is_late)
    }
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
    /// Whether it names options, itself or through a global, and so must wait for them.
    pub is_late: bool,
}

impl Statement {
    /// Whether it runs as a part of making the matrix.
    pub fn shapes_matrix(&self) -> bool {
        match self.action {
            Action::Define(..) | Action::Assert { .. } => self.is_late,
            Action::Given(_) | Action::Forbid(_) => false,
            _ => true,
        }
    }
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
    Require(Node, Clauses),
    Penalty(Node, Clauses),
    /// A goal that is more than one `cost`.
    Goal(Vec<Rank<Node>>),
}

#[derive(Debug)]
pub struct Expect {
    pub claim: Claim<Node, Selection>,
    pub clauses: Clauses,
    /// The params that it replaces.
    pub overrides: Vec<(usize, Node)>,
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
    pub is_switch: bool,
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
    pub style: Style,
    pub region: Option<Node>,
    pub clauses: Clauses,
}

/// The global of each param, by name.
pub type Params = IndexMap<String, usize, FxBuildHasher>;

pub fn find_param(params: &Params, globals: &[Global], name: &str) -> Result<usize, Diagnostic> {
    params.get(name).copied().ok_or_else(|| {
        let names = Vec::from_iter(params.keys().map(String::as_str));
        let is_let = globals.iter().any(|global| global.name == name);
        let meant = crate::source::closest(name, &names)
            .filter(|_| !is_let)
            .copied();
        let help = match meant {
            _ if is_let => {
                format!("`{name}` is a `let`; declare it with `param` so that it can be replaced")
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None if names.is_empty() => {
                format!("the spec has none; declare one with `param {name} = ...`")
            }
            None => format!("the params are {}", names.join(", ")),
        };
        Diagnostic::error("unknown-param", format!("there is no param `{name}`"))
            .slip(name, meant)
            .help(help)
    })
}
