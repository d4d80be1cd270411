//! Reads a solution that coverc has printed, as a place to search from.
//!
//! Options are matched by name, since the spec or its data may have changed since.

use rustc_hash::FxHashMap;

use super::json::index as json_index;
use super::words::short_label;
use crate::compile::{Failure, Inputs};
use crate::data::Loader;
use crate::matrix::OptionId;
use crate::model::Model;
use crate::query::explain::listing;
use crate::source::{Diagnostic, Sources, plural};
use crate::value::{Value, json};

/// So many options that are gone are named in the note.
const MOST_NAMED: usize = 5;

/// The chosen options that the model still has, and a note on any others.
pub struct Start {
    pub options: Vec<OptionId>,
    pub note: Option<String>,
}

/// An option as the file gives it.
struct Mention {
    key: String,
    shown: String,
}

/// The file is JSON, CSV or a workbook, whatever it is called. Of several solutions the first counts.
pub fn read(model: &Model, name: &str, bytes: &[u8], inputs: &Inputs) -> Result<Start, Failure> {
    let mut sources = Sources::default();
    let mut loader = Loader {
        sources: &mut sources,
        warnings: &mut Vec::new(),
        limits: &inputs.limits,
        control: &inputs.control,
        encoding: inputs.encoding,
    };
    let content = loader.load_results(name, bytes);
    let content = content.map_err(|error| Failure::new(error, &sources))?;
    let refusal = |why: &str| {
        Diagnostic::error("bad-start", format!("{name} {why}"))
            .help("give `--start` what `coverc solve` wrote as JSON, CSV or a workbook")
    };
    let first = content.as_seq().and_then(|rows| rows.iter().next());
    let answer = first.as_ref().unwrap_or(&content);
    let (mentions, key): (_, fn(&Model, OptionId) -> String) = match field(answer, "solutions") {
        Some(solutions) if solutions.as_seq().is_some() => (
            in_json(solutions).ok_or_else(|| refusal("holds no solution"))?,
            json_key,
        ),
        _ => (
            in_table(&content).ok_or_else(|| refusal("is not a solution"))?,
            table_key,
        ),
    };
    let is_empty = mentions.is_empty();
    let mut start = find(model, name, mentions, key);
    if is_empty {
        start.note = Some(format!("{name} names no options, so the start has none"));
    }
    Ok(start)
}

/// The same for the options of a solution of another model.
pub fn carry_over(model: &Model, other: &Model, options: &[OptionId]) -> Start {
    let mention = |&option: &OptionId| Mention {
        key: json_key(other, option),
        shown: other.option_label(option),
    };
    find(
        model,
        "the solution",
        options.iter().map(mention).collect(),
        json_key,
    )
}

fn find(
    model: &Model,
    name: &str,
    mentions: Vec<Mention>,
    key: fn(&Model, OptionId) -> String,
) -> Start {
    // Options with no name may share a key, and each mention takes the next of them.
    let mut wanted = FxHashMap::<&str, usize>::default();
    for mention in &mentions {
        *wanted.entry(&mention.key).or_default() += 1;
    }
    let mut options = Vec::from_iter(0..model.own_options() as OptionId);
    options.retain(|&option| match wanted.get_mut(&*key(model, option)) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    });
    let gone = mentions.iter().filter(|mention| wanted[&*mention.key] > 0);
    let gone = Vec::from_iter(gone.map(|mention| mention.shown.clone()));
    let note = (!gone.is_empty()).then(|| {
        let count = plural(gone.len() as u64, "option");
        let names = listing(gone.into_iter(), MOST_NAMED);
        format!("passed over {count} of {name} that the spec no longer has: {names}")
    });
    Start { options, note }
}

fn field<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    match record {
        Value::Map(map) => map.get(&name.into()),
        _ => None,
    }
}

/// An option with no index is known by its items too, since others may share its name.
fn key_of(name: &str, index: &str, items: impl FnOnce() -> String) -> String {
    match index {
        "[]" => format!("{name} {}", items()),
        _ => format!("{name}{index}"),
    }
}

fn json_key(model: &Model, option: OptionId) -> String {
    let items = || super::json::items(model, option);
    key_of(
        model.option_name(option).family,
        &json_index(model, option),
        items,
    )
}

fn in_json(solutions: &Value) -> Option<Vec<Mention>> {
    let solution = solutions.as_seq()?.iter().next()?;
    let mention = |option: Value| {
        let name = field(&option, "name")?.as_str()?;
        let index = json::value(field(&option, "index")?);
        let items = || field(&option, "items").map(json::value).unwrap_or_default();
        let key = key_of(name, &index, items);
        let shown = key.clone();
        Some(Mention { key, shown })
    };
    field(&solution, "options")?
        .as_seq()?
        .iter()
        .map(mention)
        .collect()
}

fn table_key(model: &Model, option: OptionId) -> String {
    crate::source::printable(&short_label(model, option)).into()
}

fn in_table(table: &Value) -> Option<Vec<Mention>> {
    let rows = Vec::from_iter(table.as_seq()?.iter());
    let Some(Value::Map(first)) = rows.first() else {
        return rows.is_empty().then(Vec::new);
    };
    // It is `option_` if a loop variable has its name. Before it stand only the numbers of the
    // record and the solution, unless someone has added columns.
    let is_named = |key: &Value, name: &str| {
        (key.as_str()).is_some_and(|key| key.trim_end_matches('_').eq_ignore_ascii_case(name))
    };
    let column = first
        .keys()
        .iter()
        .position(|key| is_named(key, "option"))?;
    let is_number = |&at: &usize| {
        ["record", "solution"]
            .iter()
            .any(|name| is_named(&first.keys()[at], name))
    };
    let numbers = Vec::from_iter((0..column).filter(is_number));
    let mut mentions = Vec::new();
    for row in &rows {
        let Value::Map(row) = row else { return None };
        let cells = row.values();
        if numbers.iter().all(|&at| cells[at] == first.values()[at]) {
            let shown = match &cells[column] {
                Value::None => "one with no name".into(),
                name => name.to_text().into_owned(),
            };
            // CSV puts a quote before what a spreadsheet would run.
            let key = shown.strip_prefix('\'').unwrap_or(&shown).into();
            mentions.push(Mention { key, shown });
        }
    }
    Some(mentions)
}
