//! Judges a solution by the rules as they are written.
//!
//! Each option is `true` or `false` here, so the rules run as any expression does. Nothing of the
//! graph or of the lowering is used, and a fault in those cannot hide itself.

use super::lower::Marks;
use super::lower::vars::naming;
use super::program::{Action, Program, Statement};
use super::spec::on_stack_for;
use crate::control::Control;
use crate::eval::{Clauses, Evaluated, Machine};
use crate::matrix::OptionId;
use crate::model::{Binding, Model, Picture};
use crate::source::{Diagnostic, Span};
use crate::value::{Number, Value};

/// A binding of a `penalty` that does not come to 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Penalty {
    pub span: Span,
    pub vars: Vec<(String, Value)>,
    pub amount: Number,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assessment {
    /// Largest first, and otherwise in the spec's order.
    pub penalties: Vec<Penalty>,
    /// A value for each of the model's `goals`.
    pub goals: Vec<Number>,
}

/// Make one for many solutions of a model.
pub struct Referee<'a> {
    model: &'a Model,
    /// `None` if the model has no rules and no `show`.
    replay: Option<Box<Replay<'a>>>,
}

struct Replay<'a> {
    program: &'a Program,
    machine: Machine,
    /// The `let`s whose values are open, which each solution changes.
    open_lets: Vec<&'a Statement>,
    /// How many operations lie within one another, at most.
    depth: usize,
}

impl Model {
    pub fn has_penalties(&self) -> bool {
        (self.state.as_ref()).is_some_and(|state| state.program.first_penalty.is_some())
    }

    pub fn has_shows(&self) -> bool {
        (self.state.as_ref()).is_some_and(|state| !state.program.shows.is_empty())
    }
}

impl<'a> Referee<'a> {
    pub fn new(model: &'a Model) -> Self {
        let state = model
            .state
            .as_ref()
            .filter(|_| model.has_rules() || model.has_shows());
        let replay = state.map(|state| {
            let program = &*state.program;
            let mut machine = state.machine.clone();
            machine.sources = model.sources.clone();
            // The best cover so far is judged after its search has been stopped.
            machine.control = Control::default();
            let is_open = |statement: &&Statement| matches!(statement.action, Action::Define(global, _) if machine.globals[global].holds_open());
            let needs = program.statements.iter().map(|statement| &statement.needs);
            let needs = needs.chain(program.shows.iter().map(|(_, needs)| needs));
            Box::new(Replay {
                program,
                open_lets: program.statements.iter().filter(is_open).collect(),
                depth: needs.map(|needs| needs.depth).max().unwrap_or(0),
                machine,
            })
        });
        Self { model, replay }
    }

    /// Runs `work` with these options chosen. Helpers among them play no part.
    fn with_choice<T: Default + Send>(
        &mut self,
        chosen: &[OptionId],
        work: impl FnOnce(&mut Replay) -> Evaluated<T> + Send,
    ) -> Evaluated<T> {
        let Some(replay) = &mut self.replay else {
            return Ok(T::default());
        };
        let flags = replay.machine.options.chosen.get_or_insert_default();
        flags.clear();
        flags.resize(self.model.own_options(), false);
        for &option in chosen {
            if let Some(flag) = flags.get_mut(option as usize) {
                *flag = true;
            }
        }
        on_stack_for(replay.depth, || {
            replay.define()?;
            work(replay)
        })
    }

    /// The penalties and goals of a whole cover, helpers included. A cover that breaks a rule, or
    /// whose cost in the matrix is not what the goals come to, is an internal error.
    pub fn assess(&mut self, cover: &[OptionId]) -> Evaluated<Assessment> {
        let model = self.model;
        let lowered = match model.problem.goal.has_cost() {
            true => model.goal_values(model.problem.matrix.total_cost(cover)),
            false => Vec::new(),
        };
        if !model.has_rules() {
            return Ok(Assessment {
                penalties: Vec::new(),
                goals: lowered,
            });
        }
        self.with_choice(cover, |replay| {
            if let Some(broken) = replay.broken_rules()?.first() {
                return Err(wrong_answer().label(broken.span, "it breaks this rule"));
            }
            let mut penalties = replay.penalties()?;
            penalties.sort_by(|a, b| b.amount.cmp(&a.amount));
            let goals = replay.goals(model, cover, &penalties)?;
            if goals != lowered {
                return Err(wrong_answer().note(format!(
                    "its goals come to {goals:?}, and the matrix has {lowered:?}"
                )));
            }
            Ok(Assessment { penalties, goals })
        })
    }

