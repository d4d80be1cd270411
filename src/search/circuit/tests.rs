use fastrand::Rng;

use super::*;
use crate::control::Control;
use crate::matrix::{Entry, Goal, Problem, UNBOUNDED};
use crate::search::refute::pigeonhole;
use crate::search::testing::{brute_force, random_problem, sorted};

/// Writes a matrix an item at a time, as rules are lowered.
#[derive(Default)]
pub struct Draft {
    items: Vec<Item>,
    entries: Vec<Vec<Entry>>,
}

impl Draft {
    pub fn option(&mut self) -> OptionId {
        self.entries.push(Vec::new());
        self.entries.len() as OptionId - 1
    }

    pub fn item(&mut self, terms: impl IntoIterator<Item = (OptionId, u64)>, min: u64, max: u64) {
        let item = self.items.len() as u32;
        self.items.push(Item::Primary { min, max });
        for (option, weight) in terms {
            self.entries[option as usize].push(Entry::weighted(item, weight));
        }
    }

    pub fn count(&mut self, options: &[OptionId], min: u64, max: u64) {
        self.item(options.iter().map(|&option| (option, 1)), min, max);
    }

    pub fn group(&mut self, size: usize, min: u64) -> Vec<OptionId> {
        let members = Vec::from_iter((0..size).map(|_| self.option()));
        self.count(&members, min, 1);
        members
    }

    /// An option that is chosen unless all the inputs are, in one of three encodings.
    pub fn not_all(&mut self, inputs: &[OptionId], encoding: u8) -> OptionId {
        let output = self.option();
        let len = inputs.len() as u64;
        let with = |weight| inputs.iter().map(|&it| (it, 1)).chain([(output, weight)]);
        match encoding {
            0 => self.item(with(len), len, 2 * len - 1),
            1 => self.item(with(len), len, UNBOUNDED),
            _ => (inputs.iter()).for_each(|&input| self.count(&[input, output], 1, UNBOUNDED)),
        }
        if encoding > 0 {
            self.item(with(1), 0, len);
        }
        output
    }

    pub fn matrix(self, mut cost: impl FnMut() -> i128) -> Matrix {
        let mut matrix = Matrix::default();
        for item in self.items {
            matrix.add_item(item);
        }
        for entries in self.entries {
            matrix.add_option(entries, cost());
        }
        matrix
    }
}

/// Up to 13 options: groups, gates on them and on each other, complements, and a few rules.
pub fn random_gates(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut draft = Draft::default();
    for _ in 0..2 {
        draft.group(rng.usize(1..4), rng.u64(..2));
    }
    let some = |draft: &Draft, rng: &mut Rng| {
        let count = rng.usize(1..4);
        rng.choose_multiple(0..draft.entries.len() as OptionId, count)
    };
    for _ in 0..rng.u8(1..8) {
        let mut inputs = some(&draft, &mut rng);
        match rng.u8(..5) {
            encoding @ ..3 => _ = draft.not_all(&inputs, encoding),
            kind => {
                inputs.truncate(usize::from(kind) - 2);
                inputs.push(draft.option());
                draft.count(&inputs, 1, 1);
            }
        }
    }
    for _ in 0..rng.u8(..4) {
        let options = some(&draft, &mut rng);
        match rng.bool() {
            true => draft.count(&options, 1, UNBOUNDED),
            false => draft.count(&options, 0, 1),
        }
    }
    Problem::new(draft.matrix(|| rng.i128(-2..5)), goal)
}

/// So many rows, in which each pair of values of any two groups must turn up.
pub fn all_pairs(rows: usize, sizes: &[usize], encoding: u8) -> Problem {
    let mut draft = Draft::default();
    let row = |_| Vec::from_iter(sizes.iter().map(|&size| draft.group(size, 1)));
    let cells = Vec::from_iter((0..rows).map(row));
    let values =
        (sizes.iter().enumerate()).flat_map(|(at, &size)| (0..size).map(move |it| (at, it)));
    for first in values.clone() {
        for second in values.clone().filter(|second| second.0 > first.0) {
            let misses = Vec::from_iter(cells.iter().map(|row| {
                draft.not_all(&[row[first.0][first.1], row[second.0][second.1]], encoding)
            }));
            draft.count(&misses, 0, rows as u64 - 1);
        }
    }
    Problem::new(draft.matrix(|| 1), Goal::Any)
}

pub fn circuit_of(matrix: &Matrix) -> Option<Circuit> {
    Circuit::new(matrix, &mut Budget::unlimited(&Control::default()))
}

/// The cover of each model, found by trying all values of the inputs.
fn models(circuit: &Circuit) -> Vec<Vec<OptionId>> {
    let holds = |thresholds: &Thresholds, id: u32, values: &[bool]| {
        let is_true = |own: Signal| values[own.node() as usize] == own.is_positive();
        let terms = thresholds.terms.weights(id);
        let held = terms.filter(|term| is_true(Signal(term.0)));
        held.map(|term| term.1).sum::<i64>() >= thresholds.degrees[id as usize]
    };
    let Circuit { gates, rules, .. } = circuit;
    let model = |bits: u32| {
        let mut values = Vec::from_iter((0..circuit.node_count()).map(|at| bits >> at & 1 == 1));
        let has_one = |members: &[u32]| {
            let chosen = members
                .iter()
                .filter(|&&it| values[Signal(it).node() as usize]);
            chosen.count() == 1
        };
        circuit.groups.iter().all(has_one).then_some(())?;
        for gate in gates.ids().flat_map(|_| gates.ids()) {
            values[circuit.input_count() + gate as usize] = holds(gates, gate, &values);
        }
        let is_model = rules.ids().all(|rule| holds(rules, rule, &values));
        is_model.then(|| circuit.cover(&values))
    };
    sorted((0..1 << circuit.input_count()).filter_map(model).collect())
}

#[test]
fn models_are_the_covers() {
    let mut gates = 0;
    let mut refuted = 0;
    for seed in 0..300 {
        for problem in [
            random_gates(seed, Goal::Any),
            random_problem(seed, Goal::Any),
        ] {
            let Some(circuit) = circuit_of(&problem.matrix) else {
                continue;
            };
            let covers = brute_force(&Problem::new(problem.matrix, Goal::Any));
            assert_eq!(models(&circuit), covers, "seed {seed}");
            gates += circuit.gates.ids().len();
            if pigeonhole::find(&circuit).is_some() {
                assert!(covers.is_empty(), "seed {seed}");
                refuted += 1;
            }
        }
    }
    assert!(
        gates > 500 && refuted > 0,
        "{gates} gates, {refuted} refuted"
    );
}

#[test]
fn every_helper_becomes_a_gate() {
    for encoding in 0..3 {
        let circuit = circuit_of(&all_pairs(5, &[3, 2, 4], encoding).matrix).unwrap();
        assert_eq!(circuit.input_count(), 5 * (3 + 1 + 4));
        assert_eq!(circuit.gates.ids().len(), 5 * 26);
        assert_eq!(circuit.rules.ids().len(), 26);
    }
}

#[test]
fn too_few_holes_are_found_and_just_enough_are_not() {
    for encoding in 0..3 {
        for (sizes, needed) in [([5, 3, 4], 20), ([2, 2, 2], 4), ([2, 7, 2], 14)] {
            let argument = |rows| {
                pigeonhole::of_problem(&all_pairs(rows, &sizes, encoding), &Control::default())
            };
            let found = argument(needed - 1).unwrap();
            assert_eq!(
                (found.pigeons.len(), found.holes.len()),
                (needed, needed - 1)
            );
            assert!(argument(needed).is_none());
        }
    }
}
