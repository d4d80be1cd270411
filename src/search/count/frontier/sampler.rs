//! Draws covers uniformly from a sweep that keeps all its states.
//!
//! With the number of ways to finish from each state, a position below the count picks one path.
//! In a long sweep those numbers have thousands of digits. So the steps are cut into segments, and
//! only the numbers that an earlier segment reads are kept; the rest are worked out again to draw.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Key, MOST_WORDS};
use crate::control::{Control, Stop};
use crate::matrix::Matrix;
use crate::search::Settings;
use crate::search::enumerate::Forecast;
use crate::search::solutions::Cover;

/// A state costs about as much as so many guesses of the listing that it saves.
const GUESSES_PER_STATE: f64 = 100.0;
const FEWEST_STATES: f64 = 1e4;
const MOST_STATES: f64 = 8e6;
/// The bytes of long numbers in one segment.
const SEGMENT_BYTES: u64 = 8 << 20;
/// Numbers up to this take no more room than their states do.
const SHORT_BITS: u64 = 256;

const START: Key<MOST_WORDS> = [0; MOST_WORDS];

#[derive(Clone)]
struct Layer {
    ways: FxHashMap<Key<MOST_WORDS>, BigUint>,
    /// The earliest step that leads here.
    first_source: usize,
}

pub struct Sampler {
    automaton: Automaton,
    layers: Vec<Layer>,
    /// The last steps come first.
    segments: Vec<Range<usize>>,
    count: BigUint,
}

impl Sampler {
    /// `None` if there are too many states. A sweep gets more the longer a listing would take.
    /// `--memory` has no say, since the draws for a seed depend on which way is taken.
    pub fn new(matrix: &Matrix, settings: &Settings) -> Result<Option<Self>, Stop> {
        let Some(automaton) = settings
            .tuning
            .frontier
            .then(|| Automaton::new(matrix))
            .flatten()
        else {
            return Ok(None);
        };
        let guesses = Forecast::of(matrix, settings).guesses;
        let most_states = (guesses / GUESSES_PER_STATE).clamp(FEWEST_STATES, MOST_STATES) as usize;
        let Some(layers) = reachable(&automaton, most_states, &settings.control)? else {
            return Ok(None);
        };
        let mut end = automaton.len();
        let mut sampler = Self {
            automaton,
            layers,
            segments: Vec::new(),
            count: BigUint::ZERO,
        };
        sampler.layers[end]
            .ways
            .values_mut()
            .for_each(|ways| *ways += 1u8);
        let mut bytes = 0;
        for at in (0..end).rev() {
            settings.control.check()?;
            bytes += sampler.fill(at);
            if at == 0 || bytes > SEGMENT_BYTES || settings.tuning.eager && at % 3 == 0 {
                sampler.forget(at..end);
                sampler.segments.push(at..end);
                end = at;
                bytes = 0;
            }
        }
        sampler.count = sampler.layers[0].ways[&START].clone();
        Ok(Some(sampler))
    }

    /// Works out a layer's numbers from those after it, and gives the bytes of the long ones.
    fn fill(&mut self, at: usize) -> u64 {
        let (past, future) = self.layers.split_at_mut(at + 1);
        let mut bytes = 0;
        for (&key, ways) in &mut past[at].ways {
            if *ways == BigUint::ZERO {
                let add = |next: usize, key, _| *ways += &future[next - at - 1].ways[&key];
                self.automaton.successors(at, key, add);
            }
            bytes += ways.bits().saturating_sub(SHORT_BITS) / 4;
        }
        bytes
    }

    /// Drops the numbers that only this segment reads. The first segment is kept whole.
    fn forget(&mut self, segment: Range<usize>) {
        let start = segment.start;
        for layer in &mut self.layers[segment] {
            if start > 0 && layer.first_source >= start {
                layer
                    .ways
                    .values_mut()
                    .for_each(|ways| *ways = BigUint::ZERO);
            }
        }
    }

    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// The covers at these positions, which are below `count`.
    pub fn covers(
        &mut self,
        mut positions: Vec<BigUint>,
        control: &Control,
    ) -> Result<Vec<Cover>, Stop> {
        let mut states = vec![(0, START); positions.len()];
        let mut covers = vec![Vec::new(); positions.len()];
        for segment in self.segments.clone().into_iter().rev() {
            control.check()?;
            if segment.start > 0 {
                segment.clone().rev().for_each(|at| _ = self.fill(at));
            }
            for ((state, position), cover) in states.iter_mut().zip(&mut positions).zip(&mut covers)
            {
                while state.0 < segment.end {
                    let mut is_chosen = false;
                    self.automaton
                        .successors(state.0, state.1, |next, key, option| {
                            match &self.layers[next].ways[&key] {
                                _ if is_chosen => {}
                                ways if *position >= *ways => *position -= ways,
                                _ => {
                                    *state = (next, key);
                                    is_chosen = true;
                                    cover.extend(option);
                                }
                            }
                        });
                    debug_assert!(is_chosen, "a position is below its state's ways");
                }
            }
            self.forget(segment);
        }
        Ok(covers)
    }
}

/// The states at each step, all with no ways yet. `None` if there are too many.
fn reachable(
    automaton: &Automaton,
    most_states: usize,
    control: &Control,
) -> Result<Option<Vec<Layer>>, Stop> {
    let empty = Layer {
        ways: FxHashMap::default(),
        first_source: usize::MAX,
    };
    let mut layers = vec![empty; automaton.len() + 1];
    layers[0].ways.insert(START, BigUint::ZERO);
    let mut states = 0;
    for at in 0..automaton.len() {
        control.check()?;
        let (past, future) = layers.split_at_mut(at + 1);
        for &key in past[at].ways.keys() {
            automaton.successors(at, key, |next, key, _| {
                let layer = &mut future[next - at - 1];
                layer.first_source = layer.first_source.min(at);
                states += usize::from(layer.ways.insert(key, BigUint::ZERO).is_none());
            });
            if states > most_states {
                return Ok(None);
            }
        }
    }
    Ok(Some(layers))
}
