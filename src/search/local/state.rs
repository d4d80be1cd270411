//! Values for a circuit's nodes, with the gates and the broken rules kept up to date.

use super::shallow::Shallows;
use crate::matrix::Lists;
use crate::search::circuit::{Circuit, Node, Signal, Thresholds};

const WORK_PER_FLIP: usize = 24;
const WORK_PER_USE: usize = 4;
const WORK_PER_LOOK: usize = 2;
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Rule {
    /// By how much its true signals pass its degree. Below 0 it is broken.
    margin: i64,
    /// What each unit that it falls short by costs.
    weight: f32,
    /// Its place among the broken rules.
    place: u32,
}

impl Rule {
    /// Adds to the margin, and gives the rise in what its shortfall costs.
    #[inline]
    fn shift(&mut self, change: i64) -> f32 {
        let before = self.margin;
        self.margin += change;
        self.weight * (before.min(0) - self.margin.min(0)) as f32
    }
}

pub struct State {
    pub values: Vec<bool>,
    input_count: u32,
    /// For each gate, by how much its true inputs pass its degree.
    margins: Vec<i32>,
    rules: Vec<Rule>,
    /// What a raise adds to each rule's weight, so that large and small terms count alike.
    raises: Vec<f32>,
    pub broken: Vec<u32>,
    /// For each signal, the gates and the rules that it is a term of.
    gates_of: Lists,
    rules_of: Lists,
    /// Gates whose margin has changed sign.
    pending: Vec<u32>,
    shallows: Shallows,
    /// The changes to rules' margins that a shallow score has to take back.
    shifts: Vec<(u32, i64)>,
    /// Since it was last taken.
    pub work: usize,
}

impl State {
    pub fn new(circuit: &Circuit, inputs: Vec<bool>) -> Self {
        let mut values = inputs;
        values.resize(circuit.node_count(), false);
        let margin = |thresholds: &Thresholds, id: u32| {
            let terms = thresholds.terms.weights(id);
            let held = terms.filter(|&(signal, _)| holds(&values, Signal(signal)));
            held.map(|(_, weight)| weight).sum::<i64>() - thresholds.degrees[id as usize]
        };
        let Circuit { gates, rules, .. } = circuit;
        let raises = Vec::from_iter(rules.ids().map(|id| {
            let weights = rules.terms.weights(id).map(|(_, weight)| weight as f32);
            weights.len().max(1) as f32 / weights.sum::<f32>().max(1.0)
        }));
        let rule = |id| Rule {
            margin: margin(rules, id),
            weight: raises[id as usize],
            place: NOWHERE,
        };
        let gates_of = gates.terms.transposed(2 * values.len());
        let rules_of = rules.terms.transposed(2 * values.len());
        let mut state = Self {
            input_count: circuit.input_count() as u32,
            margins: gates.ids().map(|id| margin(gates, id) as i32).collect(),
            rules: rules.ids().map(rule).collect(),
            raises,
            broken: Vec::new(),
            shallows: Shallows::new(circuit, &gates_of, &rules_of),
            shifts: Vec::new(),
            gates_of,
            rules_of,
            pending: Vec::new(),
            values,
            work: 0,
        };
        let due = gates.ids().filter(|&id| state.margins[id as usize] >= 0);
        state.pending = due.collect();
        state.flip::<false>(&[]);
        rules.ids().for_each(|id| state.shift(id, 0));
        state
    }

    #[inline]
    pub fn holds(&self, signal: Signal) -> bool {
        holds(&self.values, signal)
    }

    /// How much weight a false signal is from being true. An input is one flip away.
    #[inline]
    pub fn distance(&self, signal: Signal) -> i32 {
        match signal.node().checked_sub(self.input_count) {
            None => 1,
            Some(gate) if signal.is_positive() => -self.margins[gate as usize],
            Some(gate) => self.margins[gate as usize] + 1,
        }
    }

    pub fn raise(&mut self, rule: u32) {
        self.rules[rule as usize].weight += self.raises[rule as usize];
    }

    /// Moves every weight this share of the way back to its first value.
    pub fn forget(&mut self, share: f32) {
        for (rule, first) in self.rules.iter_mut().zip(&self.raises) {
            rule.weight -= share * (rule.weight - first);
        }
        self.work += self.rules.len();
    }

    /// Adds to a rule's margin, as when its degree changes.
    pub fn shift(&mut self, rule: u32, change: i64) {
        self.rules[rule as usize].margin += change;
        file(&mut self.rules, &mut self.broken, rule);
    }

