//! Rows: bounded sums of conditions with positive weights. Each becomes one item.

use num_integer::Integer;

use super::affine::Affine;
use super::encoder::Encoder;
use crate::eval::Evaluated;
use crate::eval::open::{Conditions, are_distinct, too_precise};
use crate::matrix::{Item, Lists, MAX_TOTAL_WEIGHT, Tag, UNBOUNDED};
use crate::model::RuleId;
use crate::source::{Limits, grouped};
use crate::value::open::{Condition, Term};

/// What a row and each of its entries take, here and in the matrix.
const BYTES_PER_ROW: usize = 64;
const BYTES_PER_ENTRY: usize = 12;

#[derive(Clone, Copy)]
pub struct Source {
    pub rule: RuleId,
    /// A place in the encoder's sizes.
    pub statement: u32,
}

#[derive(Default)]
pub struct Rows {
    /// The ids are conditions.
    pub conditions: Lists,
    pub items: Vec<Item>,
    pub sources: Vec<Source>,
}

impl Encoder<'_> {
    /// At least one of these holds.
    pub fn add_clause(&mut self, conditions: impl IntoIterator<Item = Condition>) -> Evaluated<()> {
        let mut conditions = Conditions::from_iter(conditions);
        if !tidy_clause(&mut conditions) {
            return Ok(());
        }
        self.push_row(
            conditions.into_iter().map(|condition| (condition, 1)),
            Item::AT_LEAST_ONCE,
        )
    }

    /// Bounds a sum just as it stands. A negative weight becomes a positive one on the negation.
    pub fn add_row(
        &mut self,
        sum: &Affine,
        least: Option<i128>,
        most: Option<i128>,
    ) -> Evaluated<()> {
        let weights = || sum.terms.iter().map(|(_, weight)| *weight);
        let floor = sum.constant + weights().filter(|&weight| weight < 0).sum::<i128>();
        let unit = weights()
            .fold(
                0,
                |unit: i128, weight| if unit == 1 { 1 } else { unit.gcd(&weight) },
            )
            .max(1);
        // Dividing numbers of this width is slow.
        let units_in = |amount: i128| match unit {
            1 => amount,
            _ => amount.div_euclid(unit),
        };
        let total = units_in(weights().map(i128::abs).sum());
        let least = least.map_or(0, |least| (-units_in(floor - least)).max(0));
        let most = most.map_or(total, |most| units_in(most - floor).min(total));
        if least > most {
            return self.add_clause([]);
        }
        if least == 0 && most == total {
            return Ok(());
        }
        let entries = sum.terms.iter().map(|&(term, weight)| {
            let units = units_in(weight);
            (term.holds().negated_if(weight < 0), units.unsigned_abs())
        });
        if most == total && entries.clone().all(|(_, units)| units >= least as u128) {
            return self.add_clause(entries.map(|(condition, _)| condition));
        }
        if total >= MAX_TOTAL_WEIGHT.into() {
            return Err(too_precise().label(self.span(), "in this statement"));
        }
        let item = Item::Primary {
            min: least as u64,
            max: if most == total {
                UNBOUNDED
            } else {
                most as u64
            },
        };
        self.push_row(
            entries.map(|(condition, units)| (condition, units as u64)),
            item,
        )
    }

    /// One row that makes the helper hold just when all the parts do, whose terms differ.
    pub fn add_conjunction(&mut self, helper: Term, parts: &[Condition]) -> Evaluated<()> {
        let count = parts.len() as u64;
        let entries = (0..parts.len() + 1).map(|at| match parts.get(at) {
            Some(&part) => (part, 1),
            None => (!helper.holds(), count),
        });
        let max = 2 * count - 1;
        self.push_row(entries, Item::Primary { min: count, max })
    }

    fn push_row(
        &mut self,
        entries: impl ExactSizeIterator<Item = (Condition, u64)>,
        item: Item,
    ) -> Evaluated<()> {
        let len = entries.len();
        let limits = &self.machine.limits;
        let sizes = [
            ("items", self.rows.items.len() + 1, limits.items),
            (
                "entries",
                self.rows.conditions.entry_count() + len,
                limits.entries,
            ),
        ];
        if let Some((things, _, limit)) = sizes.into_iter().find(|(_, size, limit)| size > limit) {
            let label = format!(
                "{} {things} so far, and more to come from this",
                grouped(limit as u64)
            );
            return Err(Limits::exceeded("the matrix", limit, things).label(self.span(), label));
        }
        for (condition, weight) in entries {
            self.need(condition.term());
            self.rows.conditions.add(condition.0, Tag::weighted(weight));
        }
        self.rows.conditions.close();
        self.rows.items.push(item);
        self.rows.sources.push(self.source);
        let entry_bytes = if self.rows.conditions.is_plain() {
            BYTES_PER_ENTRY
        } else {
            BYTES_PER_ENTRY + size_of::<Tag>()
        };
        self.machine.keep(BYTES_PER_ROW + len * entry_bytes);
        self.spend(len + 1)
    }
}

/// Sorts a clause, and drops what is repeated or false. False if the clause always holds.
pub fn tidy_clause(conditions: &mut Conditions) -> bool {
    if are_distinct(conditions) {
        return true;
    }
    conditions.retain(|condition| *condition != Condition::FALSE);
    conditions.sort_unstable();
    conditions.dedup();
    !conditions.contains(&Condition::TRUE) && !conditions.windows(2).any(|pair| pair[0] == !pair[1])
}
