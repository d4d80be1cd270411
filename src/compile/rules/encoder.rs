//! The state of the lowering, and which gates get a helper.
//!
//! A gate gets one when a row first uses it, and is defined in turn. Until then it may instead
//! be written out where it is used.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use super::affine::Affine;
use super::assemble::Encoding;
use super::connections::OpenConnection;
use super::goals::Objective;
use super::groups::Groups;
use super::maxima::Table;
use super::rows::{Rows, Source};
use crate::eval::open::{Conditions, Demand, Gate, Graph, Linear};
use crate::eval::{Evaluated, Machine};
use crate::matrix::Matrix;
use crate::model::names::StatementSize;
use crate::model::rules::{NO_RULE, RuleId};
use crate::source::{Limits, Span};
use crate::value::Value;
use crate::value::open::{Condition, Term};

/// A gate that is used in several places is written out in each if it has no more inputs than this.
const MOST_COPIED_INPUTS: usize = 8;

#[derive(Clone, Copy, Default)]
struct GateState {
    /// How many gates and statements use it, up to 2. One that the encoder made has none.
    uses: u8,
    has_helper: bool,
    /// Whether only a goal uses it, and wants it false.
    is_shunned: bool,
}

pub struct Encoder<'a> {
    pub machine: &'a mut Machine,
    pub graph: Graph,
    pub groups: Groups,
    pub rows: Rows,
    pub connections: Vec<OpenConnection>,
    /// Where the rows that are being added come from.
    pub source: Source,
    pub sizes: Vec<StatementSize>,
    pub is_separable: bool,
    gates: Vec<GateState>,
    /// Gates that have a helper and are still to be defined.
    undefined: Vec<Term>,
    /// Conditions that rows already make true.
    pub enforced: FxHashSet<Condition>,
    /// Each number gate in terms of variables.
    pub numbers: FxHashMap<Term, Rc<Affine>>,
    pub tables: FxHashMap<Linear, Table>,
    /// The size of the graph that has been counted against the limit on memory.
    counted_bytes: usize,
    counted_work: usize,
}

impl<'a> Encoder<'a> {
    pub fn new(machine: &'a mut Machine, own: &Matrix, rules: &Rules, is_separable: bool) -> Self {
        let graph = Arc::unwrap_or_clone(std::mem::take(&mut machine.graph));
        let mut encoder = Self {
            machine,
            gates: count_uses(&graph, rules),
            counted_work: graph.work,
            graph,
            groups: Groups::default(),
            rows: Rows::default(),
            connections: Vec::new(),
            source: Source {
                rule: NO_RULE,
                statement: 0,
            },
            sizes: Vec::new(),
            is_separable,
            undefined: Vec::new(),
            enforced: FxHashSet::default(),
            numbers: FxHashMap::default(),
            tables: FxHashMap::default(),
            counted_bytes: 0,
        };
        if !is_separable {
            encoder.groups.add_items(own);
            for demand in &rules.demands {
                if let Some((linear, is_exact)) = as_group(&encoder.graph, demand) {
                    encoder
                        .groups
                        .add(encoder.graph.terms(linear).iter().copied(), is_exact);
                }
            }
        }
        encoder.groups.index(own.option_count());
        encoder
    }

    pub fn finish(self, objective: Option<Objective>) -> Encoding {
        debug_assert!(self.undefined.is_empty());
        let gate_count = self.graph.gate_count();
        // Claims and givens may still compute with a `let` that refers to it.
        if self.machine.globals.iter().any(Value::holds_open) {
            self.machine.graph = self.graph.into();
        }
        Encoding {
            rows: self.rows,
            connections: self.connections,
            groups: self.groups,
            sizes: self.sizes,
            objective,
            gate_count,
            is_separable: self.is_separable,
        }
    }

    pub fn begin_statement(&mut self, span: Span, title: &str) {
        self.source = Source {
            rule: NO_RULE,
            statement: self.sizes.len() as u32,
        };
        self.sizes.push(StatementSize {
            span,
            title: title.into(),
            items: 0,
            options: 0,
            entries: 0,
        });
    }

    /// The statement that is being lowered.
    pub fn span(&self) -> Span {
        self.sizes[self.source.statement as usize].span
    }

    /// Counts work, and what the graph has grown by, against the limits.
    pub fn spend(&mut self, steps: usize) -> Evaluated<()> {
        let work = self.graph.work - std::mem::replace(&mut self.counted_work, self.graph.work);
        if work > 0 || self.counted_bytes == 0 {
            let bytes = self.graph.bytes();
            self.machine.keep(bytes.saturating_sub(self.counted_bytes));
            self.counted_bytes = self.counted_bytes.max(bytes);
        }
        if self.graph.gate_count() > Term::MOST / 2 {
            let error = Limits::exceeded("the matrix", Term::MOST / 2, "helpers");
            return Err(error.label(self.span(), "the limit is passed here"));
        }
        self.machine.spend(steps + work, self.span())
    }

    pub fn enforce(&mut self, rule: RuleId, demand: &Demand) -> Evaluated<()> {
        self.source.rule = rule;
        if self.is_separable {
            self.enforced = FxHashSet::default();
        }
        match (demand, as_group(&self.graph, demand)) {
            // Other rows lean on this one, so it cannot lean on what is known of groups.
            (_, Some((linear, is_exact))) => {
                let members =
                    Affine::count(self.graph.terms(linear).iter().map(|term| term.holds()));
                self.add_row(&members, is_exact.then_some(1), Some(1))?;
            }
            (Demand::Holds(condition), _) => self.require(*condition)?,
            (Demand::Connected(guard, lists), _) => self.connect(*guard, lists)?,
        }
        self.define_helpers()
    }

