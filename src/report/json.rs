//! `--format json`. It is written by hand so that solutions stream and numbers keep every digit.

use std::fmt::Write;

use super::fields;
use super::goals::{Score, scores};
use super::printer::{Case, Layout, Page, Shown, Writer};
use super::words::Memo;
use crate::compile::Penalty;
use crate::control::Stop;
use crate::matrix::OptionId;
use crate::model::Model;
use crate::query::{Outcome, Tally, Verdict};
use crate::source::Diagnostic;
use crate::value::Value;
use crate::value::json::{array, number, string, value};

const VERSION: u32 = 1;

pub struct Json {
    options: Memo,
    has_fields: bool,
}

impl Json {
    pub fn new(model: &Model) -> Self {
        Self {
            options: Memo::default(),
            has_fields: !fields::names(model).is_empty(),
        }
    }

    /// Writes the field `solutions` with just this one.
    pub fn write_only(&mut self, shown: &Shown, out: &mut String) {
        field(shown.layout, "solutions", "[", out);
        self.solution(shown, out);
        out.extend([indent(shown.layout, 1), "]"]);
    }

    fn solution(&mut self, shown: &Shown, out: &mut String) {
        let layout = shown.layout;
        out.push_str(indent(layout, 2));
        out.push_str("{\"options\": [");
        for (at, &id) in shown.found.options.iter().enumerate() {
            if at > 0 {
                out.push(',');
            }
            out.push_str(indent(layout, 3));
            out.push_str(self.options.get(id, || option(shown.model, id)));
        }
        out.push_str(indent(layout, 2));
        out.push(']');
        if shown.model.has_rules() {
            let penalties = shown.found.penalties.iter();
            list(
                layout,
                "penalties",
                penalties.map(|own| penalty(shown.model, own)),
                out,
            );
        }
        if self.has_fields {
            let records = fields::records(shown.model, &shown.found.options);
            list(
                layout,
                "rows",
                records.iter().map(|record| vars(record)),
                out,
            );
        }
        out.push('}');
    }
}

impl Writer for Json {
    fn write(&mut self, shown: &Shown, page: &mut Page) -> Result<(), Diagnostic> {
        let layout = shown.layout;
        let out = &mut page.text;
        if shown.number == 1 {
            open(
                layout,
                shown.case,
                Some(shown.model),
                &shown.found.verdict,
                out,
            );
            field(layout, "solutions", "[", out);
        } else {
            out.push(',');
        }
        self.solution(shown, out);
        Ok(())
    }
}

/// A further field of a solution, with an element on each line.
fn list(
    layout: &Layout,
    name: &str,
    elements: impl ExactSizeIterator<Item = String>,
    out: &mut String,
) {
    let _ = write!(out, ", \"{name}\": [");
    let end = if elements.len() > 0 {
        indent(layout, 2)
    } else {
        ""
    };
    for (at, element) in elements.enumerate() {
        out.extend([if at > 0 { "," } else { "" }, indent(layout, 3), &element]);
    }
    out.extend([end, "]"]);
}

/// A field of the answer that lists options.
pub fn options(
    layout: &Layout,
    name: &str,
    model: Option<&Model>,
    options: &[OptionId],
    out: &mut String,
) {
    let Some(model) = model.filter(|_| !options.is_empty()) else {
        return field(layout, name, "[]", out);
    };
    field(layout, name, "[", out);
    for (at, &id) in options.iter().enumerate() {
        let comma = if at > 0 { "," } else { "" };
        out.extend([comma, indent(layout, 2), &option(model, id)]);
    }
    out.extend([indent(layout, 1), "]"]);
}

pub fn end(
    layout: &Layout,
    case: &Case,
    model: Option<&Model>,
    outcome: &Outcome,
    out: &mut String,
) {
    if outcome.found == 0 {
        open(layout, case, model, &outcome.verdict, out);
        field(layout, "solutions", "[]", out);
    } else {
        out.push_str(indent(layout, 1));
        out.push(']');
    }
    close(layout, outcome.stop, out);
}

