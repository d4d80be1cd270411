//! Runs a program's statements into a model, and runs again only those whose values change.

use std::sync::Arc;

use super::asserts::assert;
use super::facts::Fact;
use super::goal::Aim;
use super::lower::{Need, select};
use super::program::{Action, Program, Statement};
use super::{Argument, Failure, Inputs, Spec};
use crate::control::Control;
use crate::eval::{Evaluated, Machine, Node, Target};
use crate::matrix::Problem;
use crate::model::names::Names;
use crate::model::{Model, Origin};
use crate::source::Diagnostic;
use crate::syntax::MOST_ERRORS;
use crate::value::Value;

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
    /// The params that were given as a list where the default is a number.
    pub listed_numbers: Vec<usize>,
    pub aim: Aim,
    /// Whether each rule is to stand alone, leaning on no item and on no other rule.
    pub is_separable: bool,
    /// Whether the warnings have been given already, for the model that this one is a variant of.
    pub is_variant: bool,
    pub has_matrix: bool,
    /// For each statement, whether it must run before the model is right.
    pub is_stale: Vec<bool>,
    /// For each global, whether it has no sound value.
    pub(super) is_lost: Vec<bool>,
    /// For an editor, the size of each family that is whole.
    pub(super) family_facts: Vec<(Target, Fact)>,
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
            match program.find_param(&param.name) {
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
        let aim = Aim::new(&program, inputs);
        let mut model = Model::new(
            Problem {
                goal: aim.goal,
                ..Problem::default()
            },
            program.sources.clone(),
            Names::Spec(Box::default()),
        );
        model.state = Some(Box::new(State {
            machine,
            settings,
            listed_numbers: Vec::new(),
            aim,
            is_separable: false,
            is_variant: false,
            has_matrix: false,
            is_stale: vec![true; program.statements.len()],
            is_lost: vec![false; program.globals.len()],
            family_facts: Vec::new(),
            program,
        }));
        Ok(Self { model })
    }

    /// Takes up a spec's model again, to make a variant of it.
    pub fn resume(model: &Model, control: &Control) -> Self {
        let mut state = model.state.clone().expect("the model is a spec's");
        state.machine.control = control.clone();
        state.is_variant = true;
        let model = Model {
            problem: model.problem.clone(),
            sources: model.sources.clone(),
            warnings: Vec::new(),
            names: model.names.clone(),
            given_origins: model.given_origins.clone(),
            forbid_origins: model.forbid_origins.clone(),
            state: Some(state),
        };
        Self { model }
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
        self.try_to(State::update)
    }

    /// Runs some statements, and fails with their errors in the order of the text.
    pub fn try_to(
        &mut self,
        pass: impl FnOnce(&mut State, &mut Model) -> Errors,
    ) -> Result<(), Failure> {
        let mut errors = self.with_state(|state, model| {
            let Errors(mut errors) = pass(state, model);
            errors.sort_by_key(|(place, _)| *place);
            Vec::from_iter((errors.into_iter()).map(|(_, error)| state.blame_arguments(error)))
        });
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
pub struct Errors(Vec<(usize, Diagnostic)>);

impl Errors {
    /// One that belongs where its first label is.
    pub fn add(&mut self, error: Diagnostic) {
        let place = error.labels.first().map_or(0, |label| label.span.start);
        self.0.push((place as usize, error));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Where the statement starts that a limit ended.
    pub fn limit_place(&self) -> Option<usize> {
        let last = self.0.last().filter(|(_, error)| error.is_limit());
        last.map(|(place, _)| *place)
    }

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
        let needs = &statement.needs;
        let families = &self.machine.options.families;
        let is_complete = |&family: &usize| families.get(family).is_some_and(Option::is_some);
        !needs.is_broken
            && !needs.globals.iter().any(|&global| self.is_lost[global])
            && needs.families.iter().all(is_complete)
    }

    /// Runs a statement if it can be run, and says whether it ran well.
    pub fn run(
        &mut self,
        statement: &Statement,
        errors: &mut Errors,
        work: impl FnOnce(&mut Machine) -> Evaluated<()>,
    ) -> bool {
        !errors.is_full()
            && self.can_run(statement)
            && errors.take(statement, self.machine.statement(&statement.needs, work))
    }

    fn any_is_stale(&self, test: impl Fn(&Statement) -> bool) -> bool {
        let mut statements = self.program.statements.iter().zip(&self.is_stale);
        statements.any(|(statement, &is_stale)| is_stale && test(statement))
    }

    pub(super) fn update(&mut self, model: &mut Model) -> Errors {
        let program = self.program.clone();
        let mut errors = Errors::default();
        let known = program
            .errors
            .iter()
            .cloned()
            .chain(self.aim.errors(&program));
        known.for_each(|error| errors.add(error));
        self.machine.begin_compile();
        for (at, statement) in program.statements.iter().enumerate() {
            if !statement.is_late {
                self.evaluate(at, statement, &mut errors);
            }
        }
        let is_new = !self.has_matrix || self.any_is_stale(Statement::shapes_matrix);
        if is_new {
            self.has_matrix = self.make_matrix(&program, model, &mut errors);
        }
        let settles = |statement: &Statement| {
            matches!(statement.action, Action::Given(_) | Action::Forbid(_))
        };
        if self.has_matrix && (is_new || self.any_is_stale(settles)) {
            self.settle(&program, model, &mut errors);
        }
        if is_new && errors.is_empty() && !self.is_variant {
            let earlier = program
                .warnings
                .iter()
                .chain(&self.machine.warnings)
                .cloned();
            model.warnings = earlier.chain(self.machine.options.warnings()).collect();
            super::lower::warn_of_suspects(model);
        }
        errors
    }

    /// Runs a `param`, a `let` or an `assert`, if it is stale.
    pub fn evaluate(&mut self, at: usize, statement: &Statement, errors: &mut Errors) {
        match &statement.action {
            Action::Define(global, node)
                if self.is_stale[at] || self.is_lost[*global] || !self.can_run(statement) =>
            {
                let is_awaited = matches!(self.settings[*global], Setting::Awaited);
                let is_sound = !is_awaited
                    && !errors.is_full()
                    && self.can_run(statement)
                    && errors.take(statement, self.define(*global, node, statement));
                self.is_stale[at] = !is_sound;
                self.is_lost[*global] = !is_sound;
            }
            Action::Assert {
                condition,
                message,
                clauses,
            } if self.is_stale[at] && self.can_run(statement) && !errors.is_full() => {
                let check = |machine: &mut Machine| assert(machine, [condition, message], clauses);
                let failures = self.machine.statement(&statement.needs, check);
                let failures = failures.unwrap_or_else(|error| vec![error]);
                self.is_stale[at] = !failures.is_empty();
                for failure in failures {
                    errors.take(statement, Err(failure));
                }
                // What follows would trip over the values that the assert refused.
                for &global in &statement.needs.globals {
                    self.is_lost[global] |= self.is_stale[at];
                }
            }
            _ => {}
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
        if known.is_param && value.holds_open() {
            let error = self
                .machine
                .must_be_known(&value, "a `param`", default.span);
            return Err(error.help("declare it with `let`"));
        }
        if known.is_param || !value.is_same(&self.machine.globals[global]) {
            known
                .readers
                .iter()
                .for_each(|&reader| self.is_stale[reader] = true);
        }
        self.machine.globals[global] = value;
        Ok(())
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
        problem.given.clear();
        problem.forbidden.clear();
        given_origins.clear();
        forbid_origins.clear();
        for (at, statement) in program.statements.iter().enumerate() {
            let (selection, need, owner, options, origins) = match &statement.action {
                Action::Given(selection) => (
                    selection,
                    Need::Each,
                    "`given`",
                    &mut problem.given,
                    &mut *given_origins,
                ),
                Action::Forbid(selection) => (
                    selection,
                    Need::Some,
                    "`forbid`",
                    &mut problem.forbidden,
                    &mut *forbid_origins,
                ),
                _ => continue,
            };
            let found = |option, reference, index: &[Value]| {
                let declared = &names.option_families[names.batch(option).0.family].read_from;
                options.push(option);
                origins.push(Origin::new(statement.span, reference, index, declared));
            };
            let run = |machine: &mut Machine| select(machine, names, selection, need, owner, found);
            self.is_stale[at] = !self.run(statement, errors, run);
        }
        if !names.rules.woken.is_empty() {
            let given = rustc_hash::FxHashSet::from_iter(&problem.given);
            let barred = names
                .rules
                .woken
                .iter()
                .filter(|option| !given.contains(option));
            problem.forbidden.extend(barred);
        }
    }
}
