//! A pigeonhole argument as cutting planes: the sum of "at least one" for each pigeon and "at most
//! one" for each hole.

use std::fmt::Write;
use std::io;

use super::log::{Lit, Log};
use crate::formats::export::opb::{self, ConstraintId};
use crate::matrix::Literal;
use crate::search::refute::pigeonhole::Pigeonhole;

/// Ends with a constraint that nothing can meet.
pub fn derive(argument: &Pigeonhole, log: &mut Log) -> io::Result<()> {
    let mut ids = Vec::new();
    for pigeon in &argument.pigeons {
        ids.push(log.propagated(pigeon.iter().map(|&own| (lit(own), 1)), 1)?);
    }
    for hole in &argument.holes {
        ids.extend(at_most_one(hole, log)?);
    }
    log.computed(&sum(ids[0].to_string(), &ids[1..])).map(drop)
}

fn lit(literal: Literal) -> Lit {
    Lit {
        variable: opb::variable(literal.option),
        is_positive: literal.chosen,
    }
}

fn sum(mut steps: String, ids: &[ConstraintId]) -> String {
    for id in ids {
        let _ = write!(steps, " {id} +");
    }
    steps
}

/// Grows the bound a literal at a time. With `k` so far, `k - 1` times their bound and the new
/// one's `k` exclusions hold each literal `k` times, and dividing by that rounds the degree up.
fn at_most_one(hole: &[Literal], log: &mut Log) -> io::Result<Option<ConstraintId>> {
    let mut bound = None;
    for (count, &next) in hole.iter().enumerate().skip(1) {
        let exclude = |&other| log.propagated([(!lit(next), 1), (!lit(other), 1)], 1);
        let exclusions: Vec<_> = hole[..count]
            .iter()
            .map(exclude)
            .collect::<Result<_, _>>()?;
        bound = Some(match bound {
            None => exclusions[0],
            Some(earlier) => {
                let steps = sum(format!("{earlier} {} *", count - 1), &exclusions);
                log.computed(&format!("{steps} {count} d"))?
            }
        });
    }
    Ok(bound)
}
