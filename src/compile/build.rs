//! Runs a program's statements into a model, and runs again only those whose values change.

use std::sync::Arc;

use super::declare::MOST_ERRORS;
use super::lower::{Lowering, Need, select};
use super::program::{Action, Program, Statement, find_param};
use super::{Argument, Failure, Inputs, Spec};
use crate::eval::{Clauses, Evaluated, Machine, Node};
use crate::matrix::{Goal, Problem};
use crate::model::names::Names;
use crate::model::{Mode, Model};
use crate::source::Diagnostic;
use crate::value::Value;

/// An `assert` reports so many of its bindings.
const MOST_FAILED_BINDINGS: usize = 5;

#[derive(Clone, Debug)]
pub enum Setting {
    Default,
    Unread(Argument),
    Set(Value),
    /// Its value comes later, so whatever reads it must wait.
    Awaited,
}

/// What a model keeps of its compile, so that claims can take it up again.
#[derive(Clone, Debug)]
pub struct State {
    pub program: Arc<Program>,
    pub machine: Machine,
    pub settings: Vec<Setting>,
    mode: Mode,
    has_matrix: bool,
    /// For each statement, whether it must run before the model is right.
    is_stale: Vec<bool>,
    /// For each global, whether it has no sound value.
    is_lost: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Build {
    pub model: Model,
}

impl Build {
    pub fn new(spec: &Spec, inputs: &Inputs) -> Result<Self, Failure> {
        let program = spec.program.clone();
        let mut settings = vec![Setting::Default; program.globals.len()];
        for param in &inputs.params {
            match find_param(&program.globals, &param.name) {
                Ok(global) => settings[global] = Setting::Unread(param.argument.clone()),
                Err(error) if program.errors.is_empty() => return Err(error.into()),
                Err(_) => {}
            }
        }
        let mut machine = Machine::new(
            inputs.limits.clone(),
            inputs.control.clone(),
            spec.access.clone(),
        );
        machine.globals = vec![Value::None; program.globals.len()];
        machine.encoding = inputs.encoding;
        machine.folders = program.folders.clone();
        let mode = inputs
            .mode
            .or(program.mode.map(|(mode, _)| mode))
            .unwrap_or_default();
        let usual = if mode == Mode::Repeat || program.has_costs {
            Goal::MinCost
        } else {
            Goal::Any
        };
        let goal = inputs
            .goal
            .or(program.goal.map(|(goal, _)| goal))
            .unwrap_or(usual);
        let mut model = Model::new(
            Problem {
                goal,
                ..Problem::default()
            },
            program.sources.clone(),
            Names::Spec(Box::default()),
        );
        let (is_stale, is_lost) = (
            vec![true; program.statements.len()],
            vec![false; program.globals.len()],
        );
        model.state = Some(Box::new(State {
            program,
            machine,
            settings,
            mode,
            has_matrix: false,
            is_stale,
            is_lost,
        }));
        Ok(Self { model })
    }

    /// Lends the state, with the model's sources in its machine.
    pub fn with_state<T>(&mut self, work: impl FnOnce(&mut State, &mut Model) -> T) -> T {
        let mut state = self.model.state.take().expect("the model is a spec's");
        std::mem::swap(&mut state.machine.sources, &mut self.model.sources);
        let result = work(&mut state, &mut self.model);
        std::mem::swap(&mut state.machine.sources, &mut self.model.sources);
        self.model.state = Some(state);
        result
    }

    pub fn fail(&self, diagnostic: Diagnostic) -> Failure {
        Failure::new(diagnostic, &self.model.sources)
    }

    /// Brings the model up to date with the params.
    pub fn update(&mut self) -> Result<(), Failure> {
        let mut errors = self.with_state(|state, model| state.update(model));
        if errors.is_empty() {
            return Ok(());
        }
        errors.truncate(MOST_ERRORS);
        Err(Failure {
            sources: self.model.sources.clone(),
            diagnostics: errors,
        })
    }
}

/// The errors of one pass over the statements.
#[derive(Default)]
struct Errors(Vec<(usize, Diagnostic)>);

impl Errors {
    fn is_full(&self) -> bool {
        self.0.len() >= MOST_ERRORS || self.0.last().is_some_and(|(_, error)| error.is_limit())
    }

