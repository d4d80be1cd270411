//! Picks the option to branch on by pseudo-costs: how far each has raised the bound before.
//!
//! An option with no record yet is tried for a few pivots on each side (strong branching).

use super::simplex::Simplex;
use crate::control::Budget;
use crate::matrix::OptionId;

const WHOLE: f64 = 1e-6;

const PIVOTS_PER_PROBE: usize = 20;
/// The choice is made once so many candidates in a row are no better.
const MOST_MISSES: usize = 4;

/// The rises of the bound for each unit of change, on leaving and on taking.
#[derive(Clone, Copy, Default)]
struct Record {
    sums: [f64; 2],
    counts: [f64; 2],
}

impl Record {
    fn mean(&self, side: usize) -> Option<f64> {
        (self.counts[side] > 0.0).then(|| self.sums[side] / self.counts[side])
    }
}

#[derive(Clone)]
pub struct PseudoCosts {
    records: Vec<Record>,
    overall: Record,
}

impl PseudoCosts {
    pub fn new(options: usize) -> Self {
        Self {
            records: vec![Record::default(); options],
            overall: Record::default(),
        }
    }

    pub fn learn(&mut self, option: OptionId, take: bool, usage: f64, rise: f64) {
        let change = if take { 1.0 - usage } else { usage };
        for record in [&mut self.records[option as usize], &mut self.overall]
            .into_iter()
            .filter(|_| change > WHOLE && rise.is_finite())
        {
            record.sums[usize::from(take)] += rise.max(0.0) / change;
            record.counts[usize::from(take)] += 1.0;
        }
    }

    /// `None` if no option is used in part. Options with no record yet are tried out.
    pub fn choose(
        &mut self,
        simplex: &mut Simplex,
        usage: &[f64],
        cutoff: f64,
        may_probe: bool,
        budget: &mut Budget,
    ) -> Option<OptionId> {
        let floor = 1e-6 * self.overall.mean(1).unwrap_or(1.0).max(1e-9);
        let merit = |[down, up]: [f64; 2]| down.max(floor) * up.max(floor);
        let foreseen = |option: usize| {
            let rate = |side| {
                self.records[option]
                    .mean(side)
                    .or(self.overall.mean(side))
                    .unwrap_or(1.0)
            };
            (
                merit([rate(0) * usage[option], rate(1) * (1.0 - usage[option])]),
                option,
            )
        };
        let mut candidates = Vec::from_iter(
            (0..usage.len())
                .filter(|&option| (WHOLE..1.0 - WHOLE).contains(&usage[option]))
                .map(foreseen),
        );
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        budget.charge(2 * usage.len() + 40 * candidates.len());
        let mut best = None::<(f64, usize)>;
        let mut misses = 0;
        for (mut score, option) in candidates {
            let [left, taken] = self.records[option].counts;
            if may_probe && left.min(taken) < 1.0 {
                let rises = simplex.probe(option as OptionId, PIVOTS_PER_PROBE, cutoff, budget);
                [false, true].into_iter().for_each(|take| {
                    self.learn(
                        option as OptionId,
                        take,
                        usage[option],
                        rises[usize::from(take)],
                    )
                });
                score = merit(rises);
            }
            misses += 1;
            if best.is_none_or(|best| score > best.0) {
                best = Some((score, option));
                misses = 0;
            }
            if misses >= MOST_MISSES {
                break;
            }
        }
        best.map(|(_, option)| option as OptionId)
    }
}
