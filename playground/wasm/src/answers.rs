//! The library's results as the page's messages. Exact numbers go as text.

use coverc::{
    Checked, Choice, Error, Format, Model, Number, Outcome, Param, Penalty, Progress, Score,
    Solution, Status, Tally,
};
use serde_json::{Value, json};

/// A page is slow to lay out more. The CSV has them all.
const MOST_ROWS: usize = 1000;

pub fn failure(error: &Error) -> Value {
    match error.is_stopped() {
        true => json!({ "kind": "stopped" }),
        false => json!({ "kind": "error", "report": report(error) }),
    }
}

pub fn text(text: Result<String, Error>) -> Result<Value, Error> {
    Ok(json!({ "kind": "text", "text": text? }))
}

pub fn params(params: &[Param]) -> Value {
    let param = |param: &Param| json!({ "name": param.name(), "usual": param.argument(), "comment": param.comment() });
    json!({ "kind": "params", "params": Value::from_iter(params.iter().map(param)) })
}

pub fn compiled(model: &Model) -> Value {
    json!({
        "kind": "compiled",
        "items": model.items().len(),
        "options": model.options().len(),
        "warnings": Value::from_iter(model.warnings().iter().map(report)),
    })
}

pub fn progress(progress: &Progress) -> Value {
    json!({
        "kind": "progress",
        "nodes": progress.nodes,
        // JSON has no infinity.
        "found": progress.found.min(f64::MAX),
        "fraction": progress.fraction,
        "best": progress.best.as_ref().map(Number::to_string),
        "bound": progress.bound.as_ref().map(Number::to_string),
    })
}

pub fn solved(outcome: &Outcome, found: &Solution) -> Result<Value, Error> {
    Ok(json!({
        "kind": "solved",
        "status": outcome.status(),
        "goals": goals(&outcome.goals()),
        "solution": solution(found)?,
    }))
}

pub fn unsolvable(reason: Option<&Error>) -> Value {
    json!({ "kind": "unsolvable", "reason": reason.map(report) })
}

pub fn count(tally: &Tally) -> Result<Value, Error> {
    let is_of_best = tally.status() == Status::Optimal;
    let scores = if is_of_best { tally.goals() } else { vec![] };
    Ok(json!({ "kind": "count", "count": tally.count()?, "goals": goals(&scores) }))
}

pub fn claims(claims: &[Checked]) -> Value {
    let claim = |checked: &Checked| {
        let mut claim = json!(checked);
        claim["failure"] = json!(checked.failure().map(report));
        claim
    };
    json!({ "kind": "claims", "claims": Value::from_iter(claims.iter().map(claim)) })
}

pub fn solution(solution: &Solution) -> Result<Value, Error> {
    let file =
        |format| Ok::<_, Error>(String::from_utf8_lossy(&solution.render(format)?).into_owned());
    let option = |option: &Choice| {
        json!({
            "name": option.to_string(),
            "vars": vars(option.vars()),
            "cost": option.cost().to_string(),
        })
    };
    let penalty = |penalty: &Penalty| {
        json!({
            "amount": penalty.amount().to_string(),
            "line": penalty.line(),
            "statement": penalty.statement(),
            "vars": vars(penalty.vars()),
        })
    };
    let penalties = solution.penalties();
    Ok(json!({
        "positions": positions(solution),
        "picture": solution.picture()?,
        "svg": file(Format::Svg)?,
        "csv": file(Format::Csv)?,
        "options": Value::from_iter(solution.options().iter().take(MOST_ROWS).map(option)),
        "penalties": Value::from_iter(penalties.iter().take(MOST_ROWS).map(penalty)),
        "penaltyCount": penalties.len(),
    }))
}

/// What tells a solution from the others of its model.
pub fn positions(solution: &Solution) -> Vec<usize> {
    solution.options().iter().map(Choice::position).collect()
}

fn goals(scores: &[Score]) -> Value {
    Value::from_iter(scores.iter().map(|score| {
        json!({
            "text": score.text(),
            "value": score.value().to_string(),
            "bound": score.bound().map(Number::to_string),
        })
    }))
}

fn vars(vars: &[(String, coverc::Value)]) -> Value {
    Value::from_iter((vars.iter()).map(|(name, value)| json!([name, value.to_string()])))
}

fn report(error: &Error) -> Value {
    json!({ "diagnostics": error, "text": error.render(false) })
}
