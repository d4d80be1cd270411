//! The gates that open values are made of. Each is stored once, in a canonical form, so equal
//! subexpressions are one gate and come to share their helpers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::slices::{Element, Ids, Slice, Slices, placed};
use super::steps::Steps;
use crate::value::open::{Condition, Term};

pub type Conditions = SmallVec<[Condition; 8]>;

/// Whole multiples of terms, with no common factor and the first positive. So two sums that differ
/// only in scale and in their constants have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Linear {
    pub(super) terms: Slice<Term>,
    pub(super) weights: Slice<i64>,
}

/// `factor * linear + constant`, as an operand of `Gate::Max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Operand {
    pub linear: Linear,
    pub factor: i64,
    pub constant: i64,
}

impl Element for Operand {}

/// `Max` and `Gated` are whole numbers, and the others are conditions. A gate's inputs are older.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// `or` is the negation of `All` of the negations.
    All(Slice<Condition>),
    Differ(Term, Term),
    /// The sum has passed an odd number of these cuts.
    Within(Linear, Slice<i64>),
    Max(Slice<Operand>),
    /// The number if the condition holds, and otherwise 0.
    Gated(Condition, Term),
    /// A helper that the lowering defines by itself.
    Free,
}

/// What is known of a number without looking at the items.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub least: i128,
    pub most: i128,
    /// How many number gates lie within one another.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub struct Graph {
    gates: Vec<Gate>,
    conditions: Slices<Condition>,
    /// For each slice of `conditions`, its `All`.
    conjunctions: Vec<Term>,
    /// The gates of the other kinds, by their `ids`.
    others: Vec<Term>,
    ids: Ids,
    pub(super) terms: Slices<Term>,
    pub(super) numbers: Slices<i64>,
    pub(super) operands: Slices<Operand>,
    /// For each gate that is a number.
    pub(super) extents: FxHashMap<Term, Extent>,
    /// The steps that building it has taken.
    pub work: usize,
}

impl Default for Graph {
    fn default() -> Self {
        let mut conditions = Slices::default();
        Self {
            gates: vec![Gate::All(conditions.add(&[]))],
            conditions,
            conjunctions: vec![Condition::TRUE.term()],
            others: Vec::new(),
            ids: Ids::default(),
            terms: Slices::default(),
            numbers: Slices::default(),
            operands: Slices::default(),
            extents: FxHashMap::default(),
            work: 0,
        }
    }
}