    /// By how much flipping these inputs would raise the weighted shortfall of the rules.
    pub fn score(&mut self, inputs: &[Node]) -> f32 {
        if inputs.iter().all(|&input| self.shallows.has(input)) {
            return self.shallow_score(inputs);
        }
        let score = self.flip::<false>(inputs);
        self.flip::<false>(inputs);
        score
    }

    /// The same with no gate changed: those that would change pass it straight to their rules.
    fn shallow_score(&mut self, inputs: &[Node]) -> f32 {
        let shifts = &mut self.shifts;
        shifts.clear();
        for &input in inputs {
            let gained = Signal::new(input, !self.values[input as usize]);
            for (signal, sign, brink) in [(gained, 1, -1), (!gained, -1, 0)] {
                let gates = self.gates_of.ids(signal.0);
                let outlets = self.shallows.outlets(gates, &self.margins, brink);
                shifts.extend(outlets.map(|(rule, direction)| (rule, sign * direction)));
                each_use(&self.rules_of, signal, |rule, weight| {
                    shifts.push((rule, sign * weight))
                });
                self.work += WORK_PER_FLIP + WORK_PER_LOOK * gates.len();
            }
        }
        let mut score = 0.0;
        for &(id, shift) in &*shifts {
            score += self.rules[id as usize].shift(shift);
        }
        for &(id, shift) in &*shifts {
            self.rules[id as usize].margin -= shift;
        }
        self.work += 2 * WORK_PER_USE * shifts.len();
        score
    }

    pub fn commit(&mut self, inputs: &[Node]) {
        self.flip::<true>(inputs);
    }

    /// Flips the inputs, and then the gates until none is pending, which ends as there is no cycle.
    fn flip<const IS_KEPT: bool>(&mut self, inputs: &[Node]) -> f32 {
        let mut score = 0.0;
        for &input in inputs {
            score += self.flip_node::<IS_KEPT>(input);
        }
        let mut next = 0;
        while let Some(&gate) = self.pending.get(next) {
            next += 1;
            let node = self.input_count + gate;
            if self.values[node as usize] != (self.margins[gate as usize] >= 0) {
                score += self.flip_node::<IS_KEPT>(node);
            }
        }
        self.pending.clear();
        score
    }

    #[inline]
    fn flip_node<const IS_KEPT: bool>(&mut self, node: Node) -> f32 {
        self.values[node as usize] ^= true;
        let gained = Signal::new(node, self.values[node as usize]);
        let mut score = 0.0;
        self.work += WORK_PER_FLIP;
        for (signal, sign) in [(gained, 1), (!gained, -1)] {
            let gates = each_use(&self.gates_of, signal, |gate, weight| {
                let margin = &mut self.margins[gate as usize];
                let before = *margin;
                *margin += (sign * weight) as i32;
                if (before < 0) != (*margin < 0) {
                    self.pending.push(gate);
                }
            });
            let rules = each_use(&self.rules_of, signal, |id, weight| {
                score += self.rules[id as usize].shift(sign * weight);
                if IS_KEPT {
                    file(&mut self.rules, &mut self.broken, id);
                }
            });
            self.work += WORK_PER_USE * (gates + rules);
        }
        score
    }
}

#[inline]
fn holds(values: &[bool], signal: Signal) -> bool {
    values[signal.node() as usize] == signal.is_positive()
}

/// Visits the signal's uses with their weights, and counts them.
#[inline]
fn each_use(uses: &Lists, signal: Signal, mut visit: impl FnMut(u32, i64)) -> usize {
    let ids = uses.ids(signal.0);
    if uses.is_plain() {
        ids.iter().for_each(|&id| visit(id, 1));
    } else {
        let weighted = uses.weights(signal.0);
        weighted.for_each(|(id, weight)| visit(id, weight));
    }
    ids.len()
}

/// Puts the rule among the broken ones, or takes it out, as its margin says.
#[inline]
fn file(rules: &mut [Rule], broken: &mut Vec<u32>, id: u32) {
    let Rule { margin, place, .. } = rules[id as usize];
    if margin < 0 && place == NOWHERE {
        rules[id as usize].place = broken.len() as u32;
        broken.push(id);
    } else if margin >= 0 && place != NOWHERE {
        broken.swap_remove(place as usize);
        if let Some(&moved) = broken.get(place as usize) {
            rules[moved as usize].place = place;
        }
        rules[id as usize].place = NOWHERE;
    }
}
