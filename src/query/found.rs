//! A cover as its user sees it: judged by the rules as written, and rid of its helpers.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::solve::Viewer;
use super::{Outcome, Solver, Verdict, Wanted};
use crate::compile::{Failure, Penalty, Referee};
use crate::matrix::OptionId;
use crate::model::Model;
use crate::search::Settings;
use crate::source::Diagnostic;
use crate::value::Number;

#[derive(Clone, Debug)]
pub struct Found<'a> {
    pub verdict: Verdict,
    /// The spec's own options, in increasing order.
    pub options: Cow<'a, [OptionId]>,
    /// Those that are not 0, largest first.
    pub penalties: Vec<Penalty>,
}

/// Receives each solution, and may end the search.
pub type Receiver<'a> = dyn FnMut(Found) -> ControlFlow<()> + 'a;

impl Found<'_> {
    pub fn into_owned(self) -> Found<'static> {
        Found {
            options: self.options.into_owned().into(),
            ..self
        }
    }

    /// The options' costs and the penalties, whatever the goal.
    pub fn cost(&self, model: &Model) -> Number {
        let costs = self.options.iter().map(|&option| model.option_cost(option));
        let amounts = self.penalties.iter().map(|penalty| penalty.amount.clone());
        let parts = costs.chain(amounts);
        parts.fold(Number::ZERO, |total, part| &total + &part)
    }
}

impl Solver {
    /// Searches for a model's solutions. Fails only if an engine or the lowering is wrong.
    pub fn answer(
        &mut self,
        model: &Model,
        settings: &Settings,
        wanted: Wanted,
        receive: &mut Receiver,
    ) -> Result<Outcome, Failure> {
        let mut search = |view: &mut Viewer| self.solve(&model.problem, settings, wanted, view);
        refereed(model, &mut search, receive)
    }
}

/// Judges each cover that `search` shows before `receive` gets it.
pub fn refereed(
    model: &Model,
    search: &mut dyn FnMut(&mut Viewer) -> Result<Outcome, Diagnostic>,
    receive: &mut Receiver,
) -> Result<Outcome, Failure> {
    let mut referee = model.has_rules().then(|| Referee::new(model));
    let mut judged = Ok(());
    let outcome = search(&mut |&verdict, cover| {
        let penalties = match referee.as_mut().map(|referee| referee.assess(cover)) {
            None => Vec::new(),
            Some(Ok(assessment)) => assessment.penalties,
            Some(Err(error)) => {
                judged = Err(error);
                return ControlFlow::Break(());
            }
        };
        receive(Found {
            verdict,
            options: model.own(cover).into(),
            penalties,
        })
    });
    let outcome = judged.and(outcome);
    outcome.map_err(|error| Failure::new(error, &model.sources))
}
