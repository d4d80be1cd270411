//! CPLEX LP: the binary `xN` is option N, counting from 1.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Error, cannot_say, fates};
use crate::matrix::{Goal, Item, UNBOUNDED};
use crate::model::Model;
use crate::source::printable;

/// Readers hold numbers as doubles.
const EXACT_IN_A_DOUBLE: u64 = 1 << 53;

/// Readers limit the length of a line, so each holds a few terms.
fn sum(
    out: &mut dyn Write,
    label: &str,
    terms: impl Iterator<Item = (String, String)>,
    end: &str,
) -> io::Result<()> {
    write!(out, " {label}:")?;
    let mut terms = terms.peekable();
    if terms.peek().is_none() {
        write!(out, " 0 zero")?;
    }
    for (at, (factor, variable)) in terms.enumerate() {
        let (sign, size) = factor
            .strip_prefix('-')
            .map_or(('+', &*factor), |size| ('-', size));
        write!(
            out,
            "{} {sign} {size} {variable}",
            if at % 8 == 7 { "\n  " } else { "" }
        )?;
    }
    writeln!(out, "{end}")
}

pub fn write(model: &Model, out: &mut dyn Write) -> Result<(), Error> {
    let (problem, matrix) = (&model.problem, &model.problem.matrix);
    let cost = |option| model.cost(matrix.cost(option));
    for option in matrix.options() {
        let has_no_decimal = problem.goal.has_cost() && cost(option).decimal_places().is_none();
        if has_no_decimal
            || matrix
                .entries(option)
                .any(|entry| entry.weight() > EXACT_IN_A_DOUBLE)
        {
            return Err(cannot_say(
                "a cost that no decimal can write, or so fine a weight",
                model.option_span(option),
                "round it, or use `--to json`",
            ));
        }
    }
    let x = |option: u32| format!("x{}", option + 1);
    let one = |option: u32| ("1".to_string(), x(option));
    for option in matrix.options() {
        writeln!(
            out,
            "\\ {} is {}",
            x(option),
            String::from_iter(printable(&model.option_label(option)).chars().take(60))
        )?;
    }
    writeln!(
        out,
        "{}",
        if problem.goal == Goal::MaxCost {
            "Maximize"
        } else {
            "Minimize"
        }
    )?;
    let price = |option| {
        (
            if problem.goal.has_cost() {
                cost(option).to_string()
            } else {
                "0".into()
            },
            x(option),
        )
    };
    sum(out, "cost", matrix.options().map(price), "")?;
    writeln!(out, "Subject To\n always: 1 zero = 0")?;
    let (columns, mut switches) = (matrix.columns(), Vec::new());
    for (id, &item) in (0..).zip(matrix.items()) {
        let weighted = || {
            columns
                .tagged(id)
                .map(|(option, entry)| (entry.weight().to_string(), x(option)))
        };
        match item {
            Item::Primary { min, max } if min == max => sum(
                out,
                &format!("item{}", id + 1),
                weighted(),
                &format!(" = {min}"),
            )?,
            Item::Primary { min, max } => {
                for (name, relation, bound) in [("least", ">=", min), ("most", "<=", max)]
                    .into_iter()
                    .filter(|&(name, _, bound)| {
                        bound != if name == "least" { 0 } else { UNBOUNDED }
                    })
                {
                    sum(
                        out,
                        &format!("{name}{}", id + 1),
                        weighted(),
                        &format!(" {relation} {bound}"),
                    )?;
                }
            }
            Item::Secondary => {
                // A binary for each colour says that the item has it.
                let mut by_colour = BTreeMap::<u32, Vec<u32>>::new();
                columns.tagged(id).for_each(|(option, entry)| {
                    by_colour.entry(entry.colour()).or_default().push(option)
                });
                let (plain, first) = (by_colour.remove(&0).unwrap_or_default(), switches.len());
                for (colour, options) in by_colour {
                    let switch = format!("c{}_{colour}", id + 1);
                    for option in options {
                        writeln!(out, " {switch}_{0}: {0} - {switch} <= 0", x(option))?;
                    }
                    switches.push(switch);
                }
                let terms = plain.into_iter().map(one).chain(
                    switches[first..]
                        .iter()
                        .map(|switch| ("1".into(), switch.clone())),
                );
                sum(out, &format!("item{}", id + 1), terms, " <= 1")?;
            }
        }
    }
    for (option, fate) in matrix.options().zip(fates(problem)) {
        for (name, value, _) in [("given", 1, fate.is_given), ("forbid", 0, fate.is_barred)]
            .into_iter()
            .filter(|rule| rule.2)
        {
            writeln!(out, " {name}{}: {} = {value}", option + 1, x(option))?;
        }
    }
    writeln!(out, "Binary")?;
    for variable in matrix.options().map(x).chain(switches) {
        writeln!(out, " {variable}")?;
    }
    Ok(writeln!(out, "End")?)
}
