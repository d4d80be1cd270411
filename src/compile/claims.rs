//! `expect` statements, made ready to be judged.

use std::borrow::Cow;

use super::Failure;
use super::build::{Build, Setting};
use super::lower::{Need, select};
use super::program::{Expect, Selection};
use super::spec::on_deep_stack;
use crate::control::Control;
use crate::eval::{Evaluated, Machine, Needs, Node};
use crate::matrix::OptionId;
use crate::model::Model;
use crate::source::{Diagnostic, Span, plural};
use crate::syntax::ast::{self, Comparison};
use crate::syntax::on_one_line;
use crate::value::{Kind, Number, Value};

/// One binding of an `expect`.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The whole statement.
    pub span: Span,
    /// The statement on one line, without `expect`, and then any loop values.
    pub text: String,
    /// Its place among the spec's `expect` statements.
    statement: usize,
    case: Evaluated<Case>,
}

#[derive(Clone, Debug)]
enum Case {
    /// About the model as it is.
    Ready(Test),
    /// With new values for params, and the values of its loop variables by their locals.
    Varied {
        params: Vec<(usize, Value)>,
        locals: Vec<(usize, Value)>,
    },
}

/// What a claim asks. The lists of options are in order of mention, without repeats, and may be empty.
#[derive(Clone, Debug)]
pub enum Test {
    Solvable,
    Unsolvable,
    Unique,
    Solutions(Comparison, Number),
    DistinctSolutions(Comparison, Number),
    /// A value for the first goal, or for each.
    Cost(Comparison, Vec<Number>),
    Always(Vec<OptionId>),
    Never(Vec<OptionId>),
    Covers(Vec<OptionId>),
    /// Its loops have no binding, so it fails.
    NoBinding,
}

impl Claim {
    /// What it asks, if it is about the model as it is.
    pub fn plain_test(&self) -> Option<&Test> {
        match &self.case {
            Ok(Case::Ready(test)) => Some(test),
            _ => None,
        }
    }
}

impl Model {
    /// A claim for each binding of each `expect`. An error in one comes from its `case`.
    pub fn claims(&self) -> Vec<Claim> {
        let Some(state) = self
            .state
            .as_ref()
            .filter(|state| !state.program.claims.is_empty())
        else {
            return Vec::new();
        };
        let mut machine = state.machine.clone();
        machine.sources = self.sources.clone();
        let mut claims = Vec::new();
        on_deep_stack(|| {
            for (statement, (expect, needs, span)) in state.program.claims.iter().enumerate() {
                let whole = on_one_line(self.sources.text(*span));
                let text = whole["expect".len()..].trim_start();
                let claim = |text, case| Claim {
                    span: *span,
                    text,
                    statement,
                    case,
                };
                machine.begin_compile();
                match self.cases(&mut machine, expect, needs, *span) {
                    Err(error) => claims.push(claim(text.into(), Err(error))),
                    Ok(cases) if cases.is_empty() => {
                        claims.push(claim(text.into(), Ok(Case::Ready(Test::NoBinding))))
                    }
                    Ok(cases) => {
                        claims.extend(cases.into_iter().map(
                            |(bound, case)| match bound.is_empty() {
                                true => claim(text.into(), Ok(case)),
                                false => claim(format!("{text}, when {bound}"), Ok(case)),
                            },
                        ))
                    }
                }
            }
        });
        claims
    }

    /// Each binding of a statement, with its loop values in words.
    fn cases(
        &self,
        machine: &mut Machine,
        expect: &Expect,
        needs: &Needs,
        span: Span,
    ) -> Evaluated<Vec<(String, Case)>> {
        let mut cases = Vec::new();
        let mut add = |machine: &mut Machine| {
            let case = match expect.overrides.is_empty() {
                true => Case::Ready(self.test(machine, &expect.claim, span)?),
                false => varied(machine, expect, span)?,
            };
            let bound = machine.bindings(&expect.clauses);
            machine.keep(2 * size_of::<Claim>() + span.range().len() + 2 * bound.len());
            cases.push((bound, case));
            Ok(())
        };
        machine.statement(needs, |machine| {
            machine.each(&expect.clauses, "a claim", &mut add)
        })?;
        Ok(cases)
    }