    /// Whether the statement ran well.
    fn take(&mut self, statement: &Statement, result: Evaluated<()>) -> bool {
        result
            .map_err(|error| self.0.push((statement.span.start as usize, error)))
            .is_ok()
    }
}

impl State {
    pub fn set(&mut self, param: usize, setting: Setting) {
        self.settings[param] = setting;
        self.is_stale[self.program.globals[param].statement] = true;
    }

    fn can_run(&self, statement: &Statement) -> bool {
        !statement.needs.is_broken
            && !statement
                .needs
                .globals
                .iter()
                .any(|&global| self.is_lost[global])
    }

    fn update(&mut self, model: &mut Model) -> Vec<Diagnostic> {
        let program = self.program.clone();
        let place = |error: &Diagnostic| {
            error
                .labels
                .first()
                .map_or(0, |label| label.span.start as usize)
        };
        let mut errors = Errors(
            program
                .errors
                .iter()
                .map(|error| (place(error), error.clone()))
                .collect(),
        );
        self.machine.begin_compile();
        self.evaluate(&program, &mut errors);
        let is_stale = |test: fn(&Action) -> bool, state: &Self| {
            program
                .statements
                .iter()
                .zip(&state.is_stale)
                .any(|(statement, &is_stale)| is_stale && test(&statement.action))
        };
        let is_new = !self.has_matrix
            || is_stale(
                |action| matches!(action, Action::Items(_) | Action::Options(_)),
                self,
            );
        let mut is_whole = !program.has_gaps;
        if is_new {
            is_whole &= self.lower(&program, model, &mut errors);
            self.has_matrix = is_whole;
        }
        if is_whole
            && (is_new
                || is_stale(
                    |action| matches!(action, Action::Given(_) | Action::Forbid(_)),
                    self,
                ))
        {
            self.settle(&program, model, &mut errors);
        }
        if is_new && errors.0.is_empty() {
            model.warnings = program
                .warnings
                .iter()
                .chain(&self.machine.warnings)
                .cloned()
                .collect();
            super::lower::warn_of_suspects(model);
        }
        errors.0.sort_by_key(|(place, _)| *place);
        errors.0.into_iter().map(|(_, error)| error).collect()
    }

    /// Runs the `param`, `let` and `assert` statements.
    fn evaluate(&mut self, program: &Program, errors: &mut Errors) {
        for (at, statement) in program.statements.iter().enumerate() {
            match &statement.action {
                Action::Define(global, node)
                    if self.is_stale[at] || self.is_lost[*global] || !self.can_run(statement) =>
                {
                    let is_awaited = matches!(self.settings[*global], Setting::Awaited);
                    let is_sound = !is_awaited
                        && !errors.is_full()
                        && self.can_run(statement)
                        && errors.take(statement, self.define(*global, node, statement));
                    (self.is_stale[at], self.is_lost[*global]) = (!is_sound, !is_sound);
                }
                Action::Assert {
                    condition,
                    message,
                    clauses,
                } if self.is_stale[at] && self.can_run(statement) && !errors.is_full() => {
                    let before = errors.0.len();
                    self.machine
                        .statement(&statement.needs, |machine| {
                            assert(machine, [condition, message], clauses)
                        })
                        .unwrap_or_else(|error| vec![error])
                        .into_iter()
                        .for_each(|error| _ = errors.take(statement, Err(error)));
                    self.is_stale[at] = errors.0.len() > before;
                    // What follows would trip over the values that the assert refused.
                    statement
                        .needs
                        .globals
                        .iter()
                        .for_each(|&global| self.is_lost[global] |= self.is_stale[at]);
                }
                _ => {}
            }
        }
    }

    fn define(&mut self, global: usize, default: &Node, statement: &Statement) -> Evaluated<()> {
        let value = match &self.settings[global] {
            Setting::Set(value) => value.clone(),
            Setting::Unread(argument) => {
                let value = self.read_argument(global, &argument.clone())?;
                self.settings[global] = Setting::Set(value.clone());
                value
            }
            _ => self
                .machine
                .statement(&statement.needs, |machine| machine.eval(default))?,
        };
        let known = &self.program.globals[global];
        if known.is_param || !value.is_same(&self.machine.globals[global]) {
            known
                .readers
                .iter()
                .for_each(|&reader| self.is_stale[reader] = true);
        }
        self.machine.globals[global] = value;
        Ok(())
    }

