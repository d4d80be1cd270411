//! `--format json`. It is written by hand so that solutions stream and numbers keep every digit.

use std::fmt::Write;

use super::printer::{Layout, Page, Shown, Writer};
use super::words::Memo;
use crate::control::Stop;
use crate::matrix::OptionId;
use crate::model::Model;
use crate::query::{Outcome, Tally, Verdict};
use crate::source::Diagnostic;
use crate::value::json::{array, number, string, value};

const VERSION: u32 = 1;

#[derive(Default)]
pub struct Json {
    options: Memo,
}

impl Writer for Json {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let (layout, out) = (shown.layout, &mut page.text);
        if shown.number == 1 {
            open(layout, shown.record, Some(shown.model), shown.verdict, out);
            field(layout, "solutions", "[", out);
        } else {
            out.push(',');
        }
        out.push_str(indent(layout, 2));
        out.push_str("{\"options\": [");
        for (at, &id) in shown.cover.iter().enumerate() {
            if at > 0 {
                out.push(',');
            }
            out.push_str(indent(layout, 3));
            out.push_str(self.options.get(id, || option(shown.model, id)));
        }
        out.push_str(indent(layout, 2));
        out.push_str("]}");
        Ok(())
    }
}

pub fn end(
    layout: &Layout,
    record: u64,
    model: Option<&Model>,
    outcome: &Outcome,
    out: &mut String,
) {
    if outcome.found == 0 {
        open(layout, record, model, &outcome.verdict, out);
        field(layout, "solutions", "[]", out);
    } else {
        out.push_str(indent(layout, 1));
        out.push(']');
    }
    close(layout, outcome.stop, out);
}

pub fn count(layout: &Layout, record: u64, model: Option<&Model>, tally: &Tally, out: &mut String) {
    open(layout, record, model, &tally.verdict, out);
    if let Ok(count) = &tally.count {
        field(layout, "count", &format!("\"{count}\""), out);
    }
    close(layout, tally.count.as_ref().err().copied(), out);
}

pub fn error(layout: &Layout, record: u64, message: &str, out: &mut String) {
    start(layout, record, "error", out);
    field(layout, "error", &string(message), out);
    close(layout, None, out);
}

fn start(layout: &Layout, record: u64, status: &str, out: &mut String) {
    let _ = write!(out, "{{{}\"format\": {VERSION}", indent(layout, 1));
    if layout.batch {
        field(layout, "record", &record.to_string(), out);
    }
    field(layout, "status", &string(status), out);
}

fn open(layout: &Layout, record: u64, model: Option<&Model>, verdict: &Verdict, out: &mut String) {
    start(layout, record, verdict.status.name(), out);
    for (name, units) in [("cost", verdict.cost), ("bound", verdict.bound)] {
        if let (Some(model), Some(units)) = (model, units) {
            field(layout, name, &number(&model.cost(units)), out);
        }
    }
}

fn close(layout: &Layout, stop: Option<Stop>, out: &mut String) {
    if let Some(stop) = stop {
        field(layout, "stopped", &string(Diagnostic::from(stop).code), out);
    }
    out.push_str(indent(layout, 0));
    out.push_str("}\n");
}

fn field(layout: &Layout, name: &str, value: &str, out: &mut String) {
    let gap = if layout.batch { " " } else { indent(layout, 1) };
    let _ = write!(out, ",{gap}\"{name}\": {value}");
}

/// A new line at this depth, or nothing where each answer keeps to one line.
fn indent(layout: &Layout, depth: usize) -> &'static str {
    match layout.batch {
        true => "",
        false => &"\n      "[..=2 * depth],
    }
}

fn option(model: &Model, id: OptionId) -> String {
    let matrix = &model.problem.matrix;
    let name = model.option_name(id);
    let index = match model.is_plain() {
        true => format!("[{}]", u64::from(id) + 1),
        false => array(name.index.iter().map(value)),
    };
    let vars = model.option_vars(id);
    let vars = vars
        .iter()
        .map(|(name, held)| format!("{}: {}", string(name), value(held)));
    let item = |&item| string(&model.item_name(item).to_string());
    format!(
        "{{\"name\": {}, \"index\": {index}, \"vars\": {{{}}}, \"cost\": {}, \"items\": {}}}",
        string(name.family),
        vars.collect::<Vec<_>>().join(", "),
        number(&model.cost(matrix.cost(id))),
        array(matrix.items_of(id).iter().map(item)),
    )
}
