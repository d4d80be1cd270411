//! `expect` statements, made ready to be judged.

use super::Failure;
use super::build::{Build, Setting, State};
use super::lower::{Need, select};
use super::program::{Action, Selection, Statement};
use super::spec::on_deep_stack;
use crate::control::Control;
use crate::eval::{Evaluated, Machine, Node};
use crate::matrix::OptionId;
use crate::model::Model;
use crate::source::{Diagnostic, Span};
use crate::syntax::ast;
use crate::value::Number;

#[derive(Clone, Debug)]
pub struct Claim {
    /// The whole statement.
    pub span: Span,
    /// The statement on one line, without `expect`.
    pub text: String,
    /// Its place among the spec's statements.
    statement: usize,
}

/// What a claim asks. The lists are in order of mention, without repeats, and may be empty.
pub type Test = ast::Claim<Number, Vec<OptionId>>;

impl Model {
    pub fn claims(&self) -> Vec<Claim> {
        let statements = self
            .state
            .iter()
            .flat_map(|state| state.program.statements.iter().enumerate());
        let claim = |(statement, &Statement { span, .. }): (usize, &Statement)| {
            let words = self.sources.text(span).split_whitespace().skip(1);
            Claim {
                span,
                text: Vec::from_iter(words).join(" "),
                statement,
            }
        };
        statements
            .filter(|(_, statement)| matches!(statement.action, Action::Expect(..)))
            .map(claim)
            .collect()
    }

    /// Whether the claim's `with` replaces the param.
    pub fn claim_replaces(&self, claim: &Claim, param: &str) -> bool {
        self.state.as_ref().is_some_and(|state| {
            match &state.program.statements[claim.statement].action {
                Action::Expect(_, overrides) => overrides
                    .iter()
                    .any(|(global, _)| state.program.globals[*global].name == param),
                _ => false,
            }
        })
    }

    /// Evaluates one of this model's claims, and gives the model that it is about.
    pub fn case(&self, claim: &Claim, control: &Control) -> Result<(Model, Test), Failure> {
        on_deep_stack(|| {
            let mut build = Build {
                model: self.clone(),
            };
            let program = build.with_state(|state, _| {
                state.machine.control = control.clone();
                state.program.clone()
            });
            let statement = &program.statements[claim.statement];
            let Action::Expect(asked, overrides) = &statement.action else {
                unreachable!("a claim is an `expect`")
            };
            if !overrides.is_empty() {
                build
                    .with_state(|state, _| replace(state, statement, overrides))
                    .map_err(|error| build.fail(error))?;
                build.update().map_err(|mut failure| {
                    let errors = failure.diagnostics.drain(..);
                    failure.diagnostics = errors
                        .map(|error| error.label(claim.span, "with the params of this claim"))
                        .collect();
                    failure
                })?;
            }
            let test = build.with_state(|state, model| {
                state.machine.begin_compile();
                state.machine.statement(&statement.needs, |machine| {
                    evaluate(machine, model, asked, claim.span)
                })
            });
            let test = test.map_err(|error| build.fail(error))?;
            Ok((build.model, test))
        })
    }
}

fn replace(state: &mut State, statement: &Statement, overrides: &[(usize, Node)]) -> Evaluated<()> {
    state.machine.begin_compile();
    // The globals keep their old values until the next update.
    for (param, node) in overrides {
        let value = state
            .machine
            .statement(&statement.needs, |machine| machine.eval(node))?;
        state.set(*param, Setting::Set(value));
    }
    Ok(())
}

fn evaluate(
    machine: &mut Machine,
    model: &Model,
    claim: &ast::Claim<Node, Selection>,
    span: Span,
) -> Evaluated<Test> {
    let options = |machine: &mut Machine, selection, need| {
        let mut options = indexmap::IndexSet::new();
        if let Some(names) = model.spec_names() {
            select(machine, names, selection, need, |option, _, _| {
                _ = options.insert(option)
            })?;
        }
        Evaluated::Ok(Vec::from_iter(options))
    };
    Ok(match claim {
        ast::Claim::Solvable => Test::Solvable,
        ast::Claim::Unsolvable => Test::Unsolvable,
        ast::Claim::Unique => Test::Unique,
        ast::Claim::Solutions(comparison, count) => {
            Test::Solutions(*comparison, machine.number(count, "a count")?)
        }
        ast::Claim::Cost(..) if !model.problem.goal.has_cost() => {
            return Err(Diagnostic::error(
                "no-cost-goal",
                "this claim is about the best cost, and the goal has none",
            )
            .label(span, "needs a cost goal")
            .help("add `goal min cost` or `goal max cost`"));
        }
        ast::Claim::Cost(comparison, cost) => {
            Test::Cost(*comparison, machine.number(cost, "a cost")?)
        }
        ast::Claim::Always(selection) => Test::Always(options(machine, selection, Need::Each)?),
        ast::Claim::Never(selection) => Test::Never(options(machine, selection, Need::Some)?),
        ast::Claim::Covers(selection) => Test::Covers(options(machine, selection, Need::Each)?),
    })
}
