//! Functions on dates and on the reports of test runners.

use chrono::{Datelike, NaiveDate};

use super::Call;
use crate::data::{self, Piece};
use crate::eval::Evaluated;
use crate::value::Value;

pub fn date(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    let order = call.optional_text(1)?;
    call.spend(4 * text.len())?;
    let written = &call.values[0];
    match (data::date(text, order), written.origin()) {
        (Ok(day), origin) => Ok(Value::int(day).at(origin)),
        (Err(error), Some(origin)) => Err(error.label(origin, "this date")),
        (Err(error), None) => Err(error),
    }
}

pub fn iso(call: &mut Call) -> Evaluated {
    Ok(Value::from(day(call)?.to_string()).at(call.values[0].origin()))
}

pub fn weekday(call: &mut Call) -> Evaluated {
    Ok(Value::int(
        day(call)?.weekday().num_days_from_monday().into(),
    ))
}

fn day(call: &Call) -> Evaluated<NaiveDate> {
    let value = &call.values[0];
    let name = call.builtin.name;
    value.as_int().and_then(data::day).ok_or_else(|| {
        let message = format!("`{name}` needs the number of a day in the years 1 to 9999");
        value
            .blamed("wrong-kind", message, call.nodes[0].span)
            .help(format!(
                "`date` gives one, as in `{name}(date(\"2027-03-04\"))`"
            ))
    })
}

pub fn junit(call: &mut Call) -> Evaluated {
    let tests = data::junit(report(call)?, &call.machine.sources)?;
    call.machine.admit(tests, call.span)
}

pub fn lcov(call: &mut Call) -> Evaluated {
    let tests = data::lcov(report(call)?, &call.machine.limits)?;
    call.machine.admit(tests, call.span)
}

/// The first argument, with its place if its file holds it letter for letter.
fn report<'a>(call: &mut Call<'a>) -> Evaluated<Piece<'a>> {
    let text = call.text(0)?;
    call.spend(text.len() / 2)?;
    let origin = call.values[0].origin();
    let span = origin.filter(|span| span.range().len() == text.len());
    Ok(Piece { text, span })
}
