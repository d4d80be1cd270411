//! Decides a claim with no more work than that takes.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::evidence::{self, failed};
use crate::compile::Test;
use crate::eval::Evaluated;
use crate::matrix::{Cost, Entry, Goal, Item, Matrix, OptionId, Problem, UNBOUNDED};
use crate::model::Model;
use crate::query::explain::{SHORT_BUDGET, briefly, explain, options};
use crate::query::{Solver, Wanted};
use crate::search::{self, Best, Settings};
use crate::source::Diagnostic;
use crate::syntax::ast::Comparison;
use crate::value::Number;

/// Up to this count, listing one more solution is as quick as counting them all.
const LISTED: i128 = 100_000;

/// `None` if the claim holds, and otherwise the evidence. An error leaves it undecided.
type Judgement = Evaluated<Option<Diagnostic>>;

#[derive(Default)]
pub struct Judge {
    solver: Solver,
}

impl Judge {
    /// For the claims of many records, one after another.
    pub fn for_batches() -> Self {
        Self {
            solver: Solver::for_batches(),
        }
    }

    pub fn judge(&mut self, model: &Model, test: &Test, settings: &Settings) -> Judgement {
        settings.control.check()?;
        match test {
            Test::Solvable | Test::Unsolvable => {
                let (covers, _) = self.first(
                    &Problem {
                        goal: Goal::Any,
                        ..model.problem.clone()
                    },
                    1,
                    settings,
                )?;
                Ok(match (test, covers.first()) {
                    (Test::Solvable, None) => Some(why(model, settings)),
                    (Test::Unsolvable, Some(cover)) => Some(evidence::example(
                        failed("there is a solution"),
                        model,
                        cover,
                        &[],
                    )),
                    _ => None,
                })
            }
            Test::Unique => Ok(match &self.first(&model.problem, 2, settings)?.0[..] {
                [] => Some(why(model, settings)),
                [one, other] => Some(evidence::two_solutions(model, one, other)),
                _ => None,
            }),
            Test::Solutions(comparison, count) => {
                self.solutions(model, *comparison, count, settings)
            }
            Test::Cost(comparison, cost) => self.cost(model, *comparison, cost, settings),
            Test::Always(named) => self.in_every_solution(model, named, true, settings),
            Test::Never(named) => self.in_every_solution(model, named, false, settings),
            Test::Covers(named) => Ok(evidence::of_cover(model, named, settings)),
            Test::NoBinding => Ok(Some(
                failed("the loops of this claim have no binding")
                    .help("check its clauses: a claim about nothing would always hold"),
            )),
        }
    }

    /// Up to `limit` verified solutions, of which the first two are kept, and how many there were.
    fn first(
        &mut self,
        problem: &Problem,
        limit: u64,
        settings: &Settings,
    ) -> Evaluated<(Vec<Vec<OptionId>>, u64)> {
        let mut covers = Vec::new();
        let outcome =
            self.solver
                .solve(problem, settings, Wanted::First(limit), &mut |_, cover| {
                    covers.extend((covers.len() < 2).then(|| cover.to_vec()));
                    ControlFlow::Continue(())
                })?;
        outcome
            .stop
            .map_or(Ok((covers, outcome.found)), |stop| Err(stop.into()))
    }

    fn solutions(
        &mut self,
        model: &Model,
        comparison: Comparison,
        claimed: &Number,
        settings: &Settings,
    ) -> Judgement {
        let problem = &model.problem;
        // From this many solutions on, the comparison comes out the same.
        let enough = match comparison {
            Comparison::GreaterOrEqual | Comparison::Less => claimed.ceil(),
            _ => &claimed.floor() + &Number::ONE,
        };
        let enough = enough.to_i128().unwrap_or(i128::MAX).max(1);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let mut count = None;
        if enough > LISTED {
            let counted = self
                .solver
                .count(
                    problem,
                    &if is_equality || enough > 1 << 32 {
                        settings.clone()
                    } else {
                        briefly(settings, 2 * SHORT_BUDGET)
                    },
                )
                .count;
            count = counted.map_or_else(
                |stop| {
                    if is_equality {
                        Err(stop)
                    } else {
                        settings.control.check().map(|()| None)
                    }
                },
                |count| Ok(Some(count)),
            )?;
        }
        let (least, is_exact) = match count {
            Some(count) => (count, true),
            None => self
                .first(problem, enough.min(u64::MAX.into()) as u64, settings)
                .map(|(_, found)| (found.into(), i128::from(found) < enough))?,
        };
        if comparison.holds(Number::from(BigInt::from(least.clone())).cmp(claimed)) {
            return Ok(None);
        }
        let count = if is_exact {
            Some(least.clone())
        } else {
            self.solver
                .count(problem, &briefly(settings, SHORT_BUDGET))
                .count
                .ok()
        };
        let expected = format!("expected {} {claimed}", comparison.symbol());
        Ok(Some(match count {
            Some(count) if count == BigUint::ZERO => {
                why(model, settings).note(format!("the number of solutions is 0; {expected}"))
            }
            Some(count) => failed(format!("the number of solutions is {count}")).note(expected),
            None => failed(format!("the number of solutions is at least {least}")).note(expected),
        }))
    }

