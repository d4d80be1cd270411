//! What a few searches settle for many claims about one model.
//!
//! Each claim by itself takes a pass over the matrix, so thousands would take quadratic time. Only
//! claims that hold are settled here: one that fails is judged alone, for its evidence.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::Judge;
use super::judge::{Membership, settles};
use crate::compile::Test;
use crate::matrix::{Cost, OptionId};
use crate::model::Model;
use crate::query::explain::{SHORT_BUDGET, briefly};
use crate::query::{Solver, Status, Wanted};
use crate::search::Settings;
use crate::value::Number;

/// Fewer claims of a kind than this are simply judged one by one.
const MANY: usize = 16;
/// Each counterexample drops some options from a joint claim. After so many it is given up.
const MOST_COUNTEREXAMPLES: usize = 32;

#[derive(Default)]
pub struct Survey {
    always: FxHashSet<OptionId>,
    never: FxHashSet<OptionId>,
    count: Option<Number>,
    is_solvable: Option<bool>,
    optimum: Option<Cost>,
}

impl Survey {
    pub fn new(model: &Model, tests: &[&Test], judge: &mut Judge, settings: &Settings) -> Self {
        let has_many =
            |is_kind: fn(&Test) -> bool| tests.iter().filter(|test| is_kind(test)).count() >= MANY;
        let mut survey = Self::default();
        if has_many(|test| matches!(test, Test::Always(_) | Test::Never(_))) {
            survey.always = jointly(model, tests, Membership::Always, judge, settings);
            survey.never = jointly(model, tests, Membership::Never, judge, settings);
        }
        // These claims may be decided with far less than a count or an optimum, so the search is short.
        if has_many(|test| matches!(test, Test::Solutions(..) | Test::Unique)) {
            let tally = Solver::default().count(&model.problem, &briefly(settings, SHORT_BUDGET));
            survey.count = tally.count.ok().map(|count| BigInt::from(count).into());
        }
        if has_many(|test| matches!(test, Test::Cost(..) | Test::Solvable | Test::Unsolvable)) {
            let brief = briefly(settings, SHORT_BUDGET);
            let outcome = Solver::default()
                .answer(model, &brief, Wanted::ONE, &mut |_| ControlFlow::Break(()));
            if let Ok(verdict) = outcome.map(|outcome| outcome.verdict) {
                let is_known = verdict.status != Status::Unknown;
                survey.is_solvable = is_known.then_some(verdict.status != Status::Unsolvable);
                survey.optimum = verdict.cost.filter(|_| verdict.status == Status::Optimal);
            }
        }
        survey
    }

    /// Whether it has shown that the claim holds.
    pub fn proves(&self, model: &Model, test: &Test) -> bool {
        let has_all = |known: &FxHashSet<_>, named: &[OptionId]| {
            !named.is_empty() && named.iter().all(|option| known.contains(option))
        };
        match test {
            Test::Always(named) => has_all(&self.always, named),
            Test::Never(named) => has_all(&self.never, named),
            Test::Solvable => self.is_solvable == Some(true),
            Test::Unsolvable => self.is_solvable == Some(false),
            Test::Unique => self.count == Some(Number::ONE),
            Test::Solutions(comparison, claimed) => {
                (self.count.as_ref()).is_some_and(|count| comparison.holds(count.cmp(claimed)))
            }
            Test::Cost(comparison, claimed) => (self.optimum)
                .is_some_and(|cost| settles(model, *comparison, claimed, cost, cost) == Some(true)),
            Test::DistinctSolutions(..) | Test::Covers(_) | Test::NoBinding => false,
        }
    }
}

/// Those of the options in claims of this kind that are shown to be as claimed.
fn jointly(
    model: &Model,
    tests: &[&Test],
    membership: Membership,
    judge: &mut Judge,
    settings: &Settings,
) -> FxHashSet<OptionId> {
    let mut named = Vec::new();
    for test in tests {
        if let (Test::Always(own), Membership::Always) | (Test::Never(own), Membership::Never) =
            (test, membership)
        {
            named.extend(own);
        }
    }
    named.sort_unstable();
    named.dedup();
    for _ in 0..MOST_COUNTEREXAMPLES {
        if named.is_empty() {
            break;
        }
        match judge.witness(model, &named, membership, settings) {
            Ok(Some(cover)) => {
                let count = named.len();
                named.retain(|option| membership.is_kept_by(&cover, *option));
                if named.len() == count {
                    return named.into_iter().collect();
                }
            }
            Ok(None) | Err(_) => break,
        }
    }
    FxHashSet::default()
}
