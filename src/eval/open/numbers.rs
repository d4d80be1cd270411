//! Puts open numbers into the graph: comparisons, `max`, and a number under a condition.
//!
//! Sums are exact fractions, and gates hold whole numbers. Errors here have no place yet.

use num_integer::Integer;
use smallvec::SmallVec;

use super::graph::{Conditions, Extent, Gate, Graph, Linear, Operand};
use super::steps::Steps;
use crate::eval::Evaluated;
use crate::source::Diagnostic;
use crate::syntax::MAX_DEPTH;
use crate::syntax::ast::Comparison;
use crate::value::Number;
use crate::value::open::{Condition, Sum, Term};

/// No number in a gate is larger, which leaves room to compare it within an item's 62 bits.
const WIDEST: i64 = 1 << 60;
/// A comparison with a `max` is split into one for each operand, up to so many terms in all.
const MOST_SPLIT_TERMS: usize = 1 << 16;
/// A `max` within a `max` becomes a part of it if it has no more operands than this.
const MOST_SPLICED_OPERANDS: usize = 4;

pub fn too_precise() -> Diagnostic {
    Diagnostic::error(
        "too-precise",
        "these numbers, over their common denominator, add up to more than 60 bits can hold",
    )
    .help("round them, as in `round(weight * 1000) / 1000`, or use larger units")
}

/// The greatest number of which all these are whole multiples, or 1 if all are 0.
fn common_unit<'a>(numbers: impl Iterator<Item = &'a Number>) -> Evaluated<Number> {
    let mut unit = Number::ZERO;
    for number in numbers {
        unit = match (&unit, number) {
            (Number::Small(1), Number::Small(_)) => continue,
            (&Number::Small(a), &Number::Small(b)) => i128::from(a).gcd(&b.into()).into(),
            _ => {
                let (a, b) = (unit.ratio(), number.ratio());
                let above = Number::from(a.numer().gcd(b.numer()));
                &above / &Number::from(a.denom().lcm(b.denom()))
            }
        };
        if unit.bits() > Number::MAX_BITS {
            return Err(too_precise());
        }
    }
    Ok(if unit == Number::ZERO {
        Number::ONE
    } else {
        unit
    })
}

/// How many of the unit make the number, which is a whole multiple of it.
fn in_units(number: &Number, unit: &Number) -> Evaluated<i64> {
    let count = match unit {
        Number::Small(1) => number.clone(),
        _ => number / unit,
    };
    match count {
        Number::Small(count) if (-WIDEST..=WIDEST).contains(&count) => Ok(count),
        _ => Err(too_precise()),
    }
}

/// A whole number, or one that lies just as far beyond every sum.
fn clamped(number: Number) -> i64 {
    match number {
        Number::Small(small) => small.clamp(-2 * WIDEST, 2 * WIDEST),
        _ if number < Number::ZERO => -2 * WIDEST,
        _ => 2 * WIDEST,
    }
}

/// A sum as `scale * linear + constant`.
struct Scaled {
    linear: Linear,
    scale: Number,
    constant: Number,
}

impl Scaled {
    /// What the linear part is when the sum has this value.
    fn solve(&self, value: &Number) -> Number {
        &(value - &self.constant) / &self.scale
    }
}

impl Graph {
    fn scaled(&mut self, sum: &Sum) -> Evaluated<Scaled> {
        self.work += sum.terms.len();
        let mut scale = common_unit(sum.terms.iter().map(|(_, factor)| factor))?;
        if sum
            .terms
            .first()
            .is_some_and(|(_, first)| *first < Number::ZERO)
        {
            scale = -&scale;
        }
        let mut weights = SmallVec::<[i64; 16]>::with_capacity(sum.terms.len());
        let mut reach = 0;
        for (term, factor) in &sum.terms {
            let weight = in_units(factor, &scale)?;
            let Extent { least, most, .. } = self.extent_of(*term);
            reach += i128::from(weight.abs()) * most.max(-least);
            if reach > WIDEST.into() {
                return Err(too_precise());
            }
            weights.push(weight);
        }
        let terms = SmallVec::<[Term; 16]>::from_iter(sum.terms.iter().map(|(term, _)| *term));
        let linear = Linear {
            terms: self.terms.add(&terms),
            weights: self.numbers.add(&weights),
        };
        let constant = sum.constant.clone();
        Ok(Scaled {
            linear,
            scale,
            constant,
        })
    }

