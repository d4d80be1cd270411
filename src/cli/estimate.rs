//! The time that a search has left, judged by its recent pace.
//!
//! A search's own idea of its share done can stall near the end. Going by the latest third of the
//! run makes the estimate grow during a stall, so the bar falls back instead of sitting at 99%.

use std::collections::VecDeque;

/// An estimate beyond this many times the run so far says nothing that "unknown" does not.
const HORIZON: f64 = 1e9;

#[derive(Default)]
pub struct Estimator {
    /// Seconds since the start, and the share done then.
    readings: VecDeque<(f64, f64)>,
}

impl Estimator {
    /// Takes a reading and gives the seconds left, if the search is moving.
    pub fn seconds_left(&mut self, now: f64, done: f64) -> Option<f64> {
        let readings = &mut self.readings;
        if readings.back().is_some_and(|&(_, last)| done < last - 0.25) {
            readings.clear();
        }
        if readings.back().is_none_or(|&(then, _)| now > then * 1.01) {
            readings.push_back((now, done));
        }
        while readings
            .get(1)
            .is_some_and(|&(then, _)| then <= now * 2.0 / 3.0)
        {
            readings.pop_front();
        }
        let &(then, done_then) = readings.front()?;
        let overall = (1.0 - done) * now / done;
        let recent = (1.0 - done) * (now - then) / (done - done_then);
        let left = match recent.is_finite() && recent > 0.0 {
            true => recent.max(overall / 2.0),
            // A falling share is a correction; one that stands still is a stall.
            false if done < done_then => overall,
            false => return None,
        };
        (left > 0.0 && left < now * HORIZON).then_some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::Estimator;

    fn estimate_after(seconds: u32, done: impl Fn(f64) -> f64) -> Option<f64> {
        let mut estimator = Estimator::default();
        let times = (1..=seconds * 10).map(|tick| f64::from(tick) / 10.0);
        let estimates: Vec<_> = times
            .map(|now| estimator.seconds_left(now, done(now)))
            .collect();
        *estimates.last().unwrap()
    }

    #[test]
    fn a_steady_search_is_estimated_well() {
        let left = estimate_after(30, |now| now / 100.0).unwrap();
        assert!((left - 70.0).abs() < 0.1, "{left}");
    }

    #[test]
    fn a_crawl_at_the_end_is_not_nearly_done() {
        let left = estimate_after(30, |now| (now / 2.0).min(0.99 + now / 10_000.0)).unwrap();
        assert!((left - 70.0).abs() < 0.1, "{left}");
    }

    #[test]
    fn a_stall_has_no_estimate() {
        assert_eq!(estimate_after(30, |now| (now / 2.0).min(0.99)), None);
        assert_eq!(estimate_after(30, |_| 0.0), None);
        assert_eq!(estimate_after(30, |_| 1.0), None);
    }
}
