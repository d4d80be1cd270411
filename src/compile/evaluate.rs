//! The value of an expression that stands after a spec's last statement.

use super::build::{Build, Errors, Setting, State};
use super::program::Program;
use super::{Argument, Failure, Inputs, Spec, on_deep_stack};
use crate::model::Model;
use crate::source::{Diagnostic, Limits};
use crate::value::Value;

impl Spec {
    /// Runs only the `param`s and `let`s that the expression reads, unless it names options.
    /// The spec must have been parsed with [`Inputs::expression`]. The model has the files read.
    pub fn evaluate(&self, inputs: &Inputs) -> Result<(Value, Model), Failure> {
        let program = &self.program;
        if self.is_broken() {
            let (sources, diagnostics) = (program.sources.clone(), program.errors.clone());
            return Err(Failure {
                sources,
                diagnostics,
            });
        }
        let statement = program.statements.last().expect("the expression is there");
        on_deep_stack(|| {
            let mut build = Build::new(self, inputs)?;
            match statement.is_late {
                true => build.update()?,
                false => build.try_to(|state, _| state.define_what_is_read(program))?,
            }
            let value = build.with_state(|state, _| {
                let machine = &state.machine;
                let value = machine.globals.last().expect("the expression is there");
                if value.holds_open() {
                    return Err(machine.must_be_known(value, "a printed value", statement.span));
                }
                within(value, machine.limits.list_len)
                    .map_err(|error| error.label(statement.span, "too long to write out"))
            });
            let value = value.map_err(|error| build.fail(error))?;
            Ok((value, build.model))
        })
    }
}

impl State {
    /// Runs the last statement, and the definitions that it depends on.
    fn define_what_is_read(&mut self, program: &Program) -> Errors {
        let mut is_read = vec![false; program.globals.len()];
        is_read[program.globals.len() - 1] = true;
        // A definition reads only those above it, so one pass upwards finds them all.
        for (at, global) in program.globals.iter().enumerate().rev() {
            if !is_read[at] {
                continue;
            }
            // What is given for a param may name any value above it.
            if matches!(
                self.settings[at],
                Setting::Unread(Argument::Text(_) | Argument::File(_))
            ) {
                is_read[..at].fill(true);
                break;
            }
            for &read in &program.statements[global.statement].needs.globals {
                is_read[read] = true;
            }
        }
        let mut errors = Errors::default();
        self.machine.begin_compile();
        for (global, is_read) in program.globals.iter().zip(is_read) {
            let statement = &program.statements[global.statement];
            if is_read && !statement.is_late {
                self.evaluate(global.statement, statement, &mut errors);
            }
        }
        errors
    }
}

/// A range takes no room until it is written out, so its length has not been checked yet.
fn within(value: &Value, most: usize) -> Result<Value, Diagnostic> {
    fn room_after(value: &Value, room: usize) -> Option<usize> {
        let inside = |room, part: &Value| room_after(part, room);
        match (value, value.as_seq()) {
            (Value::Range(_, len), _) => room.checked_sub(*len),
            (Value::Map(map), _) => {
                (map.iter()).try_fold(room, |room, (key, value)| inside(inside(room, key)?, value))
            }
            (_, Some(parts)) => parts
                .iter()
                .try_fold(room, |room, part| inside(room, &part)),
            _ => room.checked_sub(1),
        }
    }
    match room_after(value, most) {
        Some(_) => Ok(value.clone()),
        None => Err(Limits::exceeded("this value", most, "parts")),
    }
}
