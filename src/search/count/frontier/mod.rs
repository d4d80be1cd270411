//! Counting with memory: the items are swept in a fixed order, and partial covers that leave the
//! rest in the same state are counted together. They have the same completions, so only their number
//! matters. The work follows the breadth of the frontier, and not the number of covers.

mod automaton;
mod order;
mod sampler;

use std::collections::VecDeque;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use automaton::{Automaton, Key, MOST_WORDS};
pub use sampler::Sampler;

use crate::control::{Control, Work};
use crate::matrix::Matrix;

const WORK_PER_STATE: usize = 30;
/// More states than this no longer fit in the processor's cache.
const CACHED_STATES: usize = 30_000;
/// How much work `advance` does before it returns, so that its caller can look up.
const STRETCH: usize = 200_000_000;
/// While a sweep widens, its end cannot be foreseen. It may then spend these shares of what the
/// search has done and has left, and never more than the last share of what it has left.
const STAKE_OF_DONE: f64 = 1.0 / 2.0;
const STAKE_OF_LEFT: f64 = 1.0 / 300.0;
const GREATEST_STAKE: f64 = 1.0 / 14.0;
/// One that seldom meets a state twice gets only this share of its stake.
const STAKE_UNSHARED: f64 = 0.1;
/// One that has stopped widening gets so many stakes, and must look so many times faster.
const STEADY_MARGIN: f64 = 4.0;

pub enum Swept {
    Done(BigUint),
    Busy,
    /// At its present breadth it would take longer than the rival.
    Outrun,
    TooWide,
}

/// The work of the search that a sweep races.
#[derive(Clone, Copy)]
pub struct Rival {
    pub done: f64,
    pub left: f64,
}

/// A number of partial covers. Most fit in the small form.
#[derive(Clone)]
enum Ways {
    Small([u64; 2]),
    Large(Box<BigUint>),
}

impl Ways {
    fn to_big(&self) -> BigUint {
        match self {
            Self::Small([low, high]) => (u128::from(*high) << 64 | u128::from(*low)).into(),
            Self::Large(large) => (**large).clone(),
        }
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Small([low, high]), &Self::Small([more, higher]))
                if (*high | higher) >> 63 == 0 =>
            {
                let (sum, carry) = low.overflowing_add(more);
                *low = sum;
                *high += higher + u64::from(carry);
            }
            (Self::Large(large), Self::Large(more)) => **large += &**more,
            _ => *self = Self::Large((self.to_big() + other.to_big()).into()),
        }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Self::Small(_) => 0,
            Self::Large(large) => 64 + large.bits() as usize / 4,
        }
    }
}

/// The states that wait at the present step, and at each one after it.
type Waiting<const W: usize> = VecDeque<FxHashMap<Key<W>, Ways>>;

enum States {
    Narrow(Waiting<1>),
    Middling(Waiting<2>),
    Wide(Waiting<MOST_WORDS>),
}

pub struct Sweep {
    run: Option<(Run, States)>,
}

struct Run {
    automaton: Automaton,
    cap: usize,
    at: usize,
    /// The work of a step, averaged over the last few.
    pace: f64,
    /// The same, over more steps.
    long_pace: f64,
    spent: f64,
    work_per_state: f64,
    /// Whether the last step was small, or often met a state again.
    is_sharing: bool,
}

fn start<const W: usize>() -> Waiting<W> {
    VecDeque::from([FxHashMap::from_iter([([0; W], Ways::Small([1, 0]))])])
}

impl Sweep {
    /// It holds no more than `cap` bytes.
    pub fn new(matrix: &Matrix, cap: usize) -> Self {
        let run = Automaton::new(matrix).map(|automaton| {
            let states = match automaton.words {
                1 => States::Narrow(start()),
                2 => States::Middling(start()),
                _ => States::Wide(start()),
            };
            (
                Run {
                    automaton,
                    cap,
                    at: 0,
                    pace: 0.0,
                    long_pace: 0.0,
                    spent: 0.0,
                    work_per_state: 0.0,
                    is_sharing: true,
                },
                states,
            )
        });
        Self { run }
    }

