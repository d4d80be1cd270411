//! Which value to try next, and for how long, when the time may not be enough for all.
//!
//! Values are known by their places, the best first. Short tries first close in on the best value
//! that is easy, as if solvability were monotone. Then all the better ones share the time in ever
//! longer tries, and most goes to those next to the best so far.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A first search gets this share of all the time, or so many times what compiling took.
const FIRST_SHARE: f64 = 0.002;
const SEARCH_PER_COMPILE: f64 = 2.0;
/// Each later one gets so many times as long as the last.
const GROWTH: f64 = 3.0;
/// Places are galloped over while a try is foreseen to take less than this share of all the time.
const CHEAP: f64 = 0.08;
const GALLOP: usize = 3;
/// Fewer tries than this say too little about how models grow.
const TELLING_TRIES: usize = 3;
/// After the gallop, and until one is solved, a try gets this share of the time left. It goes on
/// from the last by one part in so many at least.
const BOLD_SHARE: f64 = 0.5;
const LEAST_LEAP_PARTS: usize = 4;
/// A failure gains nothing, so the first dear try below the best steps down by one part in so
/// many. Each success makes that one fewer.
const CAUTIOUS_PARTS: usize = 6;
/// A long search sets up engines that cannot be stopped for so many times what compiling took.
const OVERRUN_PER_COMPILE: f64 = 2.0;
/// An easy value takes about so many times what compiling it does.
const WHOLE_PER_COMPILE: f64 = 2.2;
/// Compiling is given up after so many times what was foreseen, and this share of the time left.
const SURPRISE: f64 = 3.0;
const COMPILE_SHARE: f64 = 0.2;
/// A value's claim on the time falls with this power of its distance from the best so far.
const FALL: f64 = 1.5;
/// The same before its first try, which may find it easy.
const FALL_UNTRIED: f64 = 0.8;

/// In seconds.
#[derive(Clone, Copy)]
struct Tried {
    compile: f64,
    /// `None` if compiling was given up.
    search: Option<f64>,
}

impl Tried {
    fn next_cost(self) -> f64 {
        (self.search).map_or(GROWTH * self.compile, |search| {
            self.compile + GROWTH * search
        })
    }
}

pub struct Schedule {
    count: usize,
    /// `None` with no time limit, when the values are simply decided in order.
    time: Option<f64>,
    /// The first place that has a solution or a mistake. Later ones no longer matter.
    end: usize,
    tried: BTreeMap<usize, Tried>,
    refuted: BTreeSet<usize>,
    /// Every place before this one is refuted.
    start: usize,
}

impl Schedule {
    pub fn new(count: usize, time: Option<Duration>) -> Self {
        Self {
            count,
            time: time.map(|time| time.as_secs_f64()),
            end: count,
            tried: BTreeMap::new(),
            refuted: BTreeSet::new(),
            start: 0,
        }
    }

    /// The places that might still be better than the best so far.
    pub fn undecided(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (self.start..self.end).filter(|place| !self.refuted.contains(place))
    }

    pub fn next(&self, left: Duration) -> Option<usize> {
        let first = self.undecided().next()?;
        Some(match self.time {
            None => first,
            Some(time) => {
                (self.close_in(time, left.as_secs_f64())).unwrap_or_else(|| self.share(time))
            }
        })
    }

    /// A place between the last that was tried in vain and the next that is solved or too large.
    fn close_in(&self, time: f64, left: f64) -> Option<usize> {
        let mut tried = self.tried.range(..self.end);
        let compiled = tried.clone().rfind(|(_, own)| own.search.is_some());
        let Some((&low, _)) = compiled else {
            let next = tried.next_back().map_or(0, |(last, _)| GALLOP * (last + 1));
            let next = next.min(self.end - 1);
            return (!self.tried.contains_key(&next)).then_some(next);
        };
        let above = self.tried.range(low + 1..self.end).next();
        let high = above.map_or(self.end, |(&place, _)| place);
        (low + 1 < high).then_some(())?;
        let next = match high {
            _ if high == self.count => self.leap(low, time, left),
            _ if high == self.end => self.step_down(low, time),
            _ => low.midpoint(high),
        };
        Some(next.clamp(low + 1, high - 1))
    }

    /// A place after the last that has been tried. Models are taken to grow evenly from the first.
    fn leap(&self, low: usize, time: f64, left: f64) -> usize {
        let gallop = GALLOP * (low + 1);
        let Some((&first, base)) = self.tried.range(..low).next() else {
            return gallop;
        };
        let growth = (self.tried[&low].compile - base.compile).max(0.0) / (low - first) as f64;
        let within = |seconds: f64| {
            let steps = (seconds / WHOLE_PER_COMPILE - base.compile).max(0.0) / growth;
            first.saturating_add(steps as usize)
        };
        if gallop <= within(CHEAP * time) || self.tried.len() < TELLING_TRIES {
            return gallop.min(within(left));
        }
        let bold = within(BOLD_SHARE * left).max(low + low / LEAST_LEAP_PARTS);
        bold.min(low.midpoint(self.count)).min(within(left))
    }

    /// A place between one that was tried in vain and the best so far.
    fn step_down(&self, low: usize, time: f64) -> usize {
        let middle = low.midpoint(self.end);
        if WHOLE_PER_COMPILE * self.foreseen_compile(middle) < CHEAP * time {
            return middle;
        }
        let successes = self.tried.range(self.end + 1..).count();
        let parts = CAUTIOUS_PARTS.saturating_sub(successes).max(1);
        middle.max(self.end - self.end.div_ceil(parts))
    }

