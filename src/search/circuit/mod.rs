//! A matrix read as a circuit: free choices, gates that follow from them, and the rules that are left.
//!
//! Most options of a spec with rules are helpers, each pinned to one value by a few items. The
//! circuit is found from the matrix alone, and its models are the matrix's covers, one to one.

mod gates;
mod inequalities;
#[cfg(test)]
pub mod tests;

use crate::control::Budget;
use crate::matrix::{Item, Lists, Matrix, OptionId, Tag};
use gates::{Definition, Definitions};
use inequalities::Inequalities;

/// About what finding the circuit costs.
pub const WORK_PER_ENTRY: usize = 70;

/// An input or a gate.
pub type Node = u32;

/// A node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Signal(pub u32);

impl Signal {
    #[inline]
    pub fn new(node: Node, is_positive: bool) -> Self {
        Self(2 * node + u32::from(!is_positive))
    }

    #[inline]
    pub fn node(self) -> Node {
        self.0 / 2
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    #[inline]
    pub fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u32::from(is_negated))
    }
}

impl std::ops::Not for Signal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// Conditions, each of which holds when the weights of its true signals reach its degree.
#[derive(Default)]
pub struct Thresholds {
    pub terms: Lists,
    pub degrees: Vec<i64>,
}

impl Thresholds {
    pub fn push(&mut self, terms: impl Iterator<Item = (Signal, i64)>, degree: i64) {
        for (signal, weight) in terms {
            self.terms.add(signal.0, Tag::weighted(weight as u64));
        }
        self.terms.close();
        self.degrees.push(degree);
    }

    fn moved_to(self, places: &[u32]) -> Self {
        let mut degrees = vec![0; places.len()];
        for (&place, degree) in places.iter().zip(self.degrees) {
            degrees[place as usize] = degree;
        }
        let terms = self.terms.moved_to(places);
        Self { terms, degrees }
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.degrees.len() as u32
    }

    #[inline]
    pub fn signals(&self, id: u32) -> impl ExactSizeIterator<Item = Signal> + Clone + '_ {
        self.terms.ids(id).iter().map(|&signal| Signal(signal))
    }

    /// Whether it holds only when all its signals do.
    pub fn is_conjunction(&self, id: u32) -> bool {
        let weights = self.terms.weights(id).map(|(_, weight)| weight);
        weights.sum::<i64>() == self.degrees[id as usize]
    }
}

pub struct Circuit {
    /// For each option, the signal that is true when it is chosen.
    pub options: Vec<Signal>,
    /// For each input, its group. The inputs are the first nodes, and the gates follow in order.
    pub group_of: Vec<Option<u32>>,
    /// Inputs of which exactly one is true. Where the matrix allows none, a spare input says so.
    pub groups: Lists,
    /// No gate depends on itself, and the weights of each add up to an `i32`.
    pub gates: Thresholds,
    pub rules: Thresholds,
}

impl Circuit {
    /// Whether most of the options could be gates, each of which takes an item. This costs nothing.
    pub fn may_be_mostly_gates(matrix: &Matrix) -> bool {
        4 * matrix.item_count() >= matrix.option_count()
    }

    /// `None` if the matrix has what a circuit cannot say, or if the budget runs out.
    pub fn new(matrix: &Matrix, budget: &mut Budget) -> Option<Self> {
        let inequalities = Inequalities::new(matrix)?;
        budget.control.check().ok()?;
        let mut definitions = Definitions::find(&inequalities, budget)?;
        let groups = find_groups(matrix, &inequalities, &mut definitions);
        definitions.break_cycles(&inequalities);
        budget.spend(WORK_PER_ENTRY / 2 * matrix.entry_count())?;
        let circuit = Self::assemble(&inequalities, &definitions, &groups);
        budget.control.check().ok().map(|()| circuit)
    }

    pub fn input_count(&self) -> usize {
        self.group_of.len()
    }

    pub fn node_count(&self) -> usize {
        self.input_count() + self.gates.degrees.len()
    }

    pub fn is_mostly_gates(&self) -> bool {
        self.node_count() > 2 * self.input_count()
    }

    #[inline]
    pub fn as_gate(&self, node: Node) -> Option<u32> {
        node.checked_sub(self.input_count() as u32)
    }

