//! Runs the body of a quantifier's loop once for all its elements, where the loop variable only
//! picks options, as `row` does in `any(all(pick[row, x] for x in xs) for row in rows)`.
//!
//! The variable is bound to a blank. That is an open value, so whatever looks at it fails, and the
//! loop then runs as usual. A REF that holds it gives a new unknown. If the body comes through, its
//! gates hold for any options in the place of the unknowns, and are copied for each element.

use std::sync::Arc;

use super::graph::{Gate, Graph};
use super::options::Options;
use super::table::Cursor;
use crate::eval::{Evaluated, Machine};
use crate::source::Span;
use crate::value::Value;
use crate::value::open::{Condition, Form, Term, Witness};

/// A shorter loop would not repay the run with a blank.
const FEWEST_ELEMENTS: usize = 8;

/// A REF with a gap for the loop variable.
#[derive(Clone, Debug)]
struct Unknown {
    family: usize,
    cursor: Cursor,
}

/// The unknowns of the run with a blank that is under way.
#[derive(Clone, Debug)]
pub struct Draft {
    witness: Witness,
    unknowns: Vec<Unknown>,
}

/// How to make one gate of the template again.
enum Step {
    Option(Unknown),
    All(Vec<Condition>),
    Differ(Term, Term),
}

pub struct Template {
    /// The gate that the first step stands for. The rest follow it.
    first: usize,
    steps: Vec<Step>,
    /// What the body gives its quantifier.
    elements: Vec<[Condition; 2]>,
    /// What each step has come to for the element at hand.
    made: Vec<Condition>,
}

impl Template {
    /// `None` if the body has made a gate that cannot be copied.
    fn new(
        graph: &Graph,
        first: usize,
        draft: Draft,
        elements: Vec<[Condition; 2]>,
    ) -> Option<Self> {
        let mut unknowns = draft.unknowns.into_iter();
        let step = |gate| match graph.gate(Term::gate(gate as u32))? {
            Gate::Free => unknowns.next().map(Step::Option),
            Gate::All(operands) => Some(Step::All(graph.conditions(operands).to_vec())),
            Gate::Differ(left, right) => Some(Step::Differ(left, right)),
            _ => None,
        };
        Some(Self {
            first,
            steps: (first..graph.gate_count())
                .map(step)
                .collect::<Option<_>>()?,
            elements,
            made: Vec::new(),
        })
    }

    /// `None` if the value names no option in some REF.
    fn make_gates(&mut self, value: &Value, options: &Options, graph: &mut Graph) -> Option<()> {
        self.made.clear();
        for step in &self.steps {
            let made = match step {
                Step::Option(Unknown { family, cursor }) => {
                    Term::option(options.table(*family)?.filled(cursor, value)?).holds()
                }
                Step::All(operands) => graph.all(operands.iter().map(|&own| self.copy(own))),
                Step::Differ(left, right) => {
                    graph.differ(self.copy(left.holds()), self.copy(right.holds()))
                }
            };
            self.made.push(made);
        }
        Some(())
    }

    #[inline]
    fn copy(&self, condition: Condition) -> Condition {
        let gate = condition.term().as_gate();
        match gate.and_then(|gate| gate.checked_sub(self.first)) {
            Some(step) => self.made[step].negated_if(condition.is_negated()),
            None => condition,
        }
    }
}

/// How many parts of an index the value is, if a blank can stand for it.
fn width(value: &Value) -> Option<u32> {
    match value {
        Value::Int(..) | Value::Text(_) => Some(1),
        Value::Point(point) => Some(point.coordinates().len() as u32),
        _ => None,
    }
}

impl Machine {
    /// Whether to try a template for the loop over the list at `span`.
    #[inline]
    pub(in crate::eval) fn may_use_template(&self, len: usize, span: Span) -> bool {
        len >= FEWEST_ELEMENTS
            && self.options.are_open()
            && self.draft.is_none()
            && !self.plain_loops.contains(&span)
    }

    /// `run` runs the body for a value, as it has just done for `first`.
    pub(in crate::eval) fn template(
        &mut self,
        first: &Value,
        span: Span,
        run: impl FnOnce(&mut Self, Value) -> Evaluated<()>,
    ) -> Evaluated<Option<Template>> {
        let (Some(width), Some(witness)) = (width(first), self.options.some_witness()) else {
            return Ok(None);
        };
        let first_gate = self.graph.gate_count();
        let first_element = self.elements.len();
        let unknowns = Vec::new();
        self.draft = Some(Draft { witness, unknowns });
        let result = run(self, witness.opens(Form::Blank(width)));
        let draft = self.draft.take();
        let elements = self.elements.split_off(first_element);
        let template = match result {
            Ok(()) => draft.and_then(|it| Template::new(&self.graph, first_gate, it, elements)),
            Err(error) if error.is_limit() => return Err(error),
            Err(_) => None,
        };
        if template.is_none() {
            self.forget_error();
            self.plain_loops.insert(span);
        }
        Ok(template)
    }

    /// The condition for a REF whose index has led to a cursor with a gap.
    pub(super) fn unknown(&mut self, family: usize, cursor: Cursor) -> Option<Value> {
        let draft = self.draft.as_mut()?;
        draft.unknowns.push(Unknown { family, cursor });
        let unknown = Arc::make_mut(&mut self.graph).free().holds();
        Some(draft.witness.opens(Form::Condition(unknown)))
    }

    /// Does what the body would for this value. False if it has to run after all.
    pub(in crate::eval) fn follow(
        &mut self,
        template: &mut Template,
        value: &Value,
        span: Span,
    ) -> Evaluated<bool> {
        let graph = Arc::make_mut(&mut self.graph);
        if width(value).is_none() || template.make_gates(value, &self.options, graph).is_none() {
            return Ok(false);
        }
        for element in &template.elements {
            self.elements.push(element.map(|own| template.copy(own)));
        }
        self.check_length(self.elements.len(), span)?;
        self.spend(template.steps.len() + template.elements.len(), span)?;
        self.pay_for_gates(span)?;
        Ok(true)
    }
}
