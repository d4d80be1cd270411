//! Goals and penalties, as every format speaks of them.

use indexmap::IndexMap;

use super::words::{amount, bindings, statement};
use crate::compile::Penalty;
use crate::model::Model;
use crate::query::{Status, Verdict};
use crate::source::Span;
use crate::value::Number;

/// More penalties than this are summed by statement.
const MOST_LISTED: usize = 20;

/// How one goal stands.
pub struct Score {
    /// Such as `min cost`.
    pub text: String,
    pub value: Number,
    /// The best solutions do not beat this.
    pub bound: Option<Number>,
}

/// A score for each goal, in order of rank. There is none without a cover.
pub fn scores(model: &Model, verdict: &Verdict) -> Vec<Score> {
    let Some(cost) = verdict.cost else {
        return Vec::new();
    };
    let bounds = verdict.bound.map(|bound| model.goal_bounds(cost, bound));
    let mut bounds = bounds.into_iter().flatten();
    let goals = model.goals().into_iter().zip(model.goal_values(cost));
    Vec::from_iter(goals.map(|(goal, value)| Score {
        text: goal.text,
        value,
        bound: bounds.next(),
    }))
}

/// The cost and whether it is proved best, after a line for each goal if the spec has more than a
/// plain cost. `None` unless the goal is a `min` or a `max`.
pub fn standing(model: &Model, verdict: &Verdict) -> Option<String> {
    let proof = match verdict.status {
        Status::Optimal => "proved best",
        _ => "not proved best",
    };
    let shortfall = |score: &Score| match &score.bound {
        Some(bound) if *bound != score.value => {
            format!(
                " (bound {}, gap {}%)",
                amount(bound),
                gap(&score.value, bound)
            )
        }
        _ => String::new(),
    };
    match &scores(model, verdict)[..] {
        [] => None,
        [only] if only.text == model.problem.goal.name() => Some(format!(
            "cost {}, {proof}{}",
            amount(&only.value),
            shortfall(only)
        )),
        scores => {
            let line = |score: &Score| {
                let text = crate::source::printable(&score.text);
                format!("{text}: {}{}\n", amount(&score.value), shortfall(score))
            };
            Some(String::from_iter(scores.iter().map(line)) + proof)
        }
    }
}

/// The distance from a value to its bound, as a percentage of the larger. It is rounded up.
pub fn gap(value: &Number, bound: &Number) -> f64 {
    let larger = value.to_f64().abs().max(bound.to_f64().abs());
    let distance = (value - bound).to_f64().abs();
    match value == bound {
        true => 0.0,
        false => (distance * 1e4 / larger).ceil() / 100.0,
    }
}

/// Each penalty's amount with what it is for, largest first.
pub fn penalty_rows(model: &Model, penalties: &[Penalty]) -> Vec<(String, String)> {
    let when = |penalty: &Penalty| match penalty.vars.is_empty() {
        true => String::new(),
        false => format!(" when {}", bindings(&penalty.vars)),
    };
    let mut groups = IndexMap::<(Span, usize), Vec<&Penalty>>::new();
    for (place, penalty) in penalties.iter().enumerate() {
        let apart = if penalties.len() > MOST_LISTED {
            0
        } else {
            place
        };
        groups
            .entry((penalty.span, apart))
            .or_default()
            .push(penalty);
    }
    let mut rows = Vec::from_iter(groups.values().map(|group| {
        let total = (group.iter()).fold(Number::ZERO, |total, penalty| &total + &penalty.amount);
        let largest = group[0];
        let detail = match group.len() {
            1 => when(largest),
            times => format!(
                " {times} times, at most {}{}",
                amount(&largest.amount),
                when(largest)
            ),
        };
        let separator = if detail.is_empty() { "" } else { "," };
        (
            total,
            format!("{}{separator}{detail}", statement(model, largest.span)),
        )
    }));
    rows.sort_by(|a, b| b.0.cmp(&a.0));
    Vec::from_iter(rows.into_iter().map(|(total, what)| (amount(&total), what)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_open_gap_never_reads_as_closed() {
        let gap = |value: i64, bound: i64| super::gap(&value.into(), &bound.into());
        assert_eq!(gap(200, 197), 1.5);
        assert_eq!(gap(1_000_000_001, 1_000_000_000), 0.01);
        assert_eq!(gap(0, -5), 100.0);
        assert_eq!(gap(0, 0), 0.0);
    }
}
