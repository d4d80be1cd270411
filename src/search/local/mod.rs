//! Local search over a circuit's inputs. It finds covers, and proves nothing.
//!
//! Each step takes a broken rule, traces it back through the gates that are nearest to mending it,
//! and makes the best of the changes that it finds there. A rule that cannot be mended without a
//! loss gains weight, so the search does not stay in a local minimum.

mod opening;
mod rival;
mod shallow;
mod state;
#[cfg(test)]
mod tests;

use fastrand::Rng;
pub use opening::{Opening, open};
pub use rival::Rival;
use smallvec::{SmallVec, smallvec};

use super::circuit::{self, Circuit, Node, Signal};
use super::solutions::Cover;
use crate::control::{Budget, Work};
use crate::matrix::{Cost, Item, MAX_TOTAL_WEIGHT, Matrix, OptionId};
use state::State;

/// About what finding the circuit and setting up its search cost.
pub const SET_UP_PER_ENTRY: Work = 2 * circuit::WORK_PER_ENTRY as Work;
/// A step reads about this many terms of a rule or a gate, and compares this many changes.
const MOST_TERMS: usize = 512;
const MOST_CHANGES: usize = 24;
/// An input that has changed stays as it is for so many steps.
const TENURE: std::ops::RangeInclusive<u64> = 0..=1;
/// The weights lose this share of their gains after so many raises, and one more for each so many
/// rules. A long memory was many times slower.
const FORGOTTEN: f32 = 0.2;
const RAISES_REMEMBERED: usize = 10;
const RULES_PER_RAISE: usize = 40;
const WORK_PER_STEP: usize = 200;
const WORK_PER_TERM: usize = 8;

/// The inputs to flip: one that is in no group, or two members of one.
type Change = SmallVec<[Node; 2]>;

/// A change keeps its own group met, but seldom another exact item. So this is for matrices whose
/// options have about one such item each, or fewer.
pub fn may_pay(matrix: &Matrix) -> bool {
    let is_exact = |item: &Item| matches!(item, Item::Primary { min, max } if min == max);
    let is_exact = Vec::from_iter(matrix.items().iter().map(is_exact));
    let items = matrix.rows().iter().flatten();
    let mut exact = items.filter(|&&item| is_exact[item as usize]);
    exact.nth(matrix.option_count() * 3 / 2).is_none()
}

pub struct LocalSearch {
    circuit: Circuit,
    state: State,
    rng: Rng,
    /// For each group, its true member.
    chosen: Vec<Node>,
    /// For each input, the first step at which it may change again.
    free_from: Vec<u64>,
    steps: u64,
    raises: usize,
    /// The least number of rules that have been broken at once.
    pub fewest_broken: usize,
    /// If the last rule bounds the cost: the sum of the positive costs.
    greatest_cost: Option<Cost>,
    changes: Vec<Change>,
    /// False signals that would help the rule in hand, and have not been traced back yet.
    wanted: Vec<Signal>,
}

impl LocalSearch {
    pub fn new(circuit: Circuit, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let is_on = |group: &Option<u32>| group.is_none() && rng.bool();
        let mut inputs = Vec::from_iter(circuit.group_of.iter().map(is_on));
        let member = |members: &[u32]| Signal(members[below(&mut rng, members.len())]).node();
        let chosen = Vec::from_iter(circuit.groups.iter().map(member));
        for &node in &chosen {
            inputs[node as usize] = true;
        }
        Self {
            free_from: vec![0; inputs.len()],
            state: State::new(&circuit, inputs),
            circuit,
            rng,
            chosen,
            steps: 0,
            raises: 0,
            fewest_broken: usize::MAX,
            greatest_cost: None,
            changes: Vec::new(),
            wanted: Vec::new(),
        }
    }

    /// One that can be given a ceiling on the cost. `None` if the costs are too large for a rule.
    pub fn with_costs(mut circuit: Circuit, costs: &[Cost], seed: u64) -> Option<Self> {
        let size: Cost = costs.iter().map(|cost| cost.abs()).sum();
        (size < MAX_TOTAL_WEIGHT.into()).then_some(())?;
        let priced = circuit.options.iter().zip(costs).filter(|it| *it.1 != 0);
        let savings = priced.map(|(own, &cost)| (own.negated_if(cost > 0), cost.abs() as i64));
        circuit.rules.push(savings, 0);
        Some(Self {
            greatest_cost: Some(costs.iter().filter(|&&cost| cost > 0).sum()),
            ..Self::new(circuit, seed)
        })
    }

    /// From now on, covers cost no more than this.
    pub fn bound_cost(&mut self, ceiling: Cost) {
        let greatest = self.greatest_cost.expect("it was made with costs");
        let degree = (greatest - ceiling).clamp(0, MAX_TOTAL_WEIGHT.into()) as i64;
        let rule = self.circuit.rules.ids().end - 1;
        let before = std::mem::replace(&mut self.circuit.rules.degrees[rule as usize], degree);
        self.state.shift(rule, before - degree);
    }

    /// Gives the inputs the values that they have when these options, in order, are chosen.
    pub fn move_to(&mut self, options: &[OptionId]) {
        for option in 0..self.circuit.options.len() as OptionId {
            let is_left = options.binary_search(&option).is_err();
            let signal = self.circuit.options[option as usize].negated_if(is_left);
            if self.circuit.as_gate(signal.node()).is_none() && !self.state.holds(signal) {
                self.changes.clear();
                self.offer(signal);
                // To leave a member, the last change takes the group's spare input, if it has one.
                let change = self.changes.pop().expect("a false input can be made true");
                self.commit(&change);
            }
        }
    }