    pub fn work(&self) -> Work {
        self.run.as_ref().map_or(0, |(run, _)| run.spent as Work)
    }

    /// Goes on for as long as the rest of the sweep looks to take less work than `rival`.
    pub fn advance(&mut self, rival: Rival, control: &Control) -> Swept {
        match &mut self.run {
            None => Swept::TooWide,
            Some((run, States::Narrow(waiting))) => run.advance(waiting, rival, control),
            Some((run, States::Middling(waiting))) => run.advance(waiting, rival, control),
            Some((run, States::Wide(waiting))) => run.advance(waiting, rival, control),
        }
    }
}

impl Run {
    /// Whether to leave the work to the search, with so many states waiting at the next step.
    fn is_outrun(&self, waiting: usize, rival: Rival) -> bool {
        let trust = if self.is_sharing { 1.0 } else { STAKE_UNSHARED };
        let stake = trust * (STAKE_OF_DONE * rival.done + STAKE_OF_LEFT * rival.left);
        let stake = stake.min(GREATEST_STAKE * rival.left);
        let next = waiting as f64 * self.work_per_state;
        let is_widening = next > 3.0 * self.pace || self.pace > 1.3 * self.long_pace;
        let rest = self.pace * (self.automaton.len() - self.at) as f64;
        STEADY_MARGIN * rest > rival.left
            || self.spent + next > stake * if is_widening { 1.0 } else { STEADY_MARGIN }
    }

    fn advance<const W: usize>(
        &mut self,
        waiting: &mut Waiting<W>,
        rival: Rival,
        control: &Control,
    ) -> Swept {
        let mut work = 0;
        while self.at < self.automaton.len() {
            if self.is_outrun(waiting.front().map_or(0, FxHashMap::len), rival) {
                return Swept::Outrun;
            }
            if work > STRETCH {
                let mut progress = control.progress();
                progress.engine = "frontier";
                progress.fraction = Some(self.at as f64 / self.automaton.len() as f64);
                return Swept::Busy;
            }
            let present = waiting.pop_front().unwrap_or_default();
            let before = work;
            let held = present.capacity();
            let mut met = 0;
            let mut met_again = 0;
            let work_each = if present.len() < CACHED_STATES {
                WORK_PER_STATE
            } else {
                3 * WORK_PER_STATE
            };
            for (number, (key, ways)) in present.iter().enumerate() {
                work += 2 * self.automaton.successors(self.at, *key, |next, key, _| {
                    let ahead = next - self.at - 1;
                    if ahead >= waiting.len() {
                        waiting.resize_with(ahead + 1, FxHashMap::default);
                    }
                    waiting[ahead]
                        .entry(key)
                        .and_modify(|known| {
                            known.add(ways);
                            met_again += 1;
                        })
                        .or_insert_with(|| ways.clone());
                    work += work_each;
                    met += 1;
                });
                // A table that doubles is held twice for a moment.
                let bytes = || {
                    (held
                        + waiting
                            .iter()
                            .map(|states| 2 * states.capacity())
                            .sum::<usize>())
                        * (size_of::<(Key<W>, Ways)>() * 8 / 7 + 1 + ways.heap_bytes())
                };
                if number % 1024 == 1023 && (bytes() > self.cap || control.check().is_err()) {
                    return Swept::TooWide;
                }
            }
            control.progress().nodes += present.len() as u64;
            self.pace = 0.75 * self.pace + 0.25 * (work - before) as f64;
            self.long_pace = 0.9 * self.long_pace + 0.1 * (work - before) as f64;
            self.spent += (work - before) as f64;
            self.work_per_state = (work - before) as f64 / present.len().max(1) as f64;
            self.is_sharing = met < CACHED_STATES || 8 * met_again > met;
            self.at += 1;
        }
        Swept::Done(
            waiting
                .front()
                .and_then(|states| states.get(&[0; W]))
                .map(Ways::to_big)
                .unwrap_or_default(),
        )
    }
}