pub fn count(layout: &Layout, case: &Case, model: Option<&Model>, tally: &Tally, out: &mut String) {
    open(layout, case, model, &tally.verdict, out);
    if let Ok(count) = &tally.count {
        field(layout, "count", &format!("\"{count}\""), out);
    }
    close(layout, tally.count.as_ref().err().copied(), out);
}

pub fn error(layout: &Layout, case: &Case, message: &str, out: &mut String) {
    start(layout, case, "error", out);
    field(layout, "error", &string(message), out);
    close(layout, None, out);
}

fn start(layout: &Layout, case: &Case, status: &str, out: &mut String) {
    let _ = write!(out, "{{{}\"format\": {VERSION}", indent(layout, 1));
    if layout.batch {
        field(layout, "record", &case.record.to_string(), out);
    }
    if !case.values.is_empty() {
        field(layout, "params", &vars(&layout.bindings(case)), out);
    }
    if !case.undecided.is_empty() {
        field(
            layout,
            "undecided",
            &array(case.undecided.iter().map(value)),
            out,
        );
    }
    field(layout, "status", &string(status), out);
}

pub fn open(
    layout: &Layout,
    case: &Case,
    model: Option<&Model>,
    verdict: &Verdict,
    out: &mut String,
) {
    start(layout, case, verdict.status.name(), out);
    for (name, units) in [("cost", verdict.cost), ("bound", verdict.bound)] {
        if let (Some(model), Some(units)) = (model, units) {
            field(layout, name, &number(&model.cost(units)), out);
        }
    }
    if let Some(order) = &case.symmetries {
        field(layout, "symmetries", &format!("\"{order}\""), out);
    }
    if let Some(model) = model.filter(|model| model.has_rules()) {
        field(
            layout,
            "goals",
            &array(scores(model, verdict).iter().map(goal)),
            out,
        );
    }
}

pub fn close(layout: &Layout, stop: Option<Stop>, out: &mut String) {
    if let Some(stop) = stop {
        field(layout, "stopped", &string(Diagnostic::from(stop).code), out);
    }
    out.push_str(indent(layout, 0));
    out.push_str("}\n");
}

pub fn field(layout: &Layout, name: &str, value: &str, out: &mut String) {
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

fn goal(score: &Score) -> String {
    format!(
        "{{\"text\": {}, \"value\": {}, \"bound\": {}}}",
        string(&score.text),
        number(&score.value),
        score.bound.as_ref().map_or("null".into(), number),
    )
}

fn penalty(model: &Model, penalty: &Penalty) -> String {
    format!(
        "{{\"line\": {}, \"vars\": {}, \"amount\": {}}}",
        model.sources.locate(penalty.span).line,
        vars(&penalty.vars),
        number(&penalty.amount),
    )
}

fn option(model: &Model, id: OptionId) -> String {
    format!(
        "{{\"name\": {}, \"index\": {}, \"vars\": {}, \"cost\": {}, \"items\": {}}}",
        string(model.option_name(id).family),
        index(model, id),
        vars(&model.option_vars(id)),
        number(&model.option_cost(id)),
        items(model, id),
    )
}

fn vars(vars: &[(impl AsRef<str>, Value)]) -> String {
    let fields = vars
        .iter()
        .map(|(name, held)| format!("{}: {}", string(name.as_ref()), value(held)));
    format!("{{{}}}", Vec::from_iter(fields).join(", "))
}

/// That of a plain matrix's option is its row number.
pub(super) fn index(model: &Model, id: OptionId) -> String {
    match model.is_plain() {
        true => format!("[{}]", u64::from(id) + 1),
        false => array(model.option_name(id).index.iter().map(value)),
    }
}

pub(super) fn items(model: &Model, id: OptionId) -> String {
    let item = |&item| string(&model.item_name(item).to_string());
    array(model.own_items_of(id).iter().map(item))
}