    /// Runs `work` so that the rows that it adds belong to no rule.
    pub fn defining<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let rule = std::mem::replace(&mut self.source.rule, NO_RULE);
        let result = work(self);
        self.source.rule = rule;
        result
    }

    pub fn define_helpers(&mut self) -> Evaluated<()> {
        self.defining(|this| {
            while let Some(term) = this.undefined.pop() {
                match this.graph.gate(term) {
                    Some(Gate::All(_)) => this.define_conjunction(term)?,
                    Some(Gate::Differ(left, right)) => {
                        this.define_difference(term, [left, right])?
                    }
                    Some(Gate::Within(..)) => this.define_comparison(term)?,
                    gate => debug_assert_eq!(gate, Some(Gate::Free)),
                }
            }
            Ok(())
        })
    }

    fn state(&self, term: Term) -> GateState {
        let state = term.as_gate().and_then(|gate| self.gates.get(gate));
        state.copied().unwrap_or_default()
    }

    /// Makes sure that there will be an option for the term.
    #[inline]
    pub fn need(&mut self, term: Term) {
        if self.take_as_defined(term) {
            self.undefined.push(term);
        }
    }

    /// Gives a gate a helper that the caller's rows define. False if it needs none, or has one.
    #[inline]
    pub fn take_as_defined(&mut self, term: Term) -> bool {
        let Some(gate) = term.as_gate().filter(|_| term != Condition::TRUE.term()) else {
            return false;
        };
        if self.gates.len() <= gate {
            self.gates.resize(gate + 1, GateState::default());
        }
        !std::mem::replace(&mut self.gates[gate].has_helper, true)
    }

    /// Whether it is an option, or a gate that has a helper.
    pub fn is_variable(&self, term: Term) -> bool {
        self.graph.gate(term).is_none_or(|gate| gate == Gate::Free) || self.state(term).has_helper
    }

    pub fn is_used_once(&self, term: Term) -> bool {
        self.state(term).uses == 1
    }

    /// Notes that a goal wants the term false.
    pub fn shun(&mut self, term: Term) {
        if let Some(state) = term.as_gate().and_then(|gate| self.gates.get_mut(gate)) {
            state.is_shunned = state.uses == 1;
        }
    }

    pub fn is_shunned(&self, term: Term) -> bool {
        self.state(term).is_shunned
    }

    /// Whether an `and` is better written out than given a helper. One that is shared has to be
    /// short and made of variables, so that copies cannot multiply.
    pub fn is_worth_copying(&self, conjunction: Condition) -> bool {
        if self.is_variable(conjunction.term()) || self.is_used_once(conjunction.term()) {
            return !self.is_variable(conjunction.term());
        }
        let mut pending = Conditions::from_slice(&[conjunction]);
        let mut inputs = 1;
        while let Some(condition) = pending.pop() {
            match self.graph.as_conjunction(condition) {
                _ if self.is_variable(condition.term()) => {}
                Some(operands) if inputs + operands.len() <= MOST_COPIED_INPUTS + 1 => {
                    inputs = inputs + operands.len() - 1;
                    pending.extend_from_slice(operands);
                }
                _ => return false,
            }
        }
        true
    }
}

/// The options of a rule that says "at most one of these", and whether it says "exactly one".
fn as_group(graph: &Graph, demand: &Demand) -> Option<(Linear, bool)> {
    let Demand::Holds(condition) = demand else {
        return None;
    };
    let (linear, steps) = graph.as_within(*condition)?;
    let is_exact = match (steps.starts_inside, &steps.cuts[..]) {
        (true, [2]) => false,
        (false, [1, 2]) => true,
        _ => return None,
    };
    let mut terms = graph.weighted(linear);
    (terms.all(|(term, weight)| term.as_option().is_some() && weight == 1))
        .then_some((linear, is_exact))
}

/// Counts only the uses that lead to a statement, since evaluation leaves other gates behind.
fn count_uses(graph: &Graph, rules: &Rules) -> Vec<GateState> {
    let mut gates = vec![GateState::default(); graph.gate_count()];
    let count = |gates: &mut [GateState], term: Term| {
        if let Some(gate) = term.as_gate() {
            gates[gate].uses = (gates[gate].uses + 1).min(2);
        }
    };
    for demand in &rules.demands {
        match demand {
            Demand::Holds(condition) => count(&mut gates, condition.term()),
            Demand::Connected(guard, lists) => {
                let guards = lists.iter().flat_map(|list| &list.guards).chain([guard]);
                guards.for_each(|guard| count(&mut gates, guard.term()));
            }
        }
    }
    let measures = rules.goal.iter().flat_map(|(_, measures)| measures);
    let sums = measures.filter_map(|measure| measure.sum.as_deref());
    for sum in sums.chain(rules.penalties.iter().map(|(_, sum)| sum)) {
        sum.terms
            .iter()
            .for_each(|(term, _)| count(&mut gates, *term));
    }
    for gate in (0..gates.len()).rev() {
        if gates[gate].uses > 0 {
            graph.each_input(Term::gate(gate as u32), |input| count(&mut gates, input));
        }
    }
    gates
}
