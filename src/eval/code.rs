//! Expressions with their names resolved, ready to run.

use std::sync::Arc;

use super::builtins::Builtin;
use super::quantifiers::Quantifier;
use crate::source::Span;
use crate::syntax::ast::Operator;
use crate::value::Value;

#[derive(Clone, Debug)]
pub struct Node {
    pub(super) op: Op,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Op {
    Constant(Value),
    Global(usize),
    Local(usize),
    /// Computed on first use, and kept until the local `after` (or else any global) changes.
    Kept {
        cache: usize,
        after: Option<usize>,
        inner: Arc<Node>,
    },
    Tuple(Vec<Node>),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
    ListFor(Box<Node>, Clauses),
    MapFor(Box<[Node; 2]>, Clauses),
    /// `group` of a comprehension of pairs, with no list between them.
    GroupFor(Box<[Node; 2]>, Clauses),
    If(Box<[Node; 3]>),
    Not(Box<Node>),
    Negate(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    Builtin(&'static Builtin, Vec<Node>),
    /// `any`, `all` or `count` of a comprehension or a REF, around the call that it stands for.
    Quantified(Quantifier, Box<Node>),
    Call(Arc<Function>, Vec<Node>),
    Index(Box<[Node; 2]>),
    /// Options of a family, with the number of this REF among those in expressions.
    Options(Box<Reference>, u32),
}

/// A family of items or of options, with an index.
#[derive(Clone, Debug)]
pub struct Reference {
    pub family: usize,
    pub index: Vec<Node>,
    pub has_wildcard: bool,
    pub span: Span,
}

impl Node {
    /// The built-in function that this expression is a call of.
    pub fn outermost_call(&self) -> Option<(&'static str, &[Node])> {
        match &self.op {
            Op::Builtin(builtin, arguments) => Some((builtin.name, arguments)),
            Op::Quantified(_, call) => call.outermost_call(),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Function {
    pub(super) name: String,
    pub(super) parameters: Vec<String>,
    pub(super) body: Node,
    pub(super) needs: Needs,
}

/// What running some code takes.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The globals that it reads, through functions too.
    pub globals: Vec<usize>,
    /// The option families that it looks through, likewise.
    pub families: Vec<usize>,
    /// How many locals it binds at once.
    pub locals: usize,
    pub loads_files: bool,
    /// Whether it uses something that could not be resolved, and so must not run.
    pub is_broken: bool,
    /// How many operations lie within one another.
    pub depth: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub(super) steps: Vec<Clause>,
    /// The names that the clauses leave in sight, with their locals.
    pub variables: Vec<(String, usize)>,
}

#[derive(Clone, Debug)]
pub(super) enum Clause {
    For(Pattern, Node),
    With(Pattern, Node),
    Where(Node),
    /// A later `where`, tried as soon as its variables are bound. If it fails to run here, it is
    /// left to its own place, where earlier conditions may guard it.
    Shortcut(Node),
}

#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Ignore,
    Name(String, usize),
    Parts(Vec<Pattern>, Span),
}
