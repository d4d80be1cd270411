//! Finds the options that a `given`, a `forbid` or a claim names.

use crate::compile::program::Selection;
use crate::eval::{Evaluated, Index, Machine};
use crate::matrix::OptionId;
use crate::model::family::Family;
use crate::model::names::SpecNames;
use crate::source::{Diagnostic, Span};
use crate::value::Value;

/// Which of the options that a REF names must exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Each,
    /// At least one, if it names any.
    Some,
}

/// Options with no index can be named only if there is one of them.
#[inline]
pub fn refuse_ambiguous(family: &Family, span: Span) -> Evaluated<()> {
    let Some((0, head)) = family.arity.filter(|_| family.len() > 1) else {
        return Ok(());
    };
    let name = &family.name;
    let message = format!("`{name}` is the name of {} options", family.len());
    Err(Diagnostic::error("ambiguous-option", message)
        .label(span, "which one?")
        .label(head, "declared with no index")
        .help(format!(
            "give them an index, as in `option {name}[k] for k in ...`"
        )))
}

/// `found` gets each option with its REF and the values of its index. `owner` is the statement.
pub fn select(
    machine: &mut Machine,
    names: &SpecNames,
    selection: &Selection,
    need: Need,
    owner: &str,
    mut found: impl FnMut(OptionId, Span, &[Value]),
) -> Evaluated<()> {
    let mut index = Index::default();
    let mut matches = Vec::new();
    let mut count = 0;
    machine.each(&selection.clauses, owner, |machine| {
        for reference in &selection.references {
            let family = &names.option_families[reference.family];
            let span = reference.span;
            refuse_ambiguous(family, span)?;
            let before = count;
            let mut first_missing = None;
            index.expand(machine, reference, |machine, index| {
                matches.clear();
                if reference.has_wildcard {
                    let named = machine.options.family(reference.family);
                    named.matching(index, span, &mut matches)?;
                    machine.spend(matches.len(), span)?;
                } else if let Some(option) = index.find(family, &names.index_atoms) {
                    matches.push(option);
                }
                count += matches.len();
                if count > machine.limits.options {
                    let most = machine.limits.options;
                    return Err(super::too_many(
                        "named options",
                        most,
                        &selection.clauses,
                        span,
                    ));
                }
                if matches.is_empty() && need == Need::Each {
                    return Err(index.missing("option", family, &names.index_atoms, span));
                }
                if matches.is_empty() && first_missing.is_none() {
                    first_missing = Some(index.values.clone());
                }
                matches
                    .iter()
                    .for_each(|&option| found(option, span, &index.values));
                Ok(())
            })?;
            if let Some(values) = first_missing.filter(|_| count == before) {
                index.values = values;
                return Err(index.missing("option", family, &names.index_atoms, span));
            }
        }
        Ok(())
    })
}
