//! DIMACS CNF. Variable N is option N, and every other variable is a function of those, so the
//! formula has exactly one model for each cover.

mod formula;
mod sums;
#[cfg(test)]
mod tests;

use std::io::Write;

use super::{Error, Users, cannot_say, fates};
use crate::matrix::{Item, OptionId, Problem};
use crate::model::Model;
use crate::source::printable;
use formula::{Formula, Lit};

fn variable(option: OptionId) -> Lit {
    option as Lit + 1
}

fn encode(problem: &Problem) -> Formula {
    let matrix = &*problem.matrix;
    let columns = matrix.columns();
    let mut formula = Formula::new(matrix.option_count());
    for (id, &item) in (0..).zip(matrix.items()) {
        match item {
            Item::Primary { min, max } => {
                let uses = columns.tagged(id);
                let terms = uses.map(|(option, tag)| (variable(option), tag.weight()));
                sums::between(&mut formula, terms.collect(), min, max);
            }
            Item::Secondary => {
                let users = Users::of(&columns, id);
                if users.alone.len() + users.by_colour.len() < 2 {
                    continue;
                }
                let mut rivals = Vec::from_iter(users.alone.into_iter().map(variable));
                for options in users.by_colour.into_values() {
                    rivals.push(formula.any(&Vec::from_iter(options.into_iter().map(variable))));
                }
                formula.at_most_one(&rivals);
            }
        }
    }
    for (option, fate) in matrix.options().zip(fates(problem)) {
        if fate.is_given {
            formula.clause(&[variable(option)]);
        }
        if fate.is_barred {
            formula.clause(&[-variable(option)]);
        }
    }
    formula
}

pub fn write(model: &Model, out: &mut dyn Write) -> Result<(), Error> {
    if model.problem.goal.has_cost() {
        let help = "add `--goal any` for all covers, or use `--to lp` or `--to opb`";
        return Err(cannot_say("a cost goal", None, help));
    }
    for option in model.problem.matrix.options() {
        let label = model.option_label(option);
        writeln!(out, "c {} {}", variable(option), printable(&label))?;
    }
    Ok(encode(&model.problem).write(out)?)
}