    /// The options that are chosen when the nodes have these values.
    pub fn cover(&self, values: &[bool]) -> Vec<OptionId> {
        let is_true = |signal: Signal| values[signal.node() as usize] == signal.is_positive();
        let chosen = (0..).zip(&self.options).filter(|(_, own)| is_true(**own));
        chosen.map(|(option, _)| option).collect()
    }

    fn assemble(inequalities: &Inequalities, definitions: &Definitions, groups: &[Group]) -> Self {
        // For each variable, the signal that it becomes. A member of a group becomes a positive one.
        let mut renamed = vec![None; inequalities.options.len()];
        let mut group_of = Vec::new();
        let mut members = Lists::default();
        let mut is_group = vec![false; inequalities.ids().len() / 2];
        for (id, group) in (0..).zip(groups) {
            let first = group_of.len() as Node;
            for member in inequalities.members(group.item) {
                let node = group_of.len() as Node;
                renamed[member.node() as usize] = Some(Signal::new(node, member.is_positive()));
                group_of.push(Some(id));
            }
            group_of.extend((!group.is_exact).then_some(Some(id)));
            members.push((first..group_of.len() as Node).map(|node| Signal::new(node, true).0));
            is_group[group.item as usize] = true;
        }
        for variable in inequalities.variables() {
            if definitions.of(variable).is_none() && renamed[variable as usize].is_none() {
                renamed[variable as usize] = Some(Signal::new(group_of.len() as Node, true));
                group_of.push(None);
            }
        }
        // In this order, the gates that one change reaches lie close together in memory.
        let places = definitions.places_by_first_input(inequalities);
        for (Definition { output, .. }, place) in definitions.iter().zip(&places) {
            let node = group_of.len() as Node + place;
            renamed[output.node() as usize] = Some(Signal::new(node, output.is_positive()));
        }
        let rename = |signal: Signal| {
            let positive = renamed[signal.node() as usize].expect("each variable is a node");
            positive.negated_if(!signal.is_positive())
        };

        let mut gates = Thresholds::default();
        for definition in definitions.iter() {
            let inputs = definition.inputs(inequalities);
            let total: i64 = inputs.clone().map(|(_, weight)| weight).sum();
            let degree = total - inequalities.degree(definition.inequality) + 1;
            gates.push(
                inputs.map(|(input, weight)| (rename(input), weight)),
                degree,
            );
        }
        let mut rules = Thresholds::default();
        for id in inequalities.ids() {
            let degree = inequalities.degree(id);
            if degree > 0 && !is_group[id as usize / 2] && !definitions.imply(id) {
                let terms = inequalities.terms(id);
                let terms = terms.map(|(signal, weight)| (rename(signal), weight.min(degree)));
                rules.push(terms, degree);
            }
        }
        Self {
            options: inequalities.options.iter().copied().map(rename).collect(),
            group_of,
            groups: members,
            gates: gates.moved_to(&places),
            rules,
        }
    }
}

/// An item of which at most one option is chosen.
struct Group {
    item: u32,
    is_exact: bool,
}

/// Takes the items that share no variable with a gate or an earlier group. Where an exactly-once
/// item does share some, its last option is a gate: it is chosen when no other is.
fn find_groups(
    matrix: &Matrix,
    inequalities: &Inequalities,
    definitions: &mut Definitions,
) -> Vec<Group> {
    let mut is_grouped = vec![false; matrix.option_count()];
    let mut groups = Vec::new();
    for (item, &kind) in (0..).zip(matrix.items()) {
        if !inequalities.is_at_most_one(item) {
            continue;
        }
        let is_exact = kind == Item::EXACTLY_ONCE;
        let members = inequalities.members(item);
        let is_free = |member: Signal| {
            !is_grouped[member.node() as usize] && definitions.of(member.node()).is_none()
        };
        if members.clone().all(is_free) && inequalities.has_distinct_variables(item) {
            members.for_each(|member| is_grouped[member.node() as usize] = true);
            groups.push(Group { item, is_exact });
        } else if let Some(last) = members.last().filter(|&last| is_exact && is_free(last)) {
            definitions.define(last, Inequalities::floor(item));
        }
    }
    groups
}
