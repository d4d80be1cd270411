//! Settles the mode and the goal of a run, and checks them against the spec.

use super::Inputs;
use super::program::Program;
use crate::matrix::Goal;
use crate::model::Mode;
use crate::source::Diagnostic;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub mode: Mode,
    pub goal: Goal,
    /// Whether the caller has replaced the spec's own goal.
    pub is_replaced: bool,
}

impl Aim {
    pub fn new(program: &Program, inputs: &Inputs) -> Self {
        let written_mode = program.mode.map(|(mode, _)| mode);
        let mode = inputs.mode.or(written_mode).unwrap_or_default();
        let has_costs = mode == Mode::Repeat || program.priced.or(program.first_penalty).is_some();
        let usual = if has_costs { Goal::MinCost } else { Goal::Any };
        let written_goal = program.goal.map(|(goal, _)| goal);
        Self {
            mode,
            goal: inputs.goal.or(written_goal).unwrap_or(usual),
            is_replaced: inputs.goal.is_some(),
        }
    }

    pub fn errors(self, program: &Program) -> impl Iterator<Item = Diagnostic> {
        let priced = program
            .priced
            .filter(|_| !program.is_free_by_default(self.mode));
        let missing_costs = priced.into_iter().flat_map(|priced| {
            program.unpriced.iter().map(move |&head| {
                let message = "another option has a cost, so this one needs one";
                Diagnostic::error("missing-cost", message)
                    .label(head, "no cost")
                    .label(priced, "a cost")
                    .help("add `cost 0`, or its real cost, after the `}`")
            })
        });
        missing_costs.chain(self.unsuited(program))
    }

    fn unsuited(self, program: &Program) -> Option<Diagnostic> {
        let written = program.goal.filter(|_| !self.is_replaced);
        let at_goal = |error: Diagnostic| match written {
            Some((_, span)) => error.label(span, "the goal"),
            None => error,
        };
        if self.goal == Goal::Irredundant {
            let (span, what) = program.first_rule?;
            let message = format!("`goal irredundant` does not go with {what}");
            let error = at_goal(Diagnostic::error("unsuited-goal", message));
            return Some(
                error
                    .label(span, what)
                    .help("use `goal min cost`, or say it with items alone"),
            );
        }
        let penalty = program.first_penalty.filter(|_| self.goal.has_cost())?;
        let counts_them = match written {
            Some(_) => program.minimises_cost,
            None => self.goal == Goal::MinCost,
        };
        (!counts_them).then(|| {
            at_goal(Diagnostic::error(
                "unsuited-goal",
                "the penalties would be ignored, since the goal lacks `min cost`",
            ))
            .label(penalty, "a penalty")
            .help("add `min cost` to the goal, joined by `then`; a reward is a negative penalty")
        })
    }
}
