//! Finds the options that a `given`, a `forbid` or a claim names.

use super::index::Index;
use crate::compile::program::Selection;
use crate::eval::{Evaluated, Machine};
use crate::matrix::OptionId;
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

/// `found` gets each option with its REF and the values of its index.
pub fn select(
    machine: &mut Machine,
    names: &SpecNames,
    selection: &Selection,
    need: Need,
    mut found: impl FnMut(OptionId, Span, &[Value]),
) -> Evaluated<()> {
    let (mut index, mut count) = (Index::default(), 0);
    machine.each(&selection.clauses, |machine| {
        for reference in &selection.references {
            let (family, span) = (&names.option_families[reference.family], reference.span);
            if family.width() == 0 && family.len() > 1 {
                let error = Diagnostic::error(
                    "ambiguous-option",
                    format!("`{}` is the name of {} options", family.name, family.len()),
                );
                let error = family
                    .arity
                    .iter()
                    .fold(error.label(span, "which one?"), |error, (_, head)| {
                        error.label(*head, "declared with no index")
                    });
                return Err(error.help(format!(
                    "give them an index, as in `option {}[k] for k in ...`",
                    family.name
                )));
            }
            let (before, mut first_missing) = (count, None);
            index.expand(machine, reference, |machine, index| {
                match index.find(family, &names.index_atoms) {
                    Some(_) if count == machine.limits.options => {
                        return Err(super::too_many(
                            "named options",
                            count,
                            &selection.clauses,
                            span,
                        ));
                    }
                    Some(option) => {
                        count += 1;
                        found(option, span, &index.values);
                    }
                    None if need == Need::Each => {
                        return Err(index.missing("option", family, &names.index_atoms, span));
                    }
                    None => _ = first_missing.get_or_insert_with(|| index.values.clone()),
                }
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
