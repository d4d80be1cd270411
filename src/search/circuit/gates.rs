//! Finds the variables that the inequalities pin to one value, given the others.
//!
//! One inequality forces a signal when its other terms fall short. That defines a gate if others
//! say the converse: either one that mirrors it, or for a clause an exclusion of each other term.

use super::inequalities::{Inequalities, InequalityId, Use};
use super::{Node, Signal};
use crate::control::Budget;

/// Each member of an exclusion reads all the others, so longer ones are passed over.
const LONGEST_EXCLUSION: usize = 65;
const WORK_PER_USE: usize = 15;
const NOBODY: Node = Node::MAX;

/// The output is true just when the inequality's other terms fall short.
#[derive(Clone, Copy)]
pub struct Definition {
    pub output: Signal,
    pub inequality: InequalityId,
}

impl Definition {
    /// The signals that push the output toward true.
    pub fn inputs<'a>(
        self,
        inequalities: &'a Inequalities,
    ) -> impl Iterator<Item = (Signal, i64)> + Clone + 'a {
        let terms = inequalities.terms(self.inequality);
        let others = terms.filter(move |&(signal, _)| signal != self.output);
        others.map(|(signal, weight)| (!signal, weight))
    }
}

pub struct Definitions {
    of_variable: Vec<Option<Definition>>,
    /// For each inequality, the variable whose definition makes it hold.
    owners: Vec<Node>,
}

impl Definitions {
    /// Helpers come after the options that they follow from, so later variables choose first.
    pub fn find(inequalities: &Inequalities, budget: &mut Budget) -> Option<Self> {
        let mut this = Self {
            of_variable: vec![None; inequalities.options.len()],
            owners: vec![NOBODY; inequalities.ids().len()],
        };
        for floor in inequalities.ids().step_by(2).rev() {
            this.find_weighted(inequalities, floor);
        }
        let mut uses = Vec::new();
        let mut exclusions = Vec::new();
        for variable in inequalities.variables().rev() {
            if this.of(variable).is_some() {
                continue;
            }
            let is_free = |id| this.owners[id as usize] == NOBODY;
            inequalities.list_uses(variable, is_free, &mut uses);
            budget.spend(WORK_PER_USE * uses.len())?;
            if !this.find_mirrored(inequalities, &uses) {
                for output in [true, false].map(|sign| Signal::new(variable, sign)) {
                    if this.of(variable).is_none() {
                        this.find_conjunction(inequalities, &uses, output, &mut exclusions);
                        budget.charge(WORK_PER_USE * exclusions.len());
                    }
                }
            }
        }
        Some(this)
    }

    #[inline]
    pub fn of(&self, variable: Node) -> Option<Definition> {
        self.of_variable[variable as usize]
    }

    /// Whether the inequality holds once the gates have their values.
    pub fn imply(&self, inequality: InequalityId) -> bool {
        let owner = self.owners[inequality as usize];
        owner != NOBODY && self.of(owner).is_some()
    }

    pub fn define(&mut self, output: Signal, inequality: InequalityId) {
        self.of_variable[output.node() as usize] = Some(Definition { output, inequality });
        self.owners[inequality as usize] = output.node();
    }

    /// Takes an item whose floor and ceiling mirror each other about its heaviest term. A large
    /// matrix has most of its gates in this form, and a pass over the items finds them quickly.
    fn find_weighted(&mut self, inequalities: &Inequalities, floor: InequalityId) {
        let ceiling = floor + 1;
        let degrees = [floor, ceiling].map(|id| inequalities.degree(id));
        let needed = degrees[0].max(degrees[1]);
        if degrees.contains(&0) || needed == 1 {
            return;
        }
        let mut total = 0;
        let mut heaviest = (0, Signal(0));
        for (signal, weight) in inequalities.terms(floor) {
            total += weight;
            heaviest = heaviest.max((weight, signal));
        }
        let (weight, output) = heaviest;
        let others = total - weight;
        let is_mirrored = weight >= needed && degrees[0] + degrees[1] == others + 1;
        let is_single = || {
            inequalities
                .terms(floor)
                .filter(|it| it.0 == output)
                .count()
                == 1
        };
        if is_mirrored
            && others < i32::MAX.into()
            && self.of(output.node()).is_none()
            && is_single()
        {
            let is_clause = degrees[1] == 1;
            self.define(output.negated_if(is_clause), floor + u32::from(is_clause));
            self.owners[floor as usize..=ceiling as usize].fill(output.node());
        }
    }

    /// The two halves of a definition are written together, so only neighbours are compared.
    fn find_mirrored(&mut self, inequalities: &Inequalities, uses: &[Use]) -> bool {
        let Some(pair) = uses
            .windows(2)
            .find(|pair| are_mirrored(inequalities, pair[0], pair[1]))
        else {
            return false;
        };
        // The clause, if there is one, makes the gate a conjunction and not its negation.
        let first = usize::from(inequalities.degree(pair[1].inequality) == 1);
        self.define(pair[first].signal, pair[first].inequality);
        self.owners[pair[1 - first].inequality as usize] = pair[0].signal.node();
        true
    }

