//! Inputs whose changes can be scored without being made.
//!
//! Such an input feeds only gates that each feed one rule and nothing else, as in an `any` of
//! `all`s. No change reaches one of those gates twice, so its margin tells whether it would flip.

use crate::matrix::Lists;
use crate::search::circuit::{Circuit, Node, Signal};

const NO_OUTLET: u32 = u32::MAX;
const NO_GATE: u32 = u32::MAX;

pub struct Shallows {
    is_shallow: Vec<bool>,
    /// For each gate that feeds one rule alone: twice the rule, plus 1 if it is negated there.
    outlets: Vec<u32>,
    /// Room for the gates of any signal.
    flipped: Vec<u32>,
}

impl Shallows {
    /// `gates_of` and `rules_of` hold the uses of each signal.
    pub fn new(circuit: &Circuit, gates_of: &Lists, rules_of: &Lists) -> Self {
        let inputs = circuit.input_count();
        let outlet = |node| {
            let signals = [true, false].map(|sign| Signal::new(node, sign).0);
            let mut uses = rules_of
                .weights(signals[0])
                .chain(rules_of.weights(signals[1]));
            let feeds_gates = signals.iter().any(|&own| !gates_of.ids(own).is_empty());
            match (uses.next(), uses.next()) {
                (Some((rule, 1)), None) if !feeds_gates => {
                    2 * rule + u32::from(rules_of.ids(signals[0]).is_empty())
                }
                _ => NO_OUTLET,
            }
        };
        let outlets = Vec::from_iter((inputs as Node..circuit.node_count() as Node).map(outlet));
        let mut is_shallow = vec![gates_of.is_plain(); inputs];
        // For each group, or input that is in none, the last gate that it was seen in.
        let mut seen_in = vec![NO_GATE; circuit.groups.len() + inputs];
        for gate in circuit.gates.ids() {
            let nodes = circuit.gates.signals(gate).map(|it| it.node() as usize);
            let nodes = nodes.filter(|&node| node < inputs);
            let mut is_simple = outlets[gate as usize] != NO_OUTLET;
            for node in nodes.clone() {
                let group = circuit.group_of[node].map(|group| inputs + group as usize);
                is_simple &= std::mem::replace(&mut seen_in[group.unwrap_or(node)], gate) != gate;
            }
            if !is_simple {
                nodes.for_each(|node| is_shallow[node] = false);
            }
        }
        let most_uses = gates_of.iter().take(2 * inputs).map(<[u32]>::len).max();
        Self {
            is_shallow,
            outlets,
            flipped: vec![0; most_uses.unwrap_or(0)],
        }
    }

    #[inline]
    pub fn has(&self, input: Node) -> bool {
        self.is_shallow[input as usize]
    }

    /// The rule of each of these gates whose margin is `brink`, and what it gains when that is true.
    #[inline]
    pub fn outlets(
        &mut self,
        gates: &[u32],
        margins: &[i32],
        brink: i32,
    ) -> impl Iterator<Item = (u32, i64)> {
        // No branch could foresee which they are.
        let mut count = 0;
        for &gate in gates {
            self.flipped[count] = gate;
            count += usize::from(margins[gate as usize] == brink);
        }
        self.flipped[..count].iter().map(|&gate| {
            let outlet = self.outlets[gate as usize];
            (outlet / 2, 1 - 2 * i64::from(outlet % 2))
        })
    }
}