    fn cost(
        &mut self,
        model: &Model,
        comparison: Comparison,
        claimed: &[Number],
        settings: &Settings,
    ) -> Judgement {
        let problem = &model.problem;
        // The optimum lies between the best cover's cost and the bound.
        let verdict = |cost: Cost, bound: Cost| {
            let orders = model.cost_orders(cost, bound, claimed);
            let mut possible = [Ordering::Less, Ordering::Equal, Ordering::Greater]
                .into_iter()
                .filter(|order| orders.contains(order))
                .map(|order| comparison.holds(order));
            possible
                .next()
                .filter(|&first| possible.all(|other| other == first))
        };
        let mut range = |best: Best| -> Evaluated<_> {
            let outcome = self
                .solver
                .show_best(problem, best, &mut |_, _| ControlFlow::Continue(()))?;
            Ok((
                outcome.verdict.cost.zip(outcome.verdict.bound),
                outcome.stop,
            ))
        };
        let (cost, bound) =
            match range(search::optimise_until(problem, settings, &|cost, bound| {
                verdict(cost, bound).is_some()
            }))? {
                (None, None) => return Ok(Some(why(model, settings))),
                (Some((cost, bound)), _) if verdict(cost, bound) == Some(true) => return Ok(None),
                (Some((cost, bound)), _) if cost == bound => (cost, bound),
                (Some(known @ (cost, bound)), _) if verdict(cost, bound).is_some() => range(
                    search::optimise(problem, &briefly(settings, Duration::from_secs(2))),
                )?
                .0
                .filter(|(cost, bound)| cost == bound)
                .unwrap_or(known),
                (known, stop) => {
                    let mut error = Diagnostic::from(stop.unwrap_or(crate::control::Stop::Timeout));
                    error.notes.extend(known.map(|(cost, bound)| {
                        format!(
                            "the best cover so far costs {}, and the bound is {}",
                            model.cost(cost),
                            model.cost(bound)
                        )
                    }));
                    return Err(error);
                }
            };
        let ends = [cost.min(bound), cost.max(bound)];
        let [low, high] = ends.map(|units| as_claimed(&model.goal_values(units)[..claimed.len()]));
        let found = if low == high {
            format!("the best cost is {low}")
        } else {
            format!("the best cost is between {low} and {high}")
        };
        let expected = format!("expected {} {}", comparison.symbol(), as_claimed(claimed));
        Ok(Some(failed(found).note(expected)))
    }

    /// Whether the named options are in every solution, or else in none.
    fn in_every_solution(
        &mut self,
        model: &Model,
        named: &[OptionId],
        is_wanted: bool,
        settings: &Settings,
    ) -> Judgement {
        if named.is_empty() {
            return Ok(Some(failed("this claim names no option").help(
                "check its clauses: a claim about nothing would always hold",
            )));
        }
        let Some(mut cover) = self.first(&model.problem, 1, settings)?.0.pop() else {
            return Ok(Some(why(model, settings)));
        };
        let breaches = |cover: &[OptionId]| {
            Vec::from_iter(
                named
                    .iter()
                    .copied()
                    .filter(|option| cover.binary_search(option).is_ok() != is_wanted),
            )
        };
        let problem = Problem {
            optimum: model
                .problem
                .goal
                .has_cost()
                .then(|| model.problem.matrix.total_cost(&cover)),
            ..model.problem.clone()
        };
        let choosable = Vec::from_iter(
            named
                .iter()
                .copied()
                .filter(|&option| problem.matrix.has_primary_item(option)),
        );
        let mut contraries: Box<dyn Iterator<Item = Problem>> = match (is_wanted, problem.goal) {
            _ if !breaches(&cover).is_empty() => Box::new(std::iter::empty()),
            (true, _) => Box::new(std::iter::once(bounding(
                &problem,
                named,
                Item::Primary {
                    min: 0,
                    max: named.len() as u64 - 1,
                },
            ))),
            // A new floor would make options count as needed.
            (false, Goal::Irredundant) => Box::new(choosable.iter().map(|&option| Problem {
                taken: vec![option],
                ..problem.clone()
            })),
            (false, _) => Box::new(std::iter::once(bounding(
                &problem,
                &choosable,
                Item::Primary {
                    min: 1,
                    max: UNBOUNDED,
                },
            ))),
        };
        if let Some(found) = contraries.find_map(|contrary| {
            self.first(&contrary, 1, settings)
                .map(|(mut covers, _)| covers.pop())
                .transpose()
        }) {
            cover = found?;
        }
        let breached = breaches(&cover);
        let message = format!(
            "there is a solution {} {}",
            if is_wanted { "without" } else { "with" },
            options(model, &breached)
        );
        Ok((!breached.is_empty())
            .then(|| evidence::example(failed(message), model, &cover, &breached)))
    }
}

/// One goal's value as a number, and several as a tuple.
fn as_claimed(values: &[Number]) -> String {
    match values {
        [only] => only.to_string(),
        _ => format!(
            "({})",
            Vec::from_iter(values.iter().map(Number::to_string)).join(", ")
        ),
    }
}

fn why(model: &Model, settings: &Settings) -> Diagnostic {
    explain(model, settings, SHORT_BUDGET)
}

/// The problem with one more item, which counts the named options.
fn bounding(problem: &Problem, named: &[OptionId], item: Item) -> Problem {
    let (whole, named, mut matrix) = (
        &problem.matrix,
        rustc_hash::FxHashSet::from_iter(named),
        Matrix::default(),
    );
    whole
        .items()
        .iter()
        .for_each(|&item| _ = matrix.add_item(item));
    let counter = matrix.add_item(item);
    for option in whole.options() {
        matrix.add_option(
            whole
                .entries(option)
                .chain(named.contains(&option).then_some(Entry::plain(counter))),
            whole.cost(option),
        );
    }
    Problem {
        matrix: matrix.into(),
        ..problem.clone()
    }
}
