//! DIMACS CNF. Variable N is option N, and every other variable is a function of those, so the
//! formula has exactly one model for each cover.

use std::collections::BTreeMap;
use std::io::Write;

use super::{Error, cannot_say, fates};
use crate::matrix::{Item, UNBOUNDED};
use crate::model::Model;
use crate::source::printable;

/// Up to so many literals exclude each other pair by pair.
const PAIRWISE: usize = 12;
const MOST_LITERALS: usize = 200_000_000;
const TRUE: i32 = i32::MAX;
const FALSE: i32 = -TRUE;

struct Formula {
    variables: i32,
    /// Each clause ends with 0.
    literals: Vec<i32>,
}

impl Formula {
    fn clause(&mut self, literals: impl IntoIterator<Item = i32> + Clone) {
        if !literals.clone().into_iter().any(|literal| literal == TRUE) {
            self.literals.extend(
                literals
                    .into_iter()
                    .filter(|&literal| literal != FALSE)
                    .chain([0]),
            );
        }
    }

    fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    /// A literal for `a or (b and c)`.
    fn or_both(&mut self, a: i32, b: i32, c: i32) -> i32 {
        match (a, c) {
            (TRUE, _) | (_, FALSE) => a,
            (FALSE, TRUE) => b,
            _ => {
                let result = self.fresh();
                for clause in [
                    [-a, result, FALSE],
                    [-b, -c, result],
                    [-result, a, b],
                    [-result, a, c],
                ] {
                    self.clause(clause);
                }
                result
            }
        }
    }

    fn any(&mut self, literals: &[i32]) -> i32 {
        let result = self.fresh();
        literals
            .iter()
            .for_each(|&literal| self.clause([-literal, result]));
        self.clause(literals.iter().copied().chain([-result]));
        result
    }

    fn at_most_one(&mut self, literals: &[i32]) {
        let mut seen = FALSE;
        for (at, &literal) in literals.iter().enumerate() {
            if literals.len() <= PAIRWISE {
                literals[..at]
                    .iter()
                    .for_each(|&other| self.clause([-literal, -other]));
            } else {
                self.clause([-literal, -seen]);
                seen = self.or_both(seen, literal, TRUE);
            }
        }
    }

    /// A running count, with a literal for each total that can be reached. `None` if that is too many.
    fn between(&mut self, terms: &[(i32, u64)], min: u64, max: u64) -> Option<()> {
        let top = if max == UNBOUNDED {
            min
        } else {
            min.max(max + 1)
        };
        // Each total, and the literal that says that the sum so far is at least that.
        let mut reached = BTreeMap::from([(0, TRUE)]);
        let at_least = |reached: &BTreeMap<u64, i32>, total: u64| {
            reached
                .range(total..)
                .next()
                .map_or(FALSE, |(_, &literal)| literal)
        };
        for &(literal, weight) in terms {
            let totals = std::collections::BTreeSet::from_iter(
                reached
                    .keys()
                    .flat_map(|&total| [total, (total + weight).min(top)]),
            );
            let step = |total: u64| {
                (
                    total,
                    self.or_both(
                        at_least(&reached, total),
                        literal,
                        at_least(&reached, total.saturating_sub(weight)),
                    ),
                )
            };
            reached = totals.into_iter().map(step).collect();
            (self.literals.len() <= MOST_LITERALS).then_some(())?;
        }
        self.clause([at_least(&reached, min)]);
        if max != UNBOUNDED {
            self.clause([-at_least(&reached, max + 1)]);
        }
        Some(())
    }
}

pub fn write(model: &Model, out: &mut dyn Write) -> Result<(), Error> {
    let (problem, matrix) = (&model.problem, &model.problem.matrix);
    if problem.goal.has_cost() {
        return Err(cannot_say(
            "a cost goal",
            None,
            "add `--goal any` for all covers, or use `--to lp`",
        ));
    }
    let (columns, mut formula) = (
        matrix.columns(),
        Formula {
            variables: matrix.option_count() as i32,
            literals: Vec::new(),
        },
    );
    for (id, &item) in (0..).zip(matrix.items()) {
        let terms = Vec::from_iter(
            columns
                .tagged(id)
                .map(|(option, entry)| (option as i32 + 1, entry.weight())),
        );
        let literals = Vec::from_iter(terms.iter().map(|term| term.0));
        match item {
            Item::Primary {
                min: min @ (0 | 1),
                max: max @ (1 | UNBOUNDED),
            } if terms.iter().all(|term| term.1 == 1) => {
                formula.clause(literals.iter().copied().chain([if min == 0 {
                    TRUE
                } else {
                    FALSE
                }]));
                formula.at_most_one(if max == 1 { &literals } else { &[] });
            }
            Item::Primary { min, max } => formula.between(&terms, min, max).ok_or_else(|| {
                cannot_say(
                    "these bounds and weights in a file of sane size",
                    model.item_span(id),
                    "use `--to lp`",
                )
            })?,
            Item::Secondary => {
                let mut by_colour = BTreeMap::<u32, Vec<i32>>::new();
                columns.tagged(id).for_each(|(option, entry)| {
                    by_colour
                        .entry(entry.colour())
                        .or_default()
                        .push(option as i32 + 1)
                });
                let mut rivals = by_colour.remove(&0).unwrap_or_default();
                rivals.extend(by_colour.values().map(|users| formula.any(users)));
                formula.at_most_one(&rivals);
            }
        }
    }
    for (variable, fate) in (1..).zip(fates(problem)) {
        formula.clause([if fate.is_given { variable } else { TRUE }]);
        formula.clause([if fate.is_barred { -variable } else { TRUE }]);
    }
    for option in matrix.options() {
        writeln!(
            out,
            "c {} {}",
            option + 1,
            printable(&model.option_label(option))
        )?;
    }
    writeln!(
        out,
        "p cnf {} {}",
        formula.variables,
        formula
            .literals
            .iter()
            .filter(|&&literal| literal == 0)
            .count()
    )?;
    for literal in formula.literals {
        write!(out, "{literal}{}", if literal == 0 { '\n' } else { ' ' })?;
    }
    Ok(())
}
