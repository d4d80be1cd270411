//! Lowers comparisons of sums.

use super::affine::Affine;
use super::encoder::Encoder;
use super::groups::{GroupId, Part};
use crate::eval::Evaluated;
use crate::eval::open::{Conditions, Linear, Steps};
use crate::value::open::{Condition, Term};

/// A rule between two groups is lowered pair by pair if neither has more members than a mask has bits.
const MOST_PAIRED_MEMBERS: usize = u64::BITS as usize;

impl Encoder<'_> {
    /// A comparison of a sum of exclusive options only asks which of them is chosen.
    #[inline]
    pub fn simplified(&mut self, condition: Condition) -> Condition {
        let Some((linear, steps)) = self.graph.as_within(condition) else {
            return condition;
        };
        let terms = self.graph.terms(linear);
        let are_options = terms.last().is_some_and(|last| last.as_option().is_some());
        if !are_options || !self.groups.are_exclusive(terms.iter().copied()) {
            return condition;
        }
        let holds_with_none = steps.contains(0);
        let weighted = self.graph.weighted(linear);
        let decisive =
            weighted.filter(|&(_, weight)| steps.contains(weight.into()) != holds_with_none);
        let decisive = Conditions::from_iter(decisive.map(|(term, _)| term.holds()));
        self.graph.any(decisive).negated_if(holds_with_none)
    }

    /// Adds a multiple of a term to a sum of variables.
    pub fn add_term(&mut self, sum: &mut Affine, term: Term, weight: i128) -> Evaluated<()> {
        if self.graph.is_number(term) {
            let number = self.number(term)?;
            sum.add(&number, weight);
            return self.spend(number.terms.len());
        }
        let condition = self.simplified(term.holds());
        match self.exclusives(condition.term().holds()) {
            // At most one of them holds, so "none of them" is 1 less their count.
            Some(options) if condition.term() != Condition::TRUE.term() => {
                let sign = if condition.is_negated() { 1 } else { -1 };
                sum.constant += if condition.is_negated() { 0 } else { weight };
                options
                    .iter()
                    .for_each(|&option| sum.add_when(option, sign * weight));
            }
            _ => sum.add_when(condition, weight),
        }
        Ok(())
    }

    pub fn expanded(&mut self, linear: Linear) -> Evaluated<Affine> {
        let mut sum = Affine::default();
        let mut gates = Vec::new();
        for (term, weight) in self.graph.weighted(linear) {
            match term.as_option() {
                Some(_) => sum.terms.push((term, weight.into())),
                None => gates.push((term, weight.into())),
            }
        }
        if gates.is_empty() {
            return Ok(sum);
        }
        for (term, weight) in gates {
            self.add_term(&mut sum, term, weight)?;
        }
        Ok(sum.tidied())
    }

    /// Bounds a sum, with as few complements as its groups allow. Where exactly one member holds,
    /// the same amount can be added to every member's weight and taken off the constant.
    pub fn bound(
        &mut self,
        sum: &Affine,
        least: Option<i128>,
        most: Option<i128>,
    ) -> Evaluated<()> {
        if !sum.has_both_signs() {
            return self.add_row(sum, least, most);
        }
        let parts = self.groups.parts(&sum.terms);
        let rigid = parts
            .iter()
            .filter(|part| self.groups.nearly_whole(part).is_none());
        let options = rigid
            .flat_map(|part| &part.terms)
            .filter(|(term, _)| term.as_option().is_some());
        let is_mostly_negative = options.map(|(_, weight)| weight.signum()).sum::<i128>() < 0;
        let mut shifted = sum.clone();
        for part in &parts {
            let (lowest, highest) = part.extent();
            let shift = if is_mostly_negative {
                -highest.max(0)
            } else {
                -lowest.min(0)
            };
            if let Some(group) = self.groups.nearly_whole(part).filter(|_| shift != 0) {
                shifted
                    .terms
                    .extend(self.groups.members(group).map(|member| (member, shift)));
                shifted.constant -= shift;
            }
        }
        self.add_row(&shifted.tidied(), least, most)
    }

    /// The comparison holds unless one of the excuses does. With excuses it is one run of values.
    pub fn require_comparison(
        &mut self,
        comparison: Condition,
        excuses: &[Condition],
    ) -> Evaluated<()> {
        let (linear, steps) = self
            .graph
            .as_within(comparison)
            .expect("the caller has a comparison");
        let sum = self.expanded(linear)?;
        if excuses.is_empty() {
            if let [(least, most)] = steps.runs(i64::MIN.into(), i64::MAX.into())[..]
                && !sum.has_both_signs()
            {
                return self.add_row(&sum, Some(least), Some(most));
            }
            if let Some(pair) = self.as_pair(&sum) {
                return self.forbid_pairs(&sum, pair, &steps);
            }
        }
        let extent = self.groups.extent(&sum);
        match steps.runs(extent.0, extent.1)[..] {
            [] => self.add_clause(excuses.iter().copied()),
            [run] => self.confine(&sum, run, extent, excuses),
            ref runs => {
                debug_assert!(excuses.is_empty());
                self.select_run(linear, sum, runs)
            }
        }
    }

    /// Keeps a sum within a run of its extent. Each excuse weighs just enough to lift the bound.
    fn confine(
        &mut self,
        sum: &Affine,
        run: (i128, i128),
        extent: (i128, i128),
        excuses: &[Condition],
    ) -> Evaluated<()> {
        let least = (run.0 > extent.0).then_some(run.0);
        let most = (run.1 < extent.1).then_some(run.1);
        if excuses.is_empty() {
            return self.bound(sum, least, most);
        }
        let excused = |weight| sum.clone().plus(excuses.iter().copied(), weight);
        if least.is_some() {
            self.bound(&excused(run.0 - extent.0), least, None)?;
        }
        if most.is_some() {
            self.bound(&excused(run.1 - extent.1), None, most)?;
        }
        Ok(())
    }

    /// Keeps a sum within one of several runs. A helper says which, unless it is the last.
    fn select_run(&mut self, linear: Linear, sum: Affine, runs: &[(i128, i128)]) -> Evaluated<()> {
        let (&(first, last), earlier) = runs.split_last().expect("there are several");
        let mut lifted = [sum.clone(), sum];
        let mut helpers = Conditions::new();
        // With two runs the row defines the comparison between them, should anything else ask for it.
        let is_of_options = self
            .graph
            .terms(linear)
            .iter()
            .all(|term| term.as_option().is_some());
        let defines_comparison = runs.len() == 2 && is_of_options && !self.is_separable;
        for run in earlier {
            let helper = match defines_comparison {
                true => {
                    let beyond = Steps::at_least(run.1 as i64 + 1);
                    let is_past = self.graph.within(linear, &beyond);
                    self.take_as_defined(is_past.term());
                    !is_past
                }
                false => self.graph.free().holds(),
            };
            helpers.push(helper);
            lifted[0].add_when(helper, first - run.0);
            lifted[1].add_when(helper, last - run.1);
        }
        self.add_row(&Affine::count(helpers), None, Some(1))?;
        let [for_floor, for_ceiling] = lifted.map(Affine::tidied);
        if for_floor.terms == for_ceiling.terms {
            return self.bound(&for_floor, Some(first), Some(last));
        }
        self.bound(&for_floor, Some(first), None)?;
        self.bound(&for_ceiling, None, Some(last))
    }

    /// The two groups of a sum such as `digit(a) - digit(b)`.
    fn as_pair(&mut self, sum: &Affine) -> Option<[GroupId; 2]> {
        if sum.terms.len() > 2 * MOST_PAIRED_MEMBERS {
            return None;
        }
        let [first, second] = &self.groups.parts(&sum.terms)[..] else {
            return None;
        };
        let group = |part: &Part| {
            let group = self.groups.nearly_whole(part);
            group.filter(|&group| self.groups.members(group).len() <= MOST_PAIRED_MEMBERS)
        };
        let pair = [group(first)?, group(second)?];
        let is_shared = |member| self.groups.members(pair[1]).any(|other| other == member);
        (!self.groups.members(pair[0]).any(is_shared)).then_some(pair)
    }

    /// Rules out the pairs of members that break a comparison, with an at-most-once item for each
    /// set of them. Choosing a member then removes all that cannot go with it.
    fn forbid_pairs(&mut self, sum: &Affine, pair: [GroupId; 2], steps: &Steps) -> Evaluated<()> {
        let [left, right] = pair.map(|group| Vec::from_iter(self.groups.members(group)));
        let clashes_of = |&member: &Term| {
            let base = sum.constant + sum.weight(member);
            let clashing =
                (0..right.len()).filter(|&place| !steps.contains(base + sum.weight(right[place])));
            clashing.fold(0_u64, |mask, place| mask | 1 << place)
        };
        let clashes = Vec::from_iter(left.iter().map(clashes_of));
        self.spend(left.len() * right.len())?;
        for (place, &mask) in clashes.iter().enumerate() {
            if mask == 0 || clashes[..place].contains(&mask) {
                continue;
            }
            let lefts = left
                .iter()
                .zip(&clashes)
                .filter(|(_, own)| *own & mask == mask);
            let rights = right
                .iter()
                .zip(0..)
                .filter(|(_, place)| mask >> place & 1 == 1);
            let rivals = lefts
                .map(|(member, _)| member)
                .chain(rights.map(|(member, _)| member));
            self.add_row(
                &Affine::count(rivals.map(|member| member.holds())),
                None,
                Some(1),
            )?;
        }
        Ok(())
    }

    pub fn define_comparison(&mut self, helper: Term) -> Evaluated<()> {
        let (linear, steps) = self
            .graph
            .as_within(helper.holds())
            .expect("the caller has a comparison");
        if let [cut] = steps.cuts[..] {
            return self.define_threshold(helper.holds(), linear, cut.into());
        }
        // The sum has passed an odd number of cuts, and thresholds are shared between comparisons.
        let thresholds = steps
            .cuts
            .iter()
            .map(|&cut| self.graph.within(linear, &Steps::at_least(cut)));
        let thresholds = Conditions::from_iter(thresholds);
        for pair in thresholds.windows(2) {
            self.add_clause([pair[0], !pair[1]])?;
        }
        if let [entered, left] = thresholds[..] {
            return self.equate_all(helper, &[entered, !left]);
        }
        let mut parity = Affine::count([!helper.holds()]);
        for (&threshold, sign) in thresholds.iter().zip([1, -1].into_iter().cycle()) {
            parity.add_when(threshold, sign);
        }
        self.add_row(&parity.tidied(), Some(1), Some(1))
    }

    fn define_threshold(
        &mut self,
        is_reached: Condition,
        linear: Linear,
        cut: i128,
    ) -> Evaluated<()> {
        let sum = self.expanded(linear)?;
        let extent = self.groups.extent(&sum);
        if cut <= extent.0 || cut > extent.1 {
            return self.add_clause([is_reached.negated_if(cut > extent.1)]);
        }
        self.confine(&sum, (cut, extent.1), extent, &[!is_reached])?;
        self.confine(&sum, (extent.0, cut - 1), extent, &[is_reached])
    }
}
