//! Runs the statements that shape the matrix, in the order that they need.
//!
//! Items come first, so that an option may use any. The rest run in the spec's order, since an
//! expression sees the options that are declared above it.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Failure;
use super::build::{Build, Errors, State};
use super::lower::Lowering;
use super::program::{Action, Items, Program};
use super::rules::Rules;
use super::spec::on_deep_stack;
use crate::control::Control;
use crate::eval::open::Options;
use crate::matrix::Goal;
use crate::model::Model;
use crate::model::names::Names;

/// The families that a statement which failed would have added to.
pub(super) struct Lost {
    pub items: FxHashSet<usize>,
    pub options: FxHashSet<usize>,
}

impl Lost {
    fn in_gaps(program: &Program) -> Self {
        let hidden = |families: &IndexSet<String>| {
            let is_hidden = |&family: &usize| program.gaps.may_hide(&families[family]);
            (0..families.len()).filter(is_hidden).collect()
        };
        Self {
            items: hidden(&program.item_families),
            options: hidden(&program.option_families),
        }
    }

    fn note_items(&mut self, items: &Items, has_run: bool) -> bool {
        let references = items.selection.references.iter().filter(|_| !has_run);
        self.items
            .extend(references.map(|reference| reference.family));
        has_run
    }
}

impl State {
    /// Gives the model a new matrix and names. False, and no change, if any statement is left out.
    pub(super) fn make_matrix(
        &mut self,
        program: &Program,
        model: &mut Model,
        errors: &mut Errors,
    ) -> bool {
        let mut lowering = Lowering::new(program, self.aim.mode);
        let mut rules = Rules::default();
        let mut lost = Lost::in_gaps(program);
        let mut is_whole = !program.gaps.exist;
        if !program.completes.is_empty() {
            self.machine.options = Options::new(program.option_families.len());
        }
        if !program.completes.is_empty() || program.first_rule.is_some() {
            self.machine.graph = Arc::default();
        }
        for statement in program
            .statements
            .iter()
            .filter(|statement| !statement.is_late)
        {
            if let Action::Items(items) = &statement.action {
                let has_run = self.run(statement, errors, |machine| {
                    lowering.add_items(machine, items, statement.span)
                });
                is_whole &= lost.note_items(items, has_run);
            }
        }
        lowering.seal_items();
        for (at, statement) in program.statements.iter().enumerate() {
            let span = statement.span;
            is_whole &= match &statement.action {
                Action::Define(..) | Action::Assert { .. } if statement.is_late => {
                    self.is_stale[at] = true;
                    self.evaluate(at, statement, errors);
                    !self.is_stale[at]
                }
                Action::Items(items) if statement.is_late => {
                    let has_run = self.run(statement, errors, |machine| {
                        lowering.add_late_items(machine, items, span)
                    });
                    lost.note_items(items, has_run)
                }
                Action::Options(options) => {
                    let family = options.reference.family;
                    let mut used = options.entries.iter().map(|entry| &entry.reference.family);
                    let has_its_items = !used.any(|family| lost.items.contains(family));
                    let completes = program.completes.get(&family) == Some(&at)
                        && !lost.options.contains(&family);
                    let has_run = has_its_items
                        && self.run(statement, errors, |machine| {
                            lowering.add_options(machine, options, span)?;
                            match completes {
                                true => lowering.publish(machine, family, span),
                                false => Ok(()),
                            }
                        });
                    lost.options.extend((!has_run).then_some(family));
                    has_run
                }
                Action::Require(condition, clauses) => self.run(statement, errors, |machine| {
                    rules.add_require(machine, condition, clauses, span)
                }),
                Action::Penalty(amount, clauses) => self.run(statement, errors, |machine| {
                    rules.add_penalty(machine, amount, clauses, span)
                }),
                Action::Goal(ranks) if !self.aim.is_replaced => {
                    self.run(statement, errors, |machine| {
                        rules.set_goal(machine, ranks, span)
                    })
                }
                _ => true,
            };
        }
        if program.scope.mentions.is_kept {
            self.note_families(lowering.names(), &lost);
        }
        if is_whole {
            let finished = lowering.finish().and_then(|(matrix, mut names)| {
                let matrix = match names.has_rules && errors.is_empty() {
                    true => rules.lower(
                        &mut self.machine,
                        matrix,
                        &mut names,
                        self.aim.goal,
                        self.is_separable,
                    )?,
                    false => matrix,
                };
                model.problem.matrix = matrix.into();
                model.names = Names::Spec(names.into()).into();
                Ok(())
            });
            is_whole = finished.map_err(|error| errors.add(error)).is_ok();
        }
        for (statement, is_stale) in program.statements.iter().zip(&mut self.is_stale) {
            if statement.shapes_matrix() {
                // Errors elsewhere keep the rules from being lowered, so that is still to do.
                *is_stale = !is_whole || (program.first_rule.is_some() && !errors.is_empty());
            }
        }
        is_whole
    }
}

impl Model {
    /// The same covers, with no goal, lowered so that any items and rules can be dropped: each
    /// choice of the spec's own options meets the items that define helpers, in exactly one way.
    pub fn separable(&self, control: &Control) -> Result<Cow<'_, Self>, Failure> {
        if !self.has_rules() {
            return Ok(Cow::Borrowed(self));
        }
        on_deep_stack(|| {
            let mut build = Build::resume(self, control);
            build.with_state(|state, model| {
                state.is_separable = true;
                state.has_matrix = false;
                state.aim.goal = Goal::Any;
                state.aim.is_replaced = true;
                model.problem.goal = Goal::Any;
            });
            build.update()?;
            Ok(Cow::Owned(build.model))
        })
    }
}