    /// The bindings of `require`s that are false when just these options are chosen.
    pub fn broken_rules(&mut self, chosen: &[OptionId]) -> Evaluated<Vec<Binding>> {
        self.with_choice(chosen, |replay| replay.broken_rules())
    }

    /// The model's picture with the marks of `show` for one solution. `None` if the spec has no
    /// `show`, or if nothing at all is drawn.
    pub fn picture(&mut self, cover: &[OptionId]) -> Evaluated<Option<Picture>> {
        if !self.model.has_shows() {
            return Ok(None);
        }
        let drawn = self.model.picture();
        self.with_choice(cover, |replay| {
            // A mark has not run before, and its errors are to be shown.
            replay.machine.is_lazy = false;
            let mut marks = Marks::over(drawn, replay.program);
            for (mark, needs) in &replay.program.shows {
                (replay.machine).statement(needs, |machine| marks.add_marks(machine, mark))?;
            }
            Ok(marks.into_shown())
        })
    }
}

impl Replay<'_> {
    fn define(&mut self) -> Evaluated<()> {
        self.machine.begin_compile();
        self.machine.is_lazy = true;
        for statement in &self.open_lets {
            if let Action::Define(global, node) = &statement.action {
                let value =
                    (self.machine).statement(&statement.needs, |machine| machine.eval(node))?;
                self.machine.globals[*global] = value;
            }
        }
        Ok(())
    }

    fn broken_rules(&mut self) -> Evaluated<Vec<Binding>> {
        let mut broken = Vec::new();
        for statement in &self.program.statements {
            let Action::Require(condition, clauses) = &statement.action else {
                continue;
            };
            let check = |machine: &mut Machine| {
                if !machine.test(condition, "a rule")? {
                    broken.push(Binding {
                        span: statement.span,
                        vars: vars(machine, clauses),
                    });
                }
                Ok(())
            };
            (self.machine).statement(&statement.needs, |machine| {
                machine.each(clauses, "a rule", check)
            })?;
        }
        Ok(broken)
    }

    fn penalties(&mut self) -> Evaluated<Vec<Penalty>> {
        let mut penalties = Vec::new();
        for statement in &self.program.statements {
            let Action::Penalty(amount, clauses) = &statement.action else {
                continue;
            };
            let add = |machine: &mut Machine| {
                let amount = machine.number(amount, "a penalty")?;
                if amount != Number::ZERO {
                    penalties.push(Penalty {
                        span: statement.span,
                        vars: vars(machine, clauses),
                        amount,
                    });
                }
                Ok(())
            };
            (self.machine).statement(&statement.needs, |machine| {
                machine.each(clauses, "a penalty", add)
            })?;
        }
        Ok(penalties)
    }

    fn goals(
        &mut self,
        model: &Model,
        cover: &[OptionId],
        penalties: &[Penalty],
    ) -> Evaluated<Vec<Number>> {
        if !model.problem.goal.has_cost() {
            return Ok(Vec::new());
        }
        let costs = model
            .own(cover)
            .iter()
            .map(|&option| model.option_cost(option));
        let amounts = penalties.iter().map(|penalty| penalty.amount.clone());
        let cost = costs
            .chain(amounts)
            .fold(Number::ZERO, |total, part| &total + &part);
        let is_replaced = model
            .state
            .as_ref()
            .is_some_and(|state| state.aim.is_replaced);
        for statement in self.program.statements.iter().filter(|_| !is_replaced) {
            if let Action::Goal(ranks) = &statement.action {
                return self.machine.statement(&statement.needs, |machine| {
                    let values = ranks.iter().map(|rank| match &rank.measure {
                        Some(measure) => machine.number(measure, "a goal"),
                        None => Ok(cost.clone()),
                    });
                    values.collect()
                });
            }
        }
        Ok(vec![cost])
    }
}

fn vars(machine: &Machine, clauses: &Clauses) -> Vec<(String, Value)> {
    let named =
        |(name, local): &(String, usize)| Some((name.clone(), naming(machine.local(*local))?));
    clauses.variables.iter().filter_map(named).collect()
}

fn wrong_answer() -> Diagnostic {
    Diagnostic::error(
        "internal-error",
        "the search gave a wrong answer, which was held back",
    )
    .help("this is a bug in coverc: please report it")
}