    /// Changes an input at random, so that the search leaves a cover.
    pub fn kick(&mut self) {
        if self.circuit.input_count() > 0 {
            let node = below(&mut self.rng, self.circuit.input_count()) as Node;
            self.changes.clear();
            self.offer(Signal::new(node, !self.state.values[node as usize]));
            let change = self.random_change();
            self.commit(&change);
        }
    }

    pub fn is_mostly_gates(&self) -> bool {
        self.circuit.is_mostly_gates()
    }

    /// Searches until no rule is broken, or the budget is spent.
    pub fn run(&mut self, budget: &mut Budget) -> Option<Cover> {
        let before = self.steps;
        while !self.state.broken.is_empty() && !budget.is_spent() {
            self.step();
            self.fewest_broken = self.fewest_broken.min(self.state.broken.len());
            budget.charge(WORK_PER_STEP + std::mem::take(&mut self.state.work));
        }
        budget.control.progress().nodes += self.steps - before;
        self.state.broken.is_empty().then(|| {
            budget.charge(WORK_PER_STEP + WORK_PER_TERM * self.circuit.options.len());
            self.circuit.cover(&self.state.values)
        })
    }

    fn step(&mut self) {
        self.steps += 1;
        let rule = self.state.broken[below(&mut self.rng, self.state.broken.len())];
        self.trace(rule);
        if self.changes.is_empty() {
            return;
        }
        let mut best: Option<(f32, u64, usize)> = None;
        for (at, change) in self.changes.iter().enumerate() {
            let times = change.iter().map(|&node| self.free_from[node as usize]);
            let free_from = times.max().unwrap_or(0);
            if free_from <= self.steps {
                // Of two that score the same, the one that has waited longer.
                let own = (self.state.score(change), free_from, at);
                best = best.filter(|best| *best < own).or(Some(own));
            }
        }
        if best.is_none_or(|(score, ..)| score >= 0.0) {
            self.raise(rule);
        }
        let change = match best {
            Some((.., at)) => self.changes.swap_remove(at),
            None => self.random_change(),
        };
        self.commit(&change);
    }

    fn raise(&mut self, rule: u32) {
        self.state.raise(rule);
        self.raises += 1;
        if self.raises > RAISES_REMEMBERED + self.circuit.rules.ids().len() / RULES_PER_RAISE {
            self.raises = 0;
            self.state.forget(FORGOTTEN);
        }
    }

    fn random_change(&mut self) -> Change {
        let at = below(&mut self.rng, self.changes.len());
        self.changes.swap_remove(at)
    }

    fn commit(&mut self, change: &Change) {
        self.state.commit(change);
        let free_from = self.steps + 1 + self.rng.u64(TENURE);
        for &node in change {
            self.free_from[node as usize] = free_from;
            if let Some(group) = self.circuit.group_of[node as usize]
                && self.state.values[node as usize]
            {
                self.chosen[group as usize] = node;
            }
        }
    }

    /// Lists changes that bring the rule nearer to holding.
    fn trace(&mut self, rule: u32) {
        self.changes.clear();
        self.wanted.clear();
        let enough = self.state.work + WORK_PER_TERM * MOST_TERMS * MOST_CHANGES;
        let mut terms = self.circuit.rules.terms.ids(rule);
        want_nearest(
            terms,
            false,
            &mut self.state,
            &mut self.rng,
            &mut self.wanted,
        );
        while self.changes.len() < MOST_CHANGES && !self.wanted.is_empty() {
            let at = below(&mut self.rng, self.wanted.len());
            let signal = self.wanted.swap_remove(at);
            let Some(gate) = self.circuit.as_gate(signal.node()) else {
                self.offer(signal);
                continue;
            };
            // Where gates share inputs the paths multiply, so only one is followed further.
            if self.state.work > enough {
                self.wanted.clear();
            }
            terms = self.circuit.gates.terms.ids(gate);
            let is_negated = !signal.is_positive();
            want_nearest(
                terms,
                is_negated,
                &mut self.state,
                &mut self.rng,
                &mut self.wanted,
            );
        }
    }

    /// Lists the changes that make a false signal of an input true.
    fn offer(&mut self, signal: Signal) {
        let node = signal.node();
        let Some(group) = self.circuit.group_of[node as usize] else {
            return self.changes.push(smallvec![node]);
        };
        if signal.is_positive() {
            return self
                .changes
                .push(smallvec![self.chosen[group as usize], node]);
        }
        let members = self.circuit.groups.ids(group);
        let others = members.iter().map(|&member| Signal(member).node());
        let others = others.filter(|&other| other != node);
        self.changes
            .extend(others.map(|other| smallvec![node, other]));
    }
}

/// Adds to `wanted` those of the false terms, or of the true ones negated, that are nearest to true.
fn want_nearest(
    terms: &[u32],
    is_negated: bool,
    state: &mut State,
    rng: &mut Rng,
    wanted: &mut Vec<Signal>,
) {
    let first = wanted.len();
    let mut nearest = i32::MAX;
    let start = match terms.len() > MOST_TERMS {
        true => below(rng, terms.len()),
        false => 0,
    };
    for (read, &term) in terms[start..].iter().chain(&terms[..start]).enumerate() {
        if read >= MOST_TERMS && wanted.len() > first {
            break;
        }
        state.work += WORK_PER_TERM;
        let signal = Signal(term).negated_if(is_negated);
        if state.holds(signal) {
            continue;
        }
        let distance = state.distance(signal);
        if distance < nearest {
            nearest = distance;
            wanted.truncate(first);
        }
        if distance == nearest {
            wanted.push(signal);
        }
    }
}

/// A random place in a list, which is the same whatever the width of `usize`.
fn below(rng: &mut Rng, len: usize) -> usize {
    rng.u32(..len as u32) as usize
}