    /// Looks for a clause in which the output excludes every other signal.
    fn find_conjunction(
        &mut self,
        inequalities: &Inequalities,
        uses: &[Use],
        output: Signal,
        exclusions: &mut Vec<(Signal, InequalityId)>,
    ) {
        exclusions.clear();
        let with = |signal| {
            let own = uses.iter().filter(move |own| own.signal == signal);
            own.map(|own| own.inequality)
        };
        // An exactly-once item is better kept as a group.
        let is_lone_clause =
            |&id: &InequalityId| inequalities.degree(id) == 1 && inequalities.degree(id ^ 1) == 0;
        let mut clauses = with(output).filter(is_lone_clause).peekable();
        if clauses.peek().is_none() {
            return;
        }
        for id in with(!output) {
            if inequalities.spares_one(id) && inequalities.term_count(id) <= LONGEST_EXCLUSION {
                let others = inequalities.terms(id).filter(|term| term.0 != !output);
                exclusions.extend(others.map(|(signal, _)| (signal, id)));
            }
        }
        exclusions.sort_unstable();
        let exclusion = |(input, _): (Signal, i64)| {
            let found = exclusions.binary_search_by_key(&input, |&(signal, _)| signal);
            found.ok().map(|at| exclusions[at].1)
        };
        let inputs = |inequality| Definition { output, inequality }.inputs(inequalities);
        let is_definition =
            |&id: &InequalityId| inputs(id).all(|input| input.1 == 1 && exclusion(input).is_some());
        if let Some(clause) = clauses.find(is_definition) {
            self.define(output, clause);
            // A longer exclusion also keeps its other members apart, so it stays a rule.
            for id in inputs(clause).filter_map(exclusion) {
                if inequalities.term_count(id) == 2 {
                    self.owners[id as usize] = output.node();
                }
            }
        }
    }

    /// Frees each gate that a walk through its inputs leads back to.
    pub fn break_cycles(&mut self, inequalities: &Inequalities) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Due,
            Open,
            Done,
        }
        let visit = |definition: &Option<_>| definition.map_or(Visit::Done, |_| Visit::Due);
        let mut visits = Vec::from_iter(self.of_variable.iter().map(visit));
        let mut stack = Vec::new();
        for root in inequalities.variables() {
            stack.push((root, false));
            while let Some((variable, is_leaving)) = stack.pop() {
                if is_leaving {
                    visits[variable as usize] = Visit::Done;
                }
                let is_due = visits[variable as usize] == Visit::Due;
                let Some(definition) = self.of(variable).filter(|_| is_due) else {
                    continue;
                };
                visits[variable as usize] = Visit::Open;
                stack.push((variable, true));
                for (input, _) in definition.inputs(inequalities) {
                    match visits[input.node() as usize] {
                        Visit::Due => stack.push((input.node(), false)),
                        Visit::Open => self.of_variable[variable as usize] = None,
                        Visit::Done => {}
                    }
                }
            }
        }
    }

    /// For each gate of `iter`, its place when they are sorted by their first inputs.
    pub fn places_by_first_input(&self, inequalities: &Inequalities) -> Vec<u32> {
        let first = |definition: Definition| {
            let first = definition.inputs(inequalities).next();
            first.map_or(0, |(input, _)| input.node())
        };
        let mut places = Vec::from_iter(self.iter().map(first));
        let width = places.iter().max().map_or(0, |&last| last as usize + 1);
        let mut starts = vec![0; width];
        places.iter().for_each(|&first| starts[first as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for place in &mut places {
            let next = &mut starts[*place as usize];
            *place = std::mem::replace(next, *next + 1);
        }
        places
    }

    pub fn iter(&self) -> impl Iterator<Item = Definition> + '_ {
        self.of_variable.iter().flatten().copied()
    }
}

/// Whether one says "the signal is true, or the others reach a degree", and the other says "it is
/// false, or they do not".
fn are_mirrored(inequalities: &Inequalities, first: Use, second: Use) -> bool {
    let ids = [first.inequality, second.inequality];
    let [count, other_count] = ids.map(|id| inequalities.term_count(id));
    if !first.suffices || !second.suffices || first.signal != !second.signal || count != other_count
    {
        return false;
    }
    let inputs = |own: Use| {
        let definition = Definition {
            output: own.signal,
            inequality: own.inequality,
        };
        definition.inputs(inequalities)
    };
    let total: i64 = inputs(first).map(|(_, weight)| weight).sum();
    let [degree, other_degree] = ids.map(|id| inequalities.degree(id));
    if total >= i32::MAX.into() || degree > total || other_degree != total - degree + 1 {
        return false;
    }
    let sorted = |own: Use, is_negated| {
        let terms = inputs(own).map(|(input, weight)| (input.negated_if(is_negated), weight));
        let mut terms = Vec::from_iter(terms);
        terms.sort_unstable();
        terms
    };
    ids[0] ^ 1 == ids[1] || sorted(first, false) == sorted(second, true)
}