    /// The place whose next try is cheapest for its distance, so that none waits for ever.
    fn share(&self, time: f64) -> usize {
        let mut cheapest = (f64::INFINITY, self.start);
        let untried = |place| FIRST_SHARE * time + self.foreseen_compile(place);
        for (nearer, place) in self
            .undecided()
            .rev()
            .take(self.tried.len() + 1)
            .enumerate()
        {
            let distance = (nearer + 1) as f64;
            let price = match self.tried.get(&place) {
                Some(tried) => tried.next_cost() * distance.powf(FALL),
                None => untried(place) * distance.powf(FALL_UNTRIED),
            };
            if price < cheapest.0 {
                cheapest = (price, place);
            }
        }
        cheapest.1
    }

    /// Takes the size of a model to grow with its place.
    fn foreseen_compile(&self, place: usize) -> f64 {
        let nearest = self.tried.range(..=place).next_back();
        nearest.map_or(0.0, |(&at, own)| {
            own.compile * (place + 1) as f64 / (at + 1) as f64
        })
    }

    /// All the time, if there is no limit or no other value to keep some for.
    fn limit(&self, seconds: impl FnOnce(f64) -> f64) -> Option<Duration> {
        let time = self.time.filter(|_| self.undecided().nth(1).is_some())?;
        Duration::try_from_secs_f64(seconds(time)).ok()
    }

    pub fn time_to_compile(&self, place: usize, left: Duration) -> Option<Duration> {
        self.limit(|_| SURPRISE * self.foreseen_compile(place) + COMPILE_SHARE * left.as_secs_f64())
    }

    pub fn time_to_search(
        &self,
        place: usize,
        compile: Duration,
        left: Duration,
    ) -> Option<Duration> {
        let compile = compile.as_secs_f64();
        let first = (FIRST_SHARE * self.time?).max(SEARCH_PER_COMPILE * compile);
        let last = self.tried.get(&place).and_then(|own| own.search);
        let wanted = self.limit(|_| GROWTH * last.unwrap_or(0.0));
        let safe = left.as_secs_f64() - OVERRUN_PER_COMPILE * compile;
        let seconds = wanted.map_or(safe, |wanted| safe.min(wanted.as_secs_f64()));
        Duration::try_from_secs_f64(seconds.max(first)).ok()
    }

    /// Notes how long a try took.
    pub fn note(&mut self, place: usize, compile: Duration, search: Option<Duration>) {
        let tried = Tried {
            compile: compile.as_secs_f64(),
            search: search.map(|search| search.as_secs_f64()),
        };
        self.tried.insert(place, tried);
    }

    pub fn refute(&mut self, place: usize) {
        self.refuted.insert(place);
        while self.refuted.remove(&self.start) {
            self.start += 1;
        }
    }

    pub fn end_at(&mut self, place: usize) {
        self.end = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// Ten seconds on values that each take so long to decide, if ever. Gives the best solved.
    fn simulate(
        count: usize,
        truth: impl Fn(usize) -> Option<(bool, Duration)>,
    ) -> (usize, Schedule) {
        simulate_compiling(count, |_| MILLISECOND, truth)
    }

    fn simulate_compiling(
        count: usize,
        compile: impl Fn(usize) -> Duration,
        truth: impl Fn(usize) -> Option<(bool, Duration)>,
    ) -> (usize, Schedule) {
        let mut left = Duration::from_secs(10);
        let mut schedule = Schedule::new(count, Some(left));
        while let Some(place) = schedule.next(left).filter(|_| !left.is_zero()) {
            assert!(schedule.undecided().any(|own| own == place));
            left = left.saturating_sub(compile(place));
            let allowed = schedule.time_to_search(place, compile(place), left);
            let allowed = allowed.unwrap_or(left).min(left);
            let verdict = truth(place).filter(|&(_, time)| time <= allowed);
            let spent = verdict.map_or(allowed, |(_, time)| time);
            left -= spent;
            schedule.note(place, compile(place), Some(spent));
            match verdict {
                Some((true, _)) => schedule.end_at(place),
                Some((false, _)) => schedule.refute(place),
                None => {}
            }
        }
        (schedule.end, schedule)
    }

    #[test]
    fn a_few_dear_tries_come_near_the_least_value() {
        for per_place in [2, 5, 10, 15] {
            for least in [50, 65, 80, 95] {
                let compile = |place| MILLISECOND * per_place * (place as u32 + 1);
                let truth = |place| (place >= least).then(|| (true, compile(place)));
                let (best, _) = simulate_compiling(200, compile, truth);
                assert!(2 * best <= 3 * least, "{best} for {least} at {per_place}");
            }
        }
    }

    #[test]
    fn easy_values_are_all_decided_in_any_pattern() {
        for solvable in 0..1 << 9 {
            let (best, schedule) =
                simulate(9, |place| Some((solvable >> place & 1 == 1, MILLISECOND)));
            assert_eq!(best, u32::trailing_zeros(solvable).min(9) as usize);
            assert_eq!(schedule.undecided().count(), 0);
        }
    }

    #[test]
    fn hard_values_do_not_starve_an_easy_one() {
        for easy in 0..40 {
            let (best, schedule) =
                simulate(40, |place| (place == easy).then_some((true, MILLISECOND)));
            assert_eq!((best, schedule.undecided().count()), (easy, easy));
        }
    }

    #[test]
    fn most_time_goes_to_the_values_next_to_the_best() {
        let truth = |place| match place {
            ..90 => None,
            90 => Some((true, 800 * MILLISECOND)),
            _ => Some((true, MILLISECOND)),
        };
        assert_eq!(simulate(200, truth).0, 90);
    }
}
