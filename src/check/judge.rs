//! Decides a claim with no more work than that takes.

use std::cmp::Ordering;
use std::iter::once;
use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::evidence::{self, failed};
use crate::compile::{Referee, Test};
use crate::control::Stop;
use crate::eval::Evaluated;
use crate::matrix::{Cost, Goal, OptionId, Problem, UNBOUNDED};
use crate::model::Model;
use crate::query::distinct::{in_words, symmetries};
use crate::query::explain::{SHORT_BUDGET, briefly, explain, options};
use crate::query::{Solver, Wanted};
use crate::report::amount;
use crate::search::{self, Best, Settings};
use crate::source::Diagnostic;
use crate::syntax::ast::Comparison;
use crate::value::Number;

/// Up to this count, listing one more solution is as quick as counting them all.
const LISTED: i128 = 100_000;
const LISTED_DISTINCT: i128 = 8;
/// Past this count, listing is no way to decide a claim.
const NEVER_LISTED: i128 = 1 << 32;
/// How long the evidence against a claim about cost waits for the optimum itself.
const TIME_FOR_OPTIMUM: Duration = Duration::from_secs(2);

/// `None` if the claim holds, and otherwise the evidence. An error leaves it undecided.
type Judgement = Evaluated<Option<Diagnostic>>;

/// Whole covers, with their helpers.
struct Listed {
    /// The first two at most.
    covers: Vec<Vec<OptionId>>,
    count: u64,
}

/// What is claimed of some options: that every solution has them, or that none does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Membership {
    Always,
    Never,
}

