//! The reasons that take no reasoning: givens that clash, and an item with too few options.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::phrases::{label_items, label_settled, options, rule, unsolvable};
use crate::matrix::{Entry, ItemId, Matrix, OptionId};
use crate::model::Model;
use crate::search::Load;
use crate::source::Diagnostic;

fn entry_on(matrix: &Matrix, option: OptionId, item: ItemId) -> Option<Entry> {
    matrix.entries(option).find(|entry| entry.item == item)
}

/// What the givens have done to the items.
pub struct Givens {
    pub options: IndexSet<OptionId>,
    loads: Vec<Load>,
}

impl Givens {
    /// Fails with the first given that does not fit, and its entry.
    pub fn of(model: &Model) -> Result<Self, (Self, OptionId, Entry)> {
        let matrix = &model.problem.matrix;
        let mut givens = Self {
            options: IndexSet::new(),
            loads: matrix.items().iter().map(|&item| Load::of(item)).collect(),
        };
        for &option in IndexSet::<OptionId>::from_iter(model.problem.given.iter().copied()).iter() {
            if let Some(entry) = givens.obstacle(matrix, option) {
                return Err((givens, option, entry));
            }
            givens.options.insert(option);
            matrix.entries(option).for_each(|entry| {
                givens.loads[entry.item as usize] = givens.loads[entry.item as usize].with(entry)
            });
        }
        Ok(givens)
    }

    /// An entry of the option for which the givens leave no room.
    pub fn obstacle(&self, matrix: &Matrix, option: OptionId) -> Option<Entry> {
        matrix
            .entries(option)
            .find(|&entry| !self.loads[entry.item as usize].admits(entry))
    }

    /// The givens that stand in the way of an entry.
    pub fn rivals(&self, matrix: &Matrix, entry: Entry) -> Vec<OptionId> {
        let users = self
            .options
            .iter()
            .copied()
            .filter(|&given| entry_on(matrix, given, entry.item).is_some());
        users
            .take(if matrix.item(entry.item).is_primary() {
                usize::MAX
            } else {
                1
            })
            .collect()
    }
}

pub fn clash(model: &Model) -> Option<Diagnostic> {
    let (problem, matrix) = (&model.problem, &*model.problem.matrix);
    let forbidden = FxHashSet::from_iter(&problem.forbidden);
    if let Some(&option) = problem
        .given
        .iter()
        .find(|option| forbidden.contains(option))
    {
        let error = unsolvable(format!(
            "{} is both given and forbidden",
            model.option_label(option)
        ));
        return Some(
            label_settled(error, model, &[option], &[option]).help("remove one of the two"),
        );
    }
    let (givens, option, entry) = Givens::of(model).err()?;
    let (mut all, name) = (givens.rivals(matrix, entry), model.item_name(entry.item));
    all.push(option);
    let uses = Vec::from_iter(
        all.iter()
            .filter_map(|&given| entry_on(matrix, given, entry.item)),
    );
    let detail = match matrix.item(entry.item).is_primary() {
        true => format!(
            "together they put {} on it, and it takes {}",
            model.weight(
                entry.item,
                uses.iter().map(|entry| entry.weight()).sum::<u64>()
            ),
            rule(model, entry.item)
        ),
        false if uses.iter().all(|entry| entry.colour() != 0) => format!(
            "they give it the colours {} and {}",
            model.colour(uses[0].colour()),
            model.colour(entry.colour())
        ),
        false => "only one option may use it".into(),
    };
    let message = match all.len() {
        1 => format!("the given {} is too much for {name}", options(model, &all)),
        _ => format!("the givens {} clash on {name}", options(model, &all)),
    };
    let error = label_settled(unsolvable(message).note(detail), model, &all, &[]);
    Some(label_items(error, model, &[entry.item]).help("change or remove one of them"))
}

/// The item with too few options that takes the fewest givens and forbids to explain.
pub fn starved(model: &Model) -> Option<Diagnostic> {
    let (matrix, givens) = (&*model.problem.matrix, Givens::of(model).ok()?);
    let (columns, forbidden) = (
        matrix.columns(),
        FxHashSet::from_iter(model.problem.forbidden.iter().copied()),
    );
    let is_live = Vec::from_iter(matrix.options().map(|option| {
        givens.options.contains(&option)
            || !forbidden.contains(&option) && givens.obstacle(matrix, option).is_none()
    }));
    let supply = |item| {
        columns
            .tagged(item)
            .filter(|(option, _)| is_live[*option as usize])
            .map(|(_, entry)| entry.weight())
            .sum::<u64>()
    };
    let is_short = |item: &ItemId| matches!(matrix.item(*item), crate::matrix::Item::Primary { min, .. } if supply(*item) < min);
    let starved = Vec::from_iter((0..matrix.item_count() as ItemId).filter(is_short));
    let &item = starved
        .iter()
        .min_by_key(|&&item| columns.ids(item).len())?;
    let lost = columns
        .ids(item)
        .iter()
        .copied()
        .filter(|&option| !is_live[option as usize]);
    let (barred, crowded): (Vec<_>, Vec<_>) = lost.partition(|option| forbidden.contains(option));
    let name = model.item_name(item);
    let mut error = unsolvable(match supply(item) {
        0 if columns.ids(item).is_empty() => format!("no option covers {name}"),
        0 => format!("every option that covers {name} is ruled out"),
        left => format!(
            "{name} needs {}, and its options can give only {}",
            rule(model, item),
            model.weight(item, left)
        ),
    });
    if !barred.is_empty() {
        error = error.note(format!("forbidden: {}", options(model, &barred)));
    }
    let mut rivals = IndexSet::new();
    for (place, &option) in crowded.iter().enumerate().take(100) {
        let entry = givens.obstacle(matrix, option)?;
        let (own, through) = (givens.rivals(matrix, entry), model.item_name(entry.item));
        let cause = if own.is_empty() {
            format!("is too much for {through}")
        } else {
            format!(
                "clashes with the given {} on {through}",
                options(model, &own)
            )
        };
        error
            .notes
            .extend((place < 12).then(|| format!("{} {cause}", model.option_label(option))));
        rivals.extend(own);
    }
    let others = Vec::from_iter(starved.iter().copied().filter(|&other| other != item));
    error.notes.extend(
        (!others.is_empty())
            .then(|| format!("also short of options: {}", super::items(model, &others))),
    );
    let help = if barred.is_empty() && rivals.is_empty() {
        "add an option that covers it, or lower its bounds"
    } else {
        "relax a `forbid` or a `given` shown here, or add an option"
    };
    Some(
        label_items(
            label_settled(error, model, &Vec::from_iter(rivals), &barred),
            model,
            &[item],
        )
        .help(help),
    )
}
