//! The picture of a puzzle that has not been solved.

use super::lower::Marks;
use super::spec::on_deep_stack;
use crate::control::Control;
use crate::eval::Evaluated;
use crate::model::{Model, Picture};

impl Model {
    /// The model's picture with those marks of `show` that are not open. `None` if nothing at all
    /// is drawn, or if there is no spec.
    pub fn unsolved_picture(&self) -> Evaluated<Option<Picture>> {
        let Some(state) = &self.state else {
            return Ok(None);
        };
        let program = &*state.program;
        let mut machine = state.machine.clone();
        machine.sources = self.sources.clone();
        machine.control = Control::default();
        machine.begin_compile();
        let mut marks = Marks::over(self.picture(), program);
        on_deep_stack(|| {
            program.shows.iter().try_for_each(|(mark, needs)| {
                machine.statement(needs, |machine| match program.needs_options(needs) {
                    true => marks.add_known_marks(machine, mark),
                    false => marks.add_marks(machine, mark),
                })
            })
        })?;
        Ok(marks.into_shown())
    }
}
