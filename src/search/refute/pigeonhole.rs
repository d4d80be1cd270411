//! More clauses than there are places to meet them in.
//!
//! Conjunctions that give different values to the same groups and inputs exclude each other, so
//! they make a hole, which holds one true signal at most. Clauses that share no signal each need a
//! true one of their own. No sum of items shows this, as the holes are not among the items.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::control::{Budget, Control};
use crate::matrix::{Literal, Problem};
use crate::search::circuit::{Circuit, Node, Signal};
use crate::search::presolve::Reduction;

type Signals = SmallVec<[Signal; 4]>;

/// Every literal of a pigeon is in one hole and in no other pigeon, and there are fewer holes.
/// Unit propagation shows that each pigeon has a true literal, and that no hole has two.
pub struct Pigeonhole {
    pub pigeons: Vec<Vec<Literal>>,
    pub holes: Vec<Vec<Literal>>,
}

/// The same for a problem, once its givens and forbids have settled what they can.
pub fn of_problem(problem: &Problem, control: &Control) -> Option<Pigeonhole> {
    Circuit::may_be_mostly_gates(&problem.matrix).then_some(())?;
    let rest = Reduction::new(problem)?;
    let mut found = find(&Circuit::new(&rest.inner, &mut Budget::unlimited(control))?)?;
    for literal in found.pigeons.iter_mut().chain(&mut found.holes).flatten() {
        literal.option = rest.options[literal.option as usize];
    }
    Some(found)
}

/// Compares the clauses that have the same holes. This takes about a pass over the circuit.
pub fn find(circuit: &Circuit) -> Option<Pigeonhole> {
    let rules = &circuit.rules;
    // A hash only proposes the sets, which `check` then goes through.
    let hash =
        |signal| FxBuildHasher.hash_one(values(circuit, signal).map(|it| hole(circuit, &it)));
    let nodes = 0..circuit.node_count() as Node;
    let hashes = Vec::from_iter(nodes.map(|node| hash(Signal::new(node, true))));
    let mut sets = IndexMap::<u64, Vec<u32>, FxBuildHasher>::default();
    for rule in rules.ids() {
        let own = rules
            .signals(rule)
            .map(|signal| match signal.is_positive() {
                true => hashes[signal.node() as usize],
                false => hash(signal),
            });
        let key = own.fold(0, |sum: u64, own| sum.wrapping_add(own ^ (own >> 32)));
        sets.entry(key).or_default().push(rule);
    }
    sets.values().find_map(|set| {
        let clauses = set.get(..=rules.signals(set[0]).len())?;
        check(circuit, clauses)
    })
}

/// The values that the signal gives to inputs when it is true, in order, if it says no more.
fn values(circuit: &Circuit, signal: Signal) -> Option<Signals> {
    let mut values = match circuit.as_gate(signal.node()) {
        None => Signals::from_slice(&[signal]),
        Some(gate) if signal.is_positive() && circuit.gates.is_conjunction(gate) => {
            circuit.gates.signals(gate).collect()
        }
        Some(_) => return None,
    };
    values.sort_unstable();
    values.dedup();
    Some(values)
}

/// What the values are values of: for a chosen member its group, named by the first member, and
/// for anything else its node. Two different lists of values for one hole clash at some place.
fn hole(circuit: &Circuit, values: &Signals) -> Signals {
    let subject = |value: &Signal| match circuit.group_of.get(value.node() as usize) {
        Some(&Some(group)) if value.is_positive() => Signal(circuit.groups.ids(group)[0]),
        _ => Signal::new(value.node(), false),
    };
    values.iter().map(subject).collect()
}

fn check(circuit: &Circuit, clauses: &[u32]) -> Option<Pigeonhole> {
    let mut holes = IndexMap::<Signals, Vec<Signal>, FxBuildHasher>::default();
    let mut seen = FxHashSet::default();
    for &clause in clauses {
        (circuit.rules.degrees[clause as usize] > 0).then_some(())?;
        for signal in circuit.rules.signals(clause) {
            let values = values(circuit, signal)?;
            let hole = hole(circuit, &values);
            holes.entry(hole).or_default().push(signal);
            seen.insert(values).then_some(())?;
        }
    }
    (holes.len() < clauses.len()).then_some(())?;
    let used = FxHashSet::from_iter(holes.values().flatten().map(|signal| signal.node()));
    let options = circuit.options.iter().zip(0..);
    let options = options.filter(|(own, _)| used.contains(&own.node()));
    let options = FxHashMap::from_iter(options.map(|(own, option)| (own.node(), (option, *own))));
    let literal = |signal: Signal| {
        let (option, own) = options[&signal.node()];
        let chosen = own == signal;
        Literal { option, chosen }
    };
    let pigeon = |&clause: &u32| circuit.rules.signals(clause).map(literal).collect();
    let hole = |signals: Vec<Signal>| signals.into_iter().map(literal).collect();
    Some(Pigeonhole {
        pigeons: clauses.iter().map(pigeon).collect(),
        holes: holes.into_values().map(hole).collect(),
    })
}
