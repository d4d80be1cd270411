//! Warnings about options that are legal but suspect.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::matrix::{Entry, OptionId};
use crate::model::Model;
use crate::source::{Diagnostic, plural};

/// One warning of each kind for each statement, at most.
pub fn warn_of_suspects(model: &mut Model) {
    let Some(names) = model.spec_names() else {
        return;
    };
    let matrix = &model.problem.matrix;
    let mut warnings = Vec::new();
    let given = FxHashSet::from_iter(&model.problem.given);
    let when = |warning: Diagnostic, option| {
        let vars = Vec::from_iter(
            names
                .vars(option)
                .iter()
                .map(|(name, value)| format!("{name} = {}", value.brief())),
        );
        if vars.is_empty() {
            warning
        } else {
            warning.note(format!("when {}", vars.join(", ")))
        }
    };
    let ends = names
        .batches
        .iter()
        .skip(1)
        .map(|batch| batch.first_option)
        .chain([names.own_options as OptionId]);
    let mut seen = FxHashMap::<u64, OptionId>::default();
    for (batch, end) in names.batches.iter().zip(ends) {
        let mut idle = (batch.first_option..end)
            .filter(|option| model.is_idle(*option) && !given.contains(option));
        if let Some(first) = idle.next() {
            let message = match idle.count() {
                0 => format!(
                    "{} has no primary item, so it is never chosen",
                    model.option_label(first)
                ),
                more => format!(
                    "{} and {} have no primary item, so they are never chosen",
                    model.option_label(first),
                    plural(more as u64, "other option")
                ),
            };
            let help = "add a primary item, or leave it out with `where`; with no braces it is a switch, which may be chosen or not";
            warnings.push(
                when(Diagnostic::warning("no-primary-item", message), first)
                    .label(batch.span, "declared here")
                    .help(help),
            );
        }
        let sorted = |option| {
            let mut entries: Vec<Entry> = matrix.entries(option).collect();
            entries.retain(|entry| names.is_own_item(entry.item));
            entries.sort_unstable();
            entries
        };
        let mut nameless =
            (batch.first_option..end).take_while(|&option| names.is_nameless(option));
        let twins = nameless.find_map(|option| {
            let entries = sorted(option);
            let twin = seen.insert(
                std::hash::BuildHasher::hash_one(
                    &rustc_hash::FxBuildHasher,
                    (batch.family, &entries),
                ),
                option,
            )?;
            (sorted(twin) == entries).then_some((twin, option))
        });
        if let Some((twin, option)) = twins {
            let warning = Diagnostic::warning(
                "identical-options",
                format!("two options are both {}", model.option_label(option)),
            );
            let mut warning =
                when(warning, option).label(batch.span, "each counts as a solution of its own");
            if twin < batch.first_option {
                warning = warning.label(names.batch(twin).0.span, "the other");
            }
            warnings.push(warning.help("drop the repeats with `unique`, or give the options an index if they are meant to differ"));
        }
    }
    model.warnings.extend(warnings);
}