    /// `sum OP bound`.
    pub fn compare(
        &mut self,
        sum: &Sum,
        comparison: Comparison,
        bound: &Number,
    ) -> Evaluated<Condition> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        if let Some(split) = self.compare_by_operands(sum, comparison, bound)? {
            return Ok(split);
        }
        let scaled = self.scaled(sum)?;
        let level = scaled.solve(bound);
        let reached = || Steps::at_least(clamped(level.ceil()));
        let passed = || Steps::at_least(clamped(level.floor()) + 1);
        let steps = match (comparison, scaled.scale > Number::ZERO) {
            (GreaterOrEqual, true) | (LessOrEqual, false) => reached(),
            (Greater, true) | (Less, false) => passed(),
            (Less, true) | (Greater, false) => reached().negated_if(true),
            (LessOrEqual, true) | (GreaterOrEqual, false) => passed().negated_if(true),
            (Equal | NotEqual, _) => {
                let equal = reached().intersection(&passed().negated_if(true));
                equal.negated_if(comparison == NotEqual)
            }
        };
        Ok(self.within(scaled.linear, &steps))
    }

    /// `max(a, b) <= c` is `a <= c and b <= c`, and `max(a, b) >= c` is `a >= c or b >= c`.
    /// Neither needs the value of the `max`.
    fn compare_by_operands(
        &mut self,
        sum: &Sum,
        comparison: Comparison,
        bound: &Number,
    ) -> Evaluated<Option<Condition>> {
        let mut numbers = sum.terms.iter().filter(|(term, _)| self.is_number(*term));
        let (Some((max, factor)), None) = (numbers.next(), numbers.next()) else {
            return Ok(None);
        };
        let Some(Gate::Max(operands)) = self.gate(*max) else {
            return Ok(None);
        };
        let operands = self.operands(operands).to_vec();
        let copied_terms = operands.len() * (sum.terms.len() - 1);
        if self.extent_of(*max).depth > 1 || copied_terms > MOST_SPLIT_TERMS {
            return Ok(None);
        }
        if let Comparison::Equal | Comparison::NotEqual = comparison {
            let halves = [
                self.compare(sum, Comparison::GreaterOrEqual, bound)?,
                self.compare(sum, Comparison::LessOrEqual, bound)?,
            ];
            let equal = self.all(halves);
            return Ok(Some(equal.negated_if(comparison == Comparison::NotEqual)));
        }
        let mut rest = sum.clone();
        rest.terms.retain(|(term, _)| term != max);
        let mut parts = Conditions::new();
        for operand in operands {
            let mut part = rest.clone();
            part.add(&self.sum_of(operand), factor);
            parts.push(self.compare(&part.tidied(), comparison, bound)?);
        }
        let is_floor = matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual);
        Ok(Some(match is_floor == (*factor > Number::ZERO) {
            true => self.any(parts),
            false => self.all(parts),
        }))
    }

    /// That the sum is one of these values.
    pub fn among(&mut self, sum: &Sum, values: &[Number]) -> Evaluated<Condition> {
        let scaled = self.scaled(sum)?;
        let points = values.iter().map(|value| scaled.solve(value));
        let mut points = Vec::from_iter(points.filter(Number::is_whole).map(clamped));
        self.work += points.len();
        points.sort_unstable();
        let mut steps = Steps::default();
        points.iter().for_each(|&point| steps.push(point, point));
        Ok(self.within(scaled.linear, &steps))
    }

    /// That the sum is a whole number from `first` to `last`. `None` if it may be a fraction.
    pub fn between(&mut self, sum: &Sum, first: i64, last: i64) -> Evaluated<Option<Condition>> {
        let mut factors = sum.terms.iter().map(|(_, factor)| factor);
        if !sum.constant.is_whole() || !factors.all(Number::is_whole) {
            return Ok(None);
        }
        let scaled = self.scaled(sum)?;
        let mut ends = [first, last].map(|end| scaled.solve(&end.into()));
        ends.sort();
        let from = Steps::at_least(clamped(ends[0].ceil()));
        let beyond = Steps::at_least(clamped(ends[1].floor()) + 1);
        let steps = from.intersection(&beyond.negated_if(true));
        Ok(Some(self.within(scaled.linear, &steps)))
    }

    /// The least and the greatest that the sum could be.
    pub fn limits(&self, sum: &Sum) -> [Number; 2] {
        let mut limits = [sum.constant.clone(), sum.constant.clone()];
        for (term, factor) in &sum.terms {
            let Extent { least, most, .. } = self.extent_of(*term);
            let mut ends = [least, most].map(|end| &Number::from(end) * factor);
            ends.sort();
            limits = [&limits[0] + &ends[0], &limits[1] + &ends[1]];
        }
        limits
    }

    fn sum_of(&self, operand: Operand) -> Sum {
        let mut sum = Sum::from(Number::from(operand.constant));
        let weighted = self.weighted(operand.linear);
        let product = |weight| Number::from(i128::from(weight) * i128::from(operand.factor));
        (sum.terms).extend(weighted.map(|(term, weight)| (term, product(weight))));
        sum
    }

    /// The operands of a sum that is only a short `max`, scaled and shifted as the sum has it.
    fn spliced(&self, sum: &Sum) -> Option<Vec<Sum>> {
        let [(term, factor)] = &sum.terms[..] else {
            return None;
        };
        let Gate::Max(operands) = self.gate(*term)? else {
            return None;
        };
        let operands = self.operands(operands);
        let moved = |&operand: &Operand| {
            let mut moved = Sum::from(sum.constant.clone());
            moved.add(&self.sum_of(operand), factor);
            moved
        };
        (*factor > Number::ZERO && operands.len() <= MOST_SPLICED_OPERANDS)
            .then(|| operands.iter().map(moved).collect())
    }

    /// The greatest of one or more sums.
    pub fn max(&mut self, sums: &[Sum]) -> Evaluated<Sum> {
        let mut scaled = Vec::with_capacity(sums.len());
        for sum in sums {
            match self.spliced(sum) {
                Some(inner) => {
                    for sum in &inner {
                        scaled.push(self.scaled(sum)?);
                    }
                }
                None => scaled.push(self.scaled(sum)?),
            }
        }
        for operand in &mut scaled {
            if self.terms(operand.linear).is_empty() {
                operand.scale = Number::ZERO;
            }
        }
        let unit = common_unit(scaled.iter().flat_map(|sum| [&sum.scale, &sum.constant]))?;
        let mut operands = Vec::with_capacity(scaled.len());
        for sum in &scaled {
            operands.push(Operand {
                linear: sum.linear,
                factor: in_units(&sum.scale, &unit)?,
                constant: in_units(&sum.constant, &unit)?,
            });
        }
        Ok(self.max_of(operands)?.times(&unit))
    }

    fn max_of(&mut self, mut operands: Vec<Operand>) -> Evaluated<Sum> {
        operands.sort_unstable();
        operands.dedup();
        let mut ranged = Vec::with_capacity(operands.len());
        for operand in operands {
            let inner = self.extent(operand.linear);
            let ends = [inner.least, inner.most]
                .map(|end| end * i128::from(operand.factor) + i128::from(operand.constant));
            if ends.iter().any(|end| end.abs() > WIDEST.into()) {
                return Err(too_precise());
            }
            let extent = Extent {
                least: ends[0].min(ends[1]),
                most: ends[0].max(ends[1]),
                depth: inner.depth + 1,
            };
            ranged.push((operand, extent));
        }
        // An operand that cannot pass the highest floor plays no part.
        let highest = ranged.iter().max_by_key(|(_, own)| (own.least, own.most));
        let (highest, mut extent) = *highest.expect("a `max` has an operand");
        ranged.retain(|(operand, own)| *operand == highest || own.most > extent.least);
        if ranged.len() == 1 {
            return Ok(self.sum_of(highest));
        }
        for (_, own) in &ranged {
            extent.most = extent.most.max(own.most);
            extent.depth = extent.depth.max(own.depth);
        }
        let operands = Vec::from_iter(ranged.iter().map(|(operand, _)| *operand));
        let operands = self.operands.add(&operands);
        let mut sum = Sum::default();
        (sum.terms).push((self.add_number(Gate::Max(operands), extent)?, Number::ONE));
        Ok(sum)
    }

    fn add_number(&mut self, gate: Gate, extent: Extent) -> Evaluated<Term> {
        if extent.depth > MAX_DEPTH {
            let message = format!("more than {MAX_DEPTH} open numbers lie within one another");
            return Err(Diagnostic::error("too-deep", message)
                .help("take `max` or `min` of one list, rather than step by step"));
        }
        let term = self.add(gate);
        self.extents.insert(term, extent);
        Ok(term)
    }

    /// Adds to `total` a sum that counts only where the guard holds.
    pub fn add_when(&mut self, total: &mut Sum, guard: Condition, sum: &Sum) -> Evaluated<()> {
        self.work += sum.terms.len();
        total.add_when(guard, sum.constant.clone());
        for (term, factor) in &sum.terms {
            if guard == Condition::TRUE {
                total.terms.push((*term, factor.clone()));
            } else if !self.is_number(*term) {
                total.add_when(self.all([guard, term.holds()]), factor.clone());
            } else if guard != Condition::FALSE {
                let inner = self.extent_of(*term);
                let extent = Extent {
                    least: inner.least.min(0),
                    most: inner.most.max(0),
                    depth: inner.depth + 1,
                };
                let gated = self.add_number(Gate::Gated(guard, *term), extent)?;
                total.terms.push((gated, factor.clone()));
            }
        }
        Ok(())
    }
}
