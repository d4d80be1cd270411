//! OPB, the format of pseudo-Boolean solvers, and the model that proofs are checked against.
//!
//! `xN` is option N, counting from 1. After the options comes a variable for each colour that two
//! options can share on an item. It is true just when one of them is chosen, so there is one model
//! for each cover.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{Users, fates};
use crate::matrix::{Item, ItemId, Lists, OptionId, Problem};
use crate::model::Model;
use crate::source::printable;

/// The N of `xN`.
pub type Variable = u32;
/// A constraint's number in a proof. They count from 1, and an equation takes two.
pub type ConstraintId = u64;

pub fn variable(option: OptionId) -> Variable {
    option + 1
}

/// An item as a bounded sum.
pub struct Sum {
    pub terms: Vec<(Variable, u64)>,
    /// The bounds, if the sum could pass them.
    floor: Option<u64>,
    ceiling: Option<u64>,
}

/// Where an item's bounds stand in the file.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub floor: Option<ConstraintId>,
    pub ceiling: Option<ConstraintId>,
}

/// A problem's variables and constraints.
pub struct Encoding<'a> {
    problem: &'a Problem,
    pub columns: Lists,
    /// What says that an item has a colour: a variable of its own, or the one option that gives it.
    colours: FxHashMap<(ItemId, u32), Variable>,
    /// Each of those variables of their own, with the options that give its colour.
    shared: Vec<(Variable, Vec<OptionId>)>,
}

/// `terms >= degree`, or `terms = degree`.
struct Row {
    terms: Vec<(Variable, i128)>,
    is_equation: bool,
    degree: i128,
}

impl Row {
    fn at_least(terms: impl IntoIterator<Item = (Variable, i128)>, degree: i128) -> Self {
        Self {
            terms: terms.into_iter().collect(),
            is_equation: false,
            degree,
        }
    }
}

impl Sum {
    fn rows(self) -> impl Iterator<Item = Row> {
        let row = |sign: i128, bound: u64| {
            let terms = self.terms.iter();
            let terms = terms.map(|&(variable, weight)| (variable, sign * i128::from(weight)));
            Row {
                is_equation: self.floor == self.ceiling,
                ..Row::at_least(terms, sign * i128::from(bound))
            }
        };
        let floor = self.floor.map(|min| row(1, min));
        let ceiling = self.ceiling.filter(|_| self.floor != self.ceiling);
        floor.into_iter().chain(ceiling.map(|max| row(-1, max)))
    }
}

impl<'a> Encoding<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let columns = problem.matrix.columns();
        let mut colours = FxHashMap::default();
        let mut shared = Vec::new();
        let items = (0..).zip(problem.matrix.items());
        for (item, _) in items.filter(|(_, item)| !item.is_primary()) {
            for (option, tag) in columns.tagged(item).filter(|(_, tag)| tag.colour() != 0) {
                colours.insert((item, tag.colour()), variable(option));
            }
            for (colour, options) in Users::of(&columns, item).by_colour {
                let own = (problem.matrix.option_count() + shared.len() + 1) as Variable;
                colours.insert((item, colour), own);
                shared.push((own, options));
            }
        }
        Self {
            problem,
            columns,
            colours,
            shared,
        }
    }

    /// What is true just when the item has the colour, which some option gives it.
    pub fn colour(&self, item: ItemId, colour: u32) -> Variable {
        self.colours[&(item, colour)]
    }

    pub fn sum(&self, item: ItemId) -> Sum {
        let (terms, min, max) = match self.problem.matrix.item(item) {
            Item::Primary { min, max } => {
                let uses = self.columns.tagged(item);
                let terms = uses.map(|(option, tag)| (variable(option), tag.weight()));
                (Vec::from_iter(terms), min, max)
            }
            Item::Secondary => {
                let users = Users::of(&self.columns, item);
                let alone = users.alone.into_iter().map(variable);
                let colours = users.by_colour.into_keys().map(|it| self.colour(item, it));
                (alone.chain(colours).map(|rival| (rival, 1)).collect(), 0, 1)
            }
        };
        let total: u64 = terms.iter().map(|term| term.1).sum();
        Sum {
            terms,
            floor: (min > 0).then_some(min),
            ceiling: (max < total).then_some(max),
        }
    }

    fn sums(&self) -> impl Iterator<Item = Sum> {
        (0..self.problem.matrix.item_count() as ItemId).map(|item| self.sum(item))
    }

    /// For each item. Their constraints come first in the file.
    pub fn bounds(&self) -> Vec<Bounds> {
        let mut ids = 1..;
        let number = |sum: Sum| Bounds {
            floor: sum.floor.and_then(|_| ids.next()),
            ceiling: sum.ceiling.and_then(|_| ids.next()),
        };
        self.sums().map(number).collect()
    }

    /// The id of the last constraint.
    pub fn constraint_count(&self) -> ConstraintId {
        self.rows().map(|row| 1 + u64::from(row.is_equation)).sum()
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let colours = self.shared.iter().flat_map(|&(colour, ref options)| {
            let users = |factor| {
                options
                    .iter()
                    .map(move |&option| (variable(option), factor))
            };
            let if_any = Row::at_least(users(-1).chain([(colour, options.len() as i128)]), 0);
            let only_if_any = Row::at_least(users(1).chain([(colour, -1)]), 0);
            [if_any, only_if_any]
        });
        let settled = (1..).zip(fates(self.problem)).flat_map(|(option, fate)| {
            let given = fate.is_given.then(|| Row::at_least([(option, 1)], 1));
            let barred = fate.is_barred.then(|| Row::at_least([(option, -1)], 0));
            given.into_iter().chain(barred)
        });
        self.sums()
            .flat_map(Sum::rows)
            .chain(colours)
            .chain(settled)
    }
}

/// The format has no empty sum, so that is written as nothing times a variable.
fn write_terms(terms: &[(Variable, i128)], out: &mut dyn Write) -> io::Result<()> {
    let terms = if terms.is_empty() { &[(1, 0)] } else { terms };
    let mut terms = terms.iter();
    terms.try_for_each(|(variable, factor)| write!(out, "{factor:+} x{variable} "))
}

/// Ranked goals have none: such a model is exported only with its goal set aside.
pub fn has_objective(model: &Model) -> bool {
    model.goals().len() == 1
}

pub fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let problem = &model.problem;
    let matrix = &*problem.matrix;
    let encoding = Encoding::new(problem);
    let variables = (matrix.option_count() + encoding.shared.len()).max(1);
    writeln!(
        out,
        "* #variable= {variables} #constraint= {}",
        encoding.rows().count()
    )?;
    for option in matrix.options() {
        let label = model.option_label(option);
        writeln!(out, "* x{} is {}", variable(option), printable(&label))?;
    }
    if has_objective(model) {
        let sign = problem.goal.sign();
        writeln!(
            out,
            "* a cover costs {} times the objective",
            model.cost(sign)
        )?;
        let costs = matrix
            .options()
            .map(|option| (variable(option), sign * matrix.cost(option)));
        write!(out, "min: ")?;
        write_terms(&Vec::from_iter(costs.filter(|term| term.1 != 0)), out)?;
        writeln!(out, ";")?;
    }
    for row in encoding.rows() {
        write_terms(&row.terms, out)?;
        let relation = if row.is_equation { "=" } else { ">=" };
        writeln!(out, "{relation} {} ;", row.degree)?;
    }
    Ok(())
}
