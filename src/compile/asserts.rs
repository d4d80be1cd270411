//! `assert` statements.

use super::program::Action;
use crate::eval::{Clauses, Evaluated, Machine, Node};
use crate::model::Model;
use crate::source::Diagnostic;

/// An `assert` reports so many of its bindings.
const MOST_FAILED_BINDINGS: usize = 5;

impl Model {
    /// How many `assert` statements the spec has. All held, or there would be no model.
    pub fn assert_count(&self) -> usize {
        let statements = self
            .state
            .iter()
            .flat_map(|state| &state.program.statements);
        statements
            .filter(|statement| matches!(statement.action, Action::Assert { .. }))
            .count()
    }
}

/// An error for each of the first bindings where the condition is false.
pub fn assert(
    machine: &mut Machine,
    [condition, message]: [&Node; 2],
    clauses: &Clauses,
) -> Evaluated<Vec<Diagnostic>> {
    let mut failures = Vec::<Diagnostic>::new();
    let mut count = 0;
    machine.each(clauses, "`assert`", |machine| {
        let holds = machine.test(condition, "an `assert`")?;
        count += usize::from(!holds);
        if !holds && count <= MOST_FAILED_BINDINGS {
            let mut error = Diagnostic::error(
                "assertion",
                machine.eval_known(message, "a message")?.to_text(),
            )
            .label(condition.span, "this is false");
            for (_, local) in &clauses.variables {
                error = machine.local(*local).traced(error);
            }
            error.notes.extend(
                Some(machine.bindings(clauses))
                    .filter(|bound| !bound.is_empty())
                    .map(|bound| format!("when {bound}")),
            );
            failures.push(error);
        }
        Ok(())
    })?;
    if let Some(last) = failures.last_mut().filter(|_| count > MOST_FAILED_BINDINGS) {
        last.notes
            .push(format!("and for {} more", count - MOST_FAILED_BINDINGS));
    }
    Ok(failures)
}
