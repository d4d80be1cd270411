//! The least or the greatest value of a param that has a solution.

use super::{Error, Model, Outcome, Printer, Settings, Solution, Spec, Stop, Value};
use crate::compile::{self, Failure, Rebinder, Supply};
use crate::control::Control;
use crate::query::{self, sweep};
use crate::report::{self, Case, Page};
use crate::value;

/// What [`Spec::least`] or [`Spec::greatest`] found.
///
/// ```
/// use coverc::{Example, Settings, Spec};
///
/// let spec = Spec::from_text(Example::named("queens")?.text());
/// let least = spec.least("n", "2..8", &Settings::new())?;
/// assert_eq!(least.value(), Some(4.into()));
/// assert_eq!(least.solution().unwrap().options().len(), 4);
/// assert!(least.undecided().is_empty());
/// assert_eq!(spec.greatest("n", "2..3", &Settings::new())?.value(), None);
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Extreme {
    param: String,
    best: Option<(value::Value, Solution)>,
    undecided: Vec<value::Value>,
    outcome: Outcome,
}

impl Spec {
    /// Solves for the least value of the list expression that has a solution, as `--least` does.
    /// Under a timeout the values share the time, and it gives the least that it has solved.
    pub fn least(&self, param: &str, list: &str, settings: &Settings) -> Result<Extreme, Error> {
        self.extreme(param, list, false, settings)
            .map_err(Error::of)
    }

    /// The same for the greatest.
    pub fn greatest(&self, param: &str, list: &str, settings: &Settings) -> Result<Extreme, Error> {
        self.extreme(param, list, true, settings).map_err(Error::of)
    }

    fn extreme(
        &self,
        param: &str,
        list: &str,
        is_greatest: bool,
        settings: &Settings,
    ) -> Result<Extreme, Failure> {
        let call = settings.start(None);
        let flag = if is_greatest { "--greatest" } else { "--least" };
        self.require_params(flag)?;
        let inputs = self.inputs_under(&call.control);
        let mut template = Rebinder::new(&self.parse(&inputs)?, &inputs, &[param])?;
        let mut values = template.sorted_list(0, flag, list)?;
        if is_greatest {
            values.reverse();
        }
        let compile = |place: usize, control: Control| {
            let value = &values[place];
            let supply = Supply::Value(value.clone());
            let mut compiled = compile::on_deep_stack(|| template.model_for(supply, control));
            settings.pass_on_notes(compiled.as_ref());
            for error in compiled
                .as_mut()
                .err()
                .into_iter()
                .flat_map(|it| &mut it.diagnostics)
            {
                let binding = report::bindings(&[(param.into(), value.clone())]);
                error.notes.push(format!("with {binding}"));
            }
            compiled
        };
        let swept = sweep::first_solvable(values.len(), &compile, &call)?;
        let mut outcome = Outcome {
            inner: query::Outcome::empty(swept.stop),
            ..Stop::Timeout.into()
        };
        let best = swept.best.map(|best| {
            let model = Model::new(best.model);
            outcome = Outcome::new(&model, best.outcome, false);
            outcome.inner.stop = swept.stop;
            (
                values[best.place].clone(),
                Solution::new(&model, best.found, false),
            )
        });
        let undecided = swept.undecided.iter().map(|&place| values[place].clone());
        Ok(Extreme {
            param: param.into(),
            best,
            undecided: undecided.collect(),
            outcome,
        })
    }
}

impl Extreme {
    /// The best value that was solved.
    pub fn value(&self) -> Option<Value> {
        self.best.as_ref().map(|(value, _)| Value::of(value))
    }

    /// Its solution. Under a cost goal it is a best one, unless a limit cut in.
    pub fn solution(&self) -> Option<&Solution> {
        self.best.as_ref().map(|(_, solution)| solution)
    }

    /// The model for that value.
    pub fn model(&self) -> Option<&Model> {
        self.outcome.model.as_ref()
    }

    /// The better values that a limit left undecided, the best first.
    pub fn undecided(&self) -> Vec<Value> {
        self.undecided.iter().map(Value::of).collect()
    }

    /// The same in a line, such as "undecided: rows = 12..15", unless there are none.
    pub fn standing(&self) -> Option<String> {
        report::undecided(&self.param, &self.undecided)
    }

    /// How the search ended. It is unsolvable if no value has a solution.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }
}

impl Printer<'_> {
    /// Writes the solution of a sweep, with its value and those that are undecided.
    pub fn extreme(self, extreme: &Extreme) -> Result<(), Error> {
        let model = extreme.model().map(|model| &*model.0);
        let mut layout = self.layout(model, false);
        layout.params = vec![extreme.param.clone()];
        let mut page = Page::default();
        let mut printer = report::Printer::new(layout.clone());
        printer.turn_to(Case {
            values: extreme.best.iter().map(|best| best.0.clone()).collect(),
            undecided: extreme.undecided.clone(),
            ..Case::FIRST
        });
        if let Some((model, solution)) = model.zip(extreme.solution()) {
            layout.start_solutions(&mut page);
            let written = printer.solution(model, &solution.found, &mut page);
            written.map_err(Error::of)?;
        }
        printer.end(model, &extreme.outcome.inner, &mut page);
        Ok(self.out.write_all(&page.into_bytes().map_err(Error::of)?)?)
    }
}