impl Membership {
    pub fn is_kept_by(self, cover: &[OptionId], option: OptionId) -> bool {
        cover.binary_search(&option).is_ok() == (self == Self::Always)
    }
}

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
                let any = Problem {
                    goal: Goal::Any,
                    ..model.problem.clone()
                };
                let listed = self.list(model, &any, 1, settings)?;
                Ok(match (test, listed.covers.first()) {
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
            Test::Unique => Ok(
                match &self.list(model, &model.problem, 2, settings)?.covers[..] {
                    [] => Some(why(model, settings)),
                    [one, other] => Some(evidence::two_solutions(model, one, other)),
                    _ => None,
                },
            ),
            Test::Solutions(comparison, count) => {
                self.solutions(model, *comparison, count, settings)
            }
            Test::DistinctSolutions(comparison, count) => {
                let symmetries = symmetries(model, &settings.control)?;
                let note = format!("the matrix has {}", in_words(&symmetries.order()));
                let solver = Solver::up_to(Some(symmetries.into()));
                let evidence = Self { solver }.solutions(model, *comparison, count, settings)?;
                Ok(evidence.map(|evidence| evidence.note(note)))
            }
            Test::Cost(comparison, cost) => self.cost(model, *comparison, cost, settings),
            Test::Always(named) => self.membership(model, named, Membership::Always, settings),
            Test::Never(named) => self.membership(model, named, Membership::Never, settings),
            Test::Covers(named) => evidence::of_cover(model, named, settings),
            Test::NoBinding => Ok(Some(vacuous("the loops of this claim have no binding"))),
        }
    }

    /// Up to `limit` verified solutions of the model's problem, or of a narrower one.
    fn list(
        &mut self,
        model: &Model,
        problem: &Problem,
        limit: u64,
        settings: &Settings,
    ) -> Evaluated<Listed> {
        let mut covers = Vec::new();
        let outcome =
            self.solver
                .solve(problem, settings, Wanted::First(limit), &mut |_, cover| {
                    covers.extend((covers.len() < 2).then(|| cover.to_vec()));
                    ControlFlow::Continue(())
                })?;
        outcome.stop.map_or(Ok(()), Err)?;
        covers
            .iter()
            .try_for_each(|cover| obeys_rules(model, cover))?;
        Ok(Listed {
            covers,
            count: outcome.found,
        })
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
        let (most_listed, subject) = match self.solver.is_distinct() {
            true => (LISTED_DISTINCT, "the number of distinct solutions"),
            false => (LISTED, "the number of solutions"),
        };
        let counted = if enough <= most_listed {
            None
        } else if is_equality || enough > NEVER_LISTED {
            Some(self.solver.count(problem, settings).count?)
        } else {
            let brief = briefly(settings, 2 * SHORT_BUDGET);
            self.solver.count(problem, &brief).count.ok()
        };
        let (least, is_exact) = match counted {
            Some(count) => (count, true),
            None => {
                let found = self.list(model, problem, enough as u64, settings)?.count;
                (found.into(), i128::from(found) < enough)
            }
        };
        if comparison.holds(Number::from(BigInt::from(least.clone())).cmp(claimed)) {
            return Ok(None);
        }
        let count = match is_exact {
            true => Ok(least.clone()),
            false => {
                self.solver
                    .count(problem, &briefly(settings, SHORT_BUDGET))
                    .count
            }
        };
        let expected = format!("expected {} {claimed}", comparison.symbol());
        Ok(Some(match count {
            Ok(count) if count == BigUint::ZERO => {
                why(model, settings).note(format!("{subject} is 0; {expected}"))
            }
            Ok(count) => failed(format!("{subject} is {count}")).note(expected),
            Err(_) => failed(format!("{subject} is at least {least}")).note(expected),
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
        let verdict = |cost, bound| settles(model, comparison, claimed, cost, bound);
        let best = search::optimise_until(problem, settings, &|cost, bound| {
            verdict(cost, bound).is_some()
        });
        let stop = best.stop;
        let Some((mut cost, mut bound)) = self.range(model, best)? else {
            return stop.map_or_else(|| Ok(Some(why(model, settings))), |stop| Err(stop.into()));
        };
        match verdict(cost, bound) {
            Some(true) => return Ok(None),
            Some(false) => {}
            None => {
                let [cost, bound] = [cost, bound].map(|units| amount(&model.cost(units)));
                let note = format!("the best cover so far costs {cost}, and the bound is {bound}");
                return Err(Diagnostic::from(stop.unwrap_or(Stop::Timeout)).note(note));
            }
        }
        if cost != bound {
            let best = search::optimise(problem, &briefly(settings, TIME_FOR_OPTIMUM));
            let proved = self
                .range(model, best)?
                .filter(|(cost, bound)| cost == bound);
            (cost, bound) = proved.unwrap_or((cost, bound));
        }
        let mut ends = [model.goal_values(cost), model.goal_bounds(cost, bound)];
        ends.sort();
        let found = match ends.map(|values| as_claimed(&values[..claimed.len()])) {
            [low, high] if low == high => format!("the best cost is {low}"),
            [low, high] => format!("the best cost is between {low} and {high}"),
        };
        let expected = format!("expected {} {}", comparison.symbol(), as_claimed(claimed));
        Ok(Some(failed(found).note(expected)))
    }

    /// The cost of the best cover that a search found, once that is verified, and its bound.
    fn range(&mut self, model: &Model, best: Best) -> Evaluated<Option<(Cost, Cost)>> {
        let cover = best.cover.clone();
        let outcome = self
            .solver
            .show_best(&model.problem, best, &mut |_, _| ControlFlow::Continue(()))?;
        cover.map_or(Ok(()), |cover| obeys_rules(model, &cover))?;
        Ok(outcome.verdict.cost.zip(outcome.verdict.bound))
    }

    fn membership(
        &mut self,
        model: &Model,
        named: &[OptionId],
        membership: Membership,
        settings: &Settings,
    ) -> Judgement {
        if named.is_empty() {
            return Ok(Some(vacuous("this claim names no option")));
        }
        let Some(cover) = self.witness(model, named, membership, settings)? else {
            return Ok(Some(why(model, settings)));
        };
        let mut breached = named.to_vec();
        breached.retain(|&option| !membership.is_kept_by(&cover, option));
        let with = match membership {
            Membership::Always => "without",
            Membership::Never => "with",
        };
        Ok((!breached.is_empty()).then(|| {
            let message = format!("there is a solution {with} {}", options(model, &breached));
            evidence::example(failed(message), model, &cover, &breached)
        }))
    }

    /// A solution that breaches the claim if any does, and otherwise any solution.
    pub fn witness(
        &mut self,
        model: &Model,
        named: &[OptionId],
        membership: Membership,
        settings: &Settings,
    ) -> Evaluated<Option<Vec<OptionId>>> {
        let whole = &model.problem;
        let Some(first) = self.list(model, whole, 1, settings)?.covers.pop() else {
            return Ok(None);
        };
        if !named
            .iter()
            .all(|&option| membership.is_kept_by(&first, option))
        {
            return Ok(Some(first));
        }
        let problem = Problem {
            optimum: (whole.goal.has_cost()).then(|| whole.matrix.total_cost(&first)),
            ..whole.clone()
        };
        let mut choosable = named.to_vec();
        choosable.retain(|&option| !model.is_idle(option));
        let contraries: &mut dyn Iterator<Item = Problem> = match (membership, problem.goal) {
            (Membership::Always, _) => {
                &mut once(problem.bounding(named, 0, named.len() as u64 - 1))
            }
            // A new floor would make options count as needed.
            (Membership::Never, Goal::Irredundant) => {
                &mut choosable.iter().map(|&option| Problem {
                    taken: vec![option],
                    ..problem.clone()
                })
            }
            (Membership::Never, _) => &mut once(problem.bounding(&choosable, 1, UNBOUNDED)),
        };
        for contrary in contraries {
            if let Some(cover) = self.list(model, &contrary, 1, settings)?.covers.pop() {
                return Ok(Some(cover));
            }
        }
        Ok(Some(first))
    }
}

/// Whether a claim about the optimum holds, if that is the same anywhere from `cost` to `bound`.
pub fn settles(
    model: &Model,
    comparison: Comparison,
    claimed: &[Number],
    cost: Cost,
    bound: Cost,
) -> Option<bool> {
    let orders = model.cost_orders(cost, bound, claimed);
    let mut possible = [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .into_iter()
        .filter(|order| orders.contains(order))
        .map(|order| comparison.holds(order));
    let first = possible.next()?;
    possible.all(|other| other == first).then_some(first)
}

fn obeys_rules(model: &Model, cover: &[OptionId]) -> Evaluated<()> {
    match model.has_rules() {
        true => Referee::new(model).assess(cover).map(drop),
        false => Ok(()),
    }
}

/// One goal's value as a number, and several as a tuple.
fn as_claimed(values: &[Number]) -> String {
    match values {
        [only] => amount(only),
        _ => format!(
            "({})",
            Vec::from_iter(values.iter().map(Number::to_string)).join(", ")
        ),
    }
}

fn vacuous(message: &str) -> Diagnostic {
    failed(message).help("check its clauses: a claim about nothing would always hold")
}

fn why(model: &Model, settings: &Settings) -> Diagnostic {
    explain(model, settings, SHORT_BUDGET)
}
