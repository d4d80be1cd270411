//! CPLEX LP: the binary `xN` is option N, counting from 1.
//!
//! A solver takes a variable within about 1e-5 of a whole number to be whole, so it cannot tell
//! whether large weights miss a bound by one. Such a row is written as a long addition: a row for
//! each digit, joined by whole carries. Those rows, each times its place's value, add up to the
//! original, and the carries of the true addition meet them all.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Error, Users, cannot_say, fates};
use crate::matrix::{Goal, Item, ItemId, Lists, OptionId, UNBOUNDED};
use crate::model::Model;
use crate::source::printable;

/// No factor in a row is larger than this.
const BASE: u64 = 10_000;
/// Solvers read a cost of this size as infinite.
const INFINITE_COST: f64 = 1e20;
/// Readers limit the length of a line.
const TERMS_PER_LINE: usize = 8;
const LONGEST_LABEL: usize = 60;

fn variable(option: OptionId) -> String {
    format!("x{}", option + 1)
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The binaries that say that an item has a colour.
    colours: Vec<String>,
    carries: Vec<String>,
}

impl Writer<'_> {
    fn sum<N: Display>(
        &mut self,
        label: &str,
        terms: impl Iterator<Item = (N, String)>,
    ) -> io::Result<()> {
        write!(self.out, " {label}:")?;
        let mut terms = terms.peekable();
        if terms.peek().is_none() {
            write!(self.out, " 0 zero")?;
        }
        for (count, (factor, variable)) in (1..).zip(terms) {
            if count % TERMS_PER_LINE == 0 {
                write!(self.out, "\n  ")?;
            }
            let factor = factor.to_string();
            match factor.strip_prefix('-') {
                Some(size) => write!(self.out, " - {size} {variable}")?,
                None => write!(self.out, " + {factor} {variable}")?,
            }
        }
        Ok(())
    }

    /// One row, or one for each digit of the weights.
    fn bound(
        &mut self,
        name: String,
        weights: &[(OptionId, u64)],
        relation: &str,
        bound: u64,
    ) -> io::Result<()> {
        let heaviest = weights.iter().map(|term| term.1).max().unwrap_or(1);
        let places = match heaviest {
            ..=BASE => 1,
            _ => heaviest.ilog(BASE) + 1,
        };
        for place in 0..places {
            let is_last = place + 1 == places;
            let digit = |amount: u64| match amount / BASE.pow(place) {
                rest if is_last => rest as i64,
                rest => (rest % BASE) as i64,
            };
            let digits = weights
                .iter()
                .map(|&(option, weight)| (digit(weight), variable(option)));
            let carry = |into: u32| format!("{name}_carry{into}");
            let carried_in = (place > 0).then(|| (1, carry(place)));
            let carried_out = (!is_last).then(|| (-(BASE as i64), carry(place + 1)));
            self.carries.extend((!is_last).then(|| carry(place + 1)));
            let label = match places {
                1 => name.clone(),
                _ => format!("{name}_digit{place}"),
            };
            let digits = digits.filter(|term| term.0 != 0);
            self.sum(&label, digits.chain(carried_in).chain(carried_out))?;
            writeln!(self.out, " {relation} {}", digit(bound))?;
        }
        Ok(())
    }

    fn primary(&mut self, columns: &Lists, item: ItemId, min: u64, max: u64) -> io::Result<()> {
        let weights = columns
            .tagged(item)
            .map(|(option, tag)| (option, tag.weight()));
        let weights = Vec::from_iter(weights);
        let number = item + 1;
        if min == max {
            return self.bound(format!("item{number}"), &weights, "=", min);
        }
        if min > 0 {
            self.bound(format!("least{number}"), &weights, ">=", min)?;
        }
        if max != UNBOUNDED {
            self.bound(format!("most{number}"), &weights, "<=", max)?;
        }
        Ok(())
    }

    fn secondary(&mut self, columns: &Lists, item: ItemId) -> io::Result<()> {
        let users = Users::of(columns, item);
        let mut rivals = Vec::from_iter(users.alone.into_iter().map(variable));
        for (colour, options) in users.by_colour {
            let colour = format!("c{}_{colour}", item + 1);
            for option in options.into_iter().map(variable) {
                writeln!(self.out, " {colour}_{option}: {option} - {colour} <= 0")?;
            }
            rivals.push(colour.clone());
            self.colours.push(colour);
        }
        self.sum(
            &format!("item{}", item + 1),
            rivals.into_iter().map(|rival| (1, rival)),
        )?;
        writeln!(self.out, " <= 1")
    }

    fn declare(self, options: impl Iterator<Item = OptionId>) -> io::Result<()> {
        if !self.carries.is_empty() {
            // A digit that falls short of a floor's borrows from the next.
            writeln!(self.out, "Bounds")?;
            for carry in &self.carries {
                writeln!(self.out, " {carry} >= -1")?;
            }
            writeln!(self.out, "General\n {}", self.carries.join("\n "))?;
        }
        writeln!(self.out, "Binary")?;
        for binary in options.map(variable).chain(self.colours) {
            writeln!(self.out, " {binary}")?;
        }
        writeln!(self.out, "End")
    }
}

pub fn write(model: &Model, out: &mut dyn Write) -> Result<(), Error> {
    let problem = &model.problem;
    let matrix = &*problem.matrix;
    let cost = |option| match problem.goal.has_cost() {
        true => model.cost(matrix.cost(option)),
        false => 0i64.into(),
    };
    for option in matrix.options() {
        let what = match cost(option) {
            cost if cost.decimal_places().is_none() => "a cost that no decimal can write",
            cost if cost.to_f64().abs() >= INFINITE_COST => "a cost of 1e20 or more",
            _ => continue,
        };
        let help = "round or scale it, or use `--to opb`";
        return Err(cannot_say(what, model.option_span(option), help));
    }
    for option in matrix.options() {
        let label = model.option_label(option);
        let label = String::from_iter(printable(&label).chars().take(LONGEST_LABEL));
        writeln!(out, "\\ {} is {label}", variable(option))?;
    }
    let mut writer = Writer {
        out,
        colours: Vec::new(),
        carries: Vec::new(),
    };
    let sense = match problem.goal {
        Goal::MaxCost => "Maximize",
        _ => "Minimize",
    };
    writeln!(writer.out, "{sense}")?;
    writer.sum(
        "cost",
        matrix
            .options()
            .map(|option| (cost(option), variable(option))),
    )?;
    writeln!(writer.out, "\nSubject To\n always: 1 zero = 0")?;
    let columns = matrix.columns();
    for (id, &item) in (0..).zip(matrix.items()) {
        match item {
            Item::Primary { min, max } => writer.primary(&columns, id, min, max)?,
            Item::Secondary => writer.secondary(&columns, id)?,
        }
    }
    for (option, fate) in matrix.options().zip(fates(problem)) {
        if fate.is_given {
            writeln!(writer.out, " given{}: {} = 1", option + 1, variable(option))?;
        }
        if fate.is_barred {
            writeln!(
                writer.out,
                " forbid{}: {} = 0",
                option + 1,
                variable(option)
            )?;
        }
    }
    Ok(writer.declare(matrix.options())?)
}
