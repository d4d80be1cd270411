//! `any`, `all` and `count`, which take the conditions of a comprehension or a REF as they come,
//! with no list between.

use std::sync::Arc;

use super::code::{Clauses, Node, Op, Reference};
use super::open::Match;
use super::{Evaluated, Machine};
use crate::source::Span;
use crate::value::open::{Condition, Form, Open, Sum, Term, Witness};
use crate::value::{Number, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    All,
    Count,
}

impl Quantifier {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "any" => Some(Self::Any),
            "all" => Some(Self::All),
            "count" => Some(Self::Count),
            _ => None,
        }
    }

    /// `all` holds unless it finds a condition that is false. The others look for true ones.
    fn seeks(self) -> bool {
        self != Self::All
    }
}

/// The elements that a quantifier has seen.
pub(super) struct Tally {
    quantifier: Quantifier,
    /// How many are known to be there, and to be what it seeks.
    known: i64,
    /// Where the others start in the machine's `elements`.
    start: usize,
    /// Whether it lies within the body of another quantifier that is running with a blank.
    is_in_draft: bool,
    /// Set once anything open has been met.
    pub witness: Option<Witness>,
}

impl Tally {
    pub fn new(quantifier: Quantifier, machine: &Machine) -> Self {
        Self {
            quantifier,
            known: 0,
            start: machine.elements.len(),
            is_in_draft: machine.draft.is_some(),
            witness: None,
        }
    }

    /// Whether its own body is running with a blank. The template then needs every element.
    #[inline]
    fn is_drafting(&self, machine: &Machine) -> bool {
        machine.draft.is_some() && !self.is_in_draft
    }

    /// Takes an element that is there if the guard holds. False if it is no condition.
    #[inline(always)]
    pub fn add(&mut self, machine: &mut Machine, guard: Condition, element: &Value) -> bool {
        let condition = match *element {
            Value::Bool(holds) if guard == Condition::TRUE && !self.is_drafting(machine) => {
                self.known += i64::from(holds == self.quantifier.seeks());
                return true;
            }
            Value::Bool(holds) => Condition::known(holds),
            Value::Open(Open {
                form: Form::Condition(condition),
                witness,
            }) => {
                self.witness.get_or_insert(witness);
                condition
            }
            _ => return false,
        };
        machine.elements.push([guard, condition]);
        true
    }

    pub fn finish(&self, machine: &mut Machine, span: Span) -> Evaluated {
        let seeks = self.quantifier.seeks();
        let Some(witness) = self.witness else {
            return Ok(match self.quantifier {
                Quantifier::Count => Value::int(self.known),
                _ => Value::Bool((self.known > 0) == seeks),
            });
        };
        let graph = Arc::make_mut(&mut machine.graph);
        let elements = &mut machine.elements[self.start..];
        for [guard, condition] in &mut *elements {
            *condition = condition.negated_if(!seeks);
            if *guard != Condition::TRUE {
                *condition = graph.all([*guard, *condition]);
            }
        }
        let finds = elements.iter().map(|&[_, condition]| condition);
        if self.quantifier == Quantifier::Count {
            let mut total = Sum::from(Number::from(self.known));
            total.terms.reserve_exact(finds.len());
            finds.for_each(|condition| total.add_when(condition, Number::ONE));
            machine.elements.truncate(self.start);
            machine.pay_for_gates(span)?;
            return machine.open_number(total, witness, span);
        }
        let is_found = match self.known {
            0 => graph.any(finds),
            _ => Condition::TRUE,
        };
        machine.elements.truncate(self.start);
        machine.pay_for_gates(span)?;
        Ok(witness.opens(Form::Condition(is_found.negated_if(!seeks))))
    }
}

impl Machine {
    /// What is no list of conditions is left to the built-in function, which explains it.
    #[inline(never)]
    pub(super) fn quantify(&mut self, quantifier: Quantifier, call: &Node) -> Evaluated {
        let list = call.outermost_call().map(|(_, arguments)| &arguments[0].op);
        let mut tally = Tally::new(quantifier, self);
        let are_conditions = match list {
            Some(Op::ListFor(element, clauses)) => self.tally_loop(&mut tally, element, clauses),
            Some(Op::Options(reference, site)) => self.tally_options(&mut tally, reference, *site),
            _ => Ok(false),
        };
        if let Ok(true) = are_conditions {
            return tally.finish(self, call.span);
        }
        self.elements.truncate(tally.start);
        are_conditions?;
        self.eval(call)
    }

    #[inline]
    fn tally_loop(
        &mut self,
        tally: &mut Tally,
        element: &Node,
        clauses: &Clauses,
    ) -> Evaluated<bool> {
        let may_stop = self.is_lazy && tally.quantifier != Quantifier::Count;
        let mut are_conditions = true;
        let mut len = 0;
        let witness = self.run_clauses(clauses, true, |machine, guard| {
            let guard = machine.guard(guard);
            let value = machine.eval(element)?;
            are_conditions &= tally.add(machine, guard, &value);
            machine.leaves_loops = may_stop && tally.known > 0;
            len += 1;
            match len > machine.limits.list_len {
                true => machine.check_length(len, clauses.innermost_loop().unwrap_or(element.span)),
                false => Ok(()),
            }
        });
        self.leaves_loops = false;
        tally.witness = witness?.or(tally.witness);
        Ok(are_conditions)
    }

    fn tally_options(
        &mut self,
        tally: &mut Tally,
        reference: &Reference,
        site: u32,
    ) -> Evaluated<bool> {
        if let Match::One(_) = self.find_options(reference, site)? {
            return Ok(false);
        }
        let found = &self.options.found;
        if let Some(chosen) = &self.options.chosen {
            let is_sought = |option: &&u32| chosen[**option as usize] == tally.quantifier.seeks();
            tally.known = found.iter().filter(is_sought).count() as i64;
        } else {
            tally.witness = found.first().map(|&option| Witness { option, site });
            let element = |&option: &u32| [Condition::TRUE, Term::option(option).holds()];
            self.elements.extend(found.iter().map(element));
        }
        Ok(true)
    }
}