    /// Runs every `item` statement, and then every `option` statement. False if any is left out.
    fn lower(&mut self, program: &Program, model: &mut Model, errors: &mut Errors) -> bool {
        let mut lowering = Lowering::new(program, self.mode);
        let (mut is_whole, mut lost_families) = (!program.has_gaps, Vec::new());
        for statement in &program.statements {
            let Action::Items(items) = &statement.action else {
                continue;
            };
            let run = |machine: &mut Machine| lowering.add_items(machine, items, statement.span);
            if errors.is_full()
                || !self.can_run(statement)
                || !errors.take(statement, self.machine.statement(&statement.needs, run))
            {
                lost_families.extend(
                    items
                        .selection
                        .references
                        .iter()
                        .map(|reference| reference.family),
                );
                is_whole = false;
            }
        }
        lowering.seal_items();
        for statement in &program.statements {
            let Action::Options(options) = &statement.action else {
                continue;
            };
            let has_its_items = !program.has_gaps
                && options
                    .entries
                    .iter()
                    .all(|entry| !lost_families.contains(&entry.reference.family));
            let run =
                |machine: &mut Machine| lowering.add_options(machine, options, statement.span);
            is_whole &= has_its_items
                && !errors.is_full()
                && self.can_run(statement)
                && errors.take(statement, self.machine.statement(&statement.needs, run));
        }
        if is_whole {
            match lowering.finish() {
                Ok((matrix, names)) => {
                    (model.problem.matrix, model.names) =
                        (matrix.into(), Names::Spec(names.into()).into())
                }
                Err(error) => {
                    errors.0.push((0, error));
                    is_whole = false;
                }
            }
        }
        for (statement, is_stale) in program.statements.iter().zip(&mut self.is_stale) {
            if matches!(statement.action, Action::Items(_) | Action::Options(_)) {
                *is_stale = !is_whole;
            }
        }
        is_whole
    }

    /// Runs the `given` and `forbid` statements.
    fn settle(&mut self, program: &Program, model: &mut Model, errors: &mut Errors) {
        let Model {
            problem,
            names,
            given_origins,
            forbid_origins,
            ..
        } = model;
        let Names::Spec(names) = &**names else { return };
        [&mut problem.given, &mut problem.forbidden]
            .into_iter()
            .for_each(Vec::clear);
        [&mut *given_origins, &mut *forbid_origins]
            .into_iter()
            .for_each(Vec::clear);
        for (at, statement) in program.statements.iter().enumerate() {
            let (selection, need, options, origins) = match &statement.action {
                Action::Given(selection) => (
                    selection,
                    Need::Each,
                    &mut problem.given,
                    &mut *given_origins,
                ),
                Action::Forbid(selection) => (
                    selection,
                    Need::Some,
                    &mut problem.forbidden,
                    &mut *forbid_origins,
                ),
                _ => continue,
            };
            let run = |machine: &mut Machine| {
                select(
                    machine,
                    names,
                    selection,
                    need,
                    |option, reference, index| {
                        options.push(option);
                        let declared =
                            &names.option_families[names.batch(option).0.family].read_from;
                        origins.push(crate::model::Origin::new(
                            statement.span,
                            reference,
                            index,
                            declared,
                        ));
                    },
                )
            };
            self.is_stale[at] = errors.is_full()
                || !self.can_run(statement)
                || !errors.take(statement, self.machine.statement(&statement.needs, run));
        }
    }
}

/// An error for each of the first bindings where the condition is false.
fn assert(
    machine: &mut Machine,
    [condition, message]: [&Node; 2],
    clauses: &Clauses,
) -> Evaluated<Vec<Diagnostic>> {
    let (mut failures, mut count) = (Vec::<Diagnostic>::new(), 0);
    machine.each(clauses, |machine| {
        let holds = machine.test(condition)?;
        count += usize::from(!holds);
        if !holds && count <= MOST_FAILED_BINDINGS {
            let mut error = Diagnostic::error("assertion", machine.eval(message)?.to_text())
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
