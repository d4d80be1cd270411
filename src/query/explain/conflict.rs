//! A small set of items, givens and forbids that cannot hold together.

use std::time::Duration;

use indexmap::IndexSet;

use super::briefly;
use super::phrases::{items, label_items, label_settled, options, unsolvable};
use crate::matrix::{Goal, Item, ItemId, Matrix, OptionId, Problem};
use crate::model::Model;
use crate::search::{Settings, any_cover};
use crate::source::{Diagnostic, plural};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rule {
    Given(OptionId),
    Forbid(OptionId),
    Item(ItemId),
}

/// The problem with only these rules. Options that help no floor are left out, unless given.
fn restricted(problem: &Problem, rules: &[Rule]) -> Problem {
    let (whole, mut matrix) = (&*problem.matrix, Matrix::default());
    let (mut ids, mut is_given, mut is_forbidden) = (
        vec![None; whole.item_count()],
        vec![false; whole.option_count()],
        vec![false; whole.option_count()],
    );
    for &rule in rules {
        match rule {
            Rule::Item(item) => ids[item as usize] = Some(matrix.add_item(whole.item(item))),
            Rule::Given(option) => is_given[option as usize] = true,
            Rule::Forbid(option) => is_forbidden[option as usize] = true,
        }
    }
    let has_floor = |&item: &ItemId| {
        ids[item as usize].is_some() && matches!(whole.item(item), Item::Primary { min: 1.., .. })
    };
    let mut given = Vec::new();
    for option in whole
        .options()
        .filter(|&option| !is_forbidden[option as usize])
    {
        if is_given[option as usize] || whole.items_of(option).iter().any(has_floor) {
            let id = matrix.add_option(
                whole
                    .entries(option)
                    .filter_map(|entry| Some(entry.on(ids[entry.item as usize]?))),
                1,
            );
            given.extend(is_given[option as usize].then_some(id));
        }
    }
    Problem {
        given,
        ..Problem::new(matrix, Goal::Any)
    }
}

/// Drops rules, many at a time and then one by one, while the rest stay unsolvable. Says whether
/// each rule that is left was shown to be needed.
fn shrink(problem: &Problem, rules: &mut Vec<Rule>, settings: &Settings) -> bool {
    let (mut size, mut patience) = (rules.len().div_ceil(2), Duration::from_millis(20));
    let mut needed = IndexSet::new();
    loop {
        let (mut start, mut is_sure) = (0, true);
        while start < rules.len() {
            if settings.control.check().is_err() {
                return false;
            }
            let end = (start + size).min(rules.len());
            if size == 1 && needed.contains(&rules[start]) {
                start = end;
                continue;
            }
            let rest = [&rules[..start], &rules[end..]].concat();
            match any_cover(&restricted(problem, &rest), &briefly(settings, patience)) {
                Ok(None) => *rules = rest,
                outcome => {
                    is_sure &= outcome.is_ok();
                    needed.extend((size == 1 && outcome.is_ok()).then_some(rules[start]));
                    start = end;
                }
            }
        }
        match (size, is_sure) {
            (..=1, true) => return true,
            (1, false) => patience *= 8,
            _ => size = size.div_ceil(2).min(rules.len().div_ceil(2)),
        }
    }
}

/// The conflict, and whether it is minimal. The model has no cover, and no given is forbidden.
pub fn smallest(model: &Model, settings: &Settings) -> (Diagnostic, bool) {
    let problem = &model.problem;
    let settled = problem
        .given
        .iter()
        .copied()
        .map(Rule::Given)
        .chain(problem.forbidden.iter().copied().map(Rule::Forbid));
    let mut rules = Vec::from_iter(
        IndexSet::<Rule>::from_iter(settled)
            .into_iter()
            .chain((0..problem.matrix.item_count() as ItemId).map(Rule::Item)),
    );
    let before = rules.len();
    let is_minimal = shrink(
        problem,
        &mut rules,
        &Settings {
            threads: 1,
            ..settings.clone()
        },
    );
    if !is_minimal && rules.len() == before {
        let error = unsolvable("the search ruled out every combination of options")
            .note("no smaller reason was found in the time");
        return (
            error.help("`coverc explain` with a long `--timeout` looks further"),
            false,
        );
    }
    let (mut ids, mut given, mut forbidden) = (Vec::new(), Vec::new(), Vec::new());
    for rule in rules {
        match rule {
            Rule::Item(item) => ids.push(item),
            Rule::Given(option) => given.push(option),
            Rule::Forbid(option) => forbidden.push(option),
        }
    }
    let counts = [
        (ids.len(), "item"),
        (given.len(), "given"),
        (forbidden.len(), "forbidden option"),
    ];
    let counts = Vec::from_iter(
        counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| plural(count as u64, noun)),
    );
    let mut error = unsolvable(format!(
        "{} cannot all hold",
        super::listing(counts.into_iter(), 3)
    ))
    .note(format!("items: {}", items(model, &ids)));
    for (title, own) in [("given", &given), ("forbidden", &forbidden)]
        .into_iter()
        .filter(|(_, own)| !own.is_empty())
    {
        error = error.note(format!("{title}: {}", options(model, own)));
    }
    error = error.note(match is_minimal {
        true => {
            "this set is minimal: it has no solution by itself, and without any one of them it has"
        }
        false => {
            "this set has no solution by itself; time ran out before it could be made any smaller"
        }
    });
    (
        label_items(label_settled(error, model, &given, &forbidden), model, &ids)
            .help("relax one of these, or add an option for one of the items"),
        is_minimal,
    )
}
