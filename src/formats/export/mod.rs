//! Writes a model's matrix for other tools.

mod cnf;
mod dlx;
mod json;
mod lp;
pub mod opb;

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::matrix::{Goal, ItemId, Lists, OptionId, Problem};
use crate::model::Model;
use crate::source::{Diagnostic, Span};

/// How a matrix is written for another tool. [`Model::export`](crate::Model::export) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's format
    Dlx,
    /// Everything, with names
    Json,
    /// CPLEX LP, for integer programming solvers
    Lp,
    /// DIMACS, for SAT solvers; variable N is option N
    Cnf,
    /// OPB, for pseudo-Boolean solvers and proof checkers
    Opb,
}

pub enum Error {
    /// Found before anything is written.
    CannotSay(Diagnostic),
    Write(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

pub fn write(model: &Model, format: Format, out: &mut dyn Write) -> Result<(), Error> {
    if format != Format::Json {
        if let Some(rule) = first_connection(model) {
            return Err(cannot_say("`connected`", Some(rule), "use `--to json`"));
        }
        if model.problem.goal == Goal::Irredundant {
            let help = "add `--goal any` for all covers, or use `--to json`";
            return Err(cannot_say("`goal irredundant`", None, help));
        }
    }
    if model.goals().len() > 1 {
        let help = "add `--goal any` for all covers, or keep one goal and `require` the others";
        return Err(cannot_say("goals that are ranked with `then`", None, help));
    }
    match format {
        Format::Dlx => dlx::write(model, out),
        Format::Json => Ok(json::write(model, out)?),
        Format::Lp => lp::write(model, out),
        Format::Cnf => cnf::write(model, out),
        Format::Opb => Ok(opb::write(model, out)?),
    }
}

/// The first rule that asks for `connected`, which is no item.
pub fn first_connection(model: &Model) -> Option<Span> {
    let has_connection = !model.problem.matrix.connections().is_empty();
    has_connection.then(|| model.rule(model.connection_rule(0)).span)
}

fn cannot_say(what: &str, span: Option<Span>, help: &str) -> Error {
    let error =
        Diagnostic::error("cannot-export", format!("this format cannot say {what}")).help(help);
    Error::CannotSay(
        span.into_iter()
            .fold(error, |error, span| error.label(span, "here")),
    )
}

/// What is settled about an option before any search. It may be both.
#[derive(Clone, Copy, Default)]
struct Fate {
    is_given: bool,
    is_barred: bool,
}

fn fates(problem: &Problem) -> Vec<Fate> {
    let mut fates = vec![Fate::default(); problem.matrix.option_count()];
    problem
        .given
        .iter()
        .for_each(|&option| fates[option as usize].is_given = true);
    for (option, fate) in (0 as OptionId..).zip(&mut fates) {
        fate.is_barred = !fate.is_given && !problem.matrix.has_primary_item(option);
    }
    problem
        .forbidden
        .iter()
        .for_each(|&option| fates[option as usize].is_barred = true);
    fates
}

/// The options of a secondary item.
struct Users {
    /// Those that can share it with no other.
    alone: Vec<OptionId>,
    /// Those that agree on each colour, two or more.
    by_colour: BTreeMap<u32, Vec<OptionId>>,
}

impl Users {
    fn of(columns: &Lists, item: ItemId) -> Self {
        let mut by_colour = BTreeMap::<u32, Vec<OptionId>>::new();
        for (option, tag) in columns.tagged(item) {
            by_colour.entry(tag.colour()).or_default().push(option);
        }
        let unshared =
            by_colour.extract_if(.., |&colour, options| colour == 0 || options.len() == 1);
        let alone = unshared.flat_map(|(_, options)| options).collect();
        Self { alone, by_colour }
    }
}
