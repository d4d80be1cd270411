//! A row that is priced: one that joins blocks, or that did not fit in its block's diagram.
//!
//! The blocks give it an activity, and its slack makes that a convex penalty. A hard row is one
//! whose penalty is nothing within its range.

use super::slack::Slack;
use crate::matrix::ItemId;
use crate::search::linear::LinearForm;

/// A corner of the penalty.
#[derive(Clone, Copy)]
struct Kink {
    activity: f64,
    penalty: f64,
    /// What one more unit of activity saves, up to the next kink.
    worth: f64,
}

pub struct Link {
    pub row: ItemId,
    pub slack: Slack,
    /// The mean weight of the blocks' options in the row.
    pub unit: f64,
    /// Scales the stiffness, so that the size of the weights makes no difference.
    pub softness: f64,
    /// In order of activity. The row cannot hold before the first or after the last.
    kinks: Vec<Kink>,
}

impl Link {
    pub fn new(form: &LinearForm, row: ItemId, slack: Slack, unit: f64) -> Self {
        let demand = form.demand(row);
        let mut points = Vec::new();
        for level in &slack.levels {
            let ends = [demand.min, demand.max];
            points.extend(ends.map(|end| ((end - level.weight) as f64, level.cost)));
        }
        Self {
            row,
            slack,
            unit,
            softness: (unit * unit).recip(),
            kinks: lower_hull(points),
        }
    }

    /// The most that one option changes the penalty by, where the row holds.
    pub fn steepest(&self) -> f64 {
        let slopes = self.kinks.iter().map(|kink| kink.worth.abs());
        self.unit * slopes.filter(|slope| slope.is_finite()).fold(0.0, f64::max)
    }

    /// Whether the slack can make the row hold.
    pub fn holds(&self, activity: f64) -> bool {
        activity >= self.kinks[0].activity && self.kinks.iter().any(|it| activity <= it.activity)
    }

    /// The penalty, with `forfeit` for each unit by which the row cannot hold.
    #[inline]
    pub fn penalty(&self, activity: f64, forfeit: f64) -> f64 {
        let mut passed = self.kinks.iter().rev();
        match passed.find(|kink| kink.activity <= activity) {
            None => self.kinks[0].penalty + forfeit * (self.kinks[0].activity - activity),
            Some(kink) if kink.worth.is_finite() => {
                kink.penalty - kink.worth * (activity - kink.activity)
            }
            Some(last) => last.penalty + forfeit * (activity - last.activity),
        }
    }

    /// The price in the augmented Lagrangian: `centre`, moved by `stiffness` for each unit that
    /// the activity is short of a kink, and kept within the slopes on either side of that kink.
    #[inline]
    pub fn price(&self, activity: f64, centre: f64, stiffness: f64) -> f64 {
        let mut most = f64::INFINITY;
        for kink in &self.kinks {
            let price = centre + stiffness * (kink.activity - activity);
            if price >= kink.worth {
                return price.min(most);
            }
            most = kink.worth;
        }
        centre
    }

    /// The row's part in the Lagrangian bound.
    pub fn value(&self, price: f64) -> f64 {
        let values = self.kinks.iter().map(|it| it.penalty + price * it.activity);
        values.fold(f64::INFINITY, f64::min)
    }
}

/// The corners of the greatest convex function that is above none of the points.
fn lower_hull(mut points: Vec<(f64, f64)>) -> Vec<Kink> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    points.dedup_by_key(|point| point.0);
    let mut kinks: Vec<Kink> = Vec::new();
    for (activity, penalty) in points {
        let worth_from = |kink: &Kink| (kink.penalty - penalty) / (activity - kink.activity);
        while let [.., before, last] = &kinks[..]
            && worth_from(last) >= before.worth
        {
            kinks.pop();
        }
        if let Some(last) = kinks.last_mut() {
            last.worth = worth_from(last);
        }
        kinks.push(Kink {
            activity,
            penalty,
            worth: f64::NEG_INFINITY,
        });
    }
    kinks
}
