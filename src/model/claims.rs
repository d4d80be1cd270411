//! `expect` statements, made ready to be judged.

use std::cmp::Ordering;

use super::{Failure, Model};
use crate::control::Control;
use crate::eval::{Number, Value};
use crate::matrix::OptionId;
use crate::source::Span;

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
    pub fn holds(self, order: Ordering) -> bool {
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

#[derive(Clone, Debug)]
pub struct Claim {
    /// The whole statement.
    pub span: Span,
    /// The statement on one line, without `expect`.
    pub text: String,
    /// Its place among the spec's statements.
    statement: usize,
}

/// What a claim asks. The lists are in order of mention, without repeats, and may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Solvable,
    Unsolvable,
    Unique,
    Solutions(Comparison, Number),
    /// To be compared with `Model::cost` of the optimum. The goal is a cost goal.
    Cost(Comparison, Number),
    Always(Vec<OptionId>),
    Never(Vec<OptionId>),
    Covers(Vec<OptionId>),
}

/// A claim with the model that it is about.
#[derive(Clone, Debug)]
pub struct Case {
    pub model: Model,
    pub test: Test,
    /// The params that `with` replaced. If there are none, the model is the spec's own.
    pub overrides: Vec<(String, Value)>,
}

impl Model {
    pub fn claims(&self) -> Vec<Claim> {
        todo!()
    }

    /// Evaluates one of this model's claims, compiling again what its `with` changes.
    pub fn case(&self, _claim: &Claim, _control: &Control) -> Result<Case, Failure> {
        todo!()
    }
}