impl Graph {
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.gates[..])
            + size_of_val(&self.conjunctions[..])
            + size_of_val(&self.others[..])
            + self.ids.bytes()
            + self.conditions.bytes()
            + self.terms.bytes()
            + self.numbers.bytes()
            + self.operands.bytes()
            + self.extents.capacity() * size_of::<(Term, Extent)>()
    }

    /// `None` for an option.
    #[inline]
    pub fn gate(&self, term: Term) -> Option<Gate> {
        Some(self.gates[term.as_gate()?])
    }

    pub fn conditions(&self, slice: Slice<Condition>) -> &[Condition] {
        &self.conditions[slice]
    }

    pub fn operands(&self, slice: Slice<Operand>) -> &[Operand] {
        &self.operands[slice]
    }

    pub fn terms(&self, linear: Linear) -> &[Term] {
        &self.terms[linear.terms]
    }

    pub fn weighted(&self, linear: Linear) -> impl Iterator<Item = (Term, i64)> + Clone + '_ {
        let weights = self.numbers[linear.weights].iter().copied();
        self.terms(linear).iter().copied().zip(weights)
    }

    pub fn is_number(&self, term: Term) -> bool {
        matches!(self.gate(term), Some(Gate::Max(_) | Gate::Gated(..)))
    }

    /// The operands of an `and`, if the condition is one.
    #[inline]
    pub fn as_conjunction(&self, condition: Condition) -> Option<&[Condition]> {
        match self.gate(condition.term())? {
            Gate::All(operands) if !condition.is_negated() => Some(self.conditions(operands)),
            _ => None,
        }
    }

    /// The sum that a comparison is about, and the values at which it holds.
    #[inline]
    pub fn as_within(&self, condition: Condition) -> Option<(Linear, Steps)> {
        let Gate::Within(linear, cuts) = self.gate(condition.term())? else {
            return None;
        };
        let steps = Steps {
            starts_inside: condition.is_negated(),
            cuts: SmallVec::from_slice(&self.numbers[cuts]),
        };
        Some((linear, steps))
    }

    pub fn each_input(&self, term: Term, mut visit: impl FnMut(Term)) {
        match self.gate(term) {
            None | Some(Gate::Free) => {}
            Some(Gate::All(operands)) => {
                let operands = self.conditions(operands).iter();
                operands.for_each(|operand| visit(operand.term()));
            }
            Some(Gate::Differ(left, right)) => [left, right].into_iter().for_each(visit),
            Some(Gate::Within(linear, _)) => self.terms(linear).iter().copied().for_each(visit),
            Some(Gate::Max(operands)) => {
                let operands = self.operands(operands).iter();
                let terms = operands.flat_map(|operand| self.terms(operand.linear));
                terms.copied().for_each(visit);
            }
            Some(Gate::Gated(guard, number)) => [guard.term(), number].into_iter().for_each(visit),
        }
    }

    /// Finds or adds a gate that is no `All`.
    pub(super) fn add(&mut self, gate: Gate) -> Term {
        let hash = match gate {
            Gate::Within(linear, cuts) => placed((linear.weights, cuts), linear.terms.id()),
            Gate::Differ(low, high) => placed(high.0 - low.0, low.0),
            Gate::Max(operands) => operands.id(),
            _ => placed(gate, 0),
        };
        let is_same = |id: u32| {
            let other = self.others[id as usize].as_gate();
            other.is_some_and(|other| self.gates[other] == gate)
        };
        let id = self.ids.find_or_add(hash, is_same) as usize;
        if id == self.others.len() {
            let term = self.push(gate);
            self.others.push(term);
        }
        self.work += 4;
        self.others[id]
    }

    #[inline]
    fn push(&mut self, gate: Gate) -> Term {
        self.gates.push(gate);
        Term::gate(self.gates.len() as u32 - 1)
    }

    pub fn free(&mut self) -> Term {
        self.work += 1;
        self.push(Gate::Free)
    }

    #[inline]
    pub fn all(&mut self, operands: impl IntoIterator<Item = Condition>) -> Condition {
        let mut own = Conditions::new();
        own.extend(operands);
        self.all_of(&mut own)
    }

    fn all_of(&mut self, operands: &mut Conditions) -> Condition {
        self.work += operands.len();
        self.merge_comparisons(operands);
        if !are_distinct(operands) {
            operands.retain(|operand| *operand != Condition::TRUE);
            operands.sort_unstable();
            operands.dedup();
            let contradicts = operands.windows(2).any(|pair| pair[0] == !pair[1]);
            if contradicts || operands.contains(&Condition::FALSE) {
                return Condition::FALSE;
            }
        }
        if let [only] = operands[..] {
            return only;
        }
        let operands = self.conditions.add(operands);
        if operands.id() as usize == self.conjunctions.len() {
            let term = self.push(Gate::All(operands));
            self.conjunctions.push(term);
        }
        self.work += 4;
        self.conjunctions[operands.id() as usize].holds()
    }

    #[inline]
    pub fn any(&mut self, operands: impl IntoIterator<Item = Condition>) -> Condition {
        !self.all(operands.into_iter().map(|operand| !operand))
    }

    /// Makes one comparison of those on the same sum, so that `n >= 2 and n <= 5` is one item.
    fn merge_comparisons(&mut self, operands: &mut Conditions) {
        let is_comparison =
            |operand: &Condition| matches!(self.gate(operand.term()), Some(Gate::Within(..)));
        if operands
            .iter()
            .filter(|operand| is_comparison(operand))
            .count()
            < 2
        {
            return;
        }
        let mut comparisons = Vec::from_iter(operands.iter().filter_map(|&c| self.as_within(c)));
        operands.retain(|operand| !is_comparison(operand));
        comparisons.sort_by_key(|(linear, _)| *linear);
        for alike in comparisons.chunk_by(|a, b| a.0 == b.0) {
            operands.push(self.within(alike[0].0, &intersection(alike)));
        }
    }

    pub fn differ(&mut self, left: Condition, right: Condition) -> Condition {
        let low = left.term().min(right.term());
        let high = left.term().max(right.term());
        let truth = Condition::TRUE.term();
        let differ = match () {
            _ if low == high => Condition::FALSE,
            _ if low == truth => !high.holds(),
            _ if high == truth => !low.holds(),
            _ => self.add(Gate::Differ(low, high)).holds(),
        };
        differ.negated_if(left.is_negated() != right.is_negated())
    }

    /// `if test then yes else no`.
    pub fn choose(&mut self, test: Condition, yes: Condition, no: Condition) -> Condition {
        match (yes, no) {
            _ if yes == no => yes,
            (Condition::FALSE, _) => self.all([!test, no]),
            (_, Condition::FALSE) => self.all([test, yes]),
            _ => {
                let halves = [self.any([!test, yes]), self.any([test, no])];
                self.all(halves)
            }
        }
    }

    /// That the sum is one of these numbers.
    pub fn within(&mut self, linear: Linear, steps: &Steps) -> Condition {
        let Extent { least, most, .. } = self.extent(linear);
        let steps = steps.clipped(least, most);
        let passed = match steps.cuts[..] {
            [] => Condition::FALSE,
            [cut]
                if let Some(clause) =
                    self.as_clause(linear, i128::from(cut) - least, most + 1 - i128::from(cut)) =>
            {
                clause
            }
            _ => {
                let cuts = self.numbers.add(&steps.cuts);
                self.add(Gate::Within(linear, cuts)).holds()
            }
        };
        passed.negated_if(steps.starts_inside)
    }

    /// A floor on a sum of conditions is `any` if one is enough, and `all` if none can be spared.
    /// The floor is `rise` above the least sum, and is missed at `fall` below the greatest.
    fn as_clause(&mut self, linear: Linear, rise: i128, fall: i128) -> Option<Condition> {
        let terms = self.weighted(linear);
        let lightest = terms.clone().map(|(_, weight)| weight.abs()).min()?;
        if rise.min(fall) > lightest.into() || terms.clone().any(|(term, _)| self.is_number(term)) {
            return None;
        }
        let raising = terms.map(|(term, weight)| term.holds().negated_if(weight < 0));
        let raising = Conditions::from_iter(raising);
        Some(match rise <= lightest.into() {
            true => self.any(raising),
            false => self.all(raising),
        })
    }

    pub(super) fn extent(&self, linear: Linear) -> Extent {
        let mut total = Extent {
            least: 0,
            most: 0,
            depth: 0,
        };
        for (term, weight) in self.weighted(linear) {
            let own = self.extent_of(term);
            let ends = [own.least, own.most].map(|end| end * i128::from(weight));
            total.least += ends[0].min(ends[1]);
            total.most += ends[0].max(ends[1]);
            total.depth = total.depth.max(own.depth);
        }
        total
    }

    #[inline]
    pub(super) fn extent_of(&self, term: Term) -> Extent {
        match self.is_number(term) {
            true => self.extents[&term],
            false => Extent {
                least: 0,
                most: 1,
                depth: 0,
            },
        }
    }
}

/// Whether the conditions are in order, with no term twice, and none is known.
#[inline]
pub fn are_distinct(conditions: &[Condition]) -> bool {
    let is_open = |condition: &Condition| condition.term() != Condition::TRUE.term();
    conditions.is_sorted_by(|a, b| a.term() < b.term()) && conditions.iter().all(is_open)
}

/// By halves, so that many sets take no quadratic time.
fn intersection(sets: &[(Linear, Steps)]) -> Steps {
    match sets {
        [(_, only)] => only.clone(),
        _ => {
            let (first, second) = sets.split_at(sets.len() / 2);
            intersection(first).intersection(&intersection(second))
        }
    }
}
