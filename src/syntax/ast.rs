//! Statements and expressions as they are written.

use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Param(Name<'a>, Expr<'a>),
    Let(Name<'a>, Expr<'a>),
    Function(Name<'a>, Vec<Name<'a>>, Expr<'a>),
    Import(String, Span),
    Assert {
        condition: Expr<'a>,
        message: Expr<'a>,
        clauses: Vec<Clause<'a>>,
    },
    Mode(Mode),
    /// The goal as the matrix has it, and each `min` or `max` as it is written.
    Goal(crate::matrix::Goal, Vec<Rank<Expr<'a>>>),
    Item(Items<'a>),
    Option(Options<'a>),
    Given(Selection<'a>),
    Forbid(Selection<'a>),
    Require(Expr<'a>, Vec<Clause<'a>>),
    Penalty(Expr<'a>, Vec<Clause<'a>>),
    Show(Mark<'a>),
    Picture(Lattice),
    Expect(Expect<'a>),
    /// A statement that could not be read, with the names that it may have declared.
    Broken(Vec<Name<'a>>),
}

/// How often a primary item with no bounds is covered. [`Spec`](crate::Spec) has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Exactly once.
    #[default]
    Exact,
    /// At least once.
    Repeat,
}

/// The shape of a board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lattice {
    /// Squares, or in space cubes.
    #[default]
    Square,
    /// `(r, c)` also touches `(r + 1, c - 1)`.
    Hex,
    /// `(r, c)` points up when `r + c` is even.
    Tri,
}

/// One `min` or `max` of a goal.
#[derive(Debug)]
pub struct Rank<E> {
    pub is_max: bool,
    /// `None` for the word `cost`.
    pub measure: Option<E>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Reference<'a> {
    pub name: Name<'a>,
    pub index: Vec<Expr<'a>>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Selection<'a> {
    pub references: Vec<Reference<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub struct Items<'a> {
    pub secondary: bool,
    pub selection: Selection<'a>,
    pub bounds: Bounds<Expr<'a>>,
}

#[derive(Debug)]
pub enum Bounds<E> {
    OfMode,
    Exactly(E),
    Between(Option<E>, Option<E>),
}

#[derive(Debug)]
pub struct Options<'a> {
    /// The keyword and the REF.
    pub head: Span,
    pub reference: Option<Reference<'a>>,
    pub clauses: Vec<Clause<'a>>,
    /// Whether it has no braces.
    pub is_switch: bool,
    pub entries: Vec<Entry<'a>>,
    pub cost: Option<Expr<'a>>,
    pub marks: Vec<Mark<'a>>,
}

#[derive(Debug)]
pub struct Entry<'a> {
    pub reference: Reference<'a>,
    pub usage: Usage<Expr<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub enum Usage<E> {
    Plain,
    Weight(E),
    Colour(E),
}

#[derive(Debug)]
pub struct Mark<'a> {
    /// Its `draw` or `show`.
    pub keyword: Span,
    pub value: Expr<'a>,
    pub position: Expr<'a>,
    pub style: Style,
    pub region: Option<Expr<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

/// How a mark is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    /// Small, in the corner of its cell.
    Note,
    /// A filled cell.
    Shade,
    /// Through the centres of its positions, in order.
    Line,
    /// As a plain one, and also a field of the record that its row makes.
    Field,
}

#[derive(Debug)]
pub struct Expect<'a> {
    pub claim: Claim<Expr<'a>, Selection<'a>>,
    /// There is a claim for each binding of these.
    pub clauses: Vec<Clause<'a>>,
    /// The params that it replaces.
    pub overrides: Vec<(Name<'a>, Expr<'a>)>,
}

#[derive(Debug)]
pub enum Claim<E, S> {
    Solvable,
    Unsolvable,
    Unique,
    Solutions(Comparison, E),
    DistinctSolutions(Comparison, E),
    Cost(Comparison, E),
    Always(S),
    Never(S),
    Covers(S),
}

#[derive(Debug)]
pub enum Clause<'a> {
    For(Pattern<'a>, Expr<'a>),
    Where(Expr<'a>),
    With(Name<'a>, Expr<'a>),
}

#[derive(Debug)]
pub enum Pattern<'a> {
    Name(Name<'a>),
    Parts(Vec<Pattern<'a>>, Span),
}

impl Pattern<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Name(Name { span, .. }) | Self::Parts(_, span) => *span,
        }
    }
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    None,
    Bool(bool),
    Number(&'a str),
    /// The string's value, and the span between its quotes.
    Text(String, Span),
    Name(&'a str),
    Tuple(Vec<Expr<'a>>),
    List(Vec<Expr<'a>>),
    /// Keys and values in turn.
    Map(Vec<Expr<'a>>),
    ListFor(Box<Expr<'a>>, Vec<Clause<'a>>),
    MapFor(Box<[Expr<'a>; 2]>, Vec<Clause<'a>>),
    If(Box<[Expr<'a>; 3]>),
    Not(Box<Expr<'a>>),
    Negate(Box<Expr<'a>>),
    Binary(Operator, Box<[Expr<'a>; 2]>),
    Call(Name<'a>, Vec<Expr<'a>>),
    Index(Box<Expr<'a>>, Vec<Expr<'a>>),
    Field(Box<Expr<'a>>, Name<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    In,
    NotIn,
    Through,
    Below,
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// Whether `a OP b` holds, given `a.cmp(b)`.
    #[inline]
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}
