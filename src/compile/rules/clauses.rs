//! Lowers `and`, `or`, `not` and `!=` on conditions.
//!
//! A rule is a clause. If one part of it is compound, that part is opened, with the others as
//! excuses, so most rules need no helper at all. Any other compound part gets one.

use super::affine::Affine;
use super::encoder::Encoder;
use super::rows::tidy_clause;
use crate::eval::Evaluated;
use crate::eval::open::{Conditions, Gate, are_distinct};
use crate::value::open::{Condition, Term};

/// Opening a part repeats the excuses, so there may be only this many.
const MOST_REPEATED_EXCUSES: usize = 4;
/// A shared `any` of exclusive options is written out if it has no more than this many.
const MOST_COPIED_EXCLUSIVES: usize = 64;
/// From this many operands on, one row may stand for the clauses that a goal never presses on.
const FEWEST_MERGED_CLAUSES: usize = 4;
/// Past this many gates, size matters more than a tight relaxation, and each takes just one row.
const MOST_GATES_AS_CLAUSES: usize = 1 << 17;

/// Conditions that must hold unless one of their excuses does.
type Pending = Vec<(Conditions, Condition)>;

impl Encoder<'_> {
    /// Adds rows that hold just when the condition does.
    pub fn require(&mut self, condition: Condition) -> Evaluated<()> {
        let mut pending = Pending::new();
        self.require_unless(Conditions::new(), condition, &mut pending)?;
        while let Some((excuses, condition)) = pending.pop() {
            self.require_unless(excuses, condition, &mut pending)?;
        }
        Ok(())
    }

    fn require_unless(
        &mut self,
        excuses: Conditions,
        condition: Condition,
        pending: &mut Pending,
    ) -> Evaluated<()> {
        let condition = self.simplified(condition);
        let is_outright = excuses.is_empty();
        let may_recur = !self.is_used_once(condition.term()) && condition != Condition::FALSE;
        if is_outright && may_recur && !self.enforced.insert(condition) {
            return Ok(());
        }
        let mut clause = self.conjuncts(!condition, is_outright);
        clause.iter_mut().for_each(|part| *part = !*part);
        clause.extend(excuses);
        self.spend(clause.len())?;
        if !tidy_clause(&mut clause) {
            return Ok(());
        }
        let opened = match clause[..] {
            [only] if only != condition || !is_outright => {
                pending.push((Conditions::new(), only));
                return Ok(());
            }
            [only] => self.graph.gate(only.term()).map(|_| 0),
            _ => clause
                .iter()
                .rposition(|&part| self.can_open(part, &clause)),
        };
        let Some(part) = opened.map(|place| clause.remove(place)) else {
            return self.add_clause(clause);
        };
        clause.iter().for_each(|excuse| self.need(excuse.term()));
        match self.graph.gate(part.term()) {
            Some(Gate::All(_)) => self.open_conjunction(part, clause, pending),
            Some(Gate::Differ(left, right)) => {
                let right = right.holds().negated_if(part.is_negated());
                self.require_different([left.holds(), right], &clause)
            }
            _ => self.require_comparison(part, &clause),
        }
    }

    fn can_open(&self, part: Condition, clause: &[Condition]) -> bool {
        let term = part.term();
        let is_short = clause.len() <= MOST_REPEATED_EXCUSES + 1;
        let is_lone = || {
            clause
                .iter()
                .all(|other| *other == part || self.is_variable(other.term()))
        };
        match self.graph.gate(term) {
            _ if self.is_variable(term) => false,
            Some(Gate::All(_)) if part.is_negated() => false,
            Some(Gate::All(_)) if clause.len() == 2 => {
                self.is_worth_copying(part) || self.exclusives(part).is_some()
            }
            Some(Gate::All(_) | Gate::Differ(..)) => {
                is_short && self.is_used_once(term) && is_lone()
            }
            _ => {
                let (_, steps) = self
                    .graph
                    .as_within(part)
                    .expect("no other gate is a condition");
                let is_one_run = steps.cuts.len() + usize::from(steps.starts_inside) <= 2;
                is_one_run && self.is_used_once(term)
            }
        }
    }

    /// If the condition says "none of these exclusive options", and is best written out: those.
    pub fn exclusives(&self, condition: Condition) -> Option<Conditions> {
        let operands = self.graph.as_conjunction(condition)?;
        let is_absence =
            |operand: &Condition| operand.is_negated() && operand.term().as_option().is_some();
        let fits = (operands.len() <= MOST_COPIED_EXCLUSIVES
            || self.is_used_once(condition.term()))
            && operands.iter().all(is_absence)
            && self
                .groups
                .are_exclusive(operands.iter().map(|operand| operand.term()));
        fits.then(|| operands.iter().map(|&operand| !operand).collect())
    }

    /// The parts of an `and`, through the inner ones that are worth it. Anything else is one part.
    /// `is_forced` takes the outermost apart in any case.
    fn conjuncts(&mut self, condition: Condition, mut is_forced: bool) -> Conditions {
        if is_forced
            && let Some(operands @ [.., last]) = self.graph.as_conjunction(condition)
            && last.term().as_option().is_some()
        {
            return Conditions::from_slice(operands);
        }
        let mut parts = Conditions::new();
        let mut pending = Conditions::from_slice(&[condition]);
        while let Some(next) = pending.pop() {
            let next = self.simplified(next);
            match self.graph.as_conjunction(next) {
                Some(operands)
                    if is_forced || operands.is_empty() || self.is_worth_copying(next) =>
                {
                    pending.extend(operands.iter().rev().copied());
                }
                _ => parts.push(next),
            }
            is_forced = false;
        }
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    fn open_conjunction(
        &mut self,
        conjunction: Condition,
        excuses: Conditions,
        pending: &mut Pending,
    ) -> Evaluated<()> {
        let mut parts = self.conjuncts(conjunction, true);
        let options = parts.partition_point(|part| part.term().as_option().is_some());
        match excuses[..] {
            [] => {
                let (absent, present): (Conditions, Conditions) =
                    parts.drain(..options).partition(|part| part.is_negated());
                for alike in [absent, present] {
                    let count = alike.len() as i128;
                    self.add_row(&Affine::count(alike), Some(count), None)?;
                }
            }
            [excuse] => {
                self.add_implications(!excuse, &Conditions::from_iter(parts.drain(..options)))?
            }
            _ => {}
        }
        pending.extend(parts.into_iter().rev().map(|part| (excuses.clone(), part)));
        Ok(())
    }

    /// Where the cause holds, so do all the effects. Options that it rules out, and that rule
    /// each other out, share one at-most-once item with it.
    fn add_implications(&mut self, cause: Condition, effects: &[Condition]) -> Evaluated<()> {
        let is_absence =
            |effect: &&Condition| effect.is_negated() && effect.term().as_option().is_some();
        let absent = Affine::count(effects.iter().filter(is_absence).map(|&effect| !effect));
        if absent.terms.len() < 2 {
            return effects
                .iter()
                .try_for_each(|&effect| self.add_clause([!cause, effect]));
        }
        for part in self.groups.parts(&absent.terms) {
            let rivals = part.terms.iter().map(|(term, _)| term.holds());
            self.add_row(&Affine::count(rivals.chain([cause])), None, Some(1))?;
        }
        let mut others = effects.iter().filter(|effect| !is_absence(effect));
        others.try_for_each(|&effect| self.add_clause([!cause, effect]))
    }

    fn require_different(&mut self, sides: [Condition; 2], excuses: &[Condition]) -> Evaluated<()> {
        let sides = sides.map(|side| self.simplified(side));
        if excuses.is_empty() {
            return self.add_row(&Affine::count(sides), Some(1), Some(1));
        }
        for either in [sides, sides.map(|side| !side)] {
            self.add_clause(excuses.iter().copied().chain(either))?;
        }
        Ok(())
    }

    pub fn define_difference(&mut self, helper: Term, [left, right]: [Term; 2]) -> Evaluated<()> {
        self.require_different([left.holds(), right.holds()], &[!helper.holds()])?;
        self.require_different([left.holds(), !right.holds()], &[helper.holds()])
    }

    pub fn define_conjunction(&mut self, helper: Term) -> Evaluated<()> {
        let parts = self.conjuncts(helper.holds(), true);
        self.equate_all(helper, &parts)
    }

    /// Makes the helper hold just when all the parts do.
    pub fn equate_all(&mut self, helper: Term, parts: &[Condition]) -> Evaluated<()> {
        let breaches = || parts.iter().map(|&part| !part).chain([helper.holds()]);
        let are_absences = parts.iter().all(|part| part.is_negated());
        if are_absences
            && self
                .groups
                .are_exclusive(parts.iter().map(|part| part.term()))
        {
            return self.add_row(&Affine::count(breaches()), Some(1), Some(1));
        }
        let count = parts.len() as i128;
        let surplus = || Affine::count(parts.iter().copied()).plus([helper.holds()], -count);
        if self.graph.gate_count() > MOST_GATES_AS_CLAUSES && count > 0 {
            return match count > 1 && are_distinct(parts) {
                true => self.add_conjunction(helper, parts),
                false => self.add_row(&surplus(), Some(0), Some(count - 1)),
            };
        }
        self.add_clause(breaches())?;
        if parts.len() < FEWEST_MERGED_CLAUSES || !self.is_shunned(helper) {
            return self.add_implications(helper.holds(), parts);
        }
        // One row propagates as the clauses do. Its relaxation is weaker only on the side that the goal shuns.
        self.add_row(&surplus(), Some(0), None)
    }
}