    /// Whether the claim's `with` replaces the param.
    pub fn claim_replaces(&self, claim: &Claim, param: &str) -> bool {
        self.state.as_ref().is_some_and(|state| {
            let (expect, ..) = &state.program.claims[claim.statement];
            let mut replaced = expect.overrides.iter();
            replaced.any(|(global, _)| state.program.globals[*global].name == param)
        })
    }

    /// The model that one of this model's claims is about, and what it asks.
    pub fn case(&self, claim: &Claim, control: &Control) -> Result<(Cow<'_, Self>, Test), Failure> {
        let (params, locals) = match &claim.case {
            Err(error) => return Err(Failure::new(error.clone(), &self.sources)),
            Ok(Case::Ready(test)) => return Ok((Cow::Borrowed(self), test.clone())),
            Ok(Case::Varied { params, locals }) => (params, locals),
        };
        on_deep_stack(|| {
            let mut build = Build::resume(self, control);
            let program = build.with_state(|state, _| {
                for (param, value) in params {
                    state.set(*param, Setting::Set(value.clone()));
                }
                state.program.clone()
            });
            build.update().map_err(|mut failure| {
                let errors = failure.diagnostics.drain(..);
                let labelled =
                    errors.map(|error| error.label(claim.span, "with the params of this claim"));
                failure.diagnostics = labelled.collect();
                failure
            })?;
            let (expect, needs, _) = &program.claims[claim.statement];
            let test = build.with_state(|state, model| {
                state.machine.begin_compile();
                state.machine.statement(needs, |machine| {
                    for (local, value) in locals {
                        machine.set_local(*local, value.clone());
                    }
                    model.test(machine, &expect.claim, claim.span)
                })
            });
            let test = test.map_err(|error| build.fail(error))?;
            Ok((Cow::Owned(build.model), test))
        })
    }

    fn test(
        &self,
        machine: &mut Machine,
        claim: &ast::Claim<Node, Selection>,
        span: Span,
    ) -> Evaluated<Test> {
        let options = |machine: &mut Machine, selection, need| {
            let mut options = indexmap::IndexSet::new();
            if let Some(names) = self.spec_names() {
                select(
                    machine,
                    names,
                    selection,
                    need,
                    "a claim",
                    |option, _, _| _ = options.insert(option),
                )?;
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
            ast::Claim::DistinctSolutions(comparison, count) => {
                Test::DistinctSolutions(*comparison, machine.number(count, "a count")?)
            }
            ast::Claim::Cost(comparison, cost) => {
                Test::Cost(*comparison, self.claimed_costs(machine, cost, span)?)
            }
            ast::Claim::Always(selection) => Test::Always(options(machine, selection, Need::Each)?),
            ast::Claim::Never(selection) => Test::Never(options(machine, selection, Need::Some)?),
            ast::Claim::Covers(selection) => Test::Covers(options(machine, selection, Need::Each)?),
        })
    }

    fn claimed_costs(
        &self,
        machine: &mut Machine,
        cost: &Node,
        span: Span,
    ) -> Evaluated<Vec<Number>> {
        let goals = self.goals().len();
        if goals == 0 {
            let message = "this claim is about the best cost, and the goal has none";
            return Err(Diagnostic::error("no-cost-goal", message)
                .label(span, "needs a cost goal")
                .help("add `goal min cost` or `goal max cost`"));
        }
        let value = machine.eval_known(cost, "a claim")?;
        let Some(parts) = value.as_seq().filter(|_| value.kind() == Kind::Tuple) else {
            return Ok(vec![machine.number(cost, "a cost")?]);
        };
        let numbers: Option<Vec<_>> = parts.iter().map(|part| part.as_number()).collect();
        numbers
            .filter(|numbers| numbers.len() == goals)
            .ok_or_else(|| {
                let message = format!(
                    "a tuple has a number for each goal, and the spec has {}",
                    plural(goals as u64, "goal")
                );
                (value.blamed("wrong-kind", message, cost.span))
                    .help("give one for each, or one number for the first goal alone")
            })
    }
}

/// The clauses and the `with` of a claim see the old params.
fn varied(machine: &mut Machine, expect: &Expect, span: Span) -> Evaluated<Case> {
    let mut params = Vec::new();
    for (param, node) in &expect.overrides {
        params.push((*param, machine.eval_known(node, "a `param`")?));
    }
    let mut locals = Vec::new();
    for &(_, local) in &expect.clauses.variables {
        locals.push((
            local,
            machine.known(machine.local(local).clone(), "a claim", span)?,
        ));
    }
    Ok(Case::Varied { params, locals })
}
