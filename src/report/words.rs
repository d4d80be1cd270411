//! Phrases that several formats share.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::printer::{Case, Layout, Shown};
use crate::matrix::{Entry, OptionId};
use crate::model::Model;
use crate::source::{Span, printable};
use crate::syntax::on_one_line;
use crate::value::{Number, Value};

/// So many characters of a statement are quoted.
const LONGEST_STATEMENT: usize = 64;
/// How closely the decimal beside a fraction is given.
const SIGNIFICANT_DIGITS: f64 = 6.0;
const MOST_PLACES: f64 = 40.0;

/// What a writer has made of each option so far, so that a long stream formats each once.
#[derive(Default)]
pub struct Memo(FxHashMap<OptionId, String>);

impl Memo {
    pub fn get(&mut self, option: OptionId, make: impl FnOnce() -> String) -> &str {
        self.0.entry(option).or_insert_with(make)
    }
}

/// An option as a spec would name it, with its entries if the name does not single it out.
pub fn label(model: &Model, option: OptionId) -> String {
    let name = model.option_name(option);
    let matrix = &model.problem.matrix;
    let is_named = |&item| model.item_name(item).index.is_empty();
    let is_row_of_names = || !name.index.is_empty() && matrix.items_of(option).iter().all(is_named);
    if !(model.is_shown_by_items(option) || model.is_plain() && is_row_of_names()) {
        return format!("{name:#}");
    }
    let entries: Vec<_> = matrix
        .entries(option)
        .take(model.own_items_of(option).len())
        .map(|one| entry(model, one))
        .collect();
    format!("{name} {{ {} }}", entries.join(", "))
        .trim_start()
        .into()
}

/// An option in as few words as will do: a row of a plain matrix is just its number.
pub fn short_label(model: &Model, option: OptionId) -> String {
    let name = model.option_name(option);
    match (model.is_plain(), name.index.first()) {
        (true, Some(row)) => row.to_string(),
        _ if model.is_shown_by_items(option) => label(model, option),
        _ => name.to_string(),
    }
}

fn entry(model: &Model, entry: Entry) -> String {
    let mut text = model.item_name(entry.item).to_string();
    if model.problem.matrix.item(entry.item).is_primary() {
        let weight = model.weight(entry.item, entry.weight());
        if weight != Number::ONE {
            let _ = write!(text, " * {weight}");
        }
    } else if entry.colour() != 0 {
        let _ = write!(text, " = {}", model.colour(entry.colour()));
    }
    text
}

/// Such as "record 2" or "n = 8".
pub fn title(layout: &Layout, case: &Case) -> String {
    match layout.params.is_empty() {
        true => format!("record {}", case.record),
        false => bindings(&layout.bindings(case)),
    }
}

/// The title, where answers need telling apart.
pub fn heading(layout: &Layout, case: &Case) -> Option<String> {
    (layout.batch || !layout.params.is_empty()).then(|| title(layout, case))
}

/// Such as "record 2, solution 5". `None` for a lone solution.
pub fn caption(shown: &Shown) -> Option<String> {
    let layout = shown.layout;
    let title = heading(layout, shown.case);
    let number = layout.several.then(|| format!("solution {}", shown.number));
    title
        .into_iter()
        .chain(number)
        .reduce(|title, number| format!("{title}, {number}"))
}

/// Such as "undecided: rows = 9, 12..15". `None` if there are no values.
pub fn undecided(param: &str, values: &[Value]) -> Option<String> {
    let are_next = |a: &Value, b: &Value| {
        (a.as_int().zip(b.as_int())).is_some_and(|(a, b)| a.abs_diff(b) == 1)
    };
    let runs = values.chunk_by(are_next).map(|run| match run {
        [first, .., last] if first.as_int() < last.as_int() => {
            format!("{}..{}", first.brief(), last.brief())
        }
        [first, .., last] => format!("{}..{}", last.brief(), first.brief()),
        _ => run[0].brief(),
    });
    let runs = Vec::from_iter(runs).join(", ");
    (!values.is_empty()).then(|| printable(&format!("undecided: {param} = {runs}")).into())
}

/// A number for people. A fraction that no decimal can write gets its first digits beside it.
pub fn amount(number: &Number) -> String {
    if number.is_whole() || number.decimal_places().is_some() {
        return number.to_string();
    }
    let near = number.to_f64();
    let whole_digits = near.abs().log10().floor() + 1.0;
    let places = (SIGNIFICANT_DIGITS - whole_digits).clamp(1.0, MOST_PLACES) as usize;
    format!("{number} (about {near:.places$})")
}

/// Such as "line 12: require on(p, d) for p in staff", cut short if it is long.
pub fn statement(model: &Model, span: Span) -> String {
    let mut text = on_one_line(model.sources.text(span));
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_STATEMENT) {
        text.replace_range(text[..cut].rfind(' ').unwrap_or(cut).., " …");
    }
    format!(
        "line {}: {}",
        model.sources.locate(span).line,
        printable(&text)
    )
}

/// Such as `p = "Ann", d = 3`.
pub fn bindings(vars: &[(String, Value)]) -> String {
    let bound = vars
        .iter()
        .map(|(name, value)| format!("{name} = {}", value.brief()));
    printable(&Vec::from_iter(bound).join(", ")).into()
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;

    use super::*;

    #[test]
    fn only_a_fraction_with_no_decimal_gets_one_beside_it() {
        let shown =
            |above: i32, below: i32| amount(&BigRational::new(above.into(), below.into()).into());
        assert_eq!(shown(126_744, 611), "126744/611 (about 207.437)");
        assert_eq!(shown(-1, 3000), "-1/3000 (about -0.000333333)");
        assert_eq!(shown(5, 2), "2.5");
    }
}
